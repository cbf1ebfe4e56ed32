"""The flags that say how a slot command runs, and what it does when a run proves long."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any

import click

from pyprobe import slots
from pyprobe.cli.common import Command, backend_option, progress_bar, threads_option
from pyprobe.errors import LimitError
from pyprobe.progress import Progress
from pyprobe.slots.game import Game
from pyprobe.slots.run import RunKeywords
from pyprobe.slots.run.notice import CHOICE_SECONDS, HOPELESS_SECONDS, LongRunWarning
from pyprobe.slots.run.options import DEFAULT_MEMORY_MB, METHODS

_SHARED = (
    backend_option,
    threads_option,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    click.option(
        "--checkpoint", metavar="FILE", help="Save finished parts here, and resume from them."
    ),
    click.option("--yes", "-y", is_flag=True, help="Go on with a long run without asking."),
)
_EXACT = (
    click.option(
        "--method",
        type=click.Choice(METHODS),
        help="Force a way of counting.  [default: merge where it applies]",
    ),
    click.option(
        "--memory-mb", type=int, help=f"The merge's memory budget.  [default: {DEFAULT_MEMORY_MB}]"
    ),
)


@dataclass(frozen=True, slots=True)
class RunFlags:
    backend: str | None = None
    threads: int | None = None
    scheduler: str | None = None
    checkpoint: str | None = None
    yes: bool = False
    method: str | None = None
    memory_mb: int | None = None

    @contextmanager
    def keywords(self, label: str) -> Iterator[RunKeywords]:
        """The keywords for `analyze` or `simulate`. Print the result after the block."""
        keywords = RunKeywords(backend=self.backend, threads=self.threads)
        if self.method is not None:
            keywords["method"] = self.method
        if self.memory_mb is not None:
            keywords["memory_mb"] = self.memory_mb
        with ExitStack() as stack:
            executor = None
            if self.scheduler is not None:
                from pyprobe.slots.run.cluster import dask_executor

                executor = stack.enter_context(dask_executor(self.scheduler))
            bar = _Bar(label)
            stack.callback(bar.hide)
            stack.enter_context(_asking(bar, self.yes))
            progress = bar.update if sys.stderr.isatty() else None
            yield keywords | RunKeywords(
                progress=progress, executor=executor, checkpoint=self.checkpoint
            )

    def simulated(self, label: str, game: Game, **options: Any) -> Any:
        """What `slots.simulate` gives with these options, and with the flags that it takes."""
        with replace(self, method=None, memory_mb=None).keywords(label) as keywords:
            return slots.simulate(game, **{**options, **keywords})


def run_options(command: Command) -> Command:
    """Add the flags of an exact run. The command gets them as `run: RunFlags`."""
    return _with_flags(command, _EXACT + _SHARED)


def simulation_run_options(command: Command) -> Command:
    """The same, without the flags that only counting has."""
    return _with_flags(command, _SHARED)


def _with_flags(command: Command, options: tuple[Callable[[Command], Command], ...]) -> Command:
    names = [field.name for field in fields(RunFlags)]

    @wraps(command)
    def gathered(*arguments: Any, **values: Any) -> None:
        flags = {name: values.pop(name) for name in names if name in values}
        command(*arguments, run=RunFlags(**flags), **values)

    decorated: Command = gathered
    for option in reversed(options):
        decorated = option(decorated)
    return decorated


class _Bar:
    """A progress bar that a quick run never builds, and that makes way for a question."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._stack = ExitStack()
        self._update: Progress | None = None

    def update(self, done: float) -> None:
        if self._update is None and done < 1:
            self._update = self._stack.enter_context(progress_bar(self._label))
        if self._update is not None:
            self._update(done)

    def hide(self) -> None:
        self._stack.close()
        self._update = None


@contextmanager
def _asking(bar: _Bar, yes: bool) -> Iterator[None]:
    """Turn the warning of a long run into a note, a question or a refusal."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", LongRunWarning)
        show_other = warnings.showwarning

        def show(message: Warning | str, *details: Any, **more: Any) -> None:
            bar.hide()
            if isinstance(message, LongRunWarning):
                _decide(message, yes)
            else:
                show_other(message, *details, **more)

        warnings.showwarning = show
        yield


def _decide(warning: LongRunWarning, yes: bool) -> None:
    can_ask = _on_terminal()
    if warning.seconds >= HOPELESS_SECONDS and not (yes or can_ask):
        raise LimitError(f"{warning} To go on all the same, give --yes.")
    click.echo(f"Note: {warning}", err=True)
    if yes or not can_ask or warning.seconds < CHOICE_SECONDS:
        return
    with suppress(click.Abort):
        if click.confirm("Go on?", default=warning.seconds < HOPELESS_SECONDS, err=True):
            return
    raise KeyboardInterrupt


def _on_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))
