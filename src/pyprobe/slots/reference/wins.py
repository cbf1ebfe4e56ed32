"""What every kind of win has in common: fitting, wilds alone and multipliers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import NO_PRIZE, Prize, Spin
from pyprobe.slots.reference.tiles import Cell, Tiles, counted_as, once_for_each, size_of_all
from pyprobe.slots.spin.counts import Source


class Win(NamedTuple):
    source: Source
    length: int
    """The count at which its table was read."""
    prize: Prize
    cells: tuple[Cell, ...]
    wild_multiplier: int = 1
    cell_multiplier: int = 1
    ways: int = 1
    line: int | None = None
    beaten: tuple[Win, ...] = ()
    """The other candidates on its line that would have paid."""
    boost: int = 1
    boost_cells: tuple[Cell, ...] = ()

    @property
    def credits(self) -> Exact:
        factor = self.wild_multiplier * self.boost * self.cell_multiplier
        return self.prize.credits * factor * self.ways


class Board(NamedTuple):
    """A screen as symbol wins read it."""

    spin: Spin
    tiles: Tiles
    factors: Mapping[Cell, int]
    """The cell multipliers above 1."""

    def symbols(self, cells: Iterable[Cell]) -> list[str]:
        return [self.tiles[cell].symbol for cell in cells]

    def size(self, cells: Sequence[Cell]) -> int:
        return size_of_all(self.spin, self.tiles, cells)


def fits(spin: Spin, symbol: str, target: str) -> bool:
    if symbol == target:
        return True
    if symbol in spin.wilds:
        wild = spin.wilds[symbol]
        return target not in wild.barred and target not in wild.not_for
    if (alias := counted_as(spin, symbol)) != symbol and fits(spin, alias, target):
        return True
    return target in spin.groups and symbol in spin.groups[target]


class _Fitted(dict[str, frozenset[str]]):
    def __init__(self, spin: Spin) -> None:
        self._spin = spin

    def __missing__(self, symbol: str) -> frozenset[str]:
        targets = (name for name in self._spin.pays if name not in self._spin.wilds)
        self[symbol] = frozenset(name for name in targets if fits(self._spin, symbol, name))
        return self[symbol]


@once_for_each
def fitted_targets(spin: Spin) -> Mapping[str, frozenset[str]]:
    """The rows of pays that each symbol fits, apart from the wilds' own."""
    return _Fitted(spin)


def stands_for(spin: Spin, symbol: str, wild: str) -> bool:
    """Whether a cell can be part of this wild's own win."""
    return symbol == wild or (symbol in spin.wilds and wild not in spin.wilds[symbol].not_for)


def wilds_alone(board: Board, cells: Iterable[Cell]) -> bool:
    """Whether these cells can win only as a wild's own row."""
    spin, symbols = board.spin, board.symbols(cells)
    return all(s in spin.wilds for s in symbols) and any(s in spin.pays for s in symbols)


def target_win(board: Board, name: str, length: int, cells: Sequence[Cell]) -> Win | None:
    """The win of a target on cells that fit it, if they pay and count for it."""
    prize = board.spin.pays[name][length]
    if prize == NO_PRIZE or wilds_alone(board, cells):
        return None
    return with_wilds(board, plain_win(board, name, length, prize, cells))


def own_win(board: Board, wild: str, cells: Sequence[Cell]) -> Win | None:
    """The win of a wild's own row, which must be among its cells."""
    prize = board.spin.pays[wild][len(cells)]
    if prize == NO_PRIZE or wild not in board.symbols(cells):
        return None
    return plain_win(board, wild, len(cells), prize, cells)


def plain_win(board: Board, name: str, length: int, prize: Prize, cells: Sequence[Cell]) -> Win:
    """A symbol win with its cell multipliers, and without those of its wilds."""
    factor, rule = 1, board.spin.cell_multipliers
    if rule is not None:
        factor = combined(rule.combine, (board.factors.get(cell, 1) for cell in cells))
    return Win(Source("symbol", name), length, prize, tuple(cells), cell_multiplier=factor)


def with_wilds(board: Board, win: Win) -> Win:
    spin, tiles = board.spin, [board.tiles[cell] for cell in win.cells]
    factors = (tile.multiplier for tile in tiles if tile.symbol in spin.wilds)
    return win._replace(wild_multiplier=combined(spin.wild_multipliers, factors))


def combined(rule: Literal["largest", "product", "sum"], multipliers: Iterable[int]) -> int:
    factors = [factor for factor in multipliers if factor > 1]
    if not factors:
        return 1
    if rule == "product":
        return prod(factors)
    return sum(factors) if rule == "sum" else max(factors)


def worth(win: Win) -> tuple[bool, Exact]:
    """What candidates are compared by. One with an award outranks any without."""
    return bool(win.prize.awards), win.credits


def paying(wins: Iterable[Win | None]) -> list[Win]:
    return [win for win in wins if win is not None and win.prize != NO_PRIZE]
