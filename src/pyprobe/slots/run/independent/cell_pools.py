"""The cells of a screen, in pools that fill independently of one another."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, product
from math import comb

from pyprobe.slots import reference
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Reel, Spin
from pyprobe.slots.reference.landing import Reels

Content = tuple[int, ...]
"""The kinds of a pool's cells: from the top down, or rising where their order plays no part."""
Kinds = tuple[tuple[reference.Tile, Fraction], ...]


class CellPool:
    """One reel, or several that no rule tells apart. Their cells are read as the first one's."""

    def __init__(self, reel: int, members: Sequence[Reel], kinds: Kinds, ordered: bool) -> None:
        self.reel, self._ordered = reel, ordered
        self.tiles = [tile for tile, _ in kinds]
        self.chances = [chance for _, chance in kinds]
        self.sizes = {0: Fraction(1)}
        """The chance of each number of cells."""
        for member in members:
            total = sum(weight for _, weight in member.heights)
            sizes: dict[int, Fraction] = defaultdict(Fraction)
            for (size, chance), (rows, weight) in product(self.sizes.items(), member.heights):
                sizes[size + rows] += chance * weight / total
            self.sizes = sizes

    def number(self, gaps: int) -> int:
        """Of the contents with so many gaps."""
        kinds = len(self.tiles)
        cells = [size - gaps for size in self.sizes if size >= gaps]
        return sum(kinds**n if self._ordered else comb(n + kinds - 1, n) for n in cells)

    @cached_property
    def levels(self) -> list[list[Content]]:
        """The contents with no gap, with one, and so on."""
        return [
            [c for size in self.sizes if size >= gaps for c in self._contents(size - gaps)]
            for gaps in range(max(self.sizes) + 1)
        ]

    @cached_property
    def places(self) -> dict[tuple[int, Content], int]:
        """A number for each content with its gaps, level by level."""
        listed = ((gaps, content) for gaps, level in enumerate(self.levels) for content in level)
        return {key: place for place, key in enumerate(listed)}

    def after_one_falls(self, gaps: int, kind: int) -> list[int]:
        """The place to which each content of a level goes. No two go to the same."""
        grown = ((kind, *content) for content in self.levels[gaps])
        return [self.places[gaps - 1, c if self._ordered else tuple(sorted(c))] for c in grown]

    def _contents(self, cells: int) -> Iterable[Content]:
        kinds = range(len(self.tiles))
        if self._ordered:
            return product(kinds, repeat=cells)
        return combinations_with_replacement(kinds, cells)


def cell_pools(spin: Spin, readings: Sequence[Reading]) -> list[CellPool]:
    if not any("total" in reading.kind for reading in readings):
        spin = replace(spin, values={})
    ordered = spin.wins in ("lines", "clusters") or has(spin, Effect.READS_POSITIONS)
    ordered |= bool(spin.expanding and spin.further_multipliers)
    by_reel = ordered or bool(spin.expanding) or spin.wins == "ways"
    by_reel |= any(reading.kind in ("reels", "stacked") for reading in readings)
    alike: dict[tuple[Kinds, Hashable], list[int]] = defaultdict(list)
    for number, reel in enumerate(spin.reels):
        scatters = (scatter.on_reels[number] for scatter in spin.scatters.values())
        seen_by = (*scatters, *(number in reading.reels for reading in readings))
        alike[_kinds(spin, reel, bool(readings)), number if by_reel else seen_by].append(number)
    return [
        CellPool(numbers[0], [spin.reels[n] for n in numbers], kinds, ordered)
        for (kinds, _), numbers in alike.items()
    ]


def _kinds(spin: Spin, reel: Reel, is_read: bool) -> Kinds:
    """What one cell can be, with all that it draws. Only readings see what it landed as."""
    alone, stops = replace(spin, reels=(reel,)), reference.Stops((None,), (1,))
    chances: Counter[reference.Tile] = Counter()
    for chance, tiles in reference.every_outcome(lambda c: Reels(alone, stops, c).land(())):
        tile = tiles[0, 0]
        chances[tile if is_read else tile._replace(landed=tile.symbol)] += chance  # type: ignore[assignment]
    return tuple((tile, Fraction(chance)) for tile, chance in sorted(chances.items()))
