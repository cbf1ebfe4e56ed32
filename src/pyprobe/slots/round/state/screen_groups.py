"""Asking for the least count that a spin's events need, and sorting it by what they can see."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from math import prod
from typing import Any, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.formulas import Reading, ReadingKind
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Event, Spin
from pyprobe.slots.round.state.events import ScreenGroup, ScreenReadings
from pyprobe.slots.round.state.held_cells import (
    Board,
    CellNumbers,
    HeldPattern,
    Holding,
    held_count,
)
from pyprobe.slots.round.state.moment_tables import credits_table
from pyprobe.slots.round.state.screens import Block, ScreenSet, Table
from pyprobe.slots.round.state.state_limits import CASES, too_many_patterns
from pyprobe.slots.round.state.value_sums import SumTables, ValueTotals, follow_from_counts
from pyprobe.slots.spin.counts import EndlessCounts, Outcome, SpinCounts
from pyprobe.slots.spin.request import Cell, HeldColumn, Levels, Request, surely


class CountKey(NamedTuple):
    """All that the count of a spin depends on."""

    spin: Spin
    board: Board
    readings: tuple[Reading, ...]
    by_screen: bool
    cascades: bool
    own: Holding | None
    takers: tuple[Holding, ...]
    """The rules of the other modes that can keep cells of this screen."""
    drawn: bool
    """Whether the values of the cells that stay must be drawn now."""


class Kept(NamedTuple):
    """The cells that a count was asked to tell, or their numbers, with the levels."""

    cells: tuple[HeldColumn, ...] | tuple[Exact, ...]
    levels: Levels


def needs_screens(spin: Spin, events: Sequence[Event]) -> bool:
    return spin.cascade is not None and any(event.on == "screen" for event in events)


class GroupedCount:
    """One count of a spin, as the events and the later spins see it."""

    def __init__(
        self,
        wanted: CountKey,
        cells: CellNumbers,
        sums: SumTables,
        count: Callable[[Spin, Request], SpinCounts],
        label: str,
    ) -> None:
        self._wanted, self._cells = wanted, cells
        spin, board, readings, by_screen, cascades, own, takers, drawn = wanted
        keepers = (own, *takers) if own else takers
        valued = [
            keeper
            for keeper in keepers
            if any(len(spin.values.get(name, ())) > 1 for name in keeper.symbols & keeper.valued)
        ]
        keep_values = bool(valued) and (drawn or not all(keeper.can_wait for keeper in valued))
        self.waits = (bool(valued) and not keep_values) or cells.any_undrawn(board.held)
        """Whether cells can stay without a drawn value."""
        totals = [reading for reading in readings if reading.kind in ("total", "new_total")]
        if keep_values or by_screen or not follow_from_counts(totals, spin, own is not None):
            totals = []
        self._totals = ValueTotals(totals, spin, board.held, cells, sums)
        self._read = [reading for reading in readings if reading not in totals]
        self._counted = None if keep_values else _counted_cells(wanted, keepers)
        counts = [reading for alike in self._counted or () for reading, _ in alike]
        asked = tuple(dict.fromkeys([*self._read, *self._totals.counts, *counts]))
        places = {reading: place for place, reading in enumerate(asked)}
        self._tables = self._totals.tabler(places)
        self._count_places = [places[reading] for reading in counts]
        keep = frozenset[str]()
        if keepers and self._counted is None:
            keep = keep.union(*(keeper.symbols for keeper in keepers))
            _check_patterns(keepers[0], spin, keep, keep_values, board.held)
        held = surely(tuple(map(cells.column, board.held)))
        levels = board.levels if spin.keeps_levels else None
        counted = count(spin, Request(asked, held, keep, keep_values, by_screen, cascades, levels))
        self.total = counted.total
        self.error = counted.error if isinstance(counted, EndlessCounts) else 0
        """The share of itself by which each weight and sum may be off."""
        self.repeated = counted.repeated if isinstance(counted, EndlessCounts) else frozenset()
        self.groups = self._by_screen(counted) if by_screen else self._whole(counted, label)
        self._boards: dict[tuple[Hashable, Holding | None], tuple[Board, int]] = {}

    def board(self, kept: Hashable, keeper: Holding | None) -> tuple[Board, int]:
        """What the next spin of the keeper's mode starts from, and how many cells stayed."""
        if (kept, keeper) not in self._boards:
            assert isinstance(kept, Kept)
            levels = kept.levels if self._wanted.spin.keeps_levels else self._wanted.board.levels
            held = self._held(kept, keeper) if keeper else ()
            board = Board(keeper.moved(held) if keeper else (), levels)
            if keeper is not self._wanted.own:
                board = board._replace(levels=())
            self._boards[kept, keeper] = board, held_count(held)
        return self._boards[kept, keeper]

    def _held(self, kept: Kept, keeper: Holding) -> HeldPattern:
        before, spin = self._wanted.board.held, self._wanted.spin
        if self._counted is not None:
            return keeper.gathered(before, self._added(kept.cells))
        held = keeper.after(before, kept.cells, spin)  # type: ignore[arg-type]
        if keeper.alike is None:
            return held
        return keeper.gathered((), (sum((held[r] for r in each), ()) for each in keeper.alike))

    def _added(self, numbers: Sequence[Any]) -> list[tuple[int, ...]]:
        """The cells that each set of alike reels gets, from their numbers."""
        added, counts = [], iter(numbers)
        for alike in self._counted or ():
            cells: tuple[int, ...] = ()
            for _, cell in alike:
                cells += (cell,) * next(counts)
            added.append(cells)
        return added

    def _kept(self, outcome: Outcome, readings: Sequence[Exact]) -> Kept:
        if self._counted is None:
            return Kept(outcome.kept, outcome.levels)
        return Kept(tuple(map(readings.__getitem__, self._count_places)), outcome.levels)

    def _seen(self, readings: Sequence[Exact]) -> Mapping[Reading, Exact]:
        return dict(zip(self._read, readings, strict=False))

    def _whole(self, counted: SpinCounts, label: str) -> list[ScreenGroup]:
        alike = defaultdict(list)
        read = len(self._read)
        if isinstance(counted, EndlessCounts):
            found = [(outcome, credits_table(sums, label)) for outcome, sums in counted.endings]
        else:
            found = [(outcome, Table.of(0, won)) for outcome, won in counted.outcomes.items()]
        for outcome, credits in found:
            tables = credits, *self._tables(outcome.readings)
            block = Block(tables, self._kept(outcome, outcome.readings))
            alike[outcome.awards, outcome.readings[:read], outcome.cascades].append(block)
        return [
            ScreenGroup(
                ScreenSet(blocks),
                (ScreenReadings(awards, {**self._seen(read), **self._totals.values}),),
                n,
            )
            for (awards, read, n), blocks in alike.items()
        ]

    def _by_screen(self, counted: SpinCounts) -> list[ScreenGroup]:
        alike = defaultdict(list)
        read = len(self._read)
        for outcome, (credits, weights, unit) in counted.chains.items():
            screens = tuple((awards, readings[:read]) for awards, readings in outcome.screens)
            table = Table(dict(enumerate(credits)), weights, unit)
            block = Block((table,), self._kept(outcome, outcome.screens[-1].readings))
            alike[screens, outcome.late_credits, outcome.awards].append(block)
        return [
            ScreenGroup(
                ScreenSet(blocks),
                tuple(ScreenReadings(awards, self._seen(readings)) for awards, readings in screens),
                len(screens) - 1,
                late_credits,
                late_awards,
            )
            for (screens, late_credits, late_awards), blocks in alike.items()
        ]


def _counted_cells(
    wanted: CountKey, keepers: Sequence[Holding]
) -> list[list[tuple[Reading, int]]] | None:
    """For each set of alike reels, a reading for each cell that can stay, if that tells enough."""
    spin = wanted.spin
    if len(keepers) != 1 or spin.reveals or has(spin, Effect.ALIASES | Effect.ADDS_CELLS):
        return None
    (keeper,) = keepers
    if keeper.alike is None:
        return None
    cells = {}
    for name in sorted(keeper.symbols):
        factors = spin.multipliers_of(name)
        if len(factors) > 1:
            return None
        cells[name] = keeper.cell(Cell(name, name, None, factors[0][0]), spin)
    kind: ReadingKind = "new" if wanted.own else "count"
    return [
        [(Reading(kind, frozenset([name]), reels), cell) for name, cell in cells.items()]
        for reels in keeper.alike
    ]


def _check_patterns(
    keeper: Holding, spin: Spin, keep: frozenset[str], values: bool, held: HeldPattern
) -> None:
    """Refuse a count that would not end, before it starts."""
    columns = held or keeper.empty
    patterns = prod(
        _column_patterns(spin, reel, keep, values, tuple(not cell for cell in column))
        for reel, column in enumerate(columns)
    )
    if patterns > CASES:
        number = f"up to {patterns:,} patterns in one spin, past the limit of {CASES:,}"
        raise too_many_patterns(keeper.name, keep, number)


@lru_cache(maxsize=1024)
def _column_patterns(
    spin: Spin, reel: int, keep: frozenset[str], values: bool, free: tuple[bool, ...]
) -> int:
    def faces(name: str) -> int:
        drawn = len(spin.values.get(name, ())) if values else 1
        return len(spin.multipliers_of(name)) * (drawn or 1) if name in keep else 0

    strip = spin.reels[reel].symbols
    kinds = {name: faces(name) for name in set(strip)}
    for name, reveal in spin.reveals.items():
        if name in kinds and (shown := sum(faces(into) for into, _ in reveal.into)):
            kinds[name] = shown + 1
    if spin.independent:
        return int((1 + sum(kinds.values())) ** sum(free))
    marked = [name if kinds[name] else None for name in strip] * (1 + len(free))
    windows = {tuple(compress(marked[at : at + len(free)], free)) for at in range(len(strip))}
    return sum(prod(kinds[name] for name in window if name) for window in windows)
