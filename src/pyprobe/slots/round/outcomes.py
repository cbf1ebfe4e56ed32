"""A plain spin's outcomes as the lowering takes them: from its count, or from its means alone."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pyprobe.errors import InputError
from pyprobe.slots.model.rules import BASE, Award, Mode, Rules, Spin
from pyprobe.slots.round.awards import given_awards
from pyprobe.slots.round.graph import NOTHING, Pooled
from pyprobe.slots.round.lowering import Lowering, Outcomes, Place, has_independent_spins
from pyprobe.slots.round.solver import Solution
from pyprobe.slots.spin.counts import SpinCounts
from pyprobe.slots.spin.means import SpinMeans
from pyprobe.slots.spin.means.awarded_spins import feature_weights
from pyprobe.slots.spin.methods import why_not


def counted_outcomes(counts: SpinCounts) -> Outcomes:
    total = counts.total
    return [(Fraction(won.total, total), won, awards) for awards, won in counts.joint.items()]


def mean_outcomes(rules: Rules, mode: Mode, means: SpinMeans) -> Outcomes | None:
    """Outcomes that give the right means and visits, and nothing else.

    Most awards are worth as much each time, so their mean numbers will do. Only spins in a mode
    with a cap or with events must keep their own chances, which are known here only for
    scatters: None asks for a count.
    """
    credits = Pooled(sum(means.credits.values(), Fraction(0)), 0)
    numbers = given_awards(tuple(means.awards.items()), mode)  # type: ignore[arg-type]
    if all(kind != "spins" or has_independent_spins(rules, name) for (kind, name), _ in numbers):
        return [(Fraction(1), credits, numbers)]
    if lines_award_spins(means.spin):
        return None
    prizes = tuple(entry for entry in numbers if not entry[0].starts_spins)
    total = sum(means.features.values())
    return [
        (Fraction(weight, total), credits, prizes + awards)
        for awards, weight in means.features.items()
        if weight
    ]


def lines_award_spins(spin: Spin) -> bool:
    return any(award.starts_spins for prize in spin.symbol_prizes for award, _ in prize.awards)


def refuse_endless(rules: Rules) -> None:
    """Look for free spins that do not end, as far as the scatters of the first screen tell."""
    looping = {
        name: mode
        for name, mode in rules.modes.items()
        if name != BASE and has_independent_spins(rules, name)
    }

    def outcomes(place: Place) -> Outcomes:
        awards: dict[Award, int] = {}
        with suppress(InputError):
            for award, mean in _mean_awards(looping[place[0]].variants[place[1]].spin):
                if award.kind == "spins" and award.name in looping:
                    awards[award] = awards.get(award, 0) + mean  # type: ignore[assignment]
        return [(Fraction(1), NOTHING, tuple(awards.items()))]

    lowering = Lowering(rules, outcomes)
    if looping:
        Solution(lowering.graph(*looping))


def _mean_awards(spin: Spin) -> Iterable[tuple[Award, Fraction]]:
    """One scatter at a time, since their joint weights can be very many."""
    if why_not("means", spin) is None:
        for name, scatter in spin.scatters.items():
            weights = feature_weights(replace(spin, pays={}, patterns=(), scatters={name: scatter}))
            total = sum(weights.values())
            for awards, weight in weights.items():
                yield from ((award, Fraction(n * weight, total)) for award, n in awards)
