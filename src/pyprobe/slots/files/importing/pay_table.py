"""Reading a pay table: wide, with a column a count, or long, with a row a pay."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.pay_columns import COUNT, NO_PAY, PAY, SKIP, SYMBOL, find_columns
from pyprobe.slots.files.importing.pay_combinations import find_combinations, read_match
from pyprobe.slots.files.importing.regions import (
    Rows,
    filled,
    find_table,
    listed,
    rows_fact,
    texts,
    transposed,
    trimmed,
    without_footer,
)
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.tables import Cell, Grid
from pyprobe.tables.addresses import column_letters
from pyprobe.tables.grid import unmerged

_MAX_ROWS = 40_000
_MAX_COLUMNS = 300


class ImportedPays(NamedTuple):
    by_count: dict[str, dict[str, Exact]]
    patterns: list[dict[str, Any]]

    def as_keys(self) -> dict[str, Any]:
        return {"pays": self.by_count} | ({"patterns": self.patterns} if self.patterns else {})


def read_pays(grid: Grid, source: TableSource, hints: Hints) -> ReadTable[ImportedPays]:
    rows, facts = find_table(grid, source, _may_be_pays)
    if len(rows) > _MAX_ROWS or len(rows[0]) > _MAX_COLUMNS:
        raise LimitError(
            f"{grid.origin}: a pay table may have {_MAX_ROWS:,} rows and {_MAX_COLUMNS} columns, "
            f"but this has {len(rows):,} and {len(rows[0]):,}"
        )
    rows, footer = without_footer(rows, source, hints.symbols)
    if footer:
        facts["Footer"] = rows_fact(footer)
    if found := find_combinations(rows, source, hints):
        patterns = _patterns(found[1], source, hints)
        facts |= {"Layout": "a row a combination", "Header": rows_fact(found[0])}
        return ReadTable(ImportedPays({}, patterns), facts | {"Patterns": str(len(patterns))})
    if across := _symbols_run_across(rows, source, hints):
        rows = trimmed(transposed(across))
    header, body, roles = find_columns(rows, source, hints)
    left_out = set(source.get("leave_out") or ())
    cells: dict[str, dict[str, tuple[Exact, Cell]]] = {}
    for symbol, count, cell in _entries(body, roles, left_out, source):
        pay = _pay(cell, source)
        if not _lowest(count):
            if pay:
                raise cell.error("a pay for a count of 0 goes in the game file, as a scatter's")
            continue
        earlier, place = cells.setdefault(symbol, {}).setdefault(count, (pay, cell))
        if earlier != pay:
            raise cell.error(
                f"{shown(symbol)} has a second pay for a count of {count}; "
                f"the first is in {place.address}"
            )
    pays = {
        symbol: {count: row[count][0] for count in sorted(row, key=_lowest) if row[count][0]}
        for symbol, row in cells.items()
    }
    if not any(pays.values()):
        raise grid.error("it holds no pay above 0")
    facts["Layout"] = "a row a pay" if COUNT in roles else "a row a symbol"
    if across:
        facts["Layout"] = "a column a symbol"
    else:
        facts["Header"] = rows_fact(header)
        facts["Columns"] = ", ".join(
            f"{column_letters(cell.column)}: {role}"
            for cell, role in zip(body[0], roles, strict=True)
        )
    facts["Symbols that pay"] = " ".join(symbol for symbol, row in pays.items() if row)
    if unpaid := [symbol for symbol, row in pays.items() if not row]:
        facts["Left out, with no pay"] = listed(unpaid)
    # A wild's row, even an empty one, changes the rules; a row of dashes is not meant to.
    return ReadTable(ImportedPays({symbol: row for symbol, row in pays.items() if row}, []), facts)


def _patterns(body: Rows, source: TableSource, hints: Hints) -> list[dict[str, Any]]:
    left_out = set(source.get("leave_out") or ())
    patterns = [
        {"match": [read_match(cell, hints) for cell in row[:-1]], "pay": pay}
        for row in body
        if left_out.isdisjoint(texts(row[:-1])) and (pay := _pay(row[-1], source))
    ]
    if not patterns:
        raise body[0][-1].error("no combination has a pay above 0")
    return patterns


def _may_be_pays(table: Rows) -> bool:
    cells = filled(table[-1])
    return 2 * sum(cell.is_number or cell.text.casefold() in NO_PAY for cell in cells) >= len(cells)


def _symbols_run_across(rows: Rows, source: TableSource, hints: Hints) -> Rows:
    """The table from its row of symbols on, if the counts run down its side."""
    if source.get("columns") is not None or source.get("header_rows") is not None:
        return ()
    for start, row in enumerate(rows[: min(len(rows) - 1, 10)]):
        names = texts(row[1:])
        on_reels = sum(name in hints.symbols and not labels.count_key(name, 0) for name in names)
        if 2 * on_reels > len(names) > 1:
            is_side = all(labels.count_key(later[0].text, 0) for later in rows[start + 1 :])
            return rows[start:] if is_side else ()
    return ()


def _entries(
    body: Rows, roles: list[str], left_out: set[str], source: TableSource
) -> Iterator[tuple[str, str, Cell]]:
    for written, row in zip(body, unmerged(body), strict=True):
        first, *rest = filled(written) or written
        if (
            not rest
            and first.merged
            and not first.is_number
            and first.column == written[0].column
            and len(first.merged.columns) > 1
        ):
            continue  # A heading across the table.
        by_role = {role: cell for role, cell in zip(roles, row, strict=True) if role != SKIP}
        symbol = by_role.pop(SYMBOL)
        if symbol.text in left_out or not filled(by_role.values()):
            continue
        if not symbol.text:
            raise symbol.error("this row has pays but no symbol")
        if COUNT not in by_role:
            yield from ((symbol.name(), count, cell) for count, cell in by_role.items())
        elif count := labels.count_key(by_role[COUNT].name(), 0):
            yield symbol.name(), count, by_role[PAY]
        else:
            raise by_role[COUNT].error(
                f"{shown(by_role[COUNT].text)} is not a count such as 3, 8-9 or 12+; "
                f"if this column holds something else, give {source.setting('columns')}"
            )


def _pay(cell: Cell, source: TableSource) -> Exact:
    if cell.name().casefold() == (source.get("no_pay") or "").casefold():
        return 0
    if cell.text.casefold() == "nan":
        source.ask(
            cell.error(
                f"{shown(cell.text)} may be an empty cell or a failed calculation; write the pay, "
                f"or give {source.setting('no_pay', cell.text)} if it means no pay"
            ),
            "it is no pay",
        )
    if cell.text.casefold() in NO_PAY:
        return 0
    if not cell.is_number:
        raise cell.error(
            f"a pay must be a number of credits, not {shown(cell.text)}; free spins and other "
            f"awards go in the game file, and {source.setting('leave_out')} skips a symbol"
        )
    pay = cell.number("the pay", source.either("decimal", "point", "comma"))
    if pay < 0:
        raise cell.error(f"a pay cannot be negative: {shown(cell.text)}")
    return pay


def _lowest(count: str) -> int:
    return int(count.rstrip("+").partition("-")[0])
