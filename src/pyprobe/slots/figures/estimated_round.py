"""The figures after `max_win` of a game that has no distribution: from simulated rounds."""

from __future__ import annotations

from functools import cached_property
from math import sqrt
from typing import NoReturn

from pyprobe.exact import Exact, shown
from pyprobe.slots.figures.round_figures import RoundFigures, z_of
from pyprobe.slots.figures.simulated import SimulatedCap, SimulatedFigures
from pyprobe.slots.round.amounts import NoTableError
from pyprobe.slots.round.ranges import difference, ends
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.run.simulator.totals import Sums, Totals
from pyprobe.stats.uncertain import Estimate

_MANY_ROUNDS = 100
"""With fewer past the cap, the normal interval of their mean excess is not to be trusted."""


class EstimatedCap(RoundFigures):
    """The figures of a round that pays at most `max_win`, each an `Estimate`.

    The RTP is the exact one less the simulated excess over the cap, which is far more precise
    than a simulated RTP.
    """

    _sample: SimulatedFigures
    _uncapped: tuple[Figure, Figure]
    _reason: str

    def __init__(self, sample: SimulatedFigures, rtp: Figure, square: Figure, reason: str) -> None:
        """`square` is the exact mean of the square of a round's win in bets."""
        vars(self).update(
            _sample=sample, _uncapped=(rtp, square), _reason=reason, _bet=sample.game.bet
        )

    @property
    def max_win(self) -> Exact:
        """The most that a round pays, in bets."""
        return self._band_sample.max_win

    @property
    def rounds(self) -> int:
        """The number of rounds that were simulated."""
        return self._sample.rounds

    @property
    def round_credits(self) -> NoReturn:
        """Raises `LimitError`, with the reason why there is no distribution."""
        raise NoTableError(self._reason)

    @property
    def rtp(self) -> Estimate:
        """The mean of a round's pay ÷ the bet."""
        return difference(self._uncapped[0], self.rtp_lost, lowest=0)  # type: ignore[return-value]

    @cached_property
    def rtp_lost(self) -> Estimate:
        """What the cap takes from the RTP."""
        cap, sample = self.max_win, self._sample

        def past_the_cap(totals: Totals) -> Sums:
            count, first, second = sample._sums_between(totals, low=cap)[:3]
            return count, first - cap * count, second - (2 * first - cap * count) * cap

        def squares_below(totals: Totals) -> Sums:
            return sample._sums_between(totals, high=cap)[::2]

        excess = sample._mean(past_the_cap)
        if past_the_cap(sample._totals)[0] >= _MANY_ROUNDS:
            return excess
        # The exact second moment, less what the rounds below the cap make up, is the most that
        # those past it can hold. With their chance, that bounds them whatever they pay.
        rtp, square = (float(ends(figure)[1]) for figure in self._uncapped)
        square = max(0.0, square - sample._mean(squares_below).low)
        chance = min(self.probability.high, square / float(2 * cap) ** 2)
        high = max(excess.value, min(rtp, sqrt(square * chance) - float(cap) * chance))
        error = high / z_of(sample.confidence, None)
        return Estimate(excess.value, error, sample.confidence, low=0, high=high)

    @property
    def variance(self) -> Estimate:
        """The variance of a round's pay ÷ the bet."""
        return self._band_sample.variance

    @property
    def standard_deviation(self) -> Estimate:
        """The square root of `variance`."""
        return self._band_sample.standard_deviation

    @property
    def probability(self) -> Estimate:
        """The chance that a round reaches the cap."""
        return self._band_sample.probability

    def volatility_index(
        self, *, confidence: float | None = None, z: float | None = None
    ) -> Estimate:
        """z × `standard_deviation`. Give a two-sided `confidence` (0.95 by default) or `z`."""
        found, factor = self.standard_deviation, z_of(confidence, z)
        value, error, low, high = (
            factor * n for n in (found.value, found.standard_error, found.low, found.high)
        )
        return Estimate(value, error, found.confidence, low=low, high=high)

    def __repr__(self) -> str:
        return f"<Capped at {shown(self.max_win)} bets, RTP about {self.rtp.value:.4%}>"

    @property
    def _band_sample(self) -> SimulatedCap:
        assert self._sample.capped is not None
        return self._sample.capped
