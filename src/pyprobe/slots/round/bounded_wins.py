"""The distribution of a round in floating point, with bounds that hold.

Rounds that are one spin keep their exact amounts, and the others come from a grid.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, fsum
from typing import cast

import numpy as np
from numpy.typing import NDArray

from pyprobe.exact import Exact, common_unit
from pyprobe.progress import Progress
from pyprobe.slots.round.amounts import grid_steps, table_of, unit_of
from pyprobe.slots.round.feature_grid import MAX_POINTS, Range, feature_grids
from pyprobe.slots.round.generating import ROUNDING
from pyprobe.slots.round.graph import Step, forms_after
from pyprobe.slots.round.lowering import given_any
from pyprobe.slots.round.ranges import between
from pyprobe.slots.round.solver import Moments, Solution
from pyprobe.slots.round.spectrum import step_chances
from pyprobe.stats.bounded import BoundedDistribution


class BoundedRound:
    """The credits of a round that can have a feature, computed at least as far as `reach`."""

    def __init__(
        self,
        solution: Solution,
        start: Step,
        reach: Exact,
        max_points: int = MAX_POINTS,
        progress: Progress | None = None,
    ) -> None:
        self._plain = [edge for edge in start.edges if not edge.children]
        self._share, features = given_any(edge for edge in start.edges if edge.children)
        unit = unit_of(forms_after(solution.graph, start)) or reach
        given = start._replace(edges=features)
        self._grids = feature_grids(solution, given, reach, unit, max_points, progress)
        self._best = min(self._grids, key=lambda grid: grid.error)
        self._unit = common_unit([unit, self._best.step])
        self._reach = reach
        self._error = 1.01 * float(self._share) * self._best.error
        self._error += (len(self._plain) + 8) * ROUNDING

    def distribution(self, moments: Moments) -> BoundedDistribution:
        steps, chances = self._chances()
        return BoundedDistribution(
            steps,
            chances,
            unit=self._unit,
            remaining=1 - fsum(chances.tolist()),
            error=self._error,
            mean=moments.mean,
            variance=moments.variance,
            complete=self._best.complete,
        )

    def capped(self) -> BoundedDistribution:
        """The credits of a round that pays at most the reach."""
        steps, chances = self._chances()
        unit = common_unit([self._unit, self._reach])
        stretch, top = self._unit // unit, self._reach // unit
        if stretch == 1 and isinstance(steps, range):
            kept: range | list[int] = range(top + 1)
        else:
            kept = [*(step * stretch for step in steps if step * stretch < top), top]
        below = chances[: len(kept) - 1]
        mean, second = self._capped_moment(1), self._capped_moment(2)
        widest = min(second[1] - mean[0] ** 2, Fraction(self._reach) ** 2 / 4)
        variance = max(Fraction(0), second[0] - mean[1] ** 2), widest
        return BoundedDistribution(
            kept,
            np.append(below, 1 - fsum(below.tolist())),
            unit=unit,
            error=self._error,
            mean=between(*mean),
            variance=between(*variance),
            complete=self._best.complete,
        )

    def _chances(self) -> tuple[range | list[int], NDArray[np.float64]]:
        """The outcomes in units, and their chances."""
        chances = self._best.chances * float(self._share)
        stretch = self._best.step // self._unit
        last = max(ceil(Fraction(self._reach) / self._unit), (len(chances) - 1) * stretch)
        plain = [step_chances(edge, self._unit, last) for edge in self._plain]
        if last < len(chances):
            for added in plain:
                chances[list(added)] += list(added.values())
            return range(last + 1), chances
        merged = dict(zip(range(0, len(chances) * stretch, stretch), chances.tolist(), strict=True))
        for added in [*plain, {last: 0.0}]:
            for step, chance in added.items():
                merged[step] = merged.get(step, 0) + chance
        outcomes = sorted(merged)
        return outcomes, np.array([merged[step] for step in outcomes])

    def _capped_moment(self, power: int) -> Range:
        plain = Fraction(0)
        for edge in self._plain:
            credits, chance = table_of(edge.credits), cast(Fraction, edge.chance)
            unit = common_unit([unit_of([Step(None, [edge])]), self._reach])
            top = self._reach // unit
            paid = zip(grid_steps(credits, unit), credits.weights, strict=True)
            total = sum(min(step, top) ** power * weight for step, weight in paid)
            plain += chance * total * unit**power / credits.total
        lows, highs = zip(*(g.capped_moment(self._reach, power) for g in self._grids), strict=True)
        # Wide bounds on the features' moments can reach past what is possible.
        low, high = (min(self._reach**power, max(0, end)) for end in (max(lows), min(highs)))
        return plain + self._share * low, plain + self._share * high
