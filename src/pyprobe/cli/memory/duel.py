"""`pyprobe memory duel`."""

import click

from pyprobe.cli.common import json_option, progress_bar
from pyprobe.cli.memory.options import memory_command
from pyprobe.memory.position import Position
from pyprobe.memory.two_players import MAX_LEAD_PAIRS, duel, play_out
from pyprobe.reports.json_output import dumps
from pyprobe.reports.memory.contests import duel_blocks, duel_json
from pyprobe.reports.terminal import show


@memory_command("duel")
@json_option
def command(position: Position, as_json: bool) -> None:
    """The best move for two players, and who wins."""
    with_lead = position.pairs <= MAX_LEAD_PAIRS
    with progress_bar("Solving") as progress:
        result = duel(**vars(position), progress=None if with_lead else progress)
        endings = play_out(result, progress) if with_lead else None
    if as_json:
        click.echo(dumps(duel_json(result, endings)))
    else:
        show(duel_blocks(result, endings))
