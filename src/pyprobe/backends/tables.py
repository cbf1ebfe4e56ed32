"""A spin as the native kernels take it, and what they give back: plain integers.

`src/cpp/slots/tables.hpp` holds the same fields.
"""

from typing import NamedTuple

MAX_CREDITS = 2**63 - 1
MAX_SCREENS = 1000

WINS = ("lines", "ways", "anywhere", "clusters")
DIRECTIONS = ("left", "right", "both", "adjacent")
COMBINES = ("largest", "product", "sum")

PrizeCode = tuple[int, int]
"""Credits in the spin's unit, and awards packed so that a spin's codes add without a carry."""


class ReelTable(NamedTuple):
    strip: list[int]
    weights: tuple[int, ...]
    heights: tuple[tuple[int, int], ...]


class TargetTable(NamedTuple):
    fits: list[int]
    """The symbols that fit it, wilds included."""
    prizes: list[PrizeCode]
    source: int


class WildTable(NamedTuple):
    symbol: int
    multiplier: int
    expands: bool
    prizes: list[PrizeCode]
    """Its own row, or empty if it has none."""
    source: int
    """Own rows and targets are numbered in the order of `pays`, so the lower one wins a tie."""


class PatternTable(NamedTuple):
    fits: list[list[int] | None]
    """For each reel the symbols that fit, or None if it is not named."""
    prize: PrizeCode
    source: int


class ScatterTable(NamedTuple):
    symbols: list[int]
    on_reels: tuple[bool, ...]
    prizes: list[PrizeCode]
    source: int


class SpinTables(NamedTuple):
    symbols: int
    """Symbols are numbered below this. 0 is every symbol that no rule names, and fits nothing."""
    sources: int
    reels: list[ReelTable]
    wins: int
    direction: int
    combine: int
    lines: tuple[tuple[int, ...], ...]
    targets: list[TargetTable]
    wilds: list[WildTable]
    patterns: list[PatternTable]
    scatters: list[ScatterTable]
    cascade_multipliers: list[int]
    """Empty without cascades."""
    scatters_each: bool
    """False: scatters count on the last screen, and their prizes are already in the final unit."""


BoxTable = list[tuple[int, int]]
"""For each reel, the first stop and the one past the last."""


class RawCounts(NamedTuple):
    """A kernel's result, which it gives as a plain tuple."""

    joint: list[tuple[int, list[int], list[int]]]
    """For each awards code: the credits, rising, and their weights, all above 0."""
    steps: list[tuple[int, list[int]]]
    """For cascades and clusters, each screen's hits and each source's sum of weight × credits."""
    fault: list[tuple[int, int]] | None
    """Each reel's stop and height in a spin past MAX_CREDITS or MAX_SCREENS; then no counts."""
