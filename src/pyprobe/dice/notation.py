"""Dice notation, read by recursive descent.

game    = sum [relation (sum | set)]
sum     = product {("+" | "-") product}
product = {"+" | "-"} factor {("*" | "/" | "//") {"+" | "-"} factor}
factor  = "(" sum ")" | number | group | [count | "(" sum ")"] ("d" | "c") faces changes
group   = "{" sum {"," sum} "}" {keep} ["cs" test]
changes = [("ro" | "rr") test] ["!" | "!!" | "x" [test]] {keep} ["cs" test]
faces   = count | "%" | "f" | set
set     = "{" item {"," item} "}"
item    = signed [".." signed] [":" count]
keep    = ("kh" | "kl" | "k" | "dh" | "dl" | "d") [count]
test    = [relation] (signed | set)
"""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from pyprobe.dice import misreadings
from pyprobe.dice.condition import Condition
from pyprobe.dice.expression import Game, Term, Total
from pyprobe.dice.keeping import KEEPS, Keep, kept_ranks
from pyprobe.dice.pool import MAX_FACES, Deck, Die, Pool, fair
from pyprobe.dice.terms import Combined, Group, Modified, Repeated, Reroll
from pyprobe.dice.tokens import END, MAX_DIGITS, Tokens
from pyprobe.errors import LimitError, PyprobeWarning
from pyprobe.exact import Exact, simplest
from pyprobe.progress import Progress
from pyprobe.stats.distribution import Distribution

if TYPE_CHECKING:
    from pyprobe.stats.bounded import BoundedDistribution

MAX_DEPTH = 50

_TOO_LONG = 10**MAX_DIGITS
_RELATIONS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}
_RELATIONS |= {relation: relation for relation in (">=", "<=", "!=", "=", ">", "<")}
_OPERATIONS = {"*": operator.mul, "/": operator.truediv, "//": operator.floordiv}
_ROLLS_AGAIN = {"ro", "rr", "r", "!", "!!", "x"}
_CHANGES = {*_ROLLS_AGAIN, "cs", *KEEPS}


def parse(notation: str, *, progress: Progress | None = None) -> Distribution | BoundedDistribution:
    """The distribution of dice notation. With a comparison, a win is 1 and a loss is 0.

    It is a `BoundedDistribution` only where dice explode.

    >>> parse("4d6kh3").maximum
    18
    >>> parse("2d6 + c13 >= 15").mean
    Fraction(6, 13)
    """
    total, win = read_game(notation)
    totals = total.distribution(progress)
    if win is None:
        return totals
    return totals.map(win) if isinstance(totals, Distribution) else totals._wins(win)


def read_game(notation: str) -> Game:
    parser = _Parser(notation)
    game = parser.game()
    for note in parser.notes:
        if note:
            warnings.warn(note, PyprobeWarning, stacklevel=3)
    return game


def read_condition(text: str) -> Condition:
    """A condition by itself, such as ">= 15"."""
    return _Parser(text).lone_condition()


class _Parser(Tokens):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.notes: list[str | None] = []
        self._faces = 0

    def game(self) -> Game:
        total = self._sum(0)
        if self.next not in _RELATIONS:
            self.expect(END, "+, -, *, /, a comparison or the end")
            return Game(total)
        written, attached = self.since(0), self.is_attached
        win, opponent = self._condition()
        if not opponent.terms:
            self.notes.append(misreadings.compared_sum(written, total, win, attached))
        return Game(total.plus(opponent.times(-1)), win)

    def lone_condition(self) -> Condition:
        if self.next not in _RELATIONS:
            raise self.unexpected('a comparison, such as ">= 15"')
        place = self.place
        win, opponent = self._condition()
        if opponent.terms:
            raise self.error("this comparison must be with a number", place)
        return win

    def _condition(self) -> tuple[Condition, Total]:
        """Against a second result, it is the difference that is compared with 0."""
        relation = _RELATIONS[self.take()]
        if self.next == "{" and relation in ("=", "!="):
            targets, opponent = frozenset(self._set(weighted=False)), Total()
        elif (opponent := self._sum(0)).terms:
            targets = frozenset([0])
        else:
            targets, opponent = frozenset([simplest(opponent.constant)]), Total()
        self.expect(END, "the end")
        return Condition(relation, targets), opponent

    def _sum(self, depth: int) -> Total:
        if depth > MAX_DEPTH:
            message = f"brackets, products and quotients nest past the limit of {MAX_DEPTH}"
            raise self.error(message, self.place - 1, LimitError)
        total = self._product(depth)
        while self.next in ("+", "-"):
            total = total.plus(self._product(depth))
        return total

    def _product(self, depth: int) -> Total:
        total = self._factor(depth)
        while self.next in _OPERATIONS:
            place, sign = self.place, self.take()
            other = self._factor(depth)
            if sign != "*" and not other.terms and not other.constant:
                raise self.error("this divides by 0", place)
            if sign == "*" and not total.terms:
                total = other.times(total.constant)
            elif sign != "//" and not other.terms:
                total = total.times(other.constant if sign == "*" else Fraction(1, other.constant))
            elif not total.terms and not other.terms:
                total = Total(total.constant // other.constant)
            elif (depth := depth + 1) > MAX_DEPTH:
                raise self.error(f"a product is past the limit of {MAX_DEPTH}", place, LimitError)
            else:
                total = Total(0, ((1, Combined(_OPERATIONS[sign], total, other)),))
            numbers = (total.constant, *(factor for factor, _ in total.terms))
            if any(max(abs(x.numerator), x.denominator) >= _TOO_LONG for x in numbers):
                raise self.too_long(place)
        return total

    def _factor(self, depth: int) -> Total:
        sign, place = self.sign(), self.place
        if self.next == "{":
            return Total(0, ((sign, self._group(depth)),))
        if self.accept("("):
            inner = self._sum(depth + 1)
            self.expect(")", "+, -, *, / or )")
            if self.next not in ("d", "c"):
                return inner.times(sign)
            if inner.terms:
                return Total(0, ((sign, Repeated(inner, self._dice(place, rolled=True))),))
            number = simplest(inner.constant)
        else:
            number = 1 if self.next in ("d", "c") else self.number("a number, a die or a card")
        if self.next not in ("d", "c"):
            return Total(sign * number)
        return Total(0, ((sign, self._dice(place, rolled=False)(number)),))

    def _dice(self, start: int, rolled: bool) -> Callable[[Exact], Pool | Modified]:
        """The term for each number of these dice or cards."""
        is_deck, place = self.take() == "c", self.place
        faces = self._source("cards" if is_deck else "faces")
        if not is_deck:
            self.notes.append(misreadings.digit_dice(self.since(place)))
        elif self.next in _ROLLS_AGAIN:
            raise self.error("cards are not rerolled, and do not explode", self.place)

        def plain(number: Exact) -> Pool:
            return self.blaming(start, Pool, Deck(faces) if is_deck else faces, number)

        if self.next not in _CHANGES:
            return plain
        reroll = self._reroll(faces)
        explode, compounds = self._explosion(faces)
        before, place = self.since(start), self.place
        keeps, success = self._keeps(), self._test() if self.accept("cs") else None
        if self.next in _CHANGES:
            raise self.error(
                "write one reroll first, then !, then what to keep, then cs", self.place
            )
        if explode and keeps and not compounds:
            raise self.error(
                "dice that explode are kept by their totals; write !! for ! to say so", place
            )
        if explode and compounds and success:
            raise self.error("successes are counted die by die, so write ! for !!", place)

        def make(number: Exact) -> Pool | Modified:
            pool = plain(number)
            if keeps:
                things = None if rolled else "cards" if is_deck else "dice"
                pool = pool._with(_ranks=self._kept(pool.size, keeps, things, before))
            return (
                Modified(pool, reroll, explode, success) if reroll or explode or success else pool
            )

        return make

    def _group(self, depth: int) -> Term:
        start = self.place
        self.take()
        members = [self._sum(depth + 1)]
        while self.accept(","):
            members.append(self._sum(depth + 1))
        self.expect("}", "a comma or }")
        before, place = self.since(start), self.place
        keeps, success = self._keeps(), self._test() if self.accept("cs") else None
        if len(members) == 1 and (keeps or success):
            raise self.error(
                "braces keep and count whole totals; to do so with single dice, list each, as in "
                "{d8,d6,d6}kh2",
                place,
            )
        return Group(tuple(members), self._kept(len(members), keeps, "totals", before), success)

    def _reroll(self, faces: Distribution) -> Reroll | None:
        place = self.place
        if self.next == "r":
            raise self.error(
                "r rerolls once in Foundry, but until the die passes in Roll20. Which do you mean? "
                "Write ro for once, or rr for until it passes",
                place,
            )
        if self.next not in ("ro", "rr"):
            return None
        once = self.take() == "ro"
        when = self._test()
        if not once and all(map(when, faces.outcomes)):
            raise self.error("every face is rerolled, so the roll never ends", place)
        return Reroll(when, once)

    def _explosion(self, faces: Distribution) -> tuple[Condition | None, bool]:
        """The faces that explode, and whether the further rolls add to the same die."""
        if self.next not in ("!", "!!", "x"):
            return None, False
        place, sign = self.place, self.take()
        when = Condition("=", frozenset([faces.maximum]))
        if sign == "x" and self.at_number:
            raise self.error("write * to multiply, or x= for the face that explodes", place)
        if sign == "x" and self.next in _RELATIONS and self.is_attached:
            when = self._test()
        if faces.minimum < 0 or any(face % 1 for face in faces.outcomes):
            raise self.error("only dice with whole faces from 0 can explode", place)
        if all(map(when, faces.outcomes)):
            raise self.error("every face explodes, so the roll never ends", place)
        return when, sign == "!!"

    def _test(self) -> Condition:
        relation = _RELATIONS[self.take()] if self.next in _RELATIONS else "="
        if self.next == "{" and relation in ("=", "!="):
            return Condition(relation, frozenset(self._set(weighted=False)))
        return Condition(relation, frozenset([self.sign() * self.number("a face or a comparison")]))

    def _keeps(self) -> list[Keep]:
        keeps = []
        while self.next in KEEPS:
            place, word = self.place, self.take()
            keeps.append(Keep(word, self.count("a number") if self.at_number else 1, place))
        return keeps

    def _kept(self, count: int, keeps: list[Keep], things: str | None, before: str) -> range:
        """`things` is None where their number is rolled, and so may be fewer than are kept."""
        ranks = range(count)
        for keep in keeps:
            if things and keep.number > len(ranks):
                verb = "drop" if keep.word.startswith("d") else "keep"
                message = f"cannot {verb} {keep.number:,} of {len(ranks):,} {things}"
                raise self.error(message, keep.place)
            ranks = kept_ranks(ranks, keep)
        if things and len(keeps) > 1:
            self.notes.append(misreadings.chained_keeps(before, count, keeps, ranks))
        return ranks

    def _source(self, noun: str) -> Distribution:
        place = self.place
        if self.next == "{":
            return self.blaming(place, Distribution, self._set(weighted=True))
        if noun == "faces" and self.accept("f"):
            return Die([-1, 0, 1])
        count = 100 if self.accept("%") else self.count(f"the number of {noun}, or {{...}}")
        if count == 0:
            raise self.error(f"the number of {noun} must be at least 1", place)
        self._spend(count, place)
        return fair(count)

    def _set(self, weighted: bool) -> dict[Exact, int]:
        self.take()
        weights: dict[Exact, int] = {}
        while True:
            place = self.place
            low = high = self.sign() * self.number("a number")
            if self.accept(".."):
                high = self.sign() * self.number("the end of the range")
                if high < low or (high - low) % 1:
                    raise self.error("a range must rise in steps of 1 to its end", place)
            weight = self.count("a weight") if weighted and self.accept(":") else 1
            self._spend(length := int(high - low) + 1, place)
            for face in (low + step for step in range(length)):
                weights[face] = weights.get(face, 0) + weight
            if not self.accept(","):
                self.expect("}", "a comma or }")
                return weights

    def _spend(self, faces: int, place: int) -> None:
        self._faces += faces
        if self._faces > MAX_FACES:
            message = f"the notation has more faces and values than the limit of {MAX_FACES:,}"
            raise self.error(message, place, LimitError)
