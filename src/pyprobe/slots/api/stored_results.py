"""Results that version 0.1.0 pickled. Each becomes today's kind as it is loaded."""

from typing import Any

from pyprobe.slots.api import analysis, simulation
from pyprobe.slots.figures import round_figures, simulated
from pyprobe.slots.model.rules import Rules
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.spin.counts import SpinCounts


class _Upgrade:
    def _become(self, made: object) -> None:
        vars(self).update(vars(made))
        object.__setattr__(self, "__class__", type(made))


class Analysis(_Upgrade):
    def __setstate__(self, state: dict[str, Any]) -> None:
        game = state["_game"]
        counter = SpinCounter("", RunOptions(), game._rules)
        counts, counter.backend, counter.backend_reason, method = state["_run"].fields
        spins = spins_of(game._rules)
        counter.adopt({spin: SpinCounts.of(*counts[at].fields) for at, spin in spins}, method)
        self._become(analysis.Analysis(game, counter, state["_options"]))


class Capped(_Upgrade):
    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = (state[name] for name in ("_credits", "_bet", "_max_win", "_uncapped_rtp"))
        self._become(round_figures.Capped(*fields))


class Simulation(_Upgrade):
    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = (state[name] for name in ("_game", "_totals", "_seed", "_confidence", "_backend"))
        self._become(simulation.Simulation(*fields))


class SimulatedCap(_Upgrade):
    def __setstate__(self, state: dict[str, Any]) -> None:
        # It was stored without its game, so no pay table can tell which wins it has missed.
        rules = Rules(1, {}, {}, {}, {}, state["_max_win"])
        fields = (state[name] for name in ("_totals", "_max_win", "_confidence"))
        self._become(simulated.SimulatedCap(rules, *fields))
