"""Slot games: exact figures, simulation and PAR sheets."""

from pyprobe.slots.analysis import Analysis, analyze
from pyprobe.slots.bundled import example
from pyprobe.slots.comparison import Comparison, compare
from pyprobe.slots.explanation import Explanation, explain
from pyprobe.slots.game import Game, load
from pyprobe.slots.mean_return import rtp
from pyprobe.slots.reporting import report
from pyprobe.slots.runs.estimate import TimeEstimate, estimate_time
from pyprobe.slots.simulation.simulating import Simulation, simulate

__all__ = [
    "Analysis",
    "Comparison",
    "Explanation",
    "Game",
    "Simulation",
    "TimeEstimate",
    "analyze",
    "compare",
    "estimate_time",
    "example",
    "explain",
    "load",
    "report",
    "rtp",
    "simulate",
]
