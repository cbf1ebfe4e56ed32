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


def assert_same_rounds(game, seed, monkeypatch):
    job = RoundsJob(make_plan(game._rules), seed, range(1500), True)
    portable, *others = at_each_level(monkeypatch, lambda: job.run((job.rounds,), 1, None))
    assert portable.hits
    assert all(totals == portable for totals in others)


@pytest.mark.parametrize("seed", range(60))
def test_every_level_plays_the_same_rounds(seed, monkeypatch):
    assert_same_rounds(full_size_game(seed), seed, monkeypatch)


def area_game(seed, **changes):
    """Of up to 8 × 8 cells, with each key that the player of whole screens must know."""
    rng = random.Random(seed)
    wins, reels = ("ways", "anywhere", "clusters")[seed % 3], rng.randint(3, 8)
    rows = [rng.randint(3, 8)] * reels
    least = {"ways": 3, "anywhere": sum(rows) // 4 + 1, "clusters": rng.randint(2, 6)}[wins]
    if wins == "ways" and rng.random() < 0.5:
        rows = [{1: 1, 3: 2, 8: 1}] * reels
    names = list("ABCDEFGHIJ"[: rng.choice([5, 10])])
    if wins == "ways":
        pays = {name: {least: rng.randint(1, 9)} for name in names}
    else:
        pays = {name: {least: rng.randint(1, 9), f"{least + 2}+": 20} for name in names}
    if rng.random() < 0.25:
        pays["W"] = {least: 50}
    keys = {
        "wins": wins,
        "rows": rows,
        "reels": [
            [*rng.choices([*names, *names, "W", "V", "S"], k=rng.choice([9, 40])), *"-" * 8]
            for _ in range(reels)
        ],
        "pays": pays,
        "wilds": {"W": {"multiplier": rng.choice([1, 3, 31, 32])}, "V": {}},
        "wild_multipliers": rng.choice(["product", "product", "sum", "largest"]),
        "scatters": {"S": {"pays": {2: 3}, "spins": {4: 2}}},
        "modes": {"free": {"retrigger": False}},
    }
    if seed % 4:
        keys["cascade"] = {"multipliers": [1, 2, 5], "count_scatters": rng.choice(["last", "each"])}
        on = rng.choice(["screen", "spin"])
        grow = {"on": on, "when": "win > 0", "multiply": "x", "set": {"x": "x + 1 + cascades"}}
        keys["modes"]["free"] |= {"counters": {"x": 1}, "events": [grow]}
    return quiet_game(keys | changes)


@pytest.mark.parametrize("seed", range(48))
def test_every_level_plays_whole_screens_alike(seed, monkeypatch):
    assert_same_rounds(area_game(seed), seed, monkeypatch)


STEPS = [[1, 1, 2, 4], [3], [1, 255, 256, 65_535], [2, 1, 65_536], [*range(1, 65)], [*range(1, 66)]]


@pytest.mark.parametrize("seed", [1, 2, 4, 5, 7, 8, 10, 11])
@pytest.mark.parametrize("steps", STEPS)
def test_every_level_raises_cell_multipliers_alike(seed, steps, monkeypatch):
    game = area_game(seed, wilds={"V": {}}, cell_multipliers={"steps": steps})
    assert_same_rounds(game, seed, monkeypatch)


@pytest.mark.parametrize("name", ["lines", "cascades", "clusters", "ways", "cell-multipliers"])
def test_every_level_simulates_an_example_alike(name, monkeypatch):
    game = slots.example(name)
    results = at_each_level(
        monkeypatch, lambda: slots.simulate(game, rounds=10**5, seed=1, backend="cpp")
    )
    assert len(set(results)) == 1


@pytest.mark.parametrize("weight", [13, 14, 700, 1979])
def test_every_level_draws_a_long_stream_alike(weight, monkeypatch):
    """The product of the reels' totals lies beside 2^32, or so near 2^60 that many words fail."""
    keys = {"reels": [{"A": weight, "B": weight + 1, "C": 57 if weight < 20 else 1}] * 5}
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
