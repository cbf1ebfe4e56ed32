from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise

import pytest

from pyprobe import InputError, memory
from pyprobe.memory.position import from_label
from tests.memory.real_cards import every_game

POSITIONS = [(1, 0, 0), (2, 0, 0), (3, 0, 0), (4, 0, 0), (4, 1, 0), (5, 2, 1), (6, 1, 3), (3, 0, 3)]


def table(graph):
    return {(str(t.source), str(t.target)): t.probability for t in graph.transitions()}


def test_three_pairs():
    graph = memory.graph(3)
    labels = ["6:0", "6:2", "6:4x", "4:0", "4:1", "4:2", "4:3x", "2:0", "2:1"]
    assert [position.label for position in graph.positions()] == labels
    assert graph.path_count == 7
    rows = {key: str(chance) for key, chance in table(graph).items()}
    assert {k: v for k, v in rows.items() if k[0] in ("6:2", "4:1", "4:2")} == {
        ("6:2", "4:1"): "1/2",
        ("6:2", "4:2"): "1/6",
        ("6:2", "6:4x"): "1/3",
        ("4:1", "2:0"): "1/3",
        ("4:1", "2:1"): "1/3",
        ("4:1", "4:3x"): "1/3",
        ("4:2", "2:1"): "1",
    }


@pytest.mark.parametrize(("pairs", "known", "known_pairs"), POSITIONS)
def test_table_and_paths_agree_with_playing_every_deal(pairs, known, known_pairs):
    games = every_game(pairs, known, known_pairs)
    graph = memory.graph(pairs, known, known_pairs=known_pairs)
    visits = Counter(label for labels, _ in games for label in labels)
    moves = Counter(move for labels, _ in games for move in pairwise(labels))
    assert table(graph) == {move: Fraction(n, visits[move[0]]) for move, n in moves.items()}
    paths = {(tuple(map(str, p.positions)), p.turns): p.probability for p in graph.paths()}
    assert paths == {game: Fraction(n, len(games)) for game, n in Counter(games).items()}
    assert graph.path_count == len(paths)


def test_paths_add_up_to_the_distribution():
    graph, chances = memory.graph(7), Counter()
    paths = list(graph.paths())
    for path in paths:
        chances[path.moves] += path.probability
    assert chances == memory.moves(7).probabilities()
    assert len(paths) == graph.path_count


def test_the_table_is_in_order_and_counts_the_paths_of_36_pairs():
    graph = memory.graph(36)
    ways, chances = Counter({graph.position: 1}), Counter({graph.position: 1})
    for move in graph.transitions():
        ways[move.target] += ways[move.source]
        chances[move.target] += chances[move.source] * move.probability
        assert move.mismatch == (move.event in ("late_match", "no_match"))
    end = memory.Position(0)
    assert (ways[end], chances[end]) == (graph.path_count, 1)
    assert f"{graph.path_count:.1e}" == "1.8e+23"


def test_a_large_game_is_listed_lazily():
    graph = memory.graph(2_000)
    first, second = islice(graph.paths(), 2)
    assert (first.turns, first.moves, second.turns) == (1, 2_000, 2)
    assert repr(first).startswith("<Path 4000:0 3998:0")
    assert next(graph.transitions()).probability == Fraction(1, 3_999)


def test_labels_read_back():
    for position in memory.graph(6, 1, known_pairs=2).positions():
        assert from_label(position.label) == position


@pytest.mark.parametrize("label", ["5:0", "6:4", "6:1x", "6:6x", "0:0", "6", "6:", "6:2y", "6:²"])
def test_bad_labels_are_refused(label):
    with pytest.raises(InputError):
        from_label(label)
