"""Joining neighbouring outcomes until each group expects enough for a chi-square test."""

from collections.abc import Sequence
from itertools import accumulate

LEAST_EXPECTED = 5
_WHOLE_TAIL = 4 * LEAST_EXPECTED
_ENOUGH = LEAST_EXPECTED * (1 - 1e-9)  # An expected count of exactly 5 may be rounded down.

Expected = Sequence[Sequence[float]]
"""For each outcome in rising order, the count that each model expects."""


def group_starts(expected: Expected) -> list[int]:
    """The index at which each group begins. The observed counts have no say in it.

    Groups grow outwards from the median and close once every model expects 5. A tail whose
    outcomes are all too thin stays whole, as in textbooks, unless it expects 20 or more.
    """
    running = list(accumulate(map(sum, expected)))
    middle = next(index for index, count in enumerate(running) if 2 * count >= running[-1])
    lower = _sizes(expected[:middle][::-1])
    upper = _sizes(expected[middle:])
    starts = [0, *accumulate([*reversed(lower), *upper])][:-1]
    # A half too thin to hold one group joins its neighbour.
    if not (_suffices(expected[:middle]) and _suffices(expected[middle:])) and middle:
        starts.remove(middle)
    return starts


def _suffices(expected: Expected) -> bool:
    return min(map(sum, zip(*expected, strict=True)), default=0) >= _ENOUGH


def _sizes(expected: Expected) -> list[int]:
    """The number of outcomes in each group of one half, from the middle outwards."""
    tail = max((i + 1 for i, counts in enumerate(expected) if min(counts) >= _ENOUGH), default=0)
    if tail < len(expected) and sum(map(max, expected[tail:])) >= _WHOLE_TAIL:
        tail = len(expected)
    sizes: list[int] = []
    start = 0
    held: Sequence[float] = ()
    for index, counts in enumerate(expected[:tail]):
        held = [a + b for a, b in zip(held, counts, strict=True)] if held else counts
        if min(held) >= _ENOUGH:
            sizes.append(index + 1 - start)
            start, held = index + 1, ()
    if rest := len(expected) - start:
        if sizes and not _suffices(expected[start:]):
            sizes[-1] += rest
        else:
            sizes.append(rest)
    return sizes
