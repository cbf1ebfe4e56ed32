"""`slots.rtp`, its command, and the tables behind them on games worked out by hand."""

import json
from fractions import Fraction
from math import comb

import pytest

from pyprobe import InputError, slots
from pyprobe.slots.spin.means import combinations, contests
from tests.slots.random_games import every_spin, quiet_game, random_game

COUNTS = {
    "rows": 3,
    "reels": [{"A": 2, "K": 5, "W": 1, "S": 1}] * 3,
    "lines": [[0, 0, 0], [1, 1, 1]],
    "pays": {"A": {3: 10}, "K": {3: 2}},
    "wilds": {"W": {}},
}
COUNTS_RTP = Fraction(10 * 3**3 + 2 * (6**3 - 1), 9**3)
SCATTER = {"scatters": {"S": {"spins": {3: 5}}}}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("digits", "9/200"), ("digits-wild", "81/250"), ("digits-five", "26269/25000")],
)
def test_the_digit_games(name, expected):
    assert slots.rtp(slots.example(name)) == Fraction(expected)


@pytest.mark.parametrize("wins", ["lines", "ways", "anywhere"])
def test_whole_rounds_equal_the_full_count(wins):
    for seed in range(12):
        game = quiet_game(random_game(seed, wins=wins, cascade=False, modes=seed % 2 == 0))
        assert slots.rtp(game) == slots.analyze(game).rtp, seed


def test_the_nine_lines_of_four_wilds_and_a_digit():
    (spin,) = every_spin(slots.example("digits-five"))
    paid = {}
    for wilds, digits, wilds_won, digits_won in contests(spin):
        if wilds.wilds_alone and wilds.length == 4:
            for reading, won in ((wilds, wilds_won), (digits, digits_won)):
                key = reading.length, reading.name
                paid[key] = paid.get(key, 0) + won
    assert {key: won for key, won in paid.items() if won} == {(4, "9"): 7, (5, "8"): 1, (5, "9"): 1}


def test_adjacent_runs_compete_with_each_other():
    pays = {"A": {2: 5}, "B": {2: 3}}
    spec = {"reels": ["A", "A W", "B"], "direction": "adjacent", "pays": pays, "wilds": {"W": {}}}
    ((first, second, *won),) = contests(*every_spin(quiet_game(spec)))
    assert (first.name, second.name, won) == ("A", "B", [1, 0])


@pytest.mark.parametrize("direction", ["left", "both", "adjacent"])
def test_ten_reels_of_a_hundred_symbols(direction):
    names = [f"s{number}" for number in range(99)]
    game = slots.Game.from_dict(
        {
            "rows": 10,
            "reels": [[*names, "W"] * 100] * 10,
            "lines": [[line // 10**reel % 10 for reel in range(10)] for line in range(1000)],
            "direction": direction,
            "pays": {name: {10: 7} for name in names},
            "wilds": {"W": {}},
        }
    )
    assert slots.rtp(game) == Fraction(7 * (99 * (2**10 - 1) + 1), 100**10)


def test_hits_stay_whole_past_128_bits():
    weight = 10**15 + 1
    spec = {"reels": [{"A": weight, "S": 3}] * 5, "scatters": {"S": {"pays": {2: 1}}}}
    run, scatter = combinations(*every_spin(quiet_game(spec | {"pays": {"A": {5: 1}}})))
    assert (run.hits, scatter.hits) == (weight**5, comb(5, 2) * 9 * weight**3)


def test_counts_decide_the_rtp_of_line_wins():
    assert slots.rtp(quiet_game(COUNTS)) == COUNTS_RTP


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        (SCATTER, r"scatters \('S'\) depend on the order"),
        ({"wilds": {"W": {"expands": True}}}, r"expanding wilds \('W'\) depend on the order"),
        ({"wins": "ways", "lines": None}, "ways wins depend on the order"),
        ({"wins": "anywhere", "lines": None}, "anywhere wins depend on the order"),
        ({"wins": "clusters", "lines": None}, "clusters"),
        ({"cascade": {}}, "with cascades"),
        ({"cascade": {}, "independent": True}, "with cascades"),
        ({"cascade": {}, "events": [{"pay": 1}]}, "with cascades"),
    ],
)
def test_what_the_columns_cannot_decide_is_refused_by_name(keys, named):
    spec = {key: value for key, value in (COUNTS | keys).items() if value is not None}
    with pytest.raises(InputError, match=named):
        slots.rtp(quiet_game(spec))


def test_the_breakdown_leaves_out_the_free_spins_that_a_line_awards():
    pays = {"A": {2: {"pay": 9, "spins": 1}}}
    spec = {"rows": 2, "reels": [{"A": 1, "S": 2}] * 2, "lines": [[0, 0]], "pays": pays}
    found = slots.rtp_breakdown(quiet_game(spec | {"scatters": {"S": {"pays": {2: 1}}}}))
    assert (found.partial_rtp, found.left_out) == (1, ("scatter S", "mode free"))


def test_a_dict_is_not_a_game():
    with pytest.raises(InputError, match="rtp needs a Game"):
        slots.rtp(COUNTS)


def test_the_command_prints_the_fraction(cli):
    assert "105.0760% (26269/25000)" in cli("slots", "rtp", "digits-five").output
    found = json.loads(cli("slots", "rtp", "digits-five", "--json").output)
    assert (found["rtp"]["exact"], found["left_out"]) == ("26269/25000", [])


def test_the_command_names_what_counts_leave_out(cli, tmp_path):
    path = tmp_path / "design.json"
    path.write_text(json.dumps(COUNTS | SCATTER))
    text = " ".join(cli("slots", "rtp", path).output.split())
    assert "Left out: scatter S and mode free" in text
    assert "A 3 54 13.50 10 37.0370%" in text
    found = json.loads(cli("slots", "rtp", path, "--json").output)
    assert (found["rtp"], found["partial_rtp"]["exact"]) == (None, str(COUNTS_RTP))


def test_the_command_refuses_cascades_with_the_file(cli, tmp_path):
    path = tmp_path / "tumble.json"
    path.write_text(json.dumps({"reels": ["A B"] * 2, "pays": {"A": {2: 1}}, "cascade": {}}))
    assert (
        "tumble.json: the mean of a game with cascades"
        in cli("slots", "rtp", path, status=2).output
    )
