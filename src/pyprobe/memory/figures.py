"""The figures of an analysis, apart from the ways of showing them."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from pyprobe.backends.selector import BackendName
from pyprobe.memory.position import Setup
from pyprobe.memory.summary import Moments, from_mismatches
from pyprobe.stats.distribution import Distribution

if TYPE_CHECKING:
    from pyprobe.stats.bounded import BoundedDistribution


@dataclass(frozen=True)
class Computed(Setup):
    backend: BackendName
    """The backend that ran."""
    backend_reason: str
    """Why it was that one."""


@dataclass(frozen=True)
class ExactFigures(Computed):
    turns: Distribution
    moves: Distribution

    @property
    def perfect_game(self) -> Fraction:
        """The chance of no mismatch, which is a game of one turn."""
        return self.turns.probability(1)

    @cached_property
    def moments(self) -> Moments:
        """The means and variances alone."""
        return from_mismatches(self, self.turns.mean - 1, self.turns.variance)


@dataclass(frozen=True)
class LimitedFigures(Computed):
    turns: BoundedDistribution
    moves: BoundedDistribution
    moments: Moments
    """The exact means and variances."""
    perfect_game: Fraction = field(repr=False)
    """The exact chance of no mismatch, which is a game of one turn."""


Figures = ExactFigures | LimitedFigures
