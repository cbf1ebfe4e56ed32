"""A server's log, CSV or JSON lines, as batches of named columns."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pyprobe.collector import without_collecting
from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.progress import Progress
from pyprobe.tables.delimited import SEPARATORS
from pyprobe.text import encoding_of

_BATCH_LINES = 8192
_SAMPLE_BYTES = 2**16
_TITLE_LINES = 20
_SPELLINGS = {
    "round": ("round", "roundid", "roundnumber"),
    "win": ("win", "spinwin", "payout", "credits"),
    "total": ("total", "totalwin", "roundwin"),
    "bet": ("bet", "stake"),
    **{
        name: (name,)
        for name in ("mode", "variant", "stops", "heights", "draws", "player", "spins")
    },
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
_NUMBERED = re.compile(r"(stop|reel|height)(?:stop)?s?(\d{1,2})(?:stop)?")


class LogRows(NamedTuple):
    """A row for each spin or round. A missing value is None or empty."""

    lines: Sequence[int]
    columns: dict[str, Sequence[Any]]
    """By the names of `_SPELLINGS`, and "stop 1", "height 1" and so on."""

    def part(self, rows: slice) -> LogRows:
        return LogRows(self.lines[rows], {name: c[rows] for name, c in self.columns.items()})

    def then(self, more: LogRows) -> LogRows:
        def column(rows: LogRows, name: str) -> Sequence[Any]:
            return rows.columns.get(name) or [None] * len(rows.lines)

        names = self.columns | more.columns
        joined: dict[str, Sequence[Any]] = {n: [*column(self, n), *column(more, n)] for n in names}
        return LogRows([*self.lines, *more.lines], joined)


def at_line(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: {cause}")


def read_rows(path: Path, progress: Progress | None) -> Iterator[LogRows]:
    try:
        with path.open("rb") as raw:
            sample = raw.read(_SAMPLE_BYTES)
            is_cut = bool(raw.read(1))
        while is_cut and not sample[-2:].isascii():
            sample = sample[:-4]  # Back to the end of a letter, in any of the encodings.
        if not is_cut and not sample.strip():
            return
        if (encoding := encoding_of(sample)) is None:
            raise InputError("it is not text; a log is CSV or JSON lines, and not compressed")
        size = path.stat().st_size
        with TextIOWrapper(raw := path.open("rb"), encoding, "backslashreplace") as file:
            for rows in _batches(file):
                if progress is not None:
                    progress(min(1.0, raw.tell() / size))
                if rows.lines:
                    yield rows
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None


def _batches(file: TextIO) -> Iterator[LogRows]:
    head = list(islice(file, _TITLE_LINES))
    opening = "".join(head).lstrip()[:1]
    if opening == "[":
        raise InputError("it is one JSON list; a log has one JSON object on each line")
    skipped, separator, names = (0, "", {}) if opening == "{" else _header(head)
    lines, first = chain(head[skipped:], file), skipped + 1
    while batch := list(islice(lines, _BATCH_LINES)):
        numbers = range(first, first + len(batch))
        with without_collecting():
            rows = (
                _csv_rows(batch, numbers, separator, names) if names else _json_rows(batch, numbers)
            )
        yield rows
        first += len(batch)


def _column_names(titles: Sequence[str], line: int) -> dict[str, int]:
    """The place of each column that the audit reads."""
    found: dict[str, int] = {}
    for place, title in enumerate(titles):
        plain = re.sub(r"\(.*\)|[\W_]", "", title.casefold())
        name = _NAMES.get(plain)
        if numbered := _NUMBERED.fullmatch(plain):
            name = f"{'height' if numbered[1] == 'height' else 'stop'} {int(numbered[2])}"
        if name is not None and found.setdefault(name, place) != place:
            raise at_line(
                line, f"{shown(titles[found[name]])} and {shown(title)} are both the {name}"
            )
    return found


def _header(head: Sequence[str]) -> tuple[int, str, dict[str, int]]:
    """Its line, the separator, and the columns. The name "" is at the last one."""
    for number, line in enumerate(head, 1):
        marks = [mark for mark in SEPARATORS.values() if mark != " " and mark in line] or [";"]
        titles = next(csv.reader([line], delimiter=marks[0], skipinitialspace=True), [])
        if {"win", "total"} & (names := _column_names(titles, number)).keys():
            return number, marks[0], names | {"": len(titles) - 1}
    raise InputError(
        f'none of its first {_TITLE_LINES} lines is a header with a column "win", '
        "between commas, semicolons, tabs or bars"
    )


def _csv_rows(
    batch: list[str], numbers: Sequence[int], separator: str, names: dict[str, int]
) -> LogRows:
    reader = csv.reader(batch, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise at_line(numbers[reader.line_num - 1], f"{error}; is a quote left open?") from None
    if len(rows) != len(batch):
        broken = next(n for n, row in enumerate(rows) if "\n" in "".join(row))
        raise at_line(numbers[broken], "a quoted field goes on past the end of the line")
    width = names[""] + 1
    if set(map(len, rows)) != {width} or not all(map(any, rows)):
        kept = [
            (n, row) for n, row in zip(numbers, rows, strict=True) if "".join(row).strip(" \x1a")
        ]
        for number, row in kept:
            if len(row) <= max(place for name, place in names.items() if name) or any(row[width:]):
                raise at_line(number, f"it has {len(row)} fields, and the header has {width}")
        numbers, rows = [n for n, _ in kept], [row for _, row in kept]
    columns = list(zip(*rows, strict=False))
    return LogRows(
        numbers, {name: columns[place] for name, place in names.items() if name and rows}
    )


def _json_rows(batch: list[str], numbers: Sequence[int]) -> LogRows:
    try:
        objects = json.loads(f"[{','.join(batch)}]")
    except (ValueError, RecursionError):
        objects = []
    if len(objects) != len(batch) or set(map(type, objects)) != {dict}:
        kept = [(n, line) for n, line in zip(numbers, batch, strict=True) if line.strip()]
        numbers, objects = [n for n, _ in kept], [_json_object(*each) for each in kept]
    rows = _from_objects(objects, numbers)
    return _spin_by_spin(rows) if "spins" in rows.columns else rows


def _json_object(number: int, line: str) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too long or too deep")
        raise at_line(number, f"it is not one whole JSON object: {cause}") from None
    if not isinstance(found, dict):
        raise at_line(number, f"it must be a JSON object, not {shown(found)}")
    return found


def _from_objects(objects: list[dict[str, Any]], numbers: Sequence[int]) -> LogRows:
    keys = sorted(set().union(*objects))
    named = {
        name: keys[place] for name, place in _column_names(keys, numbers[0] if keys else 0).items()
    }
    return LogRows(
        numbers, {name: [each.get(key) for each in objects] for name, key in named.items()}
    )


def _spin_by_spin(rounds: LogRows) -> LogRows:
    """Rounds that list their spins, as a row for each spin."""
    lists = rounds.columns["spins"]
    for line, spins in zip(rounds.lines, lists, strict=True):
        if not (
            isinstance(spins, list)
            and spins
            and isinstance(spins[0], dict)
            and isinstance(spins[-1], dict)
        ):
            raise at_line(line, f"spins must be a list of one object or more, not {shown(spins)}")
    owners = [n for n, spins in enumerate(lists) for _ in spins]
    objects, lines = list(chain.from_iterable(lists)), [rounds.lines[n] for n in owners]
    if strays := [
        line for line, spin in zip(lines, objects, strict=True) if type(spin) is not dict
    ]:
        raise at_line(strays[0], "each of its spins must be an object")
    rows = _from_objects(objects, lines)
    for name, own in {
        "round": "round",
        "bet": "bet",
        "player": "player",
        "win": "total",
        "total": "total",
    }.items():
        if (column := rounds.columns.get(name)) is not None:
            rows.columns[own] = [column[n] for n in owners]
    rows.columns["line"] = lines
    return rows
