"""Blocks on a terminal. Users' text is never read as markup or as control codes."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from pyprobe.reports.document import Block, Facts, Heading, Paragraph, Table


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def show(blocks: Iterable[Block]) -> None:
    console = Console()
    for index, block in enumerate(blocks):
        if index:
            console.out()
        match block:
            case Heading(text):
                console.print(Text(printable(text), "bold"))
            case Paragraph(text):
                console.print(Text(printable(text)))
            case Facts(title, rows):
                _show_rows(console, title, rows, left=(0, 1), headed=False)
            case Table(title, columns, rows, note, left):
                _show_rows(console, title, [columns, *rows], left, headed=True)
                if note:
                    console.print(Text(printable(note), "dim"))


def _show_rows(
    console: Console, title: str, rows: Iterable[Iterable[str]], left: Iterable[int], headed: bool
) -> None:
    # Not rich's Table, which shortens numbers to fit and is slow on thousands of rows.
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lefts = set(left)

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index in lefts else gap + cell

    lines = ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells]
    if headed:
        lines.insert(1, "  ".join("-" * width for width in widths))
    if title:
        console.print(Text(printable(title), "bold"))
    console.file.write("".join(f"{line}\n" for line in lines))
