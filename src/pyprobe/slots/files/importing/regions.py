"""Finding one table among the titles, notes and other tables of a sheet."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import pairwise

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.source import Kind, TableSource
from pyprobe.tables import Cell, Grid
from pyprobe.tables.addresses import address, column_letters, parse_area
from pyprobe.tables.grid import Row
from pyprobe.tables.numerals import readings

Rows = Sequence[Row]

USUAL_PADDING = "-1"
USUAL_MOST_REELS = 8

_MAX_PARTS = 200
_MOST_LISTED = 8
_MOST_FOOTER_ROWS = 10


def filled(row: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in row if cell.text]


def texts(row: Iterable[Cell]) -> list[str]:
    return [cell.text for cell in row if cell.text]


def transposed(rows: Rows) -> list[Row]:
    return list(zip(*rows, strict=True))


def trimmed(rows: Rows) -> list[Row]:
    """Without the rows and columns that are empty."""
    columns = [column for column in transposed(rows) if any(cell.text for cell in column)]
    return [row for row in transposed(columns) if any(cell.text for cell in row)]


def span(rows: Rows) -> str:
    """The range that the rows cover, as B2:F40."""
    return ":".join(address(cell.row, cell.column) for cell in (rows[0][0], rows[-1][-1]))


def listed(names: Iterable[str]) -> str:
    items = list(names)
    return ", ".join(items[:_MOST_LISTED]) + (", …" if len(items) > _MOST_LISTED else "")


def rows_fact(rows: Rows) -> str:
    """Rows that are not data, as the user is told of them."""
    return (
        listed(f"row {row[0].row + 1} {shown(' '.join(texts(row)), 44)}" for row in rows) or "none"
    )


def bands(rows: Rows) -> list[list[Row]]:
    """The rows, split where the file has empty ones."""
    parts: list[list[Row]] = []
    for row in rows:
        if not parts or row[0].row > parts[-1][-1][0].row + 1:
            parts.append([])
        parts[-1].append(row)
    return parts


def is_double_spaced(rows: Rows) -> bool:
    return len(rows) > 2 and all(b[0].row > a[0].row + 1 for a, b in pairwise(rows))


def without_footer(
    rows: Rows, source: TableSource, symbols: Container[str]
) -> tuple[list[Row], list[Row]]:
    """The rows, and apart from them the totals and remarks at their foot."""
    end = len(rows)
    middle = texts(rows[(end - 1) // 2])
    while end > max(1, len(rows) - _MOST_FOOTER_ROWS):
        first, *rest = texts(rows[end - 1])
        figures = set(rest) - {USUAL_PADDING}
        is_total = labels.is_total(first) and figures and all(map(readings, figures))
        is_remark = labels.is_remark(first) and 2 * len(rest) < len(middle)
        if not (is_total or is_remark) or labels.is_remark(middle[0]):
            break
        if first in symbols or any(first in texts(row) for row in rows[1 : end - 1]):
            break
        if not is_total and _may_be_data(rows[end - 1], rows[end - 2]):
            if source.get("cells") is not None and end == len(rows) and _ends_range(rows, source):
                break
            source.ask(
                filled(rows[end - 1])[0].error(
                    f"{shown(first)} may be a remark or data; delete it if it is a remark, "
                    f"or else end {source.setting('cells')} at this row"
                ),
                "it is passed over",
            )
        end -= 1
    return list(rows[:end]), list(rows[end:])


def _may_be_data(remark: Row, above: Row) -> bool:
    first, *rest = filled(remark)
    if remark[0].row > above[0].row + 1 or first.text.endswith(":") or first.merged:
        return False
    return any(cell.is_number for cell in rest) or labels.is_long_name(first.text)


def _ends_range(rows: Rows, source: TableSource) -> bool:
    return parse_area(source.get("cells")).rows.stop == rows[-1][0].row + 1


def find_table(
    grid: Grid, source: TableSource, may_be_it: Callable[[Rows], bool] = lambda _: True
) -> tuple[list[Row], dict[str, str]]:
    """The rows of the table to read, with its titles and header, and the facts to report."""
    rows, facts = _choose_part(grid, source, may_be_it)
    skipped = {letter.upper() for letter in source.get("skip_columns") or ()}
    if skipped:
        rows = trimmed(
            [tuple(c for c in row if column_letters(c.column) not in skipped) for row in rows]
        )
        if not rows:
            raise grid.error(f"{source.setting('skip_columns')} leaves no data")
    return rows, facts


def _choose_part(
    grid: Grid, source: TableSource, may_be_it: Callable[[Rows], bool]
) -> tuple[list[Row], dict[str, str]]:
    if grid.origin.place:
        return list(grid.rows), {}
    if source.get("cells") is not None:
        return list(grid.rows), {"Cells": span(grid.rows)}
    parts = _parts(grid.rows)
    tables = [part for part in parts if not _is_note(part)]
    if len(tables) > 1:
        named = [table for table in tables if kind_of(table) == source.kind]
        others = [table for table in tables if kind_of(table) is None and may_be_it(table)]
        # A table with no header may be a second reel set, or the rest of the first.
        alike = [t for t in others if any(_is_alike(t, table) for table in named)]
        choices = named + alike if named else others
        if len(choices) != 1:
            ranges = [span(table) for table in choices or tables]
            raise grid.error(
                f"it holds several tables ({listed(ranges)}); say which has the {source.kind}, "
                f"as in {source.setting('cells', ranges[0])}"
            )
        tables = choices
    if not tables or (source.get("header_rows") is not None and len(parts) == 1):
        return list(grid.rows), {"Cells": span(grid.rows)}
    facts = {"Cells": span(tables[0])}
    if unread := [part for part in parts if part is not tables[0]]:
        facts["Cells not read"] = listed(map(span, unread))
    for part in unread:
        if kind_of(part) is None and _may_belong(part, tables[0], source.kind):
            source.ask(
                filled(part[0])[0].error(
                    f"the cells {span(part)} may belong to the {source.kind}; give "
                    f"{source.setting('cells', span(tables[0]))} if they do not, or a wider range"
                ),
                "they are left out",
            )
    return tables[0], facts


def _may_belong(part: Rows, table: Rows, kind: Kind) -> bool:
    """Whether it is numbers beside every row, as weights are, or a stray end of the table."""
    cells = [cell for row in part for cell in filled(row)]
    own_rows = {row[0].row for row in part}
    if sum(row[0].row not in own_rows for row in table) <= 2 and len(table) > 3:
        return kind == "reels" and 3 * sum(cell.is_number for cell in cells) >= 2 * len(cells)
    names = {cell.text for row in table[1:] for cell in row}
    is_below = part[0][0].row > table[-1][0].row
    return is_below and all(cell.text in names for cell in cells)


def kind_of(table: Rows) -> Kind | None:
    """What a table's own header, or the labels down its side, say that it is."""
    side = [row[0].text for row in table[:_MAX_PARTS]]
    if sum("line" in found[0] for text in side if (found := labels.numbered(text))) >= 2:
        return "lines"
    for row in table[:4]:
        if kind := _header_kind(row):
            return "lines" if kind == "reels" and _holds_row_numbers(table) else kind
    return "reels" if sum(labels.reel_number(text) is not None for text in side) >= 2 else None


def _header_kind(row: Row) -> Kind | None:
    cells = texts(row[:200])
    if len(cells) < 2:
        return None
    if sum(labels.reel_number(text) is not None for text in cells) >= 2:
        return "pays" if labels.is_pay_column(cells[-1]) else "reels"
    if len(cells) > 3 and labels.is_index(cells[0]) and labels.counts_up(cells[1:]):
        return "reels"
    if any(map(labels.is_pay_column, cells)) and any(map(labels.is_count_column, cells)):
        return "pays"
    named = labels.is_symbol(cells[0]) or labels.is_code(cells[0])
    return "pays" if named and any(map(labels.count_key, cells[1:])) else None


def _holds_row_numbers(table: Rows) -> bool:
    titled = any("line" in text.casefold() for row in table[:3] for text in texts(row))
    last = table[-1][1:]
    return titled and all(len(cell.text) == 1 and cell.text.isdigit() for cell in last)


def _is_alike(table: Rows, named: Rows) -> bool:
    """Whether it goes on in the named table's columns, or is made of the same names."""
    corner, named_corner = table[0][0], named[0][0]
    if corner.column == named_corner.column and corner.row > named_corner.row:
        return True
    names = {cell.text for row in named for cell in filled(row)}
    cells = [cell for row in table for cell in filled(row)]
    own = [cell.text for cell in cells if not cell.is_number]
    if any(not cell.is_number for cell in filled(named[-1])):
        return 2 * sum(text in names for text in own) > len(cells)
    return 4 * len(own) < len(cells) and abs(len(table[0]) - len(named[0])) <= 1


def _is_note(part: Rows) -> bool:
    cells = [cell for row in part for cell in filled(row)]
    return len(cells) < 3 or all(labels.is_remark(cell.text) for cell in cells)


def _parts(rows: Rows, depth: int = 0) -> list[list[Row]]:
    """Cut at empty columns, and at empty rows above a new heading, for as long as that works."""
    rows = trimmed(rows)
    pieces = _side_by_side(rows)
    if len(pieces) == 1:
        pieces = _stacked(rows)
    if not 1 < len(pieces) <= _MAX_PARTS or depth > 4:
        return [rows]
    return [part for piece in pieces for part in _parts(piece, depth + 1)]


def _side_by_side(rows: Rows) -> list[list[Row]]:
    """A lone column of some length is no table: it is a reel or an index beside a spacer."""
    groups: list[list[Row]] = []
    for column in transposed(rows):
        if not groups or column[0].column > groups[-1][-1][0].column + 1:
            groups.append([])
        groups[-1].append(column)
    joined: list[list[Row]] = []
    joins_next = False
    for group in groups:
        is_strip = len(group) == 1 and 2 * len(filled(group[0])) >= min(len(rows), 6)
        is_strip = is_strip and not _is_note(group if len(rows) > 2 else [group[0] * 3])
        if joined and (is_strip or joins_next):
            joined[-1].extend(group)
        else:
            joined.append(group)
        joins_next = is_strip
    return [transposed(group) for group in joined]


def _stacked(rows: Rows) -> list[list[Row]]:
    pieces: list[list[Row]] = []
    has_data = False
    for band in bands(rows):
        if not pieces or (has_data and _starts_table(band, pieces[-1][-1])):
            pieces.append([])
            has_data = False
        pieces[-1].extend(band)
        has_data = has_data or (len(pieces[-1]) > 1 and _is_data(band[-1], pieces[-1][-2]))
    return pieces


def _is_data(row: Row, above: Row) -> bool:
    return len(filled(row)) > 1 and len(filled(above)) > 1 and not _header_kind(row)


def _starts_table(band: Rows, above: Row) -> bool:
    first = filled(band[0])
    is_title = len(first) == 1 and len(band) > 1 and len(filled(band[1])) > 1
    moved = not {cell.column for cell in first} & {cell.column for cell in filled(above)}
    return (is_title and not first[0].is_number) or moved or _header_kind(band[0]) is not None
