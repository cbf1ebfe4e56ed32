"""A new game file, drafted from tables and commented for the person who will finish it."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.files.importing.resolve import Files, inline_values, read_sources
from pyprobe.slots.files.importing.source import Kind, TableSource
from pyprobe.slots.files.writing import toml_text
from pyprobe.slots.model.plain import Spec, plain_spec

SCATTER_PAYS = {"credits": "pays", "times-bet": "pays_times_bet"}

_COMMENTS = {
    "rows": "The height of the window.",
    "bet": "The credits that one spin costs.",
    "weights": "The weight of each stop.",
    "wilds": "A wild stands for every symbol that pays. Keys: multiplier, except, expands.",
    "scatters": 'Counted anywhere on the screen. Free spins go here too: spins = { "3+" = 10 }',
}
_MEANINGS = {
    "reels": "One entry a reel, left to right.",
    "lines": "One entry a line: its row on each reel, from 0 at the top.",
    "pays": "For each symbol, the credits won at each count.",
    "patterns": 'Combinations that pay: a symbol for each reel, or "*" for any.',
}
_ROLES_TO_ADD = """\
# The tables do not say which symbols are wild or scatter. Add them like this:
#
# [wilds.WILD]
# multiplier = 1
#
# [scatters.BONUS]
# pays_times_bet = { 3 = 2, 4 = 10, "5+" = 50 }
# spins = { "3+" = 10 }
"""


class Draft(NamedTuple):
    spec: Spec
    facts: dict[str, dict[str, str]]
    """What was inferred: for each table that was read, and for the game."""
    inputs: tuple[Path, ...]


def draft_game(
    sources: Mapping[Kind, TableSource],
    keys: Mapping[str, Any],
    wilds: Sequence[str],
    scatters: Sequence[str],
    scatter_pays: str | None,
) -> Draft:
    """`keys` are those of name, rows, wins and bet that the user gave."""
    if "rows" not in keys and keys.get("wins", "lines") != "lines":
        raise InputError(f"--wins {keys['wins']} needs the window's height: give --rows")
    roles: Spec = {"wilds": {w: {} for w in wilds}, "scatters": {s: {} for s in scatters}}
    files = Files(Path())
    readings = read_sources(sources, {"rows": None, **keys, **roles}, files)
    spec = dict(keys)
    height = str(keys["rows"]) if "rows" in keys else "1, for want of --rows"
    if "rows" not in keys:
        spec["rows"] = readings["lines"].value.height if "lines" in readings else 1
        if "lines" in readings:
            height = f"{spec['rows']}, as far as the lines reach; --rows sets another"
    spec |= {key: value for key, value in inline_values(readings).items() if value}
    for name in scatters:
        if row := spec.get("pays", {}).pop(name, None):
            if scatter_pays is None:
                raise InputError(
                    f"the pays of the scatter {shown(name)} may be credits or multiples of the "
                    "bet; give --scatter-pays credits or --scatter-pays times-bet"
                )
            roles["scatters"][name][SCATTER_PAYS[scatter_pays]] = row
    spec |= {key: table for key, table in roles.items() if table}
    on_reels = dict.fromkeys(symbol for reel in spec["reels"] for symbol in reel)
    ruled = {*spec.get("pays", ()), *wilds, *scatters}
    ruled.update(name for pattern in spec.get("patterns", ()) for name in pattern["match"])
    game = {
        "Rows": height,
        "Wilds": " ".join(wilds) or "none; name each with --wild",
        "Scatters": " ".join(scatters) or "none; name each with --scatter",
        "Blanks": " ".join(symbol for symbol in on_reels if symbol not in ruled) or "none",
    }
    spec["reels"] = [_compact(reel) for reel in spec["reels"]]
    facts: dict[str, dict[str, str]] = {kind: r.facts for kind, r in readings.items()}
    return Draft(plain_spec(spec), facts | {"game": game}, files.paths)


def commented_toml(draft: Draft, sources: Mapping[Kind, TableSource], folder: Path) -> str:
    """The game file's text, to be saved in `folder`."""
    by_key: dict[str, TableSource] = {source.kind: source for source in sources.values()}
    if "patterns" in draft.spec:
        by_key["patterns"] = by_key.pop("pays")
    parts = []
    for key, value in draft.spec.items():
        comments = [_COMMENTS[key]] if key in _COMMENTS else []
        if key in by_key:
            comments = [
                _MEANINGS[key],
                *(f"  {k}: {v}" for k, v in draft.facts[by_key[key].kind].items()),
            ]
        lines = [line for text in comments for line in _wrapped(text)]
        if key in by_key and not (key == "pays" and "scatters" in draft.spec):
            lines += [
                "To follow the file as it changes, write instead:",
                _link(by_key[key], folder),
            ]
        parts.append("".join(f"# {line}\n" for line in lines) + toml_text({key: value}))
    if "wilds" not in draft.spec and "scatters" not in draft.spec:
        parts.append(_ROLES_TO_ADD)
    return "\n".join(parts)


def _compact(reel: list[str] | dict[str, int]) -> object:
    if isinstance(reel, dict) or any(len(symbol.split()) != 1 for symbol in set(reel)):
        return reel
    return " ".join(reel)


def _wrapped(text: str) -> list[str]:
    plain = "".join(character if character.isprintable() else "?" for character in text)
    return textwrap.wrap(plain, 98, subsequent_indent="    ")


def _link(source: TableSource, folder: Path) -> str:
    path = Path(source.file).resolve()
    if path.is_relative_to(folder.resolve()):
        path = path.relative_to(folder.resolve())
    options = {"file": path.as_posix(), **source.options}
    pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in options.items())
    return f"  {source.kind} = {{ {pairs} }}"
