"""The means and their tables equal what playing every spin gives."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from pyprobe.slots import reference
from pyprobe.slots.spin.counts import whole_box
from pyprobe.slots.spin.means import combinations, contests, line_hit_rate, spin_means
from tests.slots.counts import played_from
from tests.slots.random_games import every_spin, quiet_game, random_game

KINDS = [
    *({"direction": direction} for direction in ("left", "right", "both", "adjacent")),
    {"direction": "both", "reels": 5, "wilds": True, "groups": True},
    {"direction": "adjacent", "reels": 5, "wilds": True, "bonuses": True},
    {"patterns": True, "wilds": True, "jackpots": True},
    {"wins": "ways"},
    {"heights": True, "expands": True},
    {"wins": "anywhere"},
]
SEEDS = range(12)


def spins(kind, seeds):
    for seed in seeds:
        yield from every_spin(quiet_game(random_game(seed, cascade=False, bets=False, **kind)))[:2]


def played(spin):
    """The weight of each stop combination, its wins, and the screen that they were read on."""
    for stops in product(*whole_box(spin)):
        stops_weight = prod(reel.weights[s] for reel, s in zip(spin.reels, stops, strict=True))
        for drawn in product(*(reel.heights for reel in spin.reels)) if stops_weight else ():
            (step,) = played_from(spin, stops, [height for height, _ in drawn])
            weight = stops_weight * prod(weight for _, weight in drawn)
            yield weight, [win for win, _ in step.paid], step.expanded


def reading(win):
    return win.source.name, win.length, win.wild_multiplier if win.credits else 1


def check_spin(spin):
    hits, credits, line_hits, defeats = Counter(), Counter(), 0, Counter()
    for weight, wins, screen in played(spin):
        line_hits += weight * len({w.line for w in wins if w.line is not None and w.credits})
        for win in wins:
            hits[win.source.kind, *reading(win)] += weight * win.ways
            credits[win.source] += Fraction(weight * win.credits, spin.cycle)
            for loser in {
                reading(loser)
                for loser in win.beaten
                if not all(screen[reel][row] in spin.wilds for reel, row in loser.cells)
            }:
                defeats[reading(win), loser] += weight
    rows = combinations(spin)
    assert {(*row.source, row.length, row.multiplier): row.hits for row in rows} == hits
    means = spin_means(spin)
    assert means.credits == +credits
    if spin.wins == "lines" and spin.multiplier:
        assert line_hit_rate(spin) == Fraction(line_hits, spin.cycle * len(spin.lines))
    if spin.wins == "lines" and spin.direction != "adjacent" and not spin.patterns:
        found = Counter()
        for first, second, first_won, second_won in contests(spin):
            found[first[:3], second[:3]] += 0 if second.wilds_alone else first_won
            found[second[:3], first[:3]] += 0 if first.wilds_alone else second_won
        assert +found == defeats
    awards, features = Counter(), Counter()
    for won, paid in reference.count(spin, whole_box(spin)).joint.items():
        awards.update({award: Fraction(n * paid.total, spin.cycle) for award, n in won})
        features[tuple(entry for entry in won if entry[0].kind in ("spins", "draw"))] += paid.total
    assert means.awards == awards
    assert means.features == features


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: "-".join(map(str, kind.values())))
def test_every_table_equals_the_reference(kind):
    for spin in spins(kind, SEEDS):
        check_spin(spin)
