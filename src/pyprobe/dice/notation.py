"""Dice notation, read by recursive descent.

game    = sum [relation (sum | set)]
sum     = product {("+" | "-") product}
product = {"+" | "-"} factor {"*" {"+" | "-"} factor}
factor  = "(" sum ")" | number | [count] ("d" | "c") faces {keep}
faces   = count | "%" | "f" | set
set     = "{" item {"," item} "}"
item    = signed [".." signed] [":" count]
keep    = ("kh" | "kl" | "k" | "dh" | "dl") [count]
"""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import chain, repeat
from typing import TypeVar

from pyprobe.dice.expression import Condition, Game, Total
from pyprobe.dice.pool import MAX_FACES, Deck, Die, Pool, fair
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact, shown, simplest
from pyprobe.stats.distribution import Distribution

MAX_CHARACTERS = 10_000
MAX_DEPTH = 50
MAX_DIGITS = 30

_T = TypeVar("_T")

_TOO_LONG = 10**MAX_DIGITS
_PLAIN = str.maketrans("CDFHKL−–×·", "cdfhkl--**")
_TOKEN = re.compile(r"[0-9]+(\.[0-9]+)?|\.\.|[<>!=]=|[kd][hl]|\S")
_RELATIONS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}
_RELATIONS |= {relation: relation for relation in (">=", "<=", "!=", "=", ">", "<")}
_KEEPS = ("kh", "kl", "k", "dh", "dl")
_END = ""
_CONTEXT = 30


def parse(notation: str) -> Distribution:
    """The distribution of dice notation. With a comparison, a win is 1 and a loss is 0.

    >>> parse("4d6kh3").maximum
    18
    >>> parse("2d6 + c13 >= 15").mean
    Fraction(6, 13)
    """
    total, win = read_game(notation)
    return total.distribution().map(win) if win else total.distribution()


def read_game(notation: str) -> Game:
    return _Parser(notation).game()


def read_condition(text: str) -> Condition:
    """A condition by itself, such as ">= 15"."""
    return _Parser(text).lone_condition()


class _Parser:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f'dice notation is text, such as "2d6 + 3", not {shown(text)}')
        if len(text) > MAX_CHARACTERS:
            raise LimitError(
                f"the notation has {len(text):,} characters, past the limit of {MAX_CHARACTERS:,}"
            )
        self._text = text
        tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text.translate(_PLAIN))]
        self._tokens = chain(tokens, repeat((_END, len(text))))
        self._next, self._place = next(self._tokens)
        self._faces = 0

    def game(self) -> Game:
        total = self._sum(0)
        if self._next not in _RELATIONS:
            self._expect(_END, "+, -, *, a comparison or the end")
            return Game(total)
        win, opponent = self._condition()
        return Game(total.plus(opponent.times(-1)), win)

    def lone_condition(self) -> Condition:
        if self._next not in _RELATIONS:
            raise self._unexpected('a comparison, such as ">= 15"')
        place = self._place
        win, opponent = self._condition()
        if opponent.pools:
            raise self._error("this comparison must be with a number", place)
        return win

    def _condition(self) -> tuple[Condition, Total]:
        """Against a second result, it is the difference that is compared with 0."""
        relation = _RELATIONS[self._take()]
        if self._next == "{" and relation in ("=", "!="):
            targets, opponent = frozenset(self._set(weighted=False)), Total()
        elif (opponent := self._sum(0)).pools:
            targets = frozenset([0])
        else:
            targets, opponent = frozenset([simplest(opponent.constant)]), Total()
        self._expect(_END, "the end")
        return Condition(relation, targets), opponent

    def _sum(self, depth: int) -> Total:
        total = self._product(depth)
        while self._next in ("+", "-"):
            total = total.plus(self._product(depth))
        return total

    def _product(self, depth: int) -> Total:
        total = self._factor(depth)
        while self._next == "*":
            place = self._place
            self._take()
            other = self._factor(depth)
            if total.pools and other.pools:
                raise self._error("one side of * must be a plain number", place)
            total = other.times(total.constant) if other.pools else total.times(other.constant)
            numbers = (total.constant, *(factor for factor, _ in total.pools))
            if any(max(abs(x.numerator), x.denominator) >= _TOO_LONG for x in numbers):
                raise self._too_long(place)
        return total

    def _factor(self, depth: int) -> Total:
        sign, place = self._sign(), self._place
        if self._accept("("):
            if depth == MAX_DEPTH:
                raise self._error(f"brackets nest past the limit of {MAX_DEPTH}", place, LimitError)
            inner = self._sum(depth + 1)
            self._expect(")", "+, -, * or )")
            return inner.times(sign)
        count = 1 if self._next in ("d", "c") else self._number("a number, a die or a card")
        if self._next not in ("d", "c"):
            return Total(sign * count)
        return Total(0, ((sign, self._pool(count, place)),))

    def _pool(self, count: Exact, start: int) -> Pool:
        is_deck = self._take() == "c"
        faces = self._source("cards" if is_deck else "faces")
        pool = self._blaming(start, Pool, Deck(faces) if is_deck else faces, count)
        while self._next in _KEEPS:
            place, keep = self._place, self._take()
            number = self._count("a number") if self._at_number else 1
            if keep.startswith("d"):
                if number > pool.size:
                    raise self._error(f"cannot drop {number:,} of {pool.size:,}", place)
                number = pool.size - number
            keeping = pool.keep_lowest if keep in ("kl", "dh") else pool.keep_highest
            pool = self._blaming(place, keeping, number)
        return pool

    def _source(self, noun: str) -> Distribution:
        place = self._place
        if self._next == "{":
            return self._blaming(place, Distribution, self._set(weighted=True))
        if noun == "faces" and self._accept("f"):
            return Die([-1, 0, 1])
        count = 100 if self._accept("%") else self._count(f"the number of {noun}, or {{...}}")
        if count == 0:
            raise self._error(f"the number of {noun} must be at least 1", place)
        self._spend(count, place)
        return fair(count)

    def _set(self, weighted: bool) -> dict[Exact, int]:
        self._take()
        weights: dict[Exact, int] = {}
        while True:
            place = self._place
            low = high = self._sign() * self._number("a number")
            if self._accept(".."):
                high = self._sign() * self._number("the end of the range")
                if high < low or (high - low) % 1:
                    raise self._error("a range must rise in steps of 1 to its end", place)
            weight = self._count("a weight") if weighted and self._accept(":") else 1
            self._spend(length := int(high - low) + 1, place)
            for face in (low + step for step in range(length)):
                weights[face] = weights.get(face, 0) + weight
            if not self._accept(","):
                self._expect("}", "a comma or }")
                return weights

    def _spend(self, faces: int, place: int) -> None:
        self._faces += faces
        if self._faces > MAX_FACES:
            message = f"the notation has more faces and values than the limit of {MAX_FACES:,}"
            raise self._error(message, place, LimitError)

    def _sign(self) -> int:
        sign = 1
        while self._next in ("+", "-"):
            sign *= -1 if self._take() == "-" else 1
        return sign

    def _number(self, wanted: str) -> Exact:
        if not self._at_number:
            raise self._unexpected(wanted)
        if len(self._next.replace(".", "")) > MAX_DIGITS:
            raise self._too_long(self._place)
        digits = self._take()
        return simplest(Fraction(digits)) if "." in digits else int(digits)

    def _count(self, wanted: str) -> int:
        if self._at_number and "." in self._next:
            raise self._unexpected("a whole number")
        return int(self._number(wanted))

    @property
    def _at_number(self) -> bool:
        return "0" <= self._next[:1] <= "9"

    def _take(self) -> str:
        token = self._next
        self._next, self._place = next(self._tokens)
        return token

    def _accept(self, token: str) -> bool:
        if found := self._next == token:
            self._take()
        return found

    def _expect(self, token: str, wanted: str) -> None:
        if not self._accept(token):
            raise self._unexpected(wanted)

    def _blaming(self, place: int, make: Callable[..., _T], *arguments: object) -> _T:
        """Call `make`, and point at `place` if it refuses."""
        try:
            return make(*arguments)
        except InputError as error:
            raise self._error(str(error), place, type(error)) from None

    def _unexpected(self, wanted: str) -> InputError:
        token = self._text[self._place : self._place + len(self._next)]
        found = shown(token) if token else "the end"
        return self._error(f"expected {wanted} but found {found}", self._place)

    def _too_long(self, place: int) -> InputError:
        message = f"a number has more digits than the limit of {MAX_DIGITS}"
        return self._error(message, place, LimitError)

    def _error(self, message: str, place: int, kind: type[InputError] = InputError) -> InputError:
        start, stop = max(0, place - _CONTEXT), place + _CONTEXT
        before = "..." * (start > 0) + self._text[start:place]
        line = before + self._text[place:stop] + "..." * (stop < len(self._text))
        line = "".join(c if c.isprintable() else " " for c in line)
        return kind(f"character {place + 1}: {message}\n  {line}\n  {' ' * len(before)}^")
