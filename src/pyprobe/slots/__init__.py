"""Slot games: exact figures, simulation and PAR sheets."""

from typing import TYPE_CHECKING

from pyprobe.lazy import lazy_names
from pyprobe.slots.api.analysis import Analysis, analyze
from pyprobe.slots.bundled import example
from pyprobe.slots.game import Game, load

__all__ = [
    "Analysis",
    "Audit",
    "BriefCheck",
    "Comparison",
    "Explanation",
    "Export",
    "Game",
    "RoundExplanation",
    "RtpBreakdown",
    "Sensitivity",
    "Simulation",
    "SpinEstimates",
    "TimeEstimate",
    "Tuned",
    "analyze",
    "audit",
    "check_brief",
    "compare",
    "estimate_time",
    "example",
    "explain",
    "export",
    "graph",
    "load",
    "report",
    "rtp",
    "rtp_breakdown",
    "sensitivity",
    "session",
    "simulate",
    "tune",
    "versions",
]

if TYPE_CHECKING:
    from pyprobe.slots.api.auditing import audit
    from pyprobe.slots.api.brief_check import check_brief
    from pyprobe.slots.api.comparison import Comparison, compare
    from pyprobe.slots.api.explanation import explain
    from pyprobe.slots.api.exporting import export
    from pyprobe.slots.api.par_sheet import graph, report
    from pyprobe.slots.api.rtp_alone import RtpBreakdown, rtp, rtp_breakdown
    from pyprobe.slots.api.sensitivities import Sensitivity, sensitivity
    from pyprobe.slots.api.session_odds import session
    from pyprobe.slots.api.simulation import Simulation, simulate
    from pyprobe.slots.api.tuned import Tuned, tune, versions
    from pyprobe.slots.figures.explained import Explanation, RoundExplanation
    from pyprobe.slots.figures.spin_estimates import SpinEstimates
    from pyprobe.slots.handoff.exported import Export
    from pyprobe.slots.handoff.findings import Audit
    from pyprobe.slots.run.time_estimate import TimeEstimate, estimate_time
    from pyprobe.slots.tuning.checking import BriefCheck
else:
    _HOMES = {
        "Audit": "handoff.findings",
        "BriefCheck": "tuning.checking",
        "Comparison": "api.comparison",
        "Explanation": "figures.explained",
        "Export": "handoff.exported",
        "RoundExplanation": "figures.explained",
        "RtpBreakdown": "api.rtp_alone",
        "Sensitivity": "api.sensitivities",
        "Simulation": "api.simulation",
        "SpinEstimates": "figures.spin_estimates",
        "TimeEstimate": "run.time_estimate",
        "Tuned": "api.tuned",
        "audit": "api.auditing",
        "check_brief": "api.brief_check",
        "compare": "api.comparison",
        "estimate_time": "run.time_estimate",
        "explain": "api.explanation",
        "graph": "api.par_sheet",
        "export": "api.exporting",
        "report": "api.par_sheet",
        "rtp": "api.rtp_alone",
        "rtp_breakdown": "api.rtp_alone",
        "sensitivity": "api.sensitivities",
        "session": "api.session_odds",
        "simulate": "api.simulation",
        "tune": "api.tuned",
        "versions": "api.tuned",
    }
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
