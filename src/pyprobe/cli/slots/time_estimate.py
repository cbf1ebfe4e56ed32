"""`--estimate-time`: how long an exact run would take, in place of the run."""

import click

from pyprobe import slots
from pyprobe.cli.slots.run_options import RunFlags
from pyprobe.reports.document import Facts
from pyprobe.reports.json_output import dumps, figure
from pyprobe.reports.numbers import whole
from pyprobe.reports.terminal import show
from pyprobe.slots.game import Game

estimate_option = click.option(
    "--estimate-time", is_flag=True, help="Only estimate how long the count would take here."
)


def show_estimate(game: Game, run: RunFlags, as_json: bool) -> None:
    if run.scheduler is not None or run.checkpoint is not None:
        raise click.UsageError(
            "--estimate-time is for the whole count on this machine, "
            "so it does not go with --scheduler or --checkpoint"
        )
    estimate = slots.estimate_time(
        game, backend=run.backend, threads=run.threads, method=run.method, memory_mb=run.memory_mb
    )
    if as_json:
        fields = {
            "seconds": float(f"{estimate.seconds:.2g}"),
            "at_least": estimate.at_least,
            "backend": estimate.backend,
            "method": estimate.method,
            "threads": estimate.threads,
            "combinations": figure(estimate.combinations),
        }
        click.echo(dumps({"time_estimate": fields}))
        return
    rows = [
        ("Time to count exactly", str(estimate)),
        ("Stop combinations", whole(estimate.combinations)),
        ("Backend", estimate.backend),
        ("Method", estimate.method),
        ("Threads", str(estimate.threads)),
    ]
    show([Facts(game.name, rows)])
