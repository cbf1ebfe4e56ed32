"""`pyprobe memory duel`."""

import click

from pyprobe.cli.common import json_option, progress_bar
from pyprobe.cli.memory.options import memory_command
from pyprobe.memory.position import Position
from pyprobe.memory.two_players import duel
from pyprobe.reports.json_output import dumps
from pyprobe.reports.memory.listings import duel_blocks, duel_json
from pyprobe.reports.terminal import show


@memory_command("duel")
@json_option
def command(position: Position, as_json: bool) -> None:
    """The value and the best move for two players."""
    with progress_bar("Solving") as progress:
        result = duel(**vars(position), progress=progress)
    if as_json:
        click.echo(dumps(duel_json(result)))
    else:
        show(duel_blocks(result))
