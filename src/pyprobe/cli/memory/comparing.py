"""What `analyze` and `simulate` share: the model, the observed games and the chart."""

from typing import NamedTuple

import click

from pyprobe.cli.common import progress_bar
from pyprobe.cli.observed_options import ObservedFile
from pyprobe.errors import InputError
from pyprobe.memory.analysis import (
    DEFAULT_REMAINING,
    Analysis,
    LimitedAnalysis,
    analyze,
    analyze_limited,
)
from pyprobe.memory.position import Setup
from pyprobe.memory.simulation import Simulation
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.fit import Fit, goodness_of_fit
from pyprobe.stats.uncertain import to_confidence

unit_option = click.option(
    "--unit",
    type=click.Choice(["turns", "moves"]),
    default="turns",
    show_default=True,
    help="What is observed, tested and drawn.",
)
plot_option = click.option("--plot", metavar="FILE", help="Draw the chart: .png, .svg or .pdf.")


def analysed(
    setup: Setup,
    remaining: float = DEFAULT_REMAINING,
    backend: str | None = None,
    threads: int | None = None,
) -> Analysis | LimitedAnalysis:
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

    def observed_fit(self, result: Analysis | LimitedAnalysis | None) -> Fit | None:
        if self.observed is None or result is None:
            return None
        model = getattr(result, self.unit)
        try:
            return goodness_of_fit(model, self.observed, confidence=self.confidence)
        except InputError as error:
            advice = "--capacity allows for forgetting" if result.capacity is None else ""
            hints = filter(None, [f"the numbers were read as {self.unit} (see --unit)", advice])
            raise InputError(f"{self.inputs[0]}: {error}; {', and '.join(hints)}") from None

    def draw(
        self, setup: Setup, result: Analysis | LimitedAnalysis | None, run: Simulation | None = None
    ) -> None:
        if self.plot is None:
            return
        from pyprobe.reports.memory.chart import length_chart
        from pyprobe.reports.pictures import save

        model = getattr(result, self.unit) if result else None
        save(length_chart(setup, self.unit, model, run, self.observed), self.plot, self.inputs)


def comparison(
    unit: str, confidence: float, plot: str | None, observed: ObservedFile | None
) -> Comparison:
    """Checks and reads all that it can before the long work starts."""
    if plot is not None:
        from pyprobe.reports.pictures import picture_format

        picture_format(plot)
    inputs, counts = ([observed.path], observed.read()) if observed else ([], None)
    return Comparison(unit, to_confidence(confidence), plot, inputs, counts)
