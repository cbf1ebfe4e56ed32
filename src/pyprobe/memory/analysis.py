"""How long a game takes: the public calls."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyprobe.backends.selector import Backend, select, thread_count, vector_level
from pyprobe.display import notebook, picture, view
from pyprobe.errors import InputError, PyprobeWarning
from pyprobe.exact import shown, to_exact, to_whole
from pyprobe.memory import forgetting, four_copies, triples
from pyprobe.memory.at_once import MAX_AT_ONCE_PAIRS, count_at_once
from pyprobe.memory.figures import ExactFigures, LimitedFigures
from pyprobe.memory.kernels import kernels_of
from pyprobe.memory.position import Setup, check_size, checked_setup, hidden_pairs
from pyprobe.memory.summary import Moments, from_mismatches
from pyprobe.progress import Progress, portion
from pyprobe.stats.distribution import Distribution, from_sorted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pyprobe.files import PathLike
    from pyprobe.memory.simulation import Simulation
    from pyprobe.stats.base import Number
    from pyprobe.stats.sample import Observed

MAX_PAIRS = 10_000
MAX_PYTHON_PAIRS = 1_000
DEFAULT_REMAINING = 1e-9

_SLOW_PYTHON_PAIRS = 400
_LEAST_REMAINING = Fraction(1, 10**10)


class _Shown:
    def plot(
        self,
        path: PathLike | None = None,
        *,
        unit: Literal["turns", "moves"] = "turns",
        simulation: Simulation | None = None,
        observed: Observed | None = None,
    ) -> Figure:
        """Chart the distribution, beside a simulation and observed games. `path` saves it too."""
        if unit not in ("turns", "moves"):
            raise InputError(f'unit must be "turns" or "moves", not {shown(unit)}')
        chart = view("memory.chart:length_chart")
        return picture(chart(self, unit, getattr(self, unit), simulation, observed), path)

    def _repr_html_(self) -> str:
        return notebook("memory.lengths:analysis_blocks", self)


@dataclass(frozen=True)
class Analysis(ExactFigures, _Shown):
    """The exact distributions of `turns` and `moves` for a perfect memory."""


@dataclass(frozen=True)
class LimitedAnalysis(LimitedFigures, _Shown):
    """The distributions of `turns` and `moves` for a limited memory, up to a remaining mass."""


def analyze(
    pairs: int,
    known: int = 0,
    *,
    known_pairs: int = 0,
    copies: int = 2,
    at_once: bool = False,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """The exact length of a game for a player, or a team, who forgets nothing.

    `pairs` are on the table. One card has been seen of `known` of them, and both of `known_pairs`.
    With `copies=4` each picture has four cards, of which any two match: 52 cards are 26 pairs.
    With `copies=3`, `pairs` counts triples. `at_once` makes the player choose both cards first.

    >>> analyze(10).perfect_game
    Fraction(1, 654729075)
    """
    setup = checked_setup(pairs, known, known_pairs, copies, at_once=at_once)
    deals = _count_deals(setup, backend, threads, progress)
    return Analysis(
        **vars(setup),
        turns=deals.plus(1),
        moves=deals.plus(setup.position.pairs),
        backend=deals.backend.name,
        backend_reason=deals.backend.reason,
    )


def moves(
    pairs: int,
    known: int = 0,
    *,
    known_pairs: int = 0,
    copies: int = 2,
    at_once: bool = False,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Distribution:
    """The exact distribution of moves, each of two cards. The arguments are those of `analyze`.

    >>> moves(3).mean
    Fraction(13, 3)
    """
    setup = checked_setup(pairs, known, known_pairs, copies, at_once=at_once)
    return _count_deals(setup, backend, threads, progress).plus(setup.position.pairs)


def turns(
    pairs: int,
    known: int = 0,
    *,
    known_pairs: int = 0,
    copies: int = 2,
    at_once: bool = False,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Distribution:
    """The exact distribution of turns, which end on a mismatch. The arguments are `analyze`'s.

    >>> turns(3).weights
    (1, 8, 6)
    """
    setup = checked_setup(pairs, known, known_pairs, copies, at_once=at_once)
    return _count_deals(setup, backend, threads, progress).plus(1)


def moments(
    pairs: int,
    capacity: int | None = None,
    *,
    known: int = 0,
    known_pairs: int = 0,
    copies: int = 2,
    at_once: bool = False,
    progress: Progress | None = None,
) -> Moments:
    """The exact mean and variance of moves and turns. `capacity` limits memory to so many cards.

    A fresh deal with a perfect memory needs no distribution, and may have 100,000 pairs.

    >>> moments(10, capacity=0).moves.mean
    Fraction(100, 1)
    """
    setup = checked_setup(pairs, known, known_pairs, copies, capacity, at_once)
    hidden, known = hidden_pairs(setup.position), setup.position.known
    if setup.capacity is not None:
        mean, variance = forgetting.mismatch_moments(hidden, known, setup.capacity, progress)
    elif known or setup.copies > 2 or setup.at_once or not hidden:
        mismatches = _count_deals(setup, None, None, progress).plus(0)
        mean, variance = mismatches.mean, mismatches.variance
    else:
        from pyprobe.memory.fresh_moments import mismatch_moments

        mean, variance = mismatch_moments(hidden, progress)
    return from_mismatches(setup, mean, variance)


def analyze_limited(
    pairs: int,
    capacity: int,
    *,
    known: int = 0,
    known_pairs: int = 0,
    remaining: Number = DEFAULT_REMAINING,
    progress: Progress | None = None,
) -> LimitedAnalysis:
    """The length of a game for a player who remembers the last `capacity` cards; 0 is no memory.

    Such a game has no longest length, so the distributions stop where the chance of a still longer
    one is at most `remaining`.

    >>> round(analyze_limited(2, 0).turns.probability(2).value, 6)
    0.222222
    """
    from pyprobe.memory.forgetting_chances import mismatch_chances
    from pyprobe.stats.bounded import BoundedDistribution

    capacity = to_whole(capacity, "capacity")
    setup = checked_setup(pairs, known, known_pairs, capacity=capacity)
    if not _LEAST_REMAINING <= (mass := to_exact(remaining, "remaining")) < 1:
        raise InputError(f"remaining must be at least 1e-10 and below 1, not {shown(remaining)}")
    game = hidden_pairs(setup.position), setup.position.known, capacity
    exact = from_mismatches(setup, *forgetting.mismatch_moments(*game, portion(progress, 0, 0.3)))
    likely = float(exact.turns.mean) + 7 * exact.turns.standard_deviation
    chances = mismatch_chances(*game, likely, float(mass), portion(progress, 0.3, 0.7))
    by_turns, by_moves = (
        BoundedDistribution(
            range(least, least + len(chances.values)),
            chances.values,
            remaining=chances.remaining,
            error=chances.error,
            mean=summary.mean,
            variance=summary.variance,
        )
        for least, summary in ((1, exact.turns), (setup.position.pairs, exact.moves))
    )
    return LimitedAnalysis(
        **vars(setup),
        turns=by_turns,
        moves=by_moves,
        moments=exact,
        perfect_game=forgetting.perfect_game(*game),
        backend="python",
        backend_reason="the only one for a limited memory",
    )


class _Deals(NamedTuple):
    by_mismatches: list[int]
    backend: Backend

    def plus(self, least: int) -> Distribution:
        """The distribution of the mismatches plus a constant."""
        outcomes = [x for x, count in enumerate(self.by_mismatches, least) if count]
        return from_sorted(outcomes, filter(None, self.by_mismatches))


def _count_deals(
    setup: Setup, backend: str | None, threads: int | None, progress: Progress | None
) -> _Deals:
    chosen, threads, position = select(backend), thread_count(threads), setup.position
    if setup.at_once:
        check_size(position, MAX_AT_ONCE_PAIRS, "turning both cards at once")
        counts = count_at_once(hidden_pairs(position), position.known, progress)
        return _Deals(counts, Backend("python", "the only one for both cards at once"))
    if setup.copies == 3:
        check_size(position, triples.MAX_TRIPLES, "triples")
        counts = triples.count_deals(position.pairs, progress)
        return _Deals(counts, Backend("python", "the only one for triples"))
    if setup.copies == 4:
        check_size(position, four_copies.MAX_PAIRS, "4 copies of each picture")
        counts = four_copies.count_deals(position.pairs, setup.copies, progress)
        return _Deals(counts, Backend("python", "the only one for 4 copies"))
    advice = "; `moments` gives the mean and variance of a larger fresh deal"
    check_size(position, MAX_PAIRS, "a distribution", advice)
    if chosen.name == "python":
        check_size(position, MAX_PYTHON_PAIRS, f"the python backend ({chosen.reason})", advice)
        if position.pairs - position.known > _SLOW_PYTHON_PAIRS:
            message = f"the python backend ({chosen.reason}) may need minutes for this many pairs"
            warnings.warn(message, PyprobeWarning, stacklevel=3)
    count, pairs = kernels_of(chosen.name).memory_deals, hidden_pairs(position)
    return _Deals(count(pairs, position.known, threads, progress, vector_level()), chosen)
