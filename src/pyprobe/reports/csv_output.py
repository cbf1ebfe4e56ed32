"""Tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction
from sys import float_info

from pyprobe.exact import Exact, exact_text
from pyprobe.reports.numbers import significant

Cell = str | Exact | float | None

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Whole numbers are written in full, and fractions as decimals, since 1/6 opens as a date.

    Give a fraction's numerator and denominator columns of their own to keep it exact.
    """
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_text, columns))
    writer.writerows(map(_text, row) for row in rows)
    return buffer.getvalue()


def _text(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return "'" + cell if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
    if isinstance(cell, float):
        return repr(float(cell))
    if isinstance(cell, Fraction) and cell.denominator != 1:
        fits_a_float = float_info.min <= abs(cell) <= float_info.max
        return repr(float(cell)) if fits_a_float else significant(cell, 17)
    return exact_text(cell)
