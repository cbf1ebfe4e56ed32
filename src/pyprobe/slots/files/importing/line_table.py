"""Reading paylines, written as row numbers or drawn as pictures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.labelled_columns import choose_reels, label_columns
from pyprobe.slots.files.importing.line_pictures import are_pictures, read_pictures
from pyprobe.slots.files.importing.reel_header import given_header
from pyprobe.slots.files.importing.regions import (
    Rows,
    filled,
    find_table,
    listed,
    rows_fact,
    texts,
    transposed,
    trimmed,
    without_footer,
)
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.tables import Cell, Grid
from pyprobe.tables.addresses import column_letters
from pyprobe.tables.grid import Row, unmerged

_LABEL = re.compile(
    r"(?:(?:pay ?)?line|l|#|no\.?)[ _#]*[0-9]+[.:=)]?|[0-9]+ ?[:=)]|[0-9]+\.(?= |$)", re.I
)
_LINE_HEADING = re.compile(r"(?:(?:pay ?|win ?)?line|l)[ _#]*[0-9]+", re.I)
_LIST_MARKS = re.compile(r"[\s,;|\[\](){}]+|(?<=[0-9])[-–](?=[0-9])")


class Lines(NamedTuple):
    lines: list[list[int]]
    height: int
    """The window's height as far as the file shows it."""


def read_lines(grid: Grid, source: TableSource, hints: Hints) -> ReadTable[Lines]:
    layout = source.get("layout")
    if layout == "pictures" or (layout is None and are_pictures(grid, source, hints)):
        rows = grid.rows[given_header(grid.rows, source) :]
        lines, height = read_pictures(rows, source, hints)
        facts = {"Layout": f"pictures, {height} rows tall"}
    else:
        table, facts = find_table(grid, source, _may_be_lines)
        cells, found = _numbered_lines(table, source, hints)
        first = _first_row(cells, source, hints)
        lines = [[int(cell.text) - first for cell in line] for line in cells]
        height = max(map(max, lines)) + 1
        facts |= found | {"Top row": f"numbered {first}"}
    facts["Lines"] = (
        f"{len(lines)}; from 0 at the top, the first is {lines[0]}, the last {lines[-1]}"
    )
    return ReadTable(Lines(lines, height), facts)


def _may_be_lines(table: Rows) -> bool:
    return all(cell.text.isdigit() and len(cell.text) < 3 for cell in filled(table[-1])[1:])


def _numbered_lines(
    table: Rows, source: TableSource, hints: Hints
) -> tuple[list[Row], dict[str, str]]:
    rows, footer = without_footer(table, source, ())
    rows, remarks = _without_remarks(rows, hints)
    count = given_header(rows, source)
    if count is None:
        count = next((n for n, row in enumerate(rows) if _is_data(row, hints)), None)
    if count is None:
        raise rows[0][0].error("there are no lines here: neither row numbers nor pictures")
    if source.get("header_rows") is None:
        _ask_about_header(rows[:count], rows[count], source, hints)
    rows[count:] = unmerged(rows[count:])
    headed = _headed_as_lines(rows[:count])
    heads_reels = any(sum(map(labels.is_reel, texts(row))) > 1 for row in rows[:count])
    across = source.get("layout") == "columns" or (
        source.get("layout") is None
        and (bool(headed) or (not heads_reels and _stand_in_columns(rows[count:], hints)))
    )
    header, body = list(rows[:count]), trimmed(rows[count:])
    labelled = None if across or source.get("index") is not None else _labelled(rows, count, source)
    if labelled:
        body = labelled
    if across:
        body = _line_columns(transposed(body), headed, source, hints)
    lines = [line for row in body if (line := _numbers(row, hints))]
    if not lines:
        raise rows[0][0].error("there are no lines here: neither row numbers nor pictures")
    if (
        source.get("header_rows") is None
        and not (across or labelled)
        and _numbers_reels(lines, source, hints)
    ):
        header.append(body[0])
        del lines[0]
    index = not labelled and _has_index(lines, source, hints)
    lines = [line[index:] for line in lines]
    _check(lines, rows[count][0], source, hints)
    facts = {"Layout": f"a {'column' if across else 'row'} a line", "Header": rows_fact(header)}
    facts["Line numbers"] = "yes" if index or _LABEL.match(" ".join(texts(body[-1]))) else "none"
    if labelled:
        del facts["Line numbers"]
        facts["Reel columns"] = listed(column_letters(cell.column) for cell in labelled[0])
    if remarks:
        facts["Columns not read"] = listed(remarks)
    return lines, facts | ({"Footer": rows_fact(footer)} if footer else {})


def _without_remarks(rows: list[Row], hints: Hints) -> tuple[list[Row], list[str]]:
    """The rows without the last columns if those hold only words, and the columns' letters."""

    def holds_rows(cell: Cell) -> bool:
        values = texts(_numbers((cell,), hints))
        return bool(values) and all(value.lstrip("-").isdigit() for value in values)

    columns = transposed(rows)
    width = max((n for n, c in enumerate(columns, 1) if any(map(holds_rows, c))), default=0)
    is_reel = any(labels.is_reel(cell.text) for column in columns[width:] for cell in column)
    if is_reel or not all(filled(row[:width]) for row in rows):
        return rows, []
    remarks = [column_letters(column[0].column) for column in columns[width:]]
    return [row[:width] for row in rows], remarks


def _ask_about_header(header: Rows, first_line: Row, source: TableSource, hints: Hints) -> None:
    """A first line with a slip in it, or with a long remark, looks like a header."""
    for row in header:
        numbers = [cell.text for cell in row if cell.is_number]
        is_full = len(filled(row)) >= len(filled(first_line))
        if is_full and numbers and not (len(numbers) > 1 and labels.counts_up(numbers)):
            if row[0].origin.separator == " " and len(numbers) < (hints.reels or 3) - 1:
                continue
            source.ask(
                filled(row)[0].error(
                    f"the row {shown(' '.join(texts(row)))} may be a header or a line; give "
                    f"{source.setting('header_rows', len(header))} if it is a header, "
                    f"or else correct it"
                ),
                "it is passed over",
            )


def _line_columns(columns: Rows, headed: set[int], source: TableSource, hints: Hints) -> list[Row]:
    lines = [c for c in columns if (c[0].column in headed if headed else _is_data(c, hints))]
    others = [c for c in columns[1:] if c not in lines and any(cell.is_number for cell in c)]
    _ask_about_columns(others, "a line", source)
    return lines


def _ask_about_columns(columns: Rows, what: str, source: TableSource) -> None:
    if letters := [column_letters(column[0].column) for column in columns]:
        source.ask(
            filled(columns[0])[0].error(
                f"column {letters[0]} holds numbers, and may be {what}; write it like the others, "
                f"or give {source.setting('skip_columns', source.skipping(letters))}"
            ),
            "it is left out",
        )


def _labelled(rows: Rows, count: int, source: TableSource) -> list[Row] | None:
    """The cells of the columns that the header labels as reels, if it does."""
    columns = label_columns(rows[:count], rows[count:])
    if sum(labels.reel_number(column.label) is not None for column in columns) < 2:
        return None
    named = [column for column in columns if labels.reel_number(column.label) is not None]
    others = [
        column.cells
        for column in columns[1:]
        if column not in named and column.is_numeric
        if not (labels.is_index(column.label) or labels.counts_up(texts(column.cells)))
    ]
    _ask_about_columns(others, "a reel", source)
    return transposed([column.cells for column in choose_reels(named, source)[0]])


def _numbers(row: Row, hints: Hints) -> Row:
    """The row's values, without a label such as `Line 1:`, and with lists in one cell spread."""
    cells = filled(row)
    for length in (3, 2, 1):
        joined = " ".join(texts(cells[:length]))
        label = _LABEL.match(joined)
        if (
            label
            and label.end() > len(" ".join(texts(cells[: length - 1])))
            and cells[length - 1 :]
        ):
            cells = [
                cells[length - 1]._replace(text=joined[label.end() :].lstrip(" =:")),
                *cells[length:],
            ]
            break
    spread = [
        cell if part == cell.text else cell._replace(text=part)
        for cell in cells
        for part in ([cell.text] if cell.fault else _LIST_MARKS.split(cell.text))
        if part
    ]
    if 0 < len(spread) <= 2 and len(spread[-1].text) == hints.reels and spread[-1].text.isdigit():
        spread[-1:] = [spread[-1]._replace(text=digit) for digit in spread[-1].text]
    return tuple(spread)


def _is_data(row: Row, hints: Hints) -> bool:
    values = _numbers(row, hints)
    names = texts(row)
    if not values or (labels.is_index(names[0]) and not _LABEL.match(" ".join(names[:2]))):
        return False
    if labels.is_index(names[0]) and labels.counts_up(names[1:]) and len(names) > 3:
        return False
    numbers = sum(cell.is_number for cell in values)
    return 3 * numbers >= 2 * len(values) and numbers >= min(2, hints.reels or 2)


def _headed_as_lines(header: Rows) -> set[int]:
    """The columns under labels such as `Line 2`, if there are several."""
    for row in reversed(header):
        columns = {cell.column for cell in row if _LINE_HEADING.fullmatch(cell.text)}
        if len(columns) > 1:
            return columns
    return set()


def _stand_in_columns(rows: Rows, hints: Hints) -> bool:
    if len(rows) > 1 and all(labels.reel_number(row[0].text) is not None for row in rows[1:]):
        return True
    if hints.reels is None or len(_numbers(rows[-1], hints)) in (hints.reels, hints.reels + 1):
        return False
    return len(rows) in (hints.reels, hints.reels + 1) and len(rows[-1]) > hints.reels + 1


def _numbers_reels(lines: Sequence[Row], source: TableSource, hints: Hints) -> bool:
    """Whether the first row only numbers the reels, as 1 2 3 4 5."""
    first = texts(lines[0])
    if len(lines) < 2 or not "".join(first).isdecimal() or not labels.counts_up(first):
        return False
    values = {cell.text for line in lines[1:] for cell in line[-(hints.reels or len(first)) :]}
    highest = max(hints.heights, default=None)
    if len(first) < len(lines[1]) or (
        first[-1] not in values and (highest is None or int(first[-1]) > highest - ("0" in values))
    ):
        return len(first) > 3 or highest is not None or len(first) < len(lines[1])
    if any(texts(line) == first for line in lines[1:]):
        raise lines[0][0].error(
            f"the row {shown(' '.join(first))} may be a header or a line, and stands below again; "
            f"give {source.either('header_rows', 1, 0)}"
        )
    return False


def _has_index(lines: Sequence[Row], source: TableSource, hints: Hints) -> bool:
    given: bool | None = source.get("index")
    if given is not None:
        return given
    firsts = [line[0].text for line in lines]
    if hints.reels is not None and len(lines[0]) == hints.reels + 1:
        is_index = len(set(firsts)) == len(firsts)
        numbers = [int(text) for text in firsts if text.isdecimal() and len(text) < 5]
        if (
            is_index
            and numbers != sorted(numbers)
            and max(numbers) <= max(hints.heights, default=0)
        ):
            source.ask(
                lines[0][0].error(
                    f"the lines have {len(lines[0])} numbers for {hints.reels} reels; give "
                    f"{source.setting('index', True)} if the first only numbers the line"
                ),
                "it is left out",
            )
        return is_index
    return len(lines) > max(hints.heights, default=4) and labels.counts_up(firsts)


def _check(lines: Sequence[Row], start: Cell, source: TableSource, hints: Hints) -> None:
    reels = hints.reels or len(lines[0]) or 1
    for line in lines:
        for cell in line:
            if not (cell.name().isascii() and cell.text.isdigit() and len(cell.text) < 5):
                raise cell.error(f"a line's row must be 0, 1, 2 and so on, not {shown(cell.text)}")
        if len(line) != reels:
            raise (line[0] if line else start).error(
                f"this line has {len(line)} rows, but the game has {reels} reels; see "
                f"{source.setting('index')} and {source.setting('cells')}"
            )


def _first_row(lines: Sequence[Row], source: TableSource, hints: Hints) -> int:
    reels = len(lines[0])
    heights = hints.heights if len(hints.heights) == reels else hints.heights[:1] * reels
    cells = [cell for line in lines for cell in line]
    first: int | None = source.get("first_row")
    if first is None and any(int(cell.text) == 0 for cell in cells):
        first = 0
    if first is None and any(
        int(c.text) >= h for line in lines for c, h in zip(line, heights, strict=False)
    ):
        first = 1
    if first is None:
        last = f"the window's height, {max(heights)}" if heights else "a known height"
        rows = "" if heights else ", or the height with --rows"
        raise cells[0].error(
            f"the lines use neither 0 nor {last}, so the top row may be 0 or 1; "
            f"give {source.either('first_row', 0, 1)}{rows}"
        )
    for line in lines:
        for cell, height in zip(line, heights or [10**4] * reels, strict=True):
            if not first <= int(cell.text) < first + height:
                window = f"{first} to {first + height - 1}" if heights else f"from {first}"
                raise cell.error(
                    f"row {cell.text} is outside the window, whose rows are {window}; check "
                    f"{'--rows' if source.from_flags else 'rows'} and {source.setting('first_row')}"
                )
    return first
