"""One run of the tuner, from a game and its brief to the best design that was judged."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from pyprobe.backends.tuning_tables import Design
from pyprobe.errors import LimitError, PyprobeWarning
from pyprobe.progress import Progress
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.figures.simulated import SimulatedFigures
from pyprobe.slots.game import Game
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.fewest_changes import FewestChanges
from pyprobe.slots.tuning.judge import Judge, SimulatingJudge, Trial, needs_simulation
from pyprobe.slots.tuning.obstacles import rules_in_the_way
from pyprobe.slots.tuning.search import ANY_CHANGES, Search, arranged

_MOST_SAMPLES = 12


class TunerSettings(NamedTuple):
    seed: int
    seconds: float
    simulate: bool | None
    most_rounds: int
    threads: int
    fewest_changes: bool = False
    progress: Progress | None = None


class _OutOfTimeError(Exception):
    pass


class Tuner:
    """`analyze` and `simulate` are the public calls, with a callback for their progress."""

    def __init__(
        self,
        space: DesignSpace,
        settings: TunerSettings,
        analyze: Callable[[Game, Progress], Figures],
        simulate: Callable[[Game, int, int, Progress], SimulatedFigures],
    ) -> None:
        self._space, self._settings = space, settings
        self._started = monotonic()
        self._done = 0.0
        self._analyze, self._simulate = analyze, simulate
        self._judge: Judge | None = None
        self._best: Callable[[], Trial] | None = None
        self._fewest: FewestChanges | None = None
        self._searcher: Search | None = None
        self.timed_out = False
        self.in_the_way: tuple[str, ...] = ()

    @property
    def trials(self) -> int:
        return self._judge.trials if self._judge else 0

    @property
    def least_changes(self) -> int | None:
        """The fewest changes that are not ruled out, where the fewest were sought."""
        return self._fewest.least if self._fewest else 0 if self._settings.fewest_changes else None

    def run(self) -> Trial:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", PyprobeWarning)  # Only the last game's matter.
                self._search(arranged(self._space, self._settings.seed, self._pulse))
        except _OutOfTimeError:
            self.timed_out = True
        if self._best is None:
            raise LimitError(
                f"the time limit of {self._settings.seconds:g} s ran out before the game's figures "
                "were known once; allow more time, or tune by simulation"
            )
        best = self._best()
        if self._searcher is not None and not best.check:
            self.in_the_way = tuple(rules_in_the_way(self._searcher, best, self._settings.seed))
        return best

    def _search(self, design: Design) -> None:
        simulate = self._settings.simulate
        judge = self._judge = Judge(self._space, lambda game: self._analyze(game, self._wait))
        if simulate is None and needs_simulation(judge.game_of(design)._rules):
            simulate = True
        if not simulate:
            try:
                start = judge(design)
            except LimitError:
                if simulate is False:
                    raise
            else:
                return self._count(judge, start)
        return self._sample(design)

    def _count(self, judge: Judge, start: Trial) -> None:
        self._best = lambda: start
        may_take_fewer = self._settings.fewest_changes and start.design != self._space.given
        if judge.is_on_target(start) and not may_take_fewer:
            return
        search = self._searcher = Search(judge, start, self._settings.seed, self._pulse)
        self._best = lambda: search.nearest
        if self._settings.fewest_changes:
            self._fewest = FewestChanges(search, start)
            self._fewest.run()
        else:
            search.approach(start)

    def _sample(self, design: Design) -> None:
        """Tune on one sample, and judge the outcome on the next, which it cannot have fitted."""
        judge = self._judge = SimulatingJudge(
            self._space,
            lambda game, rounds, seed: self._simulate(game, rounds, seed, self._wait),
            self._settings.seed,
            self._settings.most_rounds,
        )
        fresh = judge(design)
        self._best = lambda: fresh
        search = self._searcher = Search(judge, fresh, self._settings.seed, self._pulse)
        for _ in range(_MOST_SAMPLES):
            if all(target.passed for target in fresh.check.targets):
                return
            if judge.is_on_target(fresh) and not judge.can_decide(fresh):
                return
            search.nearest = fresh
            found = search.approach(fresh, ANY_CHANGES if self._settings.fewest_changes else None)
            judge.next_sample(fresh)
            fresh = judge(search.nearest.design)
            if not found:
                return

    def _pulse(self, done: float) -> None:
        if (spent := (monotonic() - self._started) / self._settings.seconds) > 1:
            raise _OutOfTimeError
        self._done = max(self._done, done, spent)
        if self._settings.progress is not None:
            self._settings.progress(self._done)

    def _wait(self, _: float) -> None:
        self._pulse(0)
