"""Dealing with any `concurrent.futures` executor."""

import pickle
from concurrent import futures
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from pyprobe.errors import BackendError, PyprobeError
from pyprobe.slots.run.job import Job, Result
from pyprobe.slots.run.worker import Order, PartResult, run_part
from pyprobe.version import __version__

_POLL_SECONDS = 0.05

Item = TypeVar("Item")


def drain(queue: SimpleQueue[Item]) -> list[Item]:
    """All that is in the queue, after a short wait if that is nothing."""
    items = []
    with suppress(Empty):
        items.append(queue.get(timeout=_POLL_SECONDS))
        while True:
            items.append(queue.get_nowait())
    return items


def stated_workers(executor: futures.Executor) -> int | None:
    """Executors have no public size. Where this finds none, workers are counted as they answer."""
    if client := _dask_client(executor):
        return int(sum(client.nthreads().values()))
    workers = getattr(executor, "_max_workers", None)
    return workers if isinstance(workers, int) else None


def version_mismatch(executor: futures.Executor) -> str:
    """Words for a cluster with several versions of Dask, asked while it still answers."""
    if not (client := _dask_client(executor)):
        return ""
    found = client.get_versions()
    return differing_versions(found["client"], found["scheduler"], *found["workers"].values())


def differing_versions(client: Any, scheduler: Any, *workers: Any) -> str:
    """The same from Dask's reports of what each has installed; empty if all agree."""
    members = [("this process", client), ("the scheduler", scheduler)]
    members += [("a worker", worker) for worker in workers]
    versions = dict.fromkeys((name, has["packages"]["distributed"]) for name, has in members)
    if len({version for _, version in versions}) == 1:
        return ""
    listed = ", ".join(f"{name} has {version}" for name, version in versions)
    return f"the versions of Dask differ ({listed}); install the same one on every machine"


def submit(
    executor: futures.Executor, job: Job[Result], order: Order
) -> futures.Future[PartResult[Result]]:
    try:
        if not _dask_client(executor):
            return executor.submit(run_part, job, order)
        # Dask retries for ever a task that a worker cannot unpickle, so the task itself does that.
        # A pure task would share its key, and so its fate, with that of a run just stopped.
        task: Any = partial(pickle.loads, pickle.dumps(_RunWhenLoaded(job, order)))
        return executor.submit(task, pure=False)
    except (RuntimeError, OSError) as error:
        raise BackendError(f"the executor takes no more work: {error}") from error


def failure_of(part: futures.Future[PartResult[Result]], mismatch: str) -> BaseException:
    error = None if part.cancelled() else part.exception()
    if error is None:
        return BackendError(
            mismatch or "the executor cancelled a part of the run, or lost its scheduler"
        )
    if isinstance(error, PyprobeError | MemoryError) or not isinstance(error, Exception):
        return error
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and str(error.name).split(".")[0] == "pyprobe":
        text = f"a worker lacks pyprobe {__version__} ({cause}); install it on every worker"
    else:
        text = "; ".join(filter(None, (f"a part failed on the executor: {cause}", mismatch)))
    failure = BackendError(text)
    failure.__cause__ = error
    return failure


class _RunWhenLoaded:
    def __init__(self, job: Job[Any], order: Order) -> None:
        self._arguments = job, order

    def __reduce__(self) -> tuple[Any, ...]:
        return run_part, self._arguments


def _dask_client(executor: futures.Executor) -> Any:
    client = getattr(executor, "_client", None)
    return client if hasattr(client, "nthreads") else None
