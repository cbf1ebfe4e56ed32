"""The hits of wins that count cells anywhere on the screen: pay-anywhere wins and scatters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from operator import add

from pyprobe.slots.model.rules import Reel, Spin
from pyprobe.slots.spin.counts import Source
from pyprobe.slots.spin.means.rows import Combination
from pyprobe.slots.spin.means.targets import COMBINE, naturals, own_rows, stand_ins, targets, wins
from pyprobe.slots.spin.means.windows import Key, Row, screens, weigh

Cells = tuple[int, int, bool, bool]
"""The cells that fit: their number and multiplier, whether any is not wild, or has an own row."""


def convolve(
    parts: Iterable[Mapping[Key, int]], join: Callable[[Key, Key], Key]
) -> Mapping[Key, int]:
    """The weights of what independent reels show together."""

    def both(first: Mapping[Key, int], second: Mapping[Key, int]) -> dict[Key, int]:
        joined: dict[Key, int] = {}
        for left, left_weight in first.items():
            for right, right_weight in second.items():
                key = join(left, right)
                joined[key] = joined.get(key, 0) + left_weight * right_weight
        return joined

    return reduce(both, parts)


def scatter_combinations(spin: Spin) -> Iterator[Combination]:
    for name, scatter in spin.scatters.items():
        reels = (
            _scatter_counts(reel, scatter.symbols) if counts else {0: reel.total_weight}
            for reel, counts in zip(spin.reels, scatter.on_reels, strict=True)
        )
        for count, hits in convolve(reels, add).items():
            if wins(prize := scatter.prizes[count]):
                yield Combination(Source("scatter", name), count, 1, hits, *prize)


def anywhere_combinations(spin: Spin) -> Iterator[Combination]:
    combine = COMBINE[spin.wild_multipliers]
    reels = [_Columns(reel, spin) for reel in spin.reels]

    def join(a: Cells, b: Cells) -> Cells:
        plain = a[2] or b[2]
        return a[0] + b[0], combine(a[1], b[1]), plain, not plain and (a[3] or b[3])

    rows = [(name, naturals(spin, name), tuple(stand_ins(spin, name))) for name in targets(spin)]
    rows += [(name, frozenset((name,)), ()) for name in own_rows(spin)]
    for name, symbols, wilds in rows:
        screen = convolve((reel.cells(symbols, wilds) for reel in reels), join)
        for (count, factor, _, has_row), hits in screen.items():
            if not has_row and (pay := spin.pays[name][count].credits):
                yield Combination(Source("symbol", name), count, factor, hits, pay * factor, ())


def _scatter_counts(reel: Reel, symbols: frozenset[str]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for height, height_weight in reel.heights:
        for count, weight in weigh(reel.window_counts(symbols, height), reel.weights).items():
            counts[count] += weight * height_weight
    return counts


class _Columns:
    """A reel's columns, by the symbols that they hold in any order."""

    def __init__(self, reel: Reel, spin: Spin) -> None:
        self._spin = spin
        self._holding: dict[str, list[tuple[str, ...]]] = {}
        self._weights: Counter[tuple[str, ...]] = Counter()
        self._wilds: Counter[tuple[str, ...]] = Counter()
        for height_weight, rows in screens(reel, spin.wilds):
            for column, weight in weigh(_sorted_columns(rows), reel.weights).items():
                self._weights[column] += weight * height_weight
        for column, weight in self._weights.items():
            self._wilds[self._wilds_of(column)] += weight
            for symbol in set(column):
                self._holding.setdefault(symbol, []).append(column)

    def cells(self, symbols: frozenset[str], wilds: tuple[str, ...]) -> Counter[Cells]:
        """The weights of the cells that show one of the symbols or of the wilds."""
        # Most columns lack the symbols, so start from the wilds and correct the few that do not.
        kinds = Counter({(0, shown): weight for shown, weight in self._wilds.items()})
        for column in {column for name in symbols for column in self._holding.get(name, ())}:
            shown, weight = self._wilds_of(column), self._weights[column]
            kinds[0, shown] -= weight
            kinds[sum(map(column.count, symbols)), shown] += weight
        spin = self._spin
        combine = COMBINE[spin.wild_multipliers]
        cells: Counter[Cells] = Counter()
        for (plain, shown), weight in (+kinds).items():
            fitting = [wild for wild in shown if wild in wilds]
            factor = reduce(combine, (spin.wilds[wild].multiplier for wild in fitting), 1)
            has_row = not plain and any(wild in spin.pays for wild in fitting)
            cells[plain + len(fitting), factor, plain > 0, has_row] += weight
        return cells

    def _wilds_of(self, column: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(self._spin.wilds.__contains__, column))


def _sorted_columns(rows: list[Row]) -> Iterator[tuple[str, ...]]:
    return map(tuple, map(sorted, zip(*rows, strict=True)))
