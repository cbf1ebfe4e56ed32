"""Numbers as people type them, with a decimal point or comma and marks between thousands."""

import re
from collections.abc import Iterable

_PLAIN = re.compile(r"[+-]?[0-9]+(/[0-9]+)?")
_SPACERS = "[ '’\u00a0\u202f\u2009]"
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?[0-9])"
        rf"([0-9]*|[1-9][0-9]{{0,2}}(([{other}]|{_SPACERS})[0-9]{{3}})+)"
        rf"([{mark}][0-9]*)?([eE][+-]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_FIRST_CHARACTERS = frozenset("+-−.,0123456789")
_LONGEST = 2000


def readings(text: str) -> dict[str, str]:
    """For each decimal mark under which the text is a number, that number as Python writes it."""
    if text[:1] not in _FIRST_CHARACTERS or len(text) > _LONGEST:
        return {}
    text = text.replace("−", "-")
    if _PLAIN.fullmatch(text):
        return {".": text, ",": text}
    return {
        mark: re.sub(rf"[^0-9eE+\-{mark}]", "", text).replace(",", ".")
        for mark, pattern in _WRITTEN.items()
        if pattern.fullmatch(text)
    }


def evident_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks shown by numbers that can be read in one way only, such as 0,5."""
    marks: set[str] = set()
    for text in texts:
        if ("," in text or "." in text) and len(found := readings(text)) == 1:
            marks.update(found)
    return marks
