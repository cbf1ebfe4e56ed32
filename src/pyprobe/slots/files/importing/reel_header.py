"""Telling the titles and the header above columns of reels from their first stops."""

from itertools import takewhile
from string import ascii_uppercase

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.regions import USUAL_PADDING, Rows, filled, texts, transposed
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.slots.files.importing.stops import Census
from pyprobe.tables.grid import Row

_MOST_ROWS = 30
_SHORTEST_STRIP = 8


def given_header(rows: Rows, source: TableSource) -> int | None:
    count: int | None = source.get("header_rows")
    if count is not None and count >= len(rows):
        raise rows[-1][0].error(f"{source.setting('header_rows', count)} leaves no data")
    return count


def _has_header_words(row: Row) -> bool:
    """Whether its words leave no doubt, as `Reel 1` or `Position` do."""
    names = texts(row[:200])
    plain = sum(labels.reel_number(name) is not None or labels.is_reel_word(name) for name in names)
    if len(names) > 3 and all(map(labels.may_be_weight, names[1::2])):
        return True
    if len(names) > 1 and 3 * plain >= len(names):
        return True
    kinds = (labels.is_index, labels.is_symbol, labels.is_code)
    return len(names) > 1 and any(len(n) > 1 and is_a(n) for n in names[:2] for is_a in kinds)


def split_header(rows: Rows, source: TableSource, hints: Hints) -> tuple[list[Row], list[Row]]:
    count = given_header(rows, source)
    if count is None:
        census = Census(rows, source, hints)
        count = _count_header_rows(rows, source, census)
        if is_labelled(rows[count], census):
            raise rows[count][0].error("this is a header, with no stops below it")
    return list(rows[:count]), list(rows[count:])


def _count_header_rows(rows: Rows, source: TableSource, census: Census) -> int:
    top = rows[: min(_MOST_ROWS, len(rows) - 1)]
    above_data = takewhile(lambda row: census.strangers(row) or len(filled(row)) < 2, top)
    count = next((n for n, row in enumerate(above_data, 1) if is_labelled(row, census)), 0)
    labelled = count > 0
    while count < len(top):
        row, below = rows[count], rows[count + 1 :]
        if (
            is_labelled(row, census)
            or _is_title(row, below, census)
            or _is_lengths(row, below, census)
        ):
            count += 1
            continue
        verdict = _heads_columns(row, below, census, labelled)
        if verdict is None or _is_unsure(row, below, census, verdict):
            question = filled(row)[0].error(
                f"the row {shown(' '.join(texts(row)))} may be a header or the first stops; give "
                f"{source.setting('header_rows', count + 1)} if it is a header, "
                f"or else {source.setting('header_rows', count)}"
            )
            if verdict is None:
                raise question
            source.ask(question, f"it is read as {'a header' if verdict else 'stops'}")
        if not verdict:
            break
        count, labelled = count + 1, True
    return count


def _is_unsure(row: Row, below: Rows, census: Census, is_header: bool) -> bool:
    """Whether the verdict rests only on the row's words standing nowhere else."""
    names = texts(row)
    if any(cell.is_number for cell in row) or census.strangers(row) < len(names):
        return False
    if not is_header:
        is_full = len(names) == len(filled(below[0])) and len(below) >= _SHORTEST_STRIP
        return is_full and census.repeats and (len(names) < 3 or len({*names}) == len(names))
    if labels.counts_up(names):  # S1, S2, S3 may be symbols if there is an S4.
        stems = {found[0] for later in below for n in texts(later) if (found := labels.numbered(n))}
        return (labels.numbered(names[0]) or ("",))[0] in stems
    telling = (labels.is_reel, labels.is_symbol, labels.is_index, labels.may_be_weight)
    if any(tells(name) for name in names for tells in telling) or not names[0][0].isalnum():
        return False
    return not any(cell.is_number for cell in below[0][:1]) and not labels.counts_up(names[1:])


def is_labelled(row: Row, census: Census) -> bool:
    """A symbol may be named Wheel or Stop, so the rest of the row must not be symbols either."""
    names = texts(row)
    if len(row) == 1:
        is_label = labels.reel_number(names[0]) is not None or labels.is_symbol(names[0])
        return is_label and census.strangers(row) == 1
    words = [cell for cell in filled(row) if not cell.is_number]
    numbers = [cell.text for cell in filled(row) if cell.is_number]
    if numbers and not (len(numbers) > 1 and labels.counts_up(numbers)):
        return False
    return _has_header_words(row) and 5 * census.strangers(words) >= 4 * len(words)


def _is_title(row: Row, below: Rows, census: Census) -> bool:
    """A row of other words that does not fit the columns."""
    width = max(len(filled(later)) for later in below[len(below) // 4 :][:_MOST_ROWS])
    own = filled(row)
    if own[0].text.startswith(("# ", "// ")) or (len(own) == 1 and labels.is_remark(own[0].text)):
        return census.strangers(own[:1]) == 1
    if row[0].origin.separator == " ":
        return len(own) != len(filled(below[0])) and census.is_strange(row)
    if len(own) > 1 and _is_counts(row, below) and not own[0].text.endswith(":"):
        return False
    return len(own) < width and census.is_strange(row) and not row[-1].text


def _is_counts(row: Row, below: Rows) -> bool:
    """Whether it is a name and numbers, like the row below it."""
    return all(
        each[0].text and not each[0].is_number and all(c.is_number for c in filled(each[1:]))
        for each in (row, below[0])
    )


def _is_lengths(row: Row, below: Rows, census: Census) -> bool:
    if (_is_counts(row, below) and not labels.is_total(row[0].text)) or census.are_known(row):
        return False
    cells = [(place, cell) for place, cell in enumerate(row) if cell.text.isdigit()]
    if len(cells) < max(2, len(filled(row)) - 1):
        return False
    columns = transposed(below)
    stops = [
        [text for text in texts(columns[place]) if text != USUAL_PADDING] for place, _ in cells
    ]
    return all(
        cell.text == str(len(reel)) and cell.text not in reel
        for (_, cell), reel in zip(cells, stops, strict=True)
    )


def _heads_columns(row: Row, below: Rows, census: Census, labelled: bool) -> bool | None:
    """Whether a row with no telling words is a header; None if that cannot be told."""
    names = texts(row)
    side = [later[0].text for later in below[:_MOST_ROWS]]
    if len(row) > 1 and side[0].isdigit() and labels.counts_up(side) and len(side) > 1:
        rest = filled(row[1:])
        is_other = labels.counts_up(texts(rest)) or census.strangers(rest) == len(rest)
        if not row[0].text.isdigit() and is_other:
            return True  # It stands above an index.
        if row[0].text == "0" and side[0] == "1" and not labels.counts_up(names):
            return False
    if not row[0].text and side[0] and labels.counts_up(names):
        return True
    if len(names) < 2:
        return False
    strangers = census.strangers(row)
    in_order = labels.counts_up(names) or labels.counts_up(names[1:])
    among_numbers = names[-1].isdigit() and all(c.is_number for c in filled(below[0])[1:])
    if strangers == len(names) and in_order and not among_numbers:
        return True
    if labelled:
        are_units = all(name == "-" or name[0] + name[-1] in ("()", "[]") for name in names)
        return (are_units or all(map(labels.is_symbol, names))) and strangers == len(names)
    if labels.counts_up(names) and names[0].isdigit():
        return None if among_numbers or strangers < 2 else True
    if among_numbers:
        return False
    if in_order and census.strangers(filled(row)[1:]) == len(names) - 1 and len(names) > 2:
        return True
    if strangers == len(names) == len(set(names)):
        return True if census.repeats and not any(cell.is_number for cell in row) else None
    if strangers > 1 and names == list(ascii_uppercase[: len(names)]):
        return None  # Columns lettered A, B, C, in a game that has an ace.
    return None if strangers > max(2, len(names) // 2) and census.repeats else False
