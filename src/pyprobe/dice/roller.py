"""Many rounds at a time, in numpy arrays.

Only PCG64's raw words are used: numpy keeps those the same in all versions, unlike its samplers.
Numbers past 62 bits are held as Python integers, so nothing wraps.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyprobe.dice.expression import Total
from pyprobe.dice.pool import Pool
from pyprobe.stats.distribution import as_terms

_Array = NDArray[Any]

_WORD_LIMIT = 2**62
_BATCH_DRAWS = 1 << 18


class Roller:
    _faces: list[_Array]
    _ends: list[_Array]
    """For each pool, the running sums of its faces' weights."""

    def __init__(self, total: Total, seed: int) -> None:
        self.denominator, factors = total.whole_factors()
        self._words = np.random.PCG64(seed)
        self._pools = [pool for _, pool in total.pools]
        self.batch = max(1, _BATCH_DRAWS // max(1, sum(pool._count for pool in self._pools)))
        faces = [
            [x * factor for x in as_terms(pool._source).outcomes]
            for pool, factor in zip(self._pools, factors, strict=True)
        ]
        pairs = zip(self._pools, faces, strict=True)
        self._kind = _kind_for(sum((pool.size + 1) * max(map(abs, x)) for pool, x in pairs))
        self._faces = [np.array(x, dtype=self._kind) for x in faces]
        self._ends = [
            np.array(list(accumulate(pool._source.weights)), dtype=_kind_for(pool._source.total))
            for pool in self._pools
        ]

    def play(self, rounds: int) -> dict[int, int]:
        """How often each sum of the pools came up, times `denominator`."""
        sums: _Array = np.zeros(rounds, dtype=self._kind)
        for pool, faces, ends in zip(self._pools, self._faces, self._ends, strict=True):
            if not pool.size:
                continue
            picks = self._draw(pool, rounds)
            if pool.size < pool._count:
                picks = np.sort(picks, axis=1)[:, pool._ranks.start : pool._ranks.stop]
            if ends[-1] != len(ends):
                picks = np.searchsorted(ends, picks, side="right")
            sums += faces[picks].sum(axis=1)
        outcomes, counts = np.unique(sums, return_counts=True)
        return dict(zip(outcomes.tolist(), counts.tolist(), strict=True))

    def _draw(self, pool: Pool, rounds: int) -> _Array:
        """For each round, the numbers of its cards or of its dice's equally likely sides."""
        count, cards = pool._count, pool._source.total
        if pool._replace:
            return self._below(cards, rounds * count).reshape(rounds, count)
        # Floyd's sampling: take any of the first cards, or the last of them if that one is taken.
        hands: _Array = np.empty((rounds, count), dtype=_kind_for(cards))
        for held, last in enumerate(range(cards - count, cards)):
            picks = self._below(last + 1, rounds)
            hands[:, held] = picks
            hands[(hands[:, :held] == picks[:, None]).any(axis=1), held] = last
        return hands

    def _below(self, bound: int, count: int) -> _Array:
        """Uniform on 0 to bound - 1. Draws from an incomplete last lap are rejected."""
        length = 1 if bound < _WORD_LIMIT else bound.bit_length() // 64 + 2
        highest = (1 << 64 * length) // bound * bound - 1
        draws = self._random(length, count)
        while len(again := np.flatnonzero(draws > highest)):
            draws[again] = self._random(length, len(again))
        return (draws % bound).astype(_kind_for(bound))

    def _random(self, length: int, count: int) -> _Array:
        if length == 1:
            return self._words.random_raw(count)
        words = (self._words.random_raw(length).astype("<u8") for _ in range(count))
        return np.array([int.from_bytes(each.tobytes(), "little") for each in words], dtype=object)


def _kind_for(largest: int) -> type:
    return np.int64 if largest < _WORD_LIMIT else object
