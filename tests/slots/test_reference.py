"""The reference's rules, on screens small enough to work out from the game file's page."""

from fractions import Fraction

import pytest

from pyprobe import InputError, LimitError
from pyprobe.slots import example, reference
from pyprobe.slots.model.rules import Award
from pyprobe.slots.spin.counts import Source, StepCounts, add_counts, whole_box
from tests.slots.counts import played_from
from tests.slots.random_games import every_spin, quiet_game, random_game

BONUS = {"bonuses": {"b": {"prizes": [{"pay": 1}]}}}


def spin_of(**keys):
    return every_spin(quiet_game(keys))[0]


def play(reels, **keys):
    """The steps of the spin in which every reel stops at 0."""
    spin = spin_of(reels=reels, **keys)
    return played_from(spin, [0] * len(reels), [reel.tallest for reel in spin.reels])


def wins(screen, **keys):
    """The wins of a screen that is written as its reels, between bars."""
    reels = screen.split("|")
    (step,) = play(reels, rows=[len(reel.split()) for reel in reels], **keys)
    return [(win.source.name, win.length, win.credits) for win, _ in step.paid]


@pytest.mark.parametrize(
    ("name", "mean"),
    [("digits", Fraction(9, 200)), ("digits-wild", Fraction(81, 250))],
)
def test_digit_games(name, mean):
    (spin,) = every_spin(example(name))
    assert reference.count(spin, whole_box(spin)).joint[()].mean == mean


def test_only_the_whole_run_is_a_candidate():
    assert wins("A|A|A", pays={"A": {2: 9, 3: 1}}) == [("A", 3, 1)]
    assert wins("A|A|A", pays={"A": {2: 9}}) == []


def test_wilds_alone():
    keys = {"wilds": {"W": {"multiplier": 2}}}
    assert wins("W|W", pays={"A": {2: 5}}, **keys) == [("A", 2, 10)]
    assert wins("W|W", pays={"A": {2: 5}, "W": {2: 1}}, **keys) == [("W", 2, 1)]
    assert wins("W|W", pays={"A": {2: 5}, "W": {}}, **keys) == []


@pytest.mark.parametrize(("combine", "factor"), [("largest", 3), ("product", 6), ("sum", 5)])
def test_wild_multipliers(combine, factor):
    wilds = {"X": {"multiplier": 2}, "Y": {"multiplier": 3}, "Z": {}}
    found = wins("X|Y|Z|A", pays={"A": {4: 1}}, wilds=wilds, wild_multipliers=combine)
    assert found == [("A", 4, factor)]


def test_ties_go_to_the_wild_the_longer_run_the_earlier_row_and_last_to_a_pattern():
    keys = {"wilds": {"W": {}}, "groups": {"G": ["A", "B"], "H": ["A", "B"]}}
    keys["patterns"] = [{"match": ["*", "A", "*"], "pay": 4}]
    pays = {"A": {2: 4}, "H": {3: 4}, "G": {3: 4}, "W": {1: 4}}
    for winner in ("W", "H", "G", "A", "* A *"):
        assert [name for name, _, _ in wins("W|A|B", pays=pays, **keys)] == [winner]
        pays.pop(winner, None)


def test_an_exception_bars_only_its_own_name():
    keys = {"wilds": {"W": {"except": ["A"]}}, "groups": {"G": ["A", "B"]}}
    assert wins("A|W", pays={"A": {2: 9}, "G": {2: 1}}, **keys) == [("G", 2, 1)]


def test_an_award_outranks_any_credits():
    pays = {"A": {2: 1000}, "B": {1: {"bonus": "b"}}}
    assert wins("W|A", pays=pays, wilds={"W": {}}, **BONUS) == [("B", 1, 0)]


@pytest.mark.parametrize(
    ("direction", "screen", "expected"),
    [
        ("right", "A|A|B|B", [("B", 2, 2)]),
        ("both", "A|A|B|B", [("A", 2, 1), ("B", 2, 2)]),
        ("both", "A|A|A|A", [("A", 4, 7)]),
        ("both", "W|W|W|A", [("B", 3, 9), ("A", 4, 7)]),
        ("adjacent", "C|B|B|C", [("B", 2, 2)]),
        ("adjacent", "A|A|B|B", [("B", 2, 2)]),
    ],
)
def test_directions(direction, screen, expected):
    pays = {"A": {2: 1, 4: 7}, "B": {2: 2, 3: 9}}
    assert wins(screen, pays=pays, wilds={"W": {}}, direction=direction) == expected


def test_a_pattern_in_any_order_takes_only_its_own_cells():
    pattern = {"match": ["*", "C", "*"], "pay": 2, "any_order": True}
    wilds = {"W": {"multiplier": 5, "except": ["C"]}}
    assert wins("W|A|C", patterns=[pattern], wilds=wilds) == [("C * * (any order)", 1, 2)]


def test_ways():
    keys = {"wins": "ways", "wilds": {"W": {"multiplier": 3}}}
    found = wins("A A W|A W|B", pays={"A": {2: 1}, "W": {2: 10}}, **keys)
    assert found == [("A", 2, 2), ("A", 2, 9), ("W", 2, 10)]


def test_anywhere_and_clusters():
    keys = {"pays": {"A": {2: 1, 3: 10, 4: 100}, "B": {3: 5}, "W": {1: 7}}, "wilds": {"W": {}}}
    screen = "A B A|W B -|A - -"
    assert wins(screen, wins="anywhere", **keys) == [("A", 4, 100), ("B", 3, 5), ("W", 1, 7)]
    assert wins(screen, wins="clusters", **keys) == [("A", 3, 10), ("B", 3, 5), ("W", 1, 7)]


def test_scatters_are_counted_before_wilds_expand():
    keys = {"pays": {"A": {2: 1}}, "wilds": {"W": {"expands": True}}}
    scatters = {"S": {"pays": {1: 3, 2: 9}, "on_reels": [True, False]}}
    assert wins("S W|A S", scatters=scatters, **keys) == [("A", 2, 1), ("S", 1, 3)]


def test_cells_fall_and_the_strip_goes_on_from_above():
    keys = {"rows": 2, "lines": [[1, 1]], "pays": {"A": {2: 1}, "B": {2: 1}}}
    steps = play(["B A x y", "B A p q"], cascade={"multipliers": [1, 5]}, **keys)
    assert [step.screen[0] for step in steps] == [("B", "A"), ("y", "B"), ("x", "y")]
    assert [factor for step in steps for _, factor in step.paid] == [1, 5]


def test_a_covered_cell_keeps_its_own_symbol():
    keys = {"rows": 2, "pays": {"A": {2: 1}}, "wilds": {"W": {"expands": True}}, "cascade": {}}
    assert play(["W B x", "A y z"], **keys)[1].screen == (("x", "B"), ("z", "y"))


@pytest.mark.parametrize(("when", "paid"), [("last", [[2], [3]]), ("each", [[2, 6], []])])
def test_scatters_in_a_cascade(when, paid):
    keys = {"rows": 2, "pays": {"A": {1: 1}}, "scatters": {"S": {"pays": {1: 3}}}}
    steps = play(["A S x y"], cascade={"multipliers": [2], "count_scatters": when}, **keys)
    assert [[win.credits * factor for win, factor in step.paid] for step in steps] == paid


def test_a_cascade_that_never_ends_names_its_stops():
    spin = spin_of(reels=["A A", "B A A A"], pays={"A": {1: 1}}, cascade={})
    with pytest.raises(InputError, match="the stops 1,0 never ends"):
        played_from(spin, [1, 0], [1, 1])


def test_the_longest_cascade():
    spin = spin_of(reels=["-" + " A" * 1000], pays={"A": {1: 1}}, cascade={})
    assert len(played_from(spin, [999], [1])) == 1000
    with pytest.raises(LimitError, match="the stops 1000 is past the limit of 1,000 screens"):
        played_from(spin, [1000], [1])


def test_counts_hold_weights_awards_and_steps():
    scatters = {"S": {"spins": {1: 4}}}
    keys = {"pays": {"A": {1: 0.5}}, "scatters": scatters, "cascade": {"multipliers": [1, 3]}}
    spin = spin_of(reels=["S A A -"], weights=[[1, 0, 2, 5]], **keys)
    counts = reference.count(spin, whole_box(spin))
    joint = {awards: (d.outcomes, d.weights) for awards, d in counts.joint.items()}
    assert joint == {(): ((0,), (5,)), ((Award("spins", "free"), 4),): ((0, 2), (1, 2))}
    symbol = Source("symbol", "A")
    assert counts.steps == (StepCounts(3, {symbol: 1}), StepCounts(2, {symbol: 3}), (2, {}))


@pytest.mark.parametrize("seed", range(10))
def test_boxes_add_up(seed):
    spin = every_spin(quiet_game(random_game(seed)))[0]
    first, *rest = whole_box(spin)
    parts = [reference.count(spin, (part, *rest)) for part in (first[:1], first[1:])]
    assert add_counts(parts) == reference.count(spin, whole_box(spin))
    assert add_counts(parts).total == spin.cycle
