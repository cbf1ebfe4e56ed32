"""Reels that stand in columns: strips, or symbol counts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pyprobe.exact import shown
from pyprobe.slots.importing import labels
from pyprobe.slots.importing.reel_header import split_header
from pyprobe.slots.importing.regions import (
    Rows,
    bands,
    filled,
    is_double_spaced,
    listed,
    rows_fact,
    span,
    texts,
    transposed,
    without_footer,
)
from pyprobe.slots.importing.source import Hints, Reading, Source
from pyprobe.slots.importing.stops import Reels, to_reels, without_padding
from pyprobe.tables import Cell
from pyprobe.tables.addresses import column_letters
from pyprobe.tables.grid import Row

_NO_STOPS = ("", "-", "–")
_SHORTEST_SET = 8


class _Column(NamedTuple):
    label: str
    cells: Row

    @property
    def letter(self) -> str:
        return column_letters(self.cells[0].column)


def read_columns(rows: Rows, source: Source, hints: Hints) -> Reading[Reels]:
    header, body = split_header(rows, source, hints)
    body, footer = _without_lengths(*without_footer(body, hints.symbols))
    columns = _label_columns(header, body)
    facts = {"Header": rows_fact(header)} | ({"Footer": rows_fact(footer)} if footer else {})
    if _is_count_table(columns, source, hints):
        counts = _read_counts(columns, source, hints)
        return Reading(counts.value, counts.facts | facts)
    index, columns = _split_index(columns, source, hints)
    if not index and not header and source.get("range") is None:
        _refuse_stacked_sets(body, source)
    weights = [column for column in columns if labels.is_weight(column.label)]
    reels, unread = _reel_columns([c for c in columns if not labels.is_weight(c.label)], source)
    strips = without_padding([column.cells for column in reels], source, hints)
    value = to_reels(strips, source, hints)
    facts = {"Layout": f"a column a reel ({listed(c.letter for c in reels)})"} | facts
    facts["Index column"] = listed(column.letter for column in index) or "none"
    if weights:
        value = Reels(value.reels, _read_weights(weights, strips))
        facts["Weights"] = f"columns {listed(column.letter for column in weights)}"
    if unread:
        facts["Columns not read"] = listed(f"{c.letter} {shown(c.label)}" for c in unread)
    return Reading(value, facts)


def _without_lengths(body: list[Row], footer: list[Row]) -> tuple[list[Row], list[Row]]:
    """Move to the footer a last row that only gives each column's length."""
    columns = [texts(column) for column in transposed(body) if column[-1].text]
    if len(columns) > 1 and len(body) > 1 and all(map(_ends_in_its_length, columns)):
        return body[:-1], [body[-1], *footer]
    return body, footer


def _ends_in_its_length(column: list[str]) -> bool:
    *stops, last = column
    return last == str(len(stops)) and last not in stops and str(len(stops) - 1) not in stops


def _label_columns(header: Rows, body: Rows) -> list[_Column]:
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
    columns = [_Column(best[i], cells) for i, cells in enumerate(transposed(body))]
    for column in columns[: full[-1]]:
        if not filled(column.cells) and labels.reel_number(column.label) is not None:
            raise column.cells[0].error(f"{shown(column.label)} has no symbols")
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
    return 2 * plain + short + len(words) + any(map(labels.is_weight, names))


def _reel_columns(columns: list[_Column], source: Source) -> tuple[list[_Column], list[_Column]]:
    """The reels in the order of their labels, and the columns that are something else."""
    numbers = [labels.reel_number(column.label) for column in columns]
    if sum(number is not None for number in numbers) < 2:
        short = [labels.numbered(column.label) for column in columns]
        words = Counter(found[0] for found in short if found).most_common(1)
        if not words or words[0][1] < 2:
            return [c for c in columns if not labels.is_total(c.label)] or columns, []
        numbers = [found[1] if found and found[0] == words[0][0] else None for found in short]
    named = sorted((n, i) for i, n in enumerate(numbers) if n is not None)
    reels = [columns[i] for _, i in named]
    order = [number for number, _ in named]
    skips = order != list(range(order[0], order[0] + len(order))) and source.get("range") is None
    if skips or len(set(order)) < len(order):
        raise (
            reels[0]
            .cells[0]
            .error(
                f"the header numbers the reels {listed(map(str, order))}; "
                f"choose one set of reels with {source.setting('range')}"
            )
        )
    others = [column for column, number in zip(columns, numbers, strict=True) if number is None]
    symbols = {cell.text for reel in reels for cell in reel.cells}
    for column in others:
        own = texts(column.cells)
        if 2 * sum(text in symbols for text in own) > len(own) and not labels.is_total(
            column.label
        ):
            raise column.cells[0].error(
                f"column {column.letter} looks like a reel, but is labelled {shown(column.label)}; "
                f"label it like the others, or leave it out with {source.setting('range')}"
            )
    return reels, others


def _split_index(
    columns: list[_Column], source: Source, hints: Hints
) -> tuple[list[_Column], list[_Column]]:
    given = source.get("index")
    taken = int(given or 0)
    while given is None and taken < len(columns) - 1 and _is_index(columns[taken:], source, hints):
        taken += 1
    if taken == len(columns):
        raise columns[0].cells[0].error("there is an index column, but no reel beside it")
    if given is False:
        columns = [column._replace(label="") for column in columns]
    # Some sheets number each reel's stops anew.
    again = [c for c in columns[taken + 1 :] if labels.is_index(c.label) and _numbers_rows(c)]
    return columns[:taken] + again, [c for c in columns[taken:] if c not in again]


def _numbers_rows(column: _Column) -> bool:
    numbers = texts(column.cells)
    return numbers[0].isdigit() and labels.counts_up(numbers)


def _is_index(columns: list[_Column], source: Source, hints: Hints) -> bool:
    first, *rest = columns
    own = texts(first.cells)
    word, later = labels.numbered(first.label), labels.numbered(rest[0].label)
    if labels.reel_number(first.label) is not None or (word and later == (word[0], word[1] + 1)):
        return False
    others = {cell.text for column in rest for cell in column.cells}
    apart = sum(text not in others and text not in hints.symbols for text in own)
    declared = labels.is_index(first.label) or bool(later and later[1] <= 1)
    if _numbers_rows(first) and len(own) == len(first.cells):
        if declared or apart > 1 or (apart and len(own) <= 2) or hints.reels == len(rest):
            return True
        if (hints.reels or hints.longest_run) == len(columns):
            return False
        doubt = f"column {first.letter} counts up from {own[0]}, as an index or a reel might"
    elif labels.is_index(first.label) or (
        all(map(str.isdigit, own))
        and len(set(own)) > 4
        and 2 * apart > len(own)
        and (len(set(own)) == len(own) or not any(map(str.isdigit, others)))
    ):
        doubt = f"column {first.letter} looks like an index, but does not count up by 1 from 0 or 1"
    else:
        return False
    raise _first_break(first.cells).error(
        f"{doubt}; give {source.setting('index', True)} to read the rows in the file's order "
        f"without it, or {source.setting('index', False)} if it is a reel"
    )


def _first_break(cells: Row) -> Cell:
    start = int(cells[0].text == "1")
    return next((c for n, c in enumerate(cells, start) if c.text != str(n)), cells[0])


def _refuse_stacked_sets(body: Rows, source: Source) -> None:
    sets = [band for band in bands(body) if len(band) >= _SHORTEST_SET]
    if len(sets) > 1 and not is_double_spaced(body):
        raise sets[1][0][0].error(
            "empty rows stand above this cell, and another set of reels may start here; give "
            f"{source.setting('range', span(sets[0]))} for the first part, "
            f"or {source.setting('range', span(body))} to read all as one"
        )


def _read_weights(columns: list[_Column], strips: Sequence[Row]) -> list[list[int]]:
    if len(columns) != len(strips):
        raise (
            columns[0]
            .cells[0]
            .error(
                f"{len(strips)} reels need a column of weights each, but there are {len(columns)}"
            )
        )
    for column, strip in zip(columns, strips, strict=True):
        for extra in filled(column.cells[len(strip) :]):
            if extra.text not in ("0", "-1"):
                raise extra.error("this weight has no symbol beside it")
    return [
        [cell.whole("a stop's weight") for cell in column.cells[: len(strip)]]
        for column, strip in zip(columns, strips, strict=True)
    ]


def _is_numeric(column: _Column) -> bool:
    """Whether it is mostly numbers; one slip of the keys should get its own message."""
    cells = [cell for cell in column.cells if cell.text not in _NO_STOPS]
    return 4 * sum(cell.is_number for cell in cells) >= 3 * len(cells)


def _is_count_table(columns: list[_Column], source: Source, hints: Hints) -> bool:
    first = columns[0]
    names = [column.label for column in columns]
    if source.get("layout") is not None:
        return bool(source.get("layout") == "counts")
    if sum(map(labels.is_reel_word, names)) == 1 == sum(map(labels.is_symbol, names)):
        raise first.cells[0].error(
            "the table has a row for each stop of each reel; give each reel its own column"
        )
    if len(columns) < 2 or any(map(labels.is_weight, names)) or not _is_numeric(columns[-1]):
        return False
    words = [column for column in columns if not _is_numeric(column)]
    if any(labels.is_symbol(name) for name in names[:-1][:3]):
        return True
    if words:
        return len(words) <= 2 and all(labels.reel_number(c.label) is None for c in words)
    own, others = set(texts(first.cells)), {cell.text for c in columns[1:] for cell in c.cells}
    lists_symbols = hints.symbols <= own and 2 * len(hints.symbols - others) > len(hints.symbols)
    if labels.is_code(first.label) or (lists_symbols and not labels.is_index(first.label)):
        raise first.cells[0].error(
            f"column {first.letter} may list symbols, with their counts beside them, or number "
            f"the stops; give {source.either('layout', 'counts', 'columns')}"
        )
    return False


def _read_counts(columns: list[_Column], source: Source, hints: Hints) -> Reading[Reels]:
    def describes(column: _Column) -> bool:
        tests = (labels.is_symbol, labels.is_code, labels.is_index)
        return any(test(column.label) for test in tests) or not _is_numeric(column)

    start = 1 + bool(source.get("index"))
    while start < len(columns) and describes(columns[start]):
        start += 1
    if start >= len(columns):
        raise columns[0].cells[0].error("a table of counts needs symbols, then a column a reel")
    symbols = max(
        columns[bool(source.get("index")) : start],
        key=lambda c: (
            len(hints.symbols & {*texts(c.cells)}),
            labels.is_symbol(c.label),
            not _is_numeric(c),
        ),
    )
    counted = [column for column in columns[start:] if not labels.is_total(column.label)]
    reels, _ = _reel_columns(counted or columns[start:], source)
    tables: list[dict[str, int]] = []
    for reel in reels:
        counts: Counter[str] = Counter()
        for symbol, cell in zip(symbols.cells, reel.cells, strict=True):
            if cell.text not in _NO_STOPS and (count := cell.whole("a symbol's count")):
                if not symbol.text:
                    raise symbol.error("this row has counts but no symbol")
                counts[symbol.name()] += count
        tables.append(dict(counts))
    layout = f"counts of the symbols in column {symbols.letter}, which have no order"
    facts = {"Layout": layout, "Reel columns": listed(reel.letter for reel in reels)}
    return Reading(Reels(tables), facts)
