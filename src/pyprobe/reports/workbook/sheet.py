"""A sheet as it is built: cells with styles, which may be filled in any order."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.reports.workbook.formulas import NotLive, Ref, Term

MAX_FORMULA = 8192
"""Excel's limit, in characters."""

EDITED, FAULTS = "Edited", "Faults"
"""The names of the cells that count the edited inputs and the faulty ones."""

Content = Term | str | Exact | float | None


class Styled(NamedTuple):
    content: Content
    style: str
    """Names from `styles.STYLES`, between spaces."""


class Chart(NamedTuple):
    title: str
    kind: str
    row: int
    categories: Sequence[Ref]
    series: Sequence[tuple[str, Sequence[Ref]]]
    x_title: str
    y_title: str
    logarithmic: bool = False


class Rule(NamedTuple):
    """What may be typed into a range: a number of at least 0."""

    first: Ref
    last: Ref
    whole: bool
    highest: int | None = None


class Highlight(NamedTuple):
    """A style for the cells of a range, for as long as they hold one of some symbols."""

    first: Ref
    last: Ref
    symbols: Sequence[str]
    style: str


class Sheet:
    def __init__(
        self, name: str, group: str, about: str = "", title: str = "", *, is_printed: bool = True
    ) -> None:
        self.name = name
        self.group = group
        """What its tab's color tells: "result", "input", "working" or "hidden"."""
        self.cells: dict[tuple[int, int], Styled] = {}
        self.paragraphs: dict[int, Styled] = {}
        """Rows of running text, which are as wide as the sheet or start after a label."""
        self.charts: list[Chart] = []
        self.rules: list[Rule] = []
        self.highlights: list[Highlight] = []
        self.headers: list[int] = []
        self.sections: list[int] = []
        """The rows before which a page may best end."""
        self.is_printed = is_printed and group != "working"
        self.printed_rows: int | None = None
        """None for all of them."""
        self.row = 0
        """The next free row."""
        self._prefix = f"'{name}'!"
        if group != "hidden":
            self.paragraph(title or name, "title")
        if about:
            self.paragraph(about)

    def put(self, row: int, column: int, cell: Content | Styled) -> Ref:
        content, style = cell if isinstance(cell, Styled) else (cell, "")
        value = content
        if isinstance(content, Term):
            value = content.value
            text = content.text.replace(self._prefix, "")
            if len(text) > MAX_FORMULA:
                raise NotLive(f"a formula would be longer than {MAX_FORMULA:,} characters")
            content = value if text.isdigit() else Term(text, value)
        if content is not None or style:
            self.cells[row, column] = Styled(content, style)
        return Ref(self.name, row, column, 0 if value is None else value)

    def add(self, *cells: Content | Styled) -> list[Ref]:
        """Fill the next row."""
        self.row += 1
        return [self.put(self.row - 1, column, cell) for column, cell in enumerate(cells)]

    def add_values(self, *cells: Styled) -> None:
        """As `add`, for the rows of a long list of values that no formula refers to."""
        self.cells.update(((self.row, column), cell) for column, cell in enumerate(cells))
        self.row += 1

    def next_cell(self, column: int, value: object) -> Ref:
        """A cell of the row that is about to be added."""
        return Ref(self.name, self.row, column, value)

    def paragraph(self, text: str | Term, style: str = "note") -> None:
        self.paragraphs[self.row] = Styled(text, style)
        self.row += 1

    def line(self, label: str, text: str, style: str) -> None:
        """A label, and text that runs across the rest of the sheet."""
        self.paragraphs[self.row] = Styled(text, f"wrap {style}")
        self.add(Styled(label, "wrap"))

    def heading(self, text: str, note: str = "") -> None:
        self.sections.append(self.row)
        self.row += 1
        if text:
            self.paragraph(text, "heading")
        if note:
            self.paragraph(note)

    def header(self, *labels: str, left: Iterable[int] = (0,)) -> list[Ref]:
        """The first row of a table. The columns in `left` hold words."""
        self.headers.append(self.row)
        words = set(left)
        return self.add(
            *(Styled(x, "header" if at in words else "header right") for at, x in enumerate(labels))
        )


def styled(style: str, contents: Iterable[Content]) -> list[Styled]:
    return [Styled(content, style) for content in contents]


def nth_name(name: str, index: int) -> str:
    return f"{name} {index + 1}" if index else name


def numbered(word: str, count: int, start: int = 1) -> list[str]:
    return [f"{word} {number}" for number in range(start, start + count)]
