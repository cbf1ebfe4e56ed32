"""Slot games: exact figures, simulation and PAR sheets."""

from typing import TYPE_CHECKING

from pyprobe.lazy import lazy_names
from pyprobe.slots.analysis import Analysis, analyze
from pyprobe.slots.bundled import example
from pyprobe.slots.game import Game, load
from pyprobe.slots.mean_return import RtpBreakdown, rtp, rtp_breakdown
from pyprobe.slots.runs.estimate import TimeEstimate, estimate_time

__all__ = [
    "Analysis",
    "Comparison",
    "Explanation",
    "Game",
    "RtpBreakdown",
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
    "rtp_breakdown",
    "simulate",
]

if TYPE_CHECKING:
    from pyprobe.slots.comparison import Comparison, compare
    from pyprobe.slots.explanation import Explanation, explain
    from pyprobe.slots.reporting import report
    from pyprobe.slots.simulation.simulating import Simulation, simulate
else:
    _HOMES = {
        "Comparison": "comparison",
        "Explanation": "explanation",
        "Simulation": "simulation.simulating",
        "compare": "comparison",
        "explain": "explanation",
        "report": "reporting",
        "simulate": "simulation.simulating",
    }
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
