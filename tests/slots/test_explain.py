import json
import pickle
from collections import Counter
from dataclasses import fields
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from pyprobe import InputError, slots
from tests.slots.random_games import quiet_game, random_game

GAME = {
    "reels": ["A S -", "A S -"],
    "wins": "ways",
    "rows": [1, {1: 1, 2: 3}],
    "pays": {"A": {2: 4}},
    "scatters": {"S": {"spins": {2: 3}}},
    "modes": {
        "free": {"retrigger": False, "variants": [{"weight": 1}, {"weight": 1, "multiplier": 5}]}
    },
}


def test_the_winner_and_what_it_beat():
    spin = slots.explain(slots.example("digits-five"), np.array([0, 0, 0, 0, 1]))
    (win,) = spin.steps[0].wins
    assert (win.name, win.length, win.line, win.credits, spin.credits) == ("9", 4, 1, 36, 36)
    assert ("1", 5, 5) in [(loser.name, loser.length, loser.credits) for loser in win.beaten]
    assert pickle.loads(pickle.dumps(spin)) == spin


def test_modes_variants_and_heights():
    game = slots.Game.from_dict(GAME)
    spin = slots.explain(game, [0, 2], mode="free", variant=2, heights=[1, 2])
    assert spin.steps[0].screen == (("A",), ("-", "A"))
    assert (spin.credits, spin.probability) == (20, Fraction(1, 24))
    (award,) = slots.explain(game, [1, 1], heights=[1, 1]).awards
    assert (award.kind, award.name, award.number) == ("spins", "free", 3)
    assert slots.explain(game, [1, 1], heights=[1, 1], mode="free", variant=1).awards == ()


@pytest.mark.parametrize("seed", range(8))
def test_all_explained_spins_make_the_analysed_distribution(seed):
    game = quiet_game(random_game(seed, reels=2, multiplier=True))
    chances = Counter()
    for number, (_, spin) in enumerate(game._rules.modes["base"].variants, 1):
        for stops in product(*(range(len(reel.symbols)) for reel in spin.reels)):
            for heights in product(*(dict(reel.heights) for reel in spin.reels)):
                if all(reel.weights[stop] for reel, stop in zip(spin.reels, stops, strict=True)):
                    one = slots.explain(game, stops, variant=number, heights=heights)
                    chances[one.credits] += one.probability
    assert chances == slots.analyze(game).spin_credits.probabilities()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stops": [0]}, "one stop for each of the 2 reels, not 1"),
        ({"stops": [0, 3]}, "reel 2 has no stop 3: its stops run from 0 to 2"),
        ({"stops": [-1, 0]}, "the stop of reel 1 must be at least 0"),
        ({"stops": "00"}, "must be a list of whole numbers"),
        ({"heights": None}, "give the heights"),
        ({"heights": [1, 3]}, "reel 2 cannot have the height 3: only 1, 2"),
        ({"mode": "super"}, "no mode 'super'; choose from base, free"),
        ({"mode": "free"}, "has 2 variants"),
        ({"variant": 2}, "there is no variant 2"),
    ],
)
def test_a_spin_that_the_game_does_not_have(options, message):
    with pytest.raises(InputError, match=message):
        slots.explain(slots.Game.from_dict(GAME), **{"stops": [0, 0], "heights": [1, 1]} | options)


def test_counts_make_no_screen():
    with pytest.raises(InputError, match="reel 1 is a table of counts"):
        slots.explain(slots.Game.from_dict({"reels": [{"A": 2}], "rows": 2}), [0])


def test_the_command(cli):
    text = cli("slots", "explain", "digits-five", "--stops", "0,0,0,0,1").stdout
    assert "[0]     [0]     [0]     [0]      1" in text
    assert "beats 1      5  1-5      5      (5)" in text
    assert cli("slots", "explain", "digits-five", "--stops", 0, 0, 0, 0, 1).stdout == text
    assert (
        "--stops must be" in cli("slots", "explain", "digits", "--stops", "1,,2", status=2).stderr
    )


def test_json_keys_are_the_python_names(cli):
    found = json.loads(cli("slots", "explain", "digits-wild", "--stops", "0,0,0", "--json").stdout)
    spin = slots.explain(slots.example("digits-wild"), [0, 0, 0])
    step = found["steps"][0]
    for data, value in (
        (found, spin),
        (step, spin.steps[0]),
        (step["wins"][0], spin.steps[0].wins[0]),
    ):
        assert data.keys() == {field.name for field in fields(value)}
    assert found["credits"] == {"exact": "9", "decimal": 9.0}
    assert len(step["wins"][0]["beaten"]) == 8


def test_names_stay_text_on_the_terminal(cli, tmp_path):
    name = "\x1b[31m[bold]"
    slots.Game.from_dict({"reels": [[name]], "pays": {name: {1: 1}}}).save(tmp_path / "g.json")
    text = cli("slots", "explain", tmp_path / "g.json", "--stops", "0").stdout
    assert "\\x1b[31m[bold]" in text
