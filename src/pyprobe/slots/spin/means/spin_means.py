"""The means and the PAR rows of one spin."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Award, Awards, Spin
from pyprobe.slots.spin.counts import Source, sources_of
from pyprobe.slots.spin.means.anywhere_hits import anywhere_combinations, scatter_combinations
from pyprobe.slots.spin.means.awarded_spins import feature_weights
from pyprobe.slots.spin.means.line_hits import line_combinations
from pyprobe.slots.spin.means.rows import Combination
from pyprobe.slots.spin.means.scope import check_scope
from pyprobe.slots.spin.means.ways_hits import ways_combinations

_SYMBOL_WINS = {
    "lines": line_combinations,
    "ways": ways_combinations,
    "anywhere": anywhere_combinations,
}


@dataclass(frozen=True)
class SpinMeans:
    """The means of one spin, before `Spin.multiplier` and `Mode.retrigger`."""

    spin: Spin = field(repr=False)
    credits: Mapping[Source, Fraction]
    """The mean credits of each source that can pay."""
    awards: Mapping[Award, Fraction]
    """The mean number of each award, of any kind, that can be won."""

    @cached_property
    def features(self) -> Mapping[Awards, int]:
        """The weight of each set of `spins` and `draw` awards; they add up to `spin.cycle`.

        Computed when first asked. Only a cap on spins needs more than `awards`.
        """
        return feature_weights(self.spin)


def spin_means(spin: Spin) -> SpinMeans:
    credits: dict[Source, Exact] = {}
    awards: dict[Award, int] = {}
    for row in _wins(spin):
        if row.pay:
            credits[row.source] = credits.get(row.source, 0) + row.pay * row.hits
        for award, number in row.awards:
            awards[award] = awards.get(award, 0) + number * row.hits
    cycle = spin.cycle
    return SpinMeans(
        spin,
        {
            source: Fraction(credits[source], cycle)
            for source in sources_of(spin)
            if source in credits
        },
        {award: Fraction(awards[award], cycle) for award in sorted(awards)},
    )


def combinations(spin: Spin) -> tuple[Combination, ...]:
    """The PAR rows, in the order of the game file, and for each source from its longest win."""
    places = {source: place for place, source in enumerate(sources_of(spin))}
    hits: dict[Combination, int] = {}
    for row in _wins(spin):
        kind = row._replace(hits=0)
        hits[kind] = hits.get(kind, 0) + row.hits
    order = sorted(hits, key=lambda row: (places[row.source], -row.length, row.multiplier))
    return tuple(kind._replace(hits=hits[kind]) for kind in order)


def _wins(spin: Spin) -> Iterator[Combination]:
    """Rows with hits above 0, in no order; one kind of win may take several."""
    check_scope(spin)
    yield from _SYMBOL_WINS[spin.wins](spin)
    yield from scatter_combinations(spin)
