"""A table of counts: a row a symbol, and a column a reel."""

from collections import Counter
from itertools import dropwhile

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.labelled_columns import NO_STOPS, Column, choose_reels
from pyprobe.slots.files.importing.regions import Rows, listed, rows_fact, texts
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.slots.files.importing.stops import Reels
from pyprobe.slots.files.importing.weight_columns import ask_about_numbers
from pyprobe.tables.grid import Row


def is_count_table(columns: list[Column], source: TableSource, hints: Hints) -> bool:
    first = columns[0]
    names = [column.label for column in columns]
    if source.get("layout") is not None:
        return bool(source.get("layout") == "counts")
    if sum(map(labels.is_reel_word, names)) == 1 == sum(map(labels.is_symbol, names)):
        raise first.cells[0].error(
            "the table has a row for each stop of each reel; give each reel its own column"
        )
    words = [column for column in columns if not column.is_numeric]
    if len(columns) < 2 or len(words) == len(columns):
        return False
    if any(labels.reel_number(column.label) is not None for column in words):
        return False
    if sum(map(labels.is_symbol, names)) == 1 and not labels.is_index(first.label):
        return True
    if words:
        return len(words) <= 3 and any(c in words for c in columns[:2]) and _has_counts(columns)
    own, others = set(texts(first.cells)), {cell.text for c in columns[1:] for cell in c.cells}
    lists_symbols = hints.symbols <= own and 2 * len(hints.symbols - others) > len(hints.symbols)
    if labels.is_code(first.label) or (lists_symbols and not labels.is_index(first.label)):
        raise first.cells[0].error(
            f"column {first.letter} may list symbols, with their counts beside them, or number "
            f"the stops; give {source.either('layout', 'counts', 'columns')}"
        )
    return False


def read_counts(
    columns: list[Column], footer: Rows, source: TableSource, hints: Hints
) -> ReadTable[Reels]:
    def describes(column: Column) -> bool:
        tests = (labels.is_symbol, labels.is_code, labels.is_index)
        is_reel = labels.reel_number(column.label) is not None
        return any(test(column.label) for test in tests) or not (is_reel or column.is_numeric)

    first = columns[0].cells[0]
    columns = columns[bool(source.get("index")) :]
    naming = [column for column in columns if describes(column)] or columns[:1]
    counted = [c for c in columns if c not in naming and not labels.is_total(c.label)]
    if not counted:
        raise first.error("a table of counts needs a column of symbols, and a column a reel")
    symbols = max(
        naming,
        key=lambda column: (
            len(hints.symbols & {*texts(column.cells)}),
            labels.is_symbol(column.label),
            not column.is_numeric,
        ),
    )
    reels, others = choose_reels(counted, source)
    ask_about_numbers(others, [], source, "they are left out")
    end = len(symbols.cells)
    last = tuple(column.cells[-1] for column in reels)
    if end > 2 and not texts([column.cells[-1] for column in naming]):
        end, footer = end - 1, [last, *footer]
    tables: list[dict[str, int]] = []
    for reel in reels:
        counts: Counter[str] = Counter()
        for symbol, cell in zip(symbols.cells[:end], reel.cells, strict=False):
            if cell.text not in NO_STOPS and (count := cell.whole("a symbol's count")):
                if not symbol.text:
                    raise symbol.error("this row has counts but no symbol")
                counts[symbol.name()] += count
        tables.append(dict(counts))
    for row in footer:
        if row is last or labels.is_total(texts(row)[0]):
            _check_totals(row, reels, tables, source, labelled=row is not last)
    layout = f"counts of the symbols in column {symbols.letter}, which have no order"
    facts = {"Layout": layout, "Reel columns": listed(reel.letter for reel in reels)}
    if footer:
        facts["Footer"] = rows_fact(footer)
    return ReadTable(Reels(tables), facts)


def _check_totals(
    row: Row,
    reels: list[Column],
    tables: list[dict[str, int]],
    source: TableSource,
    *,
    labelled: bool,
) -> None:
    by_column = {cell.column: cell for cell in row}
    for reel, table in zip(reels, tables, strict=True):
        cell, total = by_column[reel.cells[0].column], sum(table.values())
        if cell.text == str(total):
            continue
        if not labelled:
            raise cell.error(f"this row has counts but no symbol, and the total here is {total}")
        if cell.text.isdigit():
            problem = f"the counts above add up to {total}, not {shown(cell.text)}"
            advice = "correct the counts or the total"
            return source.ask(cell.error(f"{problem}; {advice}"), "the total is passed over")
    return None


def _has_counts(columns: list[Column]) -> bool:
    """Whether numbers follow the words; an index comes before them."""
    return any(column.is_numeric for column in dropwhile(lambda c: c.is_numeric, columns))
