"""Reading reels, whichever way they lie."""

from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.reel_columns import read_columns
from pyprobe.slots.files.importing.reel_header import is_labelled
from pyprobe.slots.files.importing.reel_rows import name_length, read_rows, read_under_labels
from pyprobe.slots.files.importing.regions import (
    USUAL_MOST_REELS,
    Rows,
    filled,
    find_table,
    texts,
    trimmed,
)
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.slots.files.importing.stops import Census, Reels
from pyprobe.tables import Grid

_MOST_ROWS_OF_REELS = 100


def read_reels(grid: Grid, source: TableSource, hints: Hints) -> ReadTable[Reels]:
    reading = read_under_labels(grid.rows, source, hints)
    facts: dict[str, str] = {}
    if reading is None:
        rows, facts = find_table(grid, source)
        layout = source.get("layout") or _orientation(rows, source, hints)
        if layout == "rows" and len(rows) > _MOST_ROWS_OF_REELS:
            raise grid.error(f"its {len(rows):,} rows are too many to be a reel each")
        reading = (read_rows if layout == "rows" else read_columns)(rows, source, hints)
    reels, weights = reading.value
    lengths = [sum(reel.values()) if isinstance(reel, dict) else len(reel) for reel in reels]
    facts |= reading.facts
    facts["Reel lengths"] = ", ".join(f"{length}" for length in lengths)
    if weights:
        facts["Total weights"] = ", ".join(f"{sum(reel)}" for reel in weights)
    elif not isinstance(reels[0], dict):
        facts["First stops"] = " | ".join(next(iter(reel)) for reel in reels)
        facts["Last stops"] = " | ".join(next(reversed(reel)) for reel in reels)
    return ReadTable(reading.value, facts)


def _orientation(rows: Rows, source: TableSource, hints: Hints) -> str:
    if len(rows) > _MOST_ROWS_OF_REELS or source.get("weight_columns") or rows[0][0].origin.place:
        return "columns"
    census = Census(rows, source, hints)
    named = [row for row in rows if name_length(row)]
    if len(named) > 1 and 2 * len(named) >= len(rows):
        _refuse_counts_across(rows, named)
        return "rows"
    widths = sorted(len(filled(row)) for row in rows)
    width = widths[len(widths) // 2] if len(rows) > 2 else widths[-1]
    if any(is_labelled(row, census) and len(filled(row)) >= width for row in rows[:-1] or rows):
        return "rows" if width > 2 * USUAL_MOST_REELS and width > len(rows) else "columns"
    body = [row for row in rows if 2 * len(filled(row)) > width or row is rows[-1]]
    if width == 1:
        in_one_cell = all(labels.is_remark(texts(row)[0].replace(",", " ")) for row in rows)
        return "rows" if in_one_cell and len(rows) <= 2 * USUAL_MOST_REELS else "columns"
    height = len(body)
    if len(rows) == 1 or width > max(len(rows), USUAL_MOST_REELS):
        return "rows"
    if len(rows) > max(width, USUAL_MOST_REELS):
        return "columns"
    if _has_gaps(trimmed(body)):
        return "columns"
    if (hints.reels == width) != (hints.reels == height):
        return "columns" if hints.reels == width else "rows"
    if (width < hints.longest_run) != (height < hints.longest_run):
        return "rows" if width < hints.longest_run else "columns"
    if height > width and (rows[0][0].origin.separator != " " or height >= 2 * width):
        return "columns"
    if width > height and (rows[0][0].origin.separator == " " or width >= 2 * height):
        return "rows"
    raise rows[0][0].error(
        f"the table is {width} wide and {height} tall, so each column or each row may be a reel; "
        f"give {source.either('layout', 'columns', 'rows')}"
    )


def _has_gaps(rows: Rows) -> bool:
    """Whether a row has an empty cell before its end, as a reel cannot."""
    return any(filled(row) != list(row[: len(filled(row))]) for row in rows)


def _refuse_counts_across(rows: Rows, named: Rows) -> None:
    top = rows[rows.index(named[0]) - 1]
    numeric = all(cell.is_number for row in named for cell in filled(row[1:]))
    names = texts(top[1:])
    are_symbols = not labels.counts_up(names) or labels.is_symbol(top[0].text)
    if top not in named and numeric and are_symbols and len(names) >= len(texts(named[0][1:])) > 1:
        raise top[1].error(
            "this looks like symbol counts with a row a reel; "
            "transpose the table, to a row a symbol and a column a reel"
        )
