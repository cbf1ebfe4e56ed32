"""What is done of one job, what is left, and how large its next part should be."""

from typing import Generic

from pyprobe.slots.run.boxes import joined, size, subtract, take
from pyprobe.slots.run.job import Job, Result
from pyprobe.slots.run.worker import PartResult
from pyprobe.slots.spin.counts import Box

LINEAR_PART_SECONDS = 5.0
MERGE_PART_SECONDS = 60.0
SHORTEST_PART_SECONDS = 0.2

_FIRST_PART = 256
_GROWTH = 8
_PATIENCE = 3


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
        self._aim = LINEAR_PART_SECONDS if self.extent.linear else MERGE_PART_SECONDS
        # The pace is that of all parts since the last one that was far too slow.
        self._timed_points = 0.0
        self._timed_seconds = 0.0
        self._proven_size = 0

    @property
    def rate(self) -> float | None:
        """Points a second on one worker, once parts have run long enough to tell."""
        if self._timed_seconds < SHORTEST_PART_SECONDS:
            return None
        return self._timed_points / self._timed_seconds

    def patience(self, box: Box) -> float | None:
        """The seconds past which a part is better given up and cut smaller, if it can be."""
        return _PATIENCE * self._aim if size(box) > self.extent.grain else None

    def next_part(self, workers: int) -> Box:
        wanted = self._linear_size(workers) if self.extent.linear else self._merge_size(workers)
        part, rest = take(self.waiting.pop(), wanted, self.extent.order, self.extent.grain)
        self.waiting += rest
        return part

    def enter(self, box: Box, outcome: PartResult[Result]) -> None:
        points = size(box)
        if outcome.result is None or outcome.seconds > _PATIENCE * self._aim:
            self._timed_points = points * self._aim / outcome.seconds
            self._timed_seconds = self._aim
            self._proven_size = max(1, int(self._timed_points))
        else:
            self._timed_points += points
            self._timed_seconds += max(outcome.seconds, 1e-6)
            # A merge of twice the size takes less than twice as long.
            quick = not self.extent.linear and outcome.seconds < self._aim / 2
            self._proven_size = max(self._proven_size, 2 * points if quick else points)
        if outcome.result is None:
            self.waiting = joined(self.waiting, box)
            return
        self.finished = joined(self.finished, box)
        self.done += points
        earlier = [] if self.result is None else [self.result]
        self.result = self.job.add([*earlier, outcome.result])

    def _points_in(self, seconds: float) -> int:
        return int(self._timed_points * seconds / self._timed_seconds)

    def _linear_size(self, workers: int) -> int:
        """Parts grow to a few seconds, and shrink at the end so that workers finish together."""
        if not self._proven_size:
            return _FIRST_PART
        wanted = min(self._points_in(self._aim), _GROWTH * self._proven_size)
        if workers == 1:
            return wanted
        share = sum(map(size, self.waiting)) // (2 * workers)
        return min(wanted, max(share, self._points_in(SHORTEST_PART_SECONDS)))

    def _merge_size(self, workers: int) -> int:
        """Every cut loses merging, so start from one part a worker, and cut only a slow one."""
        share = -(-self.size // workers)
        if not self._proven_size:
            return share
        return min(share, max(self._proven_size, self._points_in(self._aim)))
