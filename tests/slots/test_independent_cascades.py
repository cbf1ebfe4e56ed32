"""Cascades of independent cells, which can go on for any number of screens."""

import json
import pickle
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest
from flint import fmpq, fmpq_mat

from pyprobe import slots
from pyprobe.errors import InputError, LimitError
from pyprobe.slots import reference
from pyprobe.slots.reference.landing import Reels
from pyprobe.slots.reference.playing import read_screen
from pyprobe.slots.run.independent import chain_moments
from pyprobe.stats.uncertain import Bounded

# It wins N times in a row, with P(N ≥ n) = 4⁻ⁿ, E[N] = 1/3 and E[N²] = 5/9.
ONE_CELL = {"reels": [{"A": 1, "B": 3}], "pays": {"A": {1: 2}}}
# The same, and a third of the last screens show the scatter.
WITH_SCATTER = ONE_CELL | {"reels": [{"A": 1, "B": 2, "S": 1}]}
FREE_SPINS = WITH_SCATTER | {"scatters": {"S": {"spins": {1: 2}}}}
EACH = {"cascade": {"count_scatters": "each"}}
SMALL = {"reels": ["A A B S", "A B B S"], "rows": 2, "pays": {"A": {2: 3}, "B": {2: 1}}}
ANYWHERE = {
    "reels": [{"A": 3, "B": 2, "S": 1}] * 2,
    "rows": 2,
    "wins": "anywhere",
    "pays": {"A": {3: 2, 4: 7}, "B": {"3+": 5}},
}


def game(keys):
    return slots.Game.from_dict({"independent": True, "cascade": {}, "bet": 1} | keys)


@pytest.fixture(params=["fractions", "floats"])
def numbers(request, monkeypatch):
    if request.param == "floats":
        monkeypatch.setattr(chain_moments, "MAX_EXACT_STATES", 0)
    return request.param


def check(found, true):
    if isinstance(found, Bounded):
        assert found.low <= true <= found.high
        assert found.error <= 1e-9 * abs(true)
    else:
        assert found == true


@pytest.mark.parametrize(
    ("keys", "rtp", "variance", "hit_rate"),
    [
        (ONE_CELL, "2/3", "16/9", "1/4"),
        # 6N - 4 from N = 1 on.
        (ONE_CELL | {"cascade": {"multipliers": [1, 3]}}, "1", "7", "1/4"),
        (WITH_SCATTER | {"scatters": {"S": {"pays": {1: 3}}}}, "5/3", "34/9", "1/2"),
        # Half of the screens go on, and each of those pays 2.
        (
            WITH_SCATTER
            | {"scatters": {"S": {"pays": {1: 2}}}, "cascade": {"count_scatters": "each"}},
            *("2", "8", "1/2"),
        ),
        # m = 2/3 + 2m/3, and v = 16/9 + 2v/3 + (2m)²·2/9.
        (FREE_SPINS, "2", "16", "1/4"),
        # The factor is 1, 2 or 4 with the chances 2/3, 1/6 and 1/6.
        (
            WITH_SCATTER
            | {
                "values": {"S": {2: 1, 4: 1}},
                "events": [{"when": "count('S') > 0 and win > 0", "multiply": "total('S')"}],
            },
            *("10/9", "620/81", "1/4"),
        ),
        (ONE_CELL | {"events": [{"when": "win == 0", "pay": 1}]}, "17/12", "139/144", "1"),
    ],
)
def test_closed_forms(keys, rtp, variance, hit_rate, numbers):
    result = slots.analyze(game(keys))
    assert isinstance(result.rtp, Fraction if numbers == "fractions" else Bounded)
    check(result.rtp, Fraction(rtp))
    check(result.variance, Fraction(variance))
    check(result.hit_rate, Fraction(hit_rate))
    assert sum(float(part.rtp) for part in result.rtp_parts) == pytest.approx(float(result.rtp))


@pytest.mark.parametrize(
    ("keys", "rtp", "variance"),
    [
        # X is 2 + X, 3 + X or 0, with the chances 1/4, 1/4 and 1/2.
        (
            {"scatters": {"S": {"jackpot": {1: "J"}}}, "jackpots": {"J": {"pay": 3}}},
            "5/2",
            "51/4",
        ),
        # X is 2 + X, X + X' or 0: m = 1/2 + 3m/4, and s = (4 + 4m + s)/4 + (2s + 2m²)/4.
        ({"scatters": {"S": {"spins": {1: 1}}}}, "2", "16"),
    ],
)
def test_awards_on_every_screen(keys, rtp, variance):
    result = slots.analyze(game(WITH_SCATTER | EACH | keys))
    check(result.rtp, Fraction(rtp))
    check(result.variance, Fraction(variance))
    # An A comes before the first B, and either comes before it with the chance 1/2.
    check(result.hit_rate, Fraction(1, 3))
    check(result.hit_rate_with_triggers, Fraction(1, 2))


def test_the_first_screens_are_listed(numbers):
    steps = slots.analyze(game(ONE_CELL)).cascade_steps
    assert len(steps) == chain_moments.LISTED_STEPS
    for step in steps:
        check(step.probability, Fraction(1, 4**step.step))
        check(step.rtp, Fraction(2, 4**step.step))


def by_whole_screens(spin):
    """The mean and variance from an equation for each screen, with no pooling."""

    def land(chooser):
        return Reels(spin, chooser.stop(spin), chooser).land(())

    def refill(step, chooser):
        stops = reference.Stops((None,) * len(spin.reels), ())
        return Reels(spin, stops, chooser).refill(step.tiles, step.removed)

    def chances(play):
        found = Counter()
        for chance, tiles in reference.every_outcome(play):
            found[tuple(sorted(tiles.items()))] += fmpq(*chance.as_integer_ratio())
        return found

    first = chances(land)
    places = {screen: place for place, screen in enumerate(first)}
    system, credits = fmpq_mat(len(first), len(first)), []
    for screen, place in places.items():
        step = read_screen(spin, dict(screen), {}, 0)
        credits.append(reference.prize_of([step]).credits)
        system[place, place] = 1
        for after, chance in chances(partial(refill, step)).items() if step.removed else ():
            system[place, places[after]] -= chance
    means = system.solve(fmpq_mat([[won] for won in credits])).entries()
    own = [[won * (2 * mean - won)] for won, mean in zip(credits, means, strict=True)]
    mean, square = (
        Fraction(str(sum(chance * n for chance, n in zip(first.values(), each, strict=True))))
        for each in (means, system.solve(fmpq_mat(own)).entries())
    )
    return mean, square - mean * mean


@pytest.mark.parametrize(
    "keys",
    [
        SMALL | {"lines": [[0, 0], [1, 0]], "scatters": {"S": {"pays": {"2+": 4}}}},
        SMALL | {"wins": "ways", "wilds": {"S": {"multiplier": 2}}},
        SMALL | {"wins": "ways", "rows": [{1: 1, 2: 2}, 2]},
        SMALL | {"wins": "clusters", "pays": {"A": {"2+": 3}}},
        SMALL | {"wins": "ways", "reels": ["A B", "A B S"], "wilds": {"S": {"expands": True}}},
        ANYWHERE,
        ANYWHERE | {"scatters": {"S": {"pays": {"1+": 4}, "on_reels": [False, True]}}},
        ANYWHERE | {"scatters": {"S": {"pays": {"2+": 4}}}, "cascade": {"count_scatters": "each"}},
        ANYWHERE | {"reels": ["A B B S", "A B"], "wilds": {"S": {"multiplier": {2: 1, 3: 2}}}},
        ANYWHERE
        | {
            "reveals": {"S": {"into": {"A": 1, "B": 2}, "per": "cell"}},
            "rows": [1, 2],
            "pays": {"A": {2: 1}},
        },
        ANYWHERE
        | {
            "reels": ["A B B S", "A B"],
            "pays": {"A": {4: 7}},
            "wilds": {"S": {"spreads": {"cells": [[1, -1]]}}},
        },
        ANYWHERE | {"counts_as": {"S": {"symbol": "A", "count": 2}}},
        SMALL
        | {
            "lines": [[0, 0], [1, 0]],
            "pays": {"A": {1: 3}},
            "boosts": {"S": {"multiplier": 2}},
            "direction": "either",
        },
        SMALL
        | {
            "pays": {"S": {1: 5}, "A": {2: 3}},
            "wilds": {"S": {"multiplier": 2}, "B": {"not_for": ["S"], "except": ["A"]}},
            "line_rule": "first",
        },
    ],
)
def test_pooled_cells_agree_with_whole_screens(keys, numbers):
    result = slots.analyze(game(keys))
    mean, variance = by_whole_screens(result.game._rules.modes["base"].variants[0].spin)
    check(result.rtp, mean)
    check(result.variance, variance)


GROWING = {
    "counters": {"factor": 1},
    "events": [{"when": "win > 0", "multiply": "factor", "set": {"factor": "factor + 1"}}],
}
FEATURES = ANYWHERE | {
    "scatters": {"S": {"spins": {"3+": 3}}},
    "cascade": {"multipliers": [1, 2, 5]},
}
METER = {
    "counters": {"meter": 0},
    "events": [{"when": "win > 0", "pay": "meter", "set": {"meter": "(meter + 1) % 3"}}],
}


@pytest.mark.parametrize(
    "keys",
    [
        FEATURES,
        FEATURES | {"modes": {"free": {"max_spins": 7, "multiplier": 3}}},
        FEATURES | {"modes": {"free": GROWING}},
        FEATURES | {"modes": {"free": GROWING | {"retrigger": False}}},
        FEATURES | {"variants": [{"weight": 2}, {"weight": 1, "cascade": False}]},
        ANYWHERE | METER,
        FEATURES | {"cascade": {"multipliers": [1, 3], "count_scatters": "each"}},
    ],
)
def test_features_in_fractions_in_floats_and_simulated(keys, monkeypatch):
    exact = slots.analyze(game(keys))
    monkeypatch.setattr(chain_moments, "MAX_EXACT_STATES", 0)
    bounded = slots.analyze(game(keys))
    played = slots.simulate(game(keys), rounds=30_000, seed=1)
    for name in ("rtp", "variance", "hit_rate"):
        true, found = getattr(exact, name), getattr(bounded, name)
        if isinstance(true, Fraction):
            check(found, true)
        assert float(found) == pytest.approx(float(true), rel=1e-9)
    for name in ("rtp", "hit_rate"):
        estimate = getattr(played, name)
        assert abs(estimate.value - float(getattr(exact, name))) < 4 * estimate.standard_error


def test_options_change_nothing(tmp_path):
    for options in ({"backend": "python"}, {"method": "scan"}, {"checkpoint": tmp_path / "kept"}):
        result = slots.analyze(game(FREE_SPINS), **options)
        assert result.rtp == pickle.loads(pickle.dumps(result)).rtp == 2
    shares = []
    slots.analyze(game(FEATURES), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert slots.estimate_time(game(FEATURES)).seconds > 0


@pytest.mark.parametrize(
    "name", ["spin_credits", "largest_win", "round_credits", "most_credits", "cascade_rows"]
)
def test_tables_say_why_they_are_missing(name, numbers):
    with pytest.raises(LimitError, match="independent cells"):
        getattr(slots.analyze(game(ONE_CELL)), name)


def test_the_command_reports(cli, tmp_path, numbers, monkeypatch):
    monkeypatch.setattr("pyprobe.slots.api.analysis._SAMPLE_ROUNDS", 10_000)
    monkeypatch.setattr("pyprobe.slots.api.analysis._SAMPLE_ROUNDS_IN_PYTHON", 1_000)
    path = tmp_path / "game.json"
    path.write_text(json.dumps({"independent": True, "cascade": {}, "max_win": 20} | FREE_SPINS))
    assert "chain of screens" in cli("slots", "analyze", path).output
    assert json.loads(cli("slots", "analyze", path, "--json").stdout)["cascade_rows"] is None


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (ANYWHERE | {"reels": ["A B C D E F G H I S"] * 6, "rows": 5}, "211,915,132 different"),
        (FREE_SPINS | EACH | {"modes": {"free": {"max_spins": 9}}}, "'free', which has state"),
        (ONE_CELL | {"events": [{"on": "screen", "pay": 1}]}, 'on = "screen"'),
        (ONE_CELL | {"events": [{"pay": "cascades"}]}, "`cascades`"),
        (ONE_CELL | {"events": [{"when": "win > 5", "pay": 1}]}, "more of `win`"),
        (ONE_CELL | {"events": [{"multiply": "win"}]}, "more of `win`"),
        (ANYWHERE | {"reveals": {"S": {"into": {"A": 1, "B": 1}}}}, "reveals per spin"),
    ],
)
def test_refusals_name_the_cause_and_the_way_out(keys, cause):
    with pytest.raises(LimitError, match=f"independent cells.*{cause}.*simulate"):
        slots.analyze(game(keys))


def test_a_cascade_that_always_wins_is_an_error():
    with pytest.raises(InputError, match="never ends"):
        slots.analyze(game(ONE_CELL | {"reels": ["A"]}))


def test_a_wild_that_stays_and_wins_for_ever_is_found(numbers):
    keys = {"rows": 2, "lines": [[0, 0]], "pays": {"A": {2: 1}}}
    keys |= {"reels": ["B W", "A"], "wilds": {"W": {"expands": True}}}
    with pytest.raises(InputError, match="never end"):
        slots.analyze(game(keys))
