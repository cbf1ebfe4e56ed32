"""Options and the progress bar that the commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from pyprobe.backends.selector import NAMES
from pyprobe.exact import to_exact
from pyprobe.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
plot_option = click.option("--plot", metavar="FILE", help="Draw the chart: .png, .svg or .pdf.")
confidence_option = click.option(
    "--confidence", type=float, default=0.95, show_default=True, help="Of intervals and tests."
)
backend_option = click.option(
    "--backend", type=click.Choice(NAMES), help="Force a backend.  [default: the fastest]"
)
threads_option = click.option("--threads", type=int, help="Threads to use.  [default: all cores]")
seed_option = click.option(
    "--seed", type=int, help="The simulation's seed.  [default: drawn, and printed]"
)


def rounds_option(default: int, *, filled_in: bool = True) -> Callable[[Command], Command]:
    """--rounds, which may be written 1e9. Unless `filled_in`, leaving it out gives None."""
    return click.option(
        "--rounds",
        metavar="N",
        default=str(default) if filled_in else None,
        callback=lambda _, __, text: None if text is None else to_exact(text, "rounds"),
        help=f"Rounds to play, such as 1e6.  [default: {default:,}]",
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    """A callback that draws a bar on a terminal, from its first call short of the end."""
    if not sys.stderr.isatty():
        yield None
        return
    bar: Bar | None = None

    def update(done: float) -> None:
        nonlocal bar
        if bar is None and done < 1:
            bar = _new_bar(label)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)
            bar.start()

    try:
        yield update
    finally:
        if bar is not None:
            bar.stop()


def _new_bar(label: str) -> Bar:
    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(label, total=1)
    return bar
