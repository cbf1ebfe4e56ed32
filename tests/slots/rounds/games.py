"""Tiny games whose rounds can be worked out on paper."""

import random
from fractions import Fraction

from tests.slots.random_games import quiet_game


def one_reel(strip="A S - -", **keys):
    """A wins 2 credits, and S wins 1 credit and 2 free spins."""
    spec = {
        "reels": [strip],
        "pays": {"A": {1: 2}},
        "scatters": {"S": {"pays": {1: 1}, "spins": {1: 2}}},
    }
    return quiet_game(spec | keys)


def feature_game(seed, *, finite):
    """Modes that award one another, with caps, draws, variants, bonuses and a jackpot."""
    rng = random.Random(seed)

    def amount():
        return rng.choice([0, 1, 1, 2, 3, Fraction(1, 2)])

    def spin(targets, blanks):
        scatters = {
            name: {"pays": {1: amount()}, "spins": {1: rng.randint(1, 2), 2: 3}, "mode": target}
            for name, target in zip("ST", targets, strict=False)
        }
        if rng.random() < 0.4:
            scatters["B"] = {"symbols": ["A"], "bonus": {2: "box"}}
        if rng.random() < 0.4:
            scatters["J"] = {"symbols": ["A", "T"], "jackpot": {2: "top"}}
        keys = {
            "reels": [{"A": 2, "S": 1, "T": 1, "-": blanks + rng.randint(0, 3)} for _ in range(2)],
            "pays": {"A": {1: amount(), 2: 4}},
            "scatters": scatters,
            "multiplier": rng.choice([1, 1, 2]),
        }
        if rng.random() < 0.3:
            keys["variants"] = [{"weight": 2}, {"weight": 1, "multiplier": 3}]
        return keys

    prizes = [{"pay": amount() + 1, "weight": rng.randint(1, 2)} for _ in range(3)]
    stop = {"pay": amount(), "stop": True, "weight": rng.randint(1, 2)}
    box = rng.choice(
        [
            {"prizes": prizes},
            {"prizes": prizes, "draws": 2},
            {"prizes": prizes, "picks": rng.randint(2, 3)},
            {"prizes": [*prizes, stop]},
            {"prizes": [*prizes, stop], "picks": 2},
        ]
    )
    spec = spin(["free", rng.choice(["free", "short", "other"])], 1)
    spec["scatters"]["B"] = {"symbols": ["A"], "bonus": {2: "box"}}
    spec["scatters"]["J"] = {"symbols": ["A", "S"], "jackpot": {2: "top"}}
    if rng.random() < 0.5:
        options = [{"spins": 1, "multiplier": 2, "weight": 2}, {"spins": 2, "multiplier": "1/2"}]
        spec["scatters"]["S"]["spins"] = {1: options, 2: 1}
    short = spin(["short", "short"], 1) | {"max_spins": rng.randint(1, 4)}
    if finite:
        free = spin(["short", "other"], 4)
        other = spin(["other"], 4) | {"retrigger": False}
    else:
        free = spin(["other", rng.choice(["free", "short"])], 20)
        other = spin(["short", rng.choice(["free", "other"])], 20)
    return quiet_game(
        spec
        | {
            "bet": rng.choice([1, 2, "3/2"]),
            "modes": {"free": free, "short": short, "other": other},
            "bonuses": {"box": box},
            "jackpots": {"top": {"pay": 5}},
        }
    )
