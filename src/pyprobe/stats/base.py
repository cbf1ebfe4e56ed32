"""What the three kinds of distribution have in common."""

from fractions import Fraction
from typing import NoReturn

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, to_exact

Number = Exact | float | str
"""A number as an argument: 0.1, "0.1" and "1/10" all mean one tenth."""


class Immutable:
    """Refuses changes. A subclass fills in `vars(self)` once, as pickle and cached_property do."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")


def to_level(level: Number) -> Fraction:
    """Check the level of a quantile."""
    share = to_exact(level, "a quantile's level")
    if not 0 <= share <= 1:
        raise InputError(f"a quantile's level must be from 0 to 1, not {shown(level)}")
    return Fraction(share)
