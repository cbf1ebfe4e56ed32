"""`pyprobe slots import`."""

from pathlib import Path
from typing import Any

import click

from pyprobe.cli.common import Command
from pyprobe.errors import InputError
from pyprobe.files import replacing
from pyprobe.reports.document import Block, Facts, Paragraph
from pyprobe.reports.numbers import amount
from pyprobe.reports.terminal import show
from pyprobe.slots.files.importing.draft import SCATTER_PAYS, commented_toml, draft_game
from pyprobe.slots.files.importing.source import OPTIONS, Kind, TableSource, flag_name, parse_source
from pyprobe.slots.files.writing import json_text
from pyprobe.slots.game import Game

_FILE_HELP = {
    "reels": "The file of strips or symbol counts.",
    "pays": "The file of pays, in credits.",
    "lines": "The file of paylines.  [default: one line along the top row]",
}


def _table_options(command: Command) -> Command:
    """A flag for each table's file, and one for each key that a game file may put beside it."""
    for kind, options in reversed(OPTIONS.items()):
        for name, option in reversed(options.items()):
            flag = flag_name(kind, name)
            settings: dict[str, Any] = {"help": option.help, "default": None}
            if option.choices:
                settings["type"] = click.Choice(option.choices)
            elif option.type is int:
                settings |= {"type": int, "metavar": "N"}
            elif option.type is list:
                settings["metavar"] = "A,B,…"
            declared = f"--{flag}/--no-{flag}" if option.type is bool else f"--{flag}"
            command = click.option(declared, **settings)(command)
        required = kind == "reels"
        command = click.option(
            f"--{kind}", metavar="FILE", required=required, help=_FILE_HELP[kind]
        )(command)
    return command


@click.command("import")
@click.option("-o", "--output", metavar="FILE", help="The game file to write: .toml or .json.")
@click.option("--name", help="The game's name.")
@click.option("--rows", type=int, metavar="N", help="The window's height.")
@click.option(
    "--wins",
    type=click.Choice(["lines", "ways", "anywhere", "clusters"]),
    help="How symbols win.  [default: lines]",
)
@click.option("--bet", metavar="CREDITS", help="The cost of a spin.  [default: 1 a line]")
@click.option("--wild", multiple=True, metavar="SYMBOL", help="A wild. May be repeated.")
@click.option("--scatter", multiple=True, metavar="SYMBOL", help="A scatter. May be repeated.")
@click.option(
    "--scatter-pays", type=click.Choice(SCATTER_PAYS), help="The unit of the scatters' pays."
)
@_table_options
def command(
    output: str | None,
    wild: tuple[str, ...],
    scatter: tuple[str, ...],
    scatter_pays: str | None,
    **flags: Any,
) -> None:
    """Write a game file from tables: CSV, text, workbooks, JSON or YAML.

    Prints how it read each table; the flags below override that. Without -o, it only prints.
    """
    suffix = Path(output or "").suffix.lower()
    if output is not None and suffix not in (".toml", ".json"):
        raise InputError(f"{output}: a game file's name must end in .toml or .json")
    sources = {kind: source for kind in OPTIONS if (source := _source(kind, flags))}
    keys = {key: flags[key] for key in ("name", "rows", "wins", "bet") if flags[key] is not None}
    if keys.get("bet", "").isdecimal() and len(keys["bet"]) < 19:
        keys["bet"] = int(keys["bet"])
    draft = draft_game(sources, keys, wild, scatter, scatter_pays)
    game = Game.from_dict(draft.spec)
    draft.facts["game"]["Bet"] = amount(game.bet)
    if output is not None:
        folder = Path(output).parent
        text = (
            json_text(draft.spec) if suffix == ".json" else commented_toml(draft, sources, folder)
        )
        with replacing(output, draft.inputs) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="\n")
    blocks: list[Block] = [
        Facts(title.capitalize(), list(facts.items())) for title, facts in draft.facts.items()
    ]
    closing = (
        "Nothing was written; name a game file with -o." if output is None else f"Wrote {output}."
    )
    show([*blocks, Paragraph(closing)])


def _source(kind: Kind, flags: dict[str, Any]) -> TableSource | None:
    options = {}
    for name, option in OPTIONS[kind].items():
        if (value := flags[f"{kind}_{name}"]) is not None:
            if flags[kind] is None:
                raise InputError(f"--{flag_name(kind, name)} needs the file too: give --{kind}")
            is_list = option.type is list
            options[name] = (
                [item.strip() for item in value.split(",") if item] if is_list else value
            )
    if flags[kind] is None:
        return None
    return parse_source(kind, {"file": flags[kind], **options}, f"--{kind}", from_flags=True)
