"""Games and shorthands for the tests of runs."""

import random
from collections import namedtuple

import pytest

from pyprobe.backends.selector import why_missing
from pyprobe.slots.round.lowering import label_of, spins_of
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.spin.request import PLAIN

Run = namedtuple("Run", "counts backend backend_reason method")


def needs(name):
    return pytest.mark.skipif(bool(why_missing(name)), reason=f"{name}: {why_missing(name)}")


def count(game, **options):
    """The plain count of each variant of each mode."""
    rules = game._rules
    counter = SpinCounter(game.hash, RunOptions(**options), rules)
    wanted = {place: (spin, PLAIN, label_of(rules, place)) for place, spin in spins_of(rules)}
    counts = counter.count_all(wanted.values(), options.get("progress"))
    found = dict(zip(wanted, counts, strict=True))
    return Run(found, counter.backend, counter.backend_reason, counter.method)


def weights(counts):
    """A spin's counts as plain data, since equal distributions may differ in their totals."""
    joint = {
        awards: dict(zip(credits.outcomes, credits.weights, strict=True))
        for awards, credits in counts.joint.items()
    }
    return joint, counts.steps


def counted(game, **options):
    return {place: weights(counts) for place, counts in count(game, **options).counts.items()}


def line_game(stops, reels=5, lines=5, wilds=1, **keys):
    """A game on three rows, as a dict, whose size the tests choose."""
    rng = random.Random(stops)
    pool = [*"AABBCCCDDDEEEFFFGGG", "S", *"W" * wilds]
    return {
        "rows": 3,
        "reels": [rng.choices(pool, k=stops) for _ in range(reels)],
        "lines": [[rng.randrange(3) for _ in range(reels)] for _ in range(lines)],
        "pays": {
            name: {length: (9 - rank) * (length - 2) ** 2 for length in range(3, reels + 1)}
            for rank, name in enumerate("WABCDEFG")
        },
        "wilds": {"W": {"multiplier": 2}},
        "scatters": {"S": {"pays": {"3+": 7}}},
        **keys,
    }
