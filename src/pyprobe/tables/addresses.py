"""Cell addresses and ranges as spreadsheets write them. Rows and columns count from 0."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import shown

_CORNER = re.compile(r"([A-Z]{0,4})([1-9][0-9]{0,8})?")


class Area(NamedTuple):
    rows: range = range(sys.maxsize)
    columns: range = range(sys.maxsize)


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    if not (len(letters) <= 4 and letters.isascii() and letters.isalpha() and letters.isupper()):
        raise ValueError(f"{shown(letters)} is not a column")
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def parse_area(text: str | None) -> Area:
    """Read `B2:F40`, `B2:F` (down to the end), `B:F`, `2:40` or one cell."""
    if text is None:
        return Area()
    parts = text.replace("$", "").upper().split(":")
    first, last = (_CORNER.fullmatch(part.strip()) for part in (parts[0], parts[-1]))
    if len(parts) <= 2 and first and last and first[0] and last[0]:
        area = Area(
            range(int(first[2] or 1) - 1, int(last[2] or sys.maxsize)),
            range(
                column_number(first[1] or "A"),
                column_number(last[1]) + 1 if last[1] else sys.maxsize,
            ),
        )
        if area.rows and area.columns:
            return area
    raise InputError(
        f"{shown(text)} is not a range of cells; write it from top left to bottom right, "
        "as B2:F40, B2:F or B:F"
    )
