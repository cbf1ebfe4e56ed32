"""A line's combinations in classes whose candidates are the same whatever the pays and strips.

A spreadsheet can count each class as a product over the reels, and compare its candidates itself.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pyprobe.errors import LimitError
from pyprobe.slots.model.rules import Prize, Spin
from pyprobe.slots.spin.means.line_reader import LineReader, LineState, LineWin
from pyprobe.slots.spin.means.targets import naturals, wins

MAX_LAYOUTS = 20_000

_Box = tuple[int, ...]
"""For each reel read so far, a set of symbols as bits."""
_Readings = frozenset[LineWin]


class Cells(NamedTuple):
    """What one reel shows on the line: one of some symbols, or anything but them."""

    symbols: tuple[str, ...]
    negated: bool
    blank: bool
    """Whether that leaves only the symbols that no line win can use."""


Layout = tuple[Cells, ...]


class Rival(NamedTuple):
    """A candidate. One with several names is a run of wilds, which pays as the best of them."""

    names: tuple[str, ...]
    length: int
    multiplier: int
    wilds_alone: bool
    has_awards: bool


class Case(NamedTuple):
    rivals: tuple[Rival, ...]
    """Those with awards first, and otherwise in the order that settles a tie."""
    layouts: tuple[Layout, ...]


class Cases(NamedTuple):
    readings: list[Case]
    """Every line that has a candidate, once for each direction in which it is read."""
    whole_lines: list[Case]
    """Where lines pay both ways: those that a run covers, with the rivals from both ends."""


def shortest_run(spin: Spin) -> int:
    """The shortest run that is followed. From any reel, every cell would be a run of one."""
    if spin.direction != "adjacent":
        return 1
    paying = (at for table in spin.pays.values() for at, prize in enumerate(table) if wins(prize))
    return min(paying, default=len(spin.reels))


def line_cases(spin: Spin) -> Cases:
    """Raises LimitError where the layouts are too many to list."""
    reels, shortest = len(spin.reels), shortest_run(spin)
    # Pays that fall with the length make the reader keep every run, as an edit may need it.
    open_pays = replace(
        spin,
        pays={
            name: tuple(
                Prize(reels + 1 - length if length >= shortest else 0, prize.awards)
                for length, prize in enumerate(table)
            )
            for name, table in spin.pays.items()
        },
        patterns=tuple(replace(p, prize=Prize(1, p.prize.awards)) for p in spin.patterns),
    )
    adjacent = spin.direction == "adjacent"
    cases = _cases(LineReader(open_pays, "any" if adjacent else "first", every_row=True))
    if spin.direction in ("left", "adjacent"):
        return Cases(cases, [])
    mirrored = [tuple(layout[::-1] for layout in case.layouts) for case in cases]
    if spin.direction == "right":
        return Cases([Case(c.rivals, m) for c, m in zip(cases, mirrored, strict=True)], [])
    return Cases(
        [Case(c.rivals, c.layouts + m) for c, m in zip(cases, mirrored, strict=True)],
        _cases(LineReader(open_pays, "ends", every_row=True)),
    )


def _cases(reader: LineReader) -> list[Case]:
    spin = reader.spin
    names = [*spin.pays, *(name for pattern in spin.patterns for name in pattern.match if name)]
    plain = (s for name in names for s in sorted(naturals(spin, name)) if s not in spin.wilds)
    symbols = [*dict.fromkeys(plain), *spin.wilds]
    boxes: dict[tuple[LineState, _Readings], list[_Box]] = {(reader.start, frozenset()): [()]}
    for reel in range(reader.reels):
        moves = {state: _moves(reader, state, reel, symbols) for state, _ in boxes}
        earlier, boxes = boxes, {}
        for (state, known), listed in earlier.items():
            for (moved, ended), cells in moves[state].items():
                longer = boxes.setdefault((moved, known.union(ended)), [])
                longer += ((*box, cells) for box in listed)
            _check(len(boxes))
        boxes = {key: _merged(listed) for key, listed in boxes.items()}
        _check(sum(map(len, boxes.values())))
    cases: dict[tuple[Rival, ...], list[_Box]] = {}
    for (state, known), listed in boxes.items():
        rivals = _rivals(reader, known.union(reader.finish(state)))
        if rivals and (reader.starts != "ends" or any(r.length == reader.reels for r in rivals)):
            cases.setdefault(rivals, []).extend(listed)
    return [
        Case(rivals, tuple(tuple(_cells(m, symbols) for m in box) for box in _merged(listed)))
        for rivals, listed in cases.items()
    ]


def _moves(
    reader: LineReader, state: LineState, reel: int, symbols: list[str]
) -> dict[tuple[LineState, tuple[LineWin, ...]], int]:
    """The symbols that lead to each step. The highest bit stands for every other symbol."""
    moves: dict[tuple[LineState, tuple[LineWin, ...]], int] = {}
    for place, symbol in enumerate([*symbols, ""]):
        step = reader.step(state, reel, symbol)
        runs = step[0][0]
        if reader.starts != "ends" or (runs and runs[0][1] > reel):
            moves[step] = moves.get(step, 0) | 1 << place
    return moves


def _merged(boxes: list[_Box]) -> list[_Box]:
    """Join the boxes that differ on one reel only."""
    if len(boxes) > 1:
        for reel in reversed(range(len(boxes[0]))):
            joined: dict[_Box, int] = {}
            for box in boxes:
                others = box[:reel] + box[reel + 1 :]
                joined[others] = joined.get(others, 0) | box[reel]
            boxes = [(*others[:reel], cells, *others[reel:]) for others, cells in joined.items()]
    return boxes


def _rivals(reader: LineReader, readings: Iterable[LineWin]) -> tuple[Rival, ...]:
    rivals: dict[tuple[object, ...], Rival] = {}
    for reading in sorted(readings, key=lambda reading: reading._replace(units=0), reverse=True):
        name, length, _ = reader.describe(reading)
        rival = Rival((), length, reading.multiplier, reading.wilds_alone, reading.has_awards)
        key = rival, reading.earliness, reading.is_own_row if reading.wilds_alone else name
        names = rivals.get(key, rival).names
        rivals[key] = rival._replace(names=tuple(dict.fromkeys((*names, name))))
    return tuple(dict.fromkeys(rivals.values()))


def _cells(mask: int, symbols: list[str]) -> Cells:
    negated = bool(mask >> len(symbols))
    named = tuple(s for at, s in enumerate(symbols) if (mask >> at & 1) != negated)
    return Cells(named, negated, mask == 1 << len(symbols))


def _check(layouts: int) -> None:
    if layouts > MAX_LAYOUTS:
        raise LimitError(f"its lines fall into more than {MAX_LAYOUTS:,} layouts")
