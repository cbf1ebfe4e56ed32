"""Replacing the files that a game names by what they hold."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyprobe.errors import InputError, LimitError, PyprobeWarning
from pyprobe.exact import shown
from pyprobe.files import PathLike
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.game_hints import game_hints, scatter_symbols
from pyprobe.slots.files.importing.line_table import read_lines
from pyprobe.slots.files.importing.nested_lists import tabulate
from pyprobe.slots.files.importing.pay_table import read_pays
from pyprobe.slots.files.importing.reel_table import read_reels
from pyprobe.slots.files.importing.source import (
    DECIMAL_MARKS,
    OPTIONS,
    Kind,
    ReadTable,
    TableSource,
    names_a_file,
    parse_source,
)
from pyprobe.tables import Book, Grid
from pyprobe.tables.delimited import SEPARATORS
from pyprobe.tables.limits import MAX_CELLS
from pyprobe.tables.structured import Tree, notation, read_tree

Spec = dict[str, Any]

_CELL_FACTS = ("Layout", "Header", "Index column", "Columns", "Reel columns", "Weights")
"""They speak of rows and columns, which JSON and YAML do not have."""
_MAX_CELLS_IN_ALL = 4 * MAX_CELLS
_MAX_CHARACTERS = 500_000
"""For pays and lines, where each character of a picture becomes a cell."""


def resolve_files(spec: Mapping[str, Any], folder: PathLike) -> tuple[Spec, tuple[Path, ...]]:
    """The game with its reels, pays and lines inline, and the paths that were read.

    Whatever else is wrong with the game is left for its validation to name.
    """
    files = Files(Path(folder))
    return _resolve(spec, {}, "", files, depth=0), files.paths


class Files:
    """Opens each file once, however many tables are read from it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._books: dict[Path, Book] = {}
        self._grids: dict[tuple[object, ...], Grid] = {}
        self._trees: dict[Path, Tree] = {}
        self._cells = 0

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(self._books)

    def table(self, source: TableSource) -> tuple[Grid, TableSource]:
        """The cells, and the source with any options that the kind of file settles."""
        path = self._folder / source.file
        with suppress(OSError, ValueError):
            if "\\" in source.file and not path.exists():  # The game was written on Windows.
                path = self._folder / source.file.replace("\\", "/")
        if path not in self._books:
            self._books[path] = Book(path)
        book = self._books[path]
        cells = source.get("cells")
        as_text = book.sheets or cells is not None or source.get("separator") is not None
        if not as_text and notation(book.file, book.text):
            if path not in self._trees:
                self._trees[path] = read_tree(book.file, book.text)
            grid, source = tabulate(self._trees[path], book.file, source)
        elif source.get("key") is not None:
            raise InputError(f"{book.file}: {source.setting('key')} is only for JSON and YAML")
        else:
            grid = self._grid(book, source)
        if not grid.rows:
            raise grid.error("it is empty" if cells is None else f"the range {cells} is empty")
        self._cells += len(grid.rows) * len(grid.rows[0])
        if source.kind != "reels" and _characters(grid) > _MAX_CHARACTERS:
            raise LimitError(
                f"{grid.origin}: it has more than {_MAX_CHARACTERS:,} characters, too many for "
                f"{source.kind}; name their cells with {source.setting('cells')}"
            )
        if self._cells > _MAX_CELLS_IN_ALL:
            raise LimitError(f"the game's tables have more than {_MAX_CELLS_IN_ALL:,} cells in all")
        return grid, source

    def _grid(self, book: Book, source: TableSource) -> Grid:
        sheet, cells = source.get("sheet") or _sheet_by_name(book, source.kind), source.get("cells")
        separator = {**SEPARATORS, "none": ""}.get(source.get("separator"))
        decimal = DECIMAL_MARKS.get(source.get("decimal"))
        key = (book.file, sheet, cells, separator, decimal)
        if key not in self._grids:
            self._grids[key] = book.grid(
                sheet,
                cells,
                separator=separator,
                decimal=decimal,
                sheet_option=source.setting("sheet"),
            )
        return self._grids[key]


def read_sources(
    sources: Mapping[Kind, TableSource], game: Mapping[str, Any], files: Files
) -> dict[Kind, ReadTable[Any]]:
    """Read up to three tables, each with the help of the others and of the game's other keys."""
    tables = {kind: files.table(source) for kind, source in sources.items()}
    grids = {kind: grid for kind, (grid, _) in tables.items()}
    sources = {kind: source for kind, (_, source) in tables.items()}
    known = {key: value for key, value in game.items() if key not in sources}
    readings: dict[Kind, ReadTable[Any]] = {}
    if "reels" in sources:
        sketch = dict(known)
        if "pays" in sources:
            with suppress(InputError):  # It is read again below, once the reels can help.
                first_look = replace(sources["pays"], quiet=True)
                sketch |= read_pays(grids["pays"], first_look, game_hints(known)).value.as_keys()
        readings["reels"] = read_reels(grids["reels"], sources["reels"], game_hints(sketch))
        known["reels"] = readings["reels"].value.reels
    if "pays" in sources:
        readings["pays"] = read_pays(grids["pays"], sources["pays"], game_hints(known))
    if "lines" in sources:
        readings["lines"] = read_lines(grids["lines"], sources["lines"], game_hints(known))
    return {
        kind: replace(reading, facts=_with_file_facts(grids[kind], reading.facts))
        for kind, reading in readings.items()
    }


def inline_values(readings: Mapping[Kind, ReadTable[Any]]) -> Spec:
    """What was read, as keys of a game."""
    values: Spec = {}
    if "reels" in readings:
        values["reels"], weights = readings["reels"].value
        if weights:
            values["weights"] = weights
    if "lines" in readings:
        values["lines"] = readings["lines"].value.lines
    if "pays" in readings:
        values |= readings["pays"].value.as_keys()
    return values


def _characters(grid: Grid) -> int:
    return sum(len(cell.text) for row in grid.rows for cell in row)


def _with_file_facts(grid: Grid, found: dict[str, str]) -> dict[str, str]:
    facts = {"File": str(grid.origin)}
    if grid.origin.place:
        return facts | {label: fact for label, fact in found.items() if label not in _CELL_FACTS}
    if grid.origin.separator is not None:
        names = {mark: name for name, mark in SEPARATORS.items()}
        facts["Separator"] = names.get(grid.origin.separator, grid.origin.separator or "none")
    return facts | found


def _sheet_by_name(book: Book, kind: Kind) -> str | None:
    """The one sheet whose name says that it holds this kind of table, if there is one."""
    if len(book.sheets) < 2:
        return None
    filled = book.filled_sheets()
    named = [name for name in filled if labels.named_kinds(name) == [kind]]
    # An unnamed sheet, such as "Free games", may hold reels too.
    return (
        named[0]
        if len(named) == 1 and (kind != "reels" or all(map(labels.named_kinds, filled)))
        else None
    )


def _resolve(
    own: Mapping[str, Any], inherited: Mapping[str, Any], key: str, files: Files, depth: int
) -> Spec:
    resolved = dict(own)
    sources = {
        kind: parse_source(kind, own[kind], key + kind)
        for kind in OPTIONS
        if names_a_file(kind, own.get(kind))
    }
    if sources:
        values = inline_values(read_sources(sources, {**inherited, **own}, files))
        for name, kind in (("weights", "reels"), ("patterns", "pays")):
            if name in values and name in own:
                raise InputError(
                    f"{key}{name} is given, but the file of {key}{kind} has {name} too"
                )
        resolved |= values
        if "pays" in sources and sources["pays"].get("leave_out") is None:
            _warn_of_scatters({**inherited, **resolved}, sources["pays"])
    context = {**inherited, **resolved}

    def resolve_part(part: object, label: str) -> object:
        if not isinstance(part, Mapping) or depth >= 4:
            return part
        return _resolve(part, context, f"{key}{label}.", files, depth + 1)

    for name in ("modes", "variants", "bets"):
        if name in own:
            resolved[name] = _each(own[name], name, resolve_part)
    return resolved


def _each(parts: object, name: str, change: Callable[[object, str], object]) -> object:
    if isinstance(parts, Mapping):
        return {label: change(part, f"{name}.{label}") for label, part in parts.items()}
    if isinstance(parts, list | tuple):
        return [change(part, f"{name}[{place}]") for place, part in enumerate(parts)]
    return parts


def _warn_of_scatters(game: Mapping[str, Any], source: TableSource) -> None:
    for symbol in sorted(scatter_symbols(game) & set(game["pays"])):
        warnings.warn(
            f"{source.file}: the scatter {shown(symbol)} has a row here, so it also pays as an "
            f"ordinary symbol; give {source.setting('leave_out', [symbol])} if it should not, "
            f"or {source.setting('leave_out', [])} if it should",
            PyprobeWarning,
            stacklevel=2,
        )
