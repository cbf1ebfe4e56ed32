"""`slots.analyze`."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from pyprobe.backends.selector import select
from pyprobe.display import notebook, picture, view
from pyprobe.exact import shown
from pyprobe.files import PathLike
from pyprobe.progress import Progress, portion
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.figures.other_bets import with_uncounted_spins
from pyprobe.slots.figures.solved_round import SolvedRound
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.model.rules import Rules
from pyprobe.slots.round.lowering import is_plain, is_slow_to_solve, label_of, spins_of
from pyprobe.slots.round.outcomes import refuse_endless
from pyprobe.slots.round.ranges import to_float
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.run.notice import Notice
from pyprobe.slots.spin.counts import TooManyWinsError
from pyprobe.slots.spin.methods import keeps_steps
from pyprobe.slots.spin.request import PLAIN

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from matplotlib.figure import Figure

    from pyprobe.slots.figures.simulated import SimulatedFigures

# Stop combinations past which a count can take far longer than the means of its spins.
_LONG_MERGE = 10**10
_LONG_SCAN = {"cpp": 10**7, "cython": 10**6, "python": 10**3}

_COUNTS_SHARE = 0.25  # Of the progress, where the round is slow to solve too.
_ROUND_CHOICES = "You can go on, lower max_spins, or simulate."

_SAMPLE_ROUNDS = 30_000_000
_SAMPLE_ROUNDS_IN_PYTHON = 10_000


class Analysis(Figures):
    """The exact figures of a slot game, as `analyze` returns them.

    A round is one paid spin with all that follows from it. Each figure is a `Fraction` unless it
    says otherwise, and is computed when first asked.
    """

    def plot(
        self,
        path: PathLike | None = None,
        *,
        confidence: float | None = None,
        z: float | None = None,
    ) -> Figure:
        """The RTP by symbol, the odds of each size of win and the confidence funnel, as one figure.

        `path` saves it too, as PNG, SVG or PDF.
        """
        figure = view("slots.plots:overview")(self, confidence=confidence, z=z)
        return picture(figure, path, self.game._inputs)

    def _simulate(self, rules: Rules, progress: Progress | None) -> SimulatedFigures:
        from pyprobe.slots.api.simulation import simulate

        game = copy(self.game)
        vars(game)["_rules"] = rules
        # One seed, so that a game's figures are the same each time.
        backend = select(None).name
        rounds = _SAMPLE_ROUNDS if backend == "cpp" else _SAMPLE_ROUNDS_IN_PYTHON
        threads = self._options.threads
        return simulate(game, rounds=rounds, seed=0, threads=threads, progress=progress)

    def _repr_html_(self) -> str:
        return notebook("slots.analysis:analysis_blocks", self)

    def __repr__(self) -> str:
        before = "" if self.game._rules.max_win is None else " before max_win"
        return f"<Analysis of {shown(self.game.name)}, RTP {to_float(self.rtp):.6%}{before}>"


def analyze(
    game: Game,
    *,
    backend: str | None = None,
    threads: int | None = None,
    method: str | None = None,
    memory_mb: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
) -> Analysis:
    """Count every stop combination of a game, and give its exact figures.

    No option changes the result. `backend` is "cpp", "cython" or "python", and `method` is
    "merge" or "scan"; by default, the fastest that applies. `threads` is all cores by default, and
    `memory_mb` is the merge's budget. `progress` is called with the share done. An `executor` runs
    the count in parts, and a `checkpoint` file keeps the finished ones.

    >>> coins = Game.from_dict({"reels": ["H T", "H T"], "pays": {"H": {2: 3}}})
    >>> analyze(coins).rtp
    Fraction(3, 4)
    """
    game = to_game(game, "analyze")
    options = RunOptions(backend=backend, threads=threads, method=method, memory_mb=memory_mb)
    rules = counted = game._rules
    if len(rules.modes) > 1:
        _refuse_endless_early(rules, options)
    now = options
    if progress is not None or executor is not None or checkpoint is not None:
        # These do not outlive the call, so what the other bets need is counted now.
        now = replace(options, progress=progress, executor=executor, checkpoint=checkpoint)
        counted = with_uncounted_spins(game)
    counter = SpinCounter("" if checkpoint is None else game.hash, now, counted)
    wanted = [
        (spin, PLAIN, label_of(counted, place))
        for place, spin in spins_of(counted)
        if is_plain(counted, place[0])
    ]
    is_quick = not is_slow_to_solve(rules)
    share = 1.0 if is_quick else _COUNTS_SHARE * bool(wanted)
    with suppress(TooManyWinsError):  # The round then takes such a spin by its moments.
        counter.count_all(wanted, portion(progress, 0, share))
    watch = None if is_quick else portion(progress, share, 1 - share)
    # States are found only by visiting them, so their progress foretells no time.
    if not is_quick and all(is_plain(rules, name) for name in rules.modes):
        notice = Notice(select(backend), "solving this game's round", _ROUND_CHOICES)
        watch = notice.watching(watch)
    solved = SolvedRound(rules, counter, progress=watch)
    if progress is not None and not is_quick:
        progress(1.0)
    if now is not options:
        solved.counter = counter = counter.later()
    return Analysis(game, counter, options, solved)


def _refuse_endless_early(rules: Rules, options: RunOptions) -> None:
    """Before a long count, look for free spins that do not end, as far as means can tell."""
    backend = select(options.backend).name
    spins = dict(spins_of(rules))
    merges = backend == "cpp" and options.method != "scan"
    if any(
        spin.combinations
        > (_LONG_MERGE if merges and not keeps_steps(spin) else _LONG_SCAN[backend])
        for spin in spins.values()
    ):
        refuse_endless(rules)
