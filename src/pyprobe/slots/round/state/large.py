"""A feature with too many states for the graph, solved in floats with bounds that are certain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from math import fsum, inf, isqrt, prod
from typing import Any

import numpy as np

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact
from pyprobe.slots.round.graph import (
    Amount,
    Ended,
    Happened,
    Label,
    Node,
    Played,
    Retriggered,
    Solved,
    explore,
)
from pyprobe.slots.round.lowering import Lowering
from pyprobe.slots.round.solver import Solution
from pyprobe.slots.round.state.ceilings import SIZE, Ceiling, ceiling_of
from pyprobe.slots.round.state.equations import MEAN, SpinRow
from pyprobe.slots.round.state.free_counters import FreeCounters
from pyprobe.slots.round.state.held_reels import HeldReels
from pyprobe.slots.round.state.line_moments import TooLargeError
from pyprobe.slots.round.state.mode_spins import ModeSpins, State
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.round.state.patterns import LINES, PatternMatrices
from pyprobe.slots.round.state.polynomials import magnitude
from pyprobe.slots.round.state.screens import NotFreeError
from pyprobe.slots.round.state.situations import Situations
from pyprobe.slots.round.state.spin_rows import HITS, Prospect, SpinRows, SpinsWith
from pyprobe.slots.round.state.stages import ROUNDING, UnboundedError
from pyprobe.slots.round.state.system import Ends, FeatureSums, System
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded

FEW_PATTERNS = 50
"""Up to so many, a count for each pattern is quicker than the matrices."""
_CLOSE_ENOUGH = 2e-11
_FIRST_CUT = 48


class LargeFeature:
    """Solves all the starts that are known by the time that one is asked for."""

    def __init__(
        self,
        spins: ModeSpins,
        reels: HeldReels | None,
        lowering: Lowering,
        factor: Exact,
        progress: OpenProgress,
    ) -> None:
        self._spins, self._reels, self._lowering, self._progress = spins, reels, lowering, progress
        self._rows = SpinRows(spins, lowering, factor, cache(self._prospect))
        self._waiting: dict[State, None] = {}
        self._solved: dict[State, Solved] = {}

    def add(self, start: State) -> None:
        if start not in self._solved:
            self._waiting[start] = None

    def solved(self, start: State) -> Solved:
        if start not in self._solved:
            starts, self._waiting = list(self._waiting), {}
            try:
                self._solved.update(zip(starts, self._by_best_method(starts), strict=True))
            except UnboundedError:
                raise InputError(
                    f"modes.{self._spins.name}: the mean number of free spins is not finite, or "
                    "the wins grow so fast that their mean or variance has no bound. Award fewer "
                    "spins, limit the counters with min(), or set max_spins"
                ) from None
            except OverflowError:
                problem = "its wins are too large for floats, and its states too many for fractions"
                raise LimitError(f"modes.{self._spins.name}: {problem}") from None
        return self._solved[start]

    def _by_best_method(self, starts: list[State]) -> list[Solved]:
        held = {start.board.held for start in starts}
        reels = self._reels
        if reels and reels.suit_matrices and prod(map(len, reels.reachable(held))) > FEW_PATTERNS:
            with suppress(TooLargeError):
                return self._solve(starts, PatternMatrices(reels, held, self._progress), None)
            reels.check_patterns(starts[0])
        with suppress(_CutError):
            return self._solve(starts, None, lambda: self._ceiling)
        return self._solve(starts, None, None)

    @cached_property
    def _ceiling(self) -> Ceiling | None:
        return ceiling_of(self._spins)

    def _solve(
        self,
        starts: list[State],
        patterns: PatternMatrices | None,
        ceiling: Callable[[], Ceiling | None] | None,
    ) -> list[Solved]:
        """Follow `left` and the counters twice as far each time, until the bounds are close."""
        free = FreeCounters(self._spins, starts)
        first = max((magnitude(value) for start in starts for value in start.counters), default=0)
        system, reach, gap = None, 1, inf
        while True:
            try:
                if system is None:
                    cut = ceiling and (first + _FIRST_CUT * reach, ceiling)
                    situations = Situations(self._rows, free, patterns, cut)
                    situations.explore(starts, self._progress)
                    system = System(situations, situations.rows, self._progress)
                with np.errstate(over="ignore", invalid="ignore"):
                    # A cut-off counter most often has further to go than `left`.
                    lefts = reach if situations.cut is None else isqrt(2 * reach)
                    sums = list(system.sums(starts, lefts))
            except NotFreeError as error:
                if LINES in error.unknowns:
                    raise TooLargeError from None
                if SIZE in error.unknowns:
                    raise _CutError from None
                free.adjust(error)
                system = None
                continue
            except (UnboundedError, OverflowError):
                if situations.cut is None:
                    raise
                raise _CutError from None
            before, gap = gap, max(map(_gap, sums))
            whole = not situations.endless and situations.cut is None
            if whole or gap <= _CLOSE_ENOUGH or before / 2 < gap < 1e-9:
                once = cache(partial(self._once, situations, starts, lefts))
                return [
                    self._figures(situations, start, each, partial(_of_start, once, at))
                    for at, (start, each) in enumerate(zip(starts, sums, strict=True))
                ]
            reach *= 2
            if situations.cut is not None:
                system = None

    def _once(
        self, situations: Situations, starts: Sequence[State], reach: int, mark: Label
    ) -> list[FeatureSums]:
        """The chance of a mark is the mean of a feature that pays 1 for it, and ends there."""

        def until(row: SpinRow) -> SpinRow:
            terms = []
            for term in row.terms:
                marked = row.source == situations.cut or mark in term.marks
                paid, target = (term.chance, -1) if marked else (0, term.target)
                terms.append(term._replace(target=target, mean=paid, square=0, ending=()))
            return SpinRow(row.source, terms, [])

        rows = {kind: list(map(until, each)) for kind, each in situations.rows.items()}
        return list(System(situations, rows, OpenProgress(None)).sums(starts, reach))

    def _figures(
        self,
        situations: Situations,
        start: State,
        sums: FeatureSums,
        once: Callable[[Label], Amount],
    ) -> Solved:
        name = self._spins.name
        columns: dict[Any, Ends] = dict(sums.means)
        (low, high), hits = columns.pop(MEAN), columns.pop(HITS, None)
        least, most = sums.square
        parts: dict[object, list[Ends]] = defaultdict(list)
        for (label, sign), (small, large) in columns.items():
            if large and not (isinstance(label, Ended) and label.counter in situations.loose):
                parts[label].append((small if sign > 0 else -large, -small if sign < 0 else large))
        totals = {key: _between(*map(fsum, zip(*each, strict=True))) for key, each in parts.items()}
        spins_with = {key.label: n for key, n in totals.items() if isinstance(key, SpinsWith)}
        means = {key: n for key, n in totals.items() if isinstance(key, Label)}
        marks = [m for m in means if isinstance(m, Happened | Retriggered) and m.mode == name]
        alone = all(label.mode == name for label in means if isinstance(label, Played))
        fixed = alone and not situations.endless and situations.counts_down()
        return Solved(
            name,
            _between(low, high),
            _between(max(0, least - high * high), most - low * low),
            means,
            hits=_between(*hits) if hits else None,
            chance_of=lambda mark: once(mark) if mark in marks else None,
            length=Distribution({start.left + 1: 1}) if fixed else None,
            spins_with=spins_with,
        )

    def _prospect(self, node: Node) -> Prospect:
        solution = Solution(explore([node], self._lowering.expand))
        return Prospect(solution.mean(node), solution.variance(node), solution.totals)


class _CutError(Exception):
    """The ceiling on the states that were cut off has no bound, though they may have one."""


def _of_start(once: Callable[[Label], list[FeatureSums]], start: int, mark: Label) -> Bounded:
    low, high = once(mark)[start].means[MEAN]
    return _between(low, min(high, 1))


def _between(low: float, high: float) -> Bounded:
    """With room for the rounding of both ends."""
    margin = 4 * ROUNDING * max(abs(low), abs(high))
    return Bounded((low + high) / 2, (high - low) / 2 + margin, low=0.0 if low >= 0 else -inf)


def _gap(sums: FeatureSums) -> float:
    """The widest gap between the bounds on the mean, the mean square and the spins, as a share."""
    played = [
        ends
        for column, ends in sums.means.items()
        if isinstance(column, tuple) and isinstance(column[0], Played)
    ]
    pairs = sums.means[MEAN], sums.square, list(map(fsum, zip(*played, strict=True)))
    return max((high - low) / (high + low) for low, high in pairs if high)
