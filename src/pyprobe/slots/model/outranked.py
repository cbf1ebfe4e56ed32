"""Line wins that are never paid, because a better one is on the line whenever they are."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.reach import Reach, Symbols
from pyprobe.slots.model.rules import Prize

_MOST_PATTERNS = 300
"""Each is held to every other, which must not slow down the loading of a game."""


class _Candidate(NamedTuple):
    name: str
    reels: frozenset[int]
    rank: tuple[bool, Exact, int, int]
    """What a line compares, with the order that settles a tie."""


def better_than_run(reach: Reach, name: str, length: int) -> str | None:
    """A row or a pattern that outranks this row at this count on every line that has it."""
    spin = reach.spin
    if not has_rivals(reach) or name in spin.wilds:
        return None
    fitting, better = reach.fitting(name), None
    for order, found in reach.runs(name):
        if found == length:
            line = list(reach.shows)
            for at in order[:length]:
                line[at] &= fitting
            for at in order[length : length + 1]:
                line[at] -= fitting
            own = _Candidate(name, frozenset(order[:length]), _run_rank(reach, name, length))
            if not (better := _better(reach, own, line, order)):
                return None
    return better


def better_than_pattern(reach: Reach, index: int) -> str | None:
    """The same for one order of a pattern."""
    if not has_rivals(reach):
        return None
    match = reach.spin.patterns[index].match
    line = [
        shows if name is None else shows & reach.fitting(name)
        for name, shows in zip(match, reach.shows, strict=True)
    ]
    return _better(reach, _pattern(reach, index), line, range(len(line)))


def has_rivals(reach: Reach) -> bool:
    """Whether one win of this spin can imply another, in a way that is looked into here."""
    spin = reach.spin
    overlapping = spin.patterns or not spin.groups.keys().isdisjoint(spin.pays)
    if not overlapping or spin.wins != "lines" or len(spin.patterns) > _MOST_PATTERNS:
        return False
    return not has(spin, Effect.LINE_CHOICE | Effect.ALIASES)


def _rank(prize: Prize, length: int, index: int) -> tuple[bool, Exact, int, int]:
    return bool(prize.awards), prize.credits, length, -index


def _run_rank(reach: Reach, name: str, length: int) -> tuple[bool, Exact, int, int]:
    return _rank(reach.spin.pays[name][length], length, list(reach.spin.pays).index(name))


def _pattern(reach: Reach, index: int) -> _Candidate:
    pattern = reach.spin.patterns[index]
    reels = frozenset(at for at, name in enumerate(pattern.match) if name is not None)
    return _Candidate(pattern.name, reels, _rank(pattern.prize, 0, index))


def _better(reach: Reach, own: _Candidate, line: list[Symbols], order: Sequence[int]) -> str | None:
    """`line` has what each reel can show while `own` is a candidate."""
    for rival in _sure_candidates(reach, line, order, own.rank[:2]):
        if rival.name != own.name and rival.rank > own.rank and _holds(reach, rival, own, line):
            return rival.name
    return None


def _sure_candidates(
    reach: Reach, line: list[Symbols], order: Sequence[int], least: tuple[bool, Exact]
) -> Iterator[_Candidate]:
    """What every such line has, each at its lowest rank. Patterns below `least` are left out."""
    spin, cells = reach.spin, [line[at] for at in order]
    for name in (name for name in spin.pays if name not in spin.wilds):
        if cells[0] <= (fitting := reach.fitting(name)):
            shortest = len(list(takewhile(fitting.issuperset, cells)))
            longest = len(list(takewhile(fitting.intersection, cells)))
            ranks = (_run_rank(reach, name, n) for n in range(shortest, max(shortest, longest) + 1))
            yield _Candidate(name, frozenset(order[:shortest]), min(ranks))
    for index, pattern in enumerate(spin.patterns):
        if (bool(pattern.prize.awards), pattern.prize.credits) < least:
            continue
        for cell, symbol in zip(line, pattern.match, strict=True):
            if symbol is not None and not cell <= reach.fitting(symbol):
                break
        else:
            yield _pattern(reach, index)


def _holds(reach: Reach, rival: _Candidate, own: _Candidate, line: list[Symbols]) -> bool:
    """Whether the rival stays ahead wherever the wilds land."""
    spin = reach.spin
    multiplying = {name for name, wild in spin.wilds.items() if wild.multiplier > 1}
    for at in own.reels - rival.reels:
        if not multiplying.isdisjoint(line[at]) or has(spin, Effect.CELL_FACTORS):
            return False
    with_rows = spin.wilds.keys() & spin.pays.keys()
    if not with_rows or any(line[at].isdisjoint(spin.wilds) for at in rival.reels):
        return True
    # Wilds alone would void the rival. That is harmless only if they void both.
    may_be_wilds = all(line[at] <= spin.wilds.keys() for at in own.reels)
    return own.reels <= rival.reels and len(with_rows) == len(spin.wilds) and not may_be_wilds
