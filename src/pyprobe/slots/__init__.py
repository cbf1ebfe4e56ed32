"""Slot games: exact figures, simulation and PAR sheets."""

from pyprobe.slots.analysis import Analysis, analyze
from pyprobe.slots.bundled import example
from pyprobe.slots.explanation import Explanation, explain
from pyprobe.slots.game import Game, load
from pyprobe.slots.mean_return import rtp

__all__ = [
    "Analysis",
    "Explanation",
    "Game",
    "analyze",
    "example",
    "explain",
    "load",
    "rtp",
]
