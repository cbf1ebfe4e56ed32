"""`pyprobe dice simulate`."""

import click

from pyprobe.cli.common import progress_bar, rounds_option, seed_option
from pyprobe.cli.dice.reporting import Report, report_options
from pyprobe.dice.simulation import DEFAULT_ROUNDS, simulate


@click.command("simulate")
@rounds_option(DEFAULT_ROUNDS)
@seed_option
@report_options
def command(report: Report, rounds: int, seed: int | None) -> None:
    """Play GAME, and test the results against theory.

    GAME is as for `pyprobe dice analyze`.
    """
    report.analysis(None)  # A fault in the request must not wait for the last round.
    with progress_bar("Playing") as progress:
        played = simulate(
            report.game, rounds=rounds, seed=seed, confidence=report.confidence, progress=progress
        )
    if report.as_csv and seed is None:
        click.echo(f"Seed: {played.seed}", err=True)
    report.print(played)
