"""Running a spin's rules once for each case that they can tell apart.

Credits and drawn values stay unknowns for as long as the rules only add and multiply them. A
comparison divides the screens into those where it holds and the rest, and any other use divides
them by value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Chances
from pyprobe.slots.round.state.polynomials import Polynomial, Value
from pyprobe.slots.round.state.screens import COMPARE, NotFreeError, ScreenSet

T = TypeVar("T")
Path = tuple[int, ...]


class SpinCase:
    """One path through the forks of a function: the screens that take it, and its draws' chance."""

    def __init__(self, screens: ScreenSet, path: Path, waiting: list[Path]) -> None:
        self.screens = screens
        self.chance: Exact = 1
        self.is_general = True
        """Whether the path is the only one for any screens with the same unknowns."""
        self._path = path
        self._depth = 0
        self._waiting = waiting

    def draw(self, chances: Chances[T]) -> T:
        outcome, weight = self._choose(chances)
        if len(chances) > 1:
            self.is_general = False
            self.chance *= Fraction(weight, sum(weight for _, weight in chances))
        return outcome

    def holds(self, value: Value, comparison: str) -> bool:
        """Whether the value compares so with 0."""
        if not isinstance(value, Polynomial):
            return COMPARE[comparison](value, 0)
        if comparison == "<" and min(value.terms.values()) > 0:
            return False
        self.is_general &= max(value.unknowns) < 0
        truth, self.screens = self._choose(self.screens.divided(value, comparison))
        return bool(truth)

    def settled(self, value: Value) -> Value:
        """The value without its random unknowns."""
        if isinstance(value, Polynomial) and max(value.unknowns) >= 0:
            self.is_general = False
            value, self.screens = self._choose(self.screens.divided(value, None))
        return value

    def number(self, value: Value) -> Exact:
        value = self.settled(value)
        if isinstance(value, Polynomial):
            raise NotFreeError(value.unknowns)
        return value

    def _choose(self, options: Sequence[T]) -> T:
        if len(options) == 1:
            return options[0]
        if self._depth == len(self._path):
            self._waiting += [(*self._path, other) for other in range(len(options) - 1, 0, -1)]
            self._path += (0,)
        self._depth += 1
        return options[self._path[self._depth - 1]]


def every_case(screens: ScreenSet, play: Callable[[SpinCase], T]) -> Iterator[tuple[SpinCase, T]]:
    """Call `play` until it has taken every path."""
    waiting: list[Path] = [()]
    while waiting:
        case = SpinCase(screens, waiting.pop(), waiting)
        yield case, play(case)
