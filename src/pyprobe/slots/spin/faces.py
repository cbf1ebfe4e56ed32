"""Faces: what a cell can be once it has made its draws. Each symbol of a kernel stands for one.

A wild that draws ×2 or ×3 is two faces, and so two wilds with fixed multipliers. That is why no
kernel knows of draws, reveals or held cells.
"""

from __future__ import annotations

from typing import NamedTuple

from pyprobe.errors import LimitError
from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Pattern, Spin


class TooWideError(LimitError):
    """The kernels' integers cannot hold a spin."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"a spin with {cause} is past the limit of the native code")
        self.cause = cause


class Face(NamedTuple):
    symbol: str
    multiplier: int = 1
    landed: str | None = None
    """What it landed as, if it was revealed as another symbol."""
    value: Exact | None = None
    """None where nothing reads it."""
    held: bool = False
    cover: tuple[str, int] | None = None
    """The wild that has spread over it, with its multiplier. Only symbol wins see that."""


def strip_face(spin: Spin, symbol: str) -> Face:
    """The face under which a symbol stands on a strip."""
    return Face(symbol, spin.multipliers_of(symbol)[0][0])


def names_only_wilds(spin: Spin, pattern: Pattern) -> bool:
    """Such a pattern pays although its cells are wilds alone."""
    return all(name is None or name in spin.wilds for name in pattern.match)


def landing_symbols(spin: Spin) -> set[str]:
    """All that a free cell can land as."""
    return spin.put_on().union(*(reel.symbols for reel in spin.strips))
