"""Formulas that Python writes with plain arithmetic, and that the C++ search works out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from pyprobe.backends.tuning_tables import FUNCTIONS, Node

_Term = tuple[float, int, int]
TINY = 1e-30
"""Stands in for 0 under a logarithm or a reciprocal, as in the C++ core."""


class Circuit:
    """Numbered slots, of which each holds an input or a function of earlier slots."""

    def __init__(self) -> None:
        self.slots = 1
        self._nodes: dict[int, Node] = {}
        self._known: dict[tuple[int, tuple[_Term, ...]], int] = {}

    def inputs(self, count: int) -> int:
        """The first of so many new slots."""
        self.slots += count
        return self.slots - count

    def read(self, slot: int) -> Expression:
        return Expression(self, ((1.0, slot, 0),))

    def node(self, function: str, terms: tuple[_Term, ...]) -> int:
        key = FUNCTIONS.index(function), terms
        if (slot := self._known.get(key)) is None:
            slot = self._known[key] = self.inputs(1)
            self._nodes[slot] = slot, *key
        return slot

    def slot_of(self, amount: Symbolic) -> int:
        return self.node("same", _terms(amount))

    def needed_for(self, outputs: Iterable[int]) -> tuple[list[Node], set[int]]:
        """The nodes that lead to some slots, in order, and all the slots that they read."""
        reached = set(waiting := list(outputs))
        for slot in waiting:
            for _, left, right in self._nodes[slot][2] if slot in self._nodes else ():
                if left not in reached:
                    reached.add(left)
                    waiting.append(left)
                if right not in reached:
                    reached.add(right)
                    waiting.append(right)
        return [self._nodes[slot] for slot in sorted(reached) if slot in self._nodes], reached


class Expression:
    """A sum of terms. It gets a slot of its own only when it is multiplied."""

    __slots__ = ("circuit", "terms")

    def __init__(self, circuit: Circuit, terms: tuple[_Term, ...]) -> None:
        self.circuit, self.terms = circuit, terms

    def kept(self) -> Expression:
        """The same, worked out once however many sums it goes into."""
        if len(self.terms) > 1 or self.terms[0][2]:
            self.terms = ((1.0, self.circuit.node("same", self.terms), 0),)
        return self

    def __add__(self, other: Symbolic) -> Symbolic:
        return Expression(self.circuit, self.terms + _terms(other))

    def __mul__(self, other: Symbolic) -> Symbolic:
        if isinstance(other, Expression):
            (a, left, _), (b, right, _) = self.kept().terms[0], other.kept().terms[0]
            return Expression(self.circuit, ((a * b, left, right),))
        if other == 0:
            return 0.0
        return Expression(self.circuit, tuple((c * other, a, b) for c, a, b in self.terms))

    def __sub__(self, other: Symbolic) -> Symbolic:
        return self + other * -1.0

    def __rsub__(self, other: Symbolic) -> Symbolic:
        return self * -1.0 + other

    __radd__ = __add__
    __rmul__ = __mul__


Symbolic = Expression | float


def total(amounts: Iterable[Symbolic]) -> Symbolic:
    constant, found = 0.0, []
    for amount in amounts:
        if isinstance(amount, Expression):
            found.append(amount)
        else:
            constant += amount
    if not found:
        return constant
    return Expression(found[0].circuit, tuple(t for e in found for t in e.terms) + _terms(constant))


def kept(amount: Symbolic) -> Symbolic:
    return amount.kept() if isinstance(amount, Expression) else amount


def reciprocal(amount: Symbolic) -> Symbolic:
    if isinstance(amount, Expression):
        return _applied("reciprocal", amount)
    return 1 / max(amount, TINY)


def root(amount: Symbolic) -> Symbolic:
    return _applied("root", amount) if isinstance(amount, Expression) else max(amount, 0) ** 0.5


def log(amount: Symbolic) -> Symbolic:
    if isinstance(amount, Expression):
        return _applied("log", amount)
    return math.log(max(amount, TINY))


def exp(amount: Symbolic) -> Symbolic:
    return _applied("exp", amount) if isinstance(amount, Expression) else math.exp(amount)


def convolved(parts: Iterable[Sequence[Symbolic]], last: int) -> list[Symbolic]:
    """The chance of each sum of independent counts. That of `last` takes in all higher ones."""
    chances: list[Symbolic] = [1.0]
    for part in parts:
        terms: list[list[Symbolic]] = [
            [] for _ in range(min(len(chances) + len(part) - 1, last + 1))
        ]
        for so_far, chance in enumerate(chances):
            for more, share in enumerate(part):
                terms[min(so_far + more, last)].append(chance * share)
        chances = [kept(total(each)) for each in terms]
    return chances


def _applied(function: str, amount: Expression) -> Expression:
    return amount.circuit.read(amount.circuit.node(function, amount.terms))


def _terms(amount: Symbolic) -> tuple[_Term, ...]:
    if isinstance(amount, Expression):
        return amount.terms
    return ((float(amount), 0, 0),) if amount else ()
