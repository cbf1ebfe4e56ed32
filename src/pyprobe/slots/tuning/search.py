"""The search: anneal on the forecast, judge the design by its true figures, learn, and repeat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import log1p

from pyprobe.backends import _core
from pyprobe.backends.tuning_tables import Design, Schedule
from pyprobe.errors import InputError
from pyprobe.slots.tuning.circuit import Symbolic, kept, log, reciprocal, root, total
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.forecast import Forecaster, TrialPair
from pyprobe.slots.tuning.judge import Judge, Trial
from pyprobe.slots.tuning.layout import broken_rules
from pyprobe.slots.tuning.measured_edits import combinations
from pyprobe.stats.generator import Random

ANY_CHANGES = 2**32

# Trials in a row that may come no nearer. Within an edit of the targets, luck plays a larger part.
_PATIENCE = 16
_PATIENCE_WHEN_CLOSE = 120

# Costs are in units of what a typical edit does to a figure. Odds come first, since a step in them
# moves the RTP by many such units, which other edits can then take back.
_WEIGHTS = {"rtp": 2.0, "feature_odds": 60.0}
_MOST_EMPHASIS = 16
_COST_OF_LOW_CHANCE = 0.03
_WORTH_OF_A_HIT = 3.0
_LEAST_CHANCE = 1e-9
_LEAST_BLUR = 1e-26
_CHEAPEST_EDIT = 0.02
_DEAREST_EDIT = 0.1
# The share of a forecast's variance that counts against a design.
_CAUTION = 0.1
_HOTTEST = 0.6
_FEWEST_STEPS = 5000
_MOST_STEPS = 25_000


class Search:
    """`pulse` is called often, with the share of the way that is done, and may raise."""

    def __init__(
        self, judge: Judge, start: Trial, seed: int, pulse: Callable[[float], None]
    ) -> None:
        self.judge, self.space = judge, judge.space
        self.forecaster = Forecaster(judge.space, start.design)
        self.nearest = start
        """The trial that is on target, or else nearest to it."""
        self._pulse = pulse
        self._seeds = Random(seed, 2)
        self._tried = [start.design]
        self._weights = [
            _WEIGHTS.get(target.kind, 1.0) / unit
            for target, unit in zip(
                self.space.brief.targets, self.forecaster.units.tolist(), strict=True
            )
        ]
        self._emphasis = [1.0] * len(self._weights)
        self._first_miss = self.miss(start)
        self._done = 0.0

    def pulse(self, _: float = 0) -> None:
        self._pulse(self._done)

    def miss(self, trial: Trial) -> float:
        """How many typical edits lie between a trial and the targets."""
        return sum(self._misses(trial))

    def approach(
        self, start: Trial, most_changes: int | None = None, patience: int | None = None
    ) -> Trial | None:
        """A trial that is on target, if one is found. With `most_changes`, each change costs."""
        centre, record, idle = start, self.miss(start), 0
        self._emphasis = [1.0] * len(self._weights)
        while not self.judge.is_on_target(centre):
            limit = patience or (_PATIENCE_WHEN_CLOSE if record < 1 else _PATIENCE)
            if idle > limit or not (self.miss(centre) or self.judge.can_decide(centre)):
                return None
            self.pulse()
            design = self._from_measured_edits(centre, most_changes or ANY_CHANGES)
            design = design or self._anneal(centre, most_changes, idle % _PATIENCE)
            idle += 1 if design else 2
            if design and (trial := self.try_design(centre, design)):
                if self.judge.is_on_target(trial) or self._weighted_miss(
                    trial
                ) < self._weighted_miss(centre):
                    centre = trial
                if self.miss(trial) < 0.97 * record:
                    record, idle = self.miss(trial), 0
            # A target that stays missed weighs ever more, until others give way to it.
            self._emphasis = [
                min(2 * own, _MOST_EMPHASIS) if miss and idle else max(own / 1.2, 1)
                for own, miss in zip(self._emphasis, self._misses(centre), strict=True)
            ]
        return centre

    def try_design(self, centre: Trial, design: Design) -> Trial | None:
        """None for a design that has no figures, such as one whose feature never ends."""
        self._tried.append(design)
        with suppress(InputError):
            trial = self.judge(design)
            self.forecaster.learn(TrialPair(centre, trial))
            self.note(trial)
            return trial
        return None

    def note(self, trial: Trial) -> None:
        def rank(each: Trial) -> tuple[int, bool, float, int]:
            on_target = self.judge.is_on_target(each)
            changes = self.space.count_changes(each.design) if on_target else 0
            miss = 0 if on_target else self.miss(each)
            return len(each.broken_rules), not on_target, miss, changes

        self.nearest = min(self.nearest, trial, key=rank)
        # Each digit of the way takes about as long as another.
        first, left = (log1p(100 * miss) for miss in (self._first_miss, self.miss(trial)))
        self._done = max(self._done, 0.95 * (1 - left / first) if first else 0)

    def cost(self, centre: Trial, daring: bool = False) -> Symbolic:
        """How far a design near the centre is expected to miss."""
        predictions = self.forecaster.predict(centre, daring, self._seeds.next())
        costs = []
        all_inside: Symbolic = 1.0
        for target, weight, emphasis, (mean, variance), (low, high) in zip(
            self.space.brief.targets,
            self._weights,
            self._emphasis,
            predictions,
            self.judge.aims(centre),
            strict=True,
        ):
            below, above = kept(low - mean), kept(mean - high)
            uncertainty = kept(variance * _CAUTION)
            distance = (_above(below, uncertainty) + _above(above, uncertainty)) * weight
            # Near the target, what counts is the chance of landing inside it.
            blur = kept(variance + min((high - low) / 40, 0.1 / weight) ** 2 + _LEAST_BLUR)
            inside = 1.0 + _LEAST_CHANCE - _is_above(below, blur) - _is_above(above, blur)
            unlikely = log(inside) * (-_COST_OF_LOW_CHANCE * _WEIGHTS.get(target.kind, 1.0))
            costs.append(distance * (emphasis / min(self._emphasis)) + unlikely * emphasis)
            all_inside = all_inside * inside
        return total(costs) - all_inside * _WORTH_OF_A_HIT

    def hoped_miss(self, centre: Trial) -> Symbolic:
        """Like `miss`, of a design near the centre, if its forecast is right."""
        predictions, aims = self.forecaster.predict(centre), self.judge.aims(centre)
        return total(
            (_above(low - mean, 0.0) + _above(mean - high, 0.0)) * weight
            for weight, (mean, _), (low, high) in zip(self._weights, predictions, aims, strict=True)
        )

    def _misses(self, trial: Trial) -> list[float]:
        return [
            weight * max(low - figure, figure - high, 0)
            for weight, figure, (low, high) in zip(
                self._weights, trial.logs, self.judge.aims(trial), strict=True
            )
        ]

    def _weighted_miss(self, trial: Trial) -> float:
        return sum(a * b for a, b in zip(self._misses(trial), self._emphasis, strict=True))

    def _anneal(self, centre: Trial, most_changes: int | None, idle: int) -> Design | None:
        inputs, miss = self.forecaster.inputs, self.miss(centre)
        daring = idle % 3 == 2
        cost = self.cost(centre, daring)
        # Far from the targets, only edits that do much are taken, so that the strips stay as
        # they were designed as far as they can.
        edit = min(_CHEAPEST_EDIT + miss / 100 / (1 + idle), _DEAREST_EDIT)
        for slot, rules in zip(inputs.new_windows, self.space.rules, strict=True):
            cost += inputs.circuit.read(slot) * (edit / rules.reach)
        if self.space.compares_stops:
            cost += inputs.circuit.read(inputs.changes) * (edit / 2)
        steps = int(min(_FEWEST_STEPS * (1 + miss / 20 + idle / 2), _MOST_STEPS))
        hot, cold = min(edit * (1 + 4 * idle), _HOTTEST), min(edit * (1 + 2 * idle), _HOTTEST) / 4
        if most_changes is not None:
            cost += inputs.circuit.read(inputs.changes) * _DEAREST_EDIT
            steps, hot, cold = 2 * steps, 0.3, 0.02
        schedule = Schedule(self._seeds.next(), steps, hot, cold, most_changes or ANY_CHANGES)
        problem = self.forecaster.problem(centre.design, [cost])
        design = _core.anneal_design(problem, self._tried, schedule, self.pulse)
        if design and not daring:
            felt = self.forecaster.can_differ(centre.design, design)
            if not any(miss and own for miss, own in zip(self._misses(centre), felt, strict=True)):
                return None
        return design

    def _from_measured_edits(self, centre: Trial, most_changes: int) -> Design | None:
        aims = self.judge.aims(centre)
        for design in combinations(self.space, self.forecaster.steps, centre, aims, self._weights):
            if design not in self._tried and self.space.count_changes(design) <= most_changes:
                with suppress(InputError):
                    broken = list(broken_rules(self.judge.game_of(design), self.space.brief))
                    if len(broken) <= len(centre.broken_rules):
                        return design
        return None


def arranged(space: DesignSpace, seed: int, pulse: Callable[[float], None]) -> Design:
    """The design given, with the rules that it breaks mended as far as they can be."""
    seeds = Random(seed, 3)
    strips = tuple(
        _core.arrange_strip(strip, rules, seeds.next(), lambda _: pulse(0))
        for strip, rules in zip(space.given[0], space.rules, strict=True)
    )
    options: Sequence[int] = [len(choice.options) for choice in space.brief.pays]
    choices = zip(space.given[1], options, strict=True)
    return strips, tuple(taken if taken < count else count // 2 for taken, count in choices)


def _above(excess: Symbolic, variance: Symbolic) -> Symbolic:
    """About the mean of max(0, excess), where the excess is uncertain."""
    return (kept(excess) + root(excess * excess + variance)) * 0.5


def _is_above(excess: Symbolic, variance: Symbolic) -> Symbolic:
    """About the chance that it is above 0."""
    return excess * reciprocal(root(excess * excess + variance)) * 0.5 + 0.5
