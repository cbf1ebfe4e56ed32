"""A game as the notation states it: terms times factors, a constant, and what wins."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm
from typing import TYPE_CHECKING, NamedTuple, Protocol

from pyprobe.dice.condition import Condition
from pyprobe.dice.plan import Plan
from pyprobe.dice.pool import Pool
from pyprobe.dice.tail import Counted, summed_tail
from pyprobe.exact import Exact
from pyprobe.progress import Progress, portion
from pyprobe.stats.distribution import Distribution, common_denominator, from_sorted

if TYPE_CHECKING:
    from pyprobe.dice.endless import EndlessDistribution


class Term(Protocol):
    """What is more than a pool's sum: rerolls, explosions, mixed dice, a quotient."""

    def counted(self, progress: Progress | None) -> Counted: ...


class Total(NamedTuple):
    """A constant, plus independent terms, each times its factor."""

    constant: Exact = 0
    terms: tuple[tuple[Exact, Pool | Term], ...] = ()

    def plus(self, other: Total) -> Total:
        return Total(self.constant + other.constant, self.terms + other.terms)

    def times(self, scale: Exact) -> Total:
        return Total(self.constant * scale, tuple((f * scale, term) for f, term in self.terms))

    def counted(self, progress: Progress | None) -> Counted:
        """The sum of the pools is checked against the limits before any of them is counted."""
        if not self.terms:
            return Counted(Distribution({self.constant: 1}))
        pools: list[tuple[Exact, Pool]] = []
        counted: list[tuple[Exact, Counted]] = []
        share = 1 / len(self.terms)
        for factor, term in self.terms:
            if not isinstance(term, Pool):
                other = term.counted(portion(progress, len(counted) * share, share))
                counted.append((factor, other))
                term = Pool(other.values, 1)
            pools.append((factor, term))
        denominator, factors = whole_factors(self.constant, pools)
        plan = _added([pool._plan().times(factors[at]) for at, (_, pool) in enumerate(pools)])
        sums = plan.run(portion(progress, len(counted) * share, 1 - len(counted) * share))
        shift = int(self.constant * denominator)
        outcomes = map(shift.__add__, sums.outcomes) if shift else sums.outcomes
        values = from_sorted(outcomes, sums.weights, denominator)
        return Counted(values, summed_tail(counted, values.minimum) if counted else None)

    def distribution(self, progress: Progress | None) -> Distribution | EndlessDistribution:
        values, tail = self.counted(progress)
        if progress is not None:
            progress(1.0)
        if tail is None:
            return values
        from pyprobe.dice.endless import EndlessDistribution

        return EndlessDistribution(values, tail)


def whole_factors(constant: Exact, pools: Sequence[tuple[Exact, Pool]]) -> tuple[int, list[int]]:
    """A denominator for all, and what each pool's whole-number faces are multiplied by."""
    units = [f.denominator * common_denominator(pool._source) for f, pool in pools]
    denominator = lcm(constant.denominator, *units)
    if denominator == 1:
        return 1, [factor.numerator for factor, _ in pools]
    pairs = zip(pools, units, strict=True)
    return denominator, [f.numerator * (denominator // unit) for (f, _), unit in pairs]


class Game(NamedTuple):
    total: Total
    win: Condition | None = None


def _added(plans: Sequence[Plan]) -> Plan:
    """By halves, so that the large products are few."""
    if len(plans) == 1:
        return plans[0]
    if len(plans) == 2:
        return plans[0].plus(plans[1])
    middle = len(plans) // 2
    return _added(plans[:middle]).plus(_added(plans[middle:]))
