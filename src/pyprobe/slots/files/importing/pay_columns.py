"""Finding what each column of a pay table holds."""

from collections.abc import Sequence
from itertools import pairwise, permutations

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.reel_header import given_header
from pyprobe.slots.files.importing.regions import Rows, filled, texts, transposed, trimmed
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.tables import Cell
from pyprobe.tables.addresses import column_letters
from pyprobe.tables.grid import Row

SYMBOL, COUNT, PAY, SKIP = "symbol", "count", "pay", "skip"
"""A column's role, unless that is the count whose pays it holds."""

NO_PAY = frozenset({"", "-", "--", "–", "—", "n/a", "na", "nan", "none", "null"})
"""What stands in place of a pay. NaN may also be a failed calculation, and is asked about."""

_MOST_HEADER_ROWS = 30
_MOST_CELLS = 200


def find_columns(rows: Rows, source: TableSource, hints: Hints) -> tuple[Rows, Rows, list[str]]:
    """The header, the body, and the role of each of the body's columns."""
    count = given_header(rows, source)
    if count is None:
        count = _count_header_rows(rows, hints)
    header, body = rows[:count], rows[count:]
    labelled = [row for row in header if _is_header(row, hints)]
    if source.get("columns") is not None:
        used = [any(cell.text for cell in column) for column in transposed([*labelled, *body])]
        body = [tuple(c for c, keep in zip(row, used, strict=True) if keep) for row in body]
        return header, body, _given_roles(body, source)
    if labelled:
        return header, body, _labelled_roles(_names(labelled[-1], body), body, source, hints)
    body = trimmed(body)
    return header, body, _unlabelled_roles(body, source, hints)


def _count_header_rows(rows: Rows, hints: Hints) -> int:
    count = 0
    for number, row in enumerate(rows[: min(_MOST_HEADER_ROWS, len(rows) - 1)], 1):
        cells = filled(row)
        if _is_header(row, hints):
            count = number
            if not any(cell.is_number for cell in filled(rows[number])):
                continue
            has_counts = sum(bool(labels.count_key(cell.text)) for cell in cells) > 1
            if has_counts or not _is_header(rows[number], hints) or any(c.is_number for c in cells):
                break
        elif any(cell.text in hints.symbols for cell in cells[:2]) and len(cells) > 1:
            if any(cell.is_number or cell.text.casefold() in NO_PAY for cell in cells[1:]):
                break
        elif len(cells) > 2 and 2 * sum(cell.is_number for cell in cells) >= len(cells):
            break
        elif not any(cell.is_number for cell in cells) or not count:
            count = number if _is_title(cells, rows[number:], hints) else count
    return count


def _is_title(cells: list[Cell], below: Rows, hints: Hints) -> bool:
    if any(cell.is_number for cell in cells) and cells[0].origin.separator != " ":
        return any(_is_header(row, hints) for row in below[:_MOST_HEADER_ROWS])
    return True


def _is_header(row: Row, hints: Hints) -> bool:
    names = texts(row)
    if len(names) < 2 or len(names) > _MOST_CELLS:
        return False
    if any(map(labels.is_count_column, names)) and any(map(labels.is_pay_column, names)):
        return True
    counts = [name for name in names if labels.count_key(name)]
    has_word = any(labels.is_symbol(name) or labels.is_code(name) for name in names[:3])
    if counts and ((has_word and names[0] not in hints.symbols) or not row[0].text):
        return has_word or len(counts) == len(names)
    if len(counts) < 2 or any(names[0].casefold() == name.casefold() for name in hints.symbols):
        return False
    if not any(name.isdigit() for name in counts):
        return 2 * len(counts) >= len(names)
    numbers = [int(name) for name in counts if name.isdigit()]
    steps = {b - a for a, b in pairwise(numbers)}
    return steps in ({1}, {-1}) and not names[0].isdigit() and len(counts) >= len(names) - 2


def _names(row: Row, body: Rows) -> list[str]:
    """A label for each column. Between spaces, `5 of` was split in two."""
    names = [cell.text for cell in row]
    if row[0].origin.separator != " ":
        return names
    width = max(len(filled(later)) for later in body)
    if len(texts(row)) != width:
        counts = [key for name in names if (key := labels.count_key(name, 0))]
        names = [SYMBOL] * (width - len(counts)) + counts
        if len(counts) >= width or width - len(counts) > 1:
            raise row[0].error("the header does not match the columns; separate them by commas")
    return names + [""] * (len(row) - len(names))


def _given_roles(body: Rows, source: TableSource) -> list[str]:
    given = [name.strip().casefold() for name in source.get("columns")]
    roles = [n if n in (SYMBOL, COUNT, PAY, SKIP) else labels.count_key(n, 0) or "" for n in given]
    used = [role for role in roles if role != SKIP]
    is_long = COUNT in used or PAY in used
    fits = sorted(used) == [COUNT, PAY, SYMBOL] if is_long else SYMBOL in used and len(used) > 1
    if not fits or "" in used or len(set(used)) < len(used):
        raise InputError(
            f"{source.setting('columns')} must name symbol once, and either count and pay or "
            f"the counts that pay; any other column is skip"
        )
    if len(roles) != len(body[0]):
        raise body[0][0].error(
            f"there are {len(body[0])} columns, but {source.setting('columns')} names {len(roles)}"
        )
    return roles


def _labelled_roles(names: list[str], body: Rows, source: TableSource, hints: Hints) -> list[str]:
    columns = transposed(body)
    roles = [labels.count_key(name, 0) or SKIP for name in names]
    if set(roles) == {SKIP}:
        roles = [
            COUNT if labels.is_count_column(name) else PAY if labels.is_pay_column(name) else SKIP
            for name in names
        ]
    used = [role for role in roles if role != SKIP]
    if len(set(used)) < len(used):
        twice = next(role for role in used if used.count(role) > 1)
        raise _unclear(
            body[0][roles.index(twice)], f"two columns are labelled as {shown(twice)}", source
        )
    free = [place for place, role in enumerate(roles) if role == SKIP and filled(columns[place])]
    if not free:
        raise _unclear(body[0][0], "no column holds the symbols", source)
    roles[_symbol_column(free, columns, names, source, hints)] = SYMBOL
    describes = (labels.is_code, labels.is_index, labels.is_symbol)
    unknown = [
        place
        for place in free
        if roles[place] != SYMBOL and not any(is_a(names[place]) for is_a in describes)
        if _is_numeric(columns[place]) and not (place == 0 and labels.counts_up(texts(columns[0])))
    ]
    if unknown:
        letters = [column_letters(columns[place][0].column) for place in unknown]
        question = filled(columns[unknown[0]])[0].error(
            f"column {letters[0]} holds numbers, but its label {shown(names[unknown[0]])} is no "
            f"count; give {source.setting('skip_columns', source.skipping(letters))} to leave "
            f"such columns out, or name each column with {source.setting('columns')}"
        )
        if COUNT not in roles:
            raise question
        source.ask(question, "they are left out")
    return roles


def _symbol_column(
    places: Sequence[int], columns: Rows, names: Sequence[str], source: TableSource, hints: Hints
) -> int:
    """Of a name and a code, the one that the reels use."""
    matches = {place: len(hints.symbols & {*texts(columns[place])}) for place in places}
    best = [place for place in places if matches[place] == max(matches.values())]
    if matches[best[0]] and len({tuple(texts(columns[place])) for place in best}) > 1:
        best = [
            place for place in best if not labels.is_index(names[place]) and names[place]
        ] or best
        if len({tuple(texts(columns[place])) for place in best}) > 1:
            raise _unclear(columns[best[0]][0], "two columns hold symbols of the reels", source)
    return max(best, key=lambda p: (labels.is_symbol(names[p]), not _is_numeric(columns[p])))


def _unlabelled_roles(body: Rows, source: TableSource, hints: Hints) -> list[str]:
    columns = transposed(body)
    if len(columns) == 3 and (roles := _long_roles(columns, source, hints)):
        return roles
    words = [place for place, column in enumerate(columns[:3]) if not _is_numeric(column)]
    start = max(words, default=0) + 1
    reels = None if hints.counts_cells else hints.reels
    if len(columns) - start == reels and columns[-1][0].column - columns[start][0].column < reels:
        sums = [sum(c.number() for c in column if c.is_number) for column in columns[start:]]
        counts = [str(count) for count in range(1, reels + 1)]
        if sums in (sorted(sums), sorted(sums, reverse=True)) and sums[0] != sums[-1]:
            roles = [SKIP] * start + (counts if sums[0] < sums[-1] else counts[::-1])
            roles[_symbol_column(range(start), columns, [""] * start, source, hints)] = SYMBOL
            return roles
    if len(columns) < 2:
        raise body[0][0].error("a pay table needs a column of symbols and their pays beside it")
    number = len(columns) - start
    last = max(hints.reels or 5, number)
    counts = [str(count) for count in range(last - number + 1, last + 1)]
    sums = [sum(c.number() for c in column if c.is_number) for column in columns[start:]]
    guess = [SKIP] * start + (counts[::-1] if sums and sums[0] > sums[-1] else counts)
    guess[_symbol_column(range(start), columns, [""] * start, source, hints)] = SYMBOL
    problem = "no header says which count each column pays for"
    if hints.counts_cells or not 0 < number <= (hints.reels or 0):
        raise _unclear(body[0][0], problem, source)
    raise body[0][0].error(
        f"{problem}; name each column: {source.setting('columns', guess)} is right if they pay "
        f"for {counts[0]} to {counts[-1]} of a kind"
    )


def _long_roles(columns: Rows, source: TableSource, hints: Hints) -> list[str] | None:
    """The roles of three columns that are a symbol, a count and a pay in some order."""
    most = _MOST_CELLS if hints.counts_cells or not hints.reels else hints.reels
    scores = {}
    for order in permutations(range(3)):
        symbols, counts = ([cell.text for cell in columns[place]] for place in order[:2])
        keys = [labels.count_key(text) for text in counts]
        # A scatter may count more cells than there are reels.
        beyond = sum(key is not None and key.isdigit() and int(key) > most for key in keys)
        if all(keys) and 4 * beyond < len(keys) and _is_numeric(columns[order[2]]) and all(symbols):
            pairs = len(set(zip(symbols, keys, strict=True)))
            # A wide table has each symbol once, and seldom the same pay in every row.
            if len(set(symbols)) < pairs or (set(keys) == {str(most)} and order == (0, 1, 2)):
                known = sum(symbol in hints.symbols for symbol in symbols)
                scores[order] = (known, pairs, -beyond, -len(set(keys)))
    best = [order for order, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and (0, 1, 2) not in best:
        doubt = "no header says which columns hold the symbol, the count and the pay"
        raise _unclear(columns[0][0], doubt, source)
    return [(SYMBOL, COUNT, PAY)[best[0].index(place)] for place in range(3)] if best else None


def _is_numeric(column: Row) -> bool:
    cells = [cell for cell in column if cell.text.casefold() not in NO_PAY]
    return 2 * sum(cell.is_number for cell in cells) >= len(cells)


def _unclear(cell: Cell, problem: str, source: TableSource) -> InputError:
    return cell.error(
        f"{problem}; list what each column holds with {source.setting('columns')}: "
        "symbol, skip, a count such as 3, or count and pay"
    )
