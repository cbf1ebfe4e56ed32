"""The sum of two independent results, on whole-number outcomes."""

from array import array
from collections.abc import Sequence
from itertools import compress
from math import gcd, log10
from sys import byteorder
from typing import NamedTuple

from pyprobe.stats.size import Size, adds_by_pairs

_WORD_DIGITS = 19
_SHORT = 1000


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


def convolve(first: Terms, second: Terms, size: Size) -> Terms:
    """`size` is that of the result, from `Size.plus`."""
    pairs, length = len(first.outcomes) * len(second.outcomes), size.length
    low = first.outcomes[0] + second.outcomes[0]
    if size.digits < _WORD_DIGITS and length < min(pairs, _SHORT):
        product = _packed(first, size.spacing) * _packed(second, size.spacing)
        return from_dense(array("Q", product.to_bytes(8 * length, byteorder)), low, size.spacing)
    if adds_by_pairs(pairs, length):
        return _by_pairs(first, second)

    from flint import fmpz_poly

    weights = fmpz_poly(first.dense(size.spacing)) * fmpz_poly(second.dense(size.spacing))
    return from_dense([int(weights[i]) for i in range(length)], low, size.spacing)


def _packed(terms: Terms, spacing: int) -> int:
    """A word for each weight. While the total fits in a word, a product has no carries."""
    return int.from_bytes(array("Q", terms.dense(spacing)), byteorder)


def _by_pairs(first: Terms, second: Terms) -> Terms:
    inner = list(zip(*second, strict=True))
    sums: dict[int, int] = {}
    so_far = sums.get
    for x, v in zip(*first, strict=True):
        for y, w in inner:
            outcome = x + y
            sums[outcome] = so_far(outcome, 0) + v * w
    outcomes = sorted(sums)
    return Terms(outcomes, list(map(sums.__getitem__, outcomes)))
