import pickle
from collections import Counter
from fractions import Fraction
from itertools import count as forever
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyprobe import InputError, LimitError
from pyprobe.dice import Deck, Die, Pool, algorithms
from pyprobe.dice.polynomials import Dense, Packed, Sparse
from pyprobe.stats.convolution import Terms
from tests.dice.enumeration import counts, enumerated

FACES = st.one_of(
    st.integers(1, 6).map(lambda n: list(range(1, n + 1))),
    st.lists(st.integers(-3, 4), min_size=1, max_size=6),
    st.lists(st.sampled_from([0, 7, -1000, 10**30, Fraction(1, 3)]), min_size=1, max_size=5),
)


@settings(max_examples=250)
@given(FACES, st.booleans(), st.data())
def test_any_pool_equals_enumeration(faces, replace, data):
    count = data.draw(st.integers(0, 4 if replace else len(faces)))
    high = count - data.draw(st.integers(0, count))
    low = high - data.draw(st.integers(0, high))
    pool = Deck(faces).hand(count, replace=replace).keep_highest(high).keep_lowest(low)
    total = pool.sum()
    ranks = slice(count - high, count - high + low)
    assert counts(total) == enumerated(faces, count, ranks, replace)
    assert list(total.outcomes) == sorted(total.outcomes)


def as_terms(faces):
    return Terms(*zip(*sorted(Counter(faces).items()), strict=True))


def as_counts(terms):
    return dict(zip(*terms, strict=True))


@pytest.mark.parametrize("faces", [[0, 1], [0, 1, 2, 3], [0, 0, 1, 5], [0, 2, 2, 3, 3]])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_each_algorithm_for_dice_equals_enumeration(faces, count):
    die, is_fair = as_terms(faces), faces == list(range(len(faces)))
    for kept in range(1, count + 1):
        ranks = range(count - kept, count)
        results = [algorithms.highest(die, count, kept, ring()) for ring in (Dense, Sparse)]
        for ring in (Packed(len(faces) ** count), Sparse()):
            results.append(algorithms.ranked_sum(die, count, ranks, True, ring))
        if is_fair:
            results.append(algorithms.fair_highest(len(faces), count, kept))
        if kept == 1:
            results.append(algorithms.highest_one(die, count))
        if kept == count:
            results += [algorithms.weighted_sum(die, count, ring()) for ring in (Dense, Sparse)]
            results += [algorithms.fair_sum(len(faces), count)] if is_fair else []
        expected = enumerated(faces, count, slice(count - kept, count))
        assert [as_counts(result) for result in results] == [expected] * len(results)


@pytest.mark.parametrize("count", range(1, 9))
def test_each_algorithm_for_cards_equals_enumeration(count):
    cards = [0, 0, 0, 1, 2, 2, 5, 6]
    deck, expected = as_terms(cards), enumerated(cards, count, replace=False)
    assert as_counts(algorithms.dealt_sum(deck, count)) == expected
    for ring in (Packed(comb(8, count)), Sparse()):
        assert as_counts(algorithms.ranked_sum(deck, count, range(count), False, ring)) == expected


def test_the_algorithms_agree_past_machine_words():
    die = as_terms(range(12))
    fair = as_counts(algorithms.fair_highest(12, 60, 25))
    assert sum(fair.values()) == 12**60
    assert fair == as_counts(algorithms.highest(die, 60, 25, Dense()))
    assert fair == as_counts(algorithms.ranked_sum(die, 60, range(35, 60), True, Packed(12**60)))
    power = as_counts(algorithms.weighted_sum(die, 301, Dense()))
    assert as_counts(algorithms.fair_sum(12, 301)) == power


def test_a_large_hand_has_the_hypergeometric_moments():
    deck = Deck(range(1, 14), copies=32)
    hand, card = deck.deal(60), deck.deal(1)
    assert hand.total == comb(416, 60)
    assert (hand.mean, hand.variance) == (420, 60 * card.variance * Fraction(416 - 60, 415))


def test_a_huge_deck_is_never_laid_out():
    pair = Deck({0: 10**40, 1: 10**40}).deal(2)
    assert pair.weights == (comb(10**40, 2), 10**80, comb(10**40, 2))


def test_faces_come_in_many_forms():
    forms = [[1, 2, 1], {1: 2, 2: 1}, np.array([1, 1, 2]), ["1", 1.0, 2], Die([2, 1, 1])]
    assert [counts(Die(faces)) for faces in forms] == [{1: 2, 2: 1}] * 5
    assert Die(np.int64(3)).outcomes == (1, 2, 3)
    assert Deck({1: 1, 10: 4}, copies=4).size == 20


def test_two_dice_and_a_card():
    total = Die(6) + Die(6) + Deck(range(1, 14)).deal(1)
    assert (total.total, total.mean, total.variance) == (468, 14, Fraction(119, 6))
    assert total.at_least(15) == Fraction(6, 13)


@pytest.mark.parametrize("thing", [Die(6), Deck(13, copies=4), Die(6).pool(4).keep_highest(3)])
def test_objects_pickle_and_cannot_change(thing):
    copy = pickle.loads(pickle.dumps(thing))
    assert (type(copy), copy, hash(copy)) == (type(thing), thing, hash(thing))
    with pytest.raises(AttributeError):
        thing.size = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Die(0), "at least 1"),
        (lambda: Die(2.5), "whole number"),
        (lambda: Die([]), "at least one face"),
        (lambda: Die("2d6"), "dice.parse"),
        (lambda: Die([1, float("nan")]), "finite"),
        (lambda: Die({1: -1}), "at least 0"),
        (lambda: Die(6).pool(-1), "at least 0"),
        (lambda: Die(6).pool(2).keep_highest(3), "keep 3 of 2 dice"),
        (lambda: Deck(13, copies=0), "copies"),
        (lambda: Deck(13).deal(14), "14 cards from a deck of 13"),
        (lambda: Pool(6, 2), "a die or a deck"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Die(10**6 + 1), "limit of 1,000,000"),
        (lambda: Die(forever()), "limit of 1,000,000"),
        (lambda: Die(6).pool(100_001), "limit of 100,000"),
        (lambda: Die(1002).pool(1000).sum(), "1,001,001 outcomes"),
        (lambda: Die(6).pool(12_000).sum(), "digits in all"),
        (lambda: Die(100).pool(60_000).keep_highest().sum(), "total weight"),
        (lambda: Die(100).pool(2000).keep_highest(1000).sum(), "steps"),
        (lambda: Deck(1000).deal(500), "steps"),
    ],
)
def test_limits(call, message):
    with pytest.raises(LimitError, match=message):
        call()
