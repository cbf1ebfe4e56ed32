"""Slot games: exact figures, simulation and PAR sheets."""

from pyprobe.slots.analysis import Analysis, analyze
from pyprobe.slots.bundled import example
from pyprobe.slots.explanation import Explanation, explain
from pyprobe.slots.game import Game, load

__all__ = [
    "Analysis",
    "Explanation",
    "Game",
    "analyze",
    "example",
    "explain",
    "load",
]
