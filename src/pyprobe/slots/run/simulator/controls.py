"""Control variates for whole features.

A spin's first screen owes nothing to the counters before it. So the sum, over a feature's spins, of
a counter × (that screen's win − its mean) has the mean 0, and any multiple of it may be taken off
the feature's win. The multiples that leave the least variance come from a regression.
"""

from collections.abc import Sequence
from math import fsum

from pyprobe.backends.round_tables import CONTROLS, TOO_MUCH, RawTerms

_Combination = dict[int, float]
"""A multiple of each of some terms."""

_ROUNDING = 1e-9
"""A control that keeps less of its variance than this only repeats the earlier ones."""


class Controls:
    """`win` and `first` are terms of a piece's `RawTerms`, and `mean` is in their unit."""

    def __init__(self, win: int, first: int, mean: float) -> None:
        self._win, self._mean = win, mean
        self._terms = range(first, first + 2 * CONTROLS)

    def fits(self, raw: RawTerms) -> bool:
        return all(raw.squares[term] < TOO_MUCH**2 for term in self._terms)

    def multiples(self, size: int, raw: RawTerms) -> list[float]:
        """What to add of each term from `first` on, as this sample has it."""

        def covariance(one: _Combination, other: _Combination) -> float:
            return fsum(
                x * y * (size * _product(raw, a, b) - raw.sums[a] * raw.sums[b])
                for a, x in one.items()
                for b, y in other.items()
            )

        def without(given: _Combination, controls: Sequence[_Combination]) -> _Combination:
            for control in controls:
                slope = covariance(given, control) / covariance(control, control)
                given = given | {t: given.get(t, 0) - slope * x for t, x in control.items()}
            return given

        independent: list[_Combination] = []
        for term in self._terms[::2]:
            control = {term: 1.0, term + 1: -self._mean}
            rest = without(control, independent)
            if covariance(rest, rest) > _ROUNDING * size * raw.squares[term] > 0:
                independent.append(rest)
        left = without({self._win: 1.0}, independent)
        return [left.get(term, 0.0) for term in self._terms]


def _product(raw: RawTerms, a: int, b: int) -> int:
    if a == b:
        return raw.squares[a]
    row = raw.products[max(a, b)]
    return row[min(a, b)] if min(a, b) < len(row) else 0
