"""Counting the spins of a game, each only once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Literal

from pyprobe.errors import BackendError
from pyprobe.progress import Progress, portion
from pyprobe.slots.model.mechanics import Effect, without
from pyprobe.slots.model.rules import Rules, Spin
from pyprobe.slots.round.lowering import Place
from pyprobe.slots.run import kernels
from pyprobe.slots.run.kernels import Countable, Used
from pyprobe.slots.run.notice import EXACT_CHOICES, Notice
from pyprobe.slots.run.options import RunOptions
from pyprobe.slots.run.pace import CutShortError, Pace
from pyprobe.slots.run.scan_timing import scans_seconds
from pyprobe.slots.spin.counts import SpinCounts, TooManyWinsError, whole_box
from pyprobe.slots.spin.methods import is_independent_cascade
from pyprobe.slots.spin.request import PLAIN, Cell, Request
from pyprobe.slots.spin.translation import Translation

Methods = Used | Literal["mixed"]
"""Mixed where parts of the work had different methods."""

Wanted = tuple[Spin, Request, str]
"""A spin, what to count of it, and its place in the game for messages."""

# So many stop combinations take 20 s or so at the least. A smaller scan is not worth a trial of a
# second, and is judged by its progress.
_QUICK_SCAN = {"cpp": 10**10, "cython": 10**9, "python": 3 * 10**5}

# A feature with state asks for hundreds of small counts. One that ends within this time is not
# worth a trip to a worker, or a record in the checkpoint.
_SECONDS_BEFORE_PARTS = 0.5

# Stands for the held cells in the key of requests that differ in nothing else.
_SOME_CELLS = ((((), 1),),)


class SpinCounter:
    """Counts spins as they are asked for, and keeps the counts.

    The hash ties a checkpoint to its game, whose records are named after the spins' places in
    `rules`. `Spin.multiplier`, `events` and `when` play no part in a count.
    """

    def __init__(self, game_hash: str, options: RunOptions, rules: Rules | None = None) -> None:
        self._game_hash = game_hash
        self._options = options
        self._settings = options.settings()
        self._notice = Notice(self._settings.backend, "counting this game exactly", EXACT_CHOICES)
        self._rules = rules
        self._counts: dict[tuple[Spin, Request], SpinCounts] = {}
        self._too_many: dict[tuple[Spin, Request], str] = {}
        self._bare_spins: dict[tuple[Spin, bool], Spin] = {}
        self._prepared: dict[tuple[Spin, Request], Countable] = {}
        self._methods: set[Methods] = set()
        self.backend, self.backend_reason = self._settings.backend
        self.reasons: list[str] = []
        """Why each spin that was scanned, or left to the reference, got no quicker method."""

    @property
    def method(self) -> Methods:
        """Of all the counts so far."""
        return overall(self._methods or ["merge" if self.backend == "cpp" else "scan"])

    def __call__(
        self,
        spin: Spin,
        request: Request = PLAIN,
        label: str = "the paid spin",
        progress: Progress | None = None,
    ) -> SpinCounts:
        return self.count_all([(spin, request, label)], progress)[0]

    def count_all(
        self, wanted: Iterable[Wanted], progress: Progress | None = None
    ) -> list[SpinCounts]:
        """Several counts at once, which share threads and set-up. `progress` covers them all."""
        keys = []
        families: dict[tuple[Spin, Request], dict[Request, str]] = {}
        for spin, request, label in wanted:
            keys.append(key := (self._bare(spin, request), request))
            if key in self._too_many:
                raise TooManyWinsError(self._too_many[key])
            if key not in self._counts:
                family = families.setdefault(
                    (key[0], request._replace(held=request.held and _SOME_CELLS)), {}
                )
                family.setdefault(request, label)
        groups = [self._subjects(*key, members) for key, members in families.items()]
        try:
            # A chain of screens cannot be cut into parts.
            if (
                groups
                and self._options.splits
                and not any(is_independent_cascade(s) for s, _ in families)
            ):
                self._count_in_parts(groups, progress)
            elif groups:
                self._count_here(groups, progress)
        except TooManyWinsError as error:
            # Finding that out takes long, so it is remembered where it is clear which spin it was.
            if len(left := set(keys) - self._counts.keys()) == 1:
                self._too_many[left.pop()] = str(error)
            raise
        if progress is not None:
            progress(1.0)
        return [self._counts[key] for key in keys]

    def adopt(self, counts: Mapping[Spin, SpinCounts], method: Methods) -> None:
        """Take over the plain counts of an earlier run."""
        self._counts |= {(bare_spin(spin), PLAIN): found for spin, found in counts.items()}
        self._methods.add(method)

    def later(self) -> SpinCounter:
        """A counter with the same counts, and only those options that outlive a call."""
        other = copy(self)
        other._options = replace(self._options, progress=None, executor=None, checkpoint=None)
        other._settings = other._options.settings()
        other._methods, other.reasons, other._prepared = set(self._methods), [*self.reasons], {}
        return other

    def _bare(self, spin: Spin, request: Request) -> Spin:
        key = spin, request.levels is not None
        if key not in self._bare_spins:
            self._bare_spins[key] = bare_spin(*key)
        return self._bare_spins[key]

    def _subjects(
        self, spin: Spin, family: Request, members: dict[Request, str]
    ) -> list[Countable]:
        """Requests that differ only in their held cells, with one translation for them all."""
        cells = set[Cell]().union(*map(kernels.held_cells, members))
        known = self._prepared.get((spin, family))
        earlier = known.native.held if known and isinstance(known.translation, Translation) else ()
        if known is None or not cells.issubset(earlier):
            known = kernels.prepare(
                spin, next(iter(members.values())), family, cells.union(earlier)
            )
            self._prepared[spin, family] = known
        return [known._replace(request=request, label=label) for request, label in members.items()]

    def _keep(self, subject: Countable, counts: SpinCounts, method: Methods) -> None:
        self._counts[subject.spin, subject.request] = counts
        self._methods.add(method)
        reason = method not in ("merge", "tumble") and kernels.why_slow(subject, self._settings)
        if reason and reason not in self.reasons:
            self.reasons.append(reason)

    def _count_here(self, groups: Sequence[list[Countable]], progress: Progress | None) -> None:
        watch = self._notice.watching(progress)
        each = 1 / sum(map(len, groups))
        done = 0.0
        left = []
        for subjects in groups:
            share, box = each * len(subjects), whole_box(subjects[0].spin)
            merged = kernels.merge_each(subjects, box, self._settings, portion(watch, done, share))
            if merged is None:
                left += subjects
                continue
            for subject, counts in zip(subjects, merged, strict=True):
                self._keep(subject, counts, kernels.merge_method(subject))
            done += share
        if left:
            self._scan_each(left, portion(progress, done, 1 - done))

    def _scan_each(self, subjects: list[Countable], progress: Progress | None) -> None:
        settings = self._settings
        methods = [kernels.scan_method(subject, settings) for subject in subjects]
        combinations = sum(subject.spin.combinations for subject in subjects)
        self._notice.cause = kernels.why_slow(subjects[methods.index(min(methods))], settings)
        is_long = combinations > _QUICK_SCAN["python" if "reference" in methods else self.backend]
        if is_long and not any(subject.spin.independent for subject in subjects):
            self._notice.expect(scans_seconds(subjects, settings))
            watch = progress  # The first stops of a strip are a worse guide than the samples.
        else:
            watch = self._notice.watching(progress)
        done = 0.0
        for subject in subjects:
            share, box = subject.spin.combinations / combinations, whole_box(subject.spin)
            counts = kernels.scan(subject, box, settings, portion(watch, done, share))
            self._keep(subject, counts, kernels.scan_method(subject, settings))
            done += share

    def _count_in_parts(self, groups: Sequence[list[Countable]], progress: Progress | None) -> None:
        from pyprobe.slots.run.parts import run_jobs
        from pyprobe.slots.run.spin_job import SpinJob

        places: dict[Spin, Place] = {}
        for name, mode in self._rules.modes.items() if self._rules else ():
            for index, (_, spin) in enumerate(mode.variants):
                places.setdefault(self._bare(spin, PLAIN), (name, index))
        jobs = []
        for subject in (subject for subjects in groups for subject in subjects):
            place = places.get(subject.spin) if subject.request == PLAIN else None
            if place or not self._counts_quickly(subject):
                jobs.append(SpinJob.of(subject, place, self._settings))
        if not jobs:
            return
        options = replace(self._options, progress=progress)
        results = run_jobs(jobs, self._game_hash, options, self._notice)
        for job, (counts, methods) in zip(jobs, results, strict=True):
            if counts.total != job.subject.spin.cycle * counts.scale:
                saved = f"; {options.checkpoint} is damaged" if options.checkpoint else ""
                raise BackendError(f"the parts of {job.subject.label} do not make its cycle{saved}")
            self._keep(job.subject, counts, overall(methods or [job.method]))

    def _counts_quickly(self, subject: Countable) -> bool:
        pace = Pace()

        def watch(_: float) -> None:
            if pace.elapsed > _SECONDS_BEFORE_PARTS:
                raise CutShortError(pace.elapsed)

        box, settings = whole_box(subject.spin), self._settings
        try:
            if counts := kernels.merge(subject, box, settings, watch):
                self._keep(subject, counts, kernels.merge_method(subject))
            else:
                counts = kernels.scan(subject, box, settings, watch)
                self._keep(subject, counts, kernels.scan_method(subject, settings))
        except CutShortError:
            return False
        return True


def bare_spin(spin: Spin, lasting_levels: bool = False) -> Spin:
    """The spin without what plays no part in its count."""
    # Without a cascade or a feature to last for, no level is ever above 0.
    if spin.first_factor == 1 and not spin.cascade and not lasting_levels:
        spin = without(spin, Effect.CELL_FACTORS)
    if spin.multiplier == 1 and not (spin.events or spin.when):
        return spin
    return replace(spin, multiplier=1, events=(), when=None)


def overall(methods: Iterable[Methods]) -> Methods:
    used = set(methods)
    return used.pop() if len(used) == 1 else "mixed"
