"""A sketch of one spin: its figures as formulas of what each reel shows.

The mean is exact for the spins that `is_exact` names, and all else is a rough guide. No figure of
a sketch is ever reported: it only steers the search, which corrects it by the game's true figures.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

from pyprobe.slots.model.mechanics import mechanics_of
from pyprobe.slots.model.rules import Awards, Prize, PrizeTable, Spin, Wild
from pyprobe.slots.spin.means.line_reader import LineReader, LineState, LineStep, LineWin
from pyprobe.slots.spin.means.targets import naturals, stand_ins, wins
from pyprobe.slots.tuning.circuit import (
    Symbolic,
    convolved,
    exp,
    kept,
    log,
    reciprocal,
    root,
    total,
)
from pyprobe.slots.tuning.reel_chances import ReelChances

OpenPays = Mapping[tuple[str, int], Symbolic]
"""The pays that the search chooses, by their row and count."""

_CASCADE_SCREENS = 6


class SketchedWin(NamedTuple):
    frequency: Symbolic
    """The mean number of times that a spin wins it."""
    credits: Symbolic
    awards: Awards = ()


class SpinSketch(NamedTuple):
    """Before the spin's multiplier."""

    symbol_wins: list[SketchedWin]
    scatter_wins: list[SketchedWin]
    mean: Symbolic
    square: Symbolic
    """The mean of the credits' square."""
    hit_rate: Symbolic


def is_exact(spin: Spin) -> bool:
    """Whether a spin's sketch has its true mean, and the true frequency of each award."""
    if mechanics_of(spin) or spin.events or spin.when or spin.cascade or spin.wins == "clusters":
        return False
    if spin.wins == "lines":
        return spin.direction in ("left", "right")
    multiplies = any(wild.multiplier > 1 for wild in spin.wilds.values())
    own_rows = not spin.wilds.keys().isdisjoint(spin.pays)
    if spin.wins == "anywhere":
        return not (multiplies or own_rows)
    return not (multiplies and spin.wild_multipliers != "product") and (
        len(spin.wilds) == 1 or not own_rows
    )


def sketch_spin(spin: Spin, reels: Sequence[ReelChances], open_pays: OpenPays) -> SpinSketch:
    symbols = _Symbols(_plain(spin), reels, open_pays)
    symbol_wins = symbols.wins()
    scatter_wins = [
        SketchedWin(chance, float(prize.credits), prize.awards)
        for scatter in spin.scatters.values()
        for chance, prize in by_count(
            [
                r.counts(scatter.symbols, False)
                for r, on in zip(reels, scatter.on_reels, strict=True)
                if on
            ],
            scatter.prizes,
        )
    ]
    if len(spin.lines) == 1 or spin.wins in ("anywhere", "clusters"):
        square, hits = _square(symbol_wins), _hits(symbol_wins)
        hit_rate = hits if spin.lines else 1.0 - exp(hits * -1.0)
    else:
        square, hit_rate = symbols.runs_together()
    mean = _mean(symbol_wins)
    if spin.cascade:
        # Each further screen is taken to win as often, and as much, as the first.
        gain: Symbolic = 0.0
        for screen in reversed(range(_CASCADE_SCREENS)):
            factor = spin.cascade.multipliers[min(screen, len(spin.cascade.multipliers) - 1)]
            gain = gain * hit_rate + float(factor)
        mean, square = mean * gain, square * gain * gain
    return SpinSketch(
        symbol_wins,
        scatter_wins,
        kept(mean + _mean(scatter_wins)),
        kept(square + _square(scatter_wins)),
        kept(1.0 - (1.0 - hit_rate) * (1.0 - _hits(scatter_wins))),
    )


def by_count(
    reels: Sequence[Sequence[Symbolic]], prizes: PrizeTable
) -> Iterator[tuple[Symbolic, Prize]]:
    """The chance of each prize, where the reels' counts add up."""
    chances = convolved(reels, _last_step(prizes))
    return ((chance, prize) for chance, prize in zip(chances, prizes, strict=False) if wins(prize))


class _Symbols:
    """The wins of a spin's symbols on its first screen."""

    def __init__(self, spin: Spin, reels: Sequence[ReelChances], open_pays: OpenPays) -> None:
        self._spin, self._reels, self._open_pays = spin, reels, open_pays

    def wins(self) -> list[SketchedWin]:
        if self._spin.wins == "lines":
            return list(self._lines())
        each = {"ways": self._ways, "anywhere": self._anywhere, "clusters": self._clusters}
        return [win for name in self._spin.pays for win in each[self._spin.wins](name)]

    def runs_together(self) -> tuple[Symbolic, Symbolic]:
        """The mean square and the hit rate of lines or ways, as if no two symbols were linked."""
        squares: list[Symbolic] = []
        loses: Symbolic = 1.0
        for order in self._orders():
            lines = [tuple(line[reel] for reel in order) for line in self._spin.lines]
            for name in self._spin.pays:
                square, hit_rate = self._runs_of(name, [self._reels[r] for r in order], lines)
                squares.append(square)
                loses = loses * (1.0 - hit_rate)
        return total(squares), kept(1.0 - loses)

    def _orders(self) -> list[range]:
        left = range(len(self._reels))
        sides = {"left": [left], "right": [left[::-1]]}
        return sides.get(self._spin.direction, [left, left[::-1]])

    def _pay(self, name: str, count: int) -> Symbolic:
        return self._open_pays.get((name, count), float(self._spin.pays[name][count].credits))

    def _fitting(self, name: str) -> dict[str, float]:
        """The symbols that fit a row of the pays, each with its multiplier."""
        spin = self._spin
        if name in spin.wilds:
            return {name: 1.0}
        wilds = {wild: float(spin.wilds[wild].multiplier) for wild in stand_ins(spin, name)}
        return dict.fromkeys(sorted(naturals(spin, name)), 1.0) | wilds

    def _lines(self) -> Iterator[SketchedWin]:
        reader = LineReader(self._spin, "first")
        step = cache(reader.step)
        found: defaultdict[tuple[str, int, Prize, int], list[Symbolic]] = defaultdict(list)
        for side, order in enumerate(self._orders()):
            by_rows = {}
            times: Counter[tuple[int, ...]] = Counter()
            for line in self._spin.lines:
                rows = [self._reels[r].cells(line[r], self._reels[r].heights[0][0]) for r in order]
                by_rows[key := tuple(map(id, rows))] = rows
                times[key] += 1
            for key, rows in by_rows.items():
                for best, chance in _read_line(reader, step, rows):
                    if not side or best.run_length < len(rows):
                        found[*reader.describe(best), best.multiplier].append(chance * times[key])
        for (name, count, prize, factor), chances in found.items():
            pay = self._open_pays.get((name, count), float(prize.credits))
            yield SketchedWin(kept(total(chances)), pay * factor, prize.awards)

    def _ways(self, name: str) -> Iterator[SketchedWin]:
        fitting = self._fitting(name)
        wilds = {w: times for w, times in fitting.items() if w in self._spin.wilds and w != name}
        has_row = not wilds.keys().isdisjoint(self._spin.pays)
        ways: Symbolic = 1.0
        of_wilds: Symbolic = float(has_row)
        for length, reel in enumerate(self._reels, 1):
            ways, of_wilds = ways * reel.mean_cells(fitting), of_wilds * reel.mean_cells(wilds)
            if pay := self._pay(name, length):
                after = self._reels[length : length + 1]
                ends = after[0].counts(frozenset(fitting), True)[0] if after else 1.0
                yield SketchedWin(kept((ways - of_wilds) * ends), pay)

    def _anywhere(self, name: str) -> Iterator[SketchedWin]:
        counts = [reel.counts(frozenset(self._fitting(name)), True) for reel in self._reels]
        pays = [self._pay(name, count) for count in range(len(self._spin.pays[name]))]
        chances = convolved(counts, _last_step(pays))
        return (SketchedWin(chance, pay) for chance, pay in zip(chances, pays, strict=False) if pay)

    def _clusters(self, name: str) -> Iterator[SketchedWin]:
        # On a square grid there are about 4^n / n shapes of n cells, each with a rim of about
        # n + 4 cells. The screen's edges rule out a part of them.
        fitting = self._fitting(name)
        cells = sum(reel.mean_height for reel in self._reels)
        pairs = sum(reel.mean_height * (reel.mean_height - 1) for reel in self._reels)
        share = kept(
            total(r.mean_cells(dict.fromkeys(fitting, 1.0)) for r in self._reels) * (1 / cells)
        )
        both = total(_pairs(reel.counts(frozenset(fitting), True)) for reel in self._reels)
        joins = log(share * 0.5 + both * reciprocal(share) * (0.5 / max(pairs, 1)))
        apart = log(1.0 - share)
        for size in range(1, len(self._spin.pays[name])):
            if pay := self._pay(name, size):
                growth = exp(joins * (size - 1) + apart * (size + 3))
                yield SketchedWin(kept(share * growth * (0.3 * cells * 3.6**size / size)), pay)

    def _runs_of(
        self, name: str, reels: Sequence[ReelChances], lines: Sequence[tuple[int, ...]]
    ) -> tuple[Symbolic, Symbolic]:
        fitting = frozenset(self._fitting(name))
        squares: list[Symbolic] = []
        hit_rate: Symbolic | None = None
        one: Symbolic = 1.0  # The chance that one line fits so far,
        two: Symbolic = (
            1.0  # that two different ones do (for ways, the mean square of their number),
        )
        shown: Symbolic = 1.0  # and that each reel shows a cell that fits.
        for length, reel in enumerate(reels, 1):
            counts, height = reel.counts(fitting, True), reel.mean_height
            cells, pairs = reel.mean_cells(dict.fromkeys(sorted(fitting), 1.0)), _pairs(counts)
            shown = shown * (1.0 - counts[0])
            if lines:
                rows = Counter(line[length - 1] for line in lines).values()
                same = sum(n * (n - 1) for n in rows) / (len(lines) * (len(lines) - 1))
                apart = pairs * ((1 - same) / max(height * (height - 1), 1))
                one, two = one * cells * (1 / height), two * (cells * (same / height) + apart)
            else:
                two = two * (cells + pairs)
            pay, less = self._pay(name, length), self._pay(name, length - 1)
            number = one * len(lines) + two * (len(lines) * (len(lines) - 1)) if lines else two
            squares.append(number * (pay * pay - less * less))
            if pay and hit_rate is None:
                hit_rate = shown
                if lines:
                    starts = one * len({line[:length] for line in lines})
                    hit_rate = starts * shown * reciprocal(root(starts * starts + shown * shown))
        return total(squares), hit_rate or 0.0


def _read_line(
    reader: LineReader,
    step: Callable[[LineState, int, str], LineStep],
    rows: Sequence[Mapping[str, Symbolic]],
) -> Iterator[tuple[LineWin, Symbolic]]:
    """Each reading that can pay a line, with its chance."""
    live: dict[tuple[LineState, LineWin | None], Symbolic] = {(reader.start, None): 1.0}
    for reel, cells in enumerate(rows):
        following = defaultdict(list)
        for (state, best), chance in live.items():
            groups = defaultdict(list)
            for symbol, share in cells.items():
                after, ended = step(state, reel, symbol)
                groups[after, _better(best, ended)].append(share)
            for (after, winner), shares in groups.items():
                if any(after):
                    following[after, winner].append(chance * total(shares))
                elif winner:
                    yield winner, chance * total(shares)
        live = {key: total(chances) for key, chances in following.items()}
    for (state, best), chance in live.items():
        if winner := _better(best, reader.finish(state)):
            yield winner, chance


def _better(best: LineWin | None, ended: Sequence[LineWin]) -> LineWin | None:
    return ended[0] if ended and (best is None or ended[0] > best) else best


def _plain(spin: Spin) -> Spin:
    """With the mean of each drawn multiplier. A sketch does not see the other mechanics."""

    def plain_wild(wild: Wild) -> Wild:
        weights = sum(weight for _, weight in wild.multipliers)
        mean = Fraction(sum(map(prod, wild.multipliers)), weights)
        return replace(wild, multipliers=((round(mean), 1),))

    return replace(spin, wilds={name: plain_wild(wild) for name, wild in spin.wilds.items()})


def _last_step(table: Sequence[object]) -> int:
    """The count from which a table stays the same."""
    return max((at for at in range(1, len(table)) if table[at] != table[at - 1]), default=0)


def _pairs(counts: Sequence[Symbolic]) -> Symbolic:
    """The mean number of ordered pairs of cells."""
    return kept(total(chance * (n * (n - 1)) for n, chance in enumerate(counts)))


def _mean(found: Sequence[SketchedWin]) -> Symbolic:
    return total(win.frequency * win.credits for win in found)


def _square(found: Sequence[SketchedWin]) -> Symbolic:
    return total(win.frequency * (win.credits * win.credits) for win in found)


def _hits(found: Sequence[SketchedWin]) -> Symbolic:
    return kept(total(win.frequency for win in found if win.credits))
