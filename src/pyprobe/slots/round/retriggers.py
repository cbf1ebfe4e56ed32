"""The equations of retriggered free spins, solved at many points of a circle at once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.progress import Progress
from pyprobe.slots.round.composer import reachable_totals
from pyprobe.slots.round.graph import Node

Values = NDArray[np.complex128]

LEFT_OUT = 4e-15

_SETTLED = 1e-15
_MAX_PASSES = 20_000
_LEVELS = 32
_BATCH = 4096  # Points that are worked on together, to stay in the cache.
_TABLE = 2**15


class PowerTerm(NamedTuple):
    """A coefficient times powers of the unknowns, which are named by their nodes."""

    coefficient: Values
    powers: Sequence[tuple[Node, int]]


def fixed_point(equations: Mapping[Node, Sequence[PowerTerm]]) -> dict[Node, Values]:
    """Solve G = the sum of its terms for each node, with no value outside the unit disc."""
    points = len(next(iter(equations.values()))[0].coefficient)
    solution = {node: np.ones(points, complex) for node in equations}
    for start in range(0, points, _BATCH):
        _settle(equations, solution, np.arange(start, min(points, start + _BATCH)))
    for values in solution.values():
        values /= np.maximum(1, np.abs(values) * (1 + _SETTLED))
    return solution


def _settle(
    equations: Mapping[Node, Sequence[PowerTerm]],
    solution: dict[Node, Values],
    points: NDArray[np.intp],
) -> None:
    def at_points(node: Node) -> list[PowerTerm]:
        return [PowerTerm(coefficient[points], powers) for coefficient, powers in equations[node]]

    terms = {node: at_points(node) for node in equations}
    current = {node: solution[node][points] for node in equations}
    for _ in range(_MAX_PASSES):
        moving = np.zeros(len(points), bool)
        for node in equations:
            image = np.zeros(len(points), complex)
            for term, powers in terms[node]:
                for unknown, exponent in powers:
                    term = term * _power(current[unknown], exponent)
                image += term
            change = image - current[node]
            moving |= change.real**2 + change.imag**2 > _SETTLED**2
            current[node] = image
        # Most points settle in a few passes; only those near z = 1 take long.
        if 2 * np.count_nonzero(moving) <= len(points):
            for node in equations:
                solution[node][points] = current[node]
            points = points[moving]
            if not len(points):
                return
            terms = {node: at_points(node) for node in equations}
            current = {node: current[node][moving] for node in equations}
    for node in equations:
        solution[node][points] = current[node]


def _power(values: Values, exponent: int) -> Values:
    if exponent == 1:
        return values
    half = _power(values, exponent // 2)
    return half * half * values if exponent % 2 else half * half


class CappedRecursion:
    """A capped feature, spin by spin from its last.

    `spin` holds the chance and the win of one spin by the number of spins that it awards. At most
    points a spin's value is well inside the disc, so long features add nothing there and are left
    out, at a cost of less than LEFT_OUT.
    """

    def __init__(
        self, spin: Mapping[int, tuple[float, Values]], first_awards: Sequence[int], cap: int
    ) -> None:
        self._spin, self._cap = spin, cap
        self._totals = totals = reachable_totals(first_awards, spin, cap)
        self._moves = {
            k: np.searchsorted(totals, np.minimum(np.array(totals) + min(k, cap), cap))
            for k in spin
        }
        plain = np.abs(spin[0][1]) if 0 in spin else np.ones(len(next(iter(spin.values()))[1]))
        levels = np.minimum(_LEVELS, (plain * _LEVELS).astype(np.intp) + 1)
        self._horizons = self._longest(max(first_awards))[levels]

    def feels_cap(self) -> NDArray[np.bool_]:
        """The points at which features that reach the cap are not negligible."""
        return self._horizons >= self._cap

    def fill(
        self, found: Mapping[int, Values], wanted: NDArray[np.bool_], progress: Progress | None
    ) -> None:
        """Write the feature's value for each first award at the wanted points."""
        work = np.square(self._horizons, dtype=float)
        done, whole = 0.0, float(work[wanted].sum()) or 1.0
        for horizon in np.unique(self._horizons[wanted]).tolist():
            alike = np.flatnonzero(wanted & (self._horizons == horizon))
            rows = bisect_right(self._totals, horizon)
            batch = min(_BATCH, max(16, _TABLE // (rows + 1)))
            for start in range(0, len(alike), batch):
                points = alike[start : start + batch]
                rest = self._from_last_spin(points, rows)
                for first, values in found.items():
                    values[points] = rest[min(rows, self._totals.index(first))]
                done += float(work[points].sum())
                if progress is not None:
                    progress(done / whole)

    def _from_last_spin(self, points: NDArray[np.intp], rows: int) -> Values:
        """What is still to be won, by the spins awarded so far; the last row, of 0, is the rest."""
        terms = {k: chance * values[points] for k, (chance, values) in self._spin.items()}
        rest = np.ones((rows + 1, len(points)), complex)
        rest[rows] = 0
        targets = {k: to[: np.searchsorted(to, rows)] for k, to in self._moves.items() if k}
        for played in reversed(range(self._totals[rows - 1] if rows else 0)):
            low = bisect_right(self._totals, played)
            added = [rest[to[low:]] * terms[k] for k, to in targets.items() if len(to) > low]
            rest[low:rows] *= terms.get(0, 0)
            for part in added:
                rest[low : low + len(part)] += part
        return rest

    def _longest(self, first: int) -> NDArray[np.intp]:
        """For each level, a number of spins past which a feature adds a negligible value.

        At a level, a spin that awards nothing has a value of at most level ÷ _LEVELS in size.
        """
        totals = self._totals
        shrink = np.arange(_LEVELS + 1) / _LEVELS
        longest = np.full(_LEVELS + 1, totals[-1])
        going = np.zeros((len(totals), _LEVELS + 1))
        going[totals.index(first)] = 1
        for played in range(1, totals[-1]):
            earlier, going = going, np.zeros_like(going)
            for k, (chance, _) in self._spin.items():
                np.add.at(going, self._moves[k], earlier * (chance if k else chance * shrink))
            going[: bisect_right(totals, played)] = 0
            gone = going.sum(axis=0) <= LEFT_OUT / 2
            longest[gone] = np.minimum(longest[gone], played)
            if gone.all():
                break
        return longest
