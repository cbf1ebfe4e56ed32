"""What counting a spin gives, in the game's terms and the same from every backend."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Literal, NamedTuple

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, common_unit
from pyprobe.slots.model.rules import Award, Awards, Spin
from pyprobe.slots.spin.request import HeldColumn, Levels
from pyprobe.stats.distribution import Distribution, pooled

Box = tuple[range, ...]
"""A part of a spin's cycle: a range of stops on each reel, with all of its heights."""

RAREST_NUMBER = 1e-9
"""An award that every screen of an endless cascade can win has bounds on the chances of those of
its numbers that make up at least this share of its wins."""


class TooManyWinsError(LimitError):
    """A spin has more different wins than the memory budget can list."""


class Source(NamedTuple):
    """What paid a win: a row of `pays` or a pattern by its name, or a scatter."""

    kind: Literal["symbol", "scatter"]
    name: str


def sources_of(spin: Spin) -> list[Source]:
    """In the order of the game file, with the scatters last."""
    names = dict.fromkeys([*spin.pays, *(pattern.name for pattern in spin.patterns)])
    return [Source("symbol", n) for n in names] + [Source("scatter", n) for n in spin.scatters]


class StepCounts(NamedTuple):
    """One step of a cascade; the screen as it landed is the first."""

    hits: int
    """The weight of the spins that win credits or an award on this screen."""
    credits: Mapping[Source, Exact]
    """For each source that paid, the sum of weight × credits, cascade multiplier included."""


class PayRow(NamedTuple):
    """The counts from `size` on at which a source wins one prize. A pattern's size is 0."""

    source: Source
    size: int


class RowCounts(NamedTuple):
    """What a pay row won on all screens together, as sums over the spins' weights."""

    hits: int
    """Each line, way or cluster is one."""
    credits: Exact
    """With the wilds', the cells' and the cascade's multipliers."""


class Screen(NamedTuple):
    """What one screen of a cascade gives, besides credits."""

    awards: Awards
    readings: tuple[Exact, ...]


class Outcome(NamedTuple):
    """All that a request tells apart, besides credits. What it leaves out stays at the default."""

    awards: Awards = ()
    """With `by_screen`, only those that come after the last screen's events."""
    readings: tuple[Exact, ...] = ()
    """Of the last screen, in the request's order."""
    kept: tuple[HeldColumn, ...] = ()
    """For each reel, before wilds expand and with the held cells. A cell that only landed as a
    symbol of `keep` is `Cell(None, landed)`."""
    cascades: int = 0
    levels: Levels = ()
    screens: tuple[Screen, ...] = ()
    """With `by_screen`, every screen, the last one too."""
    late_credits: Exact = 0
    """With `by_screen`, the scatters' pays that come after the last screen's events."""


class Chains(NamedTuple):
    """A table of cascades of one length, with a row for each sequence of credits, rising."""

    credits: tuple[list[int], ...]
    """A column for each screen, in units. Cascade multipliers are included."""
    weights: list[int]
    unit: Exact


@dataclass(frozen=True)
class SpinCounts:
    """Counts of one spin or of a box of it, before `Spin.multiplier`, events and `retrigger`."""

    outcomes: Mapping[Outcome, Distribution]
    """The weights of the credits that come with each outcome. Empty with `by_screen`."""
    steps: tuple[StepCounts, ...] = ()
    """Up to the last screen that wins. Kept only where `keeps_steps` says so."""
    chains: Mapping[Outcome, Chains] = field(default_factory=dict)
    """Only with `by_screen`."""
    scale: int = 1
    """All weights add up to the cycle times this, which is above 1 only where cells draw."""
    pay_rows: Mapping[PayRow, RowCounts] | None = field(default=None, compare=False)
    """Kept along with the steps. None if nothing wins, or if version 0.1.0 counted some spins."""

    @classmethod
    def of(
        cls, joint: Mapping[Awards, Distribution], steps: tuple[StepCounts, ...] = ()
    ) -> SpinCounts:
        """Counts that tell only awards apart."""
        return cls({Outcome(awards): credits for awards, credits in joint.items()}, steps)

    @cached_property
    def total(self) -> int:
        in_chains = sum(sum(chains.weights) for chains in self.chains.values())
        return in_chains + sum(credits.total for credits in self.outcomes.values())

    @cached_property
    def joint(self) -> Mapping[Awards, Distribution]:
        """The weights of the whole spin's credits that come with each set of awards."""
        groups: defaultdict[Awards, list[tuple[Distribution, int]]] = defaultdict(list)
        for outcome, credits in self.outcomes.items():
            groups[outcome.awards].append((credits, 1))
        for outcome, chains in self.chains.items():
            numbers: Counter[Award] = Counter(dict(outcome.awards))
            for screen in outcome.screens:
                numbers.update(dict(screen.awards))
            groups[tuple(sorted(numbers.items()))].append((_sums(chains, outcome.late_credits), 1))
        return {awards: pooled(groups[awards]) for awards in sorted(groups)}


class CreditSums(NamedTuple):
    """Over some spins: the sums of their chances, of chance × credits and of chance × credits²."""

    weight: Exact
    total: Exact
    square: Exact
    least: Exact
    """None of them wins less. If this is 0, none wins anything."""


@dataclass(frozen=True, kw_only=True)
class EndlessCounts(SpinCounts):
    """Of a cascade of independent cells. Its wins have no table, and its weights are chances."""

    endings: Sequence[tuple[Outcome, CreditSums]]
    by_source: Mapping[Source, Fraction]
    """The mean credits."""
    first_steps: Sequence[tuple[Fraction, Fraction]]
    """For the first screens, the chance of a win and the mean credits."""
    repeated: frozenset[Award]
    """What any screen can win. `error` holds only if these are so many independent plays."""
    error: Fraction
    """Each true sum is within this share of the one that is given."""

    @cached_property
    def total(self) -> int:
        return 1


def cannot_solve(label: str, cause: str, way_out: str) -> LimitError:
    return LimitError(
        f"{label} is a cascade of independent cells, and has no exact figures since {cause}. "
        f"{way_out}, or simulate the game"
    )


def whole_box(spin: Spin) -> Box:
    """Independent cells share no stop, so their reels cannot be cut: each has the one stop 0."""
    box = tuple(range(1 if spin.independent else len(reel.symbols)) for reel in spin.reels)
    return (*box, *(range(len(strip.symbols)) for strip in spin.other_strips.values()))


def add_counts(parts: Iterable[SpinCounts]) -> SpinCounts:
    """The counts of boxes that do not overlap, together."""
    listed = list(parts)
    scale = lcm(*(part.scale for part in listed))
    return mixed([(part, scale // part.scale) for part in listed], scale)


def mixed(parts: Sequence[tuple[SpinCounts, int]], scale: int) -> SpinCounts:
    """The sum of the parts, each with its weights times a factor."""
    if len(parts) == 1 and parts[0][1] == 1 and parts[0][0].scale == scale:
        return parts[0][0]
    outcomes: defaultdict[Outcome, list[tuple[Distribution, int]]] = defaultdict(list)
    chains: defaultdict[Outcome, list[tuple[Chains, int]]] = defaultdict(list)
    steps: defaultdict[int, list[tuple[StepCounts, int]]] = defaultdict(list)
    for part, factor in parts:
        for outcome, credits in part.outcomes.items():
            outcomes[outcome].append((credits, factor))
        for outcome, table in part.chains.items():
            chains[outcome].append((table, factor))
        for number, step in enumerate(part.steps):
            steps[number].append((step, factor))
    return SpinCounts(
        {outcome: pooled(credits) for outcome, credits in outcomes.items()},
        tuple(map(_add_steps, steps.values())),
        {outcome: add_chains(tables) for outcome, tables in chains.items()},
        scale,
        _add_pay_rows(parts),
    )


def chains_of(rows: Mapping[tuple[int, ...], int], unit: Exact) -> Chains:
    """The table of these weights, by each screen's credits in units."""
    order = sorted(rows)
    return Chains(tuple(map(list, zip(*order, strict=True))), [rows[row] for row in order], unit)


def _sums(chains: Chains, late_credits: Exact) -> Distribution:
    weights: Counter[int] = Counter()
    for *credits, weight in zip(*chains.credits, chains.weights, strict=True):
        weights[sum(credits)] += weight
    return Distribution({n * chains.unit + late_credits: weight for n, weight in weights.items()})


def add_chains(tables: list[tuple[Chains, int]]) -> Chains:
    """The sum of the tables, each with its weights times a factor."""
    if len(tables) == 1 and tables[0][1] == 1:
        return tables[0][0]
    unit = common_unit(table.unit for table, _ in tables)
    rows: Counter[tuple[int, ...]] = Counter()
    for (credits, weights, own_unit), factor in tables:
        finer = own_unit // unit
        columns = ([n * finer for n in column] for column in credits)
        for row, weight in zip(zip(*columns, strict=True), weights, strict=True):
            rows[row] += weight * factor
    return chains_of(rows, unit)


def _add_steps(steps: list[tuple[StepCounts, int]]) -> StepCounts:
    credits: Counter[Source] = Counter()
    for step, factor in steps:
        credits.update({source: paid * factor for source, paid in step.credits.items()})
    return StepCounts(sum(step.hits * factor for step, factor in steps), dict(credits))


def _add_pay_rows(parts: Sequence[tuple[SpinCounts, int]]) -> dict[PayRow, RowCounts] | None:
    rows: dict[PayRow, RowCounts] = {}
    for part, factor in parts:
        if part.steps and not part.pay_rows:
            return None
        for row, (hits, credits) in (part.pay_rows or {}).items():
            so_far = rows.get(row, RowCounts(0, 0))
            rows[row] = RowCounts(so_far.hits + hits * factor, so_far.credits + credits * factor)
    return rows or None
