"""Wins as their generating functions at some points of the unit disc, with bounds on the errors.

Sums of wins are products there. Every true value lies in the disc, which keeps errors from growing
faster than the number of terms.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pyprobe.slots.round.composer import Branch, Composer
from pyprobe.slots.round.graph import CappedSpins, Node, Step
from pyprobe.slots.round.retriggers import LEFT_OUT, CappedRecursion, PowerTerm, Values, fixed_point
from pyprobe.slots.round.solver import Solution
from pyprobe.stats.uncertain import Bounded

ROUNDING = 2.0**-53
SLACK = 1.01  # Covers the products of two errors, and the rounding of the bounds themselves.
_PRODUCT = 3 * ROUNDING  # A complex product errs by at most √5 roundings.
_QUICK_RATE = Fraction(9, 10)


class Sampled(NamedTuple):
    values: Values
    error: float
    """In the norm of `GeneratingWins.size_of`."""


class GeneratingWins(Composer[Sampled]):
    def __init__(self, solution: Solution, points: int) -> None:
        super().__init__(solution, Sampled(np.ones(points, complex), 0.0))

    @abstractmethod
    def size_of(self, values: Values) -> float:
        """The norm in which errors are stated."""

    @abstractmethod
    def reach(self, error: float) -> float:
        """The largest size of any computed value with this error."""

    def add(self, first: Sampled, second: Sampled) -> Sampled:
        if first is self.nothing or second is self.nothing:
            return second if first is self.nothing else first
        error = first.error * self.reach(second.error) + second.error
        rounding = _PRODUCT * self.reach(first.error) * self.reach(second.error)
        return Sampled(first.values * second.values, error + rounding)

    def mix(self, options: Iterable[tuple[Fraction, Sampled]]) -> Sampled:
        values, error, terms = np.zeros_like(self.nothing.values), 0.0, 0
        for chance, win in options:
            if chance == 1:
                return win
            values += float(chance) * win.values
            error += float(chance) * win.error
            if isinstance(chance, Bounded):
                error += chance.error * self.reach(win.error)
            terms += 1
        return Sampled(values, error + (terms + 2) * ROUNDING * self.reach(error))

    def circle(self, steps: Mapping[Node, Step]) -> Mapping[Node, Sampled]:
        found, residuals = self._settle({node: list(self.cases(s)) for node, s in steps.items()})
        errors = self.solution.around(residuals)
        return {node: Sampled(found[node], SLACK * errors[node]) for node in steps}

    def capped(self, features: Sequence[CappedSpins]) -> Sequence[Sampled]:
        _, _, cap, cases = features[0]
        firsts = [feature.spins for feature in features]
        spin = {added: (float(chance), self.wins[node]) for added, chance, node in cases}
        recursion = CappedRecursion(
            {added: (chance, own.values) for added, (chance, own) in spin.items()}, firsts, cap
        )
        found = {first: Sampled(np.zeros_like(self.nothing.values), 0.0) for first in firsts}
        rate = sum(added * chance for added, chance, _ in cases)
        near = recursion.feels_cap()
        if rate <= _QUICK_RATE and 2 * np.count_nonzero(near) < len(near):
            # Where the cap makes no difference, the equation without it is far quicker.
            uncapped = [(p, self.wins[node], [(None, k)] if k else []) for k, p, node in cases]
            values, residuals = self._settle({None: uncapped})
            one = Sampled(values[None], SLACK * residuals[None] / float(1 - rate))
            for first in firsts:
                win = self.repeat(one, first)
                found[first] = Sampled(win.values.copy(), win.error + 2 * LEFT_OUT)
        else:
            near[:] = True
        recursion.fill({first: win.values for first, win in found.items()}, near, self.progress)
        # Each spin that is played adds the error of one step of the recursion.
        step = sum(p * own.error for p, own in spin.values()) + (len(spin) + 5) * ROUNDING
        growth = SLACK * self.reach(step) ** cap
        lengths = (float(self.solution.mean_length(feature)) for feature in features)
        return [
            Sampled(values, error + growth * (step * length + LEFT_OUT))
            for (values, error), length in zip(found.values(), lengths, strict=True)
        ]

    def _settle(
        self, cases: Mapping[Node, Sequence[Branch[Sampled]]]
    ) -> tuple[dict[Node, Values], dict[Node, float]]:
        """Find the nodes' fixed point by any means, and what each equation leaves over.

        On the unit disc an equation moves by at most its mean children times the change of its
        arguments, so the residuals need only be added up over the nodes that follow.
        """
        equations: dict[Node, list[PowerTerm]] = {node: [] for node in cases}
        for node, terms in equations.items():
            for chance, own, children in cases[node]:
                known = self.then(own, (c for c in children if c[0] not in cases), self.wins)
                terms.append(
                    PowerTerm(float(chance) * known.values, [c for c in children if c[0] in cases])
                )
        found = fixed_point(equations)
        taken_as_true = ChainMap({node: Sampled(found[node], 0.0) for node in found}, self.wins)
        residuals = {}
        for node, values in found.items():
            image = self.played(cases[node], taken_as_true)
            residuals[node] = self.size_of(image.values - values) + image.error
        return found, residuals
