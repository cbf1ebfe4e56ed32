"""The chance that a round sees something at least once, which its mean count only bounds.

The chance of never is the generating function of the count at 0, so it is composed as a win is,
with one point for each thing that is looked for.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pyprobe.exact import Exact
from pyprobe.slots.round.generating import ROUNDING, GeneratingWins, Sampled
from pyprobe.slots.round.graph import Amount, Edge, Picks, Solved, Step, following, forms_after
from pyprobe.slots.round.ranges import as_chance, between, ends, product, total
from pyprobe.slots.round.retriggers import Values
from pyprobe.slots.round.solver import Figure, Solution
from pyprobe.stats.uncertain import Bounded

ChancesOf = Callable[[Edge | Picks | Solved], Sequence[Amount]]
"""For each thing, its chance on an edge itself, or anywhere in a closed form."""


def at_least_once(solution: Solution, start: Step, chances: ChancesOf) -> list[Figure]:
    """Exact for a thing that only the first step can see, and otherwise bounded."""
    own = [chances(edge) for edge in start.edges]
    later: list[Any] = []
    for form in forms_after(solution.graph, start)[1:]:
        if isinstance(form, Step | Picks | Solved):
            later += map(chances, form.edges if isinstance(form, Step) else [form])
    firsts = [
        as_chance(total(product(edge.chance, n) for edge, n in zip(start.edges, ns, strict=True)))
        for ns in zip(*own, strict=True)
    ]
    places = [at for at in range(len(firsts)) if any(found[at] != 0 for found in later)]
    if not places:
        return firsts
    # Bounded chances are taken at each end in turn, since more of any can only give more.
    vague = any(Bounded in map(type, found) for found in later)
    ranges = [_Never(solution, chances, places, end).after(start) for end in range(1 + vague)]
    for point, at in enumerate(places):
        terms = [firsts[at]]
        for index, edge in enumerate(start.edges):
            if following(start, edge):
                (low, _), (_, high) = ranges[0][index][point], ranges[-1][index][point]
                missed = total([1, product(-1, own[index][at])])
                terms.append(product(product(edge.chance, missed), between(low, high)))
        firsts[at] = as_chance(total(terms))
    return firsts


class _Never(GeneratingWins):
    def __init__(self, solution: Solution, chances: ChancesOf, places: list[int], end: int) -> None:
        super().__init__(solution, len(places))
        self._chances, self._places, self._end = chances, places, end

    def after(self, start: Step) -> list[list[tuple[Fraction, Fraction]]]:
        """For each edge, bounds on the chance that what follows it sees each thing."""
        self.solve(start)
        found = []
        for edge in start.edges:
            nodes: Any = following(start, edge)
            values, error = self.then(self.nothing, nodes, self.wins)
            slack = Fraction(error)
            seen = [1 - Fraction(never) for never in values.real.tolist()]
            found.append([(max(Fraction(0), n - slack), min(Fraction(1), n + slack)) for n in seen])
        return found

    def pay(self, edges: Sequence[Edge]) -> Sampled:
        return self.mix((edge.chance, self._never(edge)) for edge in edges)  # type: ignore[misc]

    def picks(self, form: Picks) -> Sampled:
        return self._never(form)

    def solved(self, feature: Solved) -> Sampled:
        return self._never(feature)

    def size_of(self, values: Values) -> float:
        return float(np.abs(values).max())

    def reach(self, error: float) -> float:
        return 1 + error

    def _never(self, subject: Edge | Picks | Solved) -> Sampled:
        found = self._chances(subject)
        chances: list[Exact] = [
            ends(n)[self._end] if isinstance(n := found[at], Bounded) else n for at in self._places
        ]
        if not any(chances):
            return self.nothing
        return Sampled(np.array([float(1 - chance) for chance in chances], complex), ROUNDING)
