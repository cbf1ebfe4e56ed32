"""Fractions too long for Python's own gcd, whose time grows with the square of the digits."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from flint import fmpq


@dataclass
class _LowestTerms:
    numerator: int
    denominator: int


# Fraction trusts another Rational to be in lowest terms, and so does not reduce it again.
Rational.register(_LowestTerms)


def to_fraction(value: "fmpq") -> Fraction:
    return Fraction(cast(Rational, _LowestTerms(int(value.p), int(value.q))))
