"""The mean and the variance of a round, against paper and against brute force."""

from fractions import Fraction

import pytest

from pyprobe import InputError, slots
from tests.slots.random_games import quiet_game
from tests.slots.rounds.brute_force import moments, round_chances
from tests.slots.rounds.games import feature_game, one_reel


def figures(game):
    result = slots.analyze(game)
    assert slots.rtp(game) == result.rtp == sum(part.rtp for part in result.rtp_parts)
    return result.rtp, result.variance


def test_retriggers(backend):
    # A spin with all that follows is Y: 2, 1 + Y + Y', 0 or 0. So E[Y] = 3/4 + E[Y]/2 = 3/2, and
    # E[Y²] = 1 + (1 + 4E[Y] + 2E[Y²] + 2E[Y]²)/4 = 31/4.
    result = slots.analyze(one_reel(), backend=backend)
    assert (result.rtp, result.variance) == (Fraction(3, 2), Fraction(31, 4) - Fraction(9, 4))
    assert result.hit_rate == Fraction(1, 2)
    assert result.features == (("spins", "free", Fraction(1, 4), 4, 3, Fraction(3, 4)),)


@pytest.mark.parametrize("mode", [{"retrigger": False}, {"max_spins": 2}])
def test_two_spins_and_no_more(mode):
    # One spin has mean 3/4 and second moment 5/4; S adds two, for 1 + 3 + 5/2 + 9/8 = 61/8.
    mean, second = Fraction(9, 8), 1 + Fraction(61, 32)
    assert figures(one_reel(modes={"free": mode})) == (mean, second - mean**2)


def test_modes_that_award_one_another():
    def mode(pay, spins, target):
        return {"pays": {"A": {1: pay}}, "scatters": {"S": {"spins": {1: spins}, "mode": target}}}

    game = one_reel("A S", **mode(0, 1, "a"), modes={"a": mode(2, 1, "b"), "b": mode(6, 2, "a")})
    # a = 1 + b/2 and b = 3 + a give a = 5, b = 8. For the second moments, A = 2 + B/2 and
    # B = 18 + A + 25 give A = 47.
    assert figures(game) == (Fraction(5, 2), Fraction(47, 2) - Fraction(25, 4))
    assert [mode.spins_per_round for mode in slots.analyze(game).modes] == [1, 1, Fraction(1, 2)]


def test_a_drawn_multiplier_holds_for_retriggers_but_not_for_jackpots():
    options = [{"spins": 1, "multiplier": 2}, {"spins": 2, "multiplier": 5}]
    free = {"S": {"spins": {1: 1}}, "A": {"jackpot": {1: "top"}}}
    game = one_reel(
        "A S",
        scatters={"S": {"spins": {1: options}}},
        modes={"free": {"scatters": free}},
        jackpots={"top": {"pay": 10}},
    )
    # Each awarded spin ends in one A. So a round wins 2, 2, 2×2 + 10 or 2 × (5×2 + 10).
    assert figures(game) == moments({2: Fraction(1, 2), 14: Fraction(1, 4), 40: Fraction(1, 4)})
    assert slots.analyze(game).jackpots == (("top", 10, Fraction(3, 4), Fraction(15, 2)),)


PRIZES = [{"pay": 1, "weight": 2}, {"pay": 4}]


@pytest.mark.parametrize(
    ("bonus", "weights"),
    [
        ({"prizes": PRIZES}, {1: 2, 4: 1}),
        ({"prizes": PRIZES, "draws": 2}, {2: 4, 5: 4, 8: 1}),
        ({"prizes": PRIZES, "picks": 2}, {2: 1, 5: 2}),
        (
            {"prizes": [*PRIZES, {"pay": 10, "stop": True}]},
            {10: 3, 11: 2, 14: 1, 12: 1, 15: 2, 16: 3},
        ),
        ({"prizes": [*PRIZES, {"stop": True}], "picks": 2}, {0: 3, 1: 2, 4: 1, 2: 2, 5: 4}),
    ],
)
def test_bonuses(bonus, weights):
    game = one_reel("S", scatters={"S": {"bonus": {1: "b"}}}, bonuses={"b": bonus}, multiplier=3)
    chances = {3 * x: Fraction(w, sum(weights.values())) for x, w in weights.items()}
    assert figures(game) == moments(chances)
    result = slots.analyze(game)
    assert result.round_credits.probabilities() == chances
    assert result.features == (("bonus", "b", 1, 0, result.rtp, result.rtp),)
    prizes = [row for row in result.award_odds if row.kind == "bonus"]
    assert 3 * sum(row.credits * row.frequency for row in prizes) == result.rtp


@pytest.mark.parametrize("seed", range(12))
def test_rounds_that_must_end_equal_brute_force(seed):
    game = feature_game(seed, finite=True)
    mean, variance = moments(round_chances(game, number=float, steps=10**8))
    assert figures(game) == pytest.approx((mean / game.bet, variance / game.bet**2), rel=1e-12)


@pytest.mark.parametrize("cap", [1, 3, 4, 7])
def test_capped_features_equal_brute_force_exactly(cap):
    scatters = {"S": {"pays": {1: 1}, "spins": {1: 2}}, "T": {"pays": {1: 5}, "spins": {1: 3}}}
    game = one_reel("A S T - A", scatters=scatters, modes={"free": {"max_spins": cap}})
    chances = round_chances(game)
    assert figures(game) == moments(chances)
    assert slots.analyze(game).round_credits.probabilities() == chances


def test_a_far_cap_comes_close_to_none():
    capped, free = figures(one_reel(modes={"free": {"max_spins": 400}})), figures(one_reel())
    assert all(0 < limit - value < 1e-20 for value, limit in zip(capped, free, strict=True))


@pytest.mark.parametrize("factor", [7, Fraction(1, 10)])
def test_scaling_pays_and_bet_together_changes_no_figure(factor):
    def game(unit):
        return one_reel(
            "A S B - - -",
            bet=3 * unit,
            pays={"A": {1: 2 * unit}},
            scatters={
                "S": {"pays_times_bet": {1: 2}, "spins": {1: 2}},
                "B": {"pays": {1: unit}, "bonus": {1: "box"}, "jackpot": {1: "top"}},
            },
            modes={"free": {"multiplier": 2, "max_spins": 9}},
            bonuses={"box": {"prizes": [{"pay": unit}, {"pay_times_bet": 4}]}},
            jackpots={"top": {"pay": 11 * unit}},
        )

    plain, scaled = slots.analyze(game(1)), slots.analyze(game(factor))
    for name in ("rtp", "variance", "hit_rate", "rtp_parts"):
        assert getattr(plain, name) == getattr(scaled, name)
    assert plain.spin_credits * factor == scaled.spin_credits


@pytest.mark.parametrize("call", [slots.analyze, slots.rtp])
@pytest.mark.parametrize(("strip", "rate"), [("A S", "1"), ("A S S", "1.33333")])
def test_endless_free_spins_are_refused_with_their_rate(call, strip, rate):
    with pytest.raises(InputError, match=rf"modes\.free: .* not finite.* awards {rate} more"):
        call(one_reel(strip))


def test_modes_that_are_endless_only_together_are_refused():
    def mode(spins, target):
        return {"scatters": {"S": {"spins": {1: spins}, "mode": target}}}

    game = one_reel("A S", **mode(1, "a"), modes={"a": mode(1, "b"), "b": mode(5, "a")})
    with pytest.raises(InputError, match=r"through other modes, 1\.25 more"):
        slots.analyze(game)


def test_endless_free_spins_are_refused_before_a_long_count():
    def counting_began(_):
        raise AssertionError

    spec = {"reels": ["A S " * 100] * 6, "scatters": {"S": {"spins": {"3+": 2}}}}
    with pytest.raises(InputError, match=r"awards 1\.3125 more"):
        slots.analyze(quiet_game(spec), backend="python", progress=counting_began)
