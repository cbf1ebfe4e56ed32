"""Dice and cards: exact distributions, and theory against experiment."""

from pyprobe.dice.analysis import Analysis, analyze
from pyprobe.dice.figures import Row
from pyprobe.dice.notation import parse
from pyprobe.dice.pool import Deck, Die, Pool
from pyprobe.dice.simulation import Simulation, simulate

__all__ = ["Analysis", "Deck", "Die", "Pool", "Row", "Simulation", "analyze", "parse", "simulate"]
