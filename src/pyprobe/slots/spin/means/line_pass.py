"""The one pass over a line's combinations, from which all figures of line wins come."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Generic, TypeVar

from pyprobe.errors import LimitError
from pyprobe.slots.spin.means.line_reader import FINISHED, LineReader, LineState, LineStep, LineWin

MAX_STATES = 3_000_000

Memory = TypeVar("Memory", bound=Hashable)
Line = tuple[int, ...]
Rows = Sequence[Mapping[str, int]]
"""The weight of each symbol, on each row of a reel."""


class LinePass(Generic[Memory]):
    """Weighs all combinations of some lines by what is remembered of their candidates.

    `remember(memory, ended, reel)` takes in the candidates that end before a reel.
    `gather(memories)` may put fewer memories in place of those that many states are to share.
    With `whole_lines`, only the combinations in which a run covers the line are followed.
    """

    def __init__(
        self,
        reader: LineReader,
        nothing: Memory,
        remember: Callable[[Memory, tuple[LineWin, ...], int], Memory],
        gather: Callable[[dict[Memory, int]], dict[Memory, int]] = dict,
        whole_lines: bool = False,
    ) -> None:
        self._reader = reader
        self._nothing = nothing
        self._remember = remember
        self._gather = gather
        self._whole_lines = whole_lines
        self._step: Callable[[LineState, int, str], LineStep] = reader.step
        self._interrupt: Callable[[LineState, int], LineStep] = reader.interrupt

    def run(self, reels: Sequence[Rows], lines: Iterable[Line]) -> dict[Memory, int]:
        """The weight of each memory at the end, added up over the lines."""
        # Lines share the work until their rows differ, and again once what is left is alike.
        alike = [[rows.index(row) for row in rows] for rows in reels]
        distinct = Counter(tuple(alike[at][row] for at, row in enumerate(line)) for line in lines)
        bundles: dict[frozenset[tuple[Line, int]], dict[LineState, dict[Memory, int]]] = {
            frozenset(distinct.items()): {self._reader.start: {self._nothing: 1}}
        }
        for reel, rows in enumerate(reels):
            earlier, bundles = bundles, {}
            # A step is worth keeping only where several bundles or rows will take it.
            shared = len(distinct) > 1 or self._reader.starts != "first"
            self._step = cache(self._reader.step) if shared else self._reader.step
            self._interrupt = cache(self._reader.interrupt) if shared else self._reader.interrupt
            for bundle, states in earlier.items():
                for row in {line[0] for line, _ in bundle}:
                    rest = frozenset((line[1:], times) for line, times in bundle if line[0] == row)
                    self._advance(states, reel, rows[row], bundles.setdefault(rest, {}))
            _check_size(bundles.values())
        totals: dict[Memory, int] = {}
        for ((_, times),), states in bundles.items():
            for state, memories in states.items():
                self._add(totals, memories, self._reader.finish(state), len(reels), times)
        return {memory: weight for memory, weight in totals.items() if weight}

    def _advance(
        self,
        states: dict[LineState, dict[Memory, int]],
        reel: int,
        weights: Mapping[str, int],
        into: dict[LineState, dict[Memory, int]],
    ) -> None:
        reader = self._reader
        wilds = [symbol for symbol in reader.spin.wilds if symbol in weights]
        plain = {symbol: weight for symbol, weight in weights.items() if symbol not in wilds}
        plain_total = sum(plain.values())
        interrupted: dict[LineState, dict[Memory, int]] = {}

        add, step, every_line = self._add, self._step, not self._whole_lines

        def move(taken: LineStep, memories: dict[Memory, int], weight: int) -> None:
            state, ended = taken
            if every_line or (state[0] and state[0][0][1] > reel):
                add(into.setdefault(state, {}), memories, ended, reel, weight)

        for state, memories in states.items():
            if state == FINISHED and reel and reader.starts == "first":
                move((state, ()), memories, sum(weights.values()))
                continue
            continuing = [symbol for symbol in reader.continuing(state, reel) if symbol in plain]
            for symbol in (*wilds, *continuing):
                move(step(state, reel, symbol), memories, weights[symbol])
            rest, ended = self._interrupt(state, reel)
            if rest == FINISHED and reel and reader.starts == "first":
                others = plain_total - sum(map(plain.__getitem__, continuing))
                move((rest, ended), memories, others)
            elif not (self._whole_lines and reel and rest[0] != state[0]):
                # The interrupted state will read every plain symbol, so take back those read above.
                after: dict[Memory, int] = {}
                self._add(after, memories, ended, reel, 1)
                self._add(interrupted.setdefault(rest, {}), after, (), reel, 1)
                for symbol in continuing:
                    move(step(rest, reel, symbol), after, -plain[symbol])
        for state, memories in interrupted.items():
            shared = self._gather(memories)
            for symbol, weight in plain.items():
                move(step(state, reel, symbol), shared, weight)

    def _add(
        self,
        totals: dict[Memory, int],
        memories: dict[Memory, int],
        ended: tuple[LineWin, ...],
        reel: int,
        factor: int,
    ) -> None:
        for memory, weight in memories.items():
            if weight:
                key = self._remember(memory, ended, reel) if ended else memory
                totals[key] = totals.get(key, 0) + weight * factor


def _check_size(bundles: Iterable[Mapping[LineState, Mapping[Memory, int]]]) -> None:
    if sum(len(memories) for states in bundles for memories in states.values()) > MAX_STATES:
        raise LimitError(
            f"the candidates on a line combine in more than {MAX_STATES:,} ways, which is the limit"
        )
