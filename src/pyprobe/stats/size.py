"""How large an exact result will be, known before any of it is computed."""

from __future__ import annotations

from math import gcd, log10, pow
from typing import NamedTuple

from pyprobe.errors import LimitError

MAX_OUTCOMES = 1_000_000
MAX_TOTAL_DIGITS = 100_000
MAX_TABLE_DIGITS = 500_000_000
MAX_STEPS = 3e10
"""A step is about a nanosecond on a desktop machine. It is counted from sizes, never timed."""

_FEW_PAIRS = 5000


class Size(NamedTuple):
    """Upper bounds for a distribution whose outcomes are whole numbers."""

    outcomes: int
    span: int
    """From the lowest outcome to the highest."""
    spacing: int
    """It divides every distance between outcomes; 0 if there is only one."""
    reach: int
    """No outcome is further from 0."""
    digits: float
    """Of the total weight."""
    steps: float = 0
    """The work of computing it."""

    @property
    def length(self) -> int:
        """Of a list with a place for every outcome that the spacing allows."""
        return self.span // (self.spacing or 1) + 1

    def times(self, factor: int) -> Size:
        if (scale := abs(factor)) == 1:
            return self
        outcomes, span, spacing, reach, digits, steps = self
        outcomes = outcomes if scale else 1
        return Size(outcomes, span * scale, spacing * scale, reach * scale, digits, steps)

    def plus(self, other: Size) -> Size:
        """The size of the sum of two independent results, checked."""
        span, spacing = self.span + other.span, gcd(self.spacing, other.spacing)
        pairs, length = self.outcomes * other.outcomes, span // (spacing or 1) + 1
        digits = self.digits + other.digits
        if adds_by_pairs(pairs, length):
            steps = pairs * (200 + product_steps(self.digits, other.digits))
        else:
            steps = polynomial_steps(length, digits)
        steps += self.steps + other.steps
        reach = self.reach + other.reach
        return Size(min(pairs, length), span, spacing, reach, digits, steps).checked()

    def taking(self, steps: float) -> Size:
        return Size(*self[:-1], steps).checked()

    def checked(self) -> Size:
        if self.outcomes > MAX_OUTCOMES:
            raise LimitError(
                f"the result may have {_count(self.outcomes)} outcomes, "
                f"past the limit of {MAX_OUTCOMES:,}"
            )
        if self.digits > MAX_TOTAL_DIGITS:
            raise LimitError(
                f"the total weight would have {self.digits:,.0f} digits, "
                f"past the limit of {MAX_TOTAL_DIGITS:,}"
            )
        if (table := self.outcomes * (self.digits + log10(self.reach + 1))) > MAX_TABLE_DIGITS:
            raise LimitError(
                f"the outcomes and weights may have {table:,.0f} digits in all, "
                f"past the limit of {MAX_TABLE_DIGITS:,}"
            )
        if self.steps > MAX_STEPS:
            raise LimitError(
                f"the result would take about {self.steps:.1e} steps of arithmetic, "
                f"past the limit of {MAX_STEPS:.0e}"
            )
        return self


def adds_by_pairs(pairs: int, length: int) -> bool:
    """Whether to visit each pair of outcomes: they are few, or too scattered for a polynomial."""
    return pairs <= max(_FEW_PAIRS, length)


def product_steps(digits: float, other_digits: float) -> float:
    """The work of multiplying two Python integers, which hold 9 digits in a word."""
    short, long = min(digits, other_digits) / 9 + 1, max(digits, other_digits) / 9 + 1
    return 1.5 * long * (short if short < 75 else 6 * pow(short, 0.585))  # Karatsuba's method


def polynomial_steps(length: int, digits: float) -> float:
    """The work of one product in FLINT, by the size of its result."""
    return length * (300 + 20 * digits)


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**18 else f"some 10^{int(log10(number))}"
