"""Exact numbers: reading them from arguments, and writing them at any length."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, cast

from pyprobe.errors import InputError, LimitError

if TYPE_CHECKING:
    from flint import fmpq

Exact = int | Fraction

_MAX_DIGITS = 1000
_LONG_EXPONENT = re.compile(r"[eE][+-]?[0_]*[1-9][\d_]{3}")
_QUICK_BITS = 2000  # Below the lowest limit that an interpreter can set on str(int).


def simplest(value: Exact) -> Exact:
    """The same number, as an int where it is whole."""
    return value.numerator if value.denominator == 1 else value


class _LowestTerms:
    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


# Fraction trusts another Rational to be in lowest terms, and so does not reduce it again.
Rational.register(_LowestTerms)


def common_unit(amounts: Iterable[Exact]) -> Exact:
    """The largest amount of which all these are multiples; 0 if they are all 0."""
    listed = list(amounts)
    top = gcd(*(amount.numerator for amount in listed))
    return simplest(Fraction(top, lcm(*(amount.denominator for amount in listed))))


def to_fraction(value: "fmpq") -> Fraction:
    """One of FLINT's fractions, without Python's gcd, whose time is the square of the digits."""
    return Fraction(cast(Rational, _LowestTerms(int(value.numerator), int(value.denominator))))


def to_exact(value: object, name: str) -> Exact:
    """Read a number as written: the float 0.1, "0.1" and "1/10" are all one tenth."""
    if type(value) is int:
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | Decimal | Real):
        text = str(value)
        if len(text) > _MAX_DIGITS or _LONG_EXPONENT.search(text):
            raise LimitError(f"{name} has more than {_MAX_DIGITS} digits: {shown(value)}")
        try:
            return simplest(Fraction(text))
        except (ValueError, ZeroDivisionError):
            pass
    raise InputError(f"{name} must be a finite number, not {shown(value)}")


def without_percent(value: object) -> tuple[object, Fraction]:
    """A share that may be written as "96%": its digits, and their unit."""
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return value.rstrip()[:-1], Fraction(1, 100)
    return value, Fraction(1)


def to_whole(value: object, name: str, lowest: int = 0, limit: int | None = None) -> int:
    """Check a whole number. Native code would silently truncate Fraction(7, 2)."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise InputError(f"{name} must be a whole number, not {shown(value)}")
        value = int(value)
    if value < lowest:
        raise InputError(f"{name} must be at least {lowest}, not {shown(value)}")
    if limit is not None and value > limit:
        raise LimitError(f"{name} is {shown(value)}, past the limit of {limit:,}")
    return value


def exact_text(value: Exact) -> str:
    """Like str(), but free of the interpreter's limit of 4,300 digits."""
    if value.denominator != 1:
        return f"{exact_text(value.numerator)}/{exact_text(value.denominator)}"
    if value.numerator.bit_length() < _QUICK_BITS:
        return str(value.numerator)
    from flint import fmpz

    return str(fmpz(value.numerator))


def shown(value: object, width: int = 60) -> str:
    """A value as an error message quotes it: short, and with control characters escaped."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        text = exact_text(value)
    else:
        try:
            text = str(value) if isinstance(value, Decimal) else repr(value)
        except (ValueError, RecursionError):
            text = f"a very large {type(value).__name__}"
    return text if len(text) <= width else text[: width - 1] + "…"
