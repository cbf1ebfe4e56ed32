import pickle
from math import comb, inf

import numpy as np
import pytest
from scipy import stats

from pyprobe import InputError
from pyprobe.stats import Estimate, EstimatedDistribution

COUNTS = {0: 50, 1: 30, 2: 15, 10: 5}
SAMPLE = np.repeat(list(COUNTS), list(COUNTS.values()))


def test_the_normal_interval():
    estimate = Estimate(10, 2, 0.95)
    assert (estimate.low, estimate.high) == pytest.approx((6.080072, 13.919928))


@pytest.mark.parametrize("confidence", [0, 1, 95, float("nan"), "0.95", None])
def test_bad_confidence(confidence):
    with pytest.raises(InputError, match="confidence"):
        EstimatedDistribution(COUNTS, confidence=confidence)


def test_figures_agree_with_scipy():
    sample = EstimatedDistribution(COUNTS, confidence=0.9)
    interval = stats.ttest_1samp(SAMPLE, 0).confidence_interval(0.9)
    assert (sample.mean.low, sample.mean.high) == pytest.approx(tuple(interval))
    assert sample.standard_deviation.value == pytest.approx(SAMPLE.std(ddof=1))
    for chance, count in [
        (sample.probability(10), 5),
        (sample.probabilities()[1], 30),
        (sample.between(1, 2), 45),
        (sample.at_most(1), 80),
        (sample.below(1), 50),
        (sample.at_least(0), 100),
        (sample.above(10), 0),
    ]:
        interval = stats.binomtest(count, 100).proportion_ci(0.9)
        assert (chance.value, chance.low, chance.high) == pytest.approx((count / 100, *interval))


@pytest.mark.parametrize("level", [0.1, 0.5, 0.9])
def test_quantile_intervals_agree_with_scipy(level):
    quantile = EstimatedDistribution(dict.fromkeys(range(200), 1)).quantile(level)
    interval = stats.quantile_test(np.arange(200), p=level).confidence_interval()
    assert (quantile.low, quantile.high) == tuple(interval)


@pytest.mark.parametrize("chance", [0.001, 0.03, 0.5])
def test_intervals_cover_rare_chances_as_often_as_they_claim(chance):
    covered = sum(
        comb(40, hits) * chance**hits * (1 - chance) ** (40 - hits)
        for hits in range(41)
        if chance in EstimatedDistribution({0: 40 - hits, 1: hits}).probability(1)
    )
    assert covered >= 0.95


def test_the_error_of_the_variance_is_its_spread_over_many_samples():
    samples = np.random.default_rng(1).choice(SAMPLE, (4000, 100))
    spread = samples.var(axis=1, ddof=1).std()
    assert EstimatedDistribution(COUNTS).variance.standard_error == pytest.approx(spread, rel=0.05)


def test_an_unseen_outcome_in_a_long_run():
    assert EstimatedDistribution({0: 10**13}).above(0).high == pytest.approx(
        3.68888e-13, rel=1e-5, abs=0
    )


def test_a_small_sample_claims_nothing():
    one = EstimatedDistribution({3: 1})
    assert one.mean.high == one.standard_deviation.high == one.quantile(0.5).high == inf
    assert EstimatedDistribution(COUNTS).quantile(0.999).high == inf


def test_it_cannot_change_and_pickles():
    sample = EstimatedDistribution(COUNTS)
    assert {pickle.loads(pickle.dumps(sample))} == {sample}
    assert sample != EstimatedDistribution({x: 2 * n for x, n in COUNTS.items()})
    with pytest.raises(AttributeError):
        sample.mean = 1
