"""Reels that stand in rows, perhaps after their names."""

import re
from itertools import pairwise

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.reel_header import given_header
from pyprobe.slots.files.importing.regions import (
    Rows,
    bands,
    filled,
    is_double_spaced,
    listed,
    rows_fact,
    span,
    texts,
    without_footer,
)
from pyprobe.slots.files.importing.source import Hints, ReadTable, TableSource
from pyprobe.slots.files.importing.stops import Census, Reels, to_reels, without_padding
from pyprobe.tables.delimited import unquoted
from pyprobe.tables.grid import Row, unmerged

_NAME = re.compile(r"[^\W\d][\w .#\[\]-]{0,40}?\s*[=:]|[0-9]{1,2}\s*[=:]")
_LABEL = re.compile(r"(?:\w+[ _])?(?:reel|strip|wheel|walze|r)[ _#\[]*([0-9]{1,2})\]? ?:?", re.I)
_NAME_CELLS = 3


def read_rows(rows: Rows, source: TableSource, hints: Hints) -> ReadTable[Reels]:
    rows = [_unbracketed(row) for row in rows]
    count = given_header(rows, source)
    census = Census(rows, source, hints)
    notes = [] if count is not None else [row for row in rows if _is_note(row, rows, census)]
    if len(notes) == len(rows):
        notes = []
    header = list(rows[:count]) if count is not None else notes
    skipped = {row[0].row for row in header}
    body = [row for row in rows if row[0].row not in skipped]
    lengths = None
    if count is None and len(body) > 1 and (_lists_lengths(body) or _numbers_stops(body, census)):
        lengths = body[0] if _lists_lengths(body) else None
        header.append(body.pop(0))
    if source.get("cells") is None:
        _refuse_stacked_sets(body, notes, source)
    _ask_about_notes(notes, body, source)
    named, strips = _without_names(unmerged(body), source, census)
    names = [" ".join(texts(row[: name_length(row)])) for row in body]
    strips = without_padding([_spread(_unbracketed(strip)) for strip in strips], source, hints)
    for cell, strip in zip(filled(lengths or ()), strips, strict=False):
        if cell.text != str(len(strip)):
            raise cell.error(
                f"this seems to give the reels' lengths, but the reel in row {strip[0].row + 1} "
                f"has {len(strip)} stops, not {cell.text}; give "
                f"{source.setting('header_rows', len(header))} to pass over it, "
                f"or {source.setting('header_rows', len(header) - 1)} if it is a reel"
            )
    facts = {"Layout": "a row a reel", "Header": rows_fact(header)}
    facts["Index column"] = "a name before each reel" if named else "none"
    return ReadTable(_in_order(names, strips, source, hints), facts)


def read_under_labels(rows: Rows, source: TableSource, hints: Hints) -> ReadTable[Reels] | None:
    """Strips that each stand below a label such as `Reel 1:`. None for any other layout."""
    if source.get("layout") not in (None, "rows") or source.get("index") is not None:
        return None
    rows = rows[source.get("header_rows") or 0 :]
    starts = [number for number, row in enumerate(rows) if _is_label(row)]
    if len(starts) < 2 or any(
        len(filled(row)) >= len(filled(rows[-1])) > 1 for row in rows[: starts[0]]
    ):
        return None
    parts = [list(rows[a + 1 : b]) for a, b in pairwise([*starts, len(rows)])]
    if not all(parts):
        return None
    parts[-1], footer = without_footer(parts[-1], source, hints.symbols)
    names = [" ".join(texts(rows[start])) for start in starts]
    for name, part in zip(names, parts, strict=True):
        widths = {len(filled(row)) for row in part[:-1]}
        # A strip may be wrapped, but several rows under a title are more likely a set of reels.
        wraps = widths == {1} or min(widths, default=0) > 4
        if widths and not (wraps and _label_number(name) is not None and len(bands(part)) == 1):
            return None
    strips = [
        tuple(cell for row in unmerged(part) for cell in _stops_of(row, len(part) == 1))
        for part in parts
    ]
    facts = {"Layout": "each reel below its label", "Header": rows_fact(rows[: starts[0]])}
    if footer:
        facts["Footer"] = rows_fact(footer)
    return ReadTable(_in_order(names, without_padding(strips, source, hints), source, hints), facts)


def _is_label(row: Row) -> bool:
    words = texts(row[: _NAME_CELLS + 1])
    text = " ".join(words)
    if not words or len(filled(row)) > len(words):
        return False
    is_numbered = (
        _label_number(text) is not None and labels.reel_number(text.strip("[#= ")) is not None
    )
    return is_numbered or bool(_NAME.fullmatch(text))


def _label_number(name: str) -> int | None:
    name = name.strip("[]#= ")
    found = _LABEL.fullmatch(name)
    return int(found[1]) if found else None


def _stops_of(row: Row, is_whole_strip: bool) -> Row:
    places = [place for place, cell in enumerate(row) if cell.text]
    cells = _unbracketed(row[places[0] : places[-1] + 1])
    return _spread(cells) if is_whole_strip else cells


def _in_order(names: list[str], strips: list[Row], source: TableSource, hints: Hints) -> Reels:
    """The reels in the order of the numbers in their names, if those all have one."""
    numbers = [number for name in names if (number := _label_number(name)) is not None]
    labelled = len(numbers) == len(strips)
    if labelled and sorted(numbers) == list(range(min(numbers), min(numbers) + len(numbers))):
        strips = [strips[numbers.index(number)] for number in sorted(numbers)]
    elif labelled and source.get("cells") is None:
        source.ask(
            strips[0][0].error(
                f"the labels number the reels {listed(map(str, numbers))}; "
                f"choose one set of reels with {source.setting('cells')}"
            ),
            "all are read, in the file's order",
        )
    return to_reels(strips, source, hints, labelled=labelled)


def _ask_about_notes(notes: Rows, body: Rows, source: TableSource) -> None:
    """A reel with symbols of its own, such as multipliers, looks like a row of words."""
    shortest = min(len(filled(row)) for row in body)
    for note in notes:
        words = texts(note)
        is_title = note[0].row < body[0][0].row and len(words) < shortest
        is_plain = is_title or labels.counts_up(words[1:]) or words[0].startswith(("#", "//"))
        if len(words) > 2 and not is_plain:
            above = sum(other[0].row < min(note[0].row, body[0][0].row) for other in notes)
            source.ask(
                filled(note)[0].error(
                    f"the row {shown(' '.join(words))} may be a remark or a reel; give "
                    f"{source.setting('header_rows', above)} if it is a reel, "
                    "or else start it with # and a space"
                ),
                "it is passed over",
            )


def name_length(row: Row) -> int:
    """How many of the row's first cells hold, or begin with, `name=` or a label like `Reel 1`."""
    for length in range(1, _NAME_CELLS + 1):
        if _NAME.match(" ".join(texts(row[:length]))):
            return length
    for length in (1, 2):
        if labels.reel_number(" ".join(texts(row[:length]))) is not None:
            return length
    return 0


def _is_note(row: Row, rows: Rows, census: Census) -> bool:
    first = texts(row)[0]
    if first in ("#", "//") or first.startswith(("# ", "// ")):
        return census.is_strange(row) or census.strangers(filled(row)[:1]) == 1
    if len(filled(row)) == 1 and max(len(filled(other)) for other in rows) > 2:
        return census.is_strange(row) or first in "[]{};"
    if _lists_lengths(rows[rows.index(row) :]) or (name_length(row) and len(filled(row)) > 4):
        return False
    return census.repeats and census.is_strange(row) and not filled(row)[-1].text.isdigit()


def _lists_lengths(rows: Rows) -> bool:
    numbers = texts(rows[0])
    return (
        len(numbers) == len(rows) - 1
        and all(number.isdigit() for number in numbers)
        and all(
            len(filled(row)) > len(numbers) or len(filled(row)) == int(n[:9])
            for row, n in zip(rows[1:], numbers, strict=True)
        )
        and any(str(len(filled(row)) - named) in numbers for row in rows[1:] for named in range(4))
    )


def _numbers_stops(rows: Rows, census: Census) -> bool:
    names = texts(rows[0])
    numbers = names if labels.counts_up(names) else names[1:]
    return len(numbers) > 2 and labels.counts_up(numbers) and census.strangers(rows[0]) > 1


def _refuse_stacked_sets(body: Rows, notes: Rows, source: TableSource) -> None:
    sets = bands(body)
    titled = any(body[0][0].row < note[0].row < body[-1][0].row for note in notes)
    if len(sets) > 1 and not is_double_spaced(body) and (titled or min(map(len, sets)) > 2):
        raise sets[1][0][0].error(
            "another set of reels may start in this row; give "
            f"{source.setting('cells', span(sets[0]))} for the first, "
            f"or {source.setting('cells', span(body))} to read all as one"
        )


def _without_names(body: Rows, source: TableSource, census: Census) -> tuple[bool, list[Row]]:
    given = source.get("index")
    lengths = [name_length(row) for row in body]
    if given is not False and all(lengths):
        return True, [_after_name(row, n) for row, n in zip(body, lengths, strict=True)]
    firsts = [row[0] for row in body]
    if given is None and len({*texts(firsts)}) == len(firsts) > 1:
        strangers = sum(census.strangers([cell]) for cell in firsts)
        in_order = labels.counts_up(texts(firsts))
        given = strangers == len(firsts) and (in_order or census.repeats)
        if not given and (
            (in_order and firsts[0].text.isdigit()) or strangers > max(2, len(firsts) // 2)
        ):
            raise firsts[0].error(
                f"the first cells ({shown(' '.join(texts(firsts)))}) may name the reels or be "
                f"their first stops; give {source.either('index', True, False)}"
            )
    if given and len(body[0]) == 1:
        raise firsts[0].error("there is an index column, but no reel beside it")
    return bool(given), [row[1:] if given else row for row in body]


def _after_name(row: Row, length: int) -> Row:
    joined = " ".join(texts(row[:length]))
    rest = joined[found.end() :].strip() if (found := _NAME.match(joined)) else ""
    if rest or length == len(row):
        return (row[length - 1]._replace(text=rest), *row[length:])
    return row[length:]


def _unbracketed(strip: Row) -> Row:
    """A row that was written as a program's list: `['A', 'K'],`."""
    cells = filled(strip)
    if not cells or cells[0].text[0] not in "[({" or cells[-1].text.rstrip(",;")[-1:] not in "])}":
        return strip
    if cells[0].text[-1] in "])}" and len(cells) > 1:  # The names have brackets of their own.
        return strip
    cells[0] = cells[0]._replace(text=cells[0].text.lstrip("[({"))
    cells[-1] = cells[-1]._replace(text=cells[-1].text.rstrip("])},;"))
    return tuple(cell._replace(text=unquoted(cell.text)) for cell in filled(cells)) or strip


def _spread(strip: Row) -> Row:
    """A whole reel in one cell, as a cell a stop."""
    cells = filled(strip)
    if len(cells) != 1:
        return strip
    text = cells[0].name()
    words = text.split(",") if "," in text else text.split()
    return tuple(cells[0]._replace(text=unquoted(word)) for word in words)
