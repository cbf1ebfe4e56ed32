"""A spin that does at least as well as any of a mode's own, whatever its counters are.

It stands for the rare states that are cut off. Its one unknown is no less than the size of any
counter, and of `played`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.formulas import (
    Choice,
    Formula,
    ListLookup,
    Node,
    Number,
    Operation,
    Reading,
    TableLookup,
    Variable,
)
from pyprobe.slots.model.rules import Award, Awards, Event, Spin
from pyprobe.slots.round.awards import given_awards
from pyprobe.slots.round.state.evaluation import Folder
from pyprobe.slots.round.state.events import ScreenGroup
from pyprobe.slots.round.state.held_cells import Board
from pyprobe.slots.round.state.mode_spins import ModeSpins
from pyprobe.slots.round.state.polynomials import (
    Polynomial,
    Value,
    from_terms,
    magnitude,
    terms_of,
    unknown,
)
from pyprobe.slots.round.state.screens import COMPARE
from pyprobe.slots.spin.methods import is_independent_cascade

SIZE = -500_000
"""The free unknown."""


class Ceiling(NamedTuple):
    credits: Value
    """Before the drawn multiplier. No event adds or takes more."""
    size: Value
    """After the spin."""
    added: Mapping[int, Fraction]
    """The chance of each number of spins that it adds to its feature."""
    screens: int
    awards: frozenset[tuple[int, Awards]]
    """All else that a spin of each variant can win together, or more."""

    @property
    def rise(self) -> Exact:
        """The most that a spin adds to a counter at 0, but at least 1."""
        return max(1, terms_of(self.size).get((), 0))


class _NoCeilingError(Exception):
    pass


def ceiling_of(spins: ModeSpins) -> Ceiling | None:
    """None if the rules are of a kind for which none is known."""
    if spins.keeps_board or any(spins.takers):
        return None
    if any(is_independent_cascade(spin) for _, spin in spins.mode.variants):
        return None
    bests: list[_Best] = []
    at_least: dict[int, Fraction] = {}
    for index, (_, spin) in enumerate(spins.mode.variants):
        events, readings = spins.events(index, {})
        counted = spins.grouped_count(index, events, readings, Board(), drawn=False)
        added: Counter[int] = Counter()
        for group in counted.groups:
            try:
                bests.append(best := _Best(spins, index, spin, group))
            except _NoCeilingError:
                return None
            added[best.spins] += int(group.screens.weight)
        for number in added:
            chance = Fraction(sum(w for n, w in added.items() if n >= number), counted.total)
            at_least[number] = max(chance, at_least.get(number, chance))
    chances, above = {}, Fraction(0)
    for number in sorted(at_least, reverse=True):
        if at_least[number] > above:
            chances[number], above = at_least[number] - above, at_least[number]
    size = largest(best.size for best in bests)
    if isinstance(size, Polynomial) and size.degree > 1:
        return None
    return Ceiling(
        largest(best.credits for best in bests),
        size + spins.needs_played,
        chances,
        max(best.screens for best in bests),
        frozenset((best.variant, tuple(sorted(best.awards.items()))) for best in bests),
    )


def largest(values: Iterable[Value]) -> Value:
    """At least the size of each, wherever no unknown is negative."""
    terms: dict[tuple[int, ...], Exact] = {}
    for value in values:
        for monomial, factor in terms_of(value).items():
            terms[monomial] = max(magnitude(factor), terms.get(monomial, 0))
    return from_terms(terms)


class _Best:
    """The most that some screens can give, if each event happens where that gives more."""

    def __init__(self, spins: ModeSpins, variant: int, spin: Spin, group: ScreenGroup) -> None:
        self._spins, self._ranges = spins, group.screens.ranges
        self.variant, self.screens = variant, group.cascades + 1
        self.size: Value = unknown(SIZE)
        self.spins = 0
        self.awards: Counter[Award] = Counter()
        total: Value = group.late_credits
        for number, (awards, self._readings) in enumerate(group.seen):
            self._give(awards)
            total += self._run(spin.events, "screen", self._most(unknown(number)))
        self._give(group.late_awards)
        self.credits = self._run(spin.events, "spin", total) * spin.multiplier

    def _run(self, events: Iterable[Event], on: str, win: Value) -> Value:
        known = {
            r: value for r, value in self._readings.items() if not isinstance(value, Polynomial)
        }
        folder = Folder({}, known)
        for event in events:
            if event.on != on or (event.when and folder.fails(event.when, event.when.root)):
                continue
            self._win = win
            if event.multiply:
                win *= largest([1, self._size_of(event.multiply.root)])
            if event.pay:
                win += self._size_of(event.pay.root)
            if event.spins and event.mode != self._spins.name:
                raise _NoCeilingError
            sizes = {
                name: self._size_of(given.root)
                if isinstance(given, Formula)
                else largest(value for value, _ in given)
                for name, given in event.sets
            }
            more = sizes.pop("left", 0) + (self._size_of(event.spins.root) if event.spins else 0)
            if isinstance(more, Polynomial):
                raise _NoCeilingError
            self.spins += ceil(more)
            self.size = largest([self.size, *sizes.values()])
            self._give(event.awards)
        return win

    def _give(self, awards: Awards) -> None:
        for award, number in given_awards(awards, self._spins.mode):
            if award == Award("spins", self._spins.name):
                self.spins += number
            else:
                self.awards[award] += number

    def _most(self, value: Value) -> Exact:
        most = value.range(self._ranges)[1] if isinstance(value, Polynomial) else value
        assert not isinstance(most, float)
        return most

    def _size_of(self, node: Node) -> Value:
        if isinstance(node, Number):
            return magnitude(node.value)
        if isinstance(node, Reading):
            # One that no event can reach was not counted.
            return self._most(self._readings.get(node, 0))
        if isinstance(node, Variable):
            return self._variable(node.name)
        if isinstance(node, Choice):
            return largest(map(self._size_of, (node.then, node.otherwise)))
        if isinstance(node, ListLookup | TableLookup):
            return largest(map(self._size_of, node.items))
        if not isinstance(node, Operation) or node.operator in COMPARE:
            return 1
        if node.operator == "%":
            return self._size_of(node.right)
        left = self._size_of(node.left)
        if node.operator == "//":
            if not isinstance(node.right, Number) or not node.right.value:
                raise _NoCeilingError
            return left * (1 / Fraction(magnitude(node.right.value))) + 1
        right = self._size_of(node.right)
        if node.operator in ("min", "max"):
            return largest([left, right])
        return left * right if node.operator == "*" else left + right

    def _variable(self, name: str) -> Value:
        if name == "win":
            return self._win
        if name == "cascades":
            return self.screens
        if name in ("left", "played") and (cap := self._spins.mode.max_spins):
            return cap
        if name == "left":
            raise _NoCeilingError
        return self.size
