"""One spin's events, run on one case of its screens."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, shown, simplest
from pyprobe.slots.model.formulas import Formula, Reading
from pyprobe.slots.model.rules import Award, Awards, Event, Mode
from pyprobe.slots.round.awards import given_awards, within_cap
from pyprobe.slots.round.state.cases import SpinCase
from pyprobe.slots.round.state.evaluation import Evaluator, product
from pyprobe.slots.round.state.polynomials import Polynomial, Value, unknown
from pyprobe.slots.round.state.screens import NotFreeError, ScreenSet
from pyprobe.slots.round.state.state_limits import COUNTER_BITS

LEFT = -1
"""The free unknown by which `left` is above its threshold."""


class ScreenReadings(NamedTuple):
    """What the rules see of one screen, or of a whole spin that has no screen events."""

    awards: Awards
    readings: Mapping[Reading, Value]


class ScreenGroup(NamedTuple):
    """Spins that look alike to the events. Unknown number i is the credits of `seen[i]`."""

    screens: ScreenSet
    seen: tuple[ScreenReadings, ...]
    cascades: int = 0
    late_credits: Exact = 0
    late_awards: Awards = ()

    def likeness(self) -> Hashable:
        """Equal for the groups of one request that give the events the same values."""
        screens = (
            (self.screens.value(number), awards, *readings.values())
            for number, (awards, readings) in enumerate(self.seen)
        )
        return *self[2:], *screens


class SpinResult:
    """What a spin gives in one case, before its multiplier."""

    def __init__(
        self,
        name: str,
        mode: Mode,
        keeps_left: bool,
        events: Sequence[Event],
        variables: Mapping[str, Value],
        group: ScreenGroup,
        case: SpinCase,
    ) -> None:
        self._name, self._mode, self._keeps_left, self._case = name, mode, keeps_left, case
        self.variables = dict(variables)
        self.wins: Value = group.late_credits
        """The credits of symbols and scatters."""
        self.credits: Value = group.late_credits
        self.added: dict[str, Value] = {}
        """What each event that ran has added to the credits."""
        self.runs: dict[str, int] = {}
        self.awards: dict[Award, int] = {}
        """Without the spins that have gone into `left`."""
        self.starts: dict[str, dict[str, Exact]] = {}
        self.retriggered = False
        self.read_values = False
        self._evaluator = Evaluator(case, self.variables, self._read)
        first = group.cascades + 1 - len(group.seen)
        for number, (awards, self._readings) in enumerate(group.seen):
            self.variables["cascades"] = first + number
            win = group.screens.value(number)
            self.wins += win
            self._give(awards)
            self.credits += self._run(events, "screen", win)
        self._give(group.late_awards)
        self.credits = self._run(events, "spin", self.credits)
        del self._evaluator  # It refers back to this, and a cycle would keep both.
        for value in (self.credits, *self.added.values()):
            if isinstance(value, Polynomial) and LEFT in value.unknowns:
                raise NotFreeError([LEFT])

    def _read(self, reading: Reading) -> Value:
        self.read_values |= reading.kind in ("total", "new_total")
        return self._readings[reading]

    def _run(self, events: Sequence[Event], on: str, win: Value) -> Value:
        for event in events:
            self.variables["win"] = win
            if event.on == on and self._evaluator.holds(event.when):
                win = self._apply(event, win)
        return win

    def _apply(self, event: Event, before: Value) -> Value:
        case, value, win = self._case, self._evaluator.value, before
        if event.multiply:
            win = product(case, win, self._not_negative("the multiplier", event.multiply))
        if event.pay:
            win += self._not_negative("the pay", event.pay)
        spins = self._whole("the number of spins", event.spins) if event.spins else 0
        start = {name: case.number(value(formula)) for name, formula in event.start if spins}
        sets = {
            name: self._assigned(name, given) if isinstance(given, Formula) else case.draw(given)
            for name, given in event.sets
        }
        self._give(event.awards)
        if spins and event.mode is not None:
            self._give(((Award("spins", event.mode), spins),))
            self.starts.setdefault(event.mode, {}).update(start)
        self.variables.update(sets)
        if "left" in sets:
            self._set_left(sets["left"])
        self.runs[event.name] = self.runs.get(event.name, 0) + 1
        if event.multiply or event.pay:
            self.added[event.name] = self.added.get(event.name, 0) + (win - before)
        return win

    def _assigned(self, name: str, formula: Formula) -> Value:
        if name == "left":
            left = self._case.settled(self._not_negative(name, formula))
            more = left - unknown(LEFT)
            if not isinstance(more, Polynomial) and more.denominator == 1:
                return left
            return self._whole(name, formula)
        value = self._case.settled(self._evaluator.value(formula))
        if isinstance(value, Polynomial):
            if LEFT in value.unknowns:
                raise NotFreeError([LEFT])
            return value
        if max(abs(value.numerator), value.denominator).bit_length() > COUNTER_BITS:
            problem = f"the counter grows past the limit of {COUNTER_BITS:,} binary digits"
            raise LimitError(str(formula.error(problem)))
        return simplest(value)

    def _not_negative(self, what: str, formula: Formula) -> Value:
        value = self._evaluator.value(formula)
        if self._case.holds(value, "<"):
            raise formula.error(f"{what} is negative ({shown(self._case.number(value))})")
        return value

    def _whole(self, what: str, formula: Formula) -> int:
        number = self._case.number(self._not_negative(what, formula))
        if number.denominator != 1:
            raise formula.error(f"{what} is not a whole number ({shown(number)})")
        return number.numerator

    def _give(self, awards: Awards) -> None:
        for award, number in given_awards(awards, self._mode) if awards else ():
            own = award.kind == "spins" and award.name == self._name
            self.retriggered |= own
            if own and self._keeps_left:
                self._set_left(self.variables["left"] + number)
            else:
                self.awards[award] = self.awards.get(award, 0) + number

    def _set_left(self, left: Value) -> None:
        # Where no formula reads `left`, one cut after the spin does as well.
        played = self.variables.get("played")
        if isinstance(left, int) and isinstance(played, int):
            left = within_cap(self._mode, played, left)
        self.variables["left"] = left
