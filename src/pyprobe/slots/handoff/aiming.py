"""Stops that are built, reel by reel, to show something on the screen."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Reel, Spin
from pyprobe.slots.reference.wins import fits, stands_for
from pyprobe.slots.spin.counts import SpinCounts

_INDEPENDENT_WINDOWS = 200
_CLUSTER_STEPS = 300
_GOES_ON = 0.75  # A search for a cluster that is stuck must start afresh at times.


class Window(NamedTuple):
    stop: int | None
    """None on an independent reel."""
    symbols: tuple[str, ...]


Aim = tuple[Window, ...]
"""A window for each strip."""
Run = tuple[str, int]
"""A row of `pays`, and how many reels in a row fit it."""


class Aimer:
    """Each call picks afresh among the windows that serve, or among all if none does."""

    def __init__(self, spin: Spin, random: Random) -> None:
        self._spin, self._random = spin, random
        self._nearest: dict[tuple[frozenset[str], int], Aim] = {}
        self._windows = [
            list(self._drawn(reel) if spin.independent and n < len(spin.reels) else _on_strip(reel))
            for n, reel in enumerate(spin.strips)
        ]

    def runs(self, runs: Sequence[Run]) -> Aim:
        """One line, or the ways, on which each run has just its length."""
        spin = self._spin
        backwards = spin.direction == "right"

        def serves(reel: int, symbols: Sequence[str]) -> bool:
            place = len(spin.reels) - 1 - reel if backwards else reel
            return all(
                any(self._can_be(symbol, name) for symbol in symbols) == (place < length)
                for name, length in runs
                if place <= length
            )

        return self._along_a_line(serves)

    def pattern(self, match: Sequence[str | None]) -> Aim:
        return self._along_a_line(
            lambda reel, symbols: (
                (name := match[reel]) is None
                or any(self._can_be(symbol, name) for symbol in symbols)
            )
        )

    def count(self, symbols: Collection[str], wanted: int, reels: Sequence[bool] = ()) -> Aim:
        """So many of these symbols, or the nearest number that can land, as close as they come."""
        by_count: list[dict[int, list[Window]]] = []
        for reel, windows in enumerate(self._windows):
            by_count.append({})
            for window in windows:
                counts = reel >= len(reels) or reels[reel]
                by_count[-1].setdefault(
                    counts * sum(s in symbols for s in window.symbols), []
                ).append(window)
        later = [{0}]
        for counts_here in reversed(by_count):
            later.append({a + b for a in later[-1] for b in counts_here})
        left = min(later.pop(), key=lambda total: abs(total - wanted))
        aim: list[Window] = []
        rows: set[int] = set()
        for counts_here in by_count:
            rest = later.pop()
            here = self._random.choice([n for n in counts_here if left - n in rest])
            some = self._random.choices(counts_here[here], k=8)
            aim.append(max(some, key=lambda window: len(rows & _rows(window, symbols))))
            rows, left = _rows(aim[-1], symbols), left - here
        return tuple(aim)

    def cluster(self, symbols: frozenset[str], wanted: int) -> Aim:
        """One cluster of about that size. The search goes on from where the last call gave up."""

        def miss(aim: Aim) -> int:
            return abs(_largest_cluster(aim, symbols) - wanted)

        aim = self._nearest.pop((symbols, wanted), None) or self.count(symbols, wanted)
        least = miss(aim)
        for _ in range(_CLUSTER_STEPS):
            if not least:
                return aim
            if (now := miss(changed := self.near(aim))) <= least:
                aim, least = changed, now
        if self._random.random() < _GOES_ON:
            self._nearest[symbols, wanted] = aim
        return aim

    def near(self, aim: Aim) -> Aim:
        """The same but for one reel."""
        reel = self._random.randrange(len(aim))
        return (*aim[:reel], self._random.choice(self._windows[reel]), *aim[reel + 1 :])

    def fitting(self, name: str) -> set[str]:
        present = {s for windows in self._windows for window in windows for s in window.symbols}
        return {symbol for symbol in present if self._can_be(symbol, name)}

    def _along_a_line(self, serves: Callable[[int, Sequence[str]], bool]) -> Aim:
        spin = self._spin
        line = self._random.choice(spin.lines) if spin.lines else None
        aim = []
        for reel, windows in enumerate(self._windows):
            rows = slice(line[reel], line[reel] + 1) if line and reel < len(line) else slice(None)
            shuffled = self._random.sample(windows, len(windows))
            serving = (
                w for w in shuffled if reel < len(spin.reels) and serves(reel, w.symbols[rows])
            )
            aim.append(next(serving, shuffled[0]))
        return tuple(aim)

    def _can_be(self, symbol: str, name: str) -> bool:
        spin = self._spin
        if symbol in spin.reveals:
            return any(into == name for into, _ in spin.reveals[symbol].into)
        return stands_for(spin, symbol, name) if name in spin.wilds else fits(spin, symbol, name)

    def _drawn(self, reel: Reel) -> Iterator[Window]:
        symbols = sorted(
            {s for s, weight in zip(reel.symbols, reel.weights, strict=True) if weight}
        )
        for height, _ in reel.heights:
            yield from (Window(None, (symbol,) * height) for symbol in symbols)
            for _ in range(_INDEPENDENT_WINDOWS):
                some = self._random.choices(symbols, k=3)
                yield Window(None, tuple(self._random.choices(some, k=height)))


def top_aim(spin: Spin, count: Callable[[Spin], SpinCounts]) -> tuple[Aim, Exact]:
    """The stops of the spin's largest win, and that win.

    Each reel's windows are halved in turn, and an exact count tells which half holds the win.
    """

    def most(reels: Sequence[Reel]) -> Exact:
        counts = count(spin.with_strips(reels))
        return max(credits.maximum for credits in counts.joint.values())

    reels, aim = list(spin.strips), []
    largest = most(reels)
    for number, reel in enumerate(spin.strips):
        for height, _ in reversed(reel.heights):
            reels[number] = replace(reel, heights=((height, 1),))
            if len(reel.heights) == 1 or most(reels) == largest:
                break
        stops = [stop for stop, weight in enumerate(reel.weights) if weight]
        while len(stops) > 1:
            half = stops[: len(stops) // 2]
            reels[number] = _only(reels[number], half)
            stops = half if most(reels) == largest else stops[len(half) :]
        reels[number] = _only(reels[number], stops)
        aim.append(_window(reel, stops[0], height))
    return tuple(aim), largest


def _only(reel: Reel, stops: Collection[int]) -> Reel:
    kept = set(stops)
    return replace(reel, weights=tuple(int(stop in kept) for stop in range(len(reel.symbols))))


def _on_strip(reel: Reel) -> Iterator[Window]:
    for height, _ in reel.heights:
        yield from (_window(reel, stop, height) for stop, w in enumerate(reel.weights) if w)


def _window(reel: Reel, stop: int, height: int) -> Window:
    strip = reel.symbols
    return Window(stop, tuple(strip[(stop + row) % len(strip)] for row in range(height)))


def _largest_cluster(aim: Aim, symbols: Collection[str]) -> int:
    cells = {(reel, row) for reel, window in enumerate(aim) for row in _rows(window, symbols)}
    largest = 0
    while cells:
        cluster = [cells.pop()]
        for reel, row in cluster:
            beside = cells & {(reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)}
            cells -= beside
            cluster += beside
        largest = max(largest, len(cluster))
    return largest


def _rows(window: Window, symbols: Collection[str]) -> set[int]:
    return {row for row, symbol in enumerate(window.symbols) if symbol in symbols}
