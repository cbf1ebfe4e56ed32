"""The rounds that have a feature, on an even grid of credits.

Where the amounts need a finer grid than fits, there are two ways out. A short grid keeps them
exact and stops early. A coarse one goes all the way, twice, with every amount rounded down and
then up, so that the truth lies between the two.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, exp, fsum, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.exact import Exact, common_unit, simplest
from pyprobe.progress import Progress, portion
from pyprobe.slots.round.amounts import NoTableError, rounding, table_of, unit_of
from pyprobe.slots.round.bonuses import endings
from pyprobe.slots.round.generating import ROUNDING
from pyprobe.slots.round.graph import Form, Picks, Step, forms_after
from pyprobe.slots.round.ranges import short_ends, to_float
from pyprobe.slots.round.solver import Solution
from pyprobe.slots.round.spectrum import Grid, SpectralWins

MAX_POINTS = 2**19
_MIN_POINTS = 2**10
_PICK_WORK = 2**29  # Products of two values that one bonus of picks may take.
_PICK_VALUES = 2**23  # Values that it may hold at once.
_EDGE_WORK = 2**29  # Edges × points, which take some seconds.
_PASSES = 40  # About as many as a circle takes to settle.
_FEW_MODES = 32  # A circle this small settles at most points in a few passes.
_ERROR_A_SPIN = 2e-14  # A guess that only tunes the damping.
_SHORT_ENOUGH = 1e-8  # No coarse grid does better than a short one with this error.

Range = tuple[Fraction, Fraction]


class _Solved(NamedTuple):
    """A game whose features pay whole steps."""

    step: Exact
    chances: NDArray[np.float64]
    error: float
    """A bound on the sum of the errors of `chances`."""
    moments: tuple[Range, Range]
    """The first and the second, with the wins past the grid."""

    def cut(self, cap: Exact, power: int) -> Range:
        """Bounds on what a cap takes from the first or the second moment."""
        seen = min(cap, self.step * len(self.chances))
        below = ceil(Fraction(seen) / self.step)
        short = 1 - (np.arange(below) * float(Fraction(min(self.step, seen), seen))) ** power
        kept = 1 - Fraction(fsum((short * self.chances[:below]).tolist()))
        error = Fraction(self.error + 16 * ROUNDING * (1 + self.error))
        (low, high), scale = self.moments[power - 1], seen**power
        least = max(Fraction(0), low - (kept + error) * scale) if seen == cap else Fraction(0)
        return least, high - max(Fraction(0), kept - error) * scale


class FeatureGrid(NamedTuple):
    """The credits of a round, given that it has a feature."""

    step: Exact
    chances: NDArray[np.float64]
    error: float
    """A bound on the error of the chance of any range of credits up to the reach."""
    complete: bool
    """Whether every amount up to the reach that can be won is on the grid."""
    moments: tuple[Range, Range]
    rounded_down: _Solved
    rounded_up: _Solved

    def capped_moment(self, cap: Exact, power: int) -> Range:
        """Bounds on the mean of min(credits, cap) to the first or the second power."""
        down, up = self.rounded_down, self.rounded_up
        low, high = down.cut(cap, power), up.cut(cap, power)
        # Both what the cap keeps and what it cuts off rise with every amount.
        whole = self.moments[power - 1]
        return (
            max(down.moments[power - 1][0] - low[1], whole[0] - high[1]),
            min(up.moments[power - 1][1] - high[0], whole[1] - low[0]),
        )


def feature_grids(
    solution: Solution,
    start: Step,
    reach: Exact,
    unit: Exact,
    max_points: int,
    progress: Progress | None,
) -> list[FeatureGrid]:
    """One or two answers, each true within its error.

    Each edge of `start` has a feature. The step is `unit`, which divides every amount, if that
    fits.
    """
    every = forms_after(solution.graph, start)
    points = min(max_points, _points_for_picks(every), points_for_edges(solution))
    spins = 1 + to_float(solution.mean_spins(start))
    moments = _raw_moments(solution, start)
    step = unit if reach <= unit * (points - 1) else unit_of(every) or reach
    last = ceil(Fraction(reach) / step)
    grids = []
    if last < points or moments[0][0] < step * points:
        watch = progress if last < points else portion(progress, 0, 1 / 3)
        fine = _solve(solution, start, moments, step, min(last, points - 1), spins, watch)
        error = fine.error
        if last >= points:
            error += max(0.0, 1 - fsum(fine.chances.tolist())) + fine.error + ROUNDING
        grids.append(FeatureGrid(step, fine.chances, error, last < points, moments, fine, fine))
        if last < points or error < _SHORT_ENOUGH:
            return grids
    step = _coarse_step(every, Fraction(reach) / (points - 1), reach)

    def solve_rounded(round_up: bool) -> _Solved:
        rounded, watch = rounding(step, round_up), portion(progress, (1 + round_up) / 3, 1 / 3)
        on_grid, first = solution.with_credits(rounded), rounded(start)
        steps = ceil(Fraction(reach) / step)
        return _solve(on_grid, first, _raw_moments(on_grid, first), step, steps, spins, watch)

    down, up = solve_rounded(False), solve_rounded(True)
    gaps = np.cumsum(down.chances - up.chances)
    error = 2 * (down.error + up.error) + float(gaps.max()) + 2 * len(gaps) * ROUNDING
    chances = (down.chances + up.chances) / 2
    return [*grids, FeatureGrid(step, chances, error, False, moments, down, up)]


def _solve(
    solution: Solution,
    start: Step,
    moments: tuple[Range, Range],
    step: Exact,
    last: int,
    spins: float,
    progress: Progress | None,
) -> _Solved:
    size = max(16, 1 << (2 * last + 1).bit_length())
    beyond = min(1.0, to_float(moments[1][1] / (size * step) ** 2))
    damping = _damping(last, size, beyond, spins * _ERROR_A_SPIN)
    wins = SpectralWins(solution, Grid(step, last, size, damping))
    return _Solved(step, *wins.chances(wins.whole(start, progress)), moments)


def _raw_moments(solution: Solution, start: Step) -> tuple[Range, Range]:
    mean, variance = map(short_ends, solution.moments(start))
    return mean, (variance[0] + mean[0] ** 2, variance[1] + mean[1] ** 2)


def _damping(last: int, size: int, beyond: float, noise: float) -> float:
    """More damping hides what wraps round the circle, and magnifies the rounding errors."""

    def error(damping: float) -> float:
        magnified = exp(damping * last) * sqrt(min(last + 1, 1 / damping))
        return beyond * exp(-damping * size) + noise * magnified

    return min((exponent / size for exponent in range(2, 37)), key=error)


def _coarse_step(forms: list[Form], finest: Fraction, reach: Exact) -> Exact:
    """A step of at least `finest` that leaves as many of the likely amounts as it can unrounded."""
    likely: list[tuple[float, Exact]] = []
    edges = {id(e.credits): e for form in forms if isinstance(form, Step) for e in form.edges}
    for edge in edges.values():
        credits = table_of(edge.credits)
        commonest = sorted(zip(credits.weights, credits.outcomes, strict=True), reverse=True)[:100]
        likely += [(float(edge.chance) * (w / credits.total), amount) for w, amount in commonest]
    unit: Exact = 0
    for _, amount in sorted(likely, reverse=True):
        if (shared := common_unit([unit, amount])) >= finest:
            unit = shared
    unit = unit or reach
    return simplest(Fraction(unit) / (unit // finest))


def points_for_edges(solution: Solution) -> int:
    """Each edge costs a product at each point, so a large graph gets fewer points."""
    graph: Any = solution.graph
    work = 1 + sum(
        len(graph[node].edges) * (_PASSES if is_circle and len(nodes) > _FEW_MODES else 1)
        for nodes, is_circle in solution.in_order()
        for node in nodes
        if isinstance(graph[node], Step)
    )
    if _EDGE_WORK // work < _MIN_POINTS:
        raise NoTableError(f"a round has {len(graph):,} states, too many for a distribution")
    return _EDGE_WORK // work


def _points_for_picks(forms: list[Form]) -> int:
    """Picks without replacement cost many products at each point, so large ones get fewer."""
    points = MAX_POINTS
    for bonus in {form.bonus for form in forms if isinstance(form, Picks)}:
        picks = endings(bonus)[-1].plain + 1
        if not bonus.replace:
            products = picks * sum(min(prize.weight, picks) + 1 for prize in bonus.prizes)
            points = min(points, _PICK_WORK // products, _PICK_VALUES // picks)
    return max(_MIN_POINTS, points)
