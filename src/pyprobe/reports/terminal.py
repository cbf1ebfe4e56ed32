"""Blocks on a terminal. Users' text is never read as markup or as control codes."""

import os
import shutil
import textwrap
from collections.abc import Iterable

import click
from rich.cells import cell_len

from pyprobe.reports.document import Block, Facts, Heading, Paragraph, Table


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def show(blocks: Iterable[Block]) -> None:
    for index, block in enumerate(blocks):
        if index:
            click.echo()
        match block:
            case Heading(text):
                _show_text(text, bold=True)
            case Paragraph(text):
                _show_text(text)
            case Facts(title, rows):
                _show_rows(title, rows, left=(0, 1), headed=False)
            case Table(title, columns, rows, note, left):
                _show_rows(title, [columns, *rows], left, headed=True)
                if note:
                    _show_text(note, dim=True)


def _show_text(text: str, bold: bool | None = None, dim: bool | None = None) -> None:
    # Not rich's Console, which takes longer to load than a game takes to count.
    width = shutil.get_terminal_size().columns
    lines = textwrap.fill(printable(text), width, break_long_words=False, break_on_hyphens=False)
    is_styled = (bold or dim) and os.environ.get("TERM") != "dumb"
    click.echo(click.style(lines, bold=bold, dim=dim) if is_styled else lines)


def _show_rows(
    title: str, rows: Iterable[Iterable[str]], left: Iterable[int], headed: bool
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
        _show_text(title, bold=True)
    click.echo("".join(f"{line}\n" for line in lines), nl=False)
