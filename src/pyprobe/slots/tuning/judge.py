"""The true figures of the designs that the search proposes: counted, or else simulated."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf, log
from operator import sub

from pyprobe.backends.tuning_tables import Design
from pyprobe.slots.figures.simulated import SimulatedFigures
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import Rules, Spin
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.spin.methods import shortcut_for, why_not
from pyprobe.slots.tuning.brief import Brief, Target
from pyprobe.slots.tuning.checking import (
    AnyFigures,
    BriefCheck,
    Value,
    allowed,
    check_result,
    figure_of,
)
from pyprobe.slots.tuning.circuit import TINY
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.layout import BrokenRule, broken_rules
from pyprobe.slots.tuning.strip_sets import without_other_bets
from pyprobe.stats.generator import Random
from pyprobe.stats.uncertain import Bounded, Estimate

FIRST_ROUNDS = 2_000_000
_GROWTH = 4
_TRIALS_A_CAP = 12
_ROUNDING = 1e-12
# An interval of a third of the range leaves room for the errors of two samples.
_MARGINS_IN_RANGE = 3
# Stop combinations past which a search cannot afford dozens of counts. They are fixed numbers, and
# no timings, since a seed must give the same game however fast the machine is.
_MOST_BY_REFERENCE = 10**3
_MOST_SCANNED = 10**8
_MOST_CASCADES = 10**12


@dataclass(eq=False)
class Trial:
    design: Design
    result: AnyFigures
    brief: Brief
    logs: tuple[float, ...]
    """The logarithm of each target's figure. The search works in these."""
    margins: tuple[float, ...]
    """How far each of them may be out."""

    @cached_property
    def check(self) -> BriefCheck:
        return check_result(self.result, self.brief)

    @property
    def is_checked(self) -> bool:
        return "check" in vars(self)

    @cached_property
    def broken_rules(self) -> tuple[BrokenRule, ...]:
        return tuple(broken_rules(self.result.game, self.brief))


def needs_simulation(rules: Rules) -> bool:
    def most_combinations(spin: Spin) -> float:
        if why_not("scan", spin):
            return _MOST_BY_REFERENCE
        if why_not(shortcut_for(spin), spin):
            return _MOST_SCANNED
        return _MOST_CASCADES if spin.cascade else inf

    return any(spin.combinations > most_combinations(spin) for _, spin in spins_of(rules))


def log_range(target: Target) -> tuple[float, float]:
    low, high = allowed(target)
    return log(max(low, TINY)) - (low == 0), log(max(high, TINY))


class Judge:
    """Counts each design.

    Figures after `max_win` take a round's whole distribution, which costs many counts. So a trial
    has those before it, and the aims allow for what the cap took when that was last worked out.
    """

    def __init__(self, space: DesignSpace, figures: Callable[[Game], AnyFigures]) -> None:
        self.space, self._figures = space, figures
        self.trials = 0
        self._ranges = list(map(log_range, space.brief.targets))
        self._game = without_other_bets(space.game)
        self._cap_takes = self._cap_margins = (0.0,) * len(self._ranges)

    def __call__(self, design: Design) -> Trial:
        result, brief = self._figures(self.game_of(design)), self.space.brief
        capped = isinstance(result, SimulatedFigures)
        found = [figure_of(result, t.kind, t.name, capped) for t in brief.targets]
        trial = Trial(design, result, brief, tuple(map(_log, found)), tuple(map(_margin, found)))
        if self.trials % _TRIALS_A_CAP == 0:
            self._learn_cap(trial)
        self.trials += 1
        return trial

    def game_of(self, design: Design) -> Game:
        return self._game.replace(**self.space.keys_of(design))

    def aims(self, trial: Trial) -> list[tuple[float, float]]:
        """The range for each figure's logarithm, near a trial."""
        aims = []
        margins = map(max, trial.margins, self._cap_margins)
        for (low, high), taken, margin in zip(self._ranges, self._cap_takes, margins, strict=True):
            middle, reach = (low + high) / 2 + taken, self._reach((high - low) / 2, margin)
            aims.append((middle - reach, middle + reach))
        return aims

    def is_on_target(self, trial: Trial) -> bool:
        if not trial.is_checked:
            if not self._is_within_aims(trial):
                return False
            self._learn_cap(trial)
        return all(target.passed for target in trial.check.targets)

    def can_decide(self, trial: Trial) -> bool:
        """Whether each figure is known closely enough to lie wholly within its range."""
        return self._coarseness(trial) <= 1

    def _coarseness(self, trial: Trial) -> float:
        margins = map(max, trial.margins, self._cap_margins)
        shares = (
            2 * margin / max(high - low, TINY)
            for margin, (low, high) in zip(margins, self._ranges, strict=True)
        )
        return max(shares, default=0)

    def _is_within_aims(self, trial: Trial) -> bool:
        pairs = zip(trial.logs, self.aims(trial), strict=True)
        return all(low - _ROUNDING <= found <= high + _ROUNDING for found, (low, high) in pairs)

    def _learn_cap(self, trial: Trial) -> None:
        found = [target.value for target in trial.check.targets]
        self._cap_takes = tuple(map(sub, trial.logs, map(_log, found)))
        if not isinstance(trial.result, SimulatedFigures):
            self._cap_margins = tuple(map(_margin, found))

    def _reach(self, half: float, margin: float) -> float:
        return max(half - margin, half / 4)


class SimulatingJudge(Judge):
    """Plays every design on the same random numbers, until `next_sample` draws others."""

    def __init__(
        self,
        space: DesignSpace,
        simulate: Callable[[Game, int, int], AnyFigures],
        seed: int,
        most: int,
    ) -> None:
        super().__init__(space, lambda game: simulate(game, self.rounds, self._seed))
        self._most = most
        self._seeds = Random(seed, 1)
        self._seed, self.rounds = self._seeds.next(), min(FIRST_ROUNDS, most)

    def next_sample(self, last: Trial) -> None:
        """Go on to other random numbers, and to more rounds if the brief needs them."""
        enough = self.rounds * (_MARGINS_IN_RANGE * self._coarseness(last)) ** 2
        self.rounds = ceil(min(max(enough, self.rounds), self.rounds * _GROWTH, self._most))
        self._seed = self._seeds.next()

    def can_decide(self, trial: Trial) -> bool:
        return self.rounds < self._most or super().can_decide(trial)

    def is_on_target(self, trial: Trial) -> bool:
        return self._is_within_aims(trial)

    def _reach(self, half: float, margin: float) -> float:
        return max(half - 2 * margin, margin / 2)


def _log(value: Value) -> float:
    return log(max(float(value), TINY))


def _margin(value: Value) -> float:
    if not isinstance(value, Bounded | Estimate) or value.value <= 0:
        return 0.0
    return min(max(value.high - value.value, value.value - value.low) / value.value, 1.0)
