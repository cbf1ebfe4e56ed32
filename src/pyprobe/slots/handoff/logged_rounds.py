"""A log's rows as whole rounds, with their numbers checked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import lcm
from operator import ne
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, simplest, to_exact
from pyprobe.slots.handoff.log_rows import LogRows, at_line
from pyprobe.slots.model.rules import BASE, Rules
from pyprobe.slots.round.lowering import spins_of
from pyprobe.tables.delimited import unquoted
from pyprobe.tables.numerals import evident_marks, readings

T = TypeVar("T")
Numbers = NDArray[np.int64]

NOT_GIVEN = -1
MODE, VARIANT, STOPS, HEIGHTS = 0, 1, slice(2, None, 2), slice(3, None, 2)
"""The columns of `LoggedRounds.spins`."""

_IMPOSSIBLE = 2**40  # Stands for a number that no stop, height or variant can be.
_MOST_SPINS = 1_000_000
_LIST_MARKS = str.maketrans(',;|[]()"', " " * 8)
_WHOLE = re.compile(r"-?\d{1,12}(?=(\.0*)?$)")


class LoggedRounds(NamedTuple):
    rows: LogRows
    starts: Numbers
    """The first row of each round, and then the number of rows."""
    scale: int
    """Amounts are whole numbers of so many parts of a credit."""
    wins: NDArray[Any]
    """By row."""
    totals: NDArray[Any]
    """By round, where the log gives one."""
    spins: Numbers | None
    """By row, all from 0. None if the log has no stops."""

    def credits(self, amount: int) -> Exact | None:
        return None if amount == NOT_GIVEN else simplest(Fraction(int(amount), self.scale))

    def place(self, number: int) -> tuple[str, int]:
        """A round's name in the log, and its first line."""
        row, names = self.starts[number], self.rows.columns.get("round")
        return "" if names is None else str(names[row]), self.rows.lines[row]


class RoundReader:
    def __init__(self, rules: Rules, first_stop: int, wins_only: bool) -> None:
        self._rules, self._first_stop, self._wins_only = rules, first_stop, wins_only
        self.modes = sorted(rules.modes, key=lambda name: (name != BASE, name))
        """In the simulator's order."""
        self._strips = {len(spin.strips) for _, spin in spins_of(rules)}
        self._marks: set[str] = set()

    def read(self, batches: Iterable[LogRows]) -> Iterator[LoggedRounds]:
        """A batch's last round waits, since the next batch may go on with it."""
        waiting = None
        for batch in batches:
            rows = batch if waiting is None else waiting.then(batch)
            starts = self._starts(rows)
            waiting = rows.part(slice(starts[-1], None))
            if len(waiting.lines) > _MOST_SPINS:
                raise at_line(waiting.lines[0], f"its round has more than {_MOST_SPINS:,} rows")
            if len(starts) > 1:
                yield self._rounds(rows.part(slice(starts[-1])), starts)
        if waiting is not None:
            yield self._rounds(waiting, np.array([0, len(waiting.lines)]))

    def _starts(self, rows: LogRows) -> Numbers:
        columns = rows.columns
        names = columns.get("line") or columns.get("round")
        if names is not None:
            if None in names or "" in names:
                line = next(
                    n for n, name in zip(rows.lines, names, strict=True) if name in (None, "")
                )
                raise at_line(line, "it names no round")
            begins = np.fromiter(map(ne, names, [None, *names]), bool, len(names))
        elif "mode" in columns:
            begins = np.array(_each(rows, columns["mode"], self._mode)) <= 0
            begins[0] = True
        else:
            begins = np.ones(len(rows.lines), bool)
        return np.flatnonzero(begins)

    def _rounds(self, rows: LogRows, starts: Numbers) -> LoggedRounds:
        scale, wins, totals = self._amounts(rows, starts)
        # A total may stand on every row, on the last alone, or run up as the round goes on.
        totals = np.maximum.reduceat(totals, starts[:-1])
        lacking = (np.minimum.reduceat(wins, starts[:-1]) == NOT_GIVEN) & (totals == NOT_GIVEN)
        if lacking.any():
            first = starts[lacking.argmax()]
            raise at_line(rows.lines[first + (wins[first:] == NOT_GIVEN).argmax()], "it has no win")
        return LoggedRounds(rows, starts, scale, wins, totals, self._spins(rows))

    def _amounts(self, rows: LogRows, starts: Numbers) -> tuple[int, NDArray[Any], NDArray[Any]]:
        nothing = [None] * len(rows.lines)
        given = [rows.columns.get(name, nothing) for name in ("win", "total", "bet")]
        distinct = [_distinct(rows, column) for column in given]
        self._marks |= evident_marks(
            text for values in distinct for text in values if isinstance(text, str)
        )
        bets = self._bets(rows, starts) if "bet" in rows.columns else [self._rules.bet]
        has_one_bet = bets.count(bets[0]) == len(bets)

        def credits(key: Any) -> Exact | None:
            win, bet = (key, bets[0]) if has_one_bet else key
            amount = self._number(win, "the win")
            return None if amount is None else Fraction(amount * self._rules.bet, bet)

        keys = [c if has_one_bet else list(zip(c, bets, strict=True)) for c in given[:2]]
        tables = [_table(rows, column, credits) for column in keys]
        amounts = [x for table in tables for x in table.values() if x is not None]
        scale = lcm((self._rules.cap or 0).denominator, *(x.denominator for x in amounts))
        kind = np.int64 if max(amounts, default=0) * scale < 2**40 else object
        arrays = []
        for column, table in zip(keys, tables, strict=True):
            whole = {key: NOT_GIVEN if x is None else int(x * scale) for key, x in table.items()}
            arrays.append(np.array(list(map(whole.__getitem__, column)), kind))
        return scale, arrays[0], arrays[1]

    def _bets(self, rows: LogRows, starts: Numbers) -> list[Exact]:
        """Each row gets the bet on its round's first row, since a free spin may show none."""
        bets = _each(rows, rows.columns["bet"], lambda bet: self._number(bet, "the bet") or 0)
        for row in starts[:-1].tolist():
            if not bets[row]:
                raise at_line(rows.lines[row], "it starts a round, and has no bet")
        return [bets[row] for row in np.repeat(starts[:-1], np.diff(starts)).tolist()]

    def _number(self, value: Any, name: str) -> Exact | None:
        if isinstance(value, str):
            found = readings(value := unquoted(value))
            ways = {text for mark, text in found.items() if mark in self._marks} or {
                *found.values()
            }
            if len(ways) > 1:
                raise InputError(
                    f"{name} {shown(value)} can be read in two ways; write amounts with no mark "
                    "between thousands, and not with just three decimals"
                )
            value = ways.pop() if ways else value or None
        if value is None:
            return None
        if (number := to_exact(value, name)) < 0:
            raise InputError(f"{name} must be at least 0, not {shown(value)}")
        return number

    def _spins(self, rows: LogRows) -> Numbers | None:
        columns = rows.columns
        if self._wins_only or (stops := self._lists(rows, "stop", self._first_stop)) is None:
            return None
        if len(self.modes) > 1 and not {"round", "mode", "line"} & columns.keys():
            raise InputError(
                'this game has free spins, so stops need a row for each spin and a column "round"; '
                "--wins-only (wins_only=True) leaves the stops aside"
            )
        spins = np.full((len(rows.lines), 2 + 2 * max(self._strips)), NOT_GIVEN)
        spins[:, STOPS] = stops
        if (heights := self._lists(rows, "height", 0)) is not None:
            spins[:, HEIGHTS] = heights
        if "mode" in columns:
            spins[:, MODE] = _each(rows, columns["mode"], self._mode)
        if "variant" in columns:
            spins[:, VARIANT] = _each(rows, columns["variant"], lambda n: _whole(n, "variant", 1))
        return spins

    def _mode(self, value: Any) -> int:
        if not (name := unquoted(str("" if value is None else value))):
            return NOT_GIVEN
        for names in (self.modes, [mode.casefold() for mode in self.modes]):
            if name in names:
                return names.index(name)
            name = name.casefold()
        raise InputError(
            f"the game has no mode {shown(value)}, only {', '.join(map(shown, self.modes))}"
        )

    def _lists(self, rows: LogRows, name: str, first: int) -> Numbers | None:
        """A number for each strip, from one column of lists or from a column for each."""
        table = np.full((len(rows.lines), max(self._strips)), NOT_GIVEN)
        own = sorted(
            (key for key in rows.columns if key.startswith(f"{name} ")), key=lambda k: (len(k), k)
        )
        if own:
            self._check_length(len(own), name)
            for place, key in enumerate(own):
                table[:, place] = _each(rows, rows.columns[key], lambda n: _whole(n, name, first))
            return table
        if (column := rows.columns.get(f"{name}s")) is None:
            return None
        if (even := _even_lists(column)) is not None and even.shape[1] in self._strips:
            table[:, : even.shape[1]] = np.where(even < first, _IMPOSSIBLE, even - first)
            return table
        for row, value in enumerate(column):
            try:
                items = (
                    value.translate(_LIST_MARKS).split() if isinstance(value, str) else value or []
                )
                if not isinstance(items, list):
                    raise InputError(f"the {name}s must be a list, not {shown(value)}")
                if items:
                    self._check_length(len(items), name)
                table[row, : len(items)] = [_whole(item, name, first) for item in items]
            except InputError as error:
                raise at_line(rows.lines[row], str(error)) from None
        return table

    def _check_length(self, length: int, name: str) -> None:
        least = min(self._strips) - (name == "height")  # A top reel's height need not be given.
        if not least <= length <= max(self._strips):
            raise InputError(
                f"there are {length} {name}s, and the game has {max(self._strips)} reels"
            )


def _even_lists(column: Sequence[Any]) -> Numbers | None:
    """The quick way, for lists of whole numbers that all have one length."""
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(column[0], str) and column[0].strip():
            lines = "\n".join(column).translate(_LIST_MARKS).split("\n")
            table = np.loadtxt(lines, np.int64, comments=None, ndmin=2)
        else:
            table = np.array(column)
        if table.ndim == 2 and table.dtype.kind == "i" and len(table) == len(column):
            return table
    return None


def _whole(value: Any, name: str, first: int) -> int:
    if (text := unquoted(str(value))) in ("", "None", "null"):
        return NOT_GIVEN
    if (found := _WHOLE.match(text)) is None:
        raise InputError(f"a {name} must be a whole number, not {shown(value)}")
    return int(found[0]) - first if int(found[0]) >= first else _IMPOSSIBLE


def _distinct(rows: LogRows, column: Sequence[Any]) -> dict[Any, None]:
    try:
        return dict.fromkeys(column)
    except TypeError:
        row = next(row for row, value in enumerate(column) if isinstance(value, list | dict))
        raise at_line(
            rows.lines[row], f"{shown(column[row])} stands where one value should"
        ) from None


def _table(rows: LogRows, column: Sequence[Any], convert: Callable[[Any], T]) -> dict[Any, T]:
    """A log repeats few values, so each is converted once."""
    table = {}
    for value in _distinct(rows, column):
        try:
            table[value] = convert(value)
        except InputError as error:
            raise at_line(rows.lines[column.index(value)], str(error)) from None
    return table


def _each(rows: LogRows, column: Sequence[Any], convert: Callable[[Any], T]) -> list[T]:
    return list(map(_table(rows, column, convert).__getitem__, column))
