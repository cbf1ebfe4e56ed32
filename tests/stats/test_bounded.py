import pickle
from fractions import Fraction
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyprobe import Distribution, InputError
from pyprobe.stats import Bounded, BoundedDistribution


@st.composite
def approximations(draw):
    """An exact distribution, and one that is cut short and is as wrong as its error allows."""
    weights = draw(st.lists(st.integers(0, 9), min_size=1, max_size=8).filter(any))
    unit = draw(st.sampled_from([1, 5, Fraction(1, 3)]))
    start, gap = draw(st.sampled_from([0, -4, 10**9])), draw(st.integers(1, 2))
    steps = range(start, start + gap * len(weights), gap)
    exact = Distribution({step * unit: w for step, w in zip(steps, weights, strict=True)})
    kept = draw(st.integers(1, len(weights)))
    error = draw(st.sampled_from([0, 1e-9, 0.05]))
    # Each running sum is off by half the error, so that a run may be off by all of it.
    drift = [0, *(draw(st.sampled_from([-0.5, 0, 0.5])) * error for _ in range(kept))]
    chances = np.array(weights[:kept]) / exact.total + np.diff(drift)
    is_complete = kept == len(weights) and draw(st.booleans())
    remaining = None if is_complete else sum(weights[kept:]) / exact.total - drift[-1]
    outcomes = draw(st.sampled_from([steps[:kept], np.array(steps[:kept])]))
    bounded = BoundedDistribution(
        outcomes, chances, unit=unit, remaining=remaining, error=error + 1e-15
    )
    return exact, bounded, st.integers(-2, 36).map(lambda n: (start + Fraction(n, 2)) * unit)


def holds(bounded, truth):
    close = bounded.error == inf or abs(Fraction(bounded.value) - truth) <= bounded.error
    return close and truth in bounded and bounded.value in bounded


@settings(max_examples=200)
@given(approximations(), st.data())
def test_every_bound_holds(case, data):
    exact, bounded, points = case
    low, high, level = data.draw(points), data.draw(points), data.draw(st.fractions(0, 1))
    for name in ("probability", "at_most", "at_least", "below", "above"):
        assert holds(getattr(bounded, name)(low), getattr(exact, name)(low)), name
    assert holds(bounded.between(low, high), exact.between(low, high))
    assert holds(bounded.quantile(level), exact.quantile(level))
    assert holds(bounded.mean, exact.mean)
    assert holds(bounded.variance, exact.variance)
    spread = bounded.standard_deviation
    assert spread.low**2 <= exact.variance <= spread.high**2
    assert all(holds(p, exact.probability(x)) for x, p in bounded.probabilities().items())


def test_bounds_stay_tight_on_a_large_grid():
    size = 3 * 10**6
    even = BoundedDistribution(range(size), np.full(size, 1 / size), unit="1/20", error=1e-15)
    for figure, truth in [
        (even.below(50_000), Fraction(1, 3)),
        (even.above("149999.9"), Fraction(1, size)),
        (even.mean, Fraction(size - 1, 40)),
        (even.variance, Fraction(size**2 - 1, 4800)),
    ]:
        assert holds(figure, truth)
        assert figure.error < 1e-8 * truth
    assert even.quantile(0.5).error < 0.051


def test_what_a_tail_leaves_open():
    chances = [0.5, 0.25, 0.125]
    tosses = BoundedDistribution(range(1, 4), chances, remaining=0.125)
    assert (tosses.maximum, tosses.mean.high, tosses.quantile(0.9).high) == (None, inf, inf)
    assert tosses.at_least(4).error < 1e-15
    assert (tosses.above(4).low, tosses.above(4).high) == (0, pytest.approx(0.125))
    known = BoundedDistribution(range(1, 4), chances, remaining=0.125, mean=2, variance=2)
    assert known.mean == Bounded(2, 0)
    assert known.standard_deviation.error < 1e-15


def test_it_cannot_change_and_pickles():
    chances = np.array([0.5, 0.5])
    coin = BoundedDistribution([0, 1], chances)
    chances[0] = coin.to_arrays()[1][0] = 0
    assert coin.probability(0).value == 0.5
    assert {pickle.loads(pickle.dumps(coin))} == {coin}
    with pytest.raises(AttributeError):
        coin.mean = 1


@pytest.mark.parametrize(
    ("outcomes", "chances", "options"),
    [
        ([], [], {}),
        ([0, 1], [1], {}),
        ([1, 0], [0.5, 0.5], {}),
        ([0, 0.5], [0.5, 0.5], {}),
        ([0, 1], [0.5, 0.4], {}),
        ([0, 1], [1.5, -0.5], {}),
        ([0, 1], [0.5, float("nan")], {}),
        ([0], [1], {"unit": 0}),
        ([0], [1], {"error": -1}),
    ],
)
def test_bad_input(outcomes, chances, options):
    with pytest.raises(InputError):
        BoundedDistribution(outcomes, chances, **options)
