from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pyprobe import InputError, memory


def exact_turns(pairs, known, capacity, most_turns):
    """The chances of up to `most_turns`, following each card and the order in memory."""
    chances, live = Counter(), Counter()
    live[frozenset(range(2 * pairs)), tuple(range(0, 2 * known, 2)), 1] = Fraction(1)

    def stored(mind, card):
        return (*mind, card)[-capacity:] if capacity else ()

    def without(mind, card):
        return tuple(each for each in mind if each // 2 != card // 2)

    while live:
        states, live = live, Counter()
        for (table, before, turns), chance in states.items():
            if not table or turns > most_turns:
                chances[turns] += chance
                continue
            firsts = table - set(before)
            for first in firsts:  # Card c and card c ^ 1 are a pair.
                share, taken = chance / len(firsts), table - {first, first ^ 1}
                if first ^ 1 in before:
                    live[taken, without(before, first), turns] += share
                    continue
                mind = stored(before, first)
                seconds = table - {first, *mind}
                for second in seconds:
                    if second == first ^ 1:
                        state = taken, without(mind, first), turns
                    elif second ^ 1 in mind:
                        state = table - {second, second ^ 1}, without(mind, second), turns + 1
                    else:
                        state = table, stored(mind, second), turns + 1
                    live[state] += share / len(seconds)
    return chances


@pytest.mark.parametrize(
    ("pairs", "known", "capacity"),
    [(1, 0, 0), (2, 0, 0), (3, 0, 0), (3, 0, 1), (3, 1, 1), (3, 0, 2), (4, 2, 2), (3, 0, 3)],
)
def test_agrees_with_following_every_card(pairs, known, capacity):
    result = memory.analyze_limited(pairs, capacity, known=known)
    chances = exact_turns(pairs, known, capacity, 4)
    for turns in range(1, 5):
        assert chances[turns] in result.turns.probability(turns)
        assert chances[turns] in result.moves.probability(turns - 1 + pairs)
    assert chances[5] in result.turns.above(4)
    assert result.perfect_game == chances[1]


@pytest.mark.parametrize("pairs", [1, 2, 10, 36, 500])
def test_no_memory(pairs):
    # The wait for each match is geometric, with one chance in 2n - 1.
    moves = memory.moments(pairs, 0).moves
    assert moves.mean == pairs**2
    assert moves.variance == sum((2 * n - 1) * (2 * n - 2) for n in range(1, pairs + 1))


@pytest.mark.parametrize(("known", "known_pairs"), [(0, 0), (3, 0), (9, 0), (2, 1), (0, 1)])
@pytest.mark.parametrize("capacity", [9, 10, 1000])
def test_a_large_enough_memory_is_perfect(capacity, known, known_pairs):
    position = {"known": known, "known_pairs": known_pairs}
    limited, perfect = (
        memory.analyze_limited(9, capacity, **position),
        memory.analyze(9, **position),
    )
    assert limited.moments.moves == perfect.moments.moves
    assert limited.perfect_game == perfect.perfect_game
    assert (limited.turns.maximum, limited.turns.remaining) == (perfect.turns.maximum, 0)
    for turns, chance in perfect.turns.probabilities().items():
        assert chance in limited.turns.probability(turns)


def test_the_moments_are_those_of_the_distribution_at_every_small_position():
    for pairs, capacity, known in product(range(1, 8), range(8), range(8)):
        if known <= min(pairs, capacity):
            result = memory.analyze_limited(pairs, capacity, known=known, remaining=1e-10)
            outcomes, chances = result.moves.to_arrays()
            exact = result.moments.moves
            assert outcomes @ chances == pytest.approx(float(exact.mean), rel=1e-8)
            spread = (outcomes - float(exact.mean)) ** 2 @ chances
            assert spread == pytest.approx(float(exact.variance), rel=1e-6, abs=1e-12)


@pytest.mark.parametrize("remaining", [0.9, 0.01, 1e-6, 1e-10])
def test_the_remaining_mass_is_as_stated(remaining):
    turns = memory.analyze_limited(2, 0, remaining=remaining).turns
    truth = Fraction(2, 3) ** turns.outcomes[-1]
    assert remaining * 2 / 3 < truth <= remaining
    assert abs(truth - Fraction(turns.remaining)) <= turns.error
    assert turns.maximum is None


def test_a_tail_longer_than_first_guessed_is_found():
    from pyprobe.memory.forgetting_chances import mismatch_chances

    misled, usual = (mismatch_chances(60, 0, 0, likely, 0.01, None) for likely in (0, 9000))
    assert misled.values == pytest.approx(usual.values)


def test_only_a_known_pair_is_left():
    result = memory.analyze_limited(1, 1, known_pairs=1)
    assert (result.moves.outcomes, result.perfect_game) == ((1,), 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"capacity": -1}, "capacity must be at least 0"),
        ({"capacity": 1.5}, "capacity must be a whole"),
        ({"capacity": None}, "capacity must be a whole"),
        ({"capacity": 2, "known": 3}, "cannot hold 10:3"),
        ({"capacity": 0, "known_pairs": 1}, "cannot hold"),
        ({"capacity": 2, "remaining": 0}, "remaining"),
        ({"capacity": 2, "remaining": 1}, "remaining"),
        ({"capacity": 2, "remaining": float("nan")}, "remaining"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        memory.analyze_limited(5, **arguments)
