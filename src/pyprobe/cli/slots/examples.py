"""`pyprobe slots examples`."""

import json
from pathlib import Path

import click

from pyprobe.cli.common import json_option
from pyprobe.errors import InputError
from pyprobe.files import replacing
from pyprobe.reports.document import Table
from pyprobe.reports.terminal import show
from pyprobe.slots.bundled import example_path, example_paths
from pyprobe.slots.game import load
from pyprobe.slots.spec.writing import json_text


@click.command("examples")
@click.argument("name", required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Copy the example to this new file, or into this folder.",
)
@json_option
def command(name: str | None, output: Path | None, as_json: bool) -> None:
    """List the example games, or print or copy the one called NAME.

    Every command that takes a game file also takes the name of an example.
    """
    if name is None:
        if output is not None:
            raise click.UsageError("name the example to copy")
        _list_examples(as_json)
        return
    source = example_path(name)
    if output is None:
        click.echo(_text(source, as_json), nl=False)
        return
    target = output / f"{name}.{'json' if as_json else 'toml'}" if output.is_dir() else output
    if target.exists():
        raise InputError(f"{target} exists already; choose another name for the copy")
    with replacing(target) as scratch:
        text = _text(source, as_json or target.suffix.lower() == ".json")
        scratch.write_text(text, encoding="utf-8")
    click.echo(f"Wrote {target}")


def _list_examples(as_json: bool) -> None:
    summaries = {
        name: path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        for name, path in example_paths().items()
    }
    if as_json:
        listed = [{"name": name, "summary": summary} for name, summary in summaries.items()]
        click.echo(json.dumps({"examples": listed}, indent=2))
        return
    note = (
        "Run one with `pyprobe slots analyze NAME`; copy it with `pyprobe slots examples NAME -o .`"
    )
    show([Table("", ["Name", "Game"], list(summaries.items()), note, left=(0, 1))])


def _text(source: Path, as_json: bool) -> str:
    return json_text(load(source).to_dict()) if as_json else source.read_text(encoding="utf-8")
