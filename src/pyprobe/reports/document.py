"""What a report says, apart from where it is shown: a list of blocks of plain text."""

from collections.abc import Sequence
from typing import NamedTuple


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Facts(NamedTuple):
    """Labelled values, one a line."""

    title: str
    rows: Sequence[tuple[str, str]]


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    left: Sequence[int] = (0,)
    """The columns that hold words; the others hold numbers, and align right."""


Block = Heading | Paragraph | Facts | Table
