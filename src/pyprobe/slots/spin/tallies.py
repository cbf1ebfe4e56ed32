"""A request as tallies, the small integers that kernels count along with the credits."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from pyprobe.backends.tables import MAX_ROWS, MAX_TALLY, Fold
from pyprobe.exact import Exact, simplest
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import Awards, Spin
from pyprobe.slots.spin.counts import Outcome
from pyprobe.slots.spin.faces import Face, TooWideError
from pyprobe.slots.spin.request import Cell, HeldColumn, Request

_MOST_CELLS = MAX_ROWS + 1  # Of one reel, with the top reel's.


class Tally(NamedTuple):
    """`TallyTable`, with amounts by face."""

    fold: Fold
    amounts: dict[Face, int]
    reels: tuple[int, ...]
    row_factors: tuple[int, ...] = (1,) * _MOST_CELLS


def reads_value(spin: Spin, request: Request, symbol: str, landed: str) -> bool:
    """Whether the request depends on the value of such a cell."""
    return (request.keep_values and symbol in request.keep) or any(
        reading.kind in ("total", "new_total") and _names_in(spin, reading, Face(symbol, 1, landed))
        for reading in request.readings
    )


class Tallies:
    """The tallies of a request: one for each reading, then kept cells, then the cascades."""

    def __init__(self, spin: Spin, request: Request, faces: Collection[Face]) -> None:
        self._spin = spin
        self._request = request
        read = [self._of_reading(reading, faces) for reading in request.readings]
        self._units = [unit for _, unit in read]
        self.listed = [tally for tally, _ in read]
        self._cells: list[Cell | None] = [None]
        self._kept_rows: list[list[int]] = []
        self._columns: dict[tuple[int, ...], HeldColumn] = {}
        if request.keep:
            self.listed += self._of_kept_cells(faces)
        if request.cascades:
            self.listed.append(Tally(Fold.CASCADES, {}, ()))

    def readings(self, values: Sequence[int]) -> tuple[Exact, ...]:
        pairs = zip(values, self._units, strict=False)
        return tuple(n if unit == 1 else simplest(n * unit) for n, unit in pairs)

    def outcome(self, awards: Awards, values: tuple[int, ...]) -> Outcome:
        """The outcome of a spin whose last screen has these tallies."""
        kept = []
        place = len(self._units)
        for rows in self._kept_rows:
            kept.append(self._column(rows, values[place : place + len(rows)]))
            place += len(rows)
        cascades = values[place] if self._request.cascades else 0
        return Outcome(awards, self.readings(values), tuple(kept), cascades)

    def _of_reading(self, reading: Reading, faces: Collection[Face]) -> tuple[Tally, Exact]:
        spin = self._spin
        found = {face: named for face in faces if (named := _names_in(spin, reading, face))}
        if reading.kind == "stacked":
            bits = {name: 1 << n for n, name in enumerate(sorted(set().union(*found.values())))}
            amounts = {face: sum(map(bits.__getitem__, named)) for face, named in found.items()}
            return _checked(Tally(Fold.STACK, amounts, reading.reels)), 1
        if reading.kind == "reels":
            return Tally(Fold.REELS, dict.fromkeys(found, 1), reading.reels), 1
        counted = [face for face in found if not (face.held and reading.kind.startswith("new"))]
        if reading.kind in ("count", "new"):
            return Tally(Fold.SUM, {f: spin.size_of(f.symbol) for f in counted}, reading.reels), 1
        values = {face: face.value for face in counted if face.value}
        finer = lcm(*(value.denominator for value in values.values()))
        amounts = {face: int(value * finer) for face, value in values.items()}
        return _checked(Tally(Fold.SUM, amounts, reading.reels)), simplest(Fraction(1, finer))

    def _of_kept_cells(self, faces: Collection[Face]) -> Iterator[Tally]:
        """Each reel's kept cells are the digits of a number, or of several if it is too long."""
        cells = {face: cell for face in faces if (cell := self._kept(face))}
        self._cells += dict.fromkeys(cells.values())
        digits = {face: self._cells.index(cell) for face, cell in cells.items()}
        radix = len(self._cells)
        longest = max(1, (MAX_TALLY.bit_length() - 1) // radix.bit_length())
        for index, reel in enumerate(self._spin.reels):
            self._kept_rows.append([])
            above = len(self._spin.strips_over(index))
            for first in range(0, reel.tallest, longest):
                rows = min(longest, reel.tallest - first)
                factors = [0] * (first + above) + [radix**row for row in range(rows)]
                self._kept_rows[-1].append(rows)
                yield Tally(
                    Fold.SUM, digits, (index,), (*factors, *[0] * (_MOST_CELLS - len(factors)))
                )

    def _kept(self, face: Face) -> Cell | None:
        request = self._request
        if face.symbol in request.keep:
            value = face.value if request.keep_values else None
            return Cell(face.symbol, face.landed or face.symbol, value, face.multiplier)
        return Cell(None, face.landed) if face.landed and face.landed in request.keep else None

    def _column(self, lengths: list[int], numbers: tuple[int, ...]) -> HeldColumn:
        if not any(numbers):
            return ()
        key = (*lengths, *numbers)
        if key not in self._columns:
            radix = len(self._cells)
            self._columns[key] = tuple(
                self._cells[number // radix**row % radix]
                for rows, number in zip(lengths, numbers, strict=True)
                for row in range(rows)
            )
        return self._columns[key]


def _names_in(spin: Spin, reading: Reading, face: Face) -> frozenset[str]:
    """The names by which a reading finds the face."""
    return reading.symbols.intersection((*spin.names_of(face.symbol), face.landed or face.symbol))


def _checked(tally: Tally) -> Tally:
    if max(tally.amounts.values(), default=0) > MAX_TALLY:
        raise TooWideError("a reading whose values or symbols do not fit a machine word")
    return tally
