"""The nodes of modes that have events, counters or held cells."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import TYPE_CHECKING, NamedTuple, cast

from pyprobe.collector import without_collecting
from pyprobe.exact import Exact
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import BASE, Spin
from pyprobe.slots.round.awards import within_cap
from pyprobe.slots.round.graph import NOTHING, Amount, Child, Credits, Edge, Form, Means, Node, Step
from pyprobe.slots.round.lowering import Lowering
from pyprobe.slots.round.state import state_limits
from pyprobe.slots.round.state.edges import (
    Carried,
    Destination,
    Fork,
    bounded_credits,
    bounded_means,
    by_destination,
    end_marks,
    label_means,
    pooled_credits,
)
from pyprobe.slots.round.state.events import LEFT
from pyprobe.slots.round.state.held_cells import Board, CellNumbers, Holding
from pyprobe.slots.round.state.held_reels import HeldReels
from pyprobe.slots.round.state.mode_spins import Count, ModeSpins, State
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.round.state.polynomials import Polynomial, Value, unknown
from pyprobe.slots.round.state.screens import NotFreeError
from pyprobe.slots.round.state.value_sums import SumTables
from pyprobe.slots.spin.counts import SpinCounts
from pyprobe.slots.spin.request import Request

if TYPE_CHECKING:
    from pyprobe.slots.round.state.large import LargeFeature

_FEW_STATES = 128


class _First(NamedTuple):
    """A feature whose counters are not all drawn yet."""

    mode: str
    spins: int
    factor: Exact
    carried: Carried


class _Whole(NamedTuple):
    """A feature with too many states for the graph."""

    start: State


class _Forked(NamedTuple):
    """The draw of the next spin's board."""

    fork: Fork
    after: State


class _Spin(NamedTuple):
    """A spin, for all states that its formulas cannot tell apart."""

    edges: list[tuple[Amount, Credits, Destination]]
    means: Means
    threshold: int
    """The value of `left` at which its unknown is 0."""


class _TooManyError(Exception):
    """The states of a feature pass the number that is solved exactly."""


class States:
    """The lowering of the modes that are not plain: a node for each state that can be reached."""

    def __init__(self, lowering: Lowering, count: Count, progress: Progress | None = None) -> None:
        self._lowering = lowering
        self._progress = OpenProgress(progress)
        rules, cells, sums = lowering.rules, CellNumbers(), SumTables()

        def watched(spin: Spin, request: Request, label: str) -> SpinCounts:
            return count(spin, request, label, progress=self._progress.of_count())  # type: ignore[call-arg]

        holdings = {n: Holding(rules, n, cells) for n, mode in rules.modes.items() if mode.hold}
        self._modes = {
            n: ModeSpins(rules, n, holdings, cells, sums, watched if progress else count)
            for n in rules.modes
        }
        self._reels = {name: HeldReels.of(spins) for name, spins in self._modes.items()}
        self._thresholds: dict[str, int | None] = {
            name: None if spins.capped and "left" in spins.reads else 0
            for name, spins in self._modes.items()
        }
        """From this `left` up, a mode's formulas cannot tell its values apart."""
        self._spins: dict[State, _Spin] = {}
        self._steps: dict[tuple[str, Exact], dict[State | _Forked, Step]] = {}
        self._explored: Counter[tuple[str, Exact]] = Counter()
        self._large: dict[tuple[str, Exact], LargeFeature] = {}

    def start(self) -> Node:
        """The paid spin, or the draw of its first counters."""
        if self._modes[BASE].mode.counters:
            return _First(BASE, 1, 1, Carried())
        return State(BASE, 1, 0, 0, (), Board())

    def feature(self, mode: str, spins: int, factor: Exact, carried: object) -> tuple[Node, Exact]:
        """The node at which free spins begin, and how many independent plays of it they are."""
        first = _First(mode, spins, factor, carried if isinstance(carried, Carried) else Carried())
        given = dict(first.carried.counters)
        draws = self._modes[mode].mode.counters
        if any(len(draw) > 1 and name not in given for name, draw in draws.items()):
            return first, 1
        ((_, counters),) = self._first_counters(first)
        return self._begin(first, counters)

    def expand(self, node: Node) -> Form:
        if isinstance(node, _Whole):
            return self._large[node.start.mode, node.start.factor].solved(node.start)
        if isinstance(node, _First):
            return Step(None, list(self._first_edges(node)))
        if isinstance(node, _Forked):
            return self._steps[node.after.mode, node.after.factor][node]
        assert isinstance(node, State)
        steps = self._steps.setdefault((node.mode, node.factor), {})
        if node not in steps:
            with without_collecting():
                steps[node] = self._step(node)
            # Asking at each doubling costs little, and passes any threshold in time.
            asks = node.mode == BASE and len(steps) >= _FEW_STATES and len(steps).bit_count() == 1
            if asks and (name := self._modes[BASE].growing_counter(node)):
                raise state_limits.endless_counter(name)
            if len(steps) > state_limits.SITUATIONS:
                raise self._modes[node.mode].too_many([n for n in steps if isinstance(n, State)])
        return steps[node]

    def _first_counters(self, first: _First) -> Iterator[tuple[Fraction, tuple[Exact, ...]]]:
        given, counters = dict(first.carried.counters), self._modes[first.mode].mode.counters
        draws = [((given[n], 1),) if n in given else draw for n, draw in counters.items()]
        if (number := prod(map(len, draws))) > state_limits.SITUATIONS:
            names = ", ".join(n for n, draw in zip(counters, draws, strict=True) if len(draw) > 1)
            limit = f"past the limit of {state_limits.SITUATIONS:,}"
            cause = f"its counters ({names}) start in {number:,} ways, {limit}"
            raise state_limits.too_many_states(first.mode, cause, "Draw fewer first values")
        total = prod(sum(weight for _, weight in draw) for draw in draws)
        for drawn in product(*draws):
            yield Fraction(prod(w for _, w in drawn), total), tuple(value for value, _ in drawn)

    def _first_edges(self, first: _First) -> Iterator[Edge]:
        for chance, counters in self._first_counters(first):
            if first.mode == BASE:
                yield Edge(chance, next=State(BASE, 1, 0, 0, counters, Board()))
            else:
                yield Edge(chance, children=(Child(*self._begin(first, counters)),))

    def _begin(self, first: _First, counters: tuple[Exact, ...]) -> tuple[Node, Exact]:
        mode, number, factor, carried = first
        spins = self._modes[mode]
        if not spins.keeps_left:
            return State(mode, factor, 0, 0, counters, Board()), number
        board = carried.board or Board(spins.holding.empty if spins.holding else ())
        left = within_cap(spins.mode, 0, number)
        state = State(mode, factor, left - 1, int(spins.counts_played), counters, board)
        if state in self._steps.get((mode, factor), ()):
            return state, 1
        if (mode, factor) not in self._large:
            try:
                with without_collecting():
                    self._explore(state)
            except _TooManyError:
                from pyprobe.slots.round.state.large import LargeFeature

                self._large[mode, factor] = LargeFeature(
                    spins, self._reels[mode], self._lowering, factor, self._progress
                )
            else:
                return state, 1
        self._large[mode, factor].add(state)
        return _Whole(state), 1

    def _explore(self, start: State) -> None:
        """Keep the step of each state that can follow, unless they are too many."""
        known = self._steps.setdefault((start.mode, start.factor), {})
        if not known and (reels := self._reels[start.mode]):
            if not reels.suit_matrices:
                reels.check_patterns(start)
            elif reels.has_many_states(start):
                raise _TooManyError
        queue: list[State | _Forked] = [start]
        found, steps = set(queue), {}
        states = self._explored[start.mode, start.factor] + 1
        # Depth first, since the latest states are the likeliest to lead to new ones.
        while queue:
            node = queue.pop()
            steps[node] = step = self._step(node) if isinstance(node, State) else self._fork(node)
            for edge in step.edges:
                after = cast(State | _Forked | None, edge.next)
                if after and after not in found and after not in known:
                    found.add(after)
                    queue.append(after)
                    states += isinstance(after, State)
            if states > state_limits.EXACT_STATES:
                raise _TooManyError
            self._progress.tick(len(steps), len(found))
        known.update(steps)
        self._explored[start.mode, start.factor] = states

    def _step(self, state: State) -> Step:
        spins, spin = self._modes[state.mode], self._spin(state)
        edges = []
        for chance, credits, destination in spin.edges:
            after, marks = None, destination.marks
            if spins.keeps_left:
                after = _after(spins, state, destination, spin.threshold)
                marks += () if after else end_marks(spins, destination.counters, destination.held)
            elif state.mode == BASE and destination.counters:
                after = state._replace(counters=cast(tuple[Exact, ...], destination.counters))
            edges.append(Edge(chance, credits, destination.children, after, marks))
        return Step(state.mode, edges, spin.means)

    def _fork(self, node: _Forked) -> Step:
        (screens, board), after = node
        holding = self._modes[after.mode].holding
        weights: dict[Board, Exact] = defaultdict(int)
        for block in screens.blocks:
            weights[board(block.kept, holding)[0]] += block.weight
        edges = [
            Edge(Fraction(weight, screens.weight), NOTHING, (), State(*after[:-1], each))
            for each, weight in weights.items()
        ]
        return Step(None, edges)

    def _spin(self, state: State) -> _Spin:
        spins = self._modes[state.mode]
        while True:
            threshold = self._thresholds[state.mode] if spins.keeps_left else None
            free = threshold is not None and state.left >= threshold
            played = state.played if spins.needs_played else 0
            key = state._replace(left=-1 if free else state.left, played=played)
            if key in self._spins:
                return self._spins[key]
            left = unknown(LEFT) + threshold if free and threshold is not None else state.left
            variables = spins.variables(left, played, state.counters)
            try:
                self._spins[key] = self._work_out(state, variables, threshold or 0)
            except NotFreeError as error:
                assert threshold is not None
                self._thresholds[state.mode] = error.shift and threshold + error.shift

    def _work_out(self, state: State, variables: Mapping[str, Value], threshold: int) -> _Spin:
        spins = self._modes[state.mode]
        cases = spins.cases(variables, state.board)
        error = spins.error
        found = by_destination(spins, self._lowering, state.factor, cases, forks=not error)
        edges = [
            (*(bounded_credits(pieces, error) if error else pooled_credits(pieces)), destination)
            for destination, pieces in found.items()
        ]
        if not spins.keeps_left:
            self._progress.tick(len(self._spins), len(self._spins) + state_limits.EXACT_STATES)
        if error:
            return _Spin(edges, bounded_means(spins, state.factor, cases, error), threshold)
        return _Spin(edges, cast(Means, label_means(spins, state.factor, cases)), threshold)


def _after(
    spins: ModeSpins, state: State, destination: Destination, threshold: int
) -> State | _Forked | None:
    """The next spin of a feature with state, if there is one."""
    mode, factor, left, played, _, _ = state
    later = destination.left
    if isinstance(later, Polynomial):
        later = later.terms.get((), 0) + left - threshold
    if not (coming := within_cap(spins.mode, played, int(later))):
        return None
    shared = (
        mode,
        factor,
        coming - 1,
        played and played + 1,
        cast(tuple[Exact, ...], destination.counters),
    )
    if isinstance(destination.board, Fork):
        return _Forked(destination.board, State(*shared, Board()))
    after = State(*shared, destination.board)
    if isinstance(destination.left, Polynomial) and after.left > left and after[3:] == state[3:]:
        # It can do the same again and again, so `left` has no limit.
        raise _TooManyError
    return after
