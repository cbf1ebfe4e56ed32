"""Playing a number of rounds, or as many as a precision needs."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from time import perf_counter
from typing import NamedTuple

from pyprobe.backends.round_tables import BLOCK_ROUNDS
from pyprobe.backends.selector import Backend
from pyprobe.errors import BackendError, PyprobeWarning
from pyprobe.progress import Progress, portion
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.notice import Notice
from pyprobe.slots.run.simulator.cycles import Cycles, find_cycles
from pyprobe.slots.run.simulator.plan import make_plan
from pyprobe.slots.run.simulator.precision import (
    GROWTH,
    MARGIN,
    MAX_ROUNDS,
    PATIENCE,
    refuse_too_many,
    while_growing,
)
from pyprobe.slots.run.simulator.rounds_job import KIND, RoundsJob
from pyprobe.slots.run.simulator.totals import Totals, add_totals
from pyprobe.stats.generator import choose_seed

_FIRST_LOOK = 16 * BLOCK_ROUNDS
_SECONDS_TO_TIME = 0.5
_CHOICES = (
    "You can go on (--checkpoint or checkpoint= keeps what is done), ask for fewer rounds or "
    "less precision, or use a cluster (--scheduler or executor=)."
)


class Look(NamedTuple):
    """What the rounds so far say of the RTP after any `max_win`."""

    margin: float | None
    """How far its interval reaches to each side; None while all rounds were alike."""
    settled: bool


class Runner:
    def __init__(self, game: Game, seed: int | None, options: RunOptions) -> None:
        self._game = game
        self._options = options
        self._settings = options.settings()
        self._plan = make_plan(game._rules)
        self.seed = choose_seed(self._saved_seed() if seed is None else seed)
        name, reason = backend = self._settings.backend
        if name == "cython":
            backend = Backend("python", f"cython ({reason}) has no simulator")
        self.backend = backend
        if name != "cpp" and options.backend != "python":
            warnings.warn(
                f"simulating on the Python reference, which is over 1,000 times slower than "
                f"the C++ core: the backend is {name} ({reason})",
                PyprobeWarning,
                stacklevel=3,
            )
        self._notice = Notice(backend, "this simulation", _CHOICES)
        if game._rules.modes[BASE].counters:
            self._plan = self._plan._replace(cycles=self._cycles())

    def play(self, rounds: range) -> Totals:
        return self._play(rounds, self._options.progress)

    def play_until(
        self, precision: float, most: int | None, look: Callable[[Totals], Look]
    ) -> Totals:
        """Each look at the result falls on a number of rounds that only earlier rounds decide."""
        limit, show = most or MAX_ROUNDS, while_growing(self._options.progress)
        done = min(_FIRST_LOOK, limit)
        totals = self._play(range(done), portion(show, 0, 0))
        while done < limit:
            margin, settled = look(totals)
            needed = GROWTH * done
            if margin is not None:
                ratio = min(margin / precision, MAX_ROUNDS)
                if ratio <= 1 and (settled or done >= PATIENCE):
                    return totals
                needed = max(ceil(done * ratio**2 * MARGIN), 0 if settled else 2 * done)
            elif done >= PATIENCE:
                break
            if most is None:
                refuse_too_many(needed, "rounds", f"a precision of {precision:g}")
            needed = min(needed + -needed % BLOCK_ROUNDS, limit)
            end = min(needed, GROWTH * done)
            progress = portion(show, done / needed, (end - done) / needed)
            began = perf_counter()
            totals = add_totals([totals, self._play(range(done, end), progress)])
            if (seconds := perf_counter() - began) > _SECONDS_TO_TIME:
                self._notice.expect(seconds * (needed - end) / (end - done))
            done = end
        return totals

    def _cycles(self) -> Cycles:
        from pyprobe.slots.run.simulator import by_reference, native

        trace = (native if self.backend.name == "cpp" else by_reference).trace_counters
        cycles = find_cycles(partial(trace, self._plan, self.seed))
        if cycles.home is None:
            warnings.warn(
                "the top-level counters do not come back to the same values, so each "
                f"{BLOCK_ROUNDS:,} rounds are those of a new player who has already played "
                f"{cycles.warm_up:,}. The figures are those of the long run only if the counters "
                "forget their first values within so many rounds",
                PyprobeWarning,
                stacklevel=4,
            )
        return cycles

    def _play(self, rounds: range, progress: Progress | None) -> Totals:
        notice = self._notice
        job = RoundsJob(self._plan, self.seed, rounds, self.backend.name == "cpp")
        if not self._options.splits:
            return job.run((rounds,), self._settings.threads, notice.watching(progress))
        from pyprobe.slots.run.parts import run_jobs

        options = replace(self._options, progress=progress)
        (totals,) = run_jobs([job], self._game.hash, options, notice)
        if totals.rounds < len(rounds) or (totals.rounds > len(rounds) and not totals.cycles):
            saved = f"; {options.checkpoint} is damaged" if options.checkpoint else ""
            raise BackendError(f"the parts of the simulation do not make its rounds{saved}")
        return totals

    def _saved_seed(self) -> int | None:
        """A run that was given no seed goes on with the checkpoint's."""
        if self._options.checkpoint is None:
            return None
        from pyprobe.slots.run.checkpoint import Checkpoint

        names = Checkpoint(self._options.checkpoint, self._game.hash).names()
        return next((name.get("seed") for name in names[::-1] if name.get("kind") == KIND), None)
