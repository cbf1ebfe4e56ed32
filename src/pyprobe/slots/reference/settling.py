"""One spin of a feature: its variant, its screens, its events, and the state that it leaves."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Literal, NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, simplest
from pyprobe.slots.model.formulas import Formula
from pyprobe.slots.model.rules import BASE, Award, Awards, Chances, Event, Mode, Rules, Spin
from pyprobe.slots.reference.chooser import Chooser, Question
from pyprobe.slots.reference.evaluator import Reader, evaluate, read
from pyprobe.slots.reference.holding import held_after, moved
from pyprobe.slots.reference.playing import Screens
from pyprobe.slots.reference.tiles import Held, Levels
from pyprobe.slots.reference.wins import Win

Values = tuple[tuple[str, Exact], ...]
"""Values by name, in the order of the names."""


class State(NamedTuple):
    """All that a spin depends on. The paid spin is a feature of one spin, in the mode BASE."""

    mode: str
    left: int
    """The spins still to come."""
    played: int = 0
    factor: Exact = 1
    """The drawn multiplier."""
    counters: Values = ()
    """Before the first spin, only those that were given; the others are still to be drawn."""
    held: Held = ()
    levels: Levels = ()

    @property
    def variables(self) -> dict[str, Exact]:
        """What a variant's `when` can read."""
        return {**dict(self.counters), "left": self.left, "played": self.played}


class RanEvent(NamedTuple):
    """An event whose `when` held. Its amounts come before the spin's multiplier."""

    event: Event
    screen: int
    """The index of the screen that it read."""
    win_before: Exact
    multiply: Exact
    pay: Exact
    spins: int
    """What its formula gave, before any `max_spins`."""
    start: Values
    sets: Values

    @property
    def win_after(self) -> Exact:
        return simplest(self.win_before * self.multiply + self.pay)


class Settled(NamedTuple):
    """What a spin gives."""

    events: tuple[RanEvent, ...]
    win: Exact
    """The credits after the events, and before `multiplier`."""
    multiplier: Exact
    """The spin's own, times the drawn one."""
    awards: Awards
    """All that are given, with spins before any `max_spins`."""
    starts: Mapping[str, Values]
    """For each mode, the first values that events gave to its counters."""
    after: State

    @property
    def credits(self) -> Exact:
        """The spin's own win, without its bonuses and jackpots."""
        return simplest(self.win * self.multiplier)


def first_counters(rules: Rules, mode: str, chooser: Chooser, given: Values = ()) -> Values:
    """A counter that is given draws nothing. Those of BASE are for a player's first round."""
    values = dict(given)
    return tuple(
        (name, values[name] if name in values else chooser.draw(Question("counter", name), chances))
        for name, chances in rules.modes[mode].counters.items()
    )


def begin_spin(rules: Rules, state: State, chooser: Chooser) -> tuple[State, int]:
    """The state in which the next spin is played, and the index of its variant."""
    mode, held, counters = rules.modes[state.mode], state.held, state.counters
    if not state.played:
        counters = first_counters(rules, state.mode, chooser, counters)
    if mode.hold is not None:
        held = moved(mode.hold, mode.variants[0].spin, held)
    now = State(
        state.mode, state.left - 1, state.played + 1, state.factor, counters, held, state.levels
    )
    return now, chooser.variant(now.mode, possible_variants(rules, now.mode, now.variables))


def possible_variants(rules: Rules, mode: str, variables: Mapping[str, Exact]) -> Chances[int]:
    """The index and weight of each variant whose `when` holds."""
    variants = rules.modes[mode].variants
    possible = tuple(
        (index, weight)
        for index, (weight, spin) in enumerate(variants)
        if spin.when is None or evaluate(spin.when, variables, partial(read, spin=spin, tiles={}))
    )
    if not possible:
        place = "variants" if mode == BASE else f"modes.{mode}.variants"
        names = {name for _, spin in variants if spin.when for name in spin.when.variables}
        where = ", ".join(f"{name} = {shown(variables[name])}" for name in sorted(names))
        raise InputError(f"{place}: no variant's 'when' holds" + (where and f" where {where}"))
    return possible


def try_event(
    event: Event, variables: Mapping[str, Exact], reader: Reader, chooser: Chooser
) -> RanEvent | None:
    """What the event does, if its `when` holds. All of its formulas see the same values."""

    def value(formula: Formula) -> Exact:
        return evaluate(formula, variables, reader)

    def checked(what: str, formula: Formula, whole: bool = False) -> Exact:
        found = value(formula)
        if found < 0:
            raise formula.error(f"{what} is negative ({shown(found)})")
        if whole and found.denominator != 1:
            raise formula.error(f"{what} is not a whole number ({shown(found)})")
        return found

    if event.when is not None and value(event.when) == 0:
        return None
    multiply = checked("the multiplier", event.multiply) if event.multiply else 1
    pay = checked("the pay", event.pay) if event.pay else 0
    spins = int(checked("the number of spins", event.spins, whole=True)) if event.spins else 0
    start = tuple((name, value(formula)) for name, formula in event.start if spins)
    sets = []
    for name, given in event.sets:
        if not isinstance(given, Formula):
            sets.append((name, chooser.draw(Question("counter", name), given)))
        else:
            sets.append((name, checked(name, given, True) if name == "left" else value(given)))
    screen, win = int(variables["cascades"]), simplest(variables["win"])
    return RanEvent(event, screen, win, multiply, pay, spins, start, tuple(sets))


def settle(rules: Rules, state: State, spin: Spin, screens: Screens, chooser: Chooser) -> Settled:
    """Pay the screens and run the events of a spin that was played in `state`."""
    mode = rules.modes[state.mode]
    account = _Account(mode, state, spin, screens, chooser)
    win: Exact = 0
    for number, step in enumerate(screens.steps):
        win += account.run_events("screen", number, account.collect(step.wins) * step.multiplier)
        win += account.collect(step.last_scatters)
    win = account.run_events("spin", len(screens.steps) - 1, win)
    after = state._replace(
        left=account.left,
        counters=tuple(account.counters.items()),
        held=held_after(mode.hold, spin, screens.steps[-1].tiles) if mode.hold else (),
        levels=screens.levels if spin.keeps_levels else (),
    )
    return Settled(
        events=tuple(account.ran),
        win=simplest(win),
        multiplier=spin.multiplier * state.factor,
        awards=tuple(sorted(account.awards.items())),
        starts={name: tuple(sorted(values.items())) for name, values in account.starts.items()},
        after=after,
    )


class _Account:
    """What a spin has given so far."""

    def __init__(
        self, mode: Mode, state: State, spin: Spin, screens: Screens, chooser: Chooser
    ) -> None:
        self._mode = mode
        self._state = state
        self._spin = spin
        self._steps = screens.steps
        self._chooser = chooser
        self.left = state.left
        self.counters = dict(state.counters)
        self.awards: Counter[Award] = Counter()
        self.starts: dict[str, dict[str, Exact]] = {}
        self.ran: list[RanEvent] = []

    def collect(self, wins: Iterable[Win]) -> Exact:
        """Give the awards of these wins, and return their credits."""
        credits: Exact = 0
        for win in wins:
            credits += win.credits
            for award, number in win.prize.awards:
                self._give(award, number)
        return credits

    def run_events(self, on: Literal["screen", "spin"], screen: int, win: Exact) -> Exact:
        """Run one kind of events on the screen with this index, and return the new `win`."""
        for event in self._spin.events:
            if event.on != on:
                continue
            variables = {"win": win, "cascades": screen, "played": self._state.played}
            variables |= {"left": self.left, **self.counters}
            reader = partial(read, spin=self._spin, tiles=self._steps[screen].tiles)
            if ran := try_event(event, variables, reader, self._chooser):
                self._apply(ran)
                win = ran.win_after
        return win

    def _apply(self, ran: RanEvent) -> None:
        self.ran.append(ran)
        for award, number in ran.event.awards:
            self._give(award, number)
        if ran.spins and ran.event.mode is not None:
            self._give(Award("spins", ran.event.mode), ran.spins)
            self.starts.setdefault(ran.event.mode, {}).update(ran.start)
        for name, value in ran.sets:
            if name == "left":
                self._set_left(int(value))
            else:
                self.counters[name] = value

    def _give(self, award: Award, number: int) -> None:
        if award.kind in ("spins", "draw") and not self._mode.retrigger:
            return
        self.awards[award] += number
        if award == Award("spins", self._state.mode):
            self._set_left(self.left + number)

    def _set_left(self, left: int) -> None:
        self.left = spins_allowed(self._mode, self._state.played, left)


def spins_allowed(mode: Mode, played: int, left: int) -> int:
    """A feature never has more than `max_spins`, those played and those left together."""
    return left if mode.max_spins is None else min(left, mode.max_spins - played)
