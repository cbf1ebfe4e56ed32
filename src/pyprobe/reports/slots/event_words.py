"""Events, counters, held cells and formulas in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pyprobe.exact import Exact
from pyprobe.reports.numbers import amount, counted, whole
from pyprobe.reports.slots.wording import award_text, listed, mode_suffix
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
from pyprobe.slots.model.rules import BASE, Chances, Event, Hold, Mode, Spin

T = TypeVar("T")

_VARIABLES = {
    "win": "the win so far",
    "cascades": "the number of cascades so far",
    "left": "the number of spins left",
    "played": "the number of spins played",
}
_READINGS = {
    "count": "the number of {}",
    "total": "the total value of {}",
    "new": "the number of new {}",
    "new_total": "the total value of new {}",
    "reels": "the number of reels that show {}",
    "stacked": "the most neighbouring reels full of one same {}",
}
_COMPARISONS = {
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_ARITHMETIC = {
    "+": "{} + {}",
    "-": "{} - {}",
    "*": "{} × {}",
    "//": "{} ÷ {}, rounded down",
    "%": "the remainder of {} ÷ {}",
    "min": "the smaller of {} and {}",
    "max": "the larger of {} and {}",
}
_CHAINS = {"+": ("+", "-"), "-": ("+", "-"), "*": ("*",)}
"""The operators on the left that need no brackets."""


def draw_text(chances: Chances[T], text: Callable[[T], str]) -> str:
    if len(chances) == 1:
        return text(chances[0][0])
    total = whole(sum(weight for _, weight in chances))
    return listed(
        (f"{text(found)} ({whole(weight)} in {total})" for found, weight in chances), "or"
    )


def reels_text(reels: Sequence[int]) -> str:
    return f"reel{'s' * (len(reels) != 1)} {listed(str(reel + 1) for reel in reels)}"


def condition_text(formula: Formula, spin: Spin) -> str:
    return _Words(formula, spin).condition(formula.root)


def event_rules(spin: Spin, mode: str) -> dict[str, str]:
    found = {}
    for number, event in enumerate(spin.events, start=1):
        label = f"Event {number}"
        found[label if event.name == label else f"{label}: {event.name}"] = _event(
            event, spin, mode
        )
    notes = ["Events run in their order, and each sees what the earlier ones did."] * (
        len(found) > 1
    )
    kinds = {reading.kind for formula in spin.formulas for reading in formula.readings}
    if kinds and any(wild.covers for wild in spin.wilds.values()):
        notes.append("Events look at the screen before wilds cover other cells.")
    if kinds and spin.reveals:
        notes.append("For events, a revealed cell is also the symbol that it landed as.")
    if kinds & {"new", "new_total"}:
        notes.append("A new symbol is one that is not held from an earlier spin.")
    return found | ({"Events": " ".join(notes)} if notes else {})


def state_rules(name: str, mode: Mode) -> Iterator[tuple[str, str]]:
    if mode.counters:
        firsts = (f"{n} at {draw_text(first, amount)}" for n, first in mode.counters.items())
        lasts = (
            "They are kept from one paid spin to the next, and a new player starts with"
            if name == BASE
            else "They last for one feature, retriggers included, and start with"
        )
        yield "Counters", f"{lasts} {'; '.join(firsts)}."
    if mode.hold:
        yield "Held cells", _hold(mode.hold, mode.variants[0].spin)


def _hold(hold: Hold, spin: Spin) -> str:
    text = (
        f"Each {listed(sorted(hold.symbols), 'or')} stays for the rest of the feature, with any "
        "value or multiplier that it drew, and counts on every spin."
    )
    if hold.from_trigger:
        text += " So does each one on the screen that started the feature."
    for symbol in sorted(hold.symbols):
        if symbol in spin.wilds and spin.wilds[symbol].expands:
            text += f" {symbol} is held over its whole reel."
        if symbol in spin.reveals:
            text += f" A held {symbol} is revealed afresh on each spin."
    if hold.move:
        side = "right" if hold.move > 0 else "left"
        text += (
            f" Before each spin, held cells move {counted(abs(hold.move), 'reel')} to the {side}, "
            "and are gone once off the screen."
        )
    return text


def _event(event: Event, spin: Spin, mode: str) -> str:
    def value(given: Formula | Chances[Exact]) -> str:
        if isinstance(given, Formula):
            return _Words(given, spin).number(given.root)
        return draw_text(given, amount)

    effects = []
    if event.multiply:
        whose = "screen's" if event.on == "screen" and spin.cascade else "spin's"
        effects.append(f"the {whose} win so far is multiplied by {value(event.multiply)}")
    if event.pay:
        effects.append(f"it {'then ' * bool(effects)}pays, in credits, {value(event.pay)}")
    if event.spins and event.mode:
        where = " to this feature" if event.mode == mode else mode_suffix(event.mode)
        if isinstance(event.spins.root, Number):
            effects.append(f"it awards {counted(event.spins.root.value, 'free spin')}{where}")
        else:
            effects.append(f"it awards free spins{where}, as many as {value(event.spins)}")
    effects += (f"their counter {name} starts at {value(first)}" for name, first in event.start)
    effects += (f"it wins {award_text(*award, times)}" for award, times in event.awards)
    effects += (f"{_variable(name)} becomes {value(new)}" for name, new in event.sets)
    time = "After each screen" if event.on == "screen" else "At the end of the spin"
    condition = f", if {condition_text(event.when, spin)}" if event.when else ""
    text = f"{time}{condition}: {'; '.join(effects) or 'it is only counted'}."
    if len(event.sets) > 1 or (event.sets and len(effects) > 1):
        text += " All of this uses the values from before the event."
    return text


def _variable(name: str) -> str:
    return _VARIABLES.get(name, f"counter {name}")


class _Words:
    def __init__(self, formula: Formula, spin: Spin) -> None:
        self._text, self._reels = formula.text, len(spin.reels)

    def condition(self, node: Node) -> str:
        if isinstance(node, Logic):
            sides = (
                f"({self.condition(side)})"
                if isinstance(side, Logic) and side.operator != node.operator
                else self.condition(side)
                for side in (node.left, node.right)
            )
            return f" {node.operator} ".join(sides)
        if isinstance(node, Operation) and node.operator in _COMPARISONS:
            verb = _COMPARISONS[node.operator]
            return f"{self._side(node.left)} {verb} {self._side(node.right)}"
        return f"{self._side(node)} is not 0"

    def number(self, node: Node) -> str:
        match node:
            case Number(value):
                return "the bet" if self._text[slice(*node.span)] == "bet" else amount(value)
            case Variable(name):
                return _variable(name)
            case Reading(kind, symbols, reels):
                where = f" on {reels_text(reels)}" if len(reels) < self._reels else ""
                return _READINGS[kind].format(listed(sorted(symbols), "or")) + where
            case Operation(operator, left, right) if operator in _ARITHMETIC:
                chained = isinstance(left, Operation) and left.operator in _CHAINS.get(operator, ())
                first = self.number(left) if chained else self._operand(left)
                return _ARITHMETIC[operator].format(first, self._operand(right))
            case Choice(condition, then, otherwise):
                first, second = self._side(then), self._side(otherwise)
                return f"{first} if {self.condition(condition)}, or else {second}"
            case ListLookup(items, index):
                return self._lookup(range(len(items)), items, index)
            case TableLookup(keys, items, index):
                return f"{self._lookup(keys, items, index)}, or else 0" if keys else "0"
            case _:
                return f"1 if {self.condition(node)}, or else 0"

    def _lookup(self, keys: Sequence[Exact], items: Sequence[Node], index: Node) -> str:
        found, at = listed(map(self._side, items), "or"), listed(map(amount, keys), "or")
        return f"{found} where {self._side(index)} is {at}"

    def _side(self, node: Node) -> str:
        """In brackets if its words hold a condition or a comma."""
        plain = isinstance(node, Number | Variable | Reading) or (
            isinstance(node, Operation) and node.operator in _CHAINS
        )
        return self.number(node) if plain else f"({self.number(node)})"

    def _operand(self, node: Node) -> str:
        text = self.number(node)
        short = isinstance(node, Variable) or (isinstance(node, Number) and "/" not in text)
        return text if short else f"({text})"
