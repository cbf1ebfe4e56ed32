"""The figures of a dice or card game, as the reports read them."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import log10

from pyprobe.dice.simulation import Simulation
from pyprobe.errors import LimitError
from pyprobe.exact import Exact
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.fit import BinomialTest, Fit

MAX_ROWS = 100_000
MAX_LISTED_DIGITS = 20_000_000


@dataclass(frozen=True)
class Row:
    """One total. `share_of_mean` is the total times its chance; the shares add up to the mean.

    `win` is None in a game with no condition, as are `observed` and `expected` with no results.
    """

    outcome: Exact
    weight: int
    probability: Fraction
    share_of_mean: Fraction
    win: bool | None
    observed: int | None
    expected: Fraction | None


@dataclass(frozen=True)
class Figures:
    notation: str | None
    distribution: Distribution
    condition: str | None
    win_probability: Fraction | None
    payout: Exact | None
    matches: int | None
    wins: Distribution | None
    simulation: Simulation | None
    fit: Fit | None
    win_test: BinomialTest | None
    rival: Figures | None
    _winning: frozenset[Exact] = field(repr=False)

    @property
    def mean(self) -> Fraction:
        """The expected total."""
        return self.distribution.mean

    @property
    def variance(self) -> Fraction:
        """The variance of the total."""
        return self.distribution.variance

    @property
    def standard_deviation(self) -> float:
        """The square root of the variance, rounded to a float."""
        return self.distribution.standard_deviation

    @property
    def fair_payout(self) -> Fraction | None:
        """The payout that leaves no house edge; None if the game cannot be won."""
        return 1 / self.win_probability if self.win_probability else None

    @property
    def house_edge(self) -> Fraction | None:
        """The share of each stake that the house keeps at `payout`; below 0, the player gains."""
        if self.payout is None or self.win_probability is None:
            return None
        return 1 - self.win_probability * self.payout

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """Each total that is possible or was observed, rising."""
        check_listable(self.distribution)
        weights, seen = _weights(self.distribution), _weights(self.fit.observed) if self.fit else {}
        rows = []
        for outcome in sorted(weights | seen):
            weight = weights.get(outcome, 0)
            chance = Fraction(weight, self.distribution.total)
            rows.append(
                Row(
                    outcome,
                    weight,
                    chance,
                    share_of_mean=outcome * chance,
                    win=None if self.win_probability is None else outcome in self._winning,
                    observed=seen.get(outcome, 0) if self.fit else None,
                    expected=chance * self.fit.rounds if self.fit else None,
                )
            )
        return tuple(rows)


def check_listable(values: Distribution) -> None:
    """Reducing and writing out every chance takes far more time and memory than counting them."""
    rows = len(values.weights)
    digits = rows * log10(values.total)
    if rows > MAX_ROWS or digits > MAX_LISTED_DIGITS:
        raise LimitError(
            f"a table of {rows:,} rows and about {digits:,.0f} digits is too large to list; "
            f"the limits are {MAX_ROWS:,} and {MAX_LISTED_DIGITS:,}"
        )


def _weights(values: Distribution) -> dict[Exact, int]:
    return dict(zip(values.outcomes, values.weights, strict=True))
