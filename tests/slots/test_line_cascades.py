"""The count of cascades on lines against the scan, where its diagram has paths of its own."""

import random

import pytest

from pyprobe import InputError, LimitError, slots
from pyprobe.backends.selector import vector_levels, why_missing
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.spin.counts import whole_box
from pyprobe.slots.spin.request import PLAIN, Request
from pyprobe.slots.spin.translation import Translation
from tests.slots.counts import ROOMY
from tests.slots.random_games import every_spin, quiet_game

pytestmark = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")

SYMBOLS = list("ABCDEFG")


def line_game(seed, stops, rows=3):
    """Stacks, two wilds and two scatters. A run of blanks on each reel ends nearly every chain."""
    rng = random.Random(seed)
    reels = len(stops)

    def strip(length):
        drawn = rng.choices([*SYMBOLS, "W", "X", "S", "T"], k=length)
        return [*"-" * rows, *(name for name in drawn for _ in range(rng.choice([1, 1, 2])))][
            :length
        ]

    def row():
        # A longer run may pay nothing, so that a win is not sure until its line ends.
        return {n: rng.choice([0, n, 3 * n, 7 * n]) for n in range(3, reels)} | {reels: 50}

    spec = {
        "rows": rows,
        "reels": list(map(strip, stops)),
        "lines": [rng.choices(range(rows), k=reels) for _ in range(rng.choice([3, 20]))],
        "direction": rng.choice(["left", "left", "right", "both", "either", "adjacent"]),
        "line_rule": rng.choice(["best", "best", "first", "plain"]),
        "pays": {name: row() for name in [*SYMBOLS, "W"]},
        "wilds": {
            "W": {"expands": rng.random() < 0.3},
            "X": {"multiplier": 3, "not_for": ["W"] * (seed % 2)},
        },
        "wild_multipliers": rng.choice(["largest", "product", "sum"]),
        "scatters": {
            "S": {"pays": {3: 5, "5+": 50}, "spins": {4: 1}},
            "T": {"on_reels": [n != 1 for n in range(reels)], "pays": {rng.choice([1, 2]): 2}},
        },
        "modes": {"free": {"retrigger": False}},
        "cascade": {"multipliers": [1, 2, 5], "count_scatters": rng.choice(["last", "each"])},
    }
    if rng.random() < 0.5:
        spec["weights"] = [[*rng.choices([0, 1, 1, 6, 2**20], k=n - 1), 1] for n in stops]
    return spec


def assert_as_scanned(spec, request=PLAIN, budgets=(ROOMY, 100_000)):
    """Returns the number of screens on which there are wins, or 0 for an endless cascade."""
    from pyprobe.backends import _core

    spin = every_spin(quiet_game(spec))[0]
    translation = Translation(spin, request)
    tables = translation.encoded.tables
    products = [reels for _, reels in translation.products(whole_box(spin))]
    widest = len(vector_levels()) - 1
    [expected] = _core.scan(tables, products, 2, widest, ROOMY, None)
    for memory, threads, simd in zip(budgets, (2, 1), (widest, 0), strict=False):
        [found] = _core.cascade(tables, products, threads, simd, memory, None)
        assert found[2] if expected[2] else found == expected
    return len(expected[1])


@pytest.mark.parametrize("stops", [(12,) * 5, (300, 9, 9, 9), (9, 9, 70, 300), (9, 9, 9, 8, 8, 8)])
def test_reels_of_one_block_or_several(stops):
    screens = [assert_as_scanned(line_game(seed, stops), budgets=[ROOMY]) for seed in range(12)]
    assert sum(number > 3 for number in screens) > 2


def test_tasks_that_outgrow_the_budget_are_halved():
    screens = [assert_as_scanned(line_game(seed, (10,) * 4)) for seed in range(12)]
    assert sum(number > 3 for number in screens) > 4


@pytest.mark.parametrize("by_screen", [False, True])
def test_tallies(by_screen):
    screens = []
    for seed in range(12):
        rng = random.Random(seed)
        readings = tuple(
            Reading(kind, frozenset(rng.sample([*SYMBOLS, "S", "W"], 2)), (0, 1, 2, 3)[seed % 2 :])
            for kind in rng.sample(["count", "reels", "stacked"], seed % 3)
        )
        request = Request(readings, by_screen=by_screen, cascades=seed % 4 == 0)
        screens.append(assert_as_scanned(line_game(seed, (10,) * 4), request))
    assert sum(number > 3 for number in screens) > 4


def test_more_reels_than_the_line_automaton_looks_ahead():
    stops = (4, 4, 4, 3, 3, 3, 3, 3, 4, 4)
    screens = [assert_as_scanned(line_game(seed, stops, 1), budgets=[ROOMY]) for seed in range(20)]
    assert sum(number > 1 for number in screens) > 4


def test_the_tallest_reels():
    screens = [assert_as_scanned(line_game(seed, (40, 30, 30), rows=12)) for seed in range(4)]
    assert max(screens) > 3


@pytest.mark.parametrize("direction", ["left", "right", "both"])
def test_an_endless_spin_is_named_reel_by_reel(direction):
    spec = {
        "rows": 2,
        "reels": ["A A A", "A A", "A"],
        "weights": [[0, 0, 1], [0, 1], [1]],
        "lines": [[0, 0, 0]],
        "direction": direction,
        "pays": {"A": {3: 1}},
        "cascade": {},
    }
    with pytest.raises(InputError, match=r"stops 2\W+1\W+0.*never ends|never ends.*2\W+1\W+0"):
        slots.analyze(quiet_game(spec), method="merge")


@pytest.mark.parametrize("count_scatters", ["last", "each"])
def test_credits_that_pass_the_limit_only_in_their_sum(count_scatters):
    spec = {
        "reels": ["S A -", "- A -"],
        "pays": {"A": {2: 2**62 + 1}},
        "scatters": {"S": {"pays": {1: 2**62}}},
        "cascade": {"count_scatters": count_scatters},
    }
    with pytest.raises(LimitError, match="more than the limit"):
        slots.analyze(quiet_game(spec), method="merge")
