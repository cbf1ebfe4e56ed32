"""The exact count of a spin as a job."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, NamedTuple

from pyprobe.backends.selector import select
from pyprobe.errors import BackendError
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.run import kernels
from pyprobe.slots.run.job import Extent
from pyprobe.slots.run.kernels import Used
from pyprobe.slots.run.options import Settings
from pyprobe.slots.run.stored_counts import counts_from_json, counts_to_json
from pyprobe.slots.spin.counts import Box, SpinCounts, add_counts, whole_box


class Counted(NamedTuple):
    counts: SpinCounts
    methods: frozenset[Used] = frozenset()
    """Those that this run used on it. The merge may refuse a large box and take a small one."""


@dataclass(frozen=True, slots=True)
class SpinJob:
    subject: kernels.Countable
    settings: Settings
    extent: Extent
    method: Used
    """The one that is planned."""

    @classmethod
    def of(
        cls, subject: kernels.Countable, place: tuple[str, int] | None, settings: Settings
    ) -> "SpinJob":
        """A place names the plain count of a variant. Any other is named by its content."""
        method = kernels.method_for(subject, settings)
        spin = subject.spin
        name: dict[str, str | int] = {"kind": "exact"}
        if place:
            name |= {"mode": place[0], "variant": place[1]}
        else:
            name["count"] = hashlib.sha256(_spelled((spin, subject.request)).encode()).hexdigest()
        linear = method in ("scan", "reference")
        order = tuple(range(len(spin.strips))) if linear else _merge_order(spin)
        extent = Extent(name, "stops", whole_box(spin), order, linear=linear)
        return cls(subject, settings, extent, method)

    def run(self, box: Box, threads: int, progress: Progress | None) -> Counted:
        try:
            select(self.settings.backend.name)
        except BackendError as error:
            raise BackendError(f"on a worker, {error}") from None
        settings = self.settings._replace(threads=threads)
        if not self.extent.linear and (
            counts := kernels.merge(self.subject, box, settings, progress)
        ):
            return Counted(counts, frozenset([self.method]))
        counts = kernels.scan(self.subject, box, settings, progress)
        return Counted(counts, frozenset([kernels.scan_method(self.subject, settings)]))

    def add(self, results: Sequence[Counted]) -> Counted:
        methods = frozenset(method for result in results for method in result.methods)
        return Counted(add_counts(result.counts for result in results), methods)

    def to_json(self, result: Counted) -> Any:
        return counts_to_json(result.counts)

    def from_json(self, data: Any) -> Counted:
        return Counted(counts_from_json(data))


def _spelled(value: object) -> str:
    """Text that is the same in every process for equal rules, which `repr` of a set is not."""
    if is_dataclass(value):
        return _spelled([getattr(value, field.name) for field in fields(value)])
    if isinstance(value, Mapping):
        return _spelled(list(value.items()))
    if isinstance(value, frozenset):
        return _spelled(sorted(map(_spelled, value)))
    if isinstance(value, tuple | list):
        return f"[{','.join(map(_spelled, value))}]"
    return repr(value)


def _merge_order(spin: Spin) -> tuple[int, ...]:
    """The reels in the order that the merge reads them; a cut on the first loses the least."""
    reels = range(len(spin.reels))
    if spin.other_strips:  # Each of their stops is a product of its own, so a cut loses nothing.
        return (*range(len(reels), len(spin.strips)), *reels)
    if spin.direction == "left":
        return tuple(reels)
    if spin.direction == "right":
        return tuple(reversed(reels))
    return tuple(sorted(reels, key=lambda reel: abs(2 * reel - len(reels) + 1)))
