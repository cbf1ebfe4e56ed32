"""Counting one box of one spin on one backend."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import islice
from math import lcm, prod
from operator import mod
from typing import Literal, NamedTuple, NoReturn

from pyprobe.backends.selector import vector_level
from pyprobe.backends.tables import MAX_CREDITS, ProductTable, RawCounts, SpinTables
from pyprobe.errors import BackendError, InputError, LimitError
from pyprobe.exact import shown
from pyprobe.progress import Progress, portion
from pyprobe.slots.model.mechanics import MethodName
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.run.options import Settings
from pyprobe.slots.spin.counts import Box, SpinCounts, TooManyWinsError, mixed, whole_box
from pyprobe.slots.spin.encoding import Encoded
from pyprobe.slots.spin.faces import TooWideError
from pyprobe.slots.spin.methods import is_independent_cascade, shortcut_for, why_not
from pyprobe.slots.spin.refills import TOO_MANY_DRAWS
from pyprobe.slots.spin.request import PLAIN, Cell, Request
from pyprobe.slots.spin.translation import Translation

Used = Literal["merge", "tumble", "scan", "reference"]
"""A method as results name it, with the cascade kernel under "merge".

The reference scans what a native backend cannot.
"""

MAX_PRODUCTS = 1_000_000
"""Of one spin. Each takes a call of a kernel, and so at least a tenth of a millisecond."""

# Products in one call share its set-up. More would only hold more results in memory.
_PRODUCTS_AT_ONCE = 256

# A win takes about 100 bytes in each of a kernel's tables, which grow by doubling, and as much
# again in Python. So many wins as _FEW_WINS fit any budget.
_BYTES_PER_WIN = 500
_FEW_WINS = 2**16

# Draws made in advance multiply a cascade's combinations. A native scan is about so many times
# quicker than the reference, which draws only what falls. The other methods play together all the
# columns that differ only in cells that never fall, and so are held back by memory alone.
_MOST_SCAN_GROWTH = 10**4
_MOST_MERGE_GROWTH = 10**12
# For the progress bar. The first count has no draws above the windows, and is far the quickest.
_FIRST_REACH_SHARE = 0.05

_OUTGROWN = "wins or rules that outgrow its words or the memory budget"

_Kernel = Callable[[SpinTables, Sequence[ProductTable], Progress | None], list[RawCounts] | None]


class Countable(NamedTuple):
    """A spin that is within the limits of every backend, and what to count of it."""

    spin: Spin
    translation: Translation | TooWideError
    label: str
    """Its place in the game, for messages."""
    request: Request = PLAIN

    @property
    def native(self) -> Translation:
        if isinstance(self.translation, TooWideError):
            raise self.translation
        return self.translation

    @property
    def encoded(self) -> Encoded:
        return self.native.encoded

    def declined_by(self, method: MethodName) -> str | None:
        if isinstance(self.translation, TooWideError):
            return self.translation.cause
        if self.translation.outgrown:
            return self.translation.outgrown.cause
        return why_not(method, self.spin, self.request)


def prepare(
    spin: Spin, label: str, request: Request = PLAIN, held: Collection[Cell] = ()
) -> Countable:
    """`held` has the cells of this request, and of any other that is to share the translation."""
    require_order(spin, label)
    try:
        return Countable(
            spin, Translation(spin, request, held or held_cells(request)), label, request
        )
    except TooWideError as error:
        return Countable(spin, error, label, request)


def held_cells(request: Request) -> set[Cell]:
    return {cell for draw in request.held for column, _ in draw for cell in column if cell}


def require_order(spin: Spin, label: str) -> None:
    """Refuse a spin whose screens depend on an order that its reels do not give."""
    for number, reel in enumerate(spin.reels, 1):
        if reel.ordered or spin.independent or (reel.tallest == 1 and spin.cascade is None):
            continue
        needs = ["the spin's hit rate, variance and distribution"]
        if spin.wins != "lines":
            needs.append(f'wins = "{spin.wins}"')
        if spin.scatters:
            needs.append("scatters")
        if spin.expanding:
            needs.append("expanding wilds")
        if spin.cascade is not None:
            needs.append("cascades")
        by_lines = set(needs[1:]) <= {"scatters"}
        offer = ", or ask for its line wins (slots.rtp_breakdown, pyprobe slots rtp)" * by_lines
        raise InputError(
            f"reel {number} of {label} is a table of counts, which has no order, and these depend "
            f"on the order: {'; '.join(needs)}. List the reel's symbols in order{offer}"
        )


def merge(
    subject: Countable, box: Box, settings: Settings, progress: Progress | None
) -> SpinCounts | None:
    """The counts by a method that joins alike spins, or None where the scan has to give them."""
    counts = merge_each([subject], box, settings, progress)
    return counts[0] if counts else None


def merge_each(
    subjects: Sequence[Countable], box: Box, settings: Settings, progress: Progress | None
) -> list[SpinCounts] | None:
    """The same for several that share a translation."""
    if settings.backend.name != "cpp" or settings.method == "scan":
        return None
    first = subjects[0]
    method = shortcut_for(first.spin)
    counts = None
    if not first.declined_by(method):
        kernel = _core_kernel(method, settings)
        counts = _count_natively(subjects, box, kernel, _MOST_MERGE_GROWTH, settings, progress)
    if counts is None and settings.method == "merge":
        reason = first.declined_by(method)
        raise BackendError(
            f"method merge cannot count {first.label} ({reason or _OUTGROWN}); "
            "use method scan, or name none"
        )
    return counts


def scan(subject: Countable, box: Box, settings: Settings, progress: Progress | None) -> SpinCounts:
    """The counts by playing every combination of columns."""
    if scan_method(subject, settings) == "scan" and settings.backend.name != "python":
        is_core = settings.backend.name == "cpp"
        kernel = _core_kernel("scan", settings) if is_core else _fallback_kernel(settings)
        if counts := _count_natively([subject], box, kernel, _MOST_SCAN_GROWTH, settings, progress):
            return counts[0]
    return _scan_by_reference(subject, box, progress)


def merge_method(subject: Countable) -> Used:
    return "tumble" if shortcut_for(subject.spin) == "tumble" else "merge"


def scan_method(subject: Countable, settings: Settings) -> Used:
    """Ask after the scan, which may find that only the reference can count the spin."""
    backend = settings.backend.name
    declined = backend != "python" and subject.declined_by("scan" if backend == "cpp" else backend)
    return "reference" if declined else "scan"


def why_slow(subject: Countable, settings: Settings) -> str | None:
    """Why a spin that was scanned did not get the backend's quickest method."""
    backend = settings.backend.name
    if scan_method(subject, settings) == "reference":
        reason = subject.declined_by("scan" if backend == "cpp" else "cython")
        return f"the Python reference counts {subject.label}, since {backend} cannot count {reason}"
    if backend != "cpp" or settings.method == "scan":
        return None
    reason = subject.declined_by(shortcut_for(subject.spin)) or _OUTGROWN
    return f"{subject.label} is scanned, since no quicker method can count {reason}"


def method_for(subject: Countable, settings: Settings) -> Used:
    """The method to plan for, found by offering the merge a single spin."""
    box = tuple(
        span if len(span) == 1 else range(stop := reel.weights.index(max(reel.weights)), stop + 1)
        for reel, span in zip(subject.spin.strips, whole_box(subject.spin), strict=True)
    )
    merges = merge(subject, box, settings, None) is not None
    return merge_method(subject) if merges else scan_method(subject, settings)


def raise_fault(spin: Spin, encoded: Encoded, fault: list[tuple[int, int]]) -> NoReturn:
    """Raise the error for a spin that a kernel gave up on, as the reference words it."""
    from pyprobe.slots import reference

    if spin.cascade is not None:
        lengths = (len(reel.symbols) for reel in spin.strips)
        places, heights = zip(*fault, strict=True)
        stops = reference.Stops(tuple(map(mod, places, lengths)), heights)
        for _ in reference.every_outcome(partial(reference.screens_from, spin, stops)):
            pass
    raise too_many_spin_credits(encoded)


def _core_kernel(method: MethodName, settings: Settings) -> _Kernel:
    from pyprobe.backends import _core

    count = getattr(_core, method)
    options = settings.threads, vector_level(), settings.memory_bytes
    return lambda tables, products, progress: count(tables, products, *options, progress)


def _fallback_kernel(settings: Settings) -> _Kernel:
    from pyprobe.backends import _fallback

    def count(
        tables: SpinTables, products: Sequence[ProductTable], progress: Progress | None
    ) -> list[RawCounts]:
        share = 1 / len(products)
        return [
            _fallback.scan(tables, reels, settings.threads, portion(progress, n * share, share))
            for n, reels in enumerate(products)
        ]

    return count


def _count_natively(
    subjects: Sequence[Countable],
    box: Box,
    kernel: _Kernel,
    most_growth: int,
    settings: Settings,
    progress: Progress | None,
) -> list[SpinCounts] | None:
    """Where falling cells draw, count until the reach covers the longest cascade that is found."""
    translation = subjects[0].native
    if not translation.draws_in_falling:
        return _count_products(subjects, box, 0, kernel, settings, progress)

    def combinations(reach: int) -> int:
        return sum(
            prod(len(r.weights) for r in p.reels) for p in translation.products(box, (), reach)
        )

    tallest = max(reel.tallest for reel in subjects[0].spin.reels)
    reach, done, share = 0, 0.0, _FIRST_REACH_SHARE
    try:
        while counts := _count_products(
            subjects, box, reach, kernel, settings, portion(progress, done, share)
        ):
            needed = tallest * max(len(each.steps) for each in counts)
            if needed <= reach:
                break
            if combinations(needed) > most_growth * combinations(0):
                raise TooWideError(TOO_MANY_DRAWS)
            reach, done = needed, done + share
            share = (1 - done) * (1 - _FIRST_REACH_SHARE)
    except TooWideError as error:
        translation.outgrown = error
        return None
    return counts


def _count_products(
    subjects: Sequence[Countable],
    box: Box,
    reach: int,
    kernel: _Kernel,
    settings: Settings,
    progress: Progress | None,
) -> list[SpinCounts] | None:
    """Count each subject's products, and add them up by their factors."""
    translation = subjects[0].native
    most_wins = max(_FEW_WINS, settings.memory_bytes // _BYTES_PER_WIN)
    tables = translation.encoded.tables._replace(most_wins=most_wins)
    work: list[tuple[int, int, ProductTable]] = []
    scales = []
    for index, subject in enumerate(subjects):
        products = list(
            islice(translation.products(box, subject.request.held, reach), MAX_PRODUCTS + 1)
        )
        if len(products) > MAX_PRODUCTS:
            raise LimitError(
                f"the draws that tie the reels of {subject.label} fall in more than "
                f"{MAX_PRODUCTS:,} ways, which is past the limit of an exact count; simulate the "
                "game instead"
            )
        scales.append(scale := lcm(*(factor.denominator for factor, _ in products)))
        work += [(index, int(factor * scale), reels) for factor, reels in products]

    parts: list[list[tuple[SpinCounts, int]]] = [[] for _ in subjects]
    for first in range(0, len(work), _PRODUCTS_AT_ONCE):
        batch = work[first : first + _PRODUCTS_AT_ONCE]
        watch = portion(progress, first / len(work), len(batch) / len(work))
        try:
            results = kernel(tables, [reels for _, _, reels in batch], watch)
        except OverflowError:
            raise TooManyWinsError(
                f"{subjects[0].label} has more than {tables.most_wins:,} different wins, which "
                "the memory budget cannot list; raise it (--memory-mb or memory_mb=), or simulate"
            ) from None
        if results is None:
            return None
        for (index, factor, _), result in zip(batch, results, strict=True):
            raw = RawCounts(*result)
            if raw.fault is not None:
                raise_fault(subjects[index].spin, translation.encoded, raw.fault)
            parts[index].append((translation.decode(raw), factor))
            if len(parts[index]) > _PRODUCTS_AT_ONCE:
                parts[index] = [(mixed(parts[index], 1), 1)]
        if watch and len(work) > len(batch):
            watch(1.0)
    return list(map(mixed, parts, scales))


def _scan_by_reference(subject: Countable, box: Box, progress: Progress | None) -> SpinCounts:
    from pyprobe.slots import reference

    if is_independent_cascade(subject.spin):
        from pyprobe.slots.run.independent.chain_moments import solve

        return solve(subject.spin, subject.request, subject.label, progress)
    counts = reference.count(subject.spin, box, progress, subject.request)
    if isinstance(subject.translation, Translation):
        limit = MAX_CREDITS * subject.encoded.unit
        if any(credits.maximum > limit for credits in counts.joint.values()):
            raise too_many_spin_credits(subject.encoded)
    return counts


def too_many_spin_credits(encoded: Encoded) -> LimitError:
    return LimitError(
        f"a spin can win more than the limit of 2**63 - 1 times {shown(encoded.unit)} credits, "
        "the unit in which its pays are whole numbers; lower the largest pays or multipliers, "
        "or round the finest pays"
    )
