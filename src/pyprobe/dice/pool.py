"""Dice, decks, and the pools that are rolled or dealt from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from pyprobe.dice.plan import Plan, plan_sum
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import shown, to_exact, to_whole
from pyprobe.stats.base import Immutable, Number
from pyprobe.stats.distribution import (
    Distribution,
    as_terms,
    common_denominator,
    from_sorted,
    pooled,
)

MAX_FACES = 1_000_000
MAX_DRAWS = 100_000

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

    >>> Deck(range(1, 14), copies=4).deal(2).probability(2)
    Fraction(1, 221)
    """

    _cards: Distribution

    def __init__(self, values: Faces, *, copies: int = 1) -> None:
        cards, copies = _weighted(values, "a deck", "value"), to_whole(copies, "copies", 1)
        vars(self)["_cards"] = pooled([(cards, copies)])

    @property
    def size(self) -> int:
        """The number of cards."""
        return self._cards.total

    def hand(self, count: int, *, replace: bool = False) -> Pool:
        """`count` cards. With `replace`, each goes back before the next is drawn."""
        return Pool(self._cards if replace else self, count)

    def deal(self, count: int, *, replace: bool = False) -> Distribution:
        """The sum of a `hand`. Every deal is from the full deck, so two deals are independent."""
        return self.hand(count, replace=replace).sum()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Deck):
            return NotImplemented
        return self.size == other.size and self._cards == other._cards

    def __hash__(self) -> int:
        return hash((self.size, self._cards))

    def __repr__(self) -> str:
        span = f"{shown(self._cards.minimum)} to {shown(self._cards.maximum)}"
        return f"<Deck of {shown(self.size)} cards, {span}>"


class Pool(Immutable):
    """Dice rolled together, or a hand of cards, and which of them count.

    `Die.pool` and `Deck.hand` make one. Nothing is computed until `sum`.
    """

    _source: Distribution
    _replace: bool
    _count: int
    _ranks: range
    """Those kept, where 0 is the lowest."""

    def __init__(self, source: Distribution | Deck, count: int) -> None:
        if not isinstance(source, Distribution | Deck):
            raise InputError(f"a pool is drawn from a die or a deck, not from {shown(source)}")
        is_deck = isinstance(source, Deck)
        name = f"the number of {'cards' if is_deck else 'dice'}"
        if isinstance(source, Deck) and to_whole(count, name) > source.size:
            raise InputError(
                f"cannot draw {shown(count)} cards from a deck of {shown(source.size)}"
            )
        count = to_whole(count, name, limit=MAX_DRAWS)
        vars(self).update(
            _source=source._cards if isinstance(source, Deck) else source,
            _replace=not is_deck,
            _count=count,
            _ranks=range(count),
        )

    @property
    def size(self) -> int:
        """The number of dice or cards that count."""
        return len(self._ranks)

    def keep_highest(self, count: int = 1) -> Pool:
        """The same pool, in which only the `count` highest of those kept so far count."""
        return self._keeping(self._ranks[self.size - self._at_most_all(count) :])

    def keep_lowest(self, count: int = 1) -> Pool:
        """The same pool, in which only the `count` lowest of those kept so far count."""
        return self._keeping(self._ranks[: self._at_most_all(count)])

    def sum(self) -> Distribution:
        """The distribution of the sum. Its total counts rolls in order, and hands in any order."""
        return from_sorted(*self._plan().run(), common_denominator(self._source))

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Pool) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        kept = f", {self.size:,} kept" * (self.size < self._count)
        return f"<Pool of {self._count:,} {'dice' if self._replace else 'cards'}{kept}>"

    def _identity(self) -> tuple[object, ...]:
        return self._source.outcomes, self._source.weights, self._replace, self._count, self._ranks

    def _plan(self) -> Plan:
        return plan_sum(as_terms(self._source), self._count, self._ranks, self._replace)

    def _at_most_all(self, count: int) -> int:
        if (count := to_whole(count, "the number to keep")) > self.size:
            things = "dice" if self._replace else "cards"
            raise InputError(f"cannot keep {shown(count)} of {self.size:,} {things}")
        return count

    def _keeping(self, ranks: range) -> Pool:
        pool = Pool.__new__(Pool)
        vars(pool).update(vars(self), _ranks=ranks)
        return pool


def fair(faces: int) -> Distribution:
    return from_sorted(range(1, faces + 1), (1,) * faces)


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
