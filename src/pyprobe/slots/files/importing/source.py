"""Which table to read, with the user's overrides of what would be inferred."""

from __future__ import annotations

import shlex
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pyprobe.errors import InputError, PyprobeWarning
from pyprobe.exact import shown
from pyprobe.tables.delimited import SEPARATORS

Kind = Literal["reels", "pays", "lines"]
Value = TypeVar("Value")

DECIMAL_MARKS = {"point": ".", "comma": ","}


class Option(NamedTuple):
    """An override: a key of the game file's table, and a flag of the import command."""

    type: type[Any]
    help: str
    choices: tuple[str | int, ...] = ()


_COMMON = {
    "sheet": Option(str, "The workbook's sheet."),
    "key": Option(str, "Where a JSON or YAML file has the table, such as base.reels."),
    "cells": Option(str, "The table's cells, such as B2:F40, B2:F or B:F."),
    "separator": Option(str, "What stands between a text file's cells.", (*SEPARATORS, "none")),
    "header_rows": Option(int, "How many rows at the top, empty ones aside, are not data."),
    "skip_columns": Option(list, "The letters of columns that are not read."),
}
OPTIONS: dict[Kind, dict[str, Option]] = {
    "reels": {
        **_COMMON,
        "layout": Option(
            str, "A column a reel, a row a reel, or symbol counts.", ("columns", "rows", "counts")
        ),
        "index": Option(bool, "Whether the first column only numbers or names the rows."),
        "padding": Option(str, "What fills the cells below a short reel; by default -1."),
        "weighted": Option(bool, "Whether each cell is a symbol and its weight, as in B_2."),
        "weight_columns": Option(list, "The letters of the columns that weight the stops."),
    },
    "pays": {
        **_COMMON,
        "decimal": Option(str, "The decimal mark.", tuple(DECIMAL_MARKS)),
        "columns": Option(
            list, "What each column holds: symbol, a count such as 3 or 8-9, count, pay or skip."
        ),
        "leave_out": Option(list, "Symbols whose rows are not read."),
        "no_pay": Option(str, "Another word that stands for no pay, such as NaN."),
    },
    "lines": {
        **_COMMON,
        "layout": Option(
            str, "A row a line, a column a line, or pictures.", ("rows", "columns", "pictures")
        ),
        "index": Option(bool, "Whether each line comes after its number."),
        "first_row": Option(int, "The number of the window's top row.", (0, 1)),
    },
}
_TYPE_NAMES = {str: "text", int: "a whole number from 0", bool: "true or false", list: "a list"}


@dataclass(frozen=True, slots=True)
class TableSource:
    kind: Kind
    file: str
    options: Mapping[str, Any] = field(default_factory=dict)
    key: str | None = None
    """Where a game file names it, such as `modes.free.reels`; None if flags do."""
    quiet: bool = False
    """Whether this is a first look, whose questions the full reading will ask."""

    @property
    def from_flags(self) -> bool:
        return self.key is None

    def get(self, option: str) -> Any:
        return self.options.get(option)

    def setting(self, option: str, value: str | int | list[str] | None = None) -> str:
        """How this user gives an option: `--reels-header-rows 1`, or `reels.header_rows = 1`."""
        if not self.from_flags:
            written = str(value).lower() if isinstance(value, bool) else repr(value)
            assignment = "" if value is None else " = " + written.replace("'", '"')
            return f"{self.key}.{option}{assignment}"
        name = flag_name(self.kind, option)
        if value is None or isinstance(value, bool):
            return f"--no-{name}" if value is False else f"--{name}"
        written = ",".join(value) if isinstance(value, list) else str(value)
        return f"--{name} {shlex.quote(written)}"

    def ask(self, question: InputError, meanwhile: str) -> None:
        """Stop the import command at a guess that may drop or add data.

        A game file must keep opening, so there it is a warning that says what is done `meanwhile`.
        """
        if self.quiet:
            return
        if self.from_flags:
            raise question
        warnings.warn(f"{question}. Until then, {meanwhile}", PyprobeWarning, stacklevel=2)

    def skipping(self, letters: list[str]) -> list[str]:
        """The value of `skip_columns` that leaves out these too."""
        return [*(self.get("skip_columns") or ()), *letters]

    def either(self, option: str, first: str | int, second: str | int) -> str:
        return f"{self.setting(option, first)} or {self.setting(option, second)}"


class Hints(NamedTuple):
    """What the rest of the game says, which settles much that one table leaves open."""

    symbols: frozenset[str] = frozenset()
    """For reels, those that the game names; for pays, those on the reels too."""
    reels: int | None = None
    longest_run: int = 0
    """The highest count that pays in a line or ways game: there are at least as many reels."""
    heights: tuple[int, ...] = ()
    """One for all reels, or one each; none if unknown."""
    counts_cells: bool = False
    """Whether wins count cells anywhere on the screen, not reels."""
    groups: frozenset[str] = frozenset()
    has_weights: bool = False


@dataclass(frozen=True, slots=True)
class ReadTable(Generic[Value]):
    value: Value
    facts: dict[str, str]
    """What was found, by label, for the user to check."""


def flag_name(kind: Kind, option: str) -> str:
    return f"{kind}-{option.replace('_', '-')}"


def names_a_file(kind: Kind, value: object) -> bool:
    """A pay table's rows are tables, so its symbol `file`, if it has one, never holds text."""
    if isinstance(value, Mapping):
        return kind != "pays" or isinstance(value.get("file"), str)
    return isinstance(value, str)


def parse_source(
    kind: Kind, value: str | Mapping[str, Any], key: str, *, from_flags: bool = False
) -> TableSource:
    """Check a path, or a table of `file` and options, that stands at `key` of a game file."""
    options: dict[str, Any] = {"file": value} if isinstance(value, str) else dict(value)
    file = options.pop("file", None)
    if not isinstance(file, str) or not file:
        raise InputError(f'{key} must be a list, a path, or a table with file = "…"')
    for name, given in options.items():
        if name not in OPTIONS[kind]:
            near = get_close_matches(str(name)[:40], OPTIONS[kind], 1)
            advice = f"did you mean {near[0]!r}?" if near else f"use {', '.join(OPTIONS[kind])}"
            raise InputError(f"{key}: unknown key {shown(name)} beside file; {advice}")
        label = f"--{flag_name(kind, name)}" if from_flags else f"{key}.{name}"
        options[name] = _checked(OPTIONS[kind][name], given, label)
    return TableSource(kind, file, options, None if from_flags else key)


def _checked(option: Option, value: object, key: str) -> object:
    if option.type is str and type(value) is int:
        value = shown(value)
    if option.type is list and isinstance(value, list | tuple):
        if all(type(item) in (str, int) for item in value):
            return [item if isinstance(item, str) else shown(item) for item in value]
        raise InputError(f"{key} must be a list of names, not {shown(value)}")
    if type(value) is not option.type or (type(value) is int and value < 0):
        raise InputError(f"{key} must be {_TYPE_NAMES[option.type]}, not {shown(value)}")
    if option.choices and value not in option.choices:
        choices = ", ".join(map(repr, option.choices))
        raise InputError(f"{key} must be one of {choices}, not {shown(value)}")
    return value
