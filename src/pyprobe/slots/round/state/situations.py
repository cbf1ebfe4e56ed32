"""All that a large feature's spins can start from, with `left` and free counters as unknowns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.round.awards import within_cap
from pyprobe.slots.round.state import state_limits
from pyprobe.slots.round.state.ceilings import SIZE, Ceiling, largest
from pyprobe.slots.round.state.edges import Destination
from pyprobe.slots.round.state.equations import SpinRow
from pyprobe.slots.round.state.events import LEFT
from pyprobe.slots.round.state.free_counters import Free, FreeCounters, Slots, Unknowns
from pyprobe.slots.round.state.held_cells import Board
from pyprobe.slots.round.state.mode_spins import State
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.round.state.patterns import PatternMatrices
from pyprobe.slots.round.state.polynomials import Polynomial, Value, magnitude, unknown
from pyprobe.slots.round.state.spin_rows import SpinRows
from pyprobe.slots.round.state.stages import Stage

_ROOM_TO_GROW = 48
"""A `left` that rises further than this is taken to have no limit."""
_MOST_PAIRS = 3_000_000
_FEW_ROWS = 30
"""Fewer tell too little of how many moves there are."""


class Situation(NamedTuple):
    slots: Slots
    """Empty for the states that are cut off."""
    board: Board
    """Empty where the patterns are taken all at once."""


class Situations:
    """Finds every source that can be reached at each kind of stage, and its row.

    With `cut`, counters that are not free are cut off past so many times the most that one
    spin adds, if there is a ceiling.
    """

    def __init__(
        self,
        rows: SpinRows,
        free: FreeCounters,
        patterns: PatternMatrices | None,
        cut: tuple[Exact, Callable[[], Ceiling | None]] | None,
    ) -> None:
        self._rows, self._spins, self._free, self._cut = rows, rows.spins, free, cut
        self.mode, self.patterns, self.threshold = rows.spins.name, patterns, free.left or 0
        self.sources: dict[Situation, int] = {}
        self._listed: list[Situation] = []
        self._boards: set[Board] = set()
        self.rows: dict[Hashable, list[SpinRow]] = defaultdict(list)
        self.stages: set[Stage] = set()
        self.endless = False
        """Whether `left` may pass every stage that was found."""
        self.lefts: dict[Hashable, set[Value]] = defaultdict(set)
        """What the spins of each kind of stage can make of `left`."""
        self.loose: set[str | None] = set()
        """The counters whose last values are not all known."""

    @property
    def cut(self) -> int | None:
        """The source that stands for the states that were cut off, if any were."""
        return self.sources.get(Situation((), Board()))

    @property
    def error(self) -> float:
        return self._rows.error

    def counts_down(self) -> bool:
        """Whether no spin changes `left`."""
        return all(lefts == {self._left(kind)} for kind, lefts in self.lefts.items())  # type: ignore[arg-type]

    def place(self, state: State) -> tuple[Stage, int, Unknowns]:
        spins = self._spins
        slots, unknowns = self._free.slots((0 if spins.capped else state.played, *state.counters))
        room = spins.mode.max_spins - state.played if spins.mode.max_spins else 0
        return Stage(room, state.left), self._number(slots, state.board), unknowns

    def kind(self, stage: Stage) -> Stage:
        """The first stage whose spins are the same."""
        left = stage.left if self._free.left is None else min(stage.left, self._free.left)
        return Stage(stage.room if self._spins.needs_played else 0, left)

    def after(self, stage: Stage, left: Value) -> Stage | None:
        """The next stage, where a spin's formulas give this `left`."""
        mode = self._spins.mode
        if isinstance(left, Polynomial):
            left = left.terms.get((), 0) + stage.left - self.kind(stage).left
        spins = within_cap(mode, (mode.max_spins or 0) - stage.room, int(left))
        return Stage(max(stage.room - 1, 0), spins - 1) if spins else None

    def explore(self, starts: Collection[State], progress: OpenProgress) -> None:
        queue = list({self.place(start)[:2]: None for start in starts})
        found = set(queue)
        top = None
        if self._free.left is not None and not self._spins.capped:
            top = max(self._free.left, *(start.left for start in starts)) + _ROOM_TO_GROW
        targets: dict[tuple[Stage, int], dict[Value, set[int]]] = {}
        terms = 0
        while queue:
            stage, source = queue.pop()
            self.stages.add(stage)
            if (key := (self.kind(stage), source)) not in targets:
                targets[key] = defaultdict(set)
                self.rows[key[0]].append(row := self._row(*key))
                terms += len(row.terms)
                for term in row.terms:
                    targets[key][term.left].add(term.target)
                self.lefts[key[0]].update(targets[key])
            for left, sources in targets[key].items():
                later = self.after(stage, left)
                stages = [] if later is None else [later]
                if later and top is not None and later.left >= top:
                    self.endless, stages = True, [Stage(0, top)]
                if stage.left == top and later and isinstance(left, Polynomial):
                    # The top stage stands for all that are higher, too.
                    stages += [Stage(0, n) for n in range(min(later.left + 1, top), top + 1)]
                fresh = {(each, target) for each in stages for target in sources} - found
                found |= fresh
                queue += sorted(fresh)
            progress.tick(len(found) - len(queue), len(found))
            if (
                max(len(targets), len(self.sources)) > state_limits.SITUATIONS
                or len(self._boards) > state_limits.PATTERNS
                or len(self.sources) * terms > state_limits.MOVES * max(len(targets), _FEW_ROWS)
                or len(found) > _MOST_PAIRS
            ):
                pairs = (pair for pair in found if pair[1] != self.cut)
                raise self._spins.too_many([self._state(*pair) for pair in pairs])
        if self.cut is not None:
            self.loose.update(self._spins.mode.counters)

    def _state(self, stage: Stage, source: int) -> State:
        slots, board = self._listed[source]
        played, *counters = (slot.least if isinstance(slot, Free) else slot for slot in slots)
        return State("", 1, stage.left, int(played) or stage.room, tuple(counters), board)

    def _number(self, slots: Slots, board: Board) -> int:
        source = Situation(slots, Board() if self.patterns else board)
        if source not in self.sources:
            self.sources[source] = len(self._listed)
            self._listed.append(source)
            self._boards.add(source.board)
        return self.sources[source]

    def _left(self, kind: Stage) -> Value:
        return unknown(LEFT) + kind.left if kind.left == self._free.left else kind.left

    def _row(self, kind: Stage, number: int) -> SpinRow:
        spins, (slots, board) = self._spins, self._listed[number]
        if self._cut and not slots and (ceiling := self._cut[1]()):
            return self._rows.of_ceiling(number, self._left(kind), ceiling)
        played, *counters = self._free.values(slots)
        cap = spins.mode.max_spins
        variables = spins.variables(self._left(kind), cap - kind.room if cap else played, counters)
        target = partial(self._target, played and played + 1)
        return self._rows.of_spin(number, variables, self.patterns or board, target)

    def _target(self, played: Value, destination: Destination) -> tuple[int, Unknowns]:
        ends = zip(self._spins.mode.counters, destination.counters, strict=True)
        self.loose.update(name for name, value in ends if isinstance(value, Polynomial))
        if not destination.left:
            return -1, ()
        values = played, *destination.counters
        slots, unknowns = self._free.slots(values)
        if self._cut is not None:
            size, ceiling = self._cut
            most = max((magnitude(s) for s in slots if not isinstance(s, Free)), default=0)
            if most > size and (found := ceiling()) and most > size * found.rise:
                return self._number((), Board()), ((SIZE, largest(values)),)
        assert isinstance(destination.board, Board)
        return self._number(slots, destination.board), unknowns
