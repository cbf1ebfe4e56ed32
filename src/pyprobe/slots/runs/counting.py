"""Counting every spin of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple

from pyprobe.backends.selector import BackendName
from pyprobe.errors import BackendError
from pyprobe.progress import Progress, portion
from pyprobe.slots.counts import SpinCounts, whole_box
from pyprobe.slots.model import BASE, Rules, Spin
from pyprobe.slots.runs import kernels
from pyprobe.slots.runs.notice import EXACT_CHOICES, Notice
from pyprobe.slots.runs.options import Method, RunOptions, Settings

Place = tuple[str, int]
"""A mode, and the index of one of its variants."""

# A scan of fewer stop combinations is not worth timing first.
_QUICK_SCAN = {"cpp": 2 * 10**8, "cython": 10**7, "python": 10**4}

_counted_fields = attrgetter(*(field.name for field in fields(Spin) if field.name != "multiplier"))


@dataclass(frozen=True, slots=True)
class Run:
    counts: Mapping[Place, SpinCounts]
    backend: BackendName
    backend_reason: str
    method: Method | Literal["mixed"]
    """Mixed where some spins were merged and others scanned."""


class Distinct(NamedTuple):
    """One count, and all the spins that share it."""

    subject: kernels.Countable
    places: list[Place]


def count_rules(rules: Rules, game_hash: str, options: RunOptions) -> Run:
    """Count each variant of each mode. The hash serves only to tie a checkpoint to its game."""
    settings = options.settings()
    spins = distinct_spins(rules)
    notice = Notice(settings.backend, "counting this game exactly", EXACT_CHOICES)
    if options.splits:
        counted = _count_in_parts(spins, game_hash, options, notice)
    else:
        counted = _count_whole(spins, settings, options.progress, notice)
    counts = {
        place: result
        for spin, (result, _) in zip(spins, counted, strict=True)
        for place in spin.places
    }
    return Run(counts, *settings.backend, overall([method for _, method in counted]))


def distinct_spins(rules: Rules) -> list[Distinct]:
    """The spins that differ in more than their multiplier, each checked against the limits."""
    keys: list[object] = []
    spins: list[Distinct] = []
    for name, mode in rules.modes.items():
        for index, (_, spin) in enumerate(mode.variants):
            # Mappings compare equal in any order, but the order of these two settles ties.
            key = _counted_fields(spin), tuple(spin.pays), tuple(spin.wilds)
            if key in keys:
                spins[keys.index(key)].places.append((name, index))
                continue
            label = "the paid spin" if name == BASE else f"mode {name!r}"
            if len(mode.variants) > 1:
                label = f"variant {index + 1} of {label}"
            keys.append(key)
            spins.append(Distinct(kernels.prepare(spin, label), [(name, index)]))
    return spins


def overall(methods: Sequence[Method]) -> Method | Literal["mixed"]:
    return methods[0] if len(set(methods)) == 1 else "mixed"


def _count_whole(
    spins: list[Distinct], settings: Settings, progress: Progress | None, notice: Notice
) -> list[tuple[SpinCounts, Method]]:
    watch = notice.watching(progress)
    share = 1 / len(spins)
    counted: dict[int, tuple[SpinCounts, Method]] = {}
    for key, (subject, _) in enumerate(spins):
        step = portion(watch, len(counted) * share, share)
        if counts := kernels.merge(subject, whole_box(subject.spin), settings, step):
            counted[key] = counts, "merge"
    scans = {key: spin.subject for key, spin in enumerate(spins) if key not in counted}
    if scans:
        combinations = sum(subject.spin.combinations for subject in scans.values())
        if combinations > _QUICK_SCAN[settings.backend.name]:
            from pyprobe.slots.runs.sampling import scans_seconds

            notice.expect(scans_seconds(list(scans.values()), settings))
        done, share = len(counted) * share, len(scans) * share
        watch = notice.watching(portion(progress, done, share))
        done = 0.0
        for key, subject in scans.items():
            share = subject.spin.combinations / combinations
            step = portion(watch, done, share)
            counted[key] = kernels.scan(subject, whole_box(subject.spin), settings, step), "scan"
            done += share
    if progress is not None:
        progress(1.0)
    return [counted[key] for key in range(len(spins))]


def _count_in_parts(
    spins: list[Distinct], game_hash: str, options: RunOptions, notice: Notice
) -> list[tuple[SpinCounts, Method]]:
    from pyprobe.slots.runs.parts import run_jobs
    from pyprobe.slots.runs.spin_job import SpinJob

    settings = options.settings()
    jobs = [SpinJob.of(subject, places[0], settings) for subject, places in spins]
    counted: list[tuple[SpinCounts, Method]] = []
    for job, counts in zip(jobs, run_jobs(jobs, game_hash, options, notice), strict=True):
        if counts.total != job.subject.spin.cycle:
            saved = f"; {options.checkpoint} is damaged" if options.checkpoint else ""
            raise BackendError(f"the parts of {job.subject.label} do not make its cycle{saved}")
        counted.append((counts, "scan" if job.extent.linear else "merge"))
    return counted
