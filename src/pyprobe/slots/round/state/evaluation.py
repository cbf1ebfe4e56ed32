"""The value of a formula, and the readings that it still needs once some variables are known."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, simplest
from pyprobe.slots.model.formulas import (
    Choice,
    Formula,
    ListLookup,
    Logic,
    Node,
    Number,
    Operation,
    Reading,
    TableLookup,
    Variable,
)
from pyprobe.slots.model.rules import Event
from pyprobe.slots.round.state.cases import SpinCase
from pyprobe.slots.round.state.polynomials import Polynomial, Value, is_whole
from pyprobe.slots.round.state.screens import COMPARE, NotFreeError, ScreenSet, one_screen

# A product with more terms is cheaper to take value by value.
_MOST_TERMS = 256


class Evaluator:
    def __init__(
        self, case: SpinCase, variables: Mapping[str, Value], read: Callable[[Reading], Value]
    ) -> None:
        self._case = case
        self._variables = variables
        self._read = read

    @classmethod
    def knowing(
        cls, variables: Mapping[str, Value], readings: Mapping[Reading, Exact]
    ) -> Evaluator:
        """It raises `KeyError` for whatever is not given."""
        return cls(SpinCase(ScreenSet(one_screen()), (), []), variables, readings.__getitem__)

    def holds(self, formula: Formula | None) -> bool:
        return formula is None or self._case.holds(self.value(formula), "!=")

    def value(self, formula: Formula, node: Node | None = None) -> Value:
        """Of the formula, or of a node of it."""
        node = node or formula.root
        if type(node) is Number:
            return node.value
        if type(node) is Variable:
            return self._variables[node.name]
        if type(node) is Operation:
            return self._operate(formula, node)
        if type(node) is Reading:
            return self._read(node)
        if type(node) is Logic:
            left = self._case.holds(self.value(formula, node.left), "!=")
            if left == (node.operator == "or"):
                return int(left)
            return int(self._case.holds(self.value(formula, node.right), "!="))
        assert isinstance(node, Choice | ListLookup | TableLookup)
        chosen = self.chosen(formula, node)
        return 0 if chosen is None else self.value(formula, chosen)

    def chosen(self, formula: Formula, node: Choice | ListLookup | TableLookup) -> Node | None:
        """The branch or the item that gives the node's value, or None for a key that is missing."""
        case = self._case
        if isinstance(node, Choice):
            holds = case.holds(self.value(formula, node.condition), "!=")
            return node.then if holds else node.otherwise
        index = self.value(formula, node.index)
        if isinstance(node, TableLookup):
            if not node.keys or case.holds(index - node.keys[-1], ">"):
                return None
            place = bisect_left(node.keys, key := case.number(index))
            return node.items[place] if node.keys[place] == key else None
        number = case.number(index)
        if number.denominator != 1 or not 0 <= number < len(node.items):
            places = f"places 0 to {len(node.items) - 1}"
            raise formula.error(f"a list with {places} has no place {shown(number)}", node)
        return node.items[number.numerator]

    def _operate(self, formula: Formula, node: Operation) -> Value:
        case, operator = self._case, node.operator
        left, right = self.value(formula, node.left), self.value(formula, node.right)
        if operator in COMPARE:
            return int(case.holds(left - right, operator))
        if operator == "+":
            return left + right
        if operator == "-":
            return left - right
        if operator == "*":
            return product(case, left, right)
        if operator == "min":
            return right if case.holds(left - right, ">=") else left
        if operator == "max":
            return left if case.holds(left - right, ">=") else right
        if not (divisor := case.number(right)):
            raise formula.error("division by 0", node)
        quotient, remainder = with_remainder(case.settled(left), divisor)
        return quotient if operator == "//" else simplest(remainder)


def with_remainder(value: Value, divisor: Exact) -> tuple[Value, Exact]:
    """The quotient and the remainder, if the free unknowns add only multiples of the divisor."""
    if not isinstance(value, Polynomial):
        return divmod(value, divisor)
    terms = {m: simplest(Fraction(c) / divisor) for m, c in value.terms.items() if m}
    for monomial, factor in terms.items():
        if factor.denominator != 1 or not all(map(is_whole, monomial)):
            stride = 1 / abs(Fraction(factor)) if len(monomial) == 1 else None
            raise NotFreeError(monomial, stride=stride)
    quotient, remainder = divmod(value.terms.get((), 0), divisor)
    return Polynomial(terms) + quotient, remainder


def product(case: SpinCase, left: Value, right: Value) -> Value:
    if (
        isinstance(left, Polynomial)
        and isinstance(right, Polynomial)
        and len(left.terms) * len(right.terms) > _MOST_TERMS
    ):
        right = case.number(right)
    return left * right


def open_events(
    events: Sequence[Event], known: Mapping[str, Exact], repeats: bool
) -> tuple[list[Event], list[Reading]]:
    """The events that may still happen when these variables are known, and what they may read.

    With `repeats`, the screen events can run more than once.
    """
    variables = dict(known)
    folder = Folder(variables, {})
    ordered = sorted(events, key=lambda event: event.on == "spin")
    for event in ordered:
        if repeats and event.on == "screen":
            for name, _ in event.sets:
                variables.pop(name, None)
    possible = []
    readings: list[Reading] = []
    for event in ordered:
        if event.when is not None and folder.value(event.when, event.when.root) == 0:
            continue
        possible.append(event)
        never = event.when is not None and folder.fails(event.when, event.when.root)
        for formula in [event.when] if event.when and never else event.formulas:
            readings += folder.readings(formula, formula.root)
        for name, _ in event.sets:
            variables.pop(name, None)
    return possible, list(dict.fromkeys(readings))


class Folder:
    """Evaluates as far as what is known allows. Errors are left for the spins that reach them."""

    def __init__(self, variables: Mapping[str, Exact], readings: Mapping[Reading, Exact]) -> None:
        self._evaluator = Evaluator.knowing(variables, readings)

    def value(self, formula: Formula, node: Node) -> Value | None:
        try:
            return self._evaluator.value(formula, node)
        except (KeyError, InputError):
            return None

    def fails(self, formula: Formula, node: Node) -> bool:
        """Whether a condition cannot hold, though a part of it may still have to be read."""
        if isinstance(node, Logic) and node.operator == "and":
            return self.fails(formula, node.left) or self.fails(formula, node.right)
        return self.value(formula, node) == 0

    def readings(self, formula: Formula, node: Node) -> Iterator[Reading]:
        if isinstance(node, Reading):
            yield node
        for below in self._needed(formula, node):
            yield from self.readings(formula, below)

    def _needed(self, formula: Formula, node: Node) -> Sequence[Node]:
        if isinstance(node, Operation):
            return node.left, node.right
        if isinstance(node, Logic):
            return (node.left, node.right) if self.value(formula, node) is None else ()
        if not isinstance(node, Choice | ListLookup | TableLookup):
            return ()
        try:
            chosen = self._evaluator.chosen(formula, node)
        except (KeyError, InputError):
            if isinstance(node, Choice):
                return node.condition, node.then, node.otherwise
            return node.index, *node.items
        return () if chosen is None else (chosen,)
