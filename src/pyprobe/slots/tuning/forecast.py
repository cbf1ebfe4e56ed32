"""What a design's figures will be: the true ones of a design nearby, and the sketch's differences.

Where the sketch has been wrong, Bayesian linear regression learns by how much. Its unknowns are a
factor on the sketch, and on each strip the effect of one more of a symbol, and of one more pair of
it within a window. The same regression says how sure a forecast is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.backends import _core
from pyprobe.backends.tuning_tables import Design, Formula, Problem, Strip
from pyprobe.slots.model.mechanics import Effect, has, special_symbols
from pyprobe.slots.model.rules import Rules
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.tuning.checking import figure_of
from pyprobe.slots.tuning.circuit import TINY, Symbolic, kept, total
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.judge import Trial
from pyprobe.slots.tuning.reel_chances import Inputs
from pyprobe.slots.tuning.round_sketch import RoundSketch

Floats = NDArray[np.float64]

# Standard deviations before anything is learned. The first two are shares of the sketch's own
# differences, and the others of what a typical edit of the strip does.
_FACTOR_ERROR = 0.3
_SYMBOL_ERROR = 0.25
_LEAST_ERROR = 0.15
_WINDOW_ERROR = 0.05
_UNSKETCHED_ERROR = 3
_PAIR_SHARE = 0.3
_SMALLEST_UNIT = 1e-3
_LARGEST_EFFECT = 1.0
_REMEMBERED_STEPS = 40
_MEANS = ("rtp", "rtp_by_mode", "feature_odds")
# The share of its variance that a step loses as evidence, for each later move of the centre.
_FADING = 0.01


class TrialPair(NamedTuple):
    before: Trial
    after: Trial


class Prediction(NamedTuple):
    """For each target, the logarithm of its figure."""

    mean: Symbolic
    variance: Symbolic


class _Feature(NamedTuple):
    strip: int
    symbol: int
    is_pair: bool
    amount: Symbolic


class Forecaster:
    def __init__(self, space: DesignSpace, start: Design) -> None:
        self.space = space
        self.inputs = Inputs(space)
        self.sketch = RoundSketch(self.inputs)
        self.steps: list[TrialPair] = []
        self._features = list(self._each_feature(start))
        amounts = [*self.sketch.outline.values(), *(each.amount for each in self._features)]
        self._problem = self.problem(start, amounts)
        self._values: dict[Design, list[float]] = {}
        self._windows: list[Floats] = []
        self._predicted: tuple[Trial, dict[str, float], Floats] | None = None
        rules = space.game._rules
        self._unsketched = _unsketched_symbols(rules)
        self._by_order = any(
            spin.cascade or spin.wins == "clusters" or has(spin, Effect.CELL_FACTORS)
            for _, spin in spins_of(rules)
        )
        effects = self._effects(start)
        self.units: Floats = np.maximum(_typical(np.vstack(effects)), _SMALLEST_UNIT)
        """For each target, what a typical edit does to it."""
        self._spreads, self._window_spreads = self._priors(effects)
        self._exact = np.array(list(map(self.sketch.is_exact, space.brief.targets)), dtype=bool)
        means = [self.sketch.exact_means and t.kind == "rtp" for t in space.brief.targets]
        self._uncertainty: Floats = np.where(self._exact, 0.0, np.where(means, 1e-4, 1.0))
        """The variance of recent errors, as a share of what was expected before learning."""

    def problem(self, centre: Design, outputs: Iterable[Symbolic]) -> Problem:
        formula: Formula = self.inputs.formula(outputs)
        return Problem(self.space.rules, self.space.given, centre, formula)

    def predict(self, centre: Trial, daring: bool = False, seed: int = 0) -> list[Prediction]:
        """`daring` adds a random error to what was learned, to try what is unknown."""
        scales = self._scales(centre)
        weights = self._learned(centre, scales, daring, seed)
        self._predicted = centre, scales, weights
        here = self._sketched(centre.design, scales)
        moved = self._sums_by_strip(centre.design)
        read = self.inputs.circuit.read
        predictions = []
        for target, figure in enumerate(self.sketch.log_figures(self.sketch.outline, scales)):
            change = kept(figure - float(here[target]))
            mean = change * float(1 + weights[target, 0]) + centre.logs[target]
            variance: Symbolic = 0.0
            if not self._exact[target]:
                slopes, spreads = weights[target, 1:].tolist(), self._spreads[target].tolist()
                variance = change * change * _FACTOR_ERROR**2
                for strip, own in enumerate(moved):
                    mean += kept(total(step * slopes[at] for at, step in own))
                    windows = float(self._window_spreads[strip, target]) ** 2
                    squares = total(step * step * spreads[at] ** 2 for at, step in own)
                    variance += kept(squares + read(self.inputs.new_windows[strip]) * windows)
            predictions.append(
                Prediction(kept(mean), kept(variance * float(self._uncertainty[target])))
            )
        return predictions

    def learn(self, step: TrialPair) -> None:
        strips = zip(self.space.rules, step.before.design[0], step.after.design[0], strict=True)
        self._windows.append(np.array([_new_windows(r.reach, a, b) for r, a, b in strips]))
        self.steps.append(step)
        if self._predicted is None or self._predicted[0] is not step.before:
            return
        _, scales, weights = self._predicted
        moves, errors = self._evidence([step], scales)
        error = errors[0] - (moves[:, 0] * weights).sum(axis=1)
        expected = ((moves[:, 0] * self._all_spreads) ** 2).sum(axis=1)
        expected += self._windows[-1] @ self._window_spreads**2
        seen = np.clip((error**2 - _sampling(step)) / np.maximum(expected, TINY), 1e-8, 25)
        # One small error may be luck, but a very small one is not.
        lower = np.maximum(np.sqrt(self._uncertainty * seen), self._uncertainty / 10)
        uncertainty = np.where(
            seen < self._uncertainty / 1000, lower, (self._uncertainty + seen) / 2
        )
        self._uncertainty = np.where(self._exact, 0.0, uncertainty)

    def can_differ(self, first: Design, second: Design) -> list[bool]:
        """For each target, whether two designs may give different figures."""
        sketched = abs(self._sketched(first, {}) - self._sketched(second, {})) > 1e-12
        moved = abs(self._feature_values(first) - self._feature_values(second)) > 1e-9
        beyond = self._by_order or any(
            self.space.reels[each.strip].symbols[each.symbol] in self._unsketched
            for each in compress(self._features, moved)
        )
        kinds = (target.kind for target in self.space.brief.targets)
        return [
            own or beyond or kind not in _MEANS for own, kind in zip(sketched, kinds, strict=True)
        ]

    def agrees_with(self, trial: Trial) -> bool:
        """Whether the figures that the sketch takes to be exact are those of a trial."""
        errors = np.exp(self._sketched(trial.design, {})) - np.exp(trial.logs)
        return bool(np.all(abs(errors[self._exact]) < 1e-11))

    @property
    def _all_spreads(self) -> Floats:
        return np.insert(self._spreads, 0, _FACTOR_ERROR, axis=1)

    def _learned(self, centre: Trial, scales: dict[str, float], daring: bool, seed: int) -> Floats:
        """For each target, the factor on the sketch less 1, and then each feature's effect."""
        spreads = self._all_spreads
        guess = np.random.default_rng(seed).normal(size=spreads.shape) if daring else 0.0
        weights = spreads * guess * np.sqrt(self._uncertainty)[:, None]
        weights[:, 0] = 0
        if steps := self.steps[-_REMEMBERED_STEPS:]:
            moves, errors = self._evidence(steps, scales)
            noise = np.array(self._windows[-len(steps) :]) @ self._window_spreads**2
            noise += np.array(list(map(_sampling, steps)))
            centres = [*(step.before for step in steps[1:]), centre]
            moved = [step.before is not later for step, later in zip(steps, centres, strict=True)]
            fading = _FADING * (1 + np.cumsum(moved[::-1])[::-1])
            for target in np.flatnonzero(~self._exact):
                scaled = moves[target] * spreads[target]
                kernel = scaled @ scaled.T
                kernel += np.diag(noise[:, target] + fading * np.diag(kernel) + TINY)
                unexplained = errors[:, target] - moves[target] @ weights[target]
                weights[target] += spreads[target] * (np.linalg.solve(kernel, unexplained) @ scaled)
        weights[:, 0] = np.maximum(weights[:, 0], -0.8)
        return weights

    def _evidence(
        self, steps: Sequence[TrialPair], scales: dict[str, float]
    ) -> tuple[Floats, Floats]:
        """The moves by target, step and unknown, and the sketch's errors by step and target."""
        sketched, features, errors = [], [], []
        for before, after in steps:
            change = self._sketched(after.design, scales) - self._sketched(before.design, scales)
            sketched.append(change)
            features.append(
                self._feature_values(after.design) - self._feature_values(before.design)
            )
            errors.append(np.subtract(after.logs, before.logs) - change)
        moves = [np.column_stack([own, features]) for own in np.transpose(sketched)]
        shape = len(self.units), len(steps), 1 + len(self._features)
        return np.reshape(moves, shape), np.clip(errors, -3, 3)

    def _scales(self, centre: Trial) -> dict[str, float]:
        if self.sketch.exact_means or len(modes := self.space.game._rules.modes) == 1:
            return {}
        outline = self._outline(centre.design)
        true = {mode: float(figure_of(centre.result, "rtp_by_mode", mode)) for mode in modes}
        return {mode: true[mode] / outline["rtp", mode] for mode in modes if true[mode] > 0}

    def _score(self, designs: Sequence[Design]) -> list[list[float]]:
        if new := [design for design in designs if design not in self._values]:
            self._values.update(zip(new, _core.score_designs(self._problem, new), strict=True))
        return [self._values[design] for design in designs]

    def _outline(self, design: Design) -> dict[tuple[str, ...], float]:
        return dict(zip(self.sketch.outline, self._score([design])[0], strict=False))

    def _sketched(self, design: Design, scales: dict[str, float]) -> Floats:
        return np.array(self.sketch.log_figures(self._outline(design), scales), dtype=float)

    def _feature_values(self, design: Design) -> Floats:
        return np.array(self._score([design])[0][len(self.sketch.outline) :])

    def _sums_by_strip(self, centre: Design) -> list[list[tuple[int, Symbolic]]]:
        """For each strip, how far each of its features has moved from the centre."""
        moved: list[list[tuple[int, Symbolic]]] = [[] for _ in self.space.reels]
        values = self._feature_values(centre).tolist()
        for place, (feature, value) in enumerate(zip(self._features, values, strict=True)):
            moved[feature.strip].append((place, feature.amount - value))
        return moved

    def _each_feature(self, start: Design) -> Iterator[_Feature]:
        for strip, (reel, rules) in enumerate(zip(self.space.reels, self.space.rules, strict=True)):
            stops, rows = len(start[0][strip][0]), rules.window
            for weighting in range(len(rules.weightings)):
                numbers = {name: number for number, name in enumerate(reel.symbols)}
                shares = self.inputs.histogram(strip, weighting, [numbers])
                for symbol, name in enumerate(reel.symbols):
                    yield _Feature(strip, symbol, False, shares[symbol] * stops)
                    if rows > 1:
                        counts = self.inputs.histogram(strip, weighting, [{name: 1}] * rows)
                        pairs = total(chance * (n * (n - 1)) for n, chance in enumerate(counts))
                        yield _Feature(strip, symbol, True, pairs * (stops / (2 * rows - 2)))

    def _effects(self, start: Design) -> list[Floats]:
        """By strip, symbol and target: what it does to put the symbol on a stop."""
        strips, choices = start
        edited = [
            [
                ((*strips[:at], ((symbol, *symbols[1:]), weights), *strips[at + 1 :]), choices)
                for symbol in range(len(self.space.reels[at].symbols))
            ]
            for at, (symbols, weights) in enumerate(strips)
        ]
        self._score([design for own in edited for design in own])
        found = [np.array([self._sketched(design, {}) for design in own]) for own in edited]
        self._values.clear()
        effects = [own - np.median(own, axis=0) for own in found]
        effects = effects or [np.zeros((1, len(self.space.brief.targets)))]
        return [np.clip(own, -_LARGEST_EFFECT, _LARGEST_EFFECT) for own in effects]

    def _priors(self, effects: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Standard deviations: by target and feature, and for a new window by strip and target."""
        # Unless the order of a strip plays a part of its own, the sketch sees all of it in a mean.
        kinds = (target.kind for target in self.space.brief.targets)
        by_order = np.array([2 if self._by_order else kind not in _MEANS for kind in kinds])
        typical = [np.maximum(_typical(own), self.units / 20) for own in effects]
        spreads = np.empty((len(self.units), len(self._features)))
        for place, (strip, symbol, is_pair, _) in enumerate(self._features):
            spread = _SYMBOL_ERROR * abs(effects[strip][symbol]) + _LEAST_ERROR * typical[strip]
            spread *= by_order if is_pair else 1
            if self.space.reels[strip].symbols[symbol] in self._unsketched:
                spread += _UNSKETCHED_ERROR * self.units
            spreads[:, place] = spread * (_PAIR_SHARE if is_pair else 1)
        return spreads, np.array(typical)[: len(self.space.reels)] * _WINDOW_ERROR * by_order


def _typical(effects: Floats) -> Floats:
    """A mean size that the few great effects, of wilds and scatters, do not swamp."""
    felt = np.maximum((abs(effects) > 1e-9).sum(axis=0), 1)
    typical: Floats = 2 * (np.sqrt(abs(effects)).sum(axis=0) / felt) ** 2
    return typical


def _sampling(step: TrialPair) -> Floats:
    """The variance of a step's differences. On common random numbers most of it cancels."""
    return np.square(step.after.margins) / 16


def _new_windows(rows: int, before: Strip, after: Strip) -> float:
    def windows(strip: Strip) -> Counter[tuple[int, ...]]:
        symbols, weights = strip
        shifted = ((symbols * rows)[row : row + len(symbols)] for row in range(rows))
        return Counter(zip(*shifted, *weights, strict=True))

    if before == after:
        return 0.0
    old, new = windows(before), windows(after)
    return ((old - new).total() + (new - old).total()) / 2


def _unsketched_symbols(rules: Rules) -> set[str]:
    """Those that do more than the sketch sees."""
    symbols = {name for mode in rules.modes.values() if mode.hold for name in mode.hold.symbols}
    for _, spin in spins_of(rules):
        symbols.update(special_symbols(spin))
        symbols.update(*(each.symbols for formula in spin.formulas for each in formula.readings))
    return symbols
