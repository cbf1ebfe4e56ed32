"""What a count of a spin starts from, and what it must tell besides credits and awards."""

from __future__ import annotations

from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import Chances


class Cell(NamedTuple):
    """A cell of a screen. In a held cell, whatever is None is drawn afresh on each spin."""

    symbol: str | None
    """What it shows, after any reveal."""
    landed: str
    value: Exact | None = None
    multiplier: int | None = None
    """1 for a symbol that is neither a wild nor a boost."""


HeldColumn = tuple[Cell | None, ...]
"""One reel's held cells from the top, with None for a free row. Empty if all rows are free."""

Levels = tuple[tuple[int, ...], ...]
"""For each reel, the level of each position's cell multiplier. Empty if all are 0."""


class Request(NamedTuple):
    """The default asks for credits and awards alone, with no cell held."""

    readings: tuple[Reading, ...] = ()
    """Of the last screen or, with `by_screen`, of each."""
    held: tuple[Chances[HeldColumn], ...] = ()
    """What covers each reel, drawn independently of the others. See `surely`."""
    keep: frozenset[str] = frozenset()
    """Tell the cells of the last screen that show one of these symbols, or landed as one."""
    keep_values: bool = False
    """Tell their values too."""
    by_screen: bool = False
    """Give a cascade screen by screen, in `SpinCounts.chains`."""
    cascades: bool = False
    """Tell how many screens came before the last."""
    levels: Levels | None = None
    """If not None, start from these levels, and tell those that the spin leaves."""

    @property
    def reads_values(self) -> bool:
        return self.keep_values or any("total" in reading.kind for reading in self.readings)


PLAIN = Request()


def surely(held: tuple[HeldColumn, ...]) -> tuple[Chances[HeldColumn], ...]:
    """`Request.held` for one known pattern of cells."""
    return tuple(((column, 1),) for column in held) if any(map(any, held)) else ()
