"""`pyprobe memory graph`."""

import click

from pyprobe.cli.common import csv_option, json_option
from pyprobe.cli.memory import listing, options
from pyprobe.exact import to_whole
from pyprobe.memory.position import Position
from pyprobe.memory.state_graph import graph
from pyprobe.reports.json_output import dumps
from pyprobe.reports.memory.listings import graph_blocks, graph_csv, graph_json
from pyprobe.reports.terminal import show

_MAX_ROWS = 200_000


@options.memory_command("graph")
@click.option("--limit", default=5_000, show_default=True, help="The most transitions to list.")
@listing.plot_option
@listing.blank_option
@json_option
@csv_option
def command(
    position: Position, limit: int, plot: str | None, blank: bool, as_json: bool, as_csv: bool
) -> None:
    """The positions, and the chance of each move between them."""
    states, limit = graph(**vars(position)), to_whole(limit, "--limit", 0, _MAX_ROWS)
    listing.draw(states, plot, tree=False, blank=blank)
    listed, complete = listing.first_rows(states.transitions(), limit, as_csv)
    if as_json:
        click.echo(dumps(graph_json(states, listed, complete)))
    elif as_csv:
        click.echo(graph_csv(listed), nl=False)
    else:
        show(graph_blocks(states, listed, complete))
