"""The count of pay-anywhere cascades against the scan.

tests/cpp/test_tumble.cpp forces the deep splits that games of this size seldom reach.
"""

import random
import signal
from fractions import Fraction

import pytest

from pyprobe import BackendError, InputError, LimitError, slots
from pyprobe.backends.selector import why_missing
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.run.options import RunOptions
from pyprobe.slots.run.stored_counts import counts_from_json, counts_to_json
from pyprobe.slots.spin.counts import add_counts
from pyprobe.slots.spin.request import Request
from tests.slots.counts import as_weights, raw_count
from tests.slots.random_games import every_spin, quiet_game

pytestmark = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")


def tumble_game(seed, reels=4, rows=4, stops=22, symbols=7, least=6):
    """Large enough that its spins are split by their wins, with some of the rules that matter."""
    rng = random.Random(seed)
    names = [f"s{number}" for number in range(symbols)]

    def maybe(keys, chance=0.35):
        return keys if rng.random() < chance else {}

    def strip():
        runs = [name for name in rng.choices(names, k=stops) for _ in range(rng.choice([1, 1, 2]))]
        cells = runs[: stops - 3 + rng.randrange(3)]
        for name in ("S", "B", rng.choice("WX")):
            cells.insert(rng.randrange(len(cells)), name)
        return cells

    def row():
        start = least + rng.randrange(2)
        second = maybe({f"{start + 1}-{start + 2}": rng.randrange(9, 20)}, 0.85)
        return {start: rng.randrange(1, 9), **second, f"{start + 3}+": rng.randrange(20, 99)}

    strips = [strip() for _ in range(reels)]
    wilds = {
        "W": maybe({"multiplier": 2}) | maybe({"expands": True}, 0.15),
        "X": maybe({"multiplier": 3}) | maybe({"except": names[:2]}),
    }
    scatter = {"pays": {2: 5, "3+": 50}} | maybe({"spins": {"3+": 1}})
    scatter |= maybe({"on_reels": [reel != 1 for reel in range(reels)]})
    cascade = maybe({"multipliers": [1, "3/2", 4]}) | maybe({"count_scatters": "each"})
    spec = {
        "rows": rows,
        "wins": "anywhere",
        "reels": strips,
        "pays": {name: row() for name in names},
        "scatters": {"S": scatter},
        "cascade": cascade,
        "wild_multipliers": rng.choice(["largest", "product", "sum"]),
    }
    spec |= maybe(
        {"weights": [[rng.randrange(5) + (n == 0) for n in range(len(s))] for s in strips]}
    )
    if rng.random() < 0.7:
        spec["wilds"] = wilds
        spec["pays"] |= maybe({"W": {"2+": 7}})
    if rng.random() < 0.3:
        spec["groups"] = {"G": names[:2]}
        spec["pays"]["G"] = {f"{least + 3}+": 3}
    return spec | maybe({"counts_as": {"B": {"symbol": names[0], "count": 2}}}, 0.2)


def paid_spin(spec):
    return every_spin(quiet_game(spec))[0]


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_random_games_match_the_scan(first):
    compared = 0
    for seed in range(first, first + 10):
        spin = paid_spin(tumble_game(seed))
        found = raw_count("tumble", spin, threads=1 + seed % 3, simd=seed % 2 and None)
        expected = raw_count("scan", spin, threads=2)
        assert bool(found.fault) == bool(expected.fault), seed
        if not expected.fault:
            assert found == expected, seed
            compared += 1
    assert compared >= 6


@pytest.mark.parametrize(
    ("reels", "rows", "stops", "least"), [(1, 5, 30, 3), (5, 3, 12, 6), (7, 2, 6, 7), (12, 1, 4, 4)]
)
def test_other_shapes(reels, rows, stops, least):
    spec = tumble_game(1, reels, rows, stops, least=least)
    spec["scatters"], spec["wilds"] = {"S": {"pays": {1: 2}}}, {"X": {}}
    spec["cascade"] = {}
    spec["pays"].pop("W", None)
    spin = paid_spin(spec)
    box = tuple(range(min(len(reel.weights), 3 if reels > 7 else stops)) for reel in spin.reels)
    expected = raw_count("scan", spin, box, threads=2)
    assert len(expected.steps) > 1
    assert raw_count("tumble", spin, box, threads=2) == expected


def plain_game(seed, stops, rows=3, symbols=11, least=4):
    """With rules that the AVX-512 player takes: even weights, and wilds that only stand in."""
    rng = random.Random(seed)
    names = [f"s{number}" for number in range(symbols)]

    def strip(length):
        cells = [name for name in rng.choices(names, k=length) for _ in range(rng.choice([1, 2]))]
        cells = [*cells[: length - 5], "S", "B", "S"]
        rng.shuffle(cells)
        return [*cells, "W", "W"]

    def row():
        """Its prizes rise and fall, and some counts have none."""
        return {n: rng.randrange(1, 50) for n in range(least, least + 6) if rng.random() < 0.8}

    return {
        "rows": rows,
        "wins": "anywhere",
        "reels": [strip(length) for length in stops],
        "pays": {name: row() for name in names},
        "wilds": {"W": {"except": names[:2]}},
        "scatters": {"S": {"pays": {2: 5, 3: 50}, "on_reels": [n != 1 for n in range(len(stops))]}},
        "cascade": {"multipliers": [1, 2, 7], "count_scatters": "each" if seed % 2 else "last"},
    }


def at_each_vector_level(spin):
    from pyprobe.backends import _core

    return [raw_count("tumble", spin, simd=simd) for simd in range(_core.widest_simd() + 1)]


@pytest.mark.parametrize(
    "stops",
    [(17, 17, 17, 17), (64, 65, 40), (128, 129, 20), (256, 200, 9), (257, 30, 30), (9,) * 6],
)
@pytest.mark.parametrize("seed", range(2))
def test_plain_games_match_the_scan_at_each_vector_level(stops, seed):
    spin = paid_spin(plain_game(seed, stops, least=len(stops) + 1))
    expected = raw_count("scan", spin, threads=2)
    assert len(expected.steps) > 2
    assert not expected.fault
    assert all(found == expected for found in at_each_vector_level(spin))


def test_reels_of_several_heights():
    spin = paid_spin(plain_game(0, (14,) * 4, rows=[2, 5, 1, 4], least=5))
    expected = raw_count("scan", spin, threads=2)
    assert len(expected.steps) > 2
    assert all(found == expected for found in at_each_vector_level(spin))


@pytest.mark.parametrize("bits", [15, 31, 41, 57])
def test_large_pays_stay_exact(bits):
    spec = plain_game(0, (14,) * 4, least=5)
    spec["pays"]["s3"] = {"5+": 2**bits - 1}
    spin = paid_spin(spec)
    expected = raw_count("scan", spin, threads=2)
    assert not expected.fault
    assert all(found == expected for found in at_each_vector_level(spin))


@pytest.mark.parametrize("cascades", [False, True])
def test_the_last_screen_of_a_plain_game_is_read_for_events(cascades):
    spin = paid_spin(plain_game(0, (15,) * 4, least=5))
    request = Request((Reading("count", frozenset("B"), (0, 2, 3)),), cascades=cascades)
    tumble, scan = (SpinCounter("", RunOptions(backend="cpp", method=m)) for m in (None, "scan"))
    assert as_weights(tumble(spin, request)) == as_weights(scan(spin, request))
    assert tumble.method == "tumble"


def test_each_vector_level_names_a_spin_that_never_ends():
    # The second and the fourth reel win for ever if they are in step.
    reels = ["C D A E", "A A B", "E C D", "A B A"]
    spec = {"reels": reels, "pays": {"A": {"2+": 1}, "B": {"2+": 1}}}
    spin = paid_spin(spec | {"wins": "anywhere", "cascade": {}})
    for found in at_each_vector_level(spin):
        box = tuple(range(stop, stop + 1) for stop, _ in found.fault)
        assert raw_count("scan", spin, box).fault == found.fault


def test_a_box_counts_only_its_stops():
    spin = paid_spin(tumble_game(2))
    box = (range(2, 17), range(20), range(11, 12), range(4, 21))
    assert raw_count("tumble", spin, box) == raw_count("scan", spin, box)


def test_a_small_budget_changes_nothing_and_a_tiny_one_declines():
    spin = paid_spin(tumble_game(2, stops=70, rows=2, least=4, reels=4))
    box = (range(68), range(68), range(68), range(68))
    assert raw_count("tumble", spin, box, memory=3 * 10**6) == raw_count("tumble", spin, box)
    assert raw_count("tumble", spin, box, memory=10**4) is None


@pytest.mark.parametrize("seed", range(4))
def test_the_last_screen_is_read_for_events(seed):
    spin = paid_spin(tumble_game(seed) | {"values": {"B": 3}})
    readings = (
        Reading("count", frozenset("B"), (0, 1, 2, 3)),
        Reading("reels", frozenset(["s0", "S"]), (0, 2, 3)),
    )
    request = Request(readings, cascades=seed % 2 == 1)
    tumble, scan = (SpinCounter("", RunOptions(backend="cpp", method=m)) for m in (None, "scan"))
    assert as_weights(tumble(spin, request)) == as_weights(scan(spin, request))
    assert tumble.method == "tumble"


@pytest.mark.parametrize(("reels", "bits"), [(4, 15), (4, 31), (4, 33), (6, 50), (12, 58)])
def test_counts_stay_exact_past_64_and_128_bits(reels, bits):
    heavy = 2**bits - 1
    spec = {"reels": ["A B"] * reels, "weights": [[heavy, 1]] * reels, "pays": {"A": {reels: 7}}}
    result = slots.analyze(quiet_game(spec | {"wins": "anywhere", "cascade": {}}), backend="cpp")
    assert result.method == "tumble"
    assert result.spin_credits.total == 2 ** (bits * reels)
    assert result.spin_credits.probability(7) == Fraction(heavy**reels, 2 ** (bits * reels))


def test_an_endless_cascade_names_its_stops():
    spec = {"reels": ["B C A", "A", "A"], "pays": {"A": {2: 1}}}
    with pytest.raises(InputError, match="never ends"):
        slots.analyze(quiet_game(spec | {"wins": "anywhere", "cascade": {}}), method="merge")


def test_too_large_a_win_is_refused():
    spec = tumble_game(2) | {"scatters": {"S": {"pays": {3: 2**63 - 1}}}, "cascade": {}}
    with pytest.raises(LimitError, match="more than the limit"):
        slots.analyze(quiet_game(spec), method="merge")


def test_an_expanding_wild_that_draws_is_declined_by_name():
    spec = {
        "wins": "anywhere",
        "rows": 2,
        "reels": ["A W - -", "A - B -", "A B - -"],
        "pays": {"A": {"4+": 5}},
        "wilds": {"W": {"expands": True, "multiplier": {2: 1, 3: 1}}},
        "cascade": {},
    }
    with pytest.raises(BackendError, match="both expands and draws its multiplier"):
        slots.analyze(quiet_game(spec), backend="cpp", method="merge")


def test_more_symbols_than_counters_are_scanned():
    spec = tumble_game(2, reels=3, symbols=20, least=4)
    assert slots.analyze(quiet_game(spec), backend="cpp").method == "scan"


@pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")
def test_a_long_count_shows_progress_and_stops_on_ctrl_c():
    spec = tumble_game(2, reels=6, rows=5, stops=60, symbols=9, least=9)
    shown = []

    def interrupt(done):
        shown.append(done)
        if done > 0:
            signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt):
        slots.analyze(quiet_game(spec), backend="cpp", progress=interrupt)
    assert 0 < shown[-1] < 0.5


def test_pay_rows_count_each_run_of_equal_prizes():
    spec = {"reels": ["A B C"] * 4, "pays": {"A": {"2-3": 5, 4: 9}}, "wins": "anywhere"}
    spin = paid_spin(spec | {"cascade": {"multipliers": [2]}})
    counts = SpinCounter("", RunOptions(backend="cpp"))(spin)
    # Four of A land in 1 way, three in 4 × 2 and two in 6 × 4. C falls in, so that is all.
    rows = {(("symbol", "A"), 2): (32, 32 * 5 * 2), (("symbol", "A"), 4): (1, 9 * 2)}
    assert counts.pay_rows == rows
    assert counts_from_json(counts_to_json(add_counts([counts, counts]))).pay_rows == {
        row: (2 * hits, 2 * credits) for row, (hits, credits) in rows.items()
    }
