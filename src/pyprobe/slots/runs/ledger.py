"""What is done of one job, what is left, and how large its next part should be."""

from typing import Generic

from pyprobe.slots.counts import Box
from pyprobe.slots.runs.boxes import joined, size, subtract, take
from pyprobe.slots.runs.job import Job, Result
from pyprobe.slots.runs.worker import Outcome

LINEAR_PART_SECONDS = 5.0
MERGE_PART_SECONDS = 60.0
SHORTEST_PART_SECONDS = 0.2

_FIRST_PART = 256
_GROWTH = 8


class Ledger(Generic[Result]):
    def __init__(self, job: Job[Result], finished: list[Box], results: list[Result]) -> None:
        self.job = job
        self.extent = job.extent
        self.size = size(self.extent.box)
        self.finished = finished
        self.done = sum(map(size, finished))
        self.result = job.add(results) if results else None
        self.waiting = [self.extent.box]
        for box in finished:
            self.waiting = subtract(self.waiting, box, self.extent.order)
        self._last_part = 0
        self._last_seconds = 0.0

    @property
    def rate(self) -> float | None:
        """Points a second on one worker, once a part was long enough to tell."""
        if self._last_seconds < SHORTEST_PART_SECONDS / 2:
            return None
        return self._last_part / self._last_seconds

    @property
    def patience(self) -> float | None:
        return None if self.extent.linear else 3 * MERGE_PART_SECONDS

    def next_part(self, workers: int) -> Box:
        wanted = self._linear_size(workers) if self.extent.linear else self._merge_size(workers)
        part, rest = take(self.waiting.pop(), wanted, self.extent.order, self.extent.grain)
        self.waiting += rest
        return part

    def enter(self, box: Box, outcome: Outcome[Result]) -> None:
        points = size(box)
        # An offcut says little about the pace, unless even it was slow.
        if points >= self._last_part or outcome.seconds >= min(self._last_seconds, self._aim) / 2:
            self._last_part, self._last_seconds = points, max(outcome.seconds, 1e-6)
        if outcome.result is None:
            self.waiting = joined(self.waiting, box)
            return
        self.finished = joined(self.finished, box)
        self.done += points
        earlier = [] if self.result is None else [self.result]
        self.result = self.job.add([*earlier, outcome.result])

    @property
    def _aim(self) -> float:
        return LINEAR_PART_SECONDS if self.extent.linear else MERGE_PART_SECONDS

    def _points_in(self, seconds: float) -> int:
        return int(self._last_part * seconds / self._last_seconds)

    def _linear_size(self, workers: int) -> int:
        """Parts grow to a few seconds, and shrink at the end so that workers finish together."""
        if not self._last_part:
            return _FIRST_PART
        wanted = min(self._points_in(self._aim), _GROWTH * self._last_part)
        if workers == 1:
            return wanted
        share = sum(map(size, self.waiting)) // (2 * workers)
        return min(wanted, max(share, self._points_in(SHORTEST_PART_SECONDS)))

    def _merge_size(self, workers: int) -> int:
        """Every cut loses merging, so start from one part a worker, and cut only a slow one."""
        share = -(-self.size // workers)
        return min(share, self._points_in(self._aim)) if self._last_part else share
