"""`pyprobe memory analyze`."""

import click

from pyprobe.cli.common import backend_option, threads_option
from pyprobe.cli.memory import options
from pyprobe.cli.memory.comparing import Comparison, analysed, comparison_options
from pyprobe.memory.analysis import DEFAULT_REMAINING
from pyprobe.memory.position import Position, checked_setup
from pyprobe.reports.fit import fit_blocks, fit_json
from pyprobe.reports.json_output import dumps
from pyprobe.reports.memory.lengths import analysis_blocks, analysis_csv, analysis_json
from pyprobe.reports.terminal import show


@options.memory_command("analyze")
@options.copies_option
@options.capacity_option
@click.option(
    "--remaining",
    type=float,
    help=f"With --capacity: the chance left past the last outcome.  [default: {DEFAULT_REMAINING}]",
)
@comparison_options
@backend_option
@threads_option
def command(
    position: Position,
    copies: int,
    capacity: int | None,
    remaining: float | None,
    compared: Comparison,
    as_json: bool,
    as_csv: bool,
    backend: str | None,
    threads: int | None,
) -> None:
    """The distribution of turns and of moves."""
    setup = checked_setup(**vars(position), copies=copies, capacity=capacity)
    if remaining is not None and capacity is None:
        raise click.UsageError("--remaining needs --capacity")
    result = analysed(
        setup, DEFAULT_REMAINING if remaining is None else remaining, backend, threads
    )
    fit = compared.observed_fit(result)
    compared.draw(setup, result)
    if as_json:
        click.echo(dumps(analysis_json(result) | {"observed_fit": fit and fit_json(fit)}))
    elif as_csv:
        click.echo(analysis_csv(result), nl=False)
    else:
        show(analysis_blocks(result) + (fit_blocks(fit, compared.unit.capitalize()) if fit else []))
