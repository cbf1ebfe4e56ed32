"""`pyprobe memory simulate`."""

import click

from pyprobe.cli.common import (
    backend_option,
    progress_bar,
    rounds_option,
    seed_option,
    threads_option,
)
from pyprobe.cli.memory import options
from pyprobe.cli.memory.comparing import Comparison, analysed, comparison_options
from pyprobe.errors import LimitError
from pyprobe.memory.analysis import moments
from pyprobe.memory.figures import Figures
from pyprobe.memory.position import Position, Setup, check_size
from pyprobe.memory.simulation import DEFAULT_ROUNDS, simulate
from pyprobe.memory.summary import Moments
from pyprobe.reports.document import Heading
from pyprobe.reports.fit import fit_blocks, fit_json
from pyprobe.reports.json_output import dumps
from pyprobe.reports.memory.lengths import (
    simulation_blocks,
    simulation_csv,
    simulation_json,
    untested_block,
)
from pyprobe.reports.terminal import show
from pyprobe.stats.fit import goodness_of_fit

# Past this, the exact distribution would take far longer than the simulation that was asked for.
_MAX_TESTED_PAIRS = 4_000
_TEST = "a simulation's test of fit"


@options.memory_command("simulate")
@options.copies_option
@options.capacity_option
@rounds_option(DEFAULT_ROUNDS)
@seed_option
@comparison_options
@backend_option
@threads_option
def command(
    position: Position,
    copies: int,
    capacity: int | None,
    rounds: int,
    seed: int | None,
    compared: Comparison,
    as_json: bool,
    as_csv: bool,
    backend: str | None,
    threads: int | None,
) -> None:
    """Play with shuffled cards, and compare with the exact result."""
    unit, confidence = compared.unit, compared.confidence
    if compared.observed is not None:
        check_size(position, _MAX_TESTED_PAIRS, _TEST)
    with progress_bar("Playing") as progress:
        run = simulate(
            **vars(position),
            copies=copies,
            capacity=capacity,
            rounds=rounds,
            seed=seed,
            confidence=confidence,
            backend=backend,
            threads=threads,
            progress=progress,
        )
    result: Figures | None = None
    try:
        check_size(position, _MAX_TESTED_PAIRS, _TEST)
        result, why_untested = analysed(run, threads=threads), ""
    except LimitError as error:
        if compared.observed is not None:
            raise
        why_untested = str(error)
    exact = result.moments if result else _moments_alone(run)
    fit = result and goodness_of_fit(
        getattr(result, unit), getattr(run, unit), confidence=confidence
    )
    observed_fit = compared.observed_fit(result)
    compared.draw(run, result, run)
    if as_json:
        fits = {
            "fit": fit and fit_json(fit),
            "observed_fit": observed_fit and fit_json(observed_fit),
        }
        click.echo(dumps(simulation_json(run, exact) | fits))
    elif as_csv:
        click.echo(simulation_csv(run), nl=False)
        if seed is None:
            click.echo(f"Seed: {run.seed}", err=True)
    else:
        blocks = simulation_blocks(run, exact)
        blocks += fit_blocks(fit, unit.capitalize()) if fit else [untested_block(why_untested)]
        if observed_fit:
            blocks += [Heading("The observed games"), *fit_blocks(observed_fit, unit.capitalize())]
        show(blocks)


def _moments_alone(setup: Setup) -> Moments | None:
    """The exact moments, where they need no distribution."""
    if setup.position.known or setup.copies > 2:
        return None
    return moments(**vars(setup.position), capacity=setup.capacity)
