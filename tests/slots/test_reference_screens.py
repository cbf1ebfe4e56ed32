"""The reference on keys that change a screen or a line, each on a case worked by hand."""

from collections import Counter
from fractions import Fraction

import pytest

from pyprobe import InputError
from pyprobe.slots import reference
from pyprobe.slots.model.rules import Award
from pyprobe.slots.reference import Replay, Stops
from tests.slots import oracle
from tests.slots.random_games import quiet_game
from tests.slots.test_reference import spin_of, wins


def screens(reels, draws=None, stops=None, levels=(), **keys):
    """A spin whose strips stop at 0, with its reels written between bars."""
    spin = spin_of(reels=reels.split("|"), **keys)
    heights = tuple(reel.tallest for reel in spin.strips)
    chooser = Replay(draws or {})
    found = reference.screens_from(
        spin, Stops(stops or (0,) * len(heights), heights), chooser, (), levels
    )
    assert chooser.unused == {}
    return found


def text(screen):
    return "|".join(map(" ".join, screen))


def credits(found):
    return [sum(win.credits * factor for win, factor in step.paid) for step in found.steps]


def first_screens(reels, **keys):
    """The chance of each first screen."""
    spin, chances = spin_of(reels=reels, **keys), Counter()
    for chance, found in reference.every_outcome(lambda c: reference.play_screens(spin, c)):
        chances[text(found.steps[0].screen)] += chance
    return chances


def test_a_pattern_of_wilds_pays_whether_or_not_they_have_a_row():
    keys = {
        "wilds": {"W": {}},
        "patterns": [{"match": ["W", "*", "*"], "any_order": True, "pay": 2}],
    }
    pays = {"W": {3: 100}, "A": {3: 5}}
    assert wins("B|W|A", pays=pays, **keys) == [("W * * (any order)", 1, 2)]
    game = {"reels": ["W A B"] * 3, "pays": pays} | keys
    assert oracle.figures(quiet_game(game)).rtp == Fraction(53, 9)
    keys["patterns"] = [{"match": ["W", "A", "*"], "pay": 2}]
    assert wins("W|W|B", pays=pays, **keys) == []


@pytest.mark.parametrize(
    ("per", "outcomes", "screen"),
    [("spin", "A", "A A|A A"), ("reel", "AB", "A A|B B"), ("cell", "ABMA", "A B|M A")],
)
def test_cells_that_share_a_reveal(per, outcomes, screen):
    reveals = {"M": {"into": {"A": 1, "B": 1, "M": 1}, "per": per}}
    (step,) = screens("M|M", {"reveal": outcomes}, rows=2, reveals=reveals).steps
    assert text(step.screen) == screen


def test_a_reveal_holds_through_a_cascade_and_a_value_falls_with_its_cell():
    keys = {"reveals": {"M": {"into": {"C": 1, "B": 1}}}, "values": {"C": {1: 1, 5: 1}}}
    keys |= {"rows": 2, "wins": "anywhere", "pays": {"A": {1: 1}}, "cascade": {}}
    first, second = screens("M A M", {"reveal": "C", "value": [5, 1]}, **keys).steps
    assert [tile[:3] for tile in first.tiles.values()] == [("C", "M", 5), ("A", "A", 0)]
    assert [tile[:3] for tile in second.tiles.values()] == [("C", "M", 1), ("C", "M", 5)]


def test_an_expanding_wild_has_the_multiplier_of_its_topmost_cell():
    keys = {"wilds": {"W": {"multiplier": {2: 1, 3: 1}, "expands": True}}, "pays": {"A": {2: 1}}}
    found = screens("A|B W W", {"multiplier": [2, 3]}, rows=3, lines=[[0, 0], [2, 2]], **keys)
    assert [win.credits for win in found.steps[0].wins] == [2, 2]


def test_independent_cells_stop_by_themselves():
    chances = first_screens([{"A": 1, "B": 3}], rows=2, independent=True)
    assert chances == {
        s: Fraction(n, 16) for s, n in [("A A", 1), ("A B", 3), ("B A", 3), ("B B", 9)]
    }
    keys = {"independent": True, "pays": {"A": {1: 1}}, "cascade": {}}
    assert credits(screens("A B", {"symbol": "AAAB"}, stops=(None,), **keys)) == [1, 1, 1, 0]


def test_drops_choose_evenly_among_the_cells_that_are_free():
    drops = [{"symbol": "W", "count": {0: 1, 1: 2}, "reels": [2, 3, 4], "spare": ["S"]}]
    third = Fraction(1, 3)
    assert first_screens(["A", "A", "S", "A"], drops=drops) == dict.fromkeys(
        ["A|A|S|A", "A|W|S|A", "A|A|S|W"], third
    )
    drops = [{"symbol": "W", "count": 1, "per": "reel"}, {"symbol": "X", "count": 9}]
    assert first_screens(["A"], rows=2, drops=drops) == dict.fromkeys(
        ["W X", "X W"], Fraction(1, 2)
    )


def test_a_drop_comes_once_and_leaves_the_strip_where_it_was():
    keys = {"drops": [{"symbol": "A", "count": 1}], "pays": {"A": {1: 1}}, "cascade": {}}
    assert [text(step.screen) for step in screens("B C D", **keys).steps] == ["A", "D"]


def test_spreading_wilds():
    spreads = {"cells": [[-1, 0], [1, 0]], "spare": ["S"]}
    wilds = {"X": {"spreads": spreads}, "Y": {"spreads": spreads, "multiplier": {2: 1, 3: 1}}}
    (step,) = screens("S|X|A|Y|A|Y|A|A", {"multiplier": [2, 3]}, wilds=wilds).steps
    assert text(step.expanded) == "S|X|X|Y|Y|Y|Y|A"
    assert [tile.multiplier for tile in step.covered.values()] == [1, 1, 1, 2, 3, 3, 3, 1]
    assert text(step.screen) == "S|X|A|Y|A|Y|A|A"


def test_a_top_reel_adds_a_cell_and_slides_left():
    keys = {"wins": "ways", "pays": {"A": {2: 1}}, "cascade": {}}
    top = {"reel": "A K Q J", "over": [2, 3]}
    found = screens("A B|A C|D", top_reel=top, **keys)
    assert credits(found) == [2, 0]
    assert [found.steps[1].tiles[reel, reference.TOP].symbol for reel in (1, 2)] == ["K", "Q"]


@pytest.mark.parametrize(("combine", "factor"), [("sum", 6), ("product", 8), ("largest", 4)])
def test_cell_multipliers_combine(combine, factor):
    keys = {"pays": {"A": {3: 1}}, "cell_multipliers": {"steps": [1, 2, 4], "combine": combine}}
    assert credits(screens("A|A|A", levels=(((0, 0), 1), ((1, 0), 2)), **keys)) == [factor]


def test_levels_rise_once_a_screen_and_do_not_fall():
    keys = {"wins": "anywhere", "rows": 2, "cascade": {}, "groups": {"G": ["A"]}}
    keys |= {"pays": {"A": {1: 1}, "G": {1: 1}}, "cell_multipliers": {"steps": [1, 3, 5]}}
    found = screens("B A C A", **keys)
    assert [text(step.screen) for step in found.steps] == ["B A", "A B", "C B"]
    assert credits(found) == [2, 2, 0]
    assert found.levels == (((0, 0), 1), ((0, 1), 1))
    assert credits(screens("A B C A A", **keys)) == [2, 6, 10, 0]


def test_cell_multipliers_come_before_a_line_picks_and_go_by_each_way():
    keys = {"cell_multipliers": {"steps": [1, 5]}, "wilds": {"W": {}}}
    pays = {"W": {1: 3}, "A": {2: 1}}
    assert credits(screens("W|A", levels=(((1, 0), 1),), pays=pays, **keys)) == [5]
    keys |= {"wins": "ways", "rows": 2, "pays": pays}
    assert credits(screens("A B|A A", levels=(((1, 0), 1),), **keys)) == [6]


@pytest.mark.parametrize(
    ("rule", "screen", "won"),
    [
        ("best", "W|W|A|B", ("W", 2, 8)),
        ("first", "W|W|A|B", ("A", 3, 6)),
        ("first", "W|W|B|B", ("W", 2, 8)),
        ("best", "W|W|A|A", ("A", 4, 14)),
        ("plain", "W|W|A|A", ("W", 2, 8)),
        ("plain", "W|W|C|B", ("C", 3, 16)),
    ],
)
def test_line_rules(rule, screen, won):
    pays = {"W": {2: 8}, "A": {3: 3, 4: 7}, "C": {3: 8}}
    assert wins(screen, pays=pays, wilds={"W": {"multiplier": 2}}, line_rule=rule) == [won]


def test_the_first_rule_pays_the_leftmost_start():
    keys = {"pays": {"A": {2: 1}, "B": {2: 9}}, "direction": "adjacent", "line_rule": "first"}
    assert wins("C|A|A|B|B", **keys) == [("A", 2, 1)]


def test_either_direction_pays_the_better_and_left_on_a_tie():
    keys = {"pays": {"A": {2: 2}, "B": {2: 2}, "C": {2: 3}}, "direction": "either"}
    assert wins("A|A|B|B", **keys) == [("A", 2, 2)]
    assert wins("A|A|C|C", **keys) == [("C", 2, 3)]


def test_boosts_multiply_a_line_and_go_with_it():
    keys = {"boosts": {"X": {"multiplier": 2}, "Y": {"multiplier": {3: 1, 4: 1}}}}
    keys |= {"wilds": {"W": {"multiplier": 7}}, "wild_multipliers": "sum", "cascade": {}}
    found = screens("A B|W B|X B|A B|Y B", {"multiplier": [3]}, pays={"A": {2: 1, 4: 99}}, **keys)
    assert credits(found) == [7 * (2 + 3), 0]
    assert text(found.steps[1].screen) == "B|B|B|A|B"


def test_a_cell_that_counts_as_several():
    keys = {"counts_as": {"AA": {"symbol": "A", "count": 2}}, "pays": {"A": {2: 1, 3: 5, 4: 9}}}
    assert wins("AA|AA", **keys) == [("A", 4, 9)]
    assert wins("AA|AA", direction="both", **keys) == [("A", 4, 9)]
    assert wins("AA A|AA", wins="ways", **keys) == [("A", 2, 6)]
    assert wins("AA|B|A", wins="anywhere", **keys) == [("A", 3, 5)]
    assert wins("AA|B|A", wins="clusters", **keys) == [("A", 2, 1)]
    assert wins("B|AA|A", scatters={"A": {"pays": {3: 4}}}, **keys) == [("A", 3, 4)]
    assert wins("B|AA", patterns=[{"match": ["B", "A"], "pay": 2}], **keys) == [("B A", 2, 2)]


def test_a_wild_that_cannot_stand_for_another():
    keys = {"wilds": {"W": {}, "X": {"not_for": ["W"]}}, "pays": {"W": {1: 1, 3: 9}, "X": {}}}
    assert wins("W|X|W", **keys) == [("W", 1, 1)]
    assert wins("X|W|W", **keys) == []
    assert wins("W|W|W", **keys) == [("W", 3, 9)]


def test_each_line_gives_its_spins():
    pays = {"A": {1: {"pay": 1, "spins": 2}}}
    found = screens("A A B", rows=3, lines=[[0], [1], [2]], pays=pays, modes={"free": {"pays": {}}})
    assert reference.prize_of(found.steps) == (2, ((Award("spins", "free"), 4),))


def test_a_replay_names_what_is_missing_or_cannot_be():
    keys = {"values": {"C": {1: 1, 2: 1}}}
    with pytest.raises(InputError, match="the value of 'C' on reel 2 is not given"):
        screens("C|C", {"value": [1]}, **keys)
    with pytest.raises(InputError, match="the value of 'C' on reel 1 cannot be 3"):
        screens("C|C", {"value": [3]}, **keys)
