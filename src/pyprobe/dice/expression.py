"""A game as the notation states it: pools times factors, a constant, and what wins."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import Any, NamedTuple

from pyprobe.dice.plan import Plan
from pyprobe.dice.pool import Pool
from pyprobe.exact import Exact, exact_text
from pyprobe.stats.distribution import Distribution, common_denominator, from_sorted

_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
}


class Total(NamedTuple):
    """A constant, plus the sums of independent pools, each times its factor."""

    constant: Exact = 0
    pools: tuple[tuple[Exact, Pool], ...] = ()

    def plus(self, other: Total) -> Total:
        return Total(self.constant + other.constant, self.pools + other.pools)

    def times(self, scale: Exact) -> Total:
        return Total(self.constant * scale, tuple((f * scale, pool) for f, pool in self.pools))

    def whole_factors(self) -> tuple[int, list[int]]:
        """A denominator for all, and what each pool's whole-number faces are multiplied by."""
        units = [f.denominator * common_denominator(pool._source) for f, pool in self.pools]
        denominator = lcm(self.constant.denominator, *units)
        pairs = zip(self.pools, units, strict=True)
        return denominator, [f.numerator * (denominator // unit) for (f, _), unit in pairs]

    def distribution(self) -> Distribution:
        """The whole sum is checked against the limits before any pool is counted."""
        if not self.pools:
            return Distribution({self.constant: 1})
        denominator, factors = self.whole_factors()
        pairs = zip(self.pools, factors, strict=True)
        sums = _added([pool._plan().times(factor) for (_, pool), factor in pairs]).run()
        shift = int(self.constant * denominator)
        outcomes = map(shift.__add__, sums.outcomes) if shift else sums.outcomes
        return from_sorted(outcomes, sums.weights, denominator)


@dataclass(frozen=True)
class Condition:
    """Which totals win: those above or below one number, or those in or out of a set."""

    relation: str
    targets: frozenset[Exact]

    def __call__(self, total: Exact) -> bool:
        if self.relation in _RELATIONS:
            return _RELATIONS[self.relation](total, *self.targets)
        return (total in self.targets) == (self.relation == "=")

    def __str__(self) -> str:
        listed = ", ".join(map(exact_text, sorted(self.targets)))
        return f"{self.relation} {listed if len(self.targets) == 1 else f'{{{listed}}}'}"


class Game(NamedTuple):
    total: Total
    win: Condition | None = None


def _added(plans: Sequence[Plan]) -> Plan:
    """By halves, so that the large products are few."""
    if len(plans) == 1:
        return plans[0]
    middle = len(plans) // 2
    return _added(plans[:middle]).plus(_added(plans[middle:]))
