"""Every level of vector instructions gives the same counts."""

import random

import pytest

from pyprobe import BackendError, slots
from pyprobe.backends import selector
from pyprobe.backends.selector import vector_level, vector_levels, why_missing
from pyprobe.slots.run.simulator.plan import make_plan
from pyprobe.slots.run.simulator.rounds_job import RoundsJob
from tests.slots.random_games import quiet_game

pytestmark = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")


def full_size_game(seed):
    """On both sides of each size at which the vector code changes its method or gives way."""
    rng = random.Random(seed)
    wins = "lines" if seed % 2 else ("ways", "anywhere", "clusters")[seed // 2 % 3]
    reels = rng.choice([3, 5, 6, 7] if wins == "lines" else [5, 6, 8, 9])
    rows = [rng.randint(1, 6) if wins == "lines" else rng.randint(4, 8) for _ in range(reels)]
    names = [f"P{number}" for number in range(rng.choice([4, 9, 12, 14, 70]))]
    pool = [*names, *names[:3] * 2, "W", "S", *["-"] * 6]
    stops = rng.choice([20, 64, 65, 128, 200, 256, 257])
    counts = {"anywhere": [sum(rows) // 4 + 1], "clusters": [rng.choice([3, 5])]}.get(wins, [2, 3])
    keys = {
        "wins": wins,
        "rows": rows,
        "reels": [[*rng.choices(pool, k=stops - 1), "-"] for _ in range(reels)],
        "pays": {
            name: {f"{rng.choice(counts)}+": rng.choice([1, 7, 65_534, 65_535, 10**6])}
            for name in names
        },
        "wilds": {"W": {"multiplier": rng.choice([1, 2, {1: 1, 3: 1}])}},
        "scatters": {
            "S": {"pays": {"2+": 3}, "spins": {3: 2}, "on_reels": [False] + [True] * (reels - 1)}
        },
        "modes": {"free": {"retrigger": False}},
    }
    if wins == "lines":
        keys["lines"] = [[rng.randrange(n) for n in rows] for _ in range(rng.choice([1, 20, 70]))]
        keys["direction"] = rng.choice(["left", "both", "adjacent"])
    if rng.random() < 0.5:
        keys["cascade"] = {"multipliers": [1, 2, 5], "count_scatters": rng.choice(["last", "each"])}
        keys["reels"] = [
            [*strip[rows[n] :], *"-" * rows[n]] for n, strip in enumerate(keys["reels"])
        ]
    else:
        keys["wilds"]["W"]["expands"] = rng.random() < 0.5
    return quiet_game(keys)


def at_each_level(monkeypatch, compute):
    for level in vector_levels():
        monkeypatch.setenv("PYPROBE_VECTOR", level)
        yield compute()


@pytest.mark.parametrize("seed", range(60))
def test_every_level_plays_the_same_rounds(seed, monkeypatch):
    rounds = range(1500)
    job = RoundsJob(make_plan(full_size_game(seed)._rules), seed, rounds, True)
    portable, *others = at_each_level(monkeypatch, lambda: job.run((rounds,), 1, None))
    assert portable.hits
    assert all(totals == portable for totals in others)


@pytest.mark.parametrize("name", ["lines", "cascades", "clusters", "ways"])
def test_every_level_simulates_an_example_alike(name, monkeypatch):
    game = slots.example(name)
    results = at_each_level(
        monkeypatch, lambda: slots.simulate(game, rounds=10**5, seed=1, backend="cpp")
    )
    assert len(set(results)) == 1


@pytest.mark.parametrize("weight", [1, 700, 1329])
def test_every_level_draws_a_long_stream_alike(weight, monkeypatch):
    """Where the product of the reels' totals nears 2^60, up to one word in 16 is drawn again."""
    keys = {"reels": [{"A": weight, "B": weight + 1, "C": 1300}] * 5}
    game = quiet_game(keys | {"pays": {"A": {"2+": 7}, "B": {"3+": 5000}}})
    results = at_each_level(
        monkeypatch, lambda: slots.simulate(game, rounds=140_000, seed=2, backend="cpp")
    )
    assert len(set(results)) == 1


def test_the_widest_level_is_the_default(monkeypatch):
    monkeypatch.delenv("PYPROBE_VECTOR", raising=False)
    assert vector_level() == len(vector_levels()) - 1
    assert list(at_each_level(monkeypatch, vector_level)) == list(range(len(vector_levels())))


@pytest.mark.parametrize(
    ("level", "message"),
    [("sse2", "must be auto, off, avx2 or avx512"), ("avx512", "lacks; use auto, or off or avx2")],
)
def test_a_level_that_is_unknown_or_missing_is_refused(level, message, monkeypatch):
    monkeypatch.setattr(selector, "vector_levels", lambda: ("off", "avx2"))
    monkeypatch.setenv("PYPROBE_VECTOR", level)
    with pytest.raises(BackendError, match=message):
        slots.simulate(slots.example("lines"), rounds=1, backend="cpp")
