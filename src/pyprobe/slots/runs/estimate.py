"""How long an exact count would take, without making it."""

from dataclasses import dataclass

from pyprobe.slots.counts import whole_box
from pyprobe.slots.model import Rules
from pyprobe.slots.runs import kernels
from pyprobe.slots.runs.counting import distinct_spins, overall
from pyprobe.slots.runs.notice import duration_text
from pyprobe.slots.runs.options import RunOptions, Settings
from pyprobe.slots.runs.pace import Pace
from pyprobe.slots.runs.sampling import scans_seconds

WATCH_SECONDS = 15.0
_TRIAL_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class TimeEstimate:
    """An estimate of the time that `analyze` would take on this machine.

    `seconds` is the estimate; expect it to be out by up to a factor of about two. `at_least` is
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


class _SeenEnoughError(Exception):
    def __init__(self, seconds: float, at_least: bool) -> None:
        self.estimate = seconds, at_least


def estimate_rules(rules: Rules, options: RunOptions) -> TimeEstimate:
    settings = options.settings()
    subjects = [spin.subject for spin in distinct_spins(rules)]
    methods = [kernels.method_for(subject, settings) for subject in subjects]
    merges = [item for item, method in zip(subjects, methods, strict=True) if method == "merge"]
    scans = [item for item, method in zip(subjects, methods, strict=True) if method == "scan"]
    seconds = scans_seconds(scans, settings) if scans else 0.0
    clock = Pace()
    trials = []
    for subject in merges:
        trials.append(_try_merge(subject, settings))
        if clock.elapsed > _TRIAL_SECONDS:
            break
    if trials:
        seconds += sum(taken for taken, _ in trials) * len(merges) / len(trials)
    return TimeEstimate(
        seconds,
        any(at_least for _, at_least in trials),
        settings.backend.name,
        overall(methods),
        1 if settings.backend.name == "python" else settings.threads,
        sum(subject.spin.combinations for subject in subjects),
    )


def _try_merge(subject: kernels.Countable, settings: Settings) -> tuple[float, bool]:
    """A merge's time does not follow from its cycle, so watch its first seconds."""
    pace = Pace()

    def watch(done: float) -> None:
        if (left := pace.seconds_left(done)) is not None:
            raise _SeenEnoughError(pace.elapsed + left, at_least=False)
        if pace.elapsed > WATCH_SECONDS:
            raise _SeenEnoughError(pace.elapsed / (done or 1), at_least=not done)

    try:
        kernels.merge(subject, whole_box(subject.spin), settings, watch)
    except _SeenEnoughError as seen:
        return seen.estimate
    return pace.elapsed, False
