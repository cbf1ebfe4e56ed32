"""A slot game: checked once, and never changed."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from pyprobe.errors import InputError, PyprobeWarning, naming
from pyprobe.exact import Exact, shown
from pyprobe.files import PathLike, replacing
from pyprobe.slots.files.loading import read_game, with_files
from pyprobe.slots.model.keys import GAME, known_table
from pyprobe.slots.model.plain import Spec, plain_spec
from pyprobe.slots.model.rules import Rules


class Game:
    """A slot game. Make one with `slots.load` or `Game.from_dict`.

    Games are equal if they have the same `hash` and the same `name` key.

    >>> game = Game.from_dict({"reels": ["A B", "A B"], "pays": {"A": {2: 3}}})
    >>> game.replace(bet=2).bet
    2
    """

    _spec: Spec
    _rules: Rules
    _bets: dict[str, Game]
    _inputs: tuple[Path, ...]
    """The files that it was read from, which no report may replace."""
    _file_stem: str

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Game with slots.load or Game.from_dict")

    @classmethod
    def from_dict(cls, spec: Mapping[str, Any]) -> Game:
        """Check the keys of a game file, given as a dict. Lists may be tuples or numpy arrays.

        A path in it is relative to the working folder. Raises `InputError` for a wrong key, and
        gives a `PyprobeWarning` for one that looks like a mistake.
        """
        return _make(*with_files(plain_spec(spec), Path()))

    @property
    def name(self) -> str:
        """The key `name`, or else the name of the game's file."""
        return str(self._spec.get("name", "")) or self._file_stem or "Untitled game"

    @property
    def meta(self) -> Mapping[str, Any]:
        """The keys that the table `meta` gives, with a date as text such as "2026-03-01"."""
        return MappingProxyType(plain_spec(self._spec.get("meta", {})))

    @property
    def bet(self) -> Exact:
        """The credits that one round costs."""
        return self._rules.bet

    @property
    def bets(self) -> Mapping[str, Game]:
        """The game at each of its other bets."""
        return MappingProxyType(self._bets)

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of the rules, whatever the game's name and the layout of its file.

        It is the same in every release.
        """
        from pyprobe.slots.model.hashing import fingerprint

        return fingerprint(self._rules, {name: game.hash for name, game in self._bets.items()})

    def to_dict(self) -> dict[str, Any]:
        """A copy of the game's keys that `json` can write, with what other files held read in."""
        return plain_spec(self._spec)

    def replace(self, **keys: Any) -> Game:
        """A game with these top-level keys replaced whole. `None` removes a key."""
        known_table(keys, "", GAME)
        merged = self._spec | plain_spec(keys)
        kept = {key: value for key, value in merged.items() if value is not None}
        spec, paths = with_files(kept, Path())
        return _make(spec, self._inputs + paths, self._file_stem)

    def save(self, path: PathLike) -> None:
        """Write the game to one .toml or .json file, which `slots.load` reads back the same.

        A file that the game was read from is never replaced.
        """
        from pyprobe.slots.files.writing import json_text, toml_text

        write = {".toml": toml_text, ".json": json_text}.get(Path(path).suffix.lower())
        if write is None:
            raise InputError(f"{path}: a game file's name must end in .toml or .json")
        with replacing(path, self._inputs) as scratch:
            scratch.write_text(write(self._spec), encoding="utf-8", newline="\n")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not isinstance(self._rules, Rules):  # Version 0.1.0 pickled it.
            vars(self)["_rules"] = read_game(self._spec).rules

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Game never changes; replace() gives a changed copy")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self._spec.get("name") == other._spec.get("name") and self.hash == other.hash

    def __hash__(self) -> int:
        return int(self.hash[:15], 16)

    def __repr__(self) -> str:
        return f"<Game {shown(self.name)}, bet {shown(self.bet)}>"


def load(path: PathLike) -> Game:
    """Read a game file in TOML or JSON, or the xlsx workbook of a report, with its edits.

    A path in a game file is relative to the file.
    """
    from pyprobe.slots.files.documents import read_document

    file = Path(path)
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        from pyprobe.slots.files.workbook.edited_cells import read_workbook

        return _make(plain_spec(read_workbook(file)), (file.absolute(),), file.stem, file)
    with naming(file):
        spec, paths = with_files(plain_spec(read_document(file)), file.parent)
    return _make(spec, (file.absolute(), *paths), file.stem, file)


def _make(
    spec: Spec, inputs: tuple[Path, ...], file_stem: str = "", file: Path | None = None
) -> Game:
    with naming(file):
        loaded = read_game(spec)
    for warning in loaded.warnings:
        warnings.warn(f"{file}: {warning}" if file else warning, PyprobeWarning, stacklevel=3)

    def assemble(keys: Spec, rules: Rules) -> Game:
        made = Game.__new__(Game)
        vars(made).update(_spec=keys, _rules=rules, _bets={}, _inputs=inputs, _file_stem=file_stem)
        return made

    game = assemble(spec, loaded.rules)
    for name, (bet_spec, rules) in loaded.bets.items():
        named = bet_spec | {"name": f"{game.name[:95]} ({name[:95]})"}
        game._bets[name] = assemble(named, rules)
    return game


def to_game(game: object, call: str) -> Game:
    """Check the argument of the public function `call`."""
    if not isinstance(game, Game):
        raise InputError(
            f"{call} needs a Game, from slots.load or Game.from_dict, not {shown(game)}"
        )
    return game
