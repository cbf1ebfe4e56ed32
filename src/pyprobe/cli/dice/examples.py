"""`pyprobe dice examples`."""

from pathlib import Path

import click

from pyprobe.cli.common import json_option
from pyprobe.cli.example_output import copy_option, print_or_copy, refuse_copy
from pyprobe.dice.bundled import EXAMPLES
from pyprobe.reports.document import Table
from pyprobe.reports.json_output import dumps
from pyprobe.reports.terminal import show


@click.command("examples")
@click.argument("name", metavar="[NAME]", required=False, type=click.Choice(list(EXAMPLES)))
@copy_option
@json_option
def command(name: str | None, output: Path | None, as_json: bool) -> None:
    """List the example games, or copy one's results.

    `analyze` and `simulate` take the name of an example in place of notation. With NAME, this
    prints or copies a CSV file of that game's observed results, for --observed.
    """
    if name is None:
        refuse_copy(output)
        _list_examples(as_json)
        return
    if as_json:
        raise click.UsageError("--json is for the list of examples; results are CSV")
    print_or_copy(EXAMPLES[name].results.read_text(encoding="utf-8"), f"{name}.csv", output)


def _list_examples(as_json: bool) -> None:
    rows = [(name, example.notation, example.summary) for name, example in EXAMPLES.items()]
    if as_json:
        keys = ("name", "notation", "summary")
        click.echo(dumps({"examples": [dict(zip(keys, row, strict=True)) for row in rows]}))
    else:
        note = "Run one with `pyprobe dice analyze NAME`."
        show([Table("", ["Name", "Notation", "Game"], rows, note, left=(0, 1, 2))])
