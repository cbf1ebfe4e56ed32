"""The chance of winning an award at least once, which is not its mean count."""

from fractions import Fraction
from itertools import islice
from math import sqrt

import pytest

from pyprobe import slots
from pyprobe.slots.figures.entry_counts import entry_hits
from pyprobe.slots.figures.odds import as_landed
from pyprobe.slots.figures.prizes import prize_spans
from pyprobe.slots.reference import every_outcome, play_screens
from pyprobe.slots.round.ranges import ends
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.run.options import RunOptions
from pyprobe.slots.spin.counts import Source
from tests.slots.random_games import quiet_game, random_game
from tests.slots.random_modern_games import SCREEN, random_modern_game
from tests.slots.rounds.brute_force import round_chances
from tests.slots.rounds.games import feature_game, one_reel


def row_of(game, *key):
    return next(row for row in slots.analyze(game).award_chances if row[: len(key)] == key)


def holds(figure, true, slack=0):
    low, high = ends(figure)
    return low - slack <= true <= high + slack


def test_stacked_wins_are_rarer_than_their_mean_count():
    game = quiet_game(
        {
            "rows": 2,
            "reels": ["A A - - - - - - - -"] * 2,
            "lines": [[0, 0], [1, 1]],
            "pays": {"A": {2: 10}},
        }
    )
    row = row_of(game, "symbol", "A")
    assert (row.frequency, row.round_probability) == (Fraction(8, 100), Fraction(7, 100))
    result = slots.analyze(game)
    assert not result.check_limits(max_odds=13)
    assert result.check_limits(max_odds=Fraction(100, 7))


def test_retriggers_solve_their_quadratic():
    # A round misses A with chance q = 1/2 + q²/4.
    row = row_of(one_reel(), "symbol", "A")
    assert (row.frequency, row.paid_spin_probability) == (Fraction(1, 2), Fraction(1, 4))
    assert holds(row.round_probability, sqrt(2) - 1, 1e-16)
    assert row.round_probability.error < 1e-13


def assert_entries_equal_the_reference(spec):
    spin = as_landed(quiet_game(spec)._rules.modes["base"].variants[0].spin)
    outcomes = every_outcome(lambda chooser: play_screens(spin, chooser))
    screens = [(p, [win for win, _ in s.steps[0].paid]) for p, s in islice(outcomes, 1000)]
    if sum(chance for chance, _ in screens) < 1:
        pytest.skip("too many screens")
    tables = {Source("symbol", name): table for name, table in spin.pays.items()}
    tables |= {Source("scatter", name): each.prizes for name, each in spin.scatters.items()}
    spans = [(Source("symbol", pattern.name), range(0)) for pattern in spin.patterns]
    spans += [(s, range(a, b + 1)) for s, table in tables.items() for a, b, _ in prize_spans(table)]
    counter = SpinCounter("", RunOptions())
    for source, counts in spans:
        hits = [
            (
                p,
                sum(
                    w.ways
                    for w in wins
                    if w.source == source and (not counts or w.length in counts)
                ),
            )
            for p, wins in screens
        ]
        found = entry_hits(spin, source, counts, counter)
        assert found[:2] == (sum(p * n for p, n in hits), sum(p for p, n in hits if n)), source


@pytest.mark.parametrize("seed", range(10, 34))
def test_each_entry_of_a_line_game_equals_the_reference(seed):
    assert_entries_equal_the_reference(random_game(seed, wins="lines", reels=3))


@pytest.mark.parametrize("seed", range(16))
def test_each_entry_of_a_screen_that_draws_equals_the_reference(seed):
    assert_entries_equal_the_reference(random_modern_game(seed, among=SCREEN))


def test_an_award_without_credits_beats_a_group_where_the_first_cell_decides():
    pays = {"G": {2: 4}, "A": {2: {"spins": 1}}}
    spec = {"reels": ["A B - -"] * 2, "groups": {"G": ["A", "B"]}, "pays": pays}
    assert_entries_equal_the_reference(spec | {"line_rule": "first"})


@pytest.mark.parametrize("pay", [1, 5, 9])
def test_the_rows_of_two_wilds_compete_for_a_way(pay):
    pays = {"X": {2: 5}, "A": {2: 7}, "W": {1: 1, 2: pay}}
    spec = {"rows": 2, "reels": ["X W A W - -"] * 2, "wins": "ways", "bet": 1, "pays": pays}
    assert_entries_equal_the_reference(spec | {"wilds": {"W": {"multiplier": 2}, "X": {}}})


def paying_only(game, kind, credits):
    """The game with every other amount at 0, so that a round pays just when it wins this one."""

    def edit(part, path=()):
        if not isinstance(part, dict | list):
            if "pays" in path:
                return part if (kind, path[-2:]) == ("symbol", ("A", "2")) else 0
            if path[-1] == "pay":
                owner = {"bonuses": "bonus", "jackpots": "jackpot"}[path[0]]
                return part if (owner, Fraction(part)) == (kind, credits) else 0
            return part
        if isinstance(part, list):
            return [edit(entry, (*path, index)) for index, entry in enumerate(part)]
        return {key: edit(value, (*path, str(key))) for key, value in part.items()}

    return quiet_game(edit(game.to_dict()))


@pytest.mark.parametrize("seed", range(6))
def test_round_chances_equal_a_play_of_every_case(seed):
    game = feature_game(seed, finite=True)
    rows = [
        row
        for row in slots.analyze(game).award_chances
        if row.credits and (row.kind in ("bonus", "jackpot") or row[:3] == ("symbol", "A", 2))
    ]
    assert {row.kind for row in rows} == {"symbol", "bonus", "jackpot"}
    for row in rows:
        chances = round_chances(paying_only(game, row.kind, row.credits), cap=Fraction(1, 100))
        assert holds(row.round_probability, 1 - chances[0]), row
        assert ends(row.round_probability)[1] - ends(row.round_probability)[0] < 1e-12


def test_a_feature_that_another_starts_has_a_chance_of_its_own():
    modes = {
        "free": {"scatters": {"S": {"spins": {1: 1}, "mode": "super"}}},
        "super": {"scatters": {}},
    }
    row = row_of(one_reel(modes=modes), "spins", "super")
    assert (row.frequency, row.paid_spin_probability) == (Fraction(1, 8), 0)
    assert holds(row.round_probability, Fraction(1, 4) * (1 - Fraction(3, 4) ** 2))


def test_a_rare_win_of_a_cascade_has_close_bounds():
    game = one_reel({"A": 1, "S": 10**4, "-": 10**6}, modes={"free": {"retrigger": False}})
    true = row_of(game, "symbol", "A").round_probability
    spec = game.to_dict() | {"reels": ["A S -"], "weights": [[1, 10**4, 10**6]], "cascade": {}}
    found = row_of(quiet_game(spec), "symbol", "A").round_probability
    assert true.value in found
    assert found.error < 1e-3 * found.value
