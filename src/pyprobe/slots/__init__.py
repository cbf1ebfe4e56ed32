"""Slot games: exact figures, simulation and PAR sheets."""

from pyprobe.slots.bundled import example
from pyprobe.slots.game import Game, load

__all__ = [
    "Game",
    "example",
    "load",
]
