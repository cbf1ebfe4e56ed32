"""The figures that a round has both before and after `max_win`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, simplest, to_exact, to_whole
from pyprobe.slots.round.amounts import BAND_EDGES
from pyprobe.slots.round.ranges import (
    difference,
    product,
    root,
    to_float,
)
from pyprobe.stats.base import Immutable, Number
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded, Estimate, normal_multiplier

if TYPE_CHECKING:
    from pyprobe.slots.figures.simulated import SimulatedBand, SimulatedWins
    from pyprobe.stats.bounded import BoundedDistribution

TABLE_ROUNDS = (1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000)
DEFAULT_CONFIDENCE = 0.95
_MAX_ROUNDS = 10**30
_MAX_Z = 100


class WinBand(NamedTuple):
    """The rounds that win from `low` bets up to, but not including, `high`.

    The first band, from 0 to 0, is the rounds that win nothing, and the second leaves them out.
    """

    low: Exact
    high: Exact | None
    """None for the last band."""
    probability: Fraction | Bounded | Estimate
    tail_probability: Fraction | Bounded | Estimate
    """The chance of this band or a higher one."""


class BandRtp(NamedTuple):
    """The rounds of a `WinBand`."""

    low: Exact
    high: Exact | None
    rtp: Fraction | Bounded | Estimate
    """What they add to the mean win in bets."""


class ConfidenceRow(NamedTuple):
    """The range of the RTP seen over so many rounds, by the normal approximation."""

    rounds: int
    margin: float
    low: float
    high: float


class WinFigures(Immutable, ABC):
    """The tables of anything that has a distribution of credits."""

    _bet: Exact

    def win_bands(self, edges: Iterable[Number] | None = None) -> tuple[WinBand, ...]:
        """The chance of a win in each band between `edges`, which are in bets.

        The default edges run from 1 to 5,000, or as far as a win can go.
        """
        if seen := self._sampled_bands(edges):
            return tuple(WinBand(b.low, b.high, b.probability, b.tail_probability) for b in seen)
        credits, bet = self._credits, self._bet
        bands = [WinBand(0, 0, credits.at_most(0), credits.at_least(0))]
        for low, high in self._bands(edges):
            tail = credits.at_least(low * bet) if low else credits.above(0)
            chance = tail if high is None else difference(tail, credits.at_least(high * bet), 0)
            bands.append(WinBand(low, high, chance, tail))
        return tuple(bands)

    def rtp_by_band(self, edges: Iterable[Number] | None = None) -> tuple[BandRtp, ...]:
        """What the wins in each of `win_bands` add to the mean win in bets."""
        rows = [BandRtp(0, 0, Fraction(0))]
        if seen := self._sampled_bands(edges):
            return (*rows, *(BandRtp(band.low, band.high, band.rtp) for band in seen[1:]))
        credits, bet = self._credits, self._bet
        below: Fraction | Bounded = Fraction(0)
        for low, high in self._bands(edges):
            up_to = credits.mean if high is None else credits.mean_below(high * bet)
            inside: Any = difference(up_to, below, lowest=0)
            rows.append(BandRtp(low, high, product(inside, Fraction(1, bet))))
            below = up_to
        return tuple(rows)

    @property
    @abstractmethod
    def _credits(self) -> Distribution | BoundedDistribution: ...

    @property
    def _band_sample(self) -> SimulatedWins | None:
        """The rounds from which the bands are estimated; None where there is a distribution."""
        return None

    def _sampled_bands(self, edges: Iterable[Number] | None) -> tuple[SimulatedBand, ...]:
        if (sample := self._band_sample) is None:
            return ()
        return sample._bands_between(None if edges is None else to_edges(edges))

    def _bands(self, edges: Iterable[Number] | None) -> Iterable[tuple[Exact, Exact | None]]:
        if edges is None:
            top = self._credits.maximum
            cuts: list[Exact] = [n for n in BAND_EDGES if top is None or n * self._bet <= top]
        else:
            cuts = to_edges(edges)
        return zip([0, *cuts], [*cuts, None], strict=True)


class RoundFigures(WinFigures):
    @property
    @abstractmethod
    def rtp(self) -> Fraction | Bounded | Estimate: ...

    @property
    @abstractmethod
    def standard_deviation(self) -> float | Bounded | Estimate: ...

    @property
    @abstractmethod
    def round_credits(self) -> Distribution | BoundedDistribution: ...

    @property
    def _credits(self) -> Distribution | BoundedDistribution:
        return self.round_credits

    def confidence_table(
        self,
        rounds: Iterable[int] = TABLE_ROUNDS,
        *,
        confidence: float | None = None,
        z: float | None = None,
    ) -> tuple[ConfidenceRow, ...]:
        """RTP ± volatility index ÷ √rounds, for each number of rounds.

        Give a two-sided `confidence` (0.95 by default) or a literal `z`.
        """
        if not isinstance(rounds, Iterable):
            raise InputError(f"rounds must be a list of numbers of rounds, not {shown(rounds)}")
        index, rtp = z_of(confidence, z) * float(self.standard_deviation), to_float(self.rtp)
        rows = []
        for given in rounds:
            count = to_whole(given, "a number of rounds", 1, _MAX_ROUNDS)
            margin = index / sqrt(count)
            rows.append(ConfidenceRow(count, margin, max(0.0, rtp - margin), rtp + margin))
        return tuple(rows)


class Capped(RoundFigures):
    """The figures of a round that pays at most `max_win`.

    They are exact where the round's distribution is, and otherwise `Bounded`.
    """

    _max_win: Exact
    _uncapped_rtp: Fraction | Bounded
    _paid: Distribution | BoundedDistribution
    _long_run_variance: Fraction | Bounded | None

    def __init__(
        self,
        credits: Distribution | BoundedDistribution,
        bet: Exact,
        max_win: Exact,
        uncapped_rtp: Fraction | Bounded,
        long_run_variance: Fraction | Bounded | None = None,
    ) -> None:
        vars(self).update(
            _paid=credits,
            _bet=bet,
            _max_win=max_win,
            _uncapped_rtp=uncapped_rtp,
            _long_run_variance=long_run_variance,
        )

    @property
    def max_win(self) -> Exact:
        """The most that a round pays, in bets."""
        return self._max_win

    @property
    def round_credits(self) -> Distribution | BoundedDistribution:
        """The credits that a round pays."""
        return self._paid

    @property
    def rtp(self) -> Fraction | Bounded:
        """The mean of a round's pay ÷ the bet."""
        return product(self._credits.mean, Fraction(1, self._bet))

    @property
    def rtp_lost(self) -> Fraction | Bounded:
        """What the cap takes from the RTP."""
        return difference(self._uncapped_rtp, self.rtp, lowest=0)  # type: ignore[return-value]

    @property
    def variance(self) -> Fraction | Bounded:
        """The variance of a round's pay ÷ the bet."""
        variance = (
            self._credits.variance if self._long_run_variance is None else self._long_run_variance
        )
        return product(variance, Fraction(1, self._bet**2))

    @property
    def standard_deviation(self) -> float | Bounded:
        """The square root of `variance`."""
        return root(self.variance)

    @cached_property
    def probability(self) -> Fraction | Bounded:
        """The chance that a round reaches the cap."""
        return self._credits.at_least(self._max_win * self._bet)

    def volatility_index(
        self, *, confidence: float | None = None, z: float | None = None
    ) -> float | Bounded:
        """z × `standard_deviation`. Give a two-sided `confidence` (0.95 by default) or `z`."""
        deviation, factor = self.standard_deviation, z_of(confidence, z)
        if isinstance(deviation, Bounded):
            return cast(Bounded, product(deviation, Fraction(factor)))
        return factor * deviation

    def __repr__(self) -> str:
        return f"<Capped at {shown(self._max_win)} bets, RTP {to_float(self.rtp):.6%}>"


def z_of(confidence: float | None, z: float | None) -> float:
    if z is None:
        return normal_multiplier(DEFAULT_CONFIDENCE if confidence is None else confidence)
    if confidence is not None:
        raise InputError("give either a confidence level or z, not both")
    if not 0 < (factor := to_exact(z, "z")) <= _MAX_Z:
        raise InputError(f"z must be above 0 and at most {_MAX_Z}, not {shown(z)}")
    return float(factor)


def to_edges(edges: Iterable[Number]) -> list[Exact]:
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError(f"edges must be a list of numbers of bets, not {shown(edges)}")
    cuts = [simplest(to_exact(edge, "a band's edge")) for edge in edges]
    if cuts and cuts[0] == 0:
        del cuts[0]
    if any(low >= high for low, high in pairwise([0, *cuts])):
        raise InputError(f"the bands' edges must rise from 0, not {shown(cuts)}")
    return cuts
