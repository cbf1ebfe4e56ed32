"""Arithmetic on figures that may be exact or bounded. Bounds are rounded outwards."""

from collections.abc import Iterable
from fractions import Fraction
from math import fsum, hypot, inf, nextafter, sqrt
from typing import Any

from pyprobe.exact import Exact, to_fraction
from pyprobe.slots.round.arithmetic import long_fractions
from pyprobe.stats.base import square_root
from pyprobe.stats.uncertain import Bounded, Estimate

_LONG_BITS = 20_000  # Past this, Python's own gcd takes milliseconds.


def ends(value: Exact | float | Bounded | Estimate) -> tuple[Fraction, Fraction]:
    """The least and the most that a figure can be, or the ends of an estimate's interval."""
    if isinstance(value, Bounded | Estimate):
        return Fraction(value.low), Fraction(value.high)
    return Fraction(value), Fraction(value)


def between(low: Exact, high: Exact, near: Exact | float | None = None) -> Bounded:
    """A number from `low` to `high`, given as the one nearest to `near`, or else the middle."""
    value = float(Fraction(low + high, 2) if near is None else min(high, max(low, near)))
    reach = max(high - Fraction(value), Fraction(value) - low)
    error = nextafter(float(reach), inf) if reach else 0.0
    return Bounded(value, error, low=_outwards(low, -inf), high=_outwards(high, inf))


def around(value: Exact, error: Exact) -> Fraction | Bounded:
    return between(value - error, value + error) if error else Fraction(value)


def short_ends(value: Exact | Bounded) -> tuple[Fraction, Fraction]:
    """Like `ends`, but a long fraction is rounded outwards, which makes it quick to work with."""
    if isinstance(value, Bounded) or not _is_long(value):
        return ends(value)
    shift = max(0, 256 + value.denominator.bit_length() - value.numerator.bit_length())
    low = (value.numerator << shift) // value.denominator
    return Fraction(low, 1 << shift), Fraction(low + 1, 1 << shift)


def total(figures: Iterable[Exact | Bounded]) -> Fraction | Bounded:
    listed: list[Any] = list(figures)
    if len(listed) == 1 and type(listed[0]) is Fraction:
        return listed[0]
    if Bounded in map(type, listed):
        lows, highs = zip(*map(short_ends, listed), strict=True)
        return between(sum(lows), sum(highs), fsum(map(float, listed)))
    if sum(map(_is_long, listed)) < 2:
        return Fraction(sum(listed[1:], listed[0]) if listed else 0)
    return to_fraction(sum(map(long_fractions().number, listed)))


def product(first: Exact | Bounded, second: Exact | Bounded) -> Fraction | Bounded:
    if isinstance(first, Bounded) or isinstance(second, Bounded):
        if first == 0 or second == 0:
            return Fraction(0)
        corners = [a * b for a in short_ends(first) for b in short_ends(second)]
        return between(min(corners), max(corners), float(first) * float(second))
    if _is_long(first) and _is_long(second):
        number = long_fractions().number
        return to_fraction(number(first) * number(second))
    return (first if type(first) is Fraction else Fraction(first)) * second


def quotient(first: Exact | Bounded, second: Exact | Bounded) -> Fraction | Bounded:
    """The second is above 0, though its bounds need not be."""
    if not isinstance(second, Bounded):
        return product(first, Fraction(second) ** -1)
    low, high = ends(second)
    if low <= 0:
        return Bounded(float(first) / second.value if second.value else 0.0, inf, low=0.0)
    return product(first, between(1 / high, 1 / low, 1 / second.value))


def share(part: Exact | Bounded, whole: Exact | Bounded) -> Fraction | Bounded:
    """A chance as the ratio of two means, or 0 of nothing."""
    return Fraction(0) if whole == 0 or part == 0 else as_chance(quotient(part, whole))


def as_chance(value: Fraction | Bounded) -> Fraction | Bounded:
    if not isinstance(value, Bounded):
        return value
    low, high = (Fraction(min(1.0, max(0.0, end))) for end in (value.low, value.high))
    return between(low, high, value.value)


def up_to(mean: Exact | Bounded) -> Exact | Bounded:
    """The chance of at least one, where only the mean number is known."""
    return 0 if mean == 0 else between(0, min(Fraction(1), short_ends(mean)[1]))


def root(value: Fraction | Bounded) -> float | Bounded:
    if not isinstance(value, Bounded):
        return square_root(value)
    low, high = nextafter(sqrt(value.low), 0), nextafter(sqrt(value.high), inf)
    return between(Fraction(low), Fraction(high), sqrt(value.value))


def _is_long(value: Exact) -> bool:
    return value.denominator.bit_length() > _LONG_BITS


def difference(
    first: Exact | float | Bounded | Estimate,
    second: Exact | float | Bounded | Estimate,
    lowest: int | None = None,
) -> Fraction | Bounded | Estimate:
    """first − second, which is known to be at least `lowest`."""
    if estimates := [side for side in (first, second) if isinstance(side, Estimate)]:
        (a, b), (c, d) = (
            (side.low, side.high) if isinstance(side, Bounded | Estimate) else (float(side),) * 2
            for side in (first, second)
        )
        error, floor = (
            hypot(*(n.standard_error for n in estimates)),
            -inf if lowest is None else lowest,
        )
        value = max(floor, float(first) - float(second))
        return Estimate(value, error, estimates[0].confidence, low=max(floor, a - d), high=b - c)
    if isinstance(first, int | float | Fraction) and isinstance(second, int | float | Fraction):
        return total([Fraction(first), -Fraction(second)])
    low, high = ends(first)[0] - ends(second)[1], ends(first)[1] - ends(second)[0]
    return between(
        low if lowest is None else max(Fraction(lowest), low), high, float(first) - float(second)
    )


def to_float(value: Exact | Bounded | Estimate) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf


def _outwards(end: Exact, towards: float) -> float:
    nearest = float(end)
    return nearest if nearest == end else nextafter(nearest, towards)
