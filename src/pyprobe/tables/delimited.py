"""CSV, TSV and plain text: the separator and the quotes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, count, islice

from pyprobe.errors import InputError, LimitError
from pyprobe.tables.grid import Entry
from pyprobe.tables.limits import MAX_ITEMS

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
"""By name, in order of preference: each may well stand inside the cells of those before it."""

_EXCEL_HINT = re.compile(r'"?sep=([^\n])"?[,;\t]*\n', re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:```\w*|(?:\| ?:?-{3,}:? ?)++\|) *$", re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_PADDED_MARK = re.compile(r" *[\t;,|] *")
_WORD = re.compile(r'"{1,3}[^"]*"{1,3}(?!\S)|\S+')
_SAMPLE_LINES = 1000
_WIDEST_ALIGNED = 50
_END = "\x01"


def split(text: str, file: str, separator: str | None) -> tuple[str, Iterator[Entry]]:
    """The separator, found unless it is given, and the fields."""
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() - 1 :]
        separator = separator or hint[1].replace('"', ",")
    text = _MARKDOWN.sub("", text)
    if separator is None:
        separator = _find_separator(text)
    if text.count("\n") + text.count(separator.strip(" ") or "\0") > MAX_ITEMS:
        raise LimitError(f"{file}: it has more than {MAX_ITEMS:,} fields")
    fields = _words(text) if separator == " " else _fields(text, file, separator)
    return separator, (Entry(row, column, unquoted(field)) for row, column, field in fields)


def _find_separator(text: str) -> str:
    """The first separator that is on over half as many lines as any other. Titles are few."""
    sample = "".join(islice(filter(str.strip, io.StringIO(text)), _SAMPLE_LINES))
    lines = [line.strip(" ") for line in _QUOTED.sub("q", sample).split("\n")]
    lines = [line for line in lines if line and not line.startswith(("# ", "// "))]
    counts = {mark: sum(mark in line for line in lines) for mark in SEPARATORS.values()}
    counts["\t"] = sum("\t" in line.strip() for line in lines) and counts["\t"]
    counts[" "] = sum(" " in _PADDED_MARK.sub("", line) for line in lines if " " in line)
    if counts[" "] <= min(len(lines) // 2, 3):  # A title, or a few names of two words.
        counts[" "] = 0
    most = max(counts.values())
    return next((mark for mark, seen in counts.items() if 2 * seen > most), "")


def _words(text: str) -> Iterator[tuple[int, int, str]]:
    above: list[re.Match[str]] = []
    for row, line in enumerate(io.StringIO(text)):
        later = _WORD.finditer(line)
        words = list(islice(later, _WIDEST_ALIGNED + 1))
        columns = _aligned(words, above) if len(words) < len(above) <= _WIDEST_ALIGNED else None
        if words and columns is None:
            above = words
        for column, word in zip(columns or count(), chain(words, later), strict=False):
            yield row, column, word[0]


def _aligned(words: list[re.Match[str]], above: list[re.Match[str]]) -> list[int] | None:
    """The columns of a line that leaves some out, as wider spaces show. None if they do not."""
    if not words:
        return None
    line = words[0].string.rstrip("\n")
    if "  " not in line.rstrip() and not line.startswith(" "):
        return list(range(len(words)))
    fields = line.split(" ")
    if "  " not in above[0].string and len(fields) <= len(above):
        places = [column for column, field in enumerate(fields) if field]
        return places if len(places) == len(words) else None
    for edge in (re.Match.start, re.Match.end):
        columns = {edge(word): column for column, word in enumerate(above)}
        if all(edge(word) in columns for word in words):
            return [columns[edge(word)] for word in words]
    return None


def _fields(text: str, file: str, separator: str) -> Iterator[tuple[int, int, str]]:
    # An open quote would swallow the rest of the file unseen; here it swallows the end mark too.
    lines = chain(io.StringIO(text + "\n"), [_END])
    reader = csv.reader(lines, delimiter=separator or "\x02", skipinitialspace=True)
    line = 1
    try:
        for row, fields in enumerate(reader):
            if fields and fields[-1].endswith(_END):
                if fields != [_END]:
                    raise InputError(f"{file}, line {line}: a quote is opened and never closed")
                return
            yield from ((row, column, field) for column, field in enumerate(fields) if field)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {line}: {error}; is a quote left open?") from None


def unquoted(field: str) -> str:
    """Without the quotes left by quoting a name twice, or by storing a number as text."""
    if field.isalnum():
        return field
    field = field.strip()
    if field.startswith("'") and field[1:].isdigit():
        return field[1:]
    if field.startswith('="') and field.endswith('"') and field.count('"') == 2:
        return field[2:-1]
    for _ in range(3):
        if len(field) < 2 or field[0] != field[-1] or field[0] not in "\"'":
            break
        field = field[1:-1]
    return field
