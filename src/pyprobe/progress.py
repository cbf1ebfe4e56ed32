"""The progress callback that every long call takes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

Progress = Callable[[float], None]
"""Called on the calling thread with the share done, 0 to 1. An exception from it stops the run."""


def portion(progress: Progress | None, start: float, share: float) -> Progress | None:
    """The callback for one step of a job: the step begins at `start` and is `share` of it."""
    if progress is None:
        return None
    return lambda done: progress(min(1.0, start + done * share))


def never_falling(progress: Progress | None, most: float = 1.0) -> Progress | None:
    """The callback for a job that may start again or grow. It never shows more than `most`."""
    if progress is None:
        return None
    shown = 0.0

    def show(done: float) -> None:
        nonlocal shown
        progress(shown := max(shown, min(done, most)))

    return show


def tracked(items: Sequence[Item], progress: Progress | None) -> Iterator[Item]:
    """The items, each taken as an equal share of the work."""
    for done, item in enumerate(items):
        if progress is not None:
            progress(done / len(items))
        yield item
