"""What `analyze` and `simulate` share: the model, the observed games and the chart."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click

from pyprobe.cli.common import confidence_option, csv_option, json_option, plot_option, progress_bar
from pyprobe.cli.observed_options import ObservedFile, observed_options
from pyprobe.errors import InputError, PyprobeWarning
from pyprobe.exact import shown
from pyprobe.memory.analysis import (
    DEFAULT_REMAINING,
    analyze,
    analyze_limited,
)
from pyprobe.memory.figures import Figures
from pyprobe.memory.position import Setup
from pyprobe.memory.simulation import Simulation
from pyprobe.reports.memory.lengths import UNITS
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.fit import Fit, goodness_of_fit
from pyprobe.stats.uncertain import to_confidence


def analysed(
    setup: Setup,
    remaining: float = DEFAULT_REMAINING,
    backend: str | None = None,
    threads: int | None = None,
) -> Figures:
    position = vars(setup.position)
    with progress_bar("Counting") as progress:
        if setup.capacity is None:
            return analyze(
                **position, copies=setup.copies, backend=backend, threads=threads, progress=progress
            )
        return analyze_limited(
            **position, capacity=setup.capacity, remaining=remaining, progress=progress
        )


class Comparison(NamedTuple):
    unit: str
    confidence: float
    plot: str | None
    inputs: list[str]
    observed: Distribution | None

    def observed_fit(self, result: Figures | None) -> Fit | None:
        if self.observed is None or result is None:
            return None
        model = getattr(result, self.unit)
        try:
            return goodness_of_fit(model, self.observed, confidence=self.confidence)
        except InputError as error:
            advice = "--capacity allows for forgetting" if result.capacity is None else ""
            hints = filter(None, [f"the numbers were read as {self.unit} (see --unit)", advice])
            raise InputError(f"{self.inputs[0]}: {error}; {', and '.join(hints)}") from None

    def draw(self, setup: Setup, result: Figures | None, run: Simulation | None = None) -> None:
        if self.plot is None:
            return
        from pyprobe.reports.memory.chart import length_chart
        from pyprobe.reports.pictures import save

        model = getattr(result, self.unit) if result else None
        save(length_chart(setup, self.unit, model, run, self.observed), self.plot, self.inputs)


def _read_as(unit: str, observed: ObservedFile) -> Distribution:
    counts, heading = observed.read()
    if any(word in UNITS and word != unit for word in heading.split()):
        text = f"the results are headed {shown(heading)}, but read as {unit}; see --unit"
        warnings.warn(f"{observed.path}: {text}", PyprobeWarning, stacklevel=1)
    return counts


def comparison_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of the output. Those of tests and charts reach the command as `compared`."""

    @observed_options
    @click.option(
        "--unit",
        type=click.Choice(UNITS),
        default="turns",
        show_default=True,
        help="What is observed, tested and drawn.",
    )
    @confidence_option
    @plot_option
    @json_option
    @csv_option
    @wraps(command)
    def gathered(
        observed: ObservedFile | None, unit: str, confidence: float, plot: str | None, **rest: Any
    ) -> None:
        # Check and read all that can be before the long work starts.
        if observed and rest["as_csv"]:
            raise click.UsageError("--csv has no place for the test of --observed; use --json")
        if plot is not None:
            from pyprobe.reports.pictures import picture_format

            picture_format(plot)
        inputs, counts = ([observed.path], _read_as(unit, observed)) if observed else ([], None)
        command(compared=Comparison(unit, to_confidence(confidence), plot, inputs, counts), **rest)

    return gathered
