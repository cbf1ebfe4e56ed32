"""What each reel shows, as inputs of a circuit. For a reel that cannot change they are numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from pyprobe.backends.tuning_tables import Formula, Histogram, StripInputs, View
from pyprobe.slots.model.rules import Reel, Spin
from pyprobe.slots.spin.means.windows import expanding_wilds, screens, weigh
from pyprobe.slots.tuning.circuit import Circuit, Symbolic, convolved, kept, total
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.strip_sets import Use

Codes = Sequence[Mapping[str, int]]
"""For each row, what each symbol adds to a window's bin."""
_ViewKey = tuple[int, int, tuple[int, ...]]


class Inputs:
    """The slots that the search fills in from a design."""

    def __init__(self, space: DesignSpace) -> None:
        self.space = space
        self.circuit = circuit = Circuit()
        self.changes = circuit.inputs(1)
        self.lengths = [circuit.inputs(1) for _ in space.reels]
        self.new_windows = [circuit.inputs(1) for _ in space.reels]
        self.choices = [[circuit.inputs(1) for _ in each.options] for each in space.brief.pays]
        self._views: list[dict[_ViewKey, dict[tuple[int, ...], Histogram]]] = [
            {} for _ in space.reels
        ]

    def histogram(
        self, strip: int, weighting: int, codes: Codes, covering: Iterable[str] = ()
    ) -> list[Symbolic]:
        names = self.space.reels[strip].symbols
        rows = [[row.get(name, 0) for name in names] for row in codes]
        if (bins := 1 + sum(map(max, rows))) == 1:
            return [1.0]
        key = weighting, len(rows), tuple(map(names.index, covering))
        known = self._views[strip].setdefault(key, {})
        if (flat := tuple(code for row in rows for code in row)) not in known:
            known[flat] = Histogram(flat, self.circuit.inputs(bins), bins)
        return [self.circuit.read(known[flat].first_slot + index) for index in range(bins)]

    def formula(self, amounts: Iterable[Symbolic]) -> Formula:
        """With only the histograms and the nodes that these outputs need."""
        outputs = list(map(self.circuit.slot_of, amounts))
        nodes, read = self.circuit.needed_for(outputs)

        def is_read(each: Histogram) -> bool:
            return not read.isdisjoint(range(each.first_slot, each.first_slot + each.bins))

        strips = []
        for views, *slots in zip(self._views, self.lengths, self.new_windows, strict=True):
            used = (View(*key, list(filter(is_read, own.values()))) for key, own in views.items())
            strips.append(StripInputs([view for view in used if view.histograms], *slots))
        return Formula(self.circuit.slots, strips, self.choices, self.changes, nodes, outputs)


class ReelChances:
    """One reel of one spin."""

    def __init__(self, inputs: Inputs, use: Use, index: int) -> None:
        self._inputs, self._spin = inputs, use.spin
        self._reel = reel = use.spin.reels[index]
        weight = sum(weight for _, weight in reel.heights)
        self.heights = [(height, share / weight) for height, share in reel.heights]
        self.mean_height = sum(height * share for height, share in self.heights)
        self._place: tuple[int, int] | None = None
        self._symbols = tuple(dict.fromkeys(reel.symbols))
        even = len(set(reel.weights)) == 1
        for strip, own in enumerate(inputs.space.reels):
            if (own.strips.path, own.reel) == (use.reels_from, index):
                weighting = list(own.strips.weightings).index(use.weights_from)
                self._place, self._symbols = (strip, weighting), own.symbols
                low, high = inputs.space.rules[strip].weightings[weighting].each
                even = low == high and (0 not in reel.weights or not reel.ordered)
        self._covering = [
            wild for wild in expanding_wilds(reel, use.spin.wilds) if wild in self._symbols
        ]
        self._rows_alike = even and not self._covering
        self.cells = cache(self._cells)
        self.counts = cache(self._counts)

    def _cells(self, row: int, height: int) -> Mapping[str, Symbolic]:
        """The chance of each symbol on a row, as symbol wins read it."""
        numbers = {name: number for number, name in enumerate(self._symbols)}
        if self._rows_alike or self._spin.independent:
            if (row, height) != (0, 1):
                return self.cells(0, 1)
            chances = self._histogram([numbers], covered=False)
        else:
            chances = self._histogram([numbers if r == row else {} for r in range(height)], True)
        return _revealed(self._spin, dict(zip(self._symbols, chances, strict=True)))

    def mean_cells(self, symbols: Mapping[str, float]) -> Symbolic:
        """The mean number of cells with these symbols, each counted so many times."""
        shares: dict[int, tuple[Mapping[str, Symbolic], float]] = {}
        for height, share in self.heights:
            for cells in (self.cells(row, height) for row in range(height)):
                shares[id(cells)] = cells, share + shares.get(id(cells), (cells, 0.0))[1]
        terms = (
            cells.get(name, 0.0) * (share * times)
            for cells, share in shares.values()
            for name, times in symbols.items()
        )
        return kept(total(terms))

    def _counts(self, symbols: frozenset[str], covered: bool) -> list[Symbolic]:
        """The chance of each number of cells with these symbols, after wilds expand or before."""
        codes = dict.fromkeys(symbols, 1)
        terms: list[list[Symbolic]] = [[] for _ in range(self._reel.tallest + 1)]
        for height, share in self.heights:
            if self._spin.independent:
                chances = convolved([self._histogram([codes], False)] * height, height)
            else:
                chances = self._histogram([codes] * height, covered)
            for count, chance in enumerate(chances):
                terms[count].append(chance * share)
        return [kept(total(each)) for each in terms]

    def _histogram(self, codes: Codes, covered: bool) -> list[Symbolic]:
        if self._place is not None:
            return self._inputs.histogram(*self._place, codes, self._covering if covered else ())
        return _counted(self._reel, self._spin, codes, covered)


def _counted(reel: Reel, spin: Spin, codes: Codes, covered: bool) -> list[Symbolic]:
    ((_, rows),) = screens(replace(reel, heights=((len(codes), 1),)), spin.wilds if covered else {})
    sums = (
        sum(own.get(name, 0) for own, name in zip(codes, column, strict=True))
        for column in zip(*rows, strict=True)
    )
    weights, whole = weigh(sums, reel.weights), sum(reel.weights)
    bins = 1 + sum(max(own.values(), default=0) for own in codes)
    return [weights.get(index, 0) / whole for index in range(bins)]


def _revealed(spin: Spin, landed: dict[str, Symbolic]) -> dict[str, Symbolic]:
    """As if each cell drew for itself."""
    shown = {name: chance for name, chance in landed.items() if name not in spin.reveals}
    for name, reveal in spin.reveals.items():
        whole = sum(weight for _, weight in reveal.into)
        for into, weight in reveal.into:
            shown[into] = shown.get(into, 0.0) + landed.get(name, 0.0) * (weight / whole)
    return shown
