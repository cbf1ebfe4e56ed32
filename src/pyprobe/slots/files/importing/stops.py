"""What the layouts of reels share: telling symbols from other text, and cells into stops."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.regions import USUAL_PADDING, Rows, filled, texts
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.tables import Cell
from pyprobe.tables.grid import Row

_WEIGHTED = re.compile(r"(.+)_([0-9]{1,30}(?:\.[0-9]{1,30})?)")
_WHOLE_AS_FLOAT = re.compile(r"([0-9]+)\.0+")
_PUNCTUATED = re.compile(r".+[,;:]|[\[{][^\]}]+|[^\[{]+[\]}]")
_MISSING = ("nan", "null", "none", "<na>", "-", "--", "–")
_MISSING_OR_SYMBOL = ("n/a", "na", "0", "x", "empty", "")


class Reels(NamedTuple):
    reels: list[list[str]] | list[dict[str, int]]
    weights: list[list[int]] | None = None


class Census:
    """How often each text stands in a table. Symbols come again; labels and titles do not."""

    def __init__(self, rows: Rows, source: TableSource, hints: Hints) -> None:
        self._weighted = bool(source.get("weighted"))
        self._known = {symbol.casefold() for symbol in hints.symbols}
        self._seen: Counter[str] = Counter()
        for text, number in Counter(cell.text for row in rows for cell in row if cell.text).items():
            self._seen[self._symbol(text)] += number
        single = sum(self._is_single(text) and not text.isdigit() for text in self._seen)
        top = len(filled(rows[0]))
        self.repeats = 5 * (single - top) < self._seen.total() - top
        """Whether symbols come again often enough for a stranger to mean anything."""

    def strangers(self, row: Sequence[Cell]) -> int:
        """How many of the row's cells hold what neither another row nor the game has."""
        own = Counter(self._symbol(text) for text in texts(row))
        return sum(
            n for text, n in own.items() if self._seen[text] == n and text not in self._known
        )

    def are_known(self, row: Sequence[Cell]) -> bool:
        return all(self._symbol(text) in self._known for text in texts(row))

    def is_strange(self, row: Sequence[Cell]) -> bool:
        """Whether most of the row stands nowhere else, not even twice in itself."""
        own = [self._symbol(text) for text in texts(row)]
        return 2 * sum(map(self._is_single, own)) > len(own)

    def _is_single(self, symbol: str) -> bool:
        return self._seen[symbol] == 1 and symbol not in self._known

    def _symbol(self, text: str) -> str:
        return (text.rpartition("_")[0] or text if self._weighted else text).casefold()


def without_padding(strips: Sequence[Row], source: TableSource, hints: Hints) -> list[Row]:
    """Each reel's cells up to its end. A gap before that is an error."""
    padding = source.get("padding")
    ends = ("", USUAL_PADDING if padding is None else padding)
    cut = []
    for number, strip in enumerate(strips, 1):
        length = len(strip)
        while length and strip[length - 1].text in ends:
            length -= 1
        if not length:
            raise strip[0].error(f"reel {number} has no symbols")
        for cell in strip[:length]:
            if not cell.text:
                raise cell.error(
                    f"reel {number} has a gap here and goes on at {strip[length - 1].address}; "
                    f"write a name for a blank, or end the table with {source.setting('cells')}"
                )
            if cell.text in ends:
                raise cell.error(
                    f"{shown(cell.text)} marks the end of a short reel, but reel {number} goes on; "
                    f"if it is a symbol, give {source.setting('padding', '')}"
                )
        cut.append(strip[:length])
    if padding is None:
        _refuse_unknown_padding(cut, source, hints)
    return cut


def _refuse_unknown_padding(strips: Sequence[Row], source: TableSource, hints: Hints) -> None:
    """Stop at a word for nothing that stands only at the foot of some reels."""
    if len({len(strip) for strip in strips}) > 1:
        return
    for last in {strip[-1].text: strip[-1] for strip in strips}.values():
        word = last.text.casefold()
        if word not in _MISSING + _MISSING_OR_SYMBOL or last.text in hints.symbols:
            continue
        numbers = [sum(cell.text == last.text for cell in strip) for strip in strips]
        only_at_feet = all(
            cell.text == last.text
            for strip, number in zip(strips, numbers, strict=True)
            for cell in strip[len(strip) - number :]
        )
        if only_at_feet and min(numbers) == 0 and (word in _MISSING or max(numbers) > 1):
            raise last.error(
                f"{shown(last.text)} stands only at the end of some reels; give "
                f"{source.setting('padding', last.text)} if it fills short reels, "
                f"or {source.setting('padding', '')} if it is a symbol"
            )


def to_reels(strips: Sequence[Row], source: TableSource, hints: Hints, *, labelled: bool) -> Reels:
    """`labelled` is whether the file itself calls each of them a reel."""
    if source.get("cells") is None:
        _ask_about_odd_stops(strips, source, hints, labelled)
    if source.get("weighted"):
        pairs = [[_weighted_stop(cell) for cell in strip] for strip in strips]
        return Reels(
            [[symbol for symbol, _ in strip] for strip in pairs],
            [[weight for _, weight in strip] for strip in pairs],
        )
    if source.get("weighted") is None and _look_weighted(strips, hints):
        raise strips[0][0].error(
            f"{shown(strips[0][0].text)} and the other cells look like symbols with weights; give "
            f"{source.setting('weighted', True)}, or {source.setting('weighted', False)} "
            "if these are the symbols' names"
        )
    return Reels([[cell.name() for cell in strip] for strip in strips])


def _ask_about_odd_stops(
    strips: Sequence[Row], source: TableSource, hints: Hints, labelled: bool
) -> None:
    """Ask about what the layout has made a stop or a reel, but does not read like one."""

    def ask(cell: Cell, problem: str) -> None:
        advice = f"if the cells are right as they are, name them with {source.setting('cells')}"
        source.ask(cell.error(f"{problem}; {advice}"), "it is read as symbols")

    cells = {cell.text: cell for strip in reversed(strips) for cell in reversed(strip)}
    for text, cell in cells.items():
        if text in hints.symbols or cell.fault:
            continue
        if labels.reel_number(text) is not None or _PUNCTUATED.fullmatch(text):
            return ask(cell, f"{shown(text)} looks like a label or part of a list, not a symbol")
    named = [strip for strip in strips if not all(cell.is_number for cell in strip)]
    symbols = hints.symbols.union(*map(texts, named))
    is_settled = labelled or source.get("header_rows") == 0 or source.get("index") is False
    for strip in strips if named and not is_settled else ():
        if strip not in named and symbols.isdisjoint(texts(strip)):
            return ask(strip[0], "only numbers start here, which may be weights and not a reel")
    for strip in strips:
        for cell, after in zip(strip, [*strip[1:], None], strict=True):
            end = cell.merged.rows.stop if cell.merged else 0
            if end > cell.row + 1 and (after is None or after.row > cell.row + 1):
                return ask(cell, "it is merged with an empty row, and may be one stop or more")
    return None


def _look_weighted(strips: Sequence[Row], hints: Hints) -> bool:
    names = {cell.text for strip in strips for cell in strip}
    found = [match for name in names if (match := _WEIGHTED.fullmatch(name))]
    if len(found) < len(names) or names & hints.symbols:
        return False
    return any("." in match[2] or match[1] in hints.symbols for match in found)


def _weighted_stop(cell: Cell) -> tuple[str, int]:
    found = _WEIGHTED.fullmatch(cell.name())
    if found is None:
        raise cell.error(f"{shown(cell.text)} is not a symbol and a weight, such as B_2")
    symbol, weight = (
        _WHOLE_AS_FLOAT.sub(r"\1", p) if _WHOLE_AS_FLOAT.fullmatch(p) else p for p in found.groups()
    )
    return symbol, cell._replace(text=weight, numeric=True).whole("a stop's weight")
