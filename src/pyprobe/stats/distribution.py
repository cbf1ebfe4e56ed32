"""The exact distribution that all three subjects return."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import lcm, sqrt
from operator import mul
from typing import TYPE_CHECKING

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, simplest, to_exact, to_whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Number = Exact | float | str


class Distribution:
    """Numeric outcomes with whole-number weights over one total, which stays unreduced.

    >>> coin = Distribution({0: 1, 1: 1})
    >>> (coin + coin).probability(1)
    Fraction(1, 2)
    """

    # Outcomes are held as rising integers over one denominator, so sums need no fractions.
    _numerators: tuple[int, ...]
    _denominator: int
    _weights: tuple[int, ...]

    def __init__(self, weights: Mapping[int, int] | Mapping[Exact, int]) -> None:
        merged: dict[Exact, int] = {}
        for key, value in weights.items():
            outcome = to_exact(key, "an outcome")
            if weight := to_whole(value, "a weight"):
                merged[outcome] = merged.get(outcome, 0) + weight
        if not merged:
            raise InputError("a distribution needs an outcome with a weight above 0")
        outcomes = sorted(merged)
        self._denominator = lcm(*(outcome.denominator for outcome in outcomes))
        self._numerators = tuple(int(outcome * self._denominator) for outcome in outcomes)
        self._weights = tuple(merged[outcome] for outcome in outcomes)

    @property
    def outcomes(self) -> tuple[Exact, ...]:
        """The possible outcomes, rising."""
        if self._denominator == 1:
            return self._numerators
        return tuple(map(self._outcome, range(len(self._numerators))))

    @property
    def weights(self) -> tuple[int, ...]:
        """The weight of each of `outcomes`."""
        return self._weights

    @cached_property
    def total(self) -> int:
        return sum(self._weights)

    @property
    def minimum(self) -> Exact:
        return self._outcome(0)

    @property
    def maximum(self) -> Exact:
        return self._outcome(-1)

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(self._power_sums[0], self.total * self._denominator)

    @cached_property
    def variance(self) -> Fraction:
        first, second = self._power_sums
        return Fraction(second * self.total - first**2, (self.total * self._denominator) ** 2)

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    def probabilities(self) -> dict[Exact, Fraction]:
        """Each outcome with its chance."""
        total = self.total
        return {x: Fraction(w, total) for x, w in zip(self.outcomes, self._weights, strict=True)}

    def probability(self, outcome: Number) -> Fraction:
        return self.between(outcome, outcome)

    def between(self, low: Number, high: Number) -> Fraction:
        """The chance of `low` to `high`, both included."""
        return self._chance(self._index_from(low), self._index_past(high))

    def at_most(self, outcome: Number) -> Fraction:
        return self._chance(0, self._index_past(outcome))

    def at_least(self, outcome: Number) -> Fraction:
        return self._chance(self._index_from(outcome), len(self._weights))

    def below(self, outcome: Number) -> Fraction:
        return 1 - self.at_least(outcome)

    def above(self, outcome: Number) -> Fraction:
        return 1 - self.at_most(outcome)

    def quantile(self, level: Number) -> Exact:
        """The smallest outcome x with `at_most(x) >= level`."""
        share = to_exact(level, "a quantile's level")
        if not 0 <= share <= 1:
            raise InputError(f"a quantile's level must be from 0 to 1, not {shown(level)}")
        needed = -(-share.numerator * self.total // share.denominator)
        return self._outcome(bisect_left(self._cumulative, needed, lo=1) - 1)

    def to_arrays(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The outcomes and their chances, rounded to floats for plotting."""
        import numpy as np

        total, denominator = self.total, self._denominator
        return (
            np.array([x / denominator for x in self._numerators]),
            np.array([w / total for w in self._weights]),
        )

    def __add__(self, other: Distribution | Exact) -> Distribution:
        """The sum of two independent results, or a shift by a constant."""
        if not isinstance(other, Distribution):
            other = Distribution({to_exact(other, "a term"): 1})
        sums: dict[Exact, int] = {}
        for x, v in zip(self.outcomes, self._weights, strict=True):
            for y, w in zip(other.outcomes, other._weights, strict=True):
                sums[x + y] = sums.get(x + y, 0) + v * w
        return Distribution(sums)

    def __mul__(self, factor: Exact) -> Distribution:
        """Every outcome times a constant."""
        factor = to_exact(factor, "a factor")
        if factor == 1:
            return self
        if factor == 0:
            return from_sorted([0], [self.total])
        step = 1 if factor > 0 else -1
        numerator = factor.numerator
        return from_sorted(
            [x * numerator for x in self._numerators[::step]],
            self._weights[::step],
            self._denominator * factor.denominator,
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution):
            return NotImplemented
        return self.outcomes == other.outcomes and all(
            v * other.total == w * self.total
            for v, w in zip(self._weights, other._weights, strict=True)
        )

    def __hash__(self) -> int:
        return hash((self.outcomes, self.mean))

    def __repr__(self) -> str:
        span = f"{shown(self.minimum)} to {shown(self.maximum)}"
        return f"<Distribution of {len(self._weights):,} outcomes, {span}>"

    @cached_property
    def _power_sums(self) -> tuple[int, int]:
        terms = list(map(mul, self._numerators, self._weights))
        return sum(terms), sum(map(mul, self._numerators, terms))

    @cached_property
    def _cumulative(self) -> tuple[int, ...]:
        return (0, *accumulate(self._weights))

    def _outcome(self, index: int) -> Exact:
        return simplest(Fraction(self._numerators[index], self._denominator))

    def _index_from(self, outcome: Number) -> int:
        return bisect_left(self._numerators, to_exact(outcome, "an outcome") * self._denominator)

    def _index_past(self, outcome: Number) -> int:
        return bisect_right(self._numerators, to_exact(outcome, "an outcome") * self._denominator)

    def _chance(self, start: int, stop: int) -> Fraction:
        return Fraction(max(0, self._cumulative[stop] - self._cumulative[start]), self.total)


def from_sorted(
    numerators: Iterable[int], weights: Iterable[int], denominator: int = 1
) -> Distribution:
    """Wrap a kernel's counts unchecked: strictly rising outcomes, and weights above 0."""
    made = Distribution.__new__(Distribution)
    made._numerators, made._weights = tuple(numerators), tuple(weights)
    made._denominator = denominator
    return made


def pooled(parts: Sequence[tuple[Distribution, int]]) -> Distribution:
    """Add up the weights of several distributions, each times a whole factor above 0."""
    if len(parts) == 1 and parts[0][1] == 1:
        return parts[0][0]
    denominator = lcm(*(part._denominator for part, _ in parts))
    sums: dict[int, int] = {}
    for part, factor in parts:
        scale = denominator // part._denominator
        for x, weight in zip(part._numerators, part._weights, strict=True):
            sums[x * scale] = sums.get(x * scale, 0) + weight * factor
    numerators = sorted(sums)
    return from_sorted(numerators, map(sums.__getitem__, numerators), denominator)
