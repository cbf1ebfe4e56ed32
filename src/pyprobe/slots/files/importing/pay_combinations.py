"""A pay table with a row a combination: a symbol or "Any" for each reel, and the pay."""

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.labelled_columns import choose_reels, label_columns
from pyprobe.slots.files.importing.regions import Rows, filled, texts, transposed, trimmed
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.tables import Cell
from pyprobe.tables.grid import unmerged

_ANY = ("any", "*", "anything", "any symbol")
_MOST_HEADER_ROWS = 30


def find_combinations(rows: Rows, source: TableSource, hints: Hints) -> tuple[Rows, Rows] | None:
    """The header, and each row's cells for the reels and then the pay. None for other tables."""
    if source.get("columns") is not None:
        return None
    for count, row in enumerate(rows[: min(_MOST_HEADER_ROWS, len(rows) - 1)], 1):
        if not any(map(labels.is_pay_column, texts(row))):
            continue
        columns = label_columns(rows[:count], unmerged(rows[count:]))
        pays = [column for column in columns if labels.is_pay_column(column.label)]
        reels = [column for column in columns if labels.is_reel(column.label)]
        if len(reels) > 1 and len(pays) == 1:
            ordered = choose_reels(reels, source)[0]
            return rows[:count], transposed([column.cells for column in ordered + pays])
    count = source.get("header_rows") or 0
    body = trimmed(rows[count:])
    if not body or hints.reels is None or not 2 < len(body[0]) == hints.reels + 1:
        return None
    words = [cell.text for row in body for cell in row[1:-1] if not cell.is_number]
    if words and all(word in hints.symbols or word.casefold() in _ANY for word in words):
        return (rows[:count], body) if all(filled(row[-1:]) for row in body) else None
    return None


def read_match(cell: Cell, hints: Hints) -> str:
    """What a pattern asks of one reel."""
    name = cell.name()
    if name in hints.symbols or name in hints.groups:
        return name
    if name.casefold() in _ANY:
        return "*"
    if name in ("", "-", "–", "—"):
        raise cell.error("this may stand for any symbol or for a blank; write Any, or the symbol")
    if name.casefold().startswith("any"):
        raise cell.error(
            f"{shown(name)} is on no reel; name this file in a game file that lists "
            "those symbols under this name in groups"
        )
    return name
