"""The columns of a table of reels, and what their labels say of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.regions import (
    USUAL_PADDING,
    Rows,
    filled,
    listed,
    texts,
    transposed,
)
from pyprobe.slots.files.importing.source import TableSource
from pyprobe.tables.addresses import column_letters
from pyprobe.tables.grid import Row

NO_STOPS = ("", "-", "–")


class Column(NamedTuple):
    label: str
    cells: Row

    @property
    def letter(self) -> str:
        return column_letters(self.cells[0].column)

    @property
    def is_numeric(self) -> bool:
        """Whether it is mostly numbers; one slip of the keys should get its own message."""
        blanks = {*NO_STOPS, USUAL_PADDING}
        cells = [cell for cell in self.cells if cell.text not in blanks]
        others = (cell for cell in cells if not cell.is_number)
        return next(islice(others, len(cells) // 4, None), None) is None


def label_columns(header: Rows, body: Rows) -> list[Column]:
    """The columns that hold anything, each with its label from the most telling header row."""
    spaced = body[0][0].origin.separator == " "
    full = [i for i, column in enumerate(transposed(body)) if filled(column)]
    best: list[str] = [""] * len(body[0])
    for row in header:
        names = [cell.text for cell in row]
        if spaced:  # "Reel 1" was split in two.
            words = _rejoined(texts(row))
            places = dict(zip(full, words, strict=True)) if len(words) == len(full) else {}
            names = [places.get(place, "") for place in range(len(row))]
        if _telling(names) >= max(_telling(best), 1):
            best = names
    columns = [Column(best[i], cells) for i, cells in enumerate(transposed(body))]
    for column in columns:
        if not filled(column.cells) and labels.reel_number(column.label) is not None:
            raise column.cells[0].error(f"{shown(column.label)} has nothing below it")
    return [columns[i] for i in full]


def _rejoined(words: list[str]) -> list[str]:
    names: list[str] = []
    for word in words:
        if names and labels.is_reel_word(names[-1]) and word.isdigit():
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names


def _telling(names: Sequence[str]) -> int:
    plain = sum(labels.reel_number(name) is not None for name in names)
    numbers = [found for name in names if (found := labels.numbered(name))]
    short = len(numbers) if labels.counts_up([f"{word}{n}" for word, n in numbers]) else 0
    words = {name for name in names if labels.is_index(name) or labels.is_symbol(name)}
    return 2 * plain + short + len(words) + any(map(labels.may_be_weight, names))


def choose_reels(columns: list[Column], source: TableSource) -> tuple[list[Column], list[Column]]:
    """The reels in the order of their labels, and the columns that are something else."""
    numbers = [labels.reel_number(column.label) for column in columns]
    if sum(number is not None for number in numbers) < 2:
        short = [labels.numbered(column.label) for column in columns]
        words = Counter(found[0] for found in short if found).most_common(1)
        if not words or words[0][1] < 2:
            reels = [c for c in columns if not labels.is_total(c.label)] or columns
            return reels, [column for column in columns if column not in reels]
        numbers = [found[1] if found and found[0] == words[0][0] else None for found in short]
    named = sorted((n, i) for i, n in enumerate(numbers) if n is not None)
    reels = [columns[i] for _, i in named]
    order = [number for number, _ in named]
    skips = order != list(range(order[0], order[0] + len(order))) and source.get("cells") is None
    if skips or len(set(order)) < len(order):
        raise (
            reels[0]
            .cells[0]
            .error(
                f"the header numbers the reels {listed(map(str, order))}; "
                f"choose one set of reels with {source.setting('cells')}"
            )
        )
    others = [column for column, number in zip(columns, numbers, strict=True) if number is None]
    symbols = {cell.text for reel in reels for cell in reel.cells}
    for column in others:
        own = texts(column.cells)
        is_other = labels.is_total(column.label) or labels.may_be_weight(column.label)
        if 2 * sum(text in symbols for text in own) > len(own) and not is_other:
            raise column.cells[0].error(
                f"column {column.letter} looks like a reel, but is labelled {shown(column.label)}; "
                f"label it like the others, or leave it out with "
                f"{source.setting('skip_columns', source.skipping([column.letter]))}"
            )
    return reels, others
