"""Dice and cards: exact distributions, and theory against experiment."""

from pyprobe.dice.notation import parse
from pyprobe.dice.pool import Deck, Die, Pool

__all__ = ["Deck", "Die", "Pool", "parse"]
