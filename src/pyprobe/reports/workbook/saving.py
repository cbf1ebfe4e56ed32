"""Sheets as an xlsx file, sized to be read and printed."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from math import ceil
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from pyprobe.progress import Progress
from pyprobe.reports.numbers import Numeral, significant
from pyprobe.reports.workbook import styles
from pyprobe.reports.workbook.formulas import Ref, Term
from pyprobe.reports.workbook.numerals import number_format, percent_format
from pyprobe.reports.workbook.printing import ROW_POINTS, PageText, set_up_page
from pyprobe.reports.workbook.sheet import EDITED, FAULTS, Chart, Content, Highlight, Sheet, Styled

_NARROWEST, _WIDEST, _PAGE = 7, 60, 100
"""In characters: a column, and a page upright."""
_LINE = 13.5
"""The height of a line of text, in points."""
_LONGEST_TEXT = 32_767
_LONGEST_LITERAL, _MOST_LITERALS = 120, 40
"""Of the names in a formula, whose length has a limit."""
_TALLEST_ROW = 409
_ONE_IN_TINY = 10**7
_CELLS_A_TICK = 4096
_DECIMALS = {"odds": 3, "decimal": 7, "percent": 8, "chance": 10}
_UNSAFE_IN_RESULT = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)|^#")
"""What XML cannot hold, what looks like an escape, and the start of an error such as #N/A."""


def save(
    sheets: Sequence[Sheet],
    names: Mapping[str, Ref],
    text: PageText,
    path: Path,
    progress: Progress | None = None,
) -> None:
    contents = io.BytesIO()  # A zip file that fails on disk fails again when it is collected.
    book = xlsxwriter.Workbook(
        contents, {"in_memory": True, "default_format_properties": styles.FONT}
    )
    title = "".join(filter(str.isprintable, text.title))
    book.set_properties({"title": title, "author": "pyprobe"})
    for name, cell in names.items():
        place = xlsxwriter.utility.xl_rowcol_to_cell(cell.row, cell.column, True, True)
        book.define_name(name, f"='{cell.sheet}'!{place}")
    # Each cell is handed over, and later turned into XML. Packing takes the rest.
    writer = _Writer(book, text, _ticker(progress, 2.3 * sum(len(s.cells) for s in sheets)))
    for sheet in sheets:
        writer.write(sheet)
    book.close()
    path.write_bytes(contents.getbuffer())


def _ticker(progress: Progress | None, steps: float) -> Callable[[], None] | None:
    if progress is None:
        return None
    done = count(1)

    def tick() -> None:
        if (step := next(done)) % _CELLS_A_TICK == 0:
            progress(min(1.0, step / steps))

    return tick


class _WatchedSheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter tells no progress while it closes a workbook, which takes half of the time."""

    tick: Callable[[], None]

    def _write_cell(self, *arguments: Any) -> None:
        self.tick()
        super()._write_cell(*arguments)


class _Writer:
    def __init__(self, book: Any, text: PageText, tick: Callable[[], None] | None) -> None:
        self._book, self._text, self._tick = book, text, tick
        self._formats: dict[tuple[str, str, bool], Any] = {}
        self._stale = book.add_format(styles.STALE)
        self._alert = book.add_format(styles.ALERT)

    def write(self, sheet: Sheet) -> None:
        tick = self._tick
        page = self._book.add_worksheet(sheet.name, _WatchedSheet if tick else None)
        page.tick = tick
        widths: dict[int, int] = {}
        wrapped, computed, spilling = [], [], []
        for (row, column), (content, style) in sheet.cells.items():
            value = content.value if isinstance(content, Term) else content
            width, style, digits = _measured(value, style)
            self._cell(page, row, column, content, self._format(style, True, digits))
            if width > widths.get(column, 0):
                widths[column] = width
            if "header" in style or "wrap" in style:
                wrapped.append((row, column, len(str(value))))
            if "spill" in style and value:
                spilling.append((column, len(str(value))))
            if "computed" in style:
                computed.append((row, column))
            if tick:
                tick()
        if sheet.group == "hidden":
            page.hide()
            return
        # Text spills into the empty cells beside it, but not past the edge of the paper.
        edge = max([*widths, *(column for column, _ in spilling)], default=0)
        widths[edge] = max([widths.get(edge, 0), *(n for column, n in spilling if column == edge)])
        columns = _column_widths(widths)
        for column, width in enumerate(columns):
            page.set_column(column, column, width)
        heights: dict[int, float] = {}
        for row, column, length in wrapped:
            if (lines := _lines(length, columns[column] - 1)) > 1 or row in sheet.headers:
                heights[row] = max(heights.get(row, 0), lines * _LINE + 4)
        for row, paragraph in sheet.paragraphs.items():
            first = int((row, 0) in sheet.cells)
            height = self._paragraph(page, row, first, paragraph, columns)
            heights[row] = max(heights.get(row, 0), height)
            computed += [(row, first)] * ("computed" in paragraph.style)
        page.set_default_row(ROW_POINTS)
        for row, height in heights.items():
            page.set_row(row, min(_TALLEST_ROW, height))
        self._flag_stale(page, computed)
        for highlight in sheet.highlights:
            self._highlight(page, highlight)
        for rule in sheet.rules:
            limits = {"criteria": ">=", "value": 0}
            if rule.highest is not None:
                limits = {"criteria": "between", "minimum": 0, "maximum": rule.highest}
            corners = rule.first.row, rule.first.column, rule.last.row, rule.last.column
            page.data_validation(
                *corners, {"validate": "integer" if rule.whole else "decimal", **limits}
            )
        for chart in sheet.charts:
            page.insert_chart(chart.row, 0, self._chart(chart, sum(columns)))
        page.hide_gridlines(2)
        page.set_tab_color(styles.TABS[sheet.group])
        hints = "number_stored_as_text", "formula_differs", "formula_range"
        page.ignore_errors(dict.fromkeys(hints, "A1:XFD1048576"))
        set_up_page(page, sheet, columns, heights, self._text)

    def _format(self, style: str, in_table: bool, digits: str = "") -> Any:
        """`digits` is a number format, in place of the style's own."""
        if (key := (style, digits, in_table)) not in self._formats:
            look = styles.BASE | styles.CELL if in_table else dict(styles.BASE)
            for name in style.split():
                look.update(styles.STYLES[name])
            self._formats[key] = self._book.add_format(
                look | {"num_format": digits} if digits else look
            )
        return self._formats[key]

    def _cell(self, page: Any, row: int, column: int, content: Content, look: Any) -> None:
        if isinstance(content, Term):
            value = content.value
            result = _escaped_result(value) if isinstance(value, str) else float(value)
            page.write_formula(row, column, content.text, look, result)
        elif content is None:
            page.write_blank(row, column, None, look)
        elif isinstance(content, Numeral):
            page.write_number(row, column, float(content.value), look)
        elif not isinstance(content, str):
            if abs(int(content)) < 1e307:
                page.write_number(row, column, float(content), look)
            else:
                page.write_string(row, column, significant(content), look)
        elif content.startswith("<r>"):
            # XlsxWriter would copy such a string into the file as markup.
            page.write_rich_string(row, column, "<", "r", content[2:_LONGEST_TEXT], look)
        else:
            page.write_string(row, column, content[:_LONGEST_TEXT], look)

    def _paragraph(
        self, page: Any, row: int, first: int, paragraph: Styled, columns: list[int]
    ) -> float:
        """Gives the height that it needs."""
        content, style = paragraph
        look = self._format(f"left {style}" if first else style, bool(first))
        last = next(at for at in range(len(columns)) if sum(columns[: at + 1]) >= _PAGE)
        height: float = 28 if style == "title" else 20
        if style not in ("title", "heading"):
            if last > first:
                page.merge_range(row, first, row, last, "", look)
            text = content.value if isinstance(content, Term) else str(content)
            lines = _lines(len(text), int(sum(columns[first : max(first, last) + 1]) * 1.05))
            height = max(lines, 1 + ("status" in style)) * _LINE + 1
        self._cell(page, row, first, content, look)
        if "status" in style:
            changed = {"type": "formula", "criteria": f"={FAULTS if 'live' in style else EDITED}>0"}
            page.conditional_format(row, 0, row, last, changed | {"format": self._alert})
        return height

    def _highlight(self, page: Any, highlight: Highlight) -> None:
        first, last, symbols, style = highlight
        cell = xlsxwriter.utility.xl_rowcol_to_cell(first.row, first.column)
        names = [s.replace('"', '""') for s in symbols if s.isprintable()]
        tests = [f'EXACT({cell},"{name}")' for name in names if len(name) <= _LONGEST_LITERAL]
        look = self._book.add_format(styles.STYLES[style])
        for at in range(0, len(tests), _MOST_LITERALS):
            formula = f"=OR({','.join(tests[at : at + _MOST_LITERALS])})"
            rule = {"type": "formula", "criteria": formula, "format": look}
            page.conditional_format(first.row, first.column, last.row, last.column, rule)

    def _flag_stale(self, page: Any, cells: list[tuple[int, int]]) -> None:
        runs: list[list[int]] = []
        for column, row in sorted((column, row) for row, column in cells):
            if runs and runs[-1][2:] == [row - 1, column]:
                runs[-1][2] = row
            else:
                runs.append([row, column, row, column])
        if runs:
            ranges = " ".join(xlsxwriter.utility.xl_range(*run) for run in runs)
            rule = {"type": "formula", "criteria": f"={EDITED}>0", "format": self._stale}
            page.conditional_format(*runs[0], rule | {"multi_range": ranges})

    def _chart(self, chart: Chart, width: int) -> Any:
        def cells(refs: Sequence[Ref]) -> list[object]:
            return [refs[0].sheet, refs[0].row, refs[0].column, refs[-1].row, refs[-1].column]

        drawn = self._book.add_chart({"type": chart.kind})
        for index, (name, values) in enumerate(chart.series):
            series = {"name": name, "categories": cells(chart.categories), "values": cells(values)}
            color = {"color": styles.INK if index % 2 else styles.ACCENT}
            drawn.add_series(
                series | ({"fill": color, "gap": 40} if chart.kind == "column" else {"line": color})
            )
        font = {"name": "Arial", "size": 9, "bold": False}
        fonts = {"name_font": font, "num_font": font}
        grid = {"visible": True, "line": {"color": "#E5E7EB"}}
        y_axis: dict[str, object] = {
            "name": chart.y_title,
            "major_gridlines": grid,
            "num_format": "0%",
            **fonts,
        }
        x_axis = {"name": chart.x_title, "label_position": "low", **fonts}
        if chart.logarithmic:
            y_axis |= {"log_base": 10, "num_format": "0.##########%", "crossing": "min", "max": 1}
        drawn.set_title({"name": chart.title, "name_font": font | {"size": 11, "bold": True}})
        drawn.set_x_axis(x_axis)
        drawn.set_y_axis(y_axis)
        drawn.set_legend({"none": len(chart.series) == 1, "position": "bottom", "font": font})
        drawn.set_size({"width": 7 * min(width, _PAGE + 10), "height": 270})
        return drawn


def _escaped_result(text: str) -> str:
    """XlsxWriter escapes the text of plain cells, but not that of a formula's stored value."""
    return _UNSAFE_IN_RESULT.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _measured(value: Any, style: str) -> tuple[int, str, str]:
    """The characters that a cell needs, and the style and number format that suit its value."""
    if isinstance(value, Numeral):
        digits = number_format(value)
        width = max(len(value.before) + len(value.digits), len(digits) * digits.startswith("0."))
        return width + 1, f"right {style}", digits
    if value is None:
        return 0, f"right {style}", ""
    if isinstance(value, str):
        return *_measured_text(value, style), ""
    # Whole numbers compare many times as fast as fractions do.
    above, below = value.as_integer_ratio()
    is_tiny = 0 < above * _ONE_IN_TINY < below
    if is_tiny and ("percent" in style or "chance" in style) and "quiet" not in style:
        digits = percent_format(value)
        return len(digits), f"right {style}", digits
    if is_tiny and "computed" in style:
        return 9, f"right {style} tiny", ""
    return *_measured_number(value, abs(above) // below, style), ""


def _measured_text(value: str, style: str) -> tuple[int, str]:
    if "header" in style:
        longest = max(map(len, value.split()), default=0)
        return max(longest + 1, min(len(value) // 2 + 3, 16)), f"left {style}"
    if "spill" in style:
        return 0, f"left {style}"
    side = "right" if "odds" in style else "left"
    return len(value) + len(value) // 8, f"{side} {style}"


def _measured_number(value: Any, size: int, style: str) -> tuple[int, str]:
    """`size` is the whole part, without its sign."""
    if size >= styles.WIDEST_NUMBER:
        return 12, f"right {style} huge"
    digits = len(f"{int(value):,}")
    for name in style.split():
        if name in _DECIMALS:
            return digits + _DECIMALS[name], f"right {style}"
    if isinstance(value, int) and "general" not in style:
        return digits + (digits > 6), f"right whole {style}"
    if value * 10_000 != int(value * 10_000) and "input" not in style:
        return digits + _DECIMALS["decimal"], f"right {style} decimal"
    return digits if value == int(value) else 11, f"right {style}"


def _column_widths(widths: Mapping[int, int]) -> list[int]:
    """Wide enough together for the paragraphs that run across them."""
    number = max(widths, default=0) + 1
    columns = [min(max(widths.get(at, 0) + 2, _NARROWEST), _WIDEST) for at in range(number)]
    if (short := _PAGE - sum(columns)) > 0:
        columns.append(short)
    return columns


def _lines(length: int, width: int) -> int:
    return 1 if length <= width else ceil(length * 1.1 / width)
