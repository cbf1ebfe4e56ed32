"""Shorthands for the tests of one spin's count."""

from collections import Counter
from fractions import Fraction

from pyprobe.backends.selector import vector_level
from pyprobe.backends.tables import RawCounts
from pyprobe.slots.reference import Replay, Stops, screens_from
from pyprobe.slots.spin.counts import whole_box
from pyprobe.slots.spin.request import PLAIN
from pyprobe.slots.spin.translation import Translation

ROOMY = 10**9


def played_from(spin, stops, heights):
    """Every screen of a spin whose cells draw nothing."""
    return screens_from(spin, Stops(tuple(stops), tuple(heights)), Replay({})).steps


def raw_count(method, spin, box=None, threads=1, memory=ROOMY, simd=None):
    """What a method of the C++ core gives for a spin that is one product; None if it declines."""
    from pyprobe.backends import _core

    translation = Translation(spin, PLAIN)
    products = [reels for _, reels in translation.products(box or whole_box(spin))]
    simd = vector_level() if simd is None else simd
    raw = getattr(_core, method)(translation.encoded.tables, products, threads, simd, memory, None)
    return None if raw is None else RawCounts(*raw[0]) if raw else RawCounts([], [], None, 0, [])


def decoded(spin, raw):
    return Translation(spin, PLAIN).decode(raw)


def as_weights(counts):
    """All that the counts tell, in weights of stop combinations, whatever their scale."""
    rows = Counter()
    for outcome, credits in counts.outcomes.items():
        for amount, weight in zip(credits.outcomes, credits.weights, strict=True):
            rows[outcome, amount] += Fraction(weight, counts.scale)
    for outcome, (credits, weights, unit) in counts.chains.items():
        for *amounts, weight in zip(*credits, weights, strict=True):
            rows[outcome, *(n * unit for n in amounts)] += Fraction(weight, counts.scale)
    steps = [
        (
            Fraction(step.hits, counts.scale),
            {s: Fraction(n, counts.scale) for s, n in step.credits.items()},
        )
        for step in counts.steps
    ]
    return dict(rows), steps


def pay_rows(counts):
    rows = (counts.pay_rows or {}).items()
    return {row: [Fraction(n, counts.scale) for n in sums] for row, sums in rows}
