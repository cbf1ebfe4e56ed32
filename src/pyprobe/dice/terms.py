"""The terms of the notation that are more than a pool's sum."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from operator import floordiv, itemgetter
from typing import Any, NamedTuple

from pyprobe.dice.condition import Condition
from pyprobe.dice.expression import Total
from pyprobe.dice.mixed import mixed_sum
from pyprobe.dice.plan import plan_scores
from pyprobe.dice.pool import MAX_DRAWS, Pool
from pyprobe.dice.tail import ROUNDING, Counted, Tail, exploded, kept_tail
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact, shown
from pyprobe.progress import Progress, portion, tracked
from pyprobe.stats.base import square_root
from pyprobe.stats.convolution import Terms
from pyprobe.stats.distribution import Distribution, from_sorted, gathered


class Reroll(NamedTuple):
    when: Condition
    once: bool


class Modified(NamedTuple):
    """A pool whose dice are rerolled, then explode, are kept, and are counted as successes."""

    pool: Pool
    reroll: Reroll | None = None
    explode: Condition | None = None
    success: Condition | None = None

    def counted(self, progress: Progress | None) -> Counted:
        die, count, ranks = self._die(), self.pool._count, self.pool._ranks
        if self.explode and ranks and any(map(self.explode, die.outcomes)):
            return self._exploded(die, self.explode, progress)
        pool = self.pool._with(_source=die)
        if self.success is None:
            return Counted(pool.sum(progress=progress))
        if len(ranks) == count:
            return Counted(pool._with(_source=die.map(self.success)).sum(progress=progress))
        # Neighbouring faces that score alike need not be told apart.
        scored = zip(map(self.success, die.outcomes), die.weights, strict=True)
        runs = [(int(x), sum(w for _, w in run)) for x, run in groupby(scored, itemgetter(0))]
        scores = Terms([score for score, _ in runs], [weight for _, weight in runs])
        return Counted(from_sorted(*plan_scores(scores, count, ranks, pool._replace).run(progress)))

    def _die(self) -> Distribution:
        die = self.pool._source
        if self.reroll is None:
            return die
        when, once = self.reroll
        if once:
            return die.map(lambda face: die if when(face) else face)
        return die.given(lambda face: not when(face))

    def _exploded(self, die: Distribution, when: Condition, progress: Progress | None) -> Counted:
        count, ranks = self.pool._count, self.pool._ranks
        kinds = die.given(lambda face: not when(face)), die.given(when)
        ending, exploding = (kind.map(self.success or int) for kind in kinds)
        if len(ranks) == count:
            return exploded(ending, exploding, count)
        one = exploded(ending, exploding, 1)
        values = self.pool._with(_source=one.values).sum(progress=progress)
        return Counted(values, kept_tail([one] * count, ranks))


class Repeated(NamedTuple):
    """Dice or cards whose number is rolled first."""

    number: Total
    term: Callable[[Exact], Pool | Modified]

    def counted(self, progress: Progress | None) -> Counted:
        numbers = _finite(self.number, "give the number of dice", None)
        if numbers.minimum < 0 or any(number % 1 for number in numbers.outcomes):
            raise InputError("a rolled number of dice must be whole, and at least 0")
        if numbers.maximum > MAX_DRAWS:
            raise LimitError(
                f"the number of dice can be {shown(numbers.maximum)}, past the limit of "
                f"{MAX_DRAWS:,}"
            )
        most = self.term(int(numbers.maximum))
        pool = most if isinstance(most, Pool) else most.pool
        size = pool._plan().size
        size.taking(len(numbers.weights) * (size.steps + size.outcomes * (200 + size.digits)))
        if most is pool and (composed := pool._sum_of_some(numbers)) is not None:
            return Counted(composed)
        sums = (
            _finite(Total(0, ((1, self.term(int(number))),)), "be rolled a rolled number of times")
            for number in tracked(numbers.outcomes, progress)
        )
        return Counted(gathered(zip(sums, numbers.weights, strict=True)))


class Group(NamedTuple):
    """Several totals in braces, of which some are kept or counted as successes."""

    members: tuple[Total, ...]
    ranks: range
    success: Condition | None = None

    def counted(self, progress: Progress | None) -> Counted:
        members = [member.counted(None) for member in self.members]
        tail = kept_tail(members, self.ranks)
        if tail and self.success:
            raise _cannot_explode("be counted as successes in braces")
        totals = [member.values for member in members]
        return Counted(mixed_sum(totals, self.ranks, self.success, progress), tail)


class Combined(NamedTuple):
    """A product or a quotient of two totals."""

    operation: Callable[[Any, Any], Any]
    left: Total
    right: Total

    def counted(self, progress: Progress | None) -> Counted:
        left, tail = self.left.counted(portion(progress, 0, 0.5))
        use = "be multiplied or divided by other dice"
        right = _finite(self.right, use, portion(progress, 0.5, 0.5))
        if self.operation is not floordiv or self.right.terms or self.right.constant <= 0:
            if tail:
                raise _cannot_explode(use)
            return Counted(self.operation(left, right))
        divisor = self.right.constant
        if tail:
            # Rounding adds less than 1 to a difference.
            distance = (tail.distance / divisor + square_root(tail.chance)) * ROUNDING
            floor = None if tail.floor is None else tail.floor // divisor
            tail = Tail(tail.chance, distance, floor, None)
        return Counted(left // divisor, tail)


def _finite(total: Total, use: str, progress: Progress | None = None) -> Distribution:
    values, tail = total.counted(progress)
    if tail:
        raise _cannot_explode(use)
    return values


def _cannot_explode(use: str) -> InputError:
    return InputError(f"dice that explode cannot {use}; dice.simulate can play such a game")
