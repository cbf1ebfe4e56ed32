"""Running one part, here or on an executor's worker."""

import os
import platform
import threading
from typing import Generic, NamedTuple

from pyprobe.errors import BackendError
from pyprobe.progress import Progress
from pyprobe.slots.run.job import Job, Result
from pyprobe.slots.run.pace import CutShortError, Pace
from pyprobe.slots.spin.counts import Box
from pyprobe.version import __version__

# Giving up in error is costly, so a part is first watched for this share of its patience.
_TRIAL_SHARE = 1 / 30


class Stop:
    """Tells the parts in this process that their run is over. A copy elsewhere never does."""

    def __init__(self) -> None:
        self.asked = False


class Order(NamedTuple):
    """How to run a part."""

    box: Box
    threads: int
    patience: float | None
    """The part is given up once it is seen to need more seconds than this."""
    stop: Stop
    version: str


class PartResult(NamedTuple, Generic[Result]):
    result: Result | None
    """None for a part that was given up."""
    seconds: float
    """What the part took, or would have taken."""
    worker: tuple[str, int, int]


def run_part(
    job: Job[Result], order: Order, progress: Progress | None = None
) -> PartResult[Result]:
    worker = platform.node(), os.getpid(), threading.get_ident()
    if order.version != __version__:
        raise BackendError(
            f"the worker on {worker[0]} has pyprobe {__version__}, but this run needs "
            f"{order.version}; install the same release on every worker"
        )
    pace = Pace()

    def watch(done: float) -> None:
        if order.stop.asked:
            raise CutShortError(pace.elapsed)
        if progress is not None:
            progress(done)
        left = pace.seconds_left(done)
        if left is None or order.patience is None or pace.elapsed < _TRIAL_SHARE * order.patience:
            return
        if left > order.patience + pace.elapsed:
            raise CutShortError(pace.elapsed + left)

    try:
        result = job.run(order.box, order.threads, watch)
    except CutShortError as given_up:
        return PartResult(None, given_up.seconds, worker)
    return PartResult(result, pace.elapsed, worker)
