"""The tables and the settings of an analysis."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from pyprobe import Distribution, InputError, LimitError, slots
from tests.slots.random_games import quiet_game, random_game
from tests.slots.rounds.games import one_reel

TUMBLE = {
    "reels": ["A A B C", "A A B D"],
    "pays": {"A": {2: 4}, "B": {2: 1}},
    "cascade": {"multipliers": [1, 3]},
}


def test_the_five_digit_game():
    result = slots.analyze(slots.example("digits-five"))
    assert (result.rtp, result.cycle) == (Fraction(26269, 25000), 100_000)
    # Five cells of 9 or 0 pay the most.
    assert (result.largest_win, result.largest_win_probability) == (45, Fraction(2**5, 10**5))
    assert result.line_hit_rate == result.hit_rate
    four_nines = [
        (row.second.name, row.first_won, row.second_won)
        for row in result.overlaps
        if (row.first.name, row.first.length, row.first.wilds_alone) == ("9", 4, True)
    ]
    assert four_nines == [*((str(digit), 1, 0) for digit in range(1, 8)), ("8", 0, 1)]


@pytest.mark.parametrize("seed", range(40))
def test_every_split_adds_up_to_the_rtp(seed):
    game = quiet_game(random_game(seed, modes=seed % 2 == 0))
    result = slots.analyze(game)
    kinds = result.rtp_by_kind
    assert sum(kinds.values()) == sum(mode.rtp for mode in result.modes) == result.rtp
    assert sum(result.rtp_by_symbol.values()) == kinds.get("symbol", 0) + kinds.get("scatter", 0)
    assert sum(row.rtp for row in result.jackpots) == kinds.get("jackpot", 0)
    jackpots = (part.rtp for part in result.rtp_parts if part[:2] == ("base", "jackpot"))
    features = sum(feature.rtp for feature in result.features)
    assert result.spin_credits.mean / game.bet + sum(jackpots) + features == result.rtp
    free_spins = sum(feature.probability * feature.mean_spins for feature in result.features)
    assert 1 + free_spins == sum(mode.spins_per_round for mode in result.modes)
    assert result.hit_rate == result.spin_credits.above(0)
    spins = [spin for mode in game._rules.modes.values() for _, spin in mode.variants]
    if all(spin.cascade or spin.wins != "clusters" for spin in spins):
        tables = sum(row.rtp for row in (*result.par_table, *result.cascade_steps))
        assert tables == sum(result.rtp_by_symbol.values())


def test_variants_are_mixed_by_their_weights():
    variants = [{"weight": 2}, {"weight": 1, "reels": ["A A -"], "multiplier": "3/2"}]
    result = slots.analyze(one_reel("A -", scatters={}, variants=variants))
    assert result.spin_credits == Distribution({0: 4, 2: 3, 3: 2})
    assert result.hit_rate == result.line_hit_rate == Fraction(5, 9)
    assert [(row.variant, row.hits, row.cycle, row.pay, row.rtp) for row in result.par_table] == [
        (1, 1, 2, 2, Fraction(2, 3)),
        (2, 2, 3, 3, Fraction(2, 3)),
    ]


def test_cascade_steps(backend):
    # Of 16 spins, four show A A and one B B. Above them stand one more A A, and two A As in turn.
    result = slots.analyze(quiet_game(TUMBLE), backend=backend)
    steps = [(row.step, row.probability * 16, row.rtp * 16) for row in result.cascade_steps]
    assert steps == [(1, 5, 17), (2, 2, 24), (3, 1, 12)]
    assert result.rtp_by_symbol == {"A": Fraction(52, 16), "B": Fraction(1, 16)}
    assert result.par_table == ()


@pytest.mark.parametrize("keys", [{"cascade": False}, {}, {"max_win": 9}])
@pytest.mark.parametrize("in_parts", [False, True])
def test_other_bets_have_the_rtp_of_their_own_games(keys, in_parts):
    bets = {"ante": {"cost": 2, "multiplier": 3}, "rich": {"pays": {"A": {2: 5}}}}
    game = quiet_game(TUMBLE | keys | {"bets": bets})
    with ThreadPoolExecutor(1) as pool:
        result = slots.analyze(game, executor=pool if in_parts else None)
    own = {name: slots.analyze(other) for name, other in game.bets.items()}
    assert pickle.loads(pickle.dumps(result)).bets == tuple(
        (name, alone.game.bet, alone.rtp, alone.capped and alone.capped.rtp)
        for name, alone in own.items()
    )
    assert len({bet.rtp for bet in result.bets} | {result.rtp}) == 3


@pytest.mark.parametrize(
    ("scatter", "passes"),
    [
        ({"pays": {2: 1, 3: 5}, "spins": {"3+": 1}}, True),
        ({"pays": {"3+": 5}, "spins": {3: 1}}, True),
        ({"pays": {3: 5, 4: 9}, "spins": {"3+": 1}}, False),
        ({"pays": {"3+": 5}, "spins": {3: 1, 4: 2}}, False),
    ],
)
def test_only_a_listed_award_fails_for_being_out_of_reach(scatter, passes):
    spec = {"rows": 2, "lines": [[0] * 3], "reels": ["S A - -"] * 3, "pays": {}}
    result = slots.analyze(quiet_game(spec | {"scatters": {"S": scatter}}))
    assert bool(result.check_limits(max_odds=1000)) == passes


def test_award_odds_count_every_mode():
    odds = slots.analyze(one_reel(pays={"A": {1: 2}, "Z": {1: 9}})).award_odds
    assert odds == (
        ("symbol", "A", 1, 2, Fraction(1, 2)),
        ("symbol", "Z", 1, 9, 0),
        ("scatter", "S", 1, 1, Fraction(1, 2)),
    )


def test_volatility_index_and_confidence_table():
    # A fair coin that pays twice a standard deviation has just that one.
    result = slots.analyze(one_reel("A -", scatters={}, pays={"A": {1: "12.69857"}}))
    assert result.standard_deviation == pytest.approx(6.349285)
    assert round(result.volatility_index(z=1.65), 3) == 10.476
    assert result.volatility_index() == pytest.approx(6.349285 * 1.959964)
    assert result.volatility_index(confidence=0.9) == pytest.approx(6.349285 * 1.644854)
    few, many = result.confidence_table([1, 10_000], z=2)
    assert few.low == 0
    assert many == pytest.approx((10_000, 0.1269857, 6.2222993, 6.4762707))


@pytest.mark.parametrize(
    "settings",
    [
        {"z": 0},
        {"z": float("nan")},
        {"confidence": 95},
        {"z": 2, "confidence": 0.9},
        {"rounds": [0]},
        {"rounds": 1000},
    ],
)
def test_wrong_confidence_settings_are_refused(settings):
    with pytest.raises(InputError):
        slots.analyze(one_reel()).confidence_table(**settings)


def test_a_result_cannot_be_changed_and_keeps_no_callback():
    seen = []
    result = slots.analyze(one_reel(), progress=lambda done: seen.append(done))
    assert seen[-1] == 1
    assert pickle.loads(pickle.dumps(result)).variance == result.variance
    with pytest.raises(AttributeError):
        result.spin_credits = None
    result.rtp_by_mode.clear()
    assert list(result.rtp_by_mode) == ["base", "free"]


def test_counts_on_a_tall_screen_are_refused_by_name():
    game = quiet_game({"reels": [{"A": 1, "B": 3}], "rows": 2, "pays": {"A": {1: 2}}})
    with pytest.raises(InputError, match=r"depend on the order: .*hit rate.*slots rtp"):
        slots.analyze(game)


def test_a_cap_too_far_for_exact_figures_is_refused_at_once():
    with pytest.raises(LimitError, match=r"modes\.free\.max_spins is 5,001"):
        slots.analyze(one_reel(modes={"free": {"max_spins": 5001}}))


def test_only_a_game_is_analyzed():
    with pytest.raises(InputError, match=r"slots\.load"):
        slots.analyze("game.toml")
