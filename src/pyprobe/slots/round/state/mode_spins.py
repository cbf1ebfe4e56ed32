"""Every case of one spin, from given counters and held cells."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple, Protocol

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact, shown
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import BASE, Award, Event, Rules, Spin
from pyprobe.slots.round.awards import given_awards, payouts_of
from pyprobe.slots.round.lowering import label_of
from pyprobe.slots.round.state.cases import SpinCase, every_case
from pyprobe.slots.round.state.evaluation import Evaluator, open_events
from pyprobe.slots.round.state.events import ScreenGroup, SpinResult
from pyprobe.slots.round.state.held_cells import Board, CellNumbers, Holding, handed_to
from pyprobe.slots.round.state.polynomials import Polynomial, Value, unknown
from pyprobe.slots.round.state.screen_groups import (
    CountKey,
    GroupedCount,
    needs_screens,
)
from pyprobe.slots.round.state.screens import NotFreeError, ScreenSet
from pyprobe.slots.round.state.state_limits import (
    CASES,
    too_many_patterns,
    too_many_states,
    too_many_values,
)
from pyprobe.slots.round.state.value_sums import SumTables
from pyprobe.slots.spin.counts import SpinCounts, cannot_solve
from pyprobe.slots.spin.request import Request


class Count(Protocol):
    def __call__(self, spin: Spin, request: Request, label: str) -> SpinCounts: ...


class State(NamedTuple):
    """All that a spin depends on, as its variant is drawn."""

    mode: str
    factor: Exact
    """The multiplier that the feature drew."""
    left: int
    """Without this spin."""
    played: int
    """With this spin, or 0 where it does not matter."""
    counters: tuple[Exact, ...]
    board: Board


class PlayedCase(NamedTuple):
    variant: int
    chance: Fraction
    """Of each unit of the screens' weight."""
    screens: ScreenSet
    result: SpinResult
    board: Callable[[Hashable, Holding | None], tuple[Board, int]]
    """See `GroupedCount.board`."""


class _ValuesNeededError(Exception):
    """A cell would stay on the screen with a value that was read, but is still a draw."""


class ModeSpins:
    """The spins of one mode."""

    def __init__(
        self,
        rules: Rules,
        name: str,
        holdings: Mapping[str, Holding],
        cells: CellNumbers,
        sums: SumTables,
        count: Count,
    ) -> None:
        self.rules, self.name, self._payouts = rules, name, payouts_of(rules)
        self.mode = mode = rules.modes[name]
        self.holding = holdings.get(name)
        self.takers = [
            tuple(holdings[taker] for taker in handed_to(rules, name, spin))
            for _, spin in mode.variants
        ]
        self.labels = [label_of(rules, (name, index)) for index in range(len(mode.variants))]
        self.cells, self._sums, self.count = cells, sums, count
        self.keeps_left = name != BASE and mode.has_state
        formulas = [formula for _, spin in mode.variants for formula in spin.formulas]
        self.reads = frozenset[str]().union(*(formula.variables for formula in formulas))
        self.capped = mode.max_spins is not None
        self.needs_played = "played" in self.reads or (self.capped and "left" in self.reads)
        """Whether a spin itself depends on `played`, and not only the cut after it."""
        self.counts_played = self.capped or self.needs_played
        self.keeps_board = self.holding is not None or any(
            spin.keeps_levels for _, spin in mode.variants
        )
        self.error: Exact = 0
        """The largest relative error of its counts so far."""
        self._counts: dict[CountKey, GroupedCount] = {}
        self._results: dict[Hashable, dict[Hashable, SpinResult]] = {}

    def variables(self, left: Value, played: Value, counters: Sequence[Value]) -> dict[str, Value]:
        variables = dict(zip(self.mode.counters, counters, strict=True))
        if self.keeps_left:
            variables["left"] = left
        if self.needs_played:
            variables["played"] = played
        return variables

    def too_many(self, states: Collection[State]) -> LimitError:
        """The error for states past the limit, which names what varies most among them."""
        columns = zip(*(state.counters for state in states), strict=True)
        values: dict[str, Iterable[object]] = dict(zip(self.mode.counters, columns, strict=True))
        values["left"] = [state.left for state in states]
        values["played"] = [state.played for state in states]
        sizes = {name: len(set(taken)) for name, taken in values.items()}
        patterns = len({state.board.held for state in states})
        levels = len({state.board.levels for state in states})
        if self.holding and patterns >= max(levels, *sizes.values()):
            number = f"at least {patterns:,} patterns, too many to count one by one"
            return too_many_patterns(self.name, self.holding.symbols, number)
        if levels >= max(sizes.values()):
            cause = f"its cell multipliers make {levels:,} patterns of levels, and more"
            return too_many_states(self.name, cause, 'Use fewer steps, or lasts = "spin"')
        return too_many_values(self.name, sizes, len(states))

    def growing_counter(self, state: State) -> str | None:
        """A counter that the paid spin can raise again and again from here, if one is found."""
        slots = range(len(state.counters))
        for free in (slots, *([slot] for slot in slots)):
            values: list[Value] = list(state.counters)
            for slot in free:
                values[slot] += unknown(-2 * slot - 2)
            variables = self.variables(0, 0, values)
            try:
                cases = self.cases(variables, state.board)
            except NotFreeError:
                continue
            for played in cases:
                rises = {n: played.result.variables[n] - value for n, value in variables.items()}
                if all(
                    not isinstance(rise, Polynomial) and (rise >= 0 if slot in free else rise == 0)
                    for slot, rise in enumerate(rises.values())
                ) and any(rises.values()):
                    return next(name for name, rise in rises.items() if rise)
        return None

    def variants(self, variables: Mapping[str, Value]) -> list[tuple[int, Fraction]]:
        """Those whose `when` holds, with their chances."""
        evaluator = Evaluator.knowing(variables, {})
        variants = self.mode.variants
        weights = {at: w for at, (w, spin) in enumerate(variants) if evaluator.holds(spin.when)}
        if not weights:
            place = "variants" if self.name == BASE else f"modes.{self.name}.variants"
            names = {name for _, spin in variants if spin.when for name in spin.when.variables}
            values = {name: variables[name] for name in sorted(names)}
            where = ", ".join(f"{name} = {shown(_least(value))}" for name, value in values.items())
            raise InputError(f"{place}: no variant's 'when' holds" + (where and f" where {where}"))
        total = sum(weights.values())
        return [(index, Fraction(weight, total)) for index, weight in weights.items()]

    def events(
        self, index: int, variables: Mapping[str, Value]
    ) -> tuple[list[Event], list[Reading]]:
        """Those of a variant that may happen, and what they may read."""
        spin = self.mode.variants[index].spin
        # A spin's awards change `left` before any event sees it.
        known = {
            n: v for n, v in variables.items() if n != "left" and not isinstance(v, Polynomial)
        }
        return open_events(spin.events, known, spin.cascade is not None)

    def grouped_count(
        self, index: int, events: list[Event], readings: list[Reading], board: Board, drawn: bool
    ) -> GroupedCount:
        spin = self.mode.variants[index].spin
        cascades = spin.cascade is not None and "cascades" in self.reads
        by_screen = needs_screens(spin, events)
        keepers = self.holding, self.takers[index]
        wanted = CountKey(spin, board, tuple(readings), by_screen, cascades, *keepers, drawn)
        if wanted not in self._counts:
            count = partial(self.count, label=self.labels[index])
            self._counts[wanted] = GroupedCount(
                wanted, self.cells, self._sums, count, self.labels[index]
            )
            self._check_repeated(index, self._counts[wanted].repeated)
            self.error = max(self.error, self._counts[wanted].error)
        return self._counts[wanted]

    def play(
        self,
        events: list[Event],
        variables: Mapping[str, Value],
        group: ScreenGroup,
        case: SpinCase,
    ) -> SpinResult:
        return SpinResult(self.name, self.mode, self.keeps_left, events, variables, group, case)

    def cases(self, variables: Mapping[str, Value], board: Board) -> list[PlayedCase]:
        """`left` leaves this spin out, and `played` includes it."""
        cases: list[PlayedCase] = []
        for index, share in self.variants(variables):
            try:
                cases += list(self._cases(index, share, variables, board, drawn=False))
            except _ValuesNeededError:
                for chance, other in self._with_values(board):
                    cases += self._cases(index, share * chance, variables, other, drawn=True)
        return cases

    def receivers(self, variant: int, result: SpinResult) -> list[Holding]:
        """For each feature that the spin starts with cells of its screen, that mode's rule."""
        started = []
        for award, number in result.awards.items() if self.takers[variant] else ():
            mode, drawn, _, _ = self._payouts[award]
            started += [mode] * (number if drawn else 1)
        return [taker for name in started for taker in self.takers[variant] if taker.name == name]

    def _check_repeated(self, index: int, awards: Iterable[Award]) -> None:
        """Spins whose number has no end must each be worth the same."""
        for (kind, name), _ in given_awards(tuple((a, 1) for a in sorted(awards)), self.mode):
            if kind == "spins" and self.rules.modes[name].has_state:
                raise cannot_solve(
                    self.labels[index],
                    f"every screen can award spins of mode {name!r}, which has state or max_spins",
                    'Leave them to scatters with count_scatters = "last"',
                )

    def _cases(
        self, index: int, share: Fraction, variables: Mapping[str, Value], board: Board, drawn: bool
    ) -> Iterator[PlayedCase]:
        events, readings = self.events(index, variables)
        counted = self.grouped_count(index, events, readings, board, drawn)
        unit = share / counted.total

        def play(group: ScreenGroup, case: SpinCase) -> PlayedCase:
            result = self.play(events, variables, group, case)
            played = PlayedCase(
                index,
                unit if case.chance == 1 else unit * case.chance,
                case.screens,
                result,
                counted.board,
            )
            if counted.waits and (result.read_values or self.takers[index]):
                heirs = len(self.receivers(index, result))
                heirs += self.holding is not None and case.holds(result.variables["left"], ">")
                if heirs + result.read_values > 1:
                    raise _ValuesNeededError
            return played

        # With other held cells, most groups come again.
        key = index, counted.waits, *variables.values(), *readings
        results = self._results.setdefault(key, {}) if self.keeps_board else {}
        number = 0
        for group in counted.groups:
            likeness = group.likeness() if self.keeps_board else None
            if likeness and likeness in results:
                yield PlayedCase(index, unit, group.screens, results[likeness], counted.board)
                continue
            for case, played in every_case(group.screens, partial(play, group)):
                if likeness and case.is_general:
                    results[likeness] = played.result
                if (number := number + 1) > CASES:
                    raise too_many_states(
                        self.name,
                        f"its events tell more than {CASES:,} cases of one spin apart",
                        "Use fewer readings and draws in them",
                    )
                yield played

    def _with_values(self, board: Board) -> Iterator[tuple[Exact, Board]]:
        """The board for each way to draw its values."""
        cells = self.cells
        if not cells.any_undrawn(board.held):
            yield 1, board
            return
        assert self.holding is not None
        options = [[cells.drawn(number) for number in column] for column in board.held]
        if (patterns := prod(len(cell) for column in options for cell in column)) > CASES:
            number = f"{patterns:,} patterns of values, past the limit of {CASES:,}"
            raise too_many_patterns(self.name, self.holding.symbols, number)
        for drawn in product(*(product(*column) for column in options)):
            held = tuple(tuple(number for number, _ in column) for column in drawn)
            chance = prod(chance for column in drawn for _, chance in column)
            yield chance, board._replace(held=held)


def _least(value: Value) -> Exact:
    return value.terms.get((), 0) if isinstance(value, Polynomial) else value
