"""The values in an xlsx workbook, streamed from its XML.

The usual readers lay a sheet out as a full rectangle, which one far cell makes huge, and show an
error value or an uncalculated formula as an empty cell, which would silently shorten a reel.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from math import isfinite
from typing import NamedTuple
from xml.parsers import expat

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import shown
from pyprobe.tables.addresses import column_number
from pyprobe.tables.grid import Entry
from pyprobe.tables.limits import MAX_CELLS, MAX_ITEMS, MAX_UNPACKED_BYTES, MEGABYTE

DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, OverflowError),
    *(LookupError, ValueError, RuntimeError),
)
"""What reading a damaged workbook raises. `InputError` is a `ValueError`: catch it first."""

_CHUNK_BYTES = 4096
_MAX_DEPTH = 64
_MAX_LISTED = 100_000
_BUILT_IN_DATES = frozenset(map(str, [*range(14, 23), *range(27, 37), *range(45, 48)]))
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general', re.IGNORECASE)
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")


class _Element(NamedTuple):
    tag: str
    parent: str
    attributes: dict[str, str]
    text: str


class Sheet(NamedTuple):
    part: str
    hidden: bool


class Workbook:
    """Reads each shared part once, and a sheet only when it is asked for."""

    def __init__(self, data: bytes, file: str) -> None:
        self._file = file
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {i.filename.replace("\\", "/").lower(): i for i in self._archive.infolist()}
        main = next(
            (part for kind, part in self._links("").values() if kind == "officeDocument"), ""
        )
        if not main.endswith("workbook.xml"):
            raise InputError(f"{file}: it is not an xlsx workbook; save it as xlsx or CSV")
        links = self._links(main)
        self._shared_parts = dict(links.values())
        self.sheets: dict[str, Sheet] = {}
        for sheet in self._listed(main, "sheet"):
            link = next((v for k, v in sheet.attributes.items() if k.endswith(":id")), "")
            kind, part = links.get(link, ("", ""))
            if kind == "worksheet":
                hidden = sheet.attributes.get("state", "visible") != "visible"
                self.sheets[_unescaped(sheet.attributes["name"])] = Sheet(part, hidden)

    def entries(self, sheet: str) -> Iterator[Entry]:
        row, column = 0, -1
        value: str | None = None
        formula = False
        for tag, parent, attributes, text in self._elements(self.sheets[sheet].part):
            if tag == "v":
                value = text
            elif tag == "c":
                if place := attributes.get("r"):
                    letters = place.rstrip("0123456789")
                    row, column = int(place[len(letters) :]) - 1, column_number(letters)
                else:
                    column += 1
                if value:
                    yield self._entry(row, column, value, attributes)
                elif formula and (value is None or attributes.get("t") != "str"):
                    fault = "its formula has no stored value; recalculate the workbook and save it"
                    yield Entry(row, column, "=…", fault=fault)
                value, formula = None, False
            elif tag == "f" and parent == "c":
                formula = True
            elif tag == "t" and parent != "rPh":
                value = (value or "") + text if len(value or "") < MEGABYTE // 16 else value
            elif tag == "<row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1
            elif tag == "<sheetData":
                row = -1

    def _entry(self, row: int, column: int, value: str, attributes: dict[str, str]) -> Entry:
        kind = attributes.get("t", "n")
        if kind == "s":
            return Entry(row, column, self._strings[int(value)])
        if kind == "b":
            return Entry(row, column, "FALSE" if value == "0" else "TRUE")
        if kind == "e":
            return Entry(row, column, value, fault=f"it holds the spreadsheet error {shown(value)}")
        if kind == "d" or (kind == "n" and attributes.get("s", "0") in self._date_styles):
            fault = "it holds a date, as a spreadsheet makes of 8-9 or 1/2; store it as text"
            return Entry(row, column, "(a date)", fault=fault)
        if kind == "n":
            return Entry(row, column, _number_text(value), numeric=True)
        return Entry(row, column, _unescaped(value))

    @cached_property
    def _strings(self) -> dict[int, str]:
        strings: dict[int, str] = {}
        runs: list[str] = []
        for tag, parent, _, text in self._elements(self._shared_parts["sharedStrings"]):
            if tag == "t" and parent != "rPh":  # A phonetic hint is no part of the text.
                runs.append(text)
            elif tag == "si":
                strings[len(strings)] = _unescaped("".join(runs))
                runs.clear()
            if len(strings) + len(runs) > MAX_CELLS:
                raise LimitError(f"{self._file}: it holds more than {MAX_CELLS:,} texts")
        return strings

    @cached_property
    def _date_styles(self) -> frozenset[str]:
        if "styles" not in self._shared_parts:
            return frozenset()
        listed = self._listed(self._shared_parts["styles"], "numFmt", "xf")
        dates = set(_BUILT_IN_DATES)
        for element in listed:
            if element.parent == "numFmts":
                code = _FORMAT_LITERAL.sub("", element.attributes.get("formatCode", "")[:255])
                change = dates.add if re.search("[dmyhsDMYHS]", code) else dates.discard
                change(element.attributes["numFmtId"])
        formats = [e.attributes.get("numFmtId") for e in listed if e.parent == "cellXfs"]
        return frozenset(str(style) for style, number in enumerate(formats) if number in dates)

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the part that each of a part's relationships leads to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for link in self._listed(listing, "Relationship") if listing in self._parts else ():
            target = posixpath.normpath(posixpath.join("/", folder, link.attributes["Target"]))
            kind = link.attributes["Type"].rpartition("/")[2]
            links[link.attributes["Id"]] = kind, target.lstrip("/").lower()
        return links

    def _listed(self, part: str, *tags: str) -> list[_Element]:
        found = []
        for element in self._elements(part):
            if element[0] in tags:
                found.append(_Element(*element))
                if len(found) > _MAX_LISTED:
                    raise LimitError(f"{self._file}: {part} has over {_MAX_LISTED:,} entries")
        return found

    def _elements(self, part: str) -> Iterator[tuple[str, str, dict[str, str], str]]:
        """Each element as it closes, and `<row` and `<sheetData` as those open."""
        info = self._parts[part]
        # zipfile never gives more bytes than the size that is stated here.
        if info.file_size > MAX_UNPACKED_BYTES:
            raise LimitError(
                f"{self._file}: its part {part} unpacks to {info.file_size // MEGABYTE:,} MB, "
                f"past the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
            )
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed by a method that workbooks do not use")
        stream = _XmlStream()
        count = 0
        with self._archive.open(info) as packed:
            while True:
                # A small chunk's elements are gone before the garbage collector keeps them. But
                # expat reads an unfinished tag again with each chunk, so then they grow.
                chunk = packed.read(max(_CHUNK_BYTES, min(stream.stalled, MEGABYTE // 4)))
                elements = stream.feed(chunk)
                if (count := count + len(elements)) > MAX_ITEMS:
                    raise LimitError(f"{self._file}: {part} has over {MAX_ITEMS:,} elements")
                yield from elements
                if not chunk:
                    return


class _XmlStream:
    def __init__(self) -> None:
        self._open: list[tuple[str, dict[str, str]]] = [("", {})]
        self._closed: list[tuple[str, str, dict[str, str], str]] = []
        self._text: list[str] = []
        self.stalled = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype

    def feed(self, chunk: bytes) -> list[tuple[str, str, dict[str, str], str]]:
        self._parser.Parse(chunk, not chunk)
        closed, self._closed = self._closed, []
        self.stalled = 0 if closed else self.stalled + len(chunk)
        if self.stalled > MEGABYTE:
            raise ValueError("one XML element is longer than any spreadsheet writes")
        return closed

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag in ("row", "sheetData"):
            self._closed.append((f"<{tag}", "", attributes, ""))
        self._open.append((tag, attributes))
        self._text.clear()
        if len(self._open) > _MAX_DEPTH:
            raise ValueError("its XML is nested too deeply")

    def _end(self, _: str) -> None:
        tag, attributes = self._open.pop()
        self._closed.append((tag, self._open[-1][0], attributes, "".join(self._text)))
        self._text.clear()

    def _refuse_doctype(self, *_: object) -> None:
        raise ValueError("its XML declares a document type")  # Entities could expand without end.


def _number_text(stored: str) -> str:
    """The number as a spreadsheet shows it: 15 digits, so that 0.1 + 0.2 is 0.3."""
    if stored.isascii() and stored.isdigit():
        return stored
    value = float(stored)
    if not isfinite(value):
        raise ValueError(f"{shown(stored)} is not a number")
    return format(Decimal(f"{value + 0.0:.15g}"), "f")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
