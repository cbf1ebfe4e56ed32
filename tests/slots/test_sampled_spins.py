"""`simulate(sample="spins")`."""

import json
from concurrent.futures import ThreadPoolExecutor
from math import inf, sqrt

import pytest

from pyprobe import InputError, LimitError, PyprobeWarning, slots
from pyprobe.backends.selector import why_missing
from pyprobe.errors import BackendError
from pyprobe.reports.json_output import figure
from pyprobe.slots.run.simulator import allocation, piece_player
from tests.slots.random_games import quiet_game, random_game
from tests.slots.random_modern_games import random_modern_game
from tests.slots.test_simulation import COINS, EVERY_DRAW

pytestmark = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")

RETRIGGERS = {
    "wins": "ways",
    "rows": [{1: 3, 2: 2, 3: 1}] * 3,
    "bet": 10,
    "reels": ["A B C S D A C B D C", "B A D C S B D A C D", "C D A S B C A D B D"],
    "pays": {"A": {3: 40}, "B": {3: 25}, "C": {3: 10}},
    "cascade": {},
    "scatters": {"S": {"spins": {3: 12}}},
    "modes": {"free": {"multiplier": 3}},
}
GROWING = {
    "rows": 2,
    "wins": "ways",
    "bet": 5,
    "reels": ["A B C S D A C B D C E", "B A D C S B D A C D E", "C D A S B C A D B D E"],
    "pays": {"A": {3: 20}, "B": {3: 10}, "D": {3: 4}},
    "scatters": {"S": {"spins": {3: 8}}},
    "modes": {
        "free": {
            "retrigger": False,
            "counters": {"factor": 1},
            "events": [{"when": "win > 0", "multiply": "factor", "set": {"factor": "factor + 1"}}],
        }
    },
}
SMALL_GAMES = {"retriggers": RETRIGGERS, "growing": GROWING, "every draw": EVERY_DRAW}


def sampled(game, spins=50_000, seed=1, **options):
    game = quiet_game(game) if isinstance(game, dict) else game
    return slots.simulate(game, sample="spins", spins=spins, seed=seed, backend="cpp", **options)


def coverage(spec, seeds, spins):
    """The share of the seeds whose 95% interval holds the exact RTP."""
    game = quiet_game(spec)
    exact = slots.analyze(game).rtp
    return sum(exact in sampled(game, spins, seed, threads=1).rtp for seed in range(seeds)) / seeds


def assert_near(estimate, exact):
    assert estimate.value == pytest.approx(float(exact), abs=5 * estimate.standard_error, rel=1e-12)


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_each_mode_agrees_with_its_exact_figures(name):
    game = quiet_game(SMALL_GAMES[name])
    exact, result = slots.analyze(game), sampled(game, 400_000)
    assert_near(result.rtp, exact.rtp)
    assert result.rtp.standard_error < exact.rtp / 50
    for mode, known in zip(result.modes, exact.modes, strict=True):
        assert mode.name == known.name
        assert_near(mode.rtp, known.rtp)
        assert_near(mode.spins_per_round, known.spins_per_round)
    assert sum(mode.error_share for mode in result.modes) == pytest.approx(1)
    assert sum(mode.spins for mode in result.modes) < result.spins == pytest.approx(4e5, rel=0.1)


@pytest.mark.parametrize("seed", range(30))
def test_random_games_agree_with_their_exact_rtp(seed):
    spec = random_modern_game(seed) if seed % 2 else random_game(seed, cascade=seed % 4 == 0)
    spec.pop("max_win", None)
    game = quiet_game(spec)
    if "counters" in spec:
        with pytest.raises(InputError, match="top-level counters"):
            sampled(game)
        return
    result, exact = sampled(game, seed=seed), slots.analyze(game)
    # A rare win may be missing from the sample's own error.
    plain = sqrt(float(exact.variance) / result.spins)
    error = plain if result.rtp.standard_error == inf else max(result.rtp.standard_error, plain / 2)
    assert result.rtp.value == pytest.approx(float(exact.rtp), abs=5 * error, rel=1e-12)


@pytest.mark.parametrize("spec", [RETRIGGERS, GROWING], ids=["retriggers", "growing"])
def test_intervals_cover_as_often_as_they_say(spec):
    assert 0.9 <= coverage(spec, 150, 20_000) <= 0.99


def test_a_rare_trigger_costs_no_precision():
    game = quiet_game(GROWING | {"modes": {"free": GROWING["modes"]["free"] | {"multiplier": 20}}})
    rounds = slots.simulate(game, rounds=100_000, seed=1, backend="cpp")
    assert sampled(game, rounds.spins).rtp.standard_error < rounds.rtp.standard_error / 2.5
    # Three scatters as the reels land are a stratum, so the trigger's chance has no error.
    free = sampled(game).modes[1]
    assert free.spins_per_round.value == pytest.approx(8 * (2 / 11) ** 3, rel=1e-12)


@pytest.mark.parametrize("count_scatters", ["last", "each"])
def test_first_screens_count_in_full_though_they_are_not_sampled(count_scatters):
    drawn = [{"spins": 2, "multiplier": "5/2"}, {"spins": 1}]
    spec = RETRIGGERS | {
        "cascade": {"multipliers": ["3/2", 2], "count_scatters": count_scatters},
        "scatters": {"S": {"pays": {2: 7}, "spins": {3: drawn}}},
        "variants": [{"weight": 3}, {"weight": 1, "multiplier": 2}],
        "modes": {"free": {"retrigger": False}},
    }
    game = quiet_game(spec)
    for mode, known in zip(sampled(game, 10**6).modes, slots.analyze(game).modes, strict=True):
        assert_near(mode.rtp, known.rtp)
        assert mode.rtp.standard_error < known.rtp / 50


@pytest.mark.parametrize("count_scatters", [None, "last", "each"])
def test_a_features_first_screens_control_its_wins(count_scatters, monkeypatch):
    grow = {"when": "win > 0", "multiply": "factor", "set": {"factor": "min(factor + 1/2, 3)"}}
    spec = GROWING | {
        "scatters": {"S": {"pays": {2: 1}, "spins": {3: [{"spins": 4, "multiplier": "15/2"}]}}},
        "modes": {
            "free": {
                "retrigger": False,
                "counters": {"factor": 1},
                "events": [grow | {"on": "screen" if count_scatters else "spin"}],
                "variants": [{"weight": 3}, {"weight": 1, "multiplier": "3/2"}],
            }
        },
    }
    if count_scatters:
        spec["cascade"] = {"multipliers": [2, 1], "count_scatters": count_scatters}
    exact = slots.analyze(quiet_game(spec)).modes[1].rtp
    controlled = sampled(spec, 400_000).modes[1]
    assert_near(controlled.rtp, exact)
    monkeypatch.setattr(piece_player, "first_screen_mean", lambda plan, name: None)
    plain = sampled(spec, 400_000).modes[1]
    assert controlled.rtp.standard_error < 0.8 * plain.rtp.standard_error


def test_wins_too_large_for_the_controls_are_sampled_without_them():
    counters = {"factor": 1, "large": 10**6}
    free = GROWING["modes"]["free"] | {"counters": counters, "pays": {"A": {3: 10**14}}}
    spec = GROWING | {"modes": {"free": free}}
    assert_near(sampled(spec, 200_000).rtp, slots.rtp(quiet_game(spec)))


def test_reels_with_too_many_kinds_of_column_still_give_the_right_rtp():
    strip = "S S A S B A A S S S B A S B B A S A A A B S"
    spec = {
        "wins": "ways",
        "rows": [dict.fromkeys(range(1, 13), 1)] * 9,
        "reels": [strip] * 9,
        "pays": {"A": {9: "1/1000"}},
        "scatters": {"S": {"spins": {"30+": 1}}},
        "modes": {"free": {"retrigger": False}},
    }
    result = sampled(spec, 200_000)
    assert_near(result.rtp, slots.rtp(quiet_game(spec)))
    assert result.rtp.standard_error < result.rtp.value / 20


def test_threads_change_nothing():
    one, *others = (sampled(EVERY_DRAW, 10**6, threads=threads) for threads in (1, 2, 5))
    assert others == [one, one]
    assert sampled(EVERY_DRAW, 10**6, seed=2).rtp != one.rtp


def test_precision_decides_the_spins():
    result = sampled(GROWING, None, precision="0.1%")
    assert 0.0008 < result.rtp.high - result.rtp.value <= 0.001
    assert_near(result.rtp, slots.rtp(quiet_game(GROWING)))
    with pytest.warns(PyprobeWarning, match="short of the precision"):
        assert sampled(GROWING, 100_000, precision=1e-4).spins < 110_000
    with pytest.raises(LimitError, match=r"needs about .* spins"):
        sampled(GROWING, None, precision=1e-12)


def test_samples_that_are_all_alike_claim_no_precision():
    assert sampled({"reels": ["H", "H"], "pays": {"H": {2: "1/3"}}}).rtp.standard_error == inf


def test_progress_rises_to_the_end_and_can_stop_the_run():
    shown = []
    sampled(GROWING, 10**6, progress=shown.append)
    assert shown == sorted(shown)
    assert shown[-1] == 1

    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sampled(GROWING, 10**14, progress=stop)


def test_what_it_cannot_serve_is_refused_with_the_cause(tmp_path, monkeypatch):
    game = quiet_game(COINS)
    meter = {"counters": {"n": 0}, "events": [{"set": {"n": "1 - n"}, "pay": "n"}]}
    with pytest.raises(InputError, match=r"top-level counters \(n\)"):
        sampled(COINS | meter)
    with pytest.raises(BackendError, match="needs the cpp backend"):
        slots.simulate(game, sample="spins", backend="python")
    with pytest.raises(InputError, match="without a checkpoint"):
        sampled(game, checkpoint=tmp_path / "saved")
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="executor"):
        sampled(game, executor=pool)
    monkeypatch.setattr(allocation, "MAX_PIECES", 2)
    with pytest.raises(LimitError, match="different numbers of spins"):
        sampled(EVERY_DRAW)


def test_free_spins_that_do_not_end_are_refused():
    endless = {"modes": {"free": {"events": [{"when": "count('H') > 0", "spins": 2}]}}}
    with pytest.raises(InputError, match=r"modes\.free: the mean number of free spins"):
        sampled(COINS | endless | {"scatters": {"T": {"spins": {2: 1}}}})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": "spin"}, "must be rounds or spins"),
        ({"sample": "spins", "rounds": 10}, "spins in place of rounds"),
        ({"spins": 10**5}, "needs --sample spins"),
        ({"sample": "spins", "spins": 10}, "spins must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        slots.simulate(quiet_game(COINS), **options)


def test_the_command_gives_the_figures_of_the_call(cli, tmp_path):
    spec = GROWING | {"max_win": 100}
    (path := tmp_path / "growing.json").write_text(json.dumps(spec))
    command = "slots", "simulate", path, "--sample", "spins", "--spins", "5e4", "--seed", 1
    command += "--backend", "cpp"
    result, document = sampled(spec), json.loads(cli(*command, "--json").stdout)
    assert document["rtp"] == figure(result.rtp)
    assert [mode["spins"] for mode in document["modes"]] == [mode.spins for mode in result.modes]
    text = cli(*command).stdout
    assert "Before the cap" in text
    assert "estimates, with 95% intervals" in text
    assert "before the cap" in repr(result)
    assert "Share of the error" in result._repr_html_()
    assert "--verify needs whole rounds" in cli(*command, "--verify", status=2).output
