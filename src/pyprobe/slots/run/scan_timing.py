"""Timing a scan from short samples of it."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from random import Random
from statistics import fmean
from time import perf_counter

from pyprobe.slots.model.rules import Reel
from pyprobe.slots.run import kernels
from pyprobe.slots.run.boxes import size, take
from pyprobe.slots.run.options import Settings
from pyprobe.slots.run.pace import CutShortError
from pyprobe.slots.spin.counts import Box, whole_box
from pyprobe.slots.spin.translation import Translation

_TIMED_SPINS = 3
_SAMPLE_SECONDS = 0.09  # Two of the C++ core's reports of progress.
_TRIAL_SECONDS = 1.0
# Steps of this share of a circle spread evenly round it, however many are taken.
_GOLDEN_STEP = 0.618034


def scans_seconds(subjects: Sequence[kernels.Countable], settings: Settings) -> float:
    """An estimate of the time to scan these spins. Of many, only the largest few are timed."""
    timed = nlargest(_TIMED_SPINS, subjects, key=lambda subject: subject.spin.combinations)
    seconds = sum(_scan_seconds(subject, settings) for subject in timed)
    combinations = sum(subject.spin.combinations for subject in subjects)
    return seconds * (combinations / sum(subject.spin.combinations for subject in timed))


def _scan_seconds(subject: kernels.Countable, settings: Settings) -> float:
    """Start the scan at several places, since some stops cost far more than others."""
    random, start = Random(0), perf_counter()
    first, *others = subject.spin.strips
    samples: list[float] = []
    while not samples or perf_counter() - start < min(_TRIAL_SECONDS, fmean(samples)):
        strips = [_turned(first, len(samples) * _GOLDEN_STEP % 1)]
        strips += [_turned(reel, random.random()) for reel in others]
        turned = kernels.prepare(subject.spin.with_strips(strips), subject.label, subject.request)
        samples.append(_sample(turned, settings))
    return fmean(samples)


def _turned(reel: Reel, place: float) -> Reel:
    """The same reel, begun at this share of its columns. A kernel goes by height, then by stop."""
    drawn = [stop for stop, weight in enumerate(reel.weights) if weight]
    height, index = divmod(int(place * len(reel.heights) * len(drawn)), len(drawn))
    stop = drawn[index]
    return replace(
        reel,
        symbols=reel.symbols[stop:] + reel.symbols[:stop],
        weights=reel.weights[stop:] + reel.weights[:stop],
        heights=reel.heights[height:] + reel.heights[:height],
    )


def _sample(subject: kernels.Countable, settings: Settings) -> float:
    """The whole cycle is begun, as a kernel's set-up and its way of counting depend on the size."""
    whole, translation = whole_box(subject.spin), subject.translation
    if not (isinstance(translation, Translation) and translation.draws_in_falling):
        return _seconds_for(subject, whole, settings)
    # Such a spin is counted several times over, and the first count tells little of the last.
    box = take(whole, 1, range(len(whole)))[0]
    while (seconds := _seconds_for(subject, box, settings)) < _SAMPLE_SECONDS / 3 and box != whole:
        box = take(whole, 3 * size(box), range(len(whole)))[0]
    return seconds * size(whole) / size(box)


def _seconds_for(subject: kernels.Countable, box: Box, settings: Settings) -> float:
    """The time that a box takes or, by its pace once it is set up, would take."""
    start = perf_counter()
    since = earlier = 0.0

    def watch(done: float) -> None:
        nonlocal since, earlier
        now = perf_counter()
        if not earlier:
            since, earlier = now, done
        elif now - since > _SAMPLE_SECONDS and done > earlier:
            raise CutShortError(now - start + (1 - done) * (now - since) / (done - earlier))

    try:
        kernels.scan(subject, box, settings, watch)
    except CutShortError as sample:
        return sample.seconds
    return perf_counter() - start
