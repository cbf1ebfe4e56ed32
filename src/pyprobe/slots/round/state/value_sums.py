"""Totals of drawn values from the number of cells that draw, so that no count has to draw them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import comb

from pyprobe.exact import Exact, simplest
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Chances, Spin
from pyprobe.slots.round.state.held_cells import CellNumbers, HeldPattern
from pyprobe.slots.round.state.polynomials import Monomial, Range, Value, from_terms
from pyprobe.slots.round.state.screens import Table
from pyprobe.stats.distribution import Distribution, as_terms, common_denominator

ValueDraw = Chances[Exact]
_Kind = tuple[ValueDraw, tuple[bool, ...]]
"""Cells with one draw, and for each total whether it includes them."""

_FIRST_SUM = 1_000_000
"""The unknowns below are the credits of screens."""


class SumTable(Table):
    """The sum of some draws. Its rows are made only if a formula needs more than moments."""

    def __init__(self, name: int, one: Distribution, fewer: SumTable | None) -> None:
        self._name, self._one, self._fewer = name, one, fewer
        self._cells: int = fewer._cells + 1 if fewer else 0
        self.names = frozenset([name])
        self.unit = simplest(Fraction(1, common_denominator(one)))
        self.total = one.total**self._cells
        self._sums = {(): self.total}
        self._powers: list[int] = [self.total]

    @cached_property
    def _distribution(self) -> Distribution:
        return self._fewer._distribution + self._one if self._fewer else Distribution({0: 1})

    @cached_property
    def columns(self) -> Mapping[int, Sequence[int]]:  # type: ignore[override]
        return {self._name: as_terms(self._distribution, self.unit.denominator)[0]}

    @cached_property
    def weights(self) -> Sequence[int]:  # type: ignore[override]
        return self._distribution.weights

    @cached_property
    def ranges(self) -> dict[int, Range]:
        return {self._name: (self._cells * self._one.minimum, self._cells * self._one.maximum)}

    def _whole_sum(self, monomial: Monomial) -> int:
        if self._fewer is None:
            return 0
        while (power := len(self._powers)) <= len(monomial):
            self._fewer._whole_sum(monomial)
            earlier = [*self._fewer._powers, *[0] * power]
            self._powers.append(
                sum(
                    comb(power, k) * earlier[power - k] * value**k * weight
                    for value, weight in zip(*as_terms(self._one), strict=True)
                    for k in range(power + 1)
                )
            )
        return self._powers[len(monomial)]


class SumTables:
    """Makes each table once."""

    def __init__(self) -> None:
        self._tables: dict[tuple[int, ValueDraw], list[SumTable]] = {}

    def of(self, name: int, draw: ValueDraw) -> Callable[[int], Table]:
        """The table for each number of cells."""
        if (name, draw) not in self._tables:
            self._tables[name, draw] = [SumTable(name, Distribution(dict(draw)), None)]
        tables = self._tables[name, draw]

        def table(cells: int) -> Table:
            while len(tables) <= cells:
                tables.append(SumTable(name, tables[0]._one, tables[-1]))
            return tables[cells]

        return table


class ValueTotals:
    """The readings `total` and `new_total` of one spin, as sums of unknowns."""

    def __init__(
        self,
        totals: Sequence[Reading],
        spin: Spin,
        held: HeldPattern,
        cells: CellNumbers,
        sums: SumTables,
    ) -> None:
        known, undrawn = _held_values(totals, held, cells)
        landing = _landing(totals, spin, "new" if held else "count")
        self.counts = list(chain(*landing.values()))
        """The readings that tell how many cells draw."""
        kinds = dict(enumerate(dict.fromkeys([*undrawn, *landing]), _FIRST_SUM))
        self._kinds = [
            (sums.of(name, kind[0]), undrawn[kind], landing.get(kind, []))
            for name, kind in kinds.items()
        ]
        self.values: dict[Reading, Value] = {
            total: from_terms(
                {(): known[place]} | {(name,): 1 for name, kind in kinds.items() if kind[1][place]}
            )
            for place, total in enumerate(totals)
        }

    def tabler(self, places: Mapping[Reading, int]) -> Callable[[Sequence[Exact]], list[Table]]:
        """From the readings of an outcome, which stand in these places, to its tables."""
        kinds = [(of, held, [places[c] for c in counts]) for of, held, counts in self._kinds]
        return lambda read: [of(held + sum(int(read[p]) for p in at)) for of, held, at in kinds]


def follow_from_counts(totals: Sequence[Reading], spin: Spin, holds: bool) -> bool:
    """Whether counts of symbols tell how many cells of each draw the totals add up."""
    hidden = spin.reveals.keys()
    revealed = any(hidden and (holds or hidden & total.symbols) for total in totals)
    return not (revealed or has(spin, Effect.ALIASES))


def _held_values(
    totals: Sequence[Reading], held: HeldPattern, cells: CellNumbers
) -> tuple[list[Exact], Counter[_Kind]]:
    known: list[Exact] = [0] * len(totals)
    undrawn: Counter[_Kind] = Counter()
    for reel, column in enumerate(held if totals else ()):
        for number, times in Counter(filter(None, column)).items():
            cell = cells.cells[number]
            assert cell is not None
            within = tuple(
                t.kind == "total" and reel in t.reels and not t.symbols.isdisjoint(cell[:2])
                for t in totals
            )
            if number in cells.undrawn and any(within):
                undrawn[cells.undrawn[number], within] += times
            for place, included in enumerate(within):
                known[place] += included * times * (cell.value or 0)
    return known, undrawn


def _landing(totals: Sequence[Reading], spin: Spin, kind: str) -> dict[_Kind, list[Reading]]:
    reels: dict[tuple[_Kind, str], list[int]] = defaultdict(list)
    for symbol, draw in spin.values.items():
        for reel in range(len(spin.reels)):
            within = tuple(symbol in t.symbols and reel in t.reels for t in totals)
            if any(within):
                reels[(draw, within), symbol].append(reel)
    readings = defaultdict(list)
    for (cells, symbol), where in reels.items():
        readings[cells].append(Reading(kind, frozenset([symbol]), tuple(where)))  # type: ignore[arg-type]
    return readings
