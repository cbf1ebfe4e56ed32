"""The moves between all patterns of held cells as matrices, built from each reel's own moves."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pyprobe.backends.tables import Fold
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import Award, Spin
from pyprobe.slots.round.state import state_limits
from pyprobe.slots.round.state.events import ScreenGroup, ScreenReadings
from pyprobe.slots.round.state.held_cells import Column, HeldPattern, filling_row, held_count
from pyprobe.slots.round.state.held_reels import HeldReels, Landed
from pyprobe.slots.round.state.line_moments import (
    Floats,
    TooLargeError,
    line_means,
    line_pays,
    line_squares,
)
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.round.state.polynomials import Value, unknown
from pyprobe.slots.round.state.screens import ScreenSet, one_screen
from pyprobe.slots.spin.faces import Face
from pyprobe.slots.spin.request import Cell, Request
from pyprobe.slots.spin.tallies import Tallies

LINES = -1_000_000
"""The unknown for a spin's line wins. It is free, since no formula can divide spins by it."""


class Layer(NamedTuple):
    """The spins of one variant that give the same counts."""

    variant: int
    number: int
    held: int
    """How many cells stay."""


class _Case(NamedTuple):
    """What a reel holds before and after a spin, by their numbers, and what it adds to counts."""

    before: int
    after: int
    counts: tuple[int, ...]


class _LinesUnknown(ScreenSet):
    def __init__(self, scatter_pays: Value) -> None:
        super().__init__(one_screen())
        self._credits = unknown(LINES) + scatter_pays

    def value(self, name: int) -> Value:
        return self._credits


class PatternMatrices:
    """A pattern's number has a digit for each reel."""

    def __init__(
        self, reels: HeldReels, starts: Collection[HeldPattern], progress: OpenProgress
    ) -> None:
        self.reels = reels
        self.columns = [
            {column: at for at, column in enumerate(sorted(each))}
            for each in reels.reachable([*starts, reels.holding.empty])
        ]
        sizes = list(map(len, self.columns))
        self.size = prod(sizes)
        self.strides = [prod(sizes[reel + 1 :]) for reel in range(len(sizes))]
        variants = range(len(reels.spins.mode.variants))
        self._variants = [_Moves(self, variant, progress) for variant in variants]
        self.terms = sum(moves.terms for moves in self._variants)
        """The most roundings in any number that it gives, or in a product with a matrix."""
        self._reached = np.zeros(self.size, bool)
        self._reached[list(map(self.number, starts))] = True
        count = 0
        while count < (count := int(self._reached.sum())):
            for moves in self._variants:
                self._reached[moves.after[self._reached[moves.before]]] = True
        self._matrices: dict[tuple[frozenset[Layer], int], Any] = {}
        self._groups = [list(moves.groups(self._reached)) for moves in self._variants]

    def number(self, pattern: HeldPattern) -> int:
        digits = map(dict.__getitem__, self.columns, pattern)
        return sum(digit * stride for digit, stride in zip(digits, self.strides, strict=True))

    def groups(self, variant: int) -> list[tuple[Layer, ScreenGroup]]:
        return self._groups[variant]

    def sums(self, layer: Layer, power: int) -> Floats:
        """For each pattern, the mean of the line wins to the power 0 or 1, within the layer."""
        return np.asarray(self._variants[layer.variant].sums[power][layer.number])

    def squares(self, variant: int) -> Floats:
        """For each pattern, the mean square of the line wins."""
        return self._variants[variant].squares

    def matrix(self, layers: frozenset[Layer], power: int) -> Any:
        """Like `sums` over these layers, but by the next pattern too."""
        if (layers, power) not in self._matrices:
            total: Any = sparse.csr_array((self.size, self.size))
            for variant, moves in enumerate(self._variants):
                numbers = [layer.number for layer in layers if layer.variant == variant]
                taken = np.isin(moves.layers, numbers) & self._reached[moves.before]
                entries = moves.values[power][taken], (moves.before[taken], moves.after[taken])
                total += sparse.csr_array(entries, shape=total.shape)
            self._matrices[layers, power] = total
        return self._matrices[layers, power]


class _Moves:
    """One variant's moves: each choice of one case on each reel."""

    def __init__(self, patterns: PatternMatrices, variant: int, progress: OpenProgress) -> None:
        self._patterns, self._variant, self._progress = patterns, variant, progress
        spins = patterns.reels.spins
        self._spin = spin = spins.mode.variants[variant].spin
        self._readings = tuple(dict.fromkeys(r for f in spin.formulas for r in f.readings))
        self._landings = [list(self._of_reel(reel)) for reel in range(len(spin.reels))]
        cases = [list(dict.fromkeys(case for case, _, _ in each)) for each in self._landings]
        if prod(map(len, cases)) * len(spins.mode.variants) > state_limits.PATTERN_MOVES:
            raise TooLargeError
        self._cells = [sorted({c for _, row, _ in each for c in row}) for each in self._landings]
        self._pays = line_pays(spin, self._cells, partial(spins.count, label=spins.labels[variant]))
        steps = zip(cases, patterns.strides, strict=True)
        self.before = _sums([[case.before * stride for case in each] for each, stride in steps])
        self.after = _sums([[case.after for case in each] for each in cases])
        self.layers, self._counts = _layers(cases)
        cells = [self._cell_chances(reel, each) for reel, each in enumerate(cases)]
        chances = reduce(np.multiply.outer, [each[0].sum(axis=1) for each in cells])
        self.values = chances.ravel(), line_means(self._pays, spin.lines, cells).ravel()
        self.terms = int(np.bincount(self.before).max()) + len(spin.lines) ** 2
        self.terms += sum((len(each) + 3) ** 2 for each in self._cells)

    @cached_property
    def sums(self) -> list[NDArray[Any]]:
        size, layers = self._patterns.size, len(self._counts)
        if size * layers > state_limits.UNKNOWNS:
            raise TooLargeError
        places = self.layers * size + self.before
        return [np.bincount(places, v, size * layers).reshape(layers, size) for v in self.values]

    @cached_property
    def squares(self) -> Floats:
        pairs = []
        for reel, cells in enumerate(self._cells):
            sums: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
            for case, column, chance in self._landings[reel]:
                shown = list(enumerate(map(cells.index, column)))
                for row, cell in shown:
                    for other_row, other in shown:
                        sums[row, other_row, case.before, cell, other] += chance
            rows, held = self._spin.reels[reel].tallest, len(self._patterns.columns[reel])
            pairs.append(_array((rows, rows, held, len(cells), len(cells)), sums))
        return line_squares(self._pays, self._spin.lines, pairs, self._progress)

    def groups(self, reached: NDArray[np.bool_]) -> Iterator[tuple[Layer, ScreenGroup]]:
        scatters = self._spin.scatters.values()
        for number in np.unique(self.layers[reached[self.before]]).tolist():
            held, *counts = self._counts[number]
            prizes = [each.prizes[n] for each, n in zip(scatters, counts, strict=False)]
            awards: Counter[Award] = Counter()
            for prize in prizes:
                awards.update(dict(prize.awards))
            readings = dict(zip(self._readings, counts[len(scatters) :], strict=True))
            screens = _LinesUnknown(sum(prize.credits for prize in prizes))
            seen = ScreenReadings(tuple(sorted(awards.items())), readings)
            yield Layer(self._variant, number, held), ScreenGroup(screens, (seen,))

    def _of_reel(self, reel: int) -> Iterator[tuple[_Case, tuple[Cell, ...], Fraction]]:
        """Each landing's case, the cells that lines read, and its chance."""
        patterns = self._patterns
        sources = patterns.reels.holding.sources
        goes_to = sources.index(reel) if reel in sources else None
        for held, before in patterns.columns[reel].items():
            landings = patterns.reels.landed(self._variant, reel, held)
            counts = _counts(self._spin, self._readings, reel, held, landings)
            for (cells, chance, stays), added in zip(landings, counts, strict=True):
                # The empty column, which comes to a reel that has no source, has the digit 0.
                after = 0
                if goes_to is not None:
                    after = patterns.columns[goes_to][stays] * patterns.strides[goes_to]
                if (row := filling_row(cells, self._spin.expanding)) is not None:
                    cells = (cells[row],) * len(cells)
                read = tuple(Cell(c.symbol, c.symbol or "", 0, c.multiplier or 1) for c in cells)
                yield _Case(before, after, added), read, chance

    def _cell_chances(self, reel: int, cases: Sequence[_Case]) -> Floats:
        cells, numbers = self._cells[reel], {case: at for at, case in enumerate(cases)}
        sums: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        for case, column, chance in self._landings[reel]:
            for row, cell in enumerate(column):
                sums[row, numbers[case], cells.index(cell)] += chance
        return _array((self._spin.reels[reel].tallest, len(cases), len(cells)), sums)


def _counts(
    spin: Spin, readings: tuple[Reading, ...], reel: int, held: Column, landings: Iterable[Landed]
) -> Iterator[tuple[int, ...]]:
    """What each landing adds to the cells that stay, to each scatter and to each reading."""
    for cells, _, stays in landings:
        shown = zip(cells, held, strict=True)
        faces = [Face(c.symbol or "", 1, c.landed, None, bool(number)) for c, number in shown]
        counts = [held_count((stays,))]
        for scatter in spin.scatters.values():
            fitting = (
                f.symbol for f in faces if scatter.symbols.intersection(spin.names_of(f.symbol))
            )
            counts.append(scatter.on_reels[reel] * sum(spin.size_of(symbol) for symbol in fitting))
        for tally in Tallies(spin, Request(readings), faces).listed:
            added = sum(tally.amounts.get(face, 0) for face in faces) * (reel in tally.reels)
            counts.append(min(added, 1) if tally.fold == Fold.REELS else added)
        yield tuple(counts)


def _layers(cases: Sequence[Sequence[_Case]]) -> tuple[NDArray[np.intp], list[tuple[int, ...]]]:
    """Each move's layer, and each layer's counts."""
    layers = np.zeros(1, np.intp)
    totals = [(0,) * len(cases[0][0].counts)]
    for each in cases:
        found: dict[tuple[int, ...], int] = {}
        table = [
            [found.setdefault(tuple(map(int.__add__, total, c.counts)), len(found)) for c in each]
            for total in totals
        ]
        layers, totals = np.array(table)[layers].ravel(), list(found)
        if len(totals) > state_limits.SITUATIONS:
            raise TooLargeError
    return layers, totals


def _sums(terms: Sequence[Sequence[int]]) -> NDArray[np.int32]:
    """For each choice of one term on each reel, their sum."""
    return np.ravel(reduce(np.add.outer, [np.array(each, np.int32) for each in terms]))


def _array(shape: tuple[int, ...], entries: dict[tuple[int, ...], Fraction]) -> Floats:
    array = np.zeros(shape)
    for place, chance in entries.items():
        array[place] = chance
    return array
