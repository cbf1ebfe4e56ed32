from fractions import Fraction
from itertools import pairwise
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pyprobe import Distribution, InputError
from pyprobe.reports.fit import fit_blocks, fit_json, verdict
from pyprobe.reports.json_output import dumps
from pyprobe.stats import BoundedDistribution, binomial_test, goodness_of_fit

MODELS = st.dictionaries(st.integers(0, 30), st.integers(1, 50), min_size=1).map(Distribution)


def uniform(faces):
    return Distribution(dict.fromkeys(faces, 1))


@settings(max_examples=100)
@given(MODELS, st.none() | MODELS, st.data())
def test_groups_hold_everything_once_and_tests_agree_with_scipy(model, rival, data):
    tallies = st.dictionaries(st.sampled_from(model.outcomes), st.integers(1, 60), min_size=1)
    first = goodness_of_fit(model, data.draw(tallies), rival=rival)
    assert all(a.high < b.low for a, b in pairwise(first.groups))
    assert dumps(fit_json(first))
    assert fit_blocks(first)[-1].text.endswith(".")
    for fit in filter(None, [first, first.rival]):
        observed = [group.observed for group in fit.groups]
        expected = [group.expected for group in fit.groups]
        assert sum(observed) == sum(expected) == fit.rounds
        assert (fit.chi_square is None) == bool(fit.impossible or len(fit.groups) == 1)
        if fit.chi_square:
            assert min(expected) >= 5
            for test, kind in ((fit.chi_square, "pearson"), (fit.g_test, "log-likelihood")):
                theirs = stats.power_divergence(observed, list(map(float, expected)), lambda_=kind)
                assert test.statistic == pytest.approx(theirs.statistic, abs=1e-9)
                assert test.p_value == pytest.approx(theirs.pvalue, abs=1e-6)


def test_an_outcome_that_expects_exactly_five_stands_alone():
    assert len(goodness_of_fit(uniform(range(49)), list(range(49)) * 5).groups) == 49


def test_thin_outcomes_are_joined_into_many_groups():
    fit = goodness_of_fit(uniform(range(1000)), range(0, 1000, 10))
    assert fit.degrees_of_freedom >= 18


@pytest.mark.parametrize("weights", [{0: 9, 1: 1}, {0: 1, 1: 9}, {0: 1, 1: 18, 2: 1}])
def test_two_groups_are_found_wherever_the_median_lies(weights):
    assert len(goodness_of_fit(Distribution(weights), {1: 100}).groups) == len(weights)


def test_too_few_rounds_give_no_test():
    fit = goodness_of_fit(uniform(range(6)), [1, 2, 3])
    assert (fit.chi_square, fit.g_test, fit.consistent) == (None, None, None)
    assert "no test of fit" in verdict(fit)


def test_confidence_sets_the_verdict():
    coin, tosses = uniform([0, 1]), {0: 40, 1: 60}
    assert "fewer than 5%" in verdict(goodness_of_fit(coin, tosses))
    assert "results fit" in verdict(goodness_of_fit(coin, tosses, confidence=0.99))


def test_a_model_with_a_tail_takes_any_outcome_in_it():
    tosses = BoundedDistribution(range(1, 4), [0.5, 0.25, 0.125], remaining=0.125)
    fit = goodness_of_fit(tosses, {1: 50, 2: 30, 3: 10, 99: 10})
    last = fit.groups[-1]
    assert (last.low, last.high, last.observed, last.expected) == (3, None, 20, 25)
    assert fit.chi_square.statistic == 2
    with pytest.raises(InputError, match=r"outcomes 0, 3/2$"):
        goodness_of_fit(tosses, [0, 1.5, 2])


def test_impossible_outcomes():
    fit = goodness_of_fit(uniform(range(6)), list(range(6)) * 5, rival=uniform(range(5)))
    assert (fit.consistent, fit.rival.consistent, fit.rival.impossible) == (True, False, (5,))
    assert "rule out the rival: it cannot produce outcome 5" in verdict(fit)
    with pytest.raises(InputError, match=r"neither model can produce the observed outcome 9"):
        goodness_of_fit(uniform(range(6)), [1, 9], rival=uniform(range(5)))


@pytest.mark.parametrize("observed", ["results.csv", 7, [], {1: -1}, {1: 0.5}, ["one"]])
def test_bad_observations(observed):
    with pytest.raises(InputError):
        goodness_of_fit(uniform(range(6)), observed)


@given(st.integers(1, 40), st.fractions(0, 1, max_denominator=13), st.data())
def test_the_binomial_test_equals_its_definition(rounds, chance, data):
    wins = data.draw(st.integers(0, rounds))
    each = [comb(rounds, k) * chance**k * (1 - chance) ** (rounds - k) for k in range(rounds + 1)]
    exact = sum(p for p in each if p <= each[wins])
    assert binomial_test(wins, rounds, chance).p_value == pytest.approx(
        float(exact), rel=1e-9, abs=0
    )


def test_the_binomial_test_of_a_chance_next_to_one():
    test = binomial_test(99, 100, 1 - Fraction(1, 10**30))
    assert test.p_value == pytest.approx(1e-28, rel=1e-9, abs=0)


@pytest.mark.parametrize("arguments", [(3, 2, 0.5), (-1, 2, 0.5), (0, 0, 0.5), (1, 2, 1.5)])
def test_bad_binomial_tests(arguments):
    with pytest.raises(InputError):
        binomial_test(*arguments)
