"""The true chance of each payout, for each set of awards that the paid spin can win."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.model.rules import Award
from pyprobe.slots.round.amounts import BAND_EDGES
from pyprobe.slots.round.distribution import Wins
from pyprobe.slots.round.graph import Edge, Step
from pyprobe.slots.round.lowering import given_any
from pyprobe.stats.bounded import BoundedDistribution
from pyprobe.stats.distribution import Distribution

Floats = NDArray[np.float64]

_LEFT_OUT = 1e-10  # The most that the rounds past a distribution's reach may weigh.
_FURTHEST = 10**6  # Bets.


class BookStratum(NamedTuple):
    """The rounds whose paid spin wins just these awards."""

    awards: frozenset[Award]
    probability: Fraction
    payouts: Floats
    """Whole numbers of tenths, rising."""
    chances: Floats
    """Given the stratum. The last includes any payouts past it."""
    noise: float
    """A chance that is no larger may be 0."""

    @property
    def possible(self) -> Floats:
        return self.payouts[self.chances > self.noise]


def strata_of(figures: Figures, tenth: Exact) -> list[BookStratum]:
    """The likeliest first. `tenth` is the credits in which payouts are counted."""
    if figures.no_distribution:
        raise InputError(f"weights need the round's distribution: {figures.no_distribution}")
    solution = figures._solved.solution
    edges: defaultdict[frozenset[Award], list[Edge]] = defaultdict(list)
    for edge in solution.paid.edges:
        edges[frozenset(child.award for child in edge.children if child.award)].append(edge)
    strata = []
    for awards, own in edges.items():
        share, given = given_any(own)
        credits = _paid(Wins(solution, Step(solution.paid.mode, given)), figures, share)
        strata.append(BookStratum(awards, share, *_in_tenths(credits, tenth)))
    return sorted(strata, key=lambda stratum: (-stratum.probability, sorted(stratum.awards)))


def no_whole_tenth(credits: Exact, tenth: Exact) -> InputError:
    return InputError(
        f"Stake Engine pays only whole tenths of the bet, which are {shown(tenth)} credits here, "
        f"and a round can win {shown(credits)}; change the pays, the bet or max_win"
    )


def _paid(wins: Wins, figures: Figures, share: Fraction) -> Distribution | BoundedDistribution:
    rules = figures.game._rules
    if rules.cap is not None:
        return wins.capped(rules.cap)
    bets = BAND_EDGES[-1]
    while isinstance(credits := wins.up_to(bets * rules.bet), BoundedDistribution):
        if share * (credits.remaining - credits.error) <= _LEFT_OUT or bets > _FURTHEST:
            break
        bets *= 4
    return credits


def _in_tenths(
    credits: Distribution | BoundedDistribution, tenth: Exact
) -> tuple[Floats, Floats, float]:
    amounts, chances = credits.to_arrays()
    noise = credits.error if isinstance(credits, BoundedDistribution) else 0.0
    tenths = amounts / float(tenth)
    is_whole = np.abs(tenths - np.rint(tenths)) <= 1e-14 * (1 + tenths)
    if (strays := np.flatnonzero(~is_whole & (chances > noise))).size:
        raise no_whole_tenth(credits.outcomes[strays[0]], tenth)
    chances = chances[is_whole]
    if isinstance(credits, BoundedDistribution):
        chances[-1] += credits.remaining
    return np.rint(tenths[is_whole]), chances / chances.sum(), noise
