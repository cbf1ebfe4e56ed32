"""The sums over a large feature, between bounds that are certain."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from math import prod
from typing import NamedTuple, cast

import numpy as np

from pyprobe.exact import Exact
from pyprobe.slots.round.state import state_limits
from pyprobe.slots.round.state.equations import Equations, SpinRow, SumName
from pyprobe.slots.round.state.mode_spins import State
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.round.state.polynomials import Monomial
from pyprobe.slots.round.state.situations import Situations
from pyprobe.slots.round.state.stages import (
    ROUNDING,
    Floats,
    Links,
    Operator,
    Stage,
    Tail,
    linked,
    sides,
    solve,
    unit_tail,
)

Ends = Sequence[float]
"""A lower and an upper bound."""


class FeatureSums(NamedTuple):
    """Of a feature from one start."""

    means: dict[SumName, Ends]
    square: Ends


class System:
    def __init__(
        self,
        situations: Situations,
        rows: Mapping[Hashable, Sequence[SpinRow]],
        progress: OpenProgress,
    ) -> None:
        self._situations, self._progress = situations, progress
        self._equations = equations = Equations(rows, len(situations.sources), situations.patterns)
        self._check_size(len(situations.stages))
        self._means = self._links({k: equations.carried(k, equations.means) for k in rows})
        self._squares = self._means
        if equations.squares != equations.means:
            self._squares = self._links({k: equations.carried(k, equations.squares) for k in rows})
        self._crossed = self._links({kind: equations.crossed(kind) for kind in rows})
        self._error = (equations.roundings + 8) * ROUNDING + situations.error
        self._own: dict[Hashable, Floats] = {}

    def sums(self, starts: Sequence[State], reach: int) -> Iterator[FeatureSums]:
        """Where `left` has no limit, it is followed `reach` times as far as it was explored."""
        stages = sorted(self._situations.stages)
        mean_tail = square_tail = None
        if self._situations.endless:
            self._check_size(lefts := reach * (stages[-1].left + 1))
            stages = [Stage(0, left) for left in range(lefts)]
            mean_tail, square_tail = self._tails
        equations, progress = self._equations, self._progress
        own = {stage: self._own_means(stage) for stage in stages}
        means = solve(stages, self._means, own, mean_tail, equations.roundings, progress)

        def mean(stage: Stage) -> Floats:
            return means[stage] if stage in means else cast(Tail, mean_tail).at(stage)

        own = {stage: self._own_squares(stage, mean) for stage in stages}
        squares = solve(stages, self._squares, own, square_tail, equations.roundings, progress)
        for start in starts:
            columns = zip(equations.columns, self._at(start, means, equations.means), strict=True)
            yield FeatureSums(dict(columns), *self._at(start, squares, equations.squares))

    def _at(
        self, start: State, blocks: Mapping[Stage, Floats], monomials: Mapping[Monomial, int]
    ) -> list[Ends]:
        stage, source, unknowns = self._situations.place(start)
        patterns, values = self._situations.patterns, cast(dict[int, Exact], dict(unknowns))
        pattern = patterns.number(start.board.held) if patterns else 0
        powers = [float(prod(values.get(name, 0) for name in each)) for each in monomials]
        rows = blocks[stage][source * len(powers) : (source + 1) * len(powers), pattern]
        return list(sides(powers @ rows, (len(powers) + 8) * ROUNDING).reshape(2, -1).T.tolist())

    def _links(self, operators: Mapping[Hashable, Sequence[Operator]]) -> Links:
        situations = self._situations

        @cache
        def links(stage: Stage) -> list[tuple[Operator, Stage]]:
            own = operators.get(situations.kind(stage), ())
            pairs = ((each, situations.after(stage, each.left)) for each in own)
            # Only the rows of states that cannot be reached lead to a stage that was not found.
            known = situations.stages
            return [(each, to) for each, to in pairs if to and (situations.endless or to in known)]

        return links

    def _own_means(self, stage: Stage) -> Floats:
        situations, kind = self._situations, self._situations.kind(stage)
        lefts = situations.lefts.get(kind, ())
        key = kind, frozenset(left for left in lefts if not situations.after(stage, left))
        if key not in self._own:
            self._own[key] = self._doubled(self._equations.own_means(kind, key[1].__contains__))
        return self._own[key]

    def _own_squares(self, stage: Stage, means: Callable[[Stage], Floats]) -> Floats:
        kind, columns = self._situations.kind(stage), len(self._equations.columns)
        if kind not in self._own:
            self._own[kind] = self._doubled(self._equations.own_squares(kind))
        own = linked(self._crossed, stage, lambda to: means(to)[..., ::columns], self._own[kind])
        return sides(own, self._error)

    def _doubled(self, block: Floats) -> Floats:
        lower = block.copy()
        if (cut := self._situations.cut) is not None:
            # The states that were cut off give anything from nothing to their ceiling.
            lower.reshape(len(self._situations.sources), -1)[cut] = 0
        return sides(np.concatenate([lower, block], axis=-1), self._error)

    @cached_property
    def _tails(self) -> tuple[Tail, Tail]:
        """Upper bounds on the means and the squares, however many spins are left."""
        stages = [Stage(0, left) for left in range(self._situations.threshold + 2)]

        def scaled(unit: Tail, own: Callable[[Stage], Floats]) -> Tail:
            most = np.max([own(s).max(axis=(0, 1)) / unit.growth**s.left for s in stages], axis=0)
            return Tail(unit.block * most * np.repeat([0, 2], len(most) // 2), unit.growth)

        lefts, shape = stages[-1].left, self._own_means(stages[0]).shape[:2]
        unit = unit_tail(self._means, lefts, shape, 1, self._progress)
        means = scaled(unit, self._own_means)
        if self._squares is not self._means:
            shape = self._own_squares(stages[0], means.at).shape[:2]
            unit = unit_tail(self._squares, lefts, shape, unit.growth, self._progress)
        return means, scaled(unit, partial(self._own_squares, means=means.at))

    def _check_size(self, stages: int) -> None:
        equations = self._equations
        widths = 2 * len(equations.means) * len(equations.columns) + 4 * len(equations.squares)
        combinations = len(self._situations.sources) * equations.size
        if stages * combinations * widths > state_limits.UNKNOWNS:
            cause = (
                f"{combinations:,} combinations of counters and held cells come with "
                f"{stages:,} values of left and played"
            )
            raise state_limits.too_many_states(self._situations.mode, cause, "Award fewer spins")
