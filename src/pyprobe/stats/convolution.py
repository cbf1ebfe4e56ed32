"""The sum of two independent results, on whole-number outcomes."""

from collections.abc import Iterable, Sequence
from itertools import compress
from math import gcd, log10
from typing import NamedTuple

from pyprobe.stats.size import Size, adds_by_pairs


class Terms(NamedTuple):
    """Strictly rising outcomes, and their weights above 0."""

    outcomes: Sequence[int]
    weights: Sequence[int]

    def size(self) -> Size:
        low, high = self.outcomes[0], self.outcomes[-1]
        count, span = len(self.outcomes), high - low
        spacing = 1 if span == count - 1 > 0 else gcd(*[x - low for x in self.outcomes])
        return Size(count, span, spacing, max(-low, high), log10(sum(self.weights)))

    def dense(self, spacing: int = 1) -> list[int]:
        """The weight at every multiple of `spacing` from the lowest outcome to the highest."""
        low = self.outcomes[0]
        length = (self.outcomes[-1] - low) // spacing + 1
        if length == len(self.weights):
            return list(self.weights)
        weights = [0] * length
        for outcome, weight in zip(self.outcomes, self.weights, strict=True):
            weights[(outcome - low) // spacing] = weight
        return weights


def from_dense(weights: Sequence[int], low: int = 0, spacing: int = 1) -> Terms:
    outcomes = range(low, low + len(weights) * spacing, spacing)
    return Terms(list(compress(outcomes, weights)), list(filter(None, weights)))


def gathered(pairs: Iterable[tuple[int, int]]) -> Terms:
    """Add up the weights of equal outcomes."""
    sums: dict[int, int] = {}
    for outcome, weight in pairs:
        sums[outcome] = sums.get(outcome, 0) + weight
    outcomes = sorted(sums)
    return Terms(outcomes, list(map(sums.__getitem__, outcomes)))


def convolve(first: Terms, second: Terms) -> Terms:
    size = first.size().plus(second.size())
    if adds_by_pairs(len(first.outcomes) * len(second.outcomes), size.length):
        inner = list(zip(*second, strict=True))
        return gathered((x + y, v * w) for x, v in zip(*first, strict=True) for y, w in inner)

    from flint import fmpz_poly

    product = fmpz_poly(first.dense(size.spacing)) * fmpz_poly(second.dense(size.spacing))
    low = first.outcomes[0] + second.outcomes[0]
    return from_dense([int(product[i]) for i in range(size.length)], low, size.spacing)
