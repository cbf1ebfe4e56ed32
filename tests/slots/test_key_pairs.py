"""Every two screen keys that can meet do so here: alone, in a cascade, and with held cells.

Each game also has events. A few keys share one game, which keeps the games few.
"""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from pyprobe.backends.selector import why_missing
from tests.slots.random_games import every_spin, quiet_game
from tests.slots.random_modern_games import EVENTS, SCREEN, random_modern_game
from tests.slots.state.test_exact_state import holds_to_the_oracle
from tests.slots.test_modern_simulation import assert_same_rounds
from tests.slots.test_requests import assert_all_agree, random_request

KEYS_IN_A_GAME = 4
DRAWING = ("drawn_wilds", "reveals", "drops")
SETTINGS = {"alone": {"cascade": False}, "cascade": {"cascade": True}, "hold": {"hold": True}}


def game_with(keys, setting, seed=0):
    """None if the keys do not go together. Independent cells in a cascade have their own tests."""
    forced = dict.fromkeys(keys, True) | SETTINGS[setting] | {"bets": False}
    try:
        spec = random_modern_game(seed, among=EVENTS, size=1, **forced)
    except TypeError:
        return None
    return None if "independent" in spec and "cascade" in spec else spec


def mixes(*settings):
    for setting in settings:
        waiting = {pair for pair in combinations(sorted(SCREEN), 2) if game_with(pair, setting)}
        while waiting:
            keys = list(min(waiting))
            for key in SCREEN:
                is_new = any(tuple(sorted((key, other))) in waiting for other in keys)
                fits = key not in keys and len(keys) < KEYS_IN_A_GAME
                keys += [key] if is_new and fits and game_with([*keys, key], setting) else []
            waiting -= set(combinations(sorted(keys), 2))
            yield pytest.param(keys, setting, id=f"{setting}: {' '.join(keys)}")


def games_by_size(keys, setting):
    specs = filter(None, (game_with(keys, setting, seed) for seed in range(12)))
    return sorted(specs, key=lambda spec: len(spec["reels"]))


@pytest.mark.parametrize(("keys", "setting"), list(mixes("alone", "cascade")))
def test_every_method_counts_a_spin_as_the_reference_does(keys, setting):
    spin = replace(every_spin(quiet_game(games_by_size(keys, setting)[0]))[0], events=())
    assert_all_agree(spin, random_request(spin, random.Random(" ".join(keys))))


@pytest.mark.parametrize(("keys", "setting"), list(mixes(*SETTINGS)))
def test_the_figures_of_a_round_are_the_oracles(keys, setting):
    assert any(holds_to_the_oracle(quiet_game(s), 3_000) for s in games_by_size(keys, setting))


@pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")
@pytest.mark.parametrize(("keys", "setting"), list(mixes(*SETTINGS)))
def test_the_core_plays_the_same_rounds(keys, setting, monkeypatch):
    assert_same_rounds(games_by_size(keys, setting)[-1], 1, monkeypatch, range(40))


@pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")
@pytest.mark.parametrize(
    ("wins", "own_key", "method"),
    [
        ("lines", "line_spins", "merge"),
        ("ways", "heights", "merge"),
        ("anywhere", "counts_as", "tumble"),
    ],
)
@pytest.mark.parametrize("left_out", DRAWING)
def test_the_quick_methods_for_cascades(wins, own_key, method, left_out):
    """Most of the mixes above hold a key that sends them to the scan."""
    forced = {key: key != left_out for key in (*DRAWING, own_key)} | {"patterns": False}
    specs = (random_modern_game(n, size=0, wins=wins, cascade=True, **forced) for n in range(12))
    spin = every_spin(quiet_game(min(specs, key=lambda spec: len(spec["reels"]))))[0]
    request = random_request(spin, random.Random(left_out))
    if method == "tumble":
        request = request._replace(by_screen=False, keep=frozenset())
    assert method in assert_all_agree(spin, request)
