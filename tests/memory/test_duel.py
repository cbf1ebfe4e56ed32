from fractions import Fraction
from functools import cache

import pytest

from pyprobe import memory


@cache
def move_values(pairs, known):
    """From the rules, card by card: a match scores and moves again; a mismatch swaps the sides."""

    def value(*position):
        return max(move_values(*position).values()) if position[0] else 0

    cards = [*range(known), *2 * list(range(known, pairs))]
    two_new = one_new = Fraction(0)
    for place, first in enumerate(cards):
        if first < known:
            gain = 1 + value(pairs - 1, known - 1)
            two_new, one_new = two_new + gain, one_new + gain
            continue
        one_new -= value(pairs, known + 1)
        for second in cards[:place] + cards[place + 1 :]:
            if second == first:
                gain = 1 + value(pairs - 1, known)
            elif second < known:
                gain = -1 - value(pairs - 1, known)
            else:
                gain = -value(pairs, known + 2)
            two_new += Fraction(gain, len(cards) - 1)
    moves = [("two_new", two_new), ("one_new", one_new), ("pass", Fraction(0))]
    return {move: total / len(cards) for move, total in moves[: known + 1]}


@pytest.mark.parametrize("pairs", range(1, 10))
def test_agrees_with_a_search_over_cards(pairs):
    for known in range(pairs + 1):
        duel, expected = memory.duel(pairs, known), move_values(pairs, known)
        assert duel.move_values == expected
        assert duel.value == max(expected.values())
        assert set(duel.best_moves) == {m for m, v in expected.items() if v == duel.value}


def test_small_values():
    assert memory.duel(1).value == 1
    assert memory.duel(2).value == Fraction(-2, 3)
    assert memory.duel(5, 5).value == 5
    assert memory.duel(4, 3).best_moves == ("two_new", "pass")


def test_the_best_move_follows_the_parity_of_the_position():
    for known in range(1, 30):
        if (30 + known) % 2 == 0:
            expected = "one_new"
        else:
            expected = "pass" if 3 * known >= 2 * 31 else "two_new"
        assert memory.duel(30, known).best_moves == (expected,)


def test_known_pairs_are_taken_first():
    duel = memory.duel(6, 2, known_pairs=1)
    assert (duel.value, duel.best_moves) == (1 + memory.duel(5, 2).value, ("known_pair",))
    assert memory.duel(2, known_pairs=2).value == 2
