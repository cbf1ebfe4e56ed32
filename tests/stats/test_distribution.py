import copy
import operator
import pickle
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import comb, inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyprobe import Distribution, InputError, LimitError
from pyprobe.stats.distribution import from_sorted, pooled

NUMBERS = st.integers(-5, 5) | st.fractions(-3, 3, max_denominator=4) | st.just(10**30)
WEIGHTS = st.dictionaries(NUMBERS, st.integers(1, 9) | st.just(2**70), min_size=1, max_size=6)
DIE = Distribution(dict.fromkeys(range(1, 7), 1))


def counts(values):
    return dict(zip(values.outcomes, values.weights, strict=True))


def paired(first, second, function):
    result = Counter()
    for x, v in first.items():
        for y, w in second.items():
            result[function(x, y)] += v * w
    return result


@given(WEIGHTS, NUMBERS, st.fractions(0, 1))
def test_figures_equal_their_definitions(weights, point, level):
    values = Distribution(weights)
    chances = {x: Fraction(w, sum(weights.values())) for x, w in weights.items()}

    def chance(relation, limit):
        return sum(p for x, p in chances.items() if relation(x, limit))

    mean = sum(x * p for x, p in chances.items())
    assert values.probabilities() == chances
    assert (values.mean, values.minimum, values.maximum) == (mean, min(weights), max(weights))
    assert values.variance == sum((x - mean) ** 2 * p for x, p in chances.items())
    assert values.standard_deviation == pytest.approx(float(values.variance) ** 0.5, rel=1e-15)
    assert values.probability(point) == chance(operator.eq, point)
    assert values.at_most(point) == chance(operator.le, point)
    assert values.above(point) == chance(operator.gt, point)
    assert values.at_least(point) == chance(operator.ge, point)
    assert values.between(0, point) == sum(p for x, p in chances.items() if 0 <= x <= point)
    assert values.quantile(level) == min(x for x in weights if chance(operator.le, x) >= level)


@given(WEIGHTS, WEIGHTS, NUMBERS)
def test_arithmetic_and_comparison_equal_enumeration(first, second, number):
    a, b = Distribution(first), Distribution(second)
    for function in (operator.add, operator.sub, operator.mul):
        assert counts(function(a, b)) == paired(first, second, function)
        assert counts(function(a, number)) == paired(first, {number: 1}, function)
        assert counts(function(number, a)) == paired({number: 1}, first, function)
    assert counts(a.combine(b, max)) == paired(first, second, max)
    for method, relation in [
        (a.below, operator.lt),
        (a.at_most, operator.le),
        (a.probability, operator.eq),
        (a.at_least, operator.ge),
        (a.above, operator.gt),
    ]:
        assert method(b) == Fraction(paired(first, second, relation)[True], a.total * b.total)


@pytest.mark.parametrize("spacing", [1, 10**20, Fraction(2, 3)])
def test_large_sums_equal_enumeration(spacing):
    first = {(x - 50) * spacing: 3**x for x in range(100) if x % 7}
    second = {2 * x * spacing + 1: x + 1 for x in range(90)}
    total = Distribution(first) + Distribution(second)
    assert counts(total) == paired(first, second, operator.add)


@pytest.mark.parametrize("bits", range(29, 35))
def test_sums_on_both_sides_of_a_machine_word(bits):
    weights = {0: 1, 1: 2**bits, 3: 5, 4: 1}
    values = Distribution(weights)
    assert counts(values + values) == paired(weights, weights, operator.add)


def test_the_sum_of_two_large_binomials():
    half = Distribution({k: comb(500, k) for k in range(501)})
    assert (half + half).weights == tuple(comb(1000, k) for k in range(1001))


def test_scattered_outcomes_need_no_long_list():
    scattered = Distribution({3**k: 1 for k in range(100)})
    assert len((scattered + scattered).outcomes) == comb(101, 2)


def test_oversized_results_are_refused():
    scattered = Distribution({k**3: 1 for k in range(1001)})
    with pytest.raises(LimitError, match="1,002,001 outcomes"):
        scattered + scattered
    with pytest.raises(LimitError, match="1,002,001 pairs"):
        scattered.combine(scattered, max)


def test_map_and_given():
    assert counts(DIE.map(lambda x: x // 3 / 10)) == {0: 2, Fraction(1, 10): 3, Fraction(1, 5): 1}
    assert counts(DIE.map(lambda x: x > 4)) == {0: 4, 1: 2}
    assert counts(DIE.map(lambda x: np.greater(x, 4))) == {0: 4, 1: 2}
    assert counts((DIE + DIE).given(lambda x: x >= 11)) == {11: 2, 12: 1}
    assert counts((DIE / 2).given(lambda x: x < 1)) == {Fraction(1, 2): 1}


def test_other_operands():
    assert sum([DIE, DIE]) == DIE + DIE != 2 * DIE
    assert np.int64(7) - DIE == DIE
    assert (DIE * 0.1).minimum == Fraction(1, 10)
    for function in (operator.add, operator.sub, operator.mul, operator.truediv, operator.lt):
        with pytest.raises(TypeError):
            function(DIE, "1")


def test_equality_compares_chances():
    doubled = from_sorted(range(2, 14, 2), [5] * 6, 2)
    assert (doubled, hash(doubled), doubled.total) == (DIE, hash(DIE), 30)
    assert Distribution({1: 1, 2: 2}) != Distribution({1: 2, 2: 1})


def test_pooled_adds_weights():
    assert counts(pooled([(DIE / 2, 2), (Distribution({1: 3}), 10)]))[1] == 32


def test_it_cannot_change_and_pickles_without_its_caches():
    values = DIE / 3
    size = len(pickle.dumps(values))
    assert values.quantile(0.5) < values.mean
    assert len(pickle.dumps(values)) == size
    assert counts(pickle.loads(pickle.dumps(values))) == counts(copy.deepcopy(values))
    for name in ("mean", "total", "_weights", "other"):
        with pytest.raises(AttributeError):
            setattr(values, name, 1)
        with pytest.raises(AttributeError):
            delattr(values, name)


def test_numbers_that_no_float_can_hold():
    assert Distribution({-(10**200): 1, 10**200: 1}).standard_deviation == 1e200
    assert Distribution({0: 1, 10**400: 1}).standard_deviation == inf
    assert Distribution({0: 10**400, 1: 1}).standard_deviation == pytest.approx(
        1e-200, rel=1e-9, abs=0
    )
    assert Distribution({0: 10**400, 1: 10**400}).to_arrays()[1].tolist() == [0.5, 0.5]
    with pytest.raises(LimitError):
        Distribution({10**400: 1}).to_arrays()


@pytest.mark.parametrize(
    "call",
    [
        lambda: Distribution({}),
        lambda: Distribution([1, 2]),
        lambda: Distribution({1: 0}),
        lambda: Distribution({1: 0.5}),
        lambda: Distribution({"ace": 1}),
        lambda: DIE + inf,
        lambda: DIE / 0,
        lambda: DIE.quantile(1.5),
        lambda: DIE.map(lambda x: None),
        lambda: DIE.given(lambda x: x > 6),
        lambda: DIE.combine(3, max),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()


def test_small_sums_load_no_large_library():
    code = (
        "import sys, pyprobe; d = pyprobe.Distribution({1: 1, 2: 1}); (d + d).variance;"
        "print({'numpy', 'scipy', 'flint', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
