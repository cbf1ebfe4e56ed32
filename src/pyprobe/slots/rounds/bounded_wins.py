"""The distribution of a round in floating point, with bounds that hold.

Rounds that are one spin keep their exact chances. The others are computed on a grid. Where their
amounts need a finer grid than fits, they are computed twice, with every amount rounded down and
then up, and the truth lies between the two.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import ceil, exp, fsum, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.exact import Exact, simplest
from pyprobe.slots.model import BASE
from pyprobe.slots.rounds.amounts import (
    common_unit,
    direct_pay,
    grid_steps,
    round_branches,
    rounded,
    unit_of,
)
from pyprobe.slots.rounds.bonuses import Moments, endings
from pyprobe.slots.rounds.branches import Branch, Branches
from pyprobe.slots.rounds.composer import conditional
from pyprobe.slots.rounds.flow import Flow
from pyprobe.slots.rounds.moments import Worth
from pyprobe.slots.rounds.ranges import between, to_float
from pyprobe.slots.rounds.spectrum import ROUNDING, Grid, SpectralWins, grid_chances
from pyprobe.stats.bounded import BoundedDistribution

MAX_POINTS = 2**19
_MIN_POINTS = 2**10
_PICK_WORK = 2**29  # Products of two values that one bonus of picks may take.
_PICK_VALUES = 2**23  # Values that it may hold at once.
_ERROR_A_SPIN = 2e-14  # A guess that only tunes the damping.

Range = tuple[Fraction, Fraction]


class _Solved(NamedTuple):
    """The rounds with a feature, in a game whose features pay multiples of the grid's unit."""

    chances: NDArray[np.float64]
    """Of each step, given a feature."""
    error: float
    """A bound on the sum of the errors of `chances`."""
    moments: tuple[Fraction, Fraction]
    """The first and the second, given a feature, with the wins past the grid."""


class BoundedRound:
    """The credits of a round that can have a feature, computed at least as far as `reach`."""

    def __init__(
        self, flow: Flow, branches: Branches, reach: Exact, max_points: int = MAX_POINTS
    ) -> None:
        paid = branches(BASE, 1)
        self._plain = [branch for branch in paid if not (branch.starts or branch.bonuses)]
        self._share, features = conditional([b for b in paid if b.starts or b.bonuses])

        @cache
        def given_feature(mode: str, factor: Exact) -> list[Branch]:
            return features if mode == BASE else list(branches(mode, factor))

        every = list(round_branches(flow, given_feature))
        points = min(max_points, _points_for_picks(every))
        self._unit = common_unit([unit_of(every), unit_of(self._plain)]) or reach
        self._step = self._unit
        if reach > self._step * (points - 1):
            self._step = unit_of(every) or reach
        self._coarse = reach > self._step * (points - 1)
        if self._coarse:
            self._step = _coarse_step(every, Fraction(reach) / (points - 1), reach)
        self._unit = common_unit([self._unit, self._step])
        self._last = ceil(Fraction(reach) / self._step)

        def solve(round_up: bool) -> _Solved:
            @cache
            def on_grid(mode: str, factor: Exact) -> list[Branch]:
                return [rounded(b, self._step, round_up) for b in given_feature(mode, factor)]

            return self._solve(flow, on_grid if self._coarse else given_feature)

        self._low = solve(round_up=False)
        self._high = solve(round_up=True) if self._coarse else self._low
        self._moments = _raw_moments(flow, given_feature) if self._coarse else self._low.moments

    def distribution(self, moments: Moments) -> BoundedDistribution:
        steps, chances, error = self._chances()
        return BoundedDistribution(
            steps,
            chances,
            unit=self._unit,
            remaining=1 - fsum(chances.tolist()),
            error=error,
            mean=moments.mean,
            variance=moments.variance,
            complete=not self._coarse,
        )

    def capped(self, cap: Exact) -> BoundedDistribution:
        """The credits of a round that pays at most `cap`, which is no more than the reach."""
        steps, chances, error = self._chances()
        unit = common_unit([self._unit, cap])
        stretch, top = self._unit // unit, cap // unit
        if stretch == 1 and isinstance(steps, range):
            kept: range | list[int] = range(top + 1)
        else:
            kept = [*(step * stretch for step in steps if step * stretch < top), top]
        below = chances[: len(kept) - 1]
        mean, second = (self._capped_power(cap, power) for power in (1, 2))
        variance = max(Fraction(0), second[0] - mean[1] ** 2), second[1] - mean[0] ** 2
        return BoundedDistribution(
            kept,
            np.append(below, 1 - fsum(below.tolist())),
            unit=unit,
            error=error,
            mean=between(*mean),
            variance=between(*variance),
            complete=not self._coarse,
        )

    def _solve(self, flow: Flow, branches: Branches) -> _Solved:
        moments = _raw_moments(flow, branches)
        size = max(16, 1 << (2 * self._last + 1).bit_length())
        beyond = min(1.0, to_float(moments[1] / (size * self._step) ** 2))
        spins = to_float((sum(flow.plays.spins.values()) - 1) / self._share + 1)
        damping = _damping(self._last, size, beyond, spins * _ERROR_A_SPIN)
        wins = SpectralWins(flow, branches, Grid(self._step, self._last, size, damping))
        return _Solved(*wins.chances(wins.whole(branches(BASE, 1), 1)), moments)

    def _chances(self) -> tuple[range | list[int], NDArray[np.float64], float]:
        """The outcomes in units, their chances, and the bound on the error of a run of them."""
        low, high, share = self._low, self._high, float(self._share)
        error = max(low.error, high.error)
        if self._coarse:
            gaps = np.cumsum(low.chances - high.chances)
            error += low.error + high.error + float(gaps.max()) + 2 * len(gaps) * ROUNDING
        chances = (low.chances + high.chances) * (share / 2)
        error = 1.01 * share * error + (len(self._plain) + 8) * ROUNDING
        stretch = self._step // self._unit
        if stretch == 1:
            for branch in self._plain:
                steps, added = grid_chances(branch, self._unit, self._last)
                chances[steps] += added
            return range(self._last + 1), chances, error
        last = self._last * stretch
        merged = dict(zip(range(0, last + 1, stretch), chances.tolist(), strict=True))
        if self._plain:
            plain = Branch(1 - self._share, direct_pay(self._plain), 1, 0, (), ())
            each = plain.chance / plain.credits.total
            for step, weight in zip(
                grid_steps(plain, self._unit), plain.credits.weights, strict=True
            ):
                if step <= last:
                    merged[step] = merged.get(step, 0) + weight * each.numerator / each.denominator
        outcomes = sorted(merged)
        return outcomes, np.array([merged[step] for step in outcomes]), error

    def _capped_power(self, cap: Exact, power: int) -> Range:
        """Bounds on the mean of min(credits, cap) to the first or second power."""
        plain = Fraction(0)
        for branch in self._plain:
            unit = common_unit([unit_of([branch]), cap])
            top = cap // unit
            paid = zip(grid_steps(branch, unit), branch.credits.weights, strict=True)
            total = sum(min(step, top) ** power * weight for step, weight in paid)
            plain += branch.chance * total * unit**power / branch.credits.total
        low, high = (self._cut(solved, cap, power) for solved in (self._low, self._high))
        # Both what the cap keeps and what it cuts off rise with every amount.
        whole = self._moments[power - 1]
        least = max(self._low.moments[power - 1] - low[1], whole - high[1])
        most = min(self._high.moments[power - 1] - high[0], whole - low[0])
        return plain + self._share * least, plain + self._share * most

    def _cut(self, solved: _Solved, cap: Exact, power: int) -> Range:
        """Bounds on what the cap takes from the first or second moment of the features."""
        below = ceil(Fraction(cap) / self._step)
        short = 1 - (np.arange(below) * float(Fraction(self._step) / cap)) ** power
        kept = 1 - Fraction(fsum((short * solved.chances[:below]).tolist()))
        error = Fraction(solved.error + 16 * ROUNDING * (1 + solved.error))
        whole, scale = solved.moments[power - 1], cap**power
        least, most = max(Fraction(0), kept - error) * scale, min(whole, (kept + error) * scale)
        return whole - most, whole - least


def _raw_moments(flow: Flow, branches: Branches) -> tuple[Fraction, Fraction]:
    mean, variance = Worth(flow, branches).of_round()
    return mean, variance + mean * mean


def _damping(last: int, size: int, beyond: float, noise: float) -> float:
    """More damping hides what wraps round the circle, and magnifies the rounding errors."""

    def error(damping: float) -> float:
        magnified = exp(damping * last) * sqrt(min(last + 1, 1 / damping))
        return beyond * exp(-damping * size) + noise * magnified

    return min((exponent / size for exponent in range(2, 37)), key=error)


def _coarse_step(branches: list[Branch], finest: Fraction, reach: Exact) -> Exact:
    """A step of at least `finest` that leaves as many of the likely amounts as it can unrounded."""
    likely: list[tuple[Fraction, Exact]] = []
    for branch in branches:
        credits = branch.credits
        commonest = sorted(zip(credits.weights, credits.outcomes, strict=True), reverse=True)[:100]
        likely += [
            (branch.chance * weight / credits.total, amount * branch.scale + branch.shift)
            for weight, amount in commonest
        ]
    unit: Exact = 0
    for _, amount in sorted(likely, reverse=True):
        if (shared := common_unit([unit, amount])) >= finest:
            unit = shared
    unit = unit or reach
    return simplest(Fraction(unit) / (unit // finest))


def _points_for_picks(branches: list[Branch]) -> int:
    """Picks without replacement cost many products at each point, so large ones get fewer."""
    points = MAX_POINTS
    for bonus in {bonus for branch in branches for bonus, _ in branch.bonuses}:
        picks = endings(bonus)[-1].plain + 1
        if not bonus.replace:
            products = picks * sum(min(prize.weight, picks) + 1 for prize in bonus.prizes)
            points = min(points, _PICK_WORK // products, _PICK_VALUES // picks)
    return max(_MIN_POINTS, points)
