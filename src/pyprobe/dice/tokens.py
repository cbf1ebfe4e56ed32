"""The words of dice notation, and errors that point at one."""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import chain, repeat
from typing import TypeVar

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact, shown, simplest

MAX_CHARACTERS = 10_000
MAX_DIGITS = 30
END = ""

_T = TypeVar("_T")

_PLAIN = str.maketrans("CDFHKLORSX−–×·÷", "cdfhklorsx--**/")
_TOKEN = re.compile(r"[0-9]+(\.[0-9]+)?|\.\.|[<>!=]=|!!|//|[kd][hl]|cs|r[or]|\S")
_CONTEXT = 30


class Tokens:
    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f'dice notation is text, such as "2d6 + 3", not {shown(text)}')
        if len(text) > MAX_CHARACTERS:
            raise LimitError(
                f"the notation has {len(text):,} characters, past the limit of {MAX_CHARACTERS:,}"
            )
        self.text = text
        tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text.translate(_PLAIN))]
        self._tokens = chain(tokens, repeat((END, len(text))))
        self.next, self.place = next(self._tokens)

    @property
    def is_attached(self) -> bool:
        """Whether no space stands before the next word."""
        return not self.text[self.place - 1 : self.place].isspace()

    def since(self, start: int) -> str:
        return self.text[start : self.place].strip()

    def sign(self) -> int:
        sign = 1
        while self.next in ("+", "-"):
            sign *= -1 if self.take() == "-" else 1
        return sign

    def number(self, wanted: str) -> Exact:
        if not self.at_number:
            raise self.unexpected(wanted)
        place, digits = self.place, self.take()
        has_point = "." in digits
        if len(digits) - has_point > MAX_DIGITS:
            raise self.too_long(place)
        return simplest(Fraction(digits)) if has_point else int(digits)

    def count(self, wanted: str) -> int:
        if "." in self.next and self.at_number:
            raise self.unexpected("a whole number")
        return int(self.number(wanted))

    @property
    def at_number(self) -> bool:
        return "0" <= self.next[:1] <= "9"

    def take(self) -> str:
        token = self.next
        self.next, self.place = next(self._tokens)
        return token

    def accept(self, token: str) -> bool:
        if found := self.next == token:
            self.take()
        return found

    def expect(self, token: str, wanted: str) -> None:
        if not self.accept(token):
            raise self.unexpected(wanted)

    def blaming(self, place: int, make: Callable[..., _T], *arguments: object) -> _T:
        """Call `make`, and point at `place` if it refuses."""
        try:
            return make(*arguments)
        except InputError as error:
            raise self.error(str(error), place, type(error)) from None

    def unexpected(self, wanted: str) -> InputError:
        token = self.text[self.place : self.place + len(self.next)]
        found = shown(token) if token else "the end"
        return self.error(f"expected {wanted} but found {found}", self.place)

    def too_long(self, place: int) -> InputError:
        message = f"a number has more digits than the limit of {MAX_DIGITS}"
        return self.error(message, place, LimitError)

    def error(self, message: str, place: int, kind: type[InputError] = InputError) -> InputError:
        start, stop = max(0, place - _CONTEXT), place + _CONTEXT
        before = "..." * (start > 0) + self.text[start:place]
        line = before + self.text[place:stop] + "..." * (stop < len(self.text))
        line = "".join(c if c.isprintable() else " " for c in line)
        return kind(f"character {place + 1}: {message}\n  {line}\n  {' ' * len(before)}^")
