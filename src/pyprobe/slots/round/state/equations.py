"""A feature's mean and mean square as linear equations in floats.

With w a spin's credits and n' what it makes of the free unknowns n,

    mean(n)   = E[w + mean'(n')]
    square(n) = E[w² + 2 w mean'(n') + square'(n')]

where the primed ones are those of the next state. Both sides are polynomials in n, and each of
their coefficients gives one equation. The line wins stay an unknown until the patterns supply them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import fsum, prod
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pyprobe.exact import Exact
from pyprobe.slots.round.graph import Label
from pyprobe.slots.round.state.free_counters import Unknowns
from pyprobe.slots.round.state.line_moments import TooLargeError
from pyprobe.slots.round.state.patterns import LINES, Layer, PatternMatrices
from pyprobe.slots.round.state.polynomials import Monomial, Value, terms_of
from pyprobe.slots.round.state.screens import NotFreeError
from pyprobe.slots.round.state.stages import Floats, Operator

_MOST_MONOMIALS = 200
_MOST_DENSE = 64

MEAN = "mean"
SumName = Hashable
"""`MEAN`, or another sum over the feature. One that can be negative has a column for each sign."""


class SpinTerm(NamedTuple):
    """Some cases of a spin. Its amounts are sums of chance × value."""

    left: Value
    target: int
    """The number of the next spin's counters and board, or -1 if there is no next spin."""
    unknowns: Unknowns
    layer: Layer | None
    chance: Exact
    mean: Value
    square: Value
    marks: Sequence[Label]
    ending: Sequence[SumName]
    """The columns that its chance adds to, if the feature ends."""


class SpinRow(NamedTuple):
    """One spin, from the counters and board with the number `source`."""

    source: int
    terms: list[SpinTerm]
    sums: list[tuple[SumName, Layer | None, Value]]


_Entries = dict[tuple[int, int], list[float]]


class Equations:
    """The blocks for each kind of stage, whose rows are by source and then by monomial."""

    def __init__(
        self,
        rows: Mapping[Hashable, Sequence[SpinRow]],
        sources: int,
        patterns: PatternMatrices | None,
    ) -> None:
        self._rows, self._sources, self._patterns = rows, sources, patterns
        self._expanded = cache(_expanded)
        every = [row for each in rows.values() for row in each]
        terms = [term for row in every for term in row.terms]
        changes = {term.unknowns for term in terms}
        sums = [value for row in every for _, _, value in row.sums]
        paid = {_split(m)[1] for term in terms for m in terms_of(term.mean)}
        self.means = self._closed(paid | _monomials(sums), changes)
        """The monomials of a mean, with their places."""
        crossed = {tuple(sorted(a + b)) for a in paid for b in self.means}
        self.squares = self._closed(crossed | _monomials(t.square for t in terms), changes)
        names = [MEAN, *(column for row in every for column, _, _ in row.sums)]
        names += [column for term in terms for column in term.ending]
        self.columns = {column: at for at, column in enumerate(dict.fromkeys(names))}
        self.size = patterns.size if patterns else 1
        self.roundings = 10 + (patterns.terms if patterns else 0)
        """The most in one entry of b + A x, among the blocks made so far."""
        self.roundings += 3 * len({term.layer for term in terms})
        self._base = self.roundings

    def carried(self, kind: Hashable, monomials: Mapping[Monomial, int]) -> list[Operator]:
        """The chances of the next states."""
        return self._operators(kind, monomials, monomials, lambda term: term.chance)

    def crossed(self, kind: Hashable) -> list[Operator]:
        """From the next states' means to the term 2 w mean' of the squares."""
        return self._operators(kind, self.squares, self.means, lambda term: term.mean * 2)

    def own_means(self, kind: Hashable, ends: Callable[[Value], bool]) -> Floats:
        """What one spin adds to each column. `ends` says if the feature ends at a new `left`."""

        def sums() -> Iterator[tuple[int, int, Layer | None, Value]]:
            for source, terms, own in self._rows.get(kind, ()):
                yield from ((source, self.columns[c], layer, value) for c, layer, value in own)
                for term in terms:
                    yield source, 0, term.layer, term.mean
                    for column in term.ending if ends(term.left) else ():
                        yield source, self.columns[column], term.layer, term.chance

        return self._block(sums(), self.means, len(self.columns))

    def own_squares(self, kind: Hashable) -> Floats:
        rows = self._rows.get(kind, ())
        sums = ((row.source, 0, term.layer, term.square) for row in rows for term in row.terms)
        return self._block(sums, self.squares, 1)

    def _closed(self, first: set[Monomial], changes: set[Unknowns]) -> dict[Monomial, int]:
        found = list({(): None} | dict.fromkeys(sorted(first)))
        for monomial in found:
            for unknowns in changes if monomial else ():
                found += sorted(terms_of(self._expanded(monomial, unknowns)).keys() - found)
            if len(found) > _MOST_MONOMIALS:
                raise NotFreeError([min(found[-1])])
        return {monomial: at for at, monomial in enumerate(found)}

    def _block(
        self,
        sums: Iterable[tuple[int, int, Layer | None, Value]],
        monomials: Mapping[Monomial, int],
        columns: int,
    ) -> Floats:
        entries = defaultdict(list)
        squares: dict[tuple[int, int], dict[Layer, Exact]] = defaultdict(lambda: defaultdict(int))
        for source, column, layer, value in sums:
            for monomial, factor in terms_of(value).items():
                power, rest = _split(monomial)
                row = source * len(monomials) + monomials[rest]
                if power < 2:
                    entries[row, column, layer, power].append(float(factor))
                elif layer is not None:
                    squares[row, layer.variant][layer] += factor
        block = np.zeros((self._sources * len(monomials), self.size, columns))
        patterns = self._patterns
        for (row, column, layer, power), factors in entries.items():
            shares = patterns.sums(layer, power) if patterns and layer else 1
            block[row, :, column] += fsum(factors) * shares
        for (row, variant), factors_by_layer in squares.items():
            assert patterns is not None
            factor, *others = {factors_by_layer[layer] for layer, _ in patterns.groups(variant)}
            if others:
                # The squares of the line wins are known only over all layers together.
                raise TooLargeError
            block[row, :, 0] += float(factor) * patterns.squares(variant)
        return block

    def _operators(
        self,
        kind: Hashable,
        rows: Mapping[Monomial, int],
        columns: Mapping[Monomial, int],
        weight: Callable[[SpinTerm], Value],
    ) -> list[Operator]:
        parts: dict[tuple[Value, int, Layer | None], _Entries] = defaultdict(
            lambda: defaultdict(list)
        )
        for source, terms, _ in self._rows.get(kind, ()):
            for term in terms:
                if term.target < 0 or not (factor := weight(term)):
                    continue
                for old, column in columns.items():
                    value = factor * self._expanded(old, term.unknowns) if old else factor
                    for monomial, entry in terms_of(value).items():
                        power, rest = _split(monomial)
                        place = source * len(rows) + rows[rest], term.target * len(columns) + column
                        parts[term.left, power, term.layer][place].append(float(entry))
        alike = defaultdict(list)
        for (left, power, layer), entries in parts.items():
            alike[left, power, tuple(sorted((*at, fsum(e)) for at, e in entries.items()))].append(
                layer
            )
        shape = self._sources * len(rows), self._sources * len(columns)
        operators, widths = [], 0
        for (left, power, listed), layers in alike.items():
            by_pattern = self._patterns and self._patterns.matrix(frozenset(layers), power)  # type: ignore[arg-type]
            operators.append(Operator(_matrix(listed, shape), by_pattern, left))
            widths = max(widths, np.bincount([row for row, _, _ in listed]).max())
        self.roundings = max(self.roundings, self._base + int(widths) + len(operators))
        return operators


def _matrix(entries: Sequence[tuple[int, int, float]], shape: tuple[int, int]) -> Any:
    rows, columns, values = zip(*entries, strict=True)
    matrix = sparse.csr_array((values, (rows, columns)), shape=shape)
    return matrix.toarray() if max(shape) <= _MOST_DENSE else matrix


def _split(monomial: Monomial) -> tuple[int, Monomial]:
    """The power of the line wins, and the rest."""
    power = monomial.count(LINES)
    return power, monomial[power:]


def _monomials(values: Iterable[Value]) -> set[Monomial]:
    return {_split(monomial)[1] for value in values for monomial in terms_of(value)}


def _expanded(monomial: Monomial, unknowns: Unknowns) -> Value:
    """A monomial of the next state, which has none in a counter that is not free there."""
    values = dict(unknowns)
    return prod(values.get(name, 0) for name in monomial)
