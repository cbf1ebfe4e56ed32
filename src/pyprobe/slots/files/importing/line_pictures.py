"""Paylines drawn as small grids, one below or beside another."""

from collections.abc import Iterator
from itertools import pairwise

from pyprobe.exact import shown
from pyprobe.slots.files.importing.regions import Rows, filled
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.tables import Cell, Grid
from pyprobe.tables.grid import Row

_ON = frozenset("Xx*×■●█#")
_OFF = frozenset("Oo.0-_·□○")

Marks = list[Cell]
"""One row of one or more pictures, as a cell a mark."""


def are_pictures(grid: Grid, source: TableSource, hints: Hints) -> bool:
    marked = [marks for row in grid.rows if (marks := _marks(row, ones=False))]
    drawn = sum(any(mark.text in _ON for mark in marks) for marks in marked)
    if drawn and 3 * len(marked) >= len(grid.rows):
        return True
    # Ones and zeros are row numbers too, unless every column of every block has a single 1.
    blocks = list(_blocks(grid.rows, hints, ones=True))
    if not blocks or any(len(block) < 2 or not _is_drawn(block) for block in blocks):
        return False
    if 2 * sum(map(len, blocks)) < len(grid.rows):
        return False
    if len(blocks) == 1 or len(blocks[0]) == 2:
        raise blocks[0][0][0].error(
            "the ones and zeros may be row numbers or pictures of lines; "
            f"give {source.either('layout', 'rows', 'pictures')}"
        )
    return True


def read_pictures(rows: Rows, source: TableSource, hints: Hints) -> tuple[list[list[int]], int]:
    """The lines, and the pictures' height."""
    ones = not any(m.text in _ON for row in rows for m in _marks(row, ones=False))
    blocks = list(_blocks(rows, hints, ones))
    if not blocks:
        raise rows[0][0].error("there are no pictures here: X or * on a line, O or . off it")
    height = max(hints.heights, default=len(blocks[0]))
    reels = hints.reels or len(blocks[0][0])
    for above, row in pairwise(rows[[row[0].row for row in rows].index(blocks[0][0][0].row) :]):
        if not _marks(above, ones) and not _marks(row, ones) and source.get("cells") is None:
            source.ask(
                filled(above)[0].error(
                    "these rows are no picture, but may be lines; draw them like the others, "
                    f"or name the pictures with {source.setting('cells')}"
                ),
                "they are passed over",
            )
            break
    lines = []
    for block in blocks:
        if len(block) != height:
            raise block[0][0].error(
                f"this picture is {len(block)} rows tall, but the window is {height}; "
                "draw every cell, with X or * on the line and O or . off it"
            )
        for marks in block:
            if len(marks) != len(block[0]) or len(marks) % reels:
                raise marks[0].error(
                    f"this row of a picture has {len(marks)} marks, for {reels} reels; "
                    "draw every cell, with X or * on the line and O or . off it"
                )
        places = [_row_of(column) for column in zip(*block, strict=True)]
        lines += [places[start : start + reels] for start in range(0, len(places), reels)]
    return lines, height


def _row_of(column: tuple[Cell, ...]) -> int:
    on = [row for row, mark in enumerate(column) if mark.text not in _OFF]
    if len(on) != 1:
        raise column[0].error(f"a line crosses each reel once, but this reel has {len(on)} marks")
    if column[on[0]].text not in _ON | {"1"}:
        raise column[on[0]].error(f"{shown(column[on[0]].text)} is no mark of a picture")
    return on[0]


def _is_drawn(block: list[Marks]) -> bool:
    if len({len(marks) for marks in block}) > 1:
        return False
    return all(sum(m.text == "1" for m in column) == 1 for column in zip(*block, strict=True))


def _blocks(rows: Rows, hints: Hints, ones: bool) -> Iterator[list[Marks]]:
    """Rows of marks that follow one another, cut at the window's height."""
    height = max(hints.heights, default=None)
    double_spaced = all(b[0].row > a[0].row + 1 for a, b in pairwise(rows))
    block: list[Marks] = []
    for row in rows:
        marks = _marks(row, ones)
        apart = bool(block) and row[0].row > block[-1][0].row + 1 + double_spaced
        if block and (not marks or len(block) == height or (apart and height is None)):
            yield block
            block = []
        if marks:
            block.append(marks)
    if block:
        yield block


def _marks(row: Row, ones: bool) -> Marks:
    """The row's marks, apart from labels; none if it is not mostly marks."""
    allowed = frozenset("01") if ones else _ON | _OFF
    marks: Marks = []
    others = 0
    for cell in filled(row):
        for word in cell.text.replace("|", " ").split():
            if allowed.issuperset(word):
                marks += [cell._replace(text=mark) for mark in word]
            else:
                others += 1
    if ones and others:
        return []
    is_rule = len({mark.text for mark in marks}) == 1 and marks[0].text in "-_#" and len(marks) > 12
    return marks if len(marks) > others and len(marks) > 1 and not is_rule else []
