"""Numbers as reports write them. One that is not exact always shows its error."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from math import ceil, floor, isfinite, log10

from pyprobe.exact import Exact, exact_text
from pyprobe.stats.uncertain import Bounded, Estimate

Figure = Exact | float | Bounded | Estimate

_LONGEST_FRACTION = 40
_SMALLEST_PLAIN = 1e-6


def whole(value: int) -> str:
    """1,234,567. Past 60 digits, rounded and marked so."""
    return f"{value:,}" if abs(value) < 10**60 else f"about {significant(value)}"


def counted(number: Exact, noun: str) -> str:
    """1 spin, 10 spins."""
    return f"{amount(number)} {noun}{'' if number == 1 else 's'}"


def amount(value: Exact) -> str:
    """An exact amount as a person would write it: 1,250, 2.5 or 10000/3."""
    if value.denominator == 1:
        return whole(value.numerator)
    if 10**12 % value.denominator == 0:
        return _fixed(value, 12).rstrip("0")
    return exact_text(value)


def decimal(value: Figure, places: int = 4) -> str:
    """1.6137, or 1.6137 ± 0.0004. A value too small for the places gets more, or an exponent."""
    return _with_error(value, places, 1, "")


def percent(value: Figure, places: int = 4) -> str:
    """96.0213%, or 96.0213% ± 0.0400%."""
    return _with_error(value, places, 100, "%")


def odds(chance: Figure) -> str:
    """1 in 4.27, or "never". An uncertain chance gives a range where its ends read differently."""
    if isinstance(chance, Bounded | Estimate):
        if chance.high <= 0:
            return "never"
        if chance.low <= 0:
            return f"rarer than {odds(chance.high)}"
        shortest, longest = odds(min(chance.high, 1.0)), odds(chance.low)
        return shortest if shortest == longest else f"{shortest} to {longest.removeprefix('1 in ')}"
    if chance <= 0:
        return "never"
    one_in = 1 / Fraction(chance)
    if one_in >= 10**15 and not (one_in.denominator == 1 and one_in < 10**24):
        return f"1 in {significant(one_in, 4)}"
    return f"1 in {_fixed(one_in, 0 if one_in.denominator == 1 or one_in >= 1000 else 2)}"


def fraction(value: Exact, places: int = 6) -> str:
    """13/3 = 4.333333. A fraction too long to read is left to the JSON output."""
    if value.denominator == 1:
        return whole(value.numerator)
    if abs(value.numerator * value.denominator) >= 10**_LONGEST_FRACTION:
        return decimal(value, places)
    return f"{exact_text(value)} = {decimal(value, places)}"


def significant(value: Exact | float, digits: int = 6) -> str:
    """1.23457e+402, at any size: a float would overflow, or round a tiny chance to 0."""
    exact = Fraction(value)
    if exact == 0:
        return "0"
    top, bottom = exact.numerator, exact.denominator
    power = int((top.bit_length() - bottom.bit_length()) * log10(2)) - digits - 20
    scaled = top // (bottom * 10**power) if power >= 0 else top * 10**-power // bottom
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return f"{Decimal(scaled).scaleb(power, context):.{digits - 1}e}"


def middle(value: Exact | float | Bounded) -> Exact | float:
    """For a table whose note gives the error."""
    return value.value if isinstance(value, Bounded) else value


def _with_error(value: Figure, places: int, scale: int, sign: str) -> str:
    if not isinstance(value, Bounded | Estimate):
        return _readable(value * scale, places) + sign
    error = max(value.high - value.value, value.value - value.low) * scale
    if isinstance(value, Bounded):
        error = max(error, value.error * scale)
    return f"{_readable(value.value * scale, places)}{sign} ± {_rounded_up(error, places)}{sign}"


def _rounded_up(error: float, places: int) -> str:
    if error == 0 or not isfinite(error):
        return f"{error:g}"
    if error >= 10**-places:
        return _fixed(Fraction(ceil(Fraction(error) * 10**places), 10**places), places)
    power = floor(log10(error))
    rounded = ceil(Fraction(error) / Fraction(10) ** power) * Fraction(10) ** power
    return _fixed(rounded, -power) if error >= _SMALLEST_PLAIN else significant(rounded, 1)


def _readable(value: Exact | float, places: int) -> str:
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    size = abs(Fraction(value))
    too_small = places > 0 and 0 < size * 10**places < 1
    if too_small and size >= _SMALLEST_PLAIN:
        return _fixed(value, 1 - floor(log10(size)))
    return significant(value, 3) if too_small or size >= 10**24 else _fixed(value, places)


def _fixed(value: Exact | float, places: int) -> str:
    scaled = floor(abs(Fraction(value)) * 10**places + Fraction(1, 2))
    units, rest = divmod(scaled, 10**places)
    sign = "-" if value < 0 and scaled else ""
    return f"{sign}{units:,}.{rest:0{places}}" if places else f"{sign}{units:,}"
