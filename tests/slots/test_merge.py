"""The merge and the cascade count against the reference and the scan."""

import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from pyprobe import BackendError, InputError, slots
from pyprobe.backends.selector import vector_levels, why_missing
from pyprobe.slots import reference
from pyprobe.slots.spin.counts import whole_box
from tests.slots.counts import decoded, raw_count
from tests.slots.random_games import every_spin, quiet_game, random_game

pytestmark = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")


def merged(spin, **options):
    return raw_count("cascade" if spin.cascade else "merge", spin, **options)._replace(splits=0)


def scanned(spin, box=None):
    return raw_count("scan", spin, box, threads=2)


def paid_spin(spec):
    return every_spin(quiet_game(spec))[0]


def by_weight(counts):
    joint = {awards: (each.outcomes, each.weights) for awards, each in counts.joint.items()}
    return joint, counts.steps


def medium_game(seed, reels=5, rows=3, stops=12, symbols=5, lines=12, **keys):
    """Too large for the reference, and large enough that states merge and threads start."""
    rng = random.Random(seed)
    names = [f"s{number}" for number in range(symbols)]
    spec = {
        "rows": rows,
        "reels": [rng.choices([*names, "W", "X", "S"], k=stops) for _ in range(reels)],
        "pays": {
            name: {n: rng.randrange(1, 9) * n for n in range(rng.choice([2, 3, 3]), reels + 1)}
            for name in [*names, "W"]
        },
        "wilds": {"W": {"multiplier": 2}, "X": {"multiplier": 3, "except": names[:1]}},
        "wild_multipliers": rng.choice(["largest", "product", "sum"]),
        "scatters": {"S": {"pays": {3: 5, "4+": 50}}},
    }
    if keys.get("wins", "lines") == "lines":
        spec["lines"] = [rng.choices(range(rows), k=reels) for _ in range(lines)]
    return spec | keys


KINDS = {
    **{name: {"direction": name} for name in ("left", "right", "both", "adjacent")},
    "ways": {"wins": "ways"},
    "anywhere": {"wins": "anywhere"},
}


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_games_match_the_reference(first):
    compared = 0
    for seed in range(first, first + 50):
        for spin in every_spin(quiet_game(random_game(seed))):
            if spin.wins == "clusters" or (spin.cascade and spin.wins == "anywhere"):
                continue
            raw = merged(spin, threads=1 + seed % 3)
            expected = reference.count(spin, whole_box(spin), None)
            assert by_weight(decoded(spin, raw)) == by_weight(expected), seed
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_medium_games_match_the_scan(kind, seed):
    spin = paid_spin(medium_game(seed, reels=4 + seed, stops=16 - 4 * seed, **KINDS[kind]))
    assert merged(spin) == merged(spin, threads=3) == scanned(spin)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("symbols", [4, 13, 14, 29, 30])
@pytest.mark.parametrize("top_pay", [7, 10**5, 10**9])
def test_every_vector_level_merges_alike(kind, symbols, top_pay):
    """On both sides of the letters that one and two registers hold, and of wins of 32 bits."""
    spec = medium_game(symbols, reels=4, symbols=symbols, lines=5, **KINDS[kind])
    spec["reels"][-1] += [*spec["pays"], "X"]
    spec["pays"]["s0"][4] = top_pay
    spin = paid_spin(spec)
    expected = scanned(spin)
    for level in range(len(vector_levels())):
        assert merged(spin, simd=level) == expected


SCATTER_TABLES = [
    {"S": {"pays": {3: 5, "4+": 50}}},
    {"S": {"pays": {1: 2, 3: 2, 6: 9}}},
    {"S": {"pays": {"2+": 7}}, "s0": {"pays": {4: 7}, "spins": {"6+": 2}}},
    {"S": {"pays": {"3-4": 7}}, "X": {"pays": {5: 7}}},
]


@pytest.mark.parametrize("kind", ["left", "both", "ways"])
@pytest.mark.parametrize("scatters", SCATTER_TABLES)
@pytest.mark.parametrize("always_lands", [False, True])
def test_scatters_that_can_no_longer_pay_are_skipped(kind, scatters, always_lands, monkeypatch):
    spec = medium_game(1, stops=15, scatters=scatters, **KINDS[kind])
    spec["modes"] = {"free": {"retrigger": False}} if "s0" in scatters else {}
    if always_lands:
        spec["reels"][3][::3] = "S" * 5
    spin = paid_spin(spec)
    expected = scanned(spin)
    for level in vector_levels():
        monkeypatch.setenv("PYPROBE_VECTOR", level)
        assert merged(spin, threads=2) == expected


def test_a_cascade_counts_scatters_only_on_their_reels():
    scatter = {"on_reels": [True, False, True], "pays": {2: 7}}
    spec = {"reels": ["S A"] * 3, "pays": {}, "scatters": {"S": scatter}, "cascade": {}}
    assert slots.analyze(quiet_game(spec), method="merge").rtp == Fraction(7, 4)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "anywhere"])
@pytest.mark.parametrize("count_scatters", ["last", "each"])
def test_cascades_match_the_scan_on_any_budget(kind, count_scatters):
    cascade = {"multipliers": [1, "3/2", 4], "count_scatters": count_scatters}
    compared = 0
    for seed in range(6):
        spec = medium_game(seed, reels=4, stops=11, symbols=14, lines=70, **KINDS[kind])
        spec["pays"] = {name: {n: row[n] for n in (3, 4)} for name, row in spec["pays"].items()}
        spin = paid_spin(spec | {"cascade": cascade})
        expected = scanned(spin)
        if expected.fault:
            assert merged(spin).fault
            continue
        assert merged(spin, threads=2) == merged(spin, memory=40_000) == expected
        compared += 1
    assert compared


def test_a_chain_too_long_for_splitting_is_played_out():
    spec = {"reels": ["A " * 60 + "B", "A A B " + "A " * 70, "A C"], "pays": {"A": {2: 1}}}
    spin = paid_spin(spec | {"cascade": {}})
    assert len(merged(spin).steps) == 60
    assert merged(spin) == scanned(spin)


def test_an_endless_cascade_names_its_stops():
    game = quiet_game({"reels": ["A", "A", "B C"], "pays": {"A": {2: 1}}, "cascade": {}})
    with pytest.raises(InputError, match=r"never ends") as caught:
        slots.analyze(game, method="merge")
    assert "stops 0" in str(caught.value)


@pytest.mark.parametrize(
    ("kind", "reels", "megabytes"), [("left", 5, 4), ("both", 5, 16), ("ways", 6, 1)]
)
def test_a_small_budget_splits_the_work_and_changes_nothing(kind, reels, megabytes):
    spin = paid_spin(
        medium_game(7, reels=reels, stops=40 if reels == 5 else 24, symbols=8, **KINDS[kind])
    )
    roomy = raw_count("merge", spin)
    tight = raw_count("merge", spin, threads=2, memory=megabytes * 10**6)
    assert roomy.splits == 0 < tight.splits
    assert tight.groups == roomy.groups


def test_many_scatters_are_followed_by_tracks():
    rng = random.Random(0)
    names = [f"s{number}" for number in range(16)]
    scatters = {name: {"pays": {3: 1 + n, "4+": 20 + n}} for n, name in enumerate(names)}
    scatters["s15"]["spins"] = {"3+": 1}
    reels = [rng.choices(names, k=16) for _ in range(5)]
    spin = paid_spin({"rows": 4, "reels": reels, "pays": {}, "scatters": scatters})
    assert merged(spin, memory=16 * 10**6) == scanned(spin)


@pytest.mark.parametrize("backend", ["cpp", "cython", "python"])
def test_a_pattern_of_wilds_pays_although_the_wild_has_a_row(backend):
    spec = {
        "reels": ["W A", "W A", "W B"],
        "pays": {"W": {3: 5}, "A": {3: 2}},
        "wilds": {"W": {}},
        "patterns": [{"match": ["W", "*", "W"], "pay": 7}],
    }
    if why_missing(backend):
        pytest.skip(why_missing(backend))
    # W W W and W A W win the pattern; A W W and A A W win three of A.
    game = quiet_game(spec)
    assert slots.analyze(game, backend=backend).rtp == slots.rtp(game) == Fraction(7 + 7 + 2 + 2, 8)


def test_a_box_counts_only_its_stops():
    spin = paid_spin(medium_game(1))
    box = (range(2, 7), range(12), range(11, 12), range(3), range(4, 12))
    assert merged(spin, box=box) == scanned(spin, box)


@pytest.mark.parametrize("kind", ["left", "ways"])
def test_more_symbols_than_bits_in_a_word(kind):
    spin = paid_spin(medium_game(2, reels=3, rows=2, stops=150, symbols=100, **KINDS[kind]))
    assert merged(spin) == scanned(spin)


def test_more_cascade_targets_than_bits_in_a_word():
    spin = paid_spin(medium_game(3, reels=3, rows=2, stops=90, symbols=100, cascade={}))
    assert merged(spin) == scanned(spin)


@pytest.mark.parametrize("cascade", [{}, {"cascade": {}}])
@pytest.mark.parametrize(("reels", "bits"), [(4, 15), (4, 16), (4, 31), (4, 32), (6, 50), (12, 58)])
def test_counts_stay_exact_past_64_and_128_bits(reels, bits, cascade):
    heavy = 2**bits - 1
    spec = {"reels": ["A B"] * reels, "weights": [[heavy, 1]] * reels, "pays": {"A": {reels: 7}}}
    result = slots.analyze(quiet_game(spec | cascade), method="merge")
    assert result.spin_credits.total == 2 ** (bits * reels)
    assert result.spin_credits.probability(7) == Fraction(heavy**reels, 2 ** (bits * reels))


def test_wins_that_might_outgrow_a_word_are_left_to_the_scan():
    pays = {"A": {2: 2**62 + 1}, "B": {2: 2**62}}
    game = quiet_game({"wins": "ways", "reels": ["A B"] * 2, "pays": pays})
    assert slots.analyze(game, backend="cpp").rtp == Fraction(2**63 + 1, 4)
    with pytest.raises(BackendError, match="method merge cannot count"):
        slots.analyze(game, backend="cpp", method="merge")


def test_calls_from_several_threads():
    spins = [paid_spin(medium_game(seed, stops=20)) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda spin: merged(spin, threads=2), spins))
    assert together == [merged(spin) for spin in spins]
