"""What the `examples` commands share: printing an example's file, or copying it."""

from pathlib import Path

import click

from pyprobe.errors import InputError
from pyprobe.files import replacing

copy_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Copy it to this new file, or into this folder.",
)


def refuse_copy(output: Path | None) -> None:
    if output is not None:
        raise click.UsageError("name the example to copy")


def print_or_copy(text: str, file_name: str, output: Path | None) -> None:
    """`file_name` is the copy's where `output` is a folder."""
    if output is None:
        click.echo(text, nl=False)
        return
    target = output / file_name if output.is_dir() else output
    if target.exists():
        raise InputError(f"{target} exists already; choose another name for the copy")
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8")
    click.echo(f"Wrote {target}.")
