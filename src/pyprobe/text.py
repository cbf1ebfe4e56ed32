"""What all readers of text files share: bytes into text, and keys that must not repeat."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pyprobe.errors import InputError
from pyprobe.exact import shown

Value = TypeVar("Value")

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_DOS_END = "\x1a"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# The library takes these for signs of a binary file or of ISO 2022, and judges no fewer bytes.
_MISLEADING = bytes.maketrans(b"\x0b\x1a\x1b\x7f", b"\n\n\n\n")
_FEWEST_BYTES = 8
_SURE = 0.8  # Below it lie its guesses, which take other code pages for UTF-16.


def encoding_of(data: bytes) -> str | None:
    """The one of the `ENCODINGS` in which the data is written. It must end with a whole letter."""
    # With the hint, no statistics of language are used. Those of charset-normalizer misread short
    # tables, and those of chardet take longer to load than a game takes to count.
    from bytesense import from_bytes

    sample = data.translate(_MISLEADING) or b"\n"
    sample *= _FEWEST_BYTES if len(data) < _FEWEST_BYTES else 1
    return from_bytes(
        sample, cp_isolation=list(ENCODINGS), encoding_hint="cp1252", min_confidence=_SURE
    ).encoding


def decode(data: bytes) -> str | None:
    """The text, with plain line ends; None if it is not text in one of the `ENCODINGS`."""
    if (encoding := encoding_of(data)) is None:
        return None
    try:
        text = data.decode(encoding).rstrip(_DOS_END)
    except UnicodeDecodeError:
        return None
    return None if _CONTROL.search(text) else text.replace("\r\n", "\n").replace("\r", "\n")


def unique(pairs: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    """The pairs as a mapping. The parsers would let a repeated key replace the first in silence."""
    table: dict[str, Value] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key {shown(key)} is given twice in one table")
        table[key] = value
    return table
