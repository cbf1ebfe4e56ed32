"""`slots.tune` and `slots.versions`."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING

from pyprobe.backends.selector import thread_count, why_missing
from pyprobe.display import notebook
from pyprobe.errors import BackendError, InputError, PyprobeWarning, naming
from pyprobe.exact import Exact, shown, to_exact, to_whole
from pyprobe.progress import Progress, portion
from pyprobe.slots.api.analysis import Analysis, analyze
from pyprobe.slots.api.simulation import Simulation
from pyprobe.slots.api.simulation import simulate as simulate_game
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.run.simulator.precision import MAX_ROUNDS
from pyprobe.slots.tuning.brief import Brief, Target
from pyprobe.slots.tuning.brief_keys import BriefSource, read_brief, read_share
from pyprobe.slots.tuning.checking import BriefCheck, check_result
from pyprobe.slots.tuning.contradictions import refuse_contradictions
from pyprobe.slots.tuning.design_space import DesignSpace, PayChange, StopChange
from pyprobe.stats.base import Number
from pyprobe.stats.generator import choose_seed

if TYPE_CHECKING:
    from pyprobe.slots.tuning.tuner import TunerSettings

DEFAULT_TIME_LIMIT = 60
DEFAULT_MOST_ROUNDS = 100_000_000
DEFAULT_TOLERANCE = Fraction(2, 10_000)
MAX_VERSIONS = 100


class NotMetWarning(PyprobeWarning):
    """The command line says as much in its report."""


@dataclass(frozen=True, repr=False)
class Tuned:
    """What `tune` found. It is true if the game meets the brief, and else holds the nearest."""

    game: Game
    analysis: Analysis | None
    """The exact figures that confirm it. None if the game was tuned by simulation."""
    simulation: Simulation | None
    """In that case, rounds that the search never saw."""
    check: BriefCheck
    changes: tuple[StopChange, ...]
    pay_changes: tuple[PayChange, ...]
    least_changes: int | None
    """Where the fewest were sought: it is proven that no game with fewer meets the brief."""
    in_the_way: tuple[str, ...]
    """Where the brief is not met, the rules whose removal is forecast to bring it nearer."""
    seed: int
    trials: int
    """The games that were analyzed or simulated on the way."""
    timed_out: bool
    """Whether the time limit ended the search. Only then can the machine's speed change it."""

    @property
    def met(self) -> bool:
        """Whether the game meets the whole brief."""
        return self.check.passed

    @property
    def proven_least(self) -> bool:
        """Whether the brief is met, and no game with fewer changes can meet it."""
        return self.met and self.least_changes == len(self.changes) + len(self.pay_changes)

    def __bool__(self) -> bool:
        return self.met

    def _repr_html_(self) -> str:
        return notebook("slots.tuned:tuned_blocks", self)

    def __repr__(self) -> str:
        verdict = "brief met" if self.met else f"brief NOT met ({', '.join(self.check.missed)})"
        basis = "" if self.simulation is None else ", by estimates"
        changes = f"{len(self.changes):,} change{'s' * (len(self.changes) != 1)}"
        return f"<Tuned {shown(self.game.name)}: {verdict}{basis}, {changes}>"


def tune(
    game: Game,
    brief: BriefSource,
    *,
    seed: int | None = None,
    fewest_changes: bool = False,
    time_limit: Number | None = DEFAULT_TIME_LIMIT,
    simulate: bool | None = None,
    rounds: int = DEFAULT_MOST_ROUNDS,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Tuned:
    """Find strips that meet a brief, which is a dict or the path of a TOML or JSON file.

    A `seed` gives the same game at any number of `threads`. `time_limit` is in seconds, or None.
    A game that is too large to count is simulated, with at most `rounds` at a time; `simulate`
    forces either way. Where the brief is not met, the result is false, holds the nearest game,
    and comes with a warning. A brief that contradicts itself raises `InputError`.
    """
    game = to_game(game, "tune")
    settings = _settings(seed, time_limit, simulate, rounds, threads)
    return _tuned(
        game,
        read_brief(brief, game),
        settings._replace(fewest_changes=bool(fewest_changes), progress=progress),
    )


def versions(
    game: Game,
    rtps: Iterable[Number],
    brief: BriefSource | None = None,
    *,
    tolerance: Number | None = None,
    chain: bool = False,
    seed: int | None = None,
    time_limit: Number | None = DEFAULT_TIME_LIMIT,
    simulate: bool | None = None,
    rounds: int = DEFAULT_MOST_ROUNDS,
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[Tuned, ...]:
    """For each RTP (0.94 or "94%"), the game with the fewest changes that keeps the brief.

    The RTP may be off by `tolerance`: by default as far as the brief lets its own be, or else by
    0.02 points. With `chain`, each version is built on the one before. The other options are
    those of `tune`, and the time limit is for each version.
    """
    game = to_game(game, "versions")
    settings = _settings(seed, time_limit, simulate, rounds, threads)
    briefs = _version_briefs(game, rtps, brief, tolerance)
    found: list[Tuned] = []
    for place, own in enumerate(briefs):
        start = next((v.game for v in reversed(found) if v.met), game) if chain else game
        rtp = Fraction(own.targets[0].low + own.targets[0].high, 2)
        with warnings.catch_warnings(action="ignore", category=PyprobeWarning):
            start = start.replace(name=f"{game.name[:150]} {percent_name(100 * rtp)}%")
        share = portion(progress, place / len(briefs), 1 / len(briefs))
        found.append(_tuned(start, own, settings._replace(fewest_changes=True, progress=share)))
    return tuple(found)


def percent_name(percent: Exact) -> str:
    """As the name of a version and of its file give its RTP."""
    return f"{float(percent):.10g}"


def _version_briefs(
    game: Game, rtps: Iterable[Number], source: BriefSource | None, tolerance: Number | None
) -> list[Brief]:
    brief = Brief() if source is None else read_brief(source, game)
    if isinstance(rtps, str) or not isinstance(rtps, Iterable):
        raise InputError(f'rtps must be a list, such as ["94%", "92%"], not {shown(rtps)}')
    middles = [read_share(rtp, "an RTP") for rtp in rtps]
    to_whole(len(middles), "the number of RTPs", 1, MAX_VERSIONS)
    half: Exact = DEFAULT_TOLERANCE
    if tolerance is not None:
        half = read_share(tolerance, "tolerance", 1)
    elif own := brief.target("rtp"):
        half = Fraction(own.high - own.low, 2)
    others = tuple(target for target in brief.targets if target.kind != "rtp")
    briefs = [
        replace(brief, targets=(Target("rtp", "", middle - half, middle + half), *others))
        for middle in middles
    ]
    for middle, each in zip(middles, briefs, strict=True):
        with naming(f"the brief at an RTP of {float(middle):.2%}"):
            refuse_contradictions(each, game._rules.max_win)
    return briefs


def _settings(
    seed: int | None, limit: Number | None, simulate: object, rounds: int, threads: int | None
) -> TunerSettings:
    if reason := why_missing("cpp"):
        raise BackendError(f"tuning needs the C++ core, which is missing, as {reason}")
    from pyprobe.slots.tuning.tuner import TunerSettings

    seconds = inf if limit is None else float(min(to_exact(limit, "time_limit"), 10**9))
    if seconds <= 0:
        raise InputError(f"time_limit must be above 0, not {shown(limit)}")
    if simulate is not None and not isinstance(simulate, bool):
        raise InputError(f"simulate must be True, False or None, not {shown(simulate)}")
    rounds = to_whole(rounds, "rounds", 1, MAX_ROUNDS)
    return TunerSettings(choose_seed(seed), seconds, simulate, rounds, thread_count(threads))


def _tuned(game: Game, brief: Brief, settings: TunerSettings) -> Tuned:
    from pyprobe.slots.tuning.tuner import Tuner

    seed, threads, progress = settings.seed, settings.threads, settings.progress
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function, not {shown(progress)}")

    def count(each: Game, watch: Progress | None) -> Analysis:
        return analyze(each, threads=threads, progress=watch)

    def play(each: Game, rounds: int, sample: int, watch: Progress | None) -> Simulation:
        return simulate_game(each, rounds=rounds, seed=sample, threads=threads, progress=watch)

    space = DesignSpace(game, brief, seed, keeps_lengths=settings.fewest_changes)
    tuner = Tuner(space, settings, count, play)
    best = tuner.run()
    design, result, check = best.design, best.result, best.check
    whole = game.replace(**space.keys_of(design))  # This gives the warnings of the final game.
    if game.bets:  # The search left them out.
        if isinstance(result, Simulation):
            result = play(whole, result.rounds, result.seed, None)
        else:
            result = count(whole, None)
        check = check_result(result, brief)
    if progress is not None:
        progress(1.0)
    if not check:
        message = (
            f"the brief is not met ({', '.join(check.missed)}); this is the nearest game found"
        )
        warnings.warn(message, NotMetWarning, stacklevel=3)
    return Tuned(
        result.game,
        result if isinstance(result, Analysis) else None,
        result if isinstance(result, Simulation) else None,
        check,
        tuple(space.stop_changes(design)),
        tuple(space.pay_changes(design)),
        tuner.least_changes,
        tuner.in_the_way,
        seed,
        tuner.trials,
        tuner.timed_out,
    )
