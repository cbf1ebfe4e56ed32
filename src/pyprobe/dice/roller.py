"""Many rounds at a time, in numpy arrays.

Only PCG64's raw words are used: numpy keeps those the same in all versions, unlike its samplers.
Numbers past 62 bits are held as Python integers, so nothing wraps.
"""

from collections import Counter
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate
from operator import mul, truediv
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyprobe.dice.condition import Condition
from pyprobe.dice.expression import Term, Total, whole_factors
from pyprobe.dice.pool import Pool
from pyprobe.dice.terms import Combined, Group, Modified, Repeated
from pyprobe.errors import InputError
from pyprobe.exact import Exact, simplest
from pyprobe.stats.distribution import Distribution, as_terms

_Array = NDArray[Any]

_WORD_LIMIT = 2**62
_BATCH_DRAWS = 1 << 18


class _Faces:
    """A die's or a deck's faces as arrays. Each array is made once, when it is first needed."""

    def __init__(self, source: Distribution) -> None:
        self._source, self._whole = source, as_terms(source).outcomes
        self.largest = max(map(abs, self._whole))
        self._ends: _Array = np.array(
            list(accumulate(source.weights)), dtype=_kind_for(source.total)
        )
        self.times, self.meets = cache(self._times), cache(self._meets)

    @cached_property
    def values(self) -> _Array:
        return np.array(self._source.outcomes, dtype=object)

    def of(self, sides: _Array) -> _Array:
        """The place among the faces of each of these equally likely sides."""
        if self._source.total == len(self._ends):
            return sides
        return np.searchsorted(self._ends, sides, side="right")

    def _times(self, factor: int, kind: type) -> _Array:
        return np.array([face * factor for face in self._whole], dtype=kind)

    def _meets(self, condition: Condition) -> _Array:
        return np.array(list(map(condition, self._source.outcomes)))


class Roller:
    def __init__(self, total: Total, words: np.random.PCG64) -> None:
        self._total, self._words = total, words
        self._known: dict[int, _Faces] = {}  # By identity, as a hash would read every face.
        self.batch = max(1, _BATCH_DRAWS // max(1, _draws(total)))

    def play(self, rounds: int) -> dict[Exact, int]:
        """How often each total came up."""
        total = self._total
        if not all(isinstance(term, Pool) for _, term in total.terms):
            return Counter(self._totals(total, rounds).tolist())
        scaled, denominator = self._sums(total, rounds)
        sums, counts = np.unique(scaled, return_counts=True)
        totals = _unscaled(sums, denominator) + total.constant
        return dict(zip(totals.tolist(), counts.tolist(), strict=True))

    def _faces(self, pool: Pool) -> _Faces:
        if id(pool._source) not in self._known:
            self._known[id(pool._source)] = _Faces(pool._source)
        return self._known[id(pool._source)]

    def _totals(self, total: Total, rounds: int) -> _Array:
        totals: _Array = _unscaled(*self._sums(total, rounds)) + total.constant
        for factor, term in total.terms:
            if not isinstance(term, Pool):
                totals += factor * self._term(term, rounds)
        return totals

    def _term(self, term: Term, rounds: int) -> _Array:
        match term:
            case Modified():
                return self._modified(term, rounds)
            case Group(members, ranks, success):
                totals = np.stack([self._totals(member, rounds) for member in members], axis=1)
                return _scored(totals, ranks, success)
            case Combined(operation, left, right):
                first, second = self._totals(left, rounds), self._totals(right, rounds)
                if operation is not mul and not second.all():
                    raise InputError("a roll was divided by 0")
                return np.asarray(
                    operation(first * Fraction(1) if operation is truediv else first, second)
                )
            case Repeated(number, make):
                numbers, sums = self._totals(number, rounds), np.zeros(rounds, dtype=object)
                for count, times in sorted(Counter(numbers.tolist()).items()):
                    dice = Total(0, ((1, make(simplest(count))),))
                    sums[numbers == count] = self._totals(dice, times)
                return sums
        raise TypeError(term)

    def _modified(self, term: Modified, rounds: int) -> _Array:
        pool, explode = term.pool, term.explode
        faces = self._faces(pool)

        def rolled(count: int) -> _Array:
            return faces.of(self._below(pool._source.total, count))

        def rerolled(picks: _Array) -> _Array:
            if term.reroll:
                fails = faces.meets(term.reroll.when)
                again = np.flatnonzero(fails[picks])
                while len(again):
                    picks[again] = rolled(len(again))
                    again = again[:0] if term.reroll.once else again[fails[picks[again]]]
            return picks

        picks = rerolled(faces.of(self._draw(pool, rounds).ravel()))
        if explode is None:
            dice = faces.values[picks].reshape(rounds, pool._count)
            return _scored(dice, pool._ranks, term.success)
        scores = faces.meets(term.success) if term.success else faces.values
        dice, explodes = scores[picks].astype(int if term.success else object), faces.meets(explode)
        live = np.flatnonzero(explodes[picks])
        while len(live):
            picks = rerolled(rolled(len(live)))
            dice[live] += scores[picks]
            live = live[explodes[picks]]
        return _scored(dice.reshape(rounds, pool._count), pool._ranks, None)

    def _sums(self, total: Total, rounds: int) -> tuple[_Array, int]:
        """Of the plain pools, times a denominator that makes them whole, and that denominator."""
        terms = [(factor, term) for factor, term in total.terms if isinstance(term, Pool)]
        denominator, factors = whole_factors(total.constant, terms)
        pools = [(pool, self._faces(pool), x) for (_, pool), x in zip(terms, factors, strict=True)]
        kind = _kind_for(sum((pool.size + 1) * faces.largest * abs(x) for pool, faces, x in pools))
        sums: _Array = np.zeros(rounds, dtype=kind)
        for pool, faces, factor in pools:
            if not pool.size:
                continue
            sides = self._draw(pool, rounds)
            if pool.size < pool._count:
                sides = np.sort(sides, axis=1)[:, pool._ranks.start : pool._ranks.stop]
            sums += faces.times(factor, kind)[faces.of(sides)].sum(axis=1)
        return sums, denominator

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


def _scored(dice: _Array, ranks: range, success: Condition | None) -> _Array:
    """For each row, the sum of these ranks, or the successes among them."""
    if len(ranks) < dice.shape[1]:
        dice = np.sort(dice, axis=1)[:, ranks.start : ranks.stop]
    scores: Any = np.frompyfunc(success, 1, 1)(dice) if success else dice
    return np.asarray(scores.sum(axis=1, initial=0), dtype=object)


def _draws(total: Total) -> int:
    """The dice that a round needs at once. A rolled number of them is taken as large."""
    draws = 0
    for _, term in total.terms:
        match term:
            case (Pool() as pool) | Modified(pool):
                draws += pool._count
            case Group(members):
                draws += sum(map(_draws, members))
            case Combined(_, left, right):
                draws += _draws(left) + _draws(right)
            case _:
                draws += 1000
    return draws


def _unscaled(sums: _Array, denominator: int) -> _Array:
    return np.asarray(sums.astype(object) * (1 if denominator == 1 else Fraction(1, denominator)))


def _kind_for(largest: int) -> type:
    return np.int64 if largest < _WORD_LIMIT else object
