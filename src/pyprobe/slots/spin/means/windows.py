"""What one reel shows, as weights: all that a mean needs to know of a strip."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from pyprobe.slots.model.rules import Reel, Wild

Key = TypeVar("Key", bound=Hashable)
Row = Sequence[str]
"""What one row of the screen shows at each stop of a reel."""


def weigh(values: Iterable[Key], weights: Sequence[int]) -> dict[Key, int]:
    """The weight of each value, given one value a stop. A value of weight 0 is left out."""
    if weights.count(1) == len(weights):
        return Counter(values)
    totals: dict[Key, int] = {}
    for value, weight in zip(values, weights, strict=True):
        if weight:
            totals[value] = totals.get(value, 0) + weight
    return totals


def screens(reel: Reel, wilds: Mapping[str, Wild]) -> Iterator[tuple[int, list[Row]]]:
    """For each height, its weight and the rows as symbol wins read them, with wilds expanded."""
    strip = reel.symbols
    landed: list[Row] = [
        strip[row % len(strip) :] + strip[: row % len(strip)] for row in range(reel.tallest)
    ]
    expanding = expanding_wilds(reel, wilds)
    for height, weight in reel.heights:
        rows = landed[:height]
        if expanding:
            columns = (_expanded(column, expanding) for column in zip(*rows, strict=True))
            rows = list(zip(*columns, strict=True))
        yield weight, rows


def expanding_wilds(reel: Reel, wilds: Mapping[str, Wild]) -> list[str]:
    return [name for name, wild in wilds.items() if wild.expands and name in reel.symbols]


def row_weights(reel: Reel, wilds: Mapping[str, Wild]) -> list[dict[str, int]]:
    """The weight of each symbol on each row of a reel of fixed height."""
    even = reel.weights.count(reel.weights[0]) == len(reel.weights)
    if not reel.ordered or (even and not expanding_wilds(reel, wilds)):
        return [weigh(reel.symbols, reel.weights)] * reel.tallest
    ((_, rows),) = screens(reel, wilds)
    return [weigh(row, reel.weights) for row in rows]


def _expanded(column: tuple[str, ...], expanding: list[str]) -> tuple[str, ...]:
    for wild in expanding:
        if wild in column:
            return (wild,) * len(column)
    return column
