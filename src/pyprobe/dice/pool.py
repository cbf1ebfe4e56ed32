"""Dice, decks, and the pools that are rolled or dealt from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from pyprobe.dice.hands import Card, Draw, Hand, batches_by_pattern
from pyprobe.dice.plan import Plan, plan_sum
from pyprobe.dice.polynomials import Dense, Sparse
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import shown, to_exact, to_whole
from pyprobe.progress import Progress
from pyprobe.stats.base import Immutable, Number
from pyprobe.stats.distribution import (
    Distribution,
    as_terms,
    common_denominator,
    from_sorted,
    gathered,
    pooled,
)

MAX_FACES = 1_000_000
MAX_DRAWS = 100_000
MAX_SUITS = 12

Faces = int | Iterable[Number] | Mapping[Any, int] | Distribution
"""A number n for the faces 1 to n, a list of faces, or each face with its weight."""


class Die(Distribution):
    """The distribution of one roll.

    `Die(6)` has the faces 1 to 6, `Die([1, 1, 2])` has the faces listed, and `Die({1: 2, 2: 1})`
    gives each face a weight. Any distribution can be rolled as a die too.

    >>> Die(6).pool(4).keep_highest(3).sum().mean
    Fraction(15869, 1296)
    """

    def __init__(self, faces: Faces) -> None:
        vars(self).update(_weighted(faces, "a die", "face").__getstate__())

    def pool(self, count: int) -> Pool:
        """`count` of these dice, rolled together."""
        return Pool(self, count)


class Deck(Immutable):
    """Cards with numeric values, given like the faces of a `Die`, and `copies` of each.

    With `suits`, a number or their names, there are that many copies in each suit.

    >>> Deck(range(1, 14), copies=4).deal(2).probability(2)
    Fraction(1, 221)
    """

    _cards: Distribution
    _suits: tuple[Hashable, ...] = ()

    def __init__(
        self, values: Faces, *, copies: int = 1, suits: int | Iterable[Hashable] | None = None
    ) -> None:
        cards, copies = _weighted(values, "a deck", "value"), to_whole(copies, "copies", 1)
        names = () if suits is None else _suit_names(suits)
        vars(self).update(_cards=pooled([(cards, copies * max(1, len(names)))]), _suits=names)

    @property
    def size(self) -> int:
        """The number of cards."""
        return self._cards.total

    def hand(self, count: int, *, replace: bool = False) -> Pool:
        """`count` cards. With `replace`, each goes back before the next is drawn."""
        return Pool(self._cards if replace else self, count)._with(_suits=self._suits)

    def deal(self, count: int, *, replace: bool = False) -> Distribution:
        """The sum of a `hand`. Every deal is from the full deck, so two deals are independent."""
        return self.hand(count, replace=replace).sum()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Deck):
            return NotImplemented
        return (self.size, self._cards, self._suits) == (other.size, other._cards, other._suits)

    def __hash__(self) -> int:
        return hash((self.size, self._cards))

    def __repr__(self) -> str:
        span = f"{shown(self._cards.minimum)} to {shown(self._cards.maximum)}"
        return f"<Deck of {shown(self.size)} cards, {span}>"


class Pool(Immutable):
    """Dice rolled together, or a hand of cards, and which of them count.

    `Die.pool` and `Deck.hand` make one. Nothing is computed until `sum` or `map`.
    """

    _source: Distribution
    _replace: bool
    _count: int
    _ranks: range
    """Those kept, where 0 is the lowest."""
    _suits: tuple[Hashable, ...] = ()

    def __init__(self, source: Distribution | Deck, count: int) -> None:
        if isinstance(source, Deck):
            if to_whole(count, name := "the number of cards") > source.size:
                raise InputError(
                    f"cannot draw {shown(count)} cards from a deck of {shown(source.size)}"
                )
            faces, suits = source._cards, source._suits
        elif isinstance(source, Distribution):
            faces, suits, name = source, (), "the number of dice"
        else:
            raise InputError(f"a pool is drawn from a die or a deck, not from {shown(source)}")
        count = to_whole(count, name, limit=MAX_DRAWS)
        vars(self).update(
            _source=faces, _replace=faces is source, _count=count, _ranks=range(count), _suits=suits
        )

    @property
    def size(self) -> int:
        """The number of dice or cards that count."""
        return len(self._ranks)

    def keep_highest(self, count: int = 1) -> Pool:
        """The same pool, in which only the `count` highest of those kept so far count."""
        return self._with(_ranks=self._ranks[self.size - self._at_most_all(count) :])

    def keep_lowest(self, count: int = 1) -> Pool:
        """The same pool, in which only the `count` lowest of those kept so far count."""
        return self._with(_ranks=self._ranks[: self._at_most_all(count)])

    def sum(self, *, progress: Progress | None = None) -> Distribution:
        """The distribution of the sum. Its total counts rolls in order, and hands in any order."""
        return from_sorted(*self._plan().run(progress), common_denominator(self._source))

    def map(
        self,
        function: Callable[[Hand], Number | Distribution],
        *,
        suits_alike: bool = False,
        progress: Progress | None = None,
    ) -> Distribution:
        """The distribution of a function of the kept faces, which it gets as a rising tuple.

        A deck with suits gives `Card`s. `suits_alike` promises that swapping two suits never
        changes the result, so that only one of such hands is read.

        >>> Die(6).pool(5).map(lambda faces: len(set(faces)) == 1).mean
        Fraction(1, 1296)
        """
        return gathered(self._results(function, suits_alike, progress))

    def probabilities(
        self,
        function: Callable[[Hand], Hashable] = tuple,
        *,
        suits_alike: bool = False,
        progress: Progress | None = None,
    ) -> dict[Any, Fraction]:
        """As `map`, for results that need not be numbers, such as the names of hands."""
        weights: dict[Hashable, int] = {}
        for result, weight in self._results(function, suits_alike, progress):
            weights[result] = weights.get(result, 0) + weight
        cases = sum(weights.values())
        return {result: Fraction(weight, cases) for result, weight in weights.items()}

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Pool) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        kept = f", {self.size:,} kept" * (self.size < self._count)
        return f"<Pool of {self._count:,} {'dice' if self._replace else 'cards'}{kept}>"

    def _identity(self) -> tuple[object, ...]:
        source = self._source.outcomes, self._source.weights, self._suits
        return source, self._replace, self._count, self._ranks

    def _results(
        self, function: Callable[[Hand], Any], suits_alike: bool, progress: Progress | None
    ) -> Iterator[tuple[Any, int]]:
        if not callable(function):
            raise InputError(f"a pool is read by a function of its faces, not {shown(function)}")
        values, weights, suits = self._source.outcomes, self._source.weights, self._suits
        items: Any = values
        if suits:
            items = [Card(value, suit) for value in values for suit in suits]
            weights = tuple(weight // len(suits) for weight in weights for _ in suits)
        whole_hand = not self._replace and self.size == self._count
        if suits_alike and suits and whole_hand and max(weights) == 1:
            batches = batches_by_pattern(values, suits, self._count, progress)
        else:
            batches = Draw(items, weights, self._count, self._ranks, self._replace).batches(
                progress
            )
        return chain.from_iterable(
            zip(map(function, hands), ways, strict=True) for hands, ways in batches
        )

    def _sum_of_some(self, numbers: Distribution) -> Distribution | None:
        """The sum of a rolled number of these dice, if it is one polynomial put into another.

        That is 13 times as fast on (d100)d6 as mixing the sums of each number.
        """
        die, most = as_terms(self._source), self._count
        if not self._replace or self.size < most or die.outcomes[0] < 0:
            return None
        ways = [0] * (most + 1)
        for number, weight in zip(numbers.outcomes, numbers.weights, strict=True):
            ways[int(number)] = weight * self._source.total ** (most - int(number))
        ring = Dense() if die.outcomes[-1] <= 8 * len(die.outcomes) else Sparse()
        sums = ring.terms(ring.composed(ways, ring.of(die)))
        return from_sorted(*sums, common_denominator(self._source))

    def _plan(self) -> Plan:
        return plan_sum(as_terms(self._source), self._count, self._ranks, self._replace)

    def _at_most_all(self, count: int) -> int:
        if (count := to_whole(count, "the number to keep")) > self.size:
            things = "dice" if self._replace else "cards"
            raise InputError(f"cannot keep {shown(count)} of {self.size:,} {things}")
        return count

    def _with(self, **changes: object) -> Pool:
        pool = Pool.__new__(Pool)
        vars(pool).update(vars(self), **changes)
        return pool


def fair(faces: int) -> Distribution:
    return from_sorted(range(1, faces + 1), (1,) * faces)


def _suit_names(suits: int | Iterable[Hashable]) -> tuple[Hashable, ...]:
    if not isinstance(suits, Iterable):
        return tuple(range(to_whole(suits, "suits", 1, MAX_SUITS)))
    names = tuple(islice(suits, MAX_SUITS + 1))
    to_whole(len(names), "the number of suits", 1, MAX_SUITS)
    if len(set(names)) < len(names):
        raise InputError(f"each suit needs a name of its own, unlike {shown(names)}")
    return names


def _weighted(faces: Faces, owner: str, noun: str) -> Distribution:
    if isinstance(faces, Distribution):
        return faces
    if not isinstance(faces, Iterable):
        return fair(to_whole(faces, f"the number of {noun}s", 1, MAX_FACES))
    if isinstance(faces, str | bytes):
        raise InputError(f"{owner} takes a list of {noun}s, not {shown(faces)}; see dice.parse")
    listed = list(islice(faces, MAX_FACES + 1))
    if len(listed) > MAX_FACES:
        raise LimitError(f"{owner} is given more {noun}s than the limit of {MAX_FACES:,}")
    if not listed:
        raise InputError(f"{owner} needs at least one {noun}")
    if hasattr(faces, "items"):
        return Distribution(dict(faces.items()))
    return Distribution(Counter([to_exact(face, f"a {noun}") for face in listed]))
