"""`pyprobe slots schema`."""

from importlib.resources import files

import click


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of the game file, for an editor to check and complete it with."""
    click.echo((files("pyprobe.slots") / "game.schema.json").read_text(encoding="utf-8"), nl=False)
