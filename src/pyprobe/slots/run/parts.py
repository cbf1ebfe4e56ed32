"""Running jobs part by part, on an executor or with a checkpoint."""

from collections.abc import Sequence
from concurrent import futures
from queue import SimpleQueue
from typing import Generic

from pyprobe.backends.selector import thread_count
from pyprobe.errors import BackendError
from pyprobe.progress import portion
from pyprobe.slots.run.boxes import size
from pyprobe.slots.run.checkpoint import Checkpoint
from pyprobe.slots.run.executors import drain, failure_of, stated_workers, submit, version_mismatch
from pyprobe.slots.run.job import Job, Result
from pyprobe.slots.run.ledger import Ledger
from pyprobe.slots.run.notice import Notice
from pyprobe.slots.run.options import RunOptions
from pyprobe.slots.run.worker import Order, PartResult, Stop, run_part
from pyprobe.slots.spin.counts import Box
from pyprobe.version import __version__


def run_jobs(
    jobs: Sequence[Job[Result]], game_hash: str, options: RunOptions, notice: Notice | None = None
) -> list[Result]:
    """Each job's whole result. Several calls, one after another, may share a checkpoint."""
    run = _SplitRun(jobs, game_hash, options, notice)
    if options.executor is None:
        run.run_here()
    else:
        run.run_on(options.executor)
    return [ledger.result for ledger in run.ledgers if ledger.result is not None]


class _SplitRun(Generic[Result]):
    def __init__(
        self,
        jobs: Sequence[Job[Result]],
        game_hash: str,
        options: RunOptions,
        notice: Notice | None,
    ) -> None:
        self._threads = options.settings().threads
        self._progress = options.progress
        self._notice = notice
        self._stop = Stop()
        self._workers = 1
        self._shown = 0.0
        path = options.checkpoint
        self._checkpoint = saved = None if path is None else Checkpoint(path, game_hash)
        self.ledgers = [
            Ledger(job, *(saved.resume(key, job) if saved else ([], [])))
            for key, job in enumerate(jobs)
        ]
        # A merge's time does not follow from its size, so merges count alike.
        linear = all(job.extent.linear for job in jobs)
        weights = [ledger.size if linear else 1 for ledger in self.ledgers]
        total = sum(weights)
        self._shares = [weight / total for weight in weights]
        if saved and self._next_key() is not None:
            saved.save()  # A path that cannot be written is better found before the work.

    def run_here(self) -> None:
        while (key := self._next_key()) is not None:
            ledger = self.ledgers[key]
            order = self._next_order(ledger)
            share = self._shares[key] * (size(order.box) / ledger.size)
            outcome = run_part(ledger.job, order, portion(self._show, self._done(), share))
            self._enter([(key, order.box, outcome)])
        self._show(1.0)

    def run_on(self, executor: futures.Executor) -> None:
        running: dict[futures.Future[PartResult[Result]], tuple[int, Box]] = {}
        # Unlike futures.wait, a queue is left sound by Ctrl-C at any moment.
        ended: SimpleQueue[futures.Future[PartResult[Result]]] = SimpleQueue()
        self._workers = stated_workers(executor) or thread_count(None)
        mismatch = version_mismatch(executor)
        seen = set()
        try:
            while running or self._next_key() is not None:
                # A part waits behind each running one, so that no worker idles.
                while len(running) < 2 * self._workers and (key := self._next_key()) is not None:
                    order = self._next_order(self.ledgers[key])
                    part = submit(executor, self.ledgers[key].job, order)
                    running[part] = key, order.box
                    part.add_done_callback(ended.put)
                good: list[tuple[int, Box, PartResult[Result]]] = []
                failures = []
                for part in drain(ended):
                    place = running.pop(part)
                    if part.cancelled() or part.exception():
                        failures.append(failure_of(part, mismatch))
                    else:
                        good.append((*place, part.result()))
                # A process pool's size is known, and it may start a new process for each part.
                if not isinstance(executor, futures.ProcessPoolExecutor):
                    seen |= {outcome.worker for _, _, outcome in good}
                    self._workers = max(self._workers, len(seen))
                self._enter(good)
                if failures:
                    raise failures[0]
                # A worker of another version can die of its first task, which Dask only waits out.
                if mismatch and not seen and not stated_workers(executor):
                    raise BackendError(f"no worker is left, and {mismatch}")
        finally:
            self._stop.asked = True
            for part in running:
                part.cancel()
        self._show(1.0)

    def _next_key(self) -> int | None:
        return next((key for key, ledger in enumerate(self.ledgers) if ledger.waiting), None)

    def _next_order(self, ledger: Ledger[Result]) -> Order:
        box = ledger.next_part(self._workers)
        return Order(box, self._threads, ledger.patience(box), self._stop, __version__)

    def _enter(self, parts: list[tuple[int, Box, PartResult[Result]]]) -> None:
        for key, box, outcome in parts:
            self.ledgers[key].enter(box, outcome)
        if self._checkpoint and parts:
            for key in {key for key, _, _ in parts}:
                ledger = self.ledgers[key]
                if ledger.result is not None:
                    self._checkpoint.note(key, ledger.job, ledger.finished, ledger.result)
            self._checkpoint.save()
        self._show(self._done())
        if self._notice and parts:
            self._notice.expect(self._seconds_left())

    def _done(self) -> float:
        pairs = zip(self._shares, self.ledgers, strict=True)
        return min(1.0, sum(share * (ledger.done / ledger.size) for share, ledger in pairs))

    def _show(self, done: float) -> None:
        self._shown = max(self._shown, done)
        if self._progress is not None:
            self._progress(self._shown)

    def _seconds_left(self) -> float:
        """A job that has not been timed is taken to be like the last one of its kind that has."""
        rates: dict[bool, float] = {}
        seconds = 0.0
        for ledger in self.ledgers:
            linear = ledger.extent.linear
            scale = 1 if linear else ledger.size
            if ledger.rate is not None:
                rates[linear] = ledger.rate / scale
            if linear in rates:
                seconds += (ledger.size - ledger.done) / scale / rates[linear]
        return seconds / self._workers
