"""A screen as the reference holds it: what lies on each cell."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Spin

Cell = tuple[int, int]
"""A reel and a row, both from 0."""
TOP = -1
"""The row of a top reel's cells."""
_Table = TypeVar("_Table")


class Tile(NamedTuple):
    """A symbol with all that it drew. It keeps that as it falls, and while it is held."""

    symbol: str
    landed: str
    """The symbol before any reveal."""
    value: Exact = 0
    multiplier: int = 1
    """That of a wild or a boost."""
    held: bool = False
    """Whether it was there before the reels stopped."""
    dropped: bool = False
    """Whether a drop of this spin put it there."""


Tiles = Mapping[Cell, Tile]
"""A whole screen, reel by reel from the left, and each reel from the top down."""
Screen = tuple[tuple[str, ...], ...]
"""Each reel's symbols, from the top down."""
Held = tuple[tuple[Cell, Tile | str], ...]
"""Held cells in order. A bare symbol is held as it landed, and is revealed on each spin."""
Levels = tuple[tuple[Cell, int], ...]
"""The positions whose level of cell multipliers is above 0, in order."""


def once_for_each(make: Callable[[Spin], _Table]) -> Callable[[Spin], _Table]:
    """Keeps a table with its spin. A cache would compare the whole rules of equal spins."""
    name = f"{make.__module__}.{make.__name__}"

    def kept(spin: Spin) -> _Table:
        tables: dict[str, _Table] = vars(spin)
        if name not in tables:
            tables[name] = make(spin)
        return tables[name]

    return kept


def reel_cells(tiles: Tiles, reel: int) -> list[Cell]:
    """The cells of one reel from the top down, with the top reel's."""
    return [cell for cell in tiles if cell[0] == reel]


def symbols_of(tiles: Tiles) -> Screen:
    """The screen without its top reel."""
    columns: dict[int, list[str]] = {}
    for (reel, row), tile in tiles.items():
        if row != TOP:
            columns.setdefault(reel, []).append(tile.symbol)
    return tuple(map(tuple, columns.values()))


def counted_as(spin: Spin, symbol: str) -> str:
    return spin.counts_as[symbol].symbol if symbol in spin.counts_as else symbol


def found_as(spin: Spin, symbols: frozenset[str]) -> frozenset[str]:
    """The symbols that are one of these, or count as one."""
    return symbols.union(name for name in spin.counts_as if counted_as(spin, name) in symbols)


def size_of(spin: Spin, symbol: str) -> int:
    """The number of cells that one cell with this symbol counts as."""
    return spin.counts_as[symbol].count if symbol in spin.counts_as else 1


def size_of_all(spin: Spin, tiles: Tiles, cells: Sequence[Cell]) -> int:
    return sum(size_of(spin, tiles[c].symbol) for c in cells) if spin.counts_as else len(cells)
