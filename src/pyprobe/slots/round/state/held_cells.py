"""The cells that stay on the screen, with all forgotten that no later spin can tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Chances, Mode, Rules, Spin
from pyprobe.slots.round.awards import payouts_of, possible_awards
from pyprobe.slots.spin.request import Cell, HeldColumn, Levels

Column = tuple[int, ...]
"""One reel's held cells from the top, by their numbers in `CellNumbers`."""
HeldPattern = tuple[Column, ...]
FREE = 0


class Board(NamedTuple):
    """What a feature's earlier spins have left on the screen, after any move."""

    held: HeldPattern = ()
    levels: Levels = ()


class CellNumbers:
    """Numbers for held cells. A value that no formula has read yet may still be a draw."""

    def __init__(self) -> None:
        self.cells: list[Cell | None] = [None]
        self.undrawn: dict[int, Chances[Exact]] = {}
        self._numbers: dict[tuple[Cell, Chances[Exact]], int] = {}

    def number(self, cell: Cell, undrawn: Chances[Exact] = ()) -> int:
        number = self._numbers.setdefault((cell, undrawn), len(self.cells))
        if number == len(self.cells):
            self.cells.append(cell)
            if undrawn:
                self.undrawn[number] = undrawn
        return number

    def column(self, column: Column) -> HeldColumn:
        return tuple(map(self.cells.__getitem__, column))

    def drawn(self, number: int) -> list[tuple[int, Exact]]:
        """What a cell can be once its value is drawn, with the chances."""
        cell, draw = self.cells[number], self.undrawn.get(number)
        if cell is None or draw is None:
            return [(number, 1)]
        total = sum(weight for _, weight in draw)
        return [(self.number(cell._replace(value=v)), Fraction(w, total)) for v, w in draw]

    def any_undrawn(self, held: HeldPattern) -> bool:
        return not self.undrawn.keys().isdisjoint(chain(*held))


class Holding:
    """The rule `hold` of one mode."""

    def __init__(self, rules: Rules, name: str, cells: CellNumbers) -> None:
        mode = rules.modes[name]
        assert mode.hold is not None
        self.name, self.symbols, self.move = name, mode.hold.symbols, mode.hold.move
        self._cells = cells
        spin = mode.variants[0].spin
        self.empty: HeldPattern = tuple((FREE,) * reel.tallest for reel in spin.reels)
        reels = range(len(spin.reels))
        self.sources = [r - self.move if r - self.move in reels else None for r in reels]
        """For each reel, the one whose cells move onto it."""
        self.expanding = [wild for wild in spin.expanding if wild in self.symbols]
        heirs = _heirs(rules, name)
        readings = [reading for each in (name, *heirs) for reading in _readings(rules.modes[each])]
        self.valued = _matching(rules, (r.symbols for r in readings if r.kind == "total"))
        """The symbols whose values a later spin can read."""
        self._named = set[str]().union(*(reading.symbols for reading in readings))
        self._named.update(*(hold.symbols for h in heirs if (hold := rules.modes[h].hold)))
        self.can_wait = not (heirs or self.expanding) and not any(
            spin.reveals or has(spin, Effect.ALIASES) for _, spin in mode.variants
        )
        """Whether values may stay undrawn until they are read."""
        self.alike = None if heirs else _alike_reels(mode, bool(self.expanding))
        """The sets of reels within which it does not matter where a cell is held."""
        self._columns: dict[Hashable, Column] = {}

    def cell(self, cell: Cell | None, spin: Spin) -> int:
        """What stays of a cell that `spin` has shown."""
        if cell is None:
            return FREE
        if cell.symbol not in self.symbols:
            return (
                self._cells.number(Cell(None, cell.landed)) if cell.landed in self.symbols else FREE
            )
        assert cell.symbol is not None
        landed = cell.landed if cell.landed in self._named else cell.symbol
        values: Chances[Exact] = ((0, 1),)
        if cell.symbol in self.valued:
            values = (
                spin.values.get(cell.symbol, values) if cell.value is None else ((cell.value, 1),)
            )
        value, undrawn = (values[0][0], ()) if len(values) == 1 else (0, values)
        return self._cells.number(Cell(cell.symbol, landed, value, cell.multiplier or 1), undrawn)

    def column(self, reel: int, before: Column, shown: HeldColumn, spin: Spin) -> Column:
        """What stays of a reel, on which the cells `before` were held already."""
        key = reel, before, shown, spin
        if key not in self._columns:
            cells, column = self._cells.cells, []
            for _, number, cell in zip_longest(self.empty[reel], before, shown):
                old = cells[number or FREE]
                if old is None or old.symbol is None:
                    column.append(self.cell(cell, spin))
                else:
                    column.append(number if number in self._cells.undrawn else self.cell(old, spin))
            row = filling_row(self._cells.column(tuple(column)), self.expanding)
            self._columns[key] = tuple(column) if row is None else (column[row],) * len(column)
        return self._columns[key]

    def after(self, before: HeldPattern, shown: Sequence[HeldColumn], spin: Spin) -> HeldPattern:
        reels = zip_longest(range(len(self.empty)), before, shown, fillvalue=())
        return tuple(self.column(reel, old, new, spin) for reel, old, new in reels)  # type: ignore[arg-type]

    def gathered(self, before: HeldPattern, added: Iterable[tuple[int, ...]]) -> HeldPattern:
        """With more cells in each set of `alike` reels, and all of a set's cells in one order."""
        assert self.alike is not None
        held = list(before or self.empty)
        for reels, more in zip(self.alike, added, strict=True):
            if not more and before:
                continue
            columns = _filled(tuple(map(held.__getitem__, reels)), more)
            for reel, column in zip(reels, columns, strict=True):
                held[reel] = column
        return tuple(held)

    def moved(self, held: HeldPattern) -> HeldPattern:
        if not self.move:
            return held
        return tuple(self.empty[0] if reel is None else held[reel] for reel in self.sources)


@lru_cache(maxsize=4096)
def _filled(columns: HeldPattern, more: tuple[int, ...]) -> HeldPattern:
    cells = iter(sorted(chain(more, *columns), reverse=True))
    return tuple(tuple(islice(cells, len(column))) for column in columns)


def filling_row(column: HeldColumn, expanding: Sequence[str]) -> int | None:
    """The row of the cell that fills its reel: the topmost of the first such wild that shows."""
    symbols = [cell and cell.symbol for cell in column]
    return next((symbols.index(name) for name in expanding if name in symbols), None)


def held_count(held: HeldPattern) -> int:
    return sum(map(bool, chain(*held)))


def handed_to(rules: Rules, name: str, spin: Spin) -> list[str]:
    """The other modes that a spin of this one can start, and that keep cells of its screen."""
    takers = [n for n, mode in rules.modes.items() if mode.hold and mode.hold.from_trigger]
    if not takers:
        return []
    awards = possible_awards(spin, rules.modes[name])
    modes = {payout.mode for award, payout in payouts_of(rules).items() if award in awards}
    return [taker for taker in takers if taker in modes and taker != name]


def _heirs(rules: Rules, name: str) -> list[str]:
    """The modes to which a mode's held cells can pass, directly or not."""
    found = [name]
    for giver in found:
        for _, spin in rules.modes[giver].variants:
            found += [taker for taker in handed_to(rules, giver, spin) if taker not in found]
    return found[1:]


def _readings(mode: Mode) -> Iterator[Reading]:
    for _, spin in mode.variants:
        for formula in spin.formulas:
            yield from formula.readings


def _matching(rules: Rules, sets: Iterable[frozenset[str]]) -> set[str]:
    """All that a cell can show, if a reading of one of these sets matches it."""
    named = set[str]().union(*sets)
    found = set(named)
    for mode in rules.modes.values():
        for _, spin in mode.variants:
            found.update(spin.with_aliases(named))
            for name in named & spin.reveals.keys():
                found.update(symbol for symbol, _ in spin.reveals[name].into)
    return found


def _alike_reels(mode: Mode, expands: bool) -> list[tuple[int, ...]] | None:
    spins = [spin for _, spin in mode.variants]
    paying = [spin for spin in spins if spin.pays or spin.patterns]
    if (
        not all(spin.independent for spin in spins)
        or any(spin.wins in ("lines", "clusters") or spin.expanding for spin in paying)
        or any(has(spin, Effect.READS_POSITIONS) for spin in paying)
        or expands
    ):
        return None
    readings = list(_readings(mode))
    by_reel = (
        (mode.hold is not None and mode.hold.move != 0)
        or any(spin.wins == "ways" for spin in paying)
        or any(reading.kind in ("reels", "stacked") for reading in readings)
        or any(has(spin, Effect.TIES_CELLS) for spin in spins)
    )
    sets = defaultdict(list)
    for reel in range(len(spins[0].reels)):
        strips = tuple(spin.reels[reel] for spin in spins)
        scatters = tuple(each.on_reels[reel] for spin in spins for each in spin.scatters.values())
        read = tuple(reel in reading.reels for reading in readings)
        sets[reel if by_reel else (strips, scatters, read)].append(reel)
    return list(map(tuple, sets.values()))
