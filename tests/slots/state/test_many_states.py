"""Features with too many states for fractions: their bounds hold the truth, and closely."""

from collections import defaultdict
from fractions import Fraction

import pytest

from pyprobe import slots
from pyprobe.slots.round.state import large, patterns, state_limits
from pyprobe.stats.uncertain import Bounded
from tests.slots.random_games import quiet_game
from tests.slots.random_modern_games import EVENTS, STATE, random_modern_game
from tests.slots.state.games import encloses, feature, figures, sticky


def numbers(result):
    found = {"rtp": result.rtp, "variance": result.variance}
    found |= {("part", *part[:3]): part.rtp for part in result.rtp_parts}
    found |= {(*event[:2], at): n for event in result.events for at, n in enumerate(event[2:])}
    for each in result.feature_figures:
        found[each.name, "spins"] = each.mean_spins
        found |= {(each.name, "held", row.value): row.probability for row in each.held_cells}
    return found


def agrees_in_floats(game, monkeypatch):
    """Whether the methods for many states were used. They must enclose the fractions."""
    exact = numbers(slots.analyze(game))
    with monkeypatch.context() as patch:
        patch.setattr(state_limits, "EXACT_STATES", 0)
        patch.setattr(large, "FEW_PATTERNS", 0)
        bounded = numbers(slots.analyze(game))
    assert bounded.keys() >= {key for key, number in exact.items() if number}
    for key, number in bounded.items():
        assert encloses(number, exact.get(key, 0)), key
    return isinstance(bounded["rtp"], Bounded)


@pytest.mark.parametrize("state", ["counters", "set_left", "hold", "move", "variant_when"])
def test_floats_enclose_fractions(state, monkeypatch):
    keys = {"among": EVENTS + STATE, "second_mode": False, "bonuses": True, state: True}
    games = (quiet_game(random_modern_game(seed, **keys)) for seed in range(4))
    assert sum(agrees_in_floats(game, monkeypatch) for game in games) >= 2


WALKING = {"symbols": ["W"], "move": -1, "from_trigger": True}


@pytest.mark.parametrize(
    "mode",
    [
        {},
        {"wild_multipliers": "sum", "direction": "both", "multiplier": "1.5"},
        {"wilds": {"W": {"expands": True, "multiplier": {2: 1, 3: 1}}}},
        {"hold": WALKING, "events": [{"when": "count('W', 3) > 0", "spins": 1}]},
        {"scatters": {"B": {"pays": {"3+": 2}, "spins": {"3+": 1}}}, "max_spins": 3},
        {"counters": {"m": 1}, "events": [{"multiply": "m", "set": {"m": "m + new('W')"}}]},
        {"events": [{"when": "reels('W') == 3", "pay": "5 * played", "set": {"left": 0}}]},
        {"variants": [{"weight": 2}, {"weight": 1, "reels": ["A W", "B W A", "A B"]}]},
        {"reveals": {"B": {"into": {"A": 1, "W": 1}, "per": "reel"}}, "wilds": {"W": {}}},
    ],
)
def test_held_cells_reel_by_reel(mode, monkeypatch):
    counts, solve = [], large.LargeFeature._solve

    def spy(self, starts, by_reel, ceiling):
        counts.append(isinstance(by_reel, patterns.PatternMatrices))
        return solve(self, starts, by_reel, ceiling)

    monkeypatch.setattr(large.LargeFeature, "_solve", spy)
    game = sticky(2, reel="A W B A", **{"events": []} | mode)
    assert agrees_in_floats(game, monkeypatch)
    assert counts == [True]


def followed(step):
    """The mean and variance of `feature(again=2)`, spin by spin until next to nothing is left."""
    states, mean, square = {(3, 1): (1.0, 0.0, 0.0)}, 0.0, 0.0
    for played in range(1, 400):
        earlier, states = states, defaultdict(lambda: (0.0, 0.0, 0.0))
        for (left, counter), (chance, first, second) in earlier.items():
            for symbol, p in [("A", 0.2), ("S", 0.2), ("B", 0.6)] * (chance > 1e-26):
                win, after = step(symbol, 2 * (symbol == "A"), counter, played)
                sums = chance, first + win * chance, second + 2 * win * first + win**2 * chance
                key = left - 1 + 2 * (symbol == "S"), after
                if key[0]:
                    states[key] = tuple(a + p * b for a, b in zip(states[key], sums, strict=True))
                else:
                    mean, square = mean + p * sums[1], square + p * sums[2]
    return mean, square - mean * mean


GROW = {"when": "win > 0", "set": {"m": "m + 1"}}
ENDLESS = {
    "left alone": (
        [{"multiply": "min(m, 3)"}, GROW],
        lambda s, w, m, n: (w * m, min(m + w // 2, 3)),
    ),
    "multiplier": ([{"multiply": "m"}, GROW], lambda s, w, m, n: (w * m, m + w // 2)),
    "square": (
        [GROW, {"pay": "(m - 3) * (m - 3)"}],
        lambda s, w, m, n: (w + (m + w // 2 - 3) ** 2, m + w // 2),
    ),
    "steps": (
        [{"multiply": "1 + m // 3 + m % 2"}, GROW],
        lambda s, w, m, n: (w * (1 + m // 3 + m % 2), m + w // 2),
    ),
    "played": (
        [{"multiply": "min(played, 9) + played"}],
        lambda s, w, m, n: (w * (min(n, 9) + n), m),
    ),
    "up and down": (
        [{"multiply": "m"}, {"set": {"m": "max(m - 2, 1) if count('B') else m + 1"}}],
        lambda s, w, m, n: (w * m, max(m - 2, 1) if s == "B" else m + 1),
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_counters_and_spins_without_a_limit(name):
    events, step = ENDLESS[name]
    found = figures(feature(again=2, counters={"m": 1}, events=events))
    for figure, truth in zip(found, followed(step), strict=True):
        assert figure.error <= 1e-9 * truth
        assert abs(figure.value - truth) <= figure.error + 1e-13 * truth


def test_spins_that_nearly_never_end():
    # Each spin awards 0.96 more, so three spins make 75. The counter only gives the mode state.
    game = feature(
        reel="S " * 12 + "A " * 13, again=2, counters={"m": 0}, events=[{"set": {"m": 1}}]
    )
    assert encloses(figures(game)[0], 75 * Fraction(26, 25))


def test_a_large_feature_that_starts_another():
    events = [{"multiply": "m"}, GROW, {"when": "count('B')", "spins": 2, "mode": "extra"}]
    keys = feature(again=2, counters={"m": 1}, events=events[:2]).to_dict()
    alone = figures(quiet_game(keys))[0]
    keys["modes"]["free"]["events"] = events
    keys["modes"]["extra"] = {"reels": ["A B"], "pays": {"A": {1: 4}}, "scatters": {}}
    # Five spins on average, of which three start two spins that are worth 2 each.
    assert figures(quiet_game(keys))[0].value == pytest.approx(alone.value + 12, rel=1e-12)
