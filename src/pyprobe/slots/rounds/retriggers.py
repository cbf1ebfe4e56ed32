"""The equations of retriggered free spins, solved at many points of a circle at once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyprobe.slots.rounds.composer import reachable_totals

Values = NDArray[np.complex128]

_SETTLED = 1e-15
_MAX_PASSES = 20_000
_NEGLIGIBLE = 1e-15
_BATCH = 4096  # Points that are worked on together, to stay in the cache.
_TABLE = 2**15


class Term(NamedTuple):
    """A coefficient times powers of the unknowns, which are named by their modes."""

    coefficient: Values
    powers: Sequence[tuple[str, int]]


def fixed_point(equations: Mapping[str, Sequence[Term]]) -> dict[str, Values]:
    """Solve G = the sum of its terms for each mode, with no value outside the unit disc."""
    points = len(next(iter(equations.values()))[0].coefficient)
    solution = {mode: np.ones(points, complex) for mode in equations}
    for start in range(0, points, _BATCH):
        _settle(equations, solution, np.arange(start, min(points, start + _BATCH)))
    for values in solution.values():
        values /= np.maximum(1, np.abs(values) * (1 + _SETTLED))
    return solution


def _settle(
    equations: Mapping[str, Sequence[Term]], solution: dict[str, Values], points: NDArray[np.intp]
) -> None:
    def at_points(mode: str) -> list[Term]:
        return [Term(coefficient[points], powers) for coefficient, powers in equations[mode]]

    terms = {mode: at_points(mode) for mode in equations}
    current = {mode: solution[mode][points] for mode in equations}
    for _ in range(_MAX_PASSES):
        moving = np.zeros(len(points), bool)
        for mode in equations:
            image = np.zeros(len(points), complex)
            for term, powers in terms[mode]:
                for unknown, exponent in powers:
                    term = term * _power(current[unknown], exponent)
                image += term
            change = image - current[mode]
            moving |= change.real**2 + change.imag**2 > _SETTLED**2
            current[mode] = image
        # Most points settle in a few passes; only those near z = 1 take long.
        if 2 * np.count_nonzero(moving) <= len(points):
            for mode in equations:
                solution[mode][points] = current[mode]
            points = points[moving]
            if not len(points):
                return
            terms = {mode: at_points(mode) for mode in equations}
            current = {mode: current[mode][moving] for mode in equations}
    for mode in equations:
        solution[mode][points] = current[mode]


def _power(values: Values, exponent: int) -> Values:
    if exponent == 1:
        return values
    half = _power(values, exponent // 2)
    return half * half * values if exponent % 2 else half * half


def capped_values(
    spin: Mapping[int, tuple[float, Values]], first_awards: Sequence[int], cap: int
) -> tuple[dict[int, Values], float]:
    """A capped feature for each first award, and a bound on the part that was left out.

    `spin` holds the chance and the win of a spin by the number of spins that it awards. At most
    points a spin's value is well inside the disc, so that long features add nothing there.
    """
    totals = reachable_totals(first_awards, spin, cap)
    moves = {
        k: np.searchsorted(totals, np.minimum(np.array(totals) + min(k, cap), cap)) for k in spin
    }
    longest = _longest({k: chance for k, (chance, _) in spin.items()}, totals, moves, first_awards)
    sizes = sum(chance * np.abs(values) for chance, values in spin.values())
    assert isinstance(sizes, np.ndarray)
    order = np.argsort(-sizes)
    found = {first: np.zeros(len(order), complex) for first in first_awards}
    start = 0
    while start < len(order):
        size = max(float(sizes[order[start]]), _NEGLIGIBLE)
        horizon = min(longest, ceil(log(_NEGLIGIBLE) / log(size))) if size < 1 else longest
        rows = bisect_right(totals, horizon)
        points = order[start : start + min(_BATCH, max(16, _TABLE // (rows + 1)))]
        start += len(points)
        if not rows:
            continue
        terms = {k: chance * values[points] for k, (chance, values) in spin.items()}
        rest = _from_last_spin(terms, totals[:rows], moves)
        for first in first_awards:
            found[first][points] = rest[min(rows, bisect_right(totals, first) - 1)]
    return found, 2 * _NEGLIGIBLE


def _from_last_spin(
    terms: Mapping[int, Values], totals: Sequence[int], moves: Mapping[int, NDArray[np.intp]]
) -> Values:
    """What is still to be won, by the spins awarded so far; the last row, of 0, is all beyond."""
    rows = len(totals)
    rest = np.ones((rows + 1, len(next(iter(terms.values())))), complex)
    rest[rows] = 0
    targets = {k: moves[k][: np.searchsorted(moves[k], rows)] for k in terms if k}
    for played in reversed(range(totals[-1])):
        low = bisect_right(totals, played)
        added = [rest[to[low:]] * terms[k] for k, to in targets.items() if len(to) > low]
        rest[low:rows] *= terms.get(0, 0)
        for part in added:
            rest[low : low + len(part)] += part
    return rest


def _longest(
    chances: Mapping[int, float],
    totals: Sequence[int],
    moves: Mapping[int, NDArray[np.intp]],
    first_awards: Sequence[int],
) -> int:
    """A number of spins that no feature passes, but with a negligible chance."""
    going = np.zeros(len(totals))
    going[totals.index(max(first_awards))] = 1
    for played in range(1, totals[-1]):
        going = np.sum([np.bincount(moves[k], going * chances[k], len(totals)) for k in moves], 0)
        going[: bisect_right(totals, played)] = 0
        if going.sum() <= _NEGLIGIBLE:
            return played
    return totals[-1]
