"""A game as the notation states it: pools times factors, a constant, and what wins."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import Any, NamedTuple, TypeVar

from pyprobe.dice.pool import Pool
from pyprobe.exact import Exact, exact_text
from pyprobe.stats.convolution import Terms, convolve
from pyprobe.stats.distribution import Distribution, common_denominator, from_sorted
from pyprobe.stats.size import Size

_T = TypeVar("_T")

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
        plans = [pool._plan(common_denominator(pool._source)) for _, pool in self.pools]
        scaled = list(zip(plans, factors, strict=True))
        _in_halves([plan.size.times(factor) for plan, factor in scaled], Size.plus).checked()
        terms = _in_halves([_times(plan.run(), factor) for plan, factor in scaled], convolve)
        sums = from_sorted(*terms, denominator)
        return sums + self.constant if self.constant else sums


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


def _times(terms: Terms, factor: int) -> Terms:
    if factor == 1:
        return terms
    if factor == 0:
        return Terms([0], [sum(terms.weights)])
    step = 1 if factor > 0 else -1
    return Terms([x * factor for x in terms.outcomes[::step]], terms.weights[::step])


def _in_halves(items: Sequence[_T], add: Callable[[_T, _T], _T]) -> _T:
    """Add up by halves, so that the large products are few."""
    if len(items) == 1:
        return items[0]
    middle = len(items) // 2
    return add(_in_halves(items[:middle], add), _in_halves(items[middle:], add))
