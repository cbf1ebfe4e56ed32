"""Laying the lists and objects of JSON or YAML out as a table, for the readers of tables."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.regions import USUAL_MOST_REELS, listed
from pyprobe.slots.files.importing.source import TableSource
from pyprobe.tables import Grid
from pyprobe.tables.addresses import Area
from pyprobe.tables.grid import Entry, Origin, build_grid
from pyprobe.tables.structured import Tree


class _Node(NamedTuple):
    key: str
    """Its name in an object; "" in a list."""
    path: str
    value: Tree

    def children(self) -> list["_Node"]:
        if isinstance(self.value, dict):
            return [_Node(k, f"{self.path}.{k}".lstrip("."), v) for k, v in self.value.items()]
        items = self.value if isinstance(self.value, list) else []
        return [_Node("", f"{self.path}[{n}]", item) for n, item in enumerate(items)]

    def label(self, text: str) -> "_Node":
        return self._replace(value=text)

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)


_Rows = list[list[_Node]]
_Table = tuple[_Rows, dict[str, Any]]
"""The rows, and the options that say how they lie."""

_HEADED = {"header_rows": 1}
_BARE_ROWS = {"header_rows": 0, "layout": "rows", "index": False}


def tabulate(tree: Tree, file: str, source: TableSource) -> tuple[Grid, TableSource]:
    """The table, and the source with the options that the file's structure settles."""
    try:
        node, beside = _find(_Node("", "", tree), source)
        if source.kind == "reels":
            rows, options = _reels(node, beside, source)
        else:
            rows, options = _pays(node) if source.kind == "pays" else _lines(node, source)
        entries = list(_entries(rows))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None

    def place(row: int, column: int) -> str:
        return rows[row][min(column, len(rows[row]) - 1)].path or "the top"

    grid = build_grid(entries, Origin(file, decimal=".", place=place), Area())
    # The table was laid out to suit any layout that was given.
    given = {key: value for key, value in source.options.items() if key != "layout"}
    return grid, replace(source, options={**options, **given})


def _entries(rows: _Rows) -> Iterator[Entry]:
    for row, nodes in enumerate(rows):
        for column, node in enumerate(nodes):
            if not isinstance(node.value, str):
                raise InputError(f"{node.path} must be a name or a number, not a list or an object")
            yield Entry(row, column, node.value)


def _find(node: _Node, source: TableSource) -> tuple[_Node, list[_Node]]:
    """The part that holds the table, and the parts beside it."""
    beside: list[_Node] = []
    if (key := source.get("key")) is not None:
        for step in key.replace("[", ".").replace("]", "").strip(".").split("."):
            beside = node.children()
            found = [part for n, part in enumerate(beside) if step == (part.key or str(n))]
            if not found:
                raise InputError(f"it has nothing at {shown(key)}")
            node = found[0]
    while isinstance(node.value, dict):
        parts = [part for part in node.children() if not part.is_text]
        tables = [p for p in parts if labels.named_kinds(p.key) and not _is_one_item(p)]
        named = [part for part in tables if labels.named_kinds(part.key) == [source.kind]]
        deep = [p for p in parts if not all(child.is_text for child in p.children())]
        if not named and not tables and (not deep or _are_records(parts, source)):
            break
        choices = named or deep or tables
        if len(choices) > 1 or (tables and not named):
            raise InputError(
                f"say which of {listed(part.path for part in choices)} has the {source.kind}, "
                f"with {source.setting('key')}"
            )
        node, beside = choices[0], parts
    return node, beside


def _is_one_item(part: _Node) -> bool:
    """Whether it is one reel or line, as `reel1` is, and not all of them."""
    return bool(labels.numbered(part.key)) and all(child.is_text for child in part.children())


def _are_records(parts: list[_Node], source: TableSource) -> bool:
    return source.kind == "reels" and all(labels.reel_number(p.key) is not None for p in parts)


def _items(node: _Node) -> list[_Node]:
    items = node.children()
    if not items:
        raise InputError(f"{node.path or 'it'} must be a list or an object with something in it")
    for item in items:
        if item.value in ([], {}, ""):
            raise InputError(f"{item.path} is empty")
        if type(item.value) is not type(items[0].value):
            raise InputError(f"{item.path} is not of the same kind as {items[0].path}")
    return items


def _records(items: list[_Node], fields: _Rows | None = None) -> _Rows:
    """A header of every key, and a row for each object."""
    fields = fields or [item.children() for item in items]
    header = {field.key: field.label(field.key) for row in fields for field in row}
    if len(header) > 300:
        raise InputError(f"the objects from {items[0].path} on have over 300 different keys")
    rows = [list(header.values())]
    for item, row in zip(items, fields, strict=True):
        by_key = {field.key: field for field in row}
        rows.append([by_key.get(key, item.label("")) for key in header])
    return rows


def _columns(columns: _Rows) -> _Rows:
    height = max(map(len, columns))
    return [[c[n] if n < len(c) else c[-1].label("") for c in columns] for n in range(height)]


def _only_list(item: _Node, *, aside: list[_Node] | None = None) -> _Node:
    """The item itself, or the one list in an object such as {"id": 1, "rows": [0, 1, 0]}."""
    if not isinstance(item.value, dict):
        return item
    lists = [part for part in item.children() if not part.is_text and part not in (aside or ())]
    if len(lists) != 1 or not isinstance(lists[0].value, list):
        raise InputError(f"{item.path} must hold one list")
    return lists[0]


def _is_flat(items: list[_Node]) -> bool:
    return isinstance(items[0].value, dict) and all(p.is_text for p in items[0].children())


def _weights(parts: list[_Node]) -> list[_Node]:
    return [part for part in parts if not part.is_text and labels.may_be_weight(part.key)]


def _words(item: _Node) -> list[_Node]:
    """A list's items, or the words of a list that is written as one text."""
    if isinstance(item.value, str):
        words = item.value.split("," if "," in item.value else None)
        return [item.label(word) for word in words]
    return item.children()


def _reels(node: _Node, beside: list[_Node], source: TableSource) -> _Table:
    items = _items(node)
    weights = [item for part in _weights(beside) if part != node for item in _items(part)]
    if _is_flat(items) and not weights:
        return _stops_or_counts(items)
    if not items[0].key and all(item.is_text and len(_words(item)) == 1 for item in items):
        items = [node]
    if not weights and not items[0].key and isinstance(items[0].value, list):
        if source.get("layout") == "columns":
            return [item.children() for item in items], _BARE_ROWS | {"layout": "columns"}
        longest = max(len(item.children()) for item in items)
        if source.get("layout") is None and len(items) > max(longest, USUAL_MOST_REELS):
            raise InputError(
                f"each of its {len(items):,} lists may be a reel, or a stop of every reel; "
                f"give {source.either('layout', 'rows', 'columns')}"
            )
    weights += _weights(items)
    reels = [item for item in items if item not in weights]
    own_names = all(labels.numbered(item.key) for item in reels)
    columns = []
    for number, item in enumerate(reels, 1):
        own = _weights(item.children())
        weights += own
        name = item.key if own_names else f"Reel {number}"
        columns.append([item.label(name), *_words(_only_list(item, aside=own))])
    columns += [[item.label("Weight"), *_words(item)] for item in weights]
    return _columns(columns), _HEADED | {"layout": "columns"}


def _stops_or_counts(items: list[_Node]) -> _Table:
    """An object for each stop or symbol, or else an object of symbol counts for each reel."""
    rows = _records(items)
    keys = [str(node.value) for node in rows[0]]
    names_reels = any(labels.reel_number(key) is not None or labels.is_symbol(key) for key in keys)
    numbered = [key for key in keys if labels.numbered(key) and not key.isdigit()]
    is_short = len(items) <= USUAL_MOST_REELS
    are_counts = all(str(node.value or 0).isdigit() for row in rows[1:] for node in row)
    are_r1_r2 = labels.counts_up(numbered) and numbered[0][0] in "rR"
    if not items[0].key and (names_reels or are_r1_r2 or not (is_short and are_counts)):
        return rows, _HEADED
    own_names = all(labels.numbered(item.key) for item in items)
    names = [i.label(i.key if own_names else f"Reel {n}") for n, i in enumerate(items, 1)]
    names.insert(0, items[0].label("Symbol"))
    table = _columns([[name, *row] for name, row in zip(names, rows, strict=True)])
    return table, _HEADED | {"layout": "counts"}


def _lines(node: _Node, source: TableSource) -> _Table:
    items = _items(node)
    if _is_flat(items):
        return _records(items), _HEADED
    rows = [_only_list(item).children() or [item] for item in items]
    return rows, _BARE_ROWS | {"layout": source.get("layout") or "rows"}


def _pays(node: _Node) -> _Table:
    items = [item for item in node.children() if item.value not in ([], {})] or _items(node)
    fields = []
    for item in items:
        row = [_Node("Symbol", item.path, item.key)] if item.key else []
        for part in item.children() or [item]:
            row += part.children() or [part]
        fields.append(row)
    if all(field.key for row in fields for field in row):
        return _records(items, fields), _HEADED
    return fields, {}
