"""Reels that stand in columns: strips, or symbol counts."""

from collections import Counter

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.labelled_columns import Column, choose_reels, label_columns
from pyprobe.slots.files.importing.reel_counts import is_count_table, read_counts
from pyprobe.slots.files.importing.reel_header import split_header
from pyprobe.slots.files.importing.regions import (
    USUAL_PADDING,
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
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.slots.files.importing.stops import Census, Reels, to_reels, without_padding
from pyprobe.slots.files.importing.weight_columns import (
    ask_about_numbers,
    ask_about_pairs,
    find_weights,
    read_weights,
)
from pyprobe.tables import Cell
from pyprobe.tables.grid import Row, unmerged

_SHORTEST_SET = 8


def read_columns(rows: Rows, source: TableSource, hints: Hints) -> ReadTable[Reels]:
    header, body = split_header(rows, source, hints)
    body, footer = without_footer(body, source, hints.symbols)
    body, footer = _without_lengths(unmerged(body), footer, hints)
    columns = label_columns(header, body)
    facts = {"Header": rows_fact(header)} | ({"Footer": rows_fact(footer)} if footer else {})
    weights = find_weights(columns, source, hints)
    columns = [column for column in columns if column not in weights]
    if not columns:
        raise body[0][0].error("there are weights, but no reel beside them")
    if not weights:
        ask_about_pairs(columns, source, hints)
        if is_count_table(columns, source, hints):
            counts = read_counts(columns, footer, source, hints)
            return ReadTable(counts.value, facts | counts.facts)
    index, columns = _split_index(columns, source, hints)
    if not index and not header and source.get("cells") is None:
        _refuse_stacked_sets(body, source)
    reels, unread = choose_reels(columns, source)
    shortest = min(len(filled(reel.cells)) for reel in reels)
    numbers = [c for c in unread if c.is_numeric and 2 * len(filled(c.cells)) >= shortest]
    ask_about_numbers(numbers, [] if weights else reels, source, "they are left out")
    if source.get("cells") is None and not source.get("weighted"):
        _refuse_strange_column(reels, source, hints)
        _ask_about_last_row([*header, *body], reels, source, hints)
    strips = without_padding([column.cells for column in reels], source, hints)
    value = to_reels(strips, source, hints, labelled=all(labels.is_reel(c.label) for c in reels))
    facts = {"Layout": f"a column a reel ({listed(c.letter for c in reels)})"} | facts
    facts["Index column"] = listed(column.letter for column in index) or "none"
    if weights:
        value = Reels(value.reels, read_weights(weights, reels, strips))
        facts["Weights"] = f"columns {listed(column.letter for column in weights)}"
    if unread:
        facts["Columns not read"] = listed(f"{c.letter} {shown(c.label)}" for c in unread)
    return ReadTable(value, facts)


def _without_lengths(
    body: list[Row], footer: list[Row], hints: Hints
) -> tuple[list[Row], list[Row]]:
    """Move to the footer a last row that only gives each column's length."""
    columns = [texts(column) for column in transposed(body) if column[-1].text]
    if hints.symbols.issuperset(texts(body[-1])):
        return body, footer
    if len(columns) > 1 and len(body) > 1 and all(map(_ends_in_its_length, columns)):
        return body[:-1], [body[-1], *footer]
    return body, footer


def _ends_in_its_length(column: list[str]) -> bool:
    *stops, last = column
    return last == str(len(stops)) and last not in stops and str(len(stops) - 1) not in stops


def _split_index(
    columns: list[Column], source: TableSource, hints: Hints
) -> tuple[list[Column], list[Column]]:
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


def _numbers_rows(column: Column) -> bool:
    numbers = texts(column.cells)
    return numbers[0].isdigit() and labels.counts_up(numbers)


def _is_index(columns: list[Column], source: TableSource, hints: Hints) -> bool:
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


def _refuse_strange_column(reels: list[Column], source: TableSource, hints: Hints) -> None:
    """Stop at a column, such as one of remarks, that alone shares no symbol with the others."""
    symbols = [{*texts(reel.cells)} - {USUAL_PADDING} for reel in reels]
    seen = Counter(symbol for own in [*symbols, hints.symbols] for symbol in own)
    apart = [r for r, own in zip(reels, symbols, strict=True) if all(seen[s] == 1 for s in own)]
    if len(apart) == 1 and len(reels) > 2 and not labels.numbered(apart[0].label):
        raise filled(apart[0].cells)[0].error(
            f"column {apart[0].letter} shares no symbol with the others and may not be a reel; "
            f"give {source.setting('skip_columns', source.skipping([apart[0].letter]))} "
            f"if it is none, or say which cells are reels with {source.setting('cells')}"
        )


def _ask_about_last_row(
    table: Rows, reels: list[Column], source: TableSource, hints: Hints
) -> None:
    """Words that stand nowhere else, such as END or a wrong count of stops, may be a footer."""
    rows = transposed([reel.cells for reel in reels])
    last, census = filled(rows[-1]), Census(rows, source, hints)
    is_word = not all(cell.is_number for cell in [*filled(rows[0]), *last])
    is_word = is_word and not last[0].origin.place
    if len(rows) > _SHORTEST_SET and is_word and census.strangers(last) == len(reels) > 1:
        source.ask(
            last[0].error(
                f"the row {shown(' '.join(texts(last)))} may be a footer or the last stops; give "
                f"{source.setting('cells', span(table[:-1]))} if it is a footer, "
                f"or else {source.setting('cells', span(table))}"
            ),
            "it is read as stops",
        )


def _refuse_stacked_sets(body: Rows, source: TableSource) -> None:
    sets = [band for band in bands(body) if len(band) >= _SHORTEST_SET]
    if len(sets) > 1 and not is_double_spaced(body):
        raise sets[1][0][0].error(
            "empty rows stand above this cell, and another set of reels may start here; give "
            f"{source.setting('cells', span(sets[0]))} for the first part, "
            f"or {source.setting('cells', span(body))} to read all as one"
        )
