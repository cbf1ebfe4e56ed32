"""How long an exact count would take, without making it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pyprobe.progress import Progress
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.model.rules import Rules, Spin
from pyprobe.slots.round.lowering import (
    Lowering,
    Outcomes,
    Place,
    is_slow_to_solve,
    label_of,
    spins_of,
)
from pyprobe.slots.round.outcomes import counted_outcomes
from pyprobe.slots.round.solver import Solution
from pyprobe.slots.run import kernels
from pyprobe.slots.run.counting import SpinCounter, bare_spin, overall
from pyprobe.slots.run.notice import duration_text
from pyprobe.slots.run.options import RunOptions, Settings
from pyprobe.slots.run.pace import CutShortError, Pace
from pyprobe.slots.run.scan_timing import scans_seconds
from pyprobe.slots.spin.counts import whole_box
from pyprobe.slots.spin.methods import is_independent_cascade
from pyprobe.slots.spin.request import PLAIN, Request

WATCH_SECONDS = 15.0
_LONG_RUN_WATCH_SECONDS = 4.0  # Progress comes in uneven steps, which a shorter trial would show.
_TRIAL_SECONDS = 5.0
_FIGURES_FACTOR = 2.5  # With long fractions, a report's figures take longer than the solving.


@dataclass(frozen=True, slots=True)
class TimeEstimate:
    """An estimate of the time that `analyze` would take on this machine.

    `seconds` is the estimate; expect it to be out by up to a factor of about 1.5. `at_least` is
    true where a trial showed too little progress to judge, so that `seconds` is only a lower
    bound. `backend`, `method` and `threads` say what would run, and `combinations` is the number
    of stop combinations that it would cover.
    """

    seconds: float
    at_least: bool
    backend: str
    method: str
    threads: int
    combinations: int

    def __str__(self) -> str:
        text = duration_text(self.seconds)
        return f"{text.replace('about', 'more than') if self.at_least else text} (an estimate)"


class _Trial(NamedTuple):
    seconds: float
    at_least: bool = False


def estimate_time(
    game: Game,
    *,
    backend: str | None = None,
    threads: int | None = None,
    method: str | None = None,
    memory_mb: int | None = None,
) -> TimeEstimate:
    """Estimate how long `analyze` would take with these options, from a short trial.

    The trial of a scan takes about a second, that of a merge a few, and that of a game
    with state up to 15 more.
    """
    game = to_game(game, "estimate_time")
    options = RunOptions(backend=backend, threads=threads, method=method, memory_mb=memory_mb)
    settings = options.settings()
    labels: dict[tuple[Spin, Request], str] = {}
    for place, spin in spins_of(game._rules):
        labels.setdefault((bare_spin(spin), _likely_request(spin)), label_of(game._rules, place))
    subjects = [kernels.prepare(spin, label, request) for (spin, request), label in labels.items()]
    trials: list[_Trial] = []
    scans, untried = [], 0
    methods = set()
    clock = Pace()
    for subject in subjects:
        if trials and clock.elapsed > _TRIAL_SECONDS:
            if kernels.method_for(subject, settings) in ("merge", "tumble"):
                methods.add(kernels.merge_method(subject))
                untried += 1
                continue
        elif trial := _try_merge(subject, settings):
            methods.add(kernels.merge_method(subject))
            trials.append(trial)
            continue
        methods.add(kernels.scan_method(subject, settings))
        scans.append(subject)
    seconds = scans_seconds(scans, settings) if scans else 0.0
    if trials:
        seconds += sum(trial.seconds for trial in trials) * (1 + untried / len(trials))
    # A trial of the round needs the counts. Where they take long, they decide the estimate.
    tries = seconds < _TRIAL_SECONDS and is_slow_to_solve(game._rules)
    solving = _try_round(game._rules, options) if tries else _Trial(0.0)
    return TimeEstimate(
        max(seconds, solving.seconds),  # The trial of the round makes the counts again.
        any(trial.at_least for trial in (*trials, solving)),
        settings.backend.name,
        overall(methods),
        1 if settings.backend.name == "python" else settings.threads,
        sum(subject.spin.combinations for subject in subjects),
    )


def _likely_request(spin: Spin) -> Request:
    """A count is slower if it must tell apart the numbers of the symbols that its events read."""
    if is_independent_cascade(spin):
        return PLAIN
    formulas = (formula for event in spin.events for formula in event.formulas)
    read = (each for formula in formulas for each in formula.readings)
    counts = (replace(each, kind="count") for each in read if each.kind in ("count", "total"))
    return Request(readings=tuple(dict.fromkeys(counts)))


def _watching(pace: Pace) -> Progress:
    """A callback that ends a trial as soon as it can tell how long the whole would take."""

    def watch(done: float) -> None:
        left = pace.seconds_left(done)
        if left is not None and pace.elapsed > min(_LONG_RUN_WATCH_SECONDS, left):
            raise CutShortError(pace.elapsed + left)
        if pace.elapsed > WATCH_SECONDS:
            raise CutShortError(pace.elapsed / (done or 1), at_least=not done)

    return watch


def _try_round(rules: Rules, options: RunOptions) -> _Trial:
    """Watch the lowering of the states, and then the lengths of capped features."""
    from pyprobe.slots.round.state.features import States

    counter, pace = SpinCounter("", options), Pace()

    def outcomes(place: Place) -> Outcomes:
        spin = rules.modes[place[0]].variants[place[1]].spin
        return counted_outcomes(counter(spin, PLAIN, label_of(rules, place)))

    def watch(_: float) -> None:
        # The number of states is not known until all are found, so progress foretells nothing.
        if pace.elapsed > WATCH_SECONDS:
            raise CutShortError(pace.elapsed)

    try:
        graph = Lowering(rules, outcomes, lambda low: States(low, counter, watch)).graph()
    except CutShortError as cut:
        return _Trial(cut.seconds, at_least=True)
    lowered, pace = pace.elapsed, Pace()
    try:
        Solution(graph, _watching(pace))
    except CutShortError as cut:
        return _Trial(lowered + _FIGURES_FACTOR * cut.seconds, cut.at_least)
    return _Trial(lowered + _FIGURES_FACTOR * pace.elapsed)


def _try_merge(subject: kernels.Countable, settings: Settings) -> _Trial | None:
    """A merge's time does not follow from its cycle, so watch its first seconds."""
    pace = Pace()
    try:
        counts = kernels.merge(subject, whole_box(subject.spin), settings, _watching(pace))
    except CutShortError as cut:
        return _Trial(cut.seconds, cut.at_least)
    return None if counts is None else _Trial(pace.elapsed)
