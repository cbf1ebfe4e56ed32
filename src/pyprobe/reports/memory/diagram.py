"""The tree and the graph as nodes and edges with places, apart from any file format."""

from fractions import Fraction
from itertools import count
from typing import NamedTuple

from pyprobe.errors import LimitError
from pyprobe.memory.position import Position, check_size
from pyprobe.memory.states import (
    Path,
    Transition,
    count_paths,
    transitions_from,
    walk_transitions,
)
from pyprobe.reports.memory.wording import chance, chance_over, position_title
from pyprobe.reports.numbers import counted
from pyprobe.stats.distribution import Distribution

MAX_DRAWN_PAIRS, MAX_DRAWN_PATHS = 8, 150
MAX_WRITTEN_PAIRS, MAX_WRITTEN_PATHS = 50, 5_000

KEY = "cards left:cards seen; x: a pair is among the seen; dashed: a mismatch, which ends the turn"

_BLANK = "________"

# Places are in inches, with y growing downwards.
_TREE_COLUMN, _TREE_ROW, _BLANK_TREE_ROW = 1.5, 0.46, 0.62
_GRAPH_COLUMN, _GRAPH_ROW = 3.05, 1.6
# A mismatch goes two rows down, so odd rows stand aside to let it pass.
_ODD_ROW_SHIFT = 0.7
# Where a position with a known pair lies, from the one that it follows, in even and odd rows.
_KNOWN_PAIR_SHIFTS = ((1.7, 0.35), (1.1, 0.4))


class Node(NamedTuple):
    label: str
    x: float
    y: float
    ending: str = ""
    """What is written after the last node of a path."""


class Edge(NamedTuple):
    source: int
    target: int
    label: str
    """Empty on a worksheet."""
    mismatch: bool


class Diagram(NamedTuple):
    title: str
    nodes: list[Node]
    edges: list[Edge]
    totals: str = ""


def check_fits(start: Position, tree: bool, drawn: bool) -> None:
    medium = "a picture" if drawn else "DOT or Mermaid text"
    check_size(start, MAX_DRAWN_PAIRS if drawn else MAX_WRITTEN_PAIRS, medium)
    limit = MAX_DRAWN_PATHS if drawn else MAX_WRITTEN_PATHS
    if tree and (paths := count_paths(start)) > limit:
        raise LimitError(
            f"the tree has {paths:,} paths, past the limit of {limit:,} for {medium}; "
            "the graph shows the same game in less room"
        )


def tree_diagram(start: Position, blank: bool) -> Diagram:
    """A row for each path, and a column for each move."""
    nodes: list[Node] = []
    edges: list[Edge] = []
    rows = count(step=_BLANK_TREE_ROW if blank else _TREE_ROW)

    def grow(path: Path) -> int:
        index, position = len(nodes), path.positions[-1]
        nodes.append(Node(position.label, path.moves * _TREE_COLUMN, 0))
        heights = []
        for move in transitions_from(position):
            child = grow(Path((*path.positions, move.target), path.probability * move.probability))
            edges.append(_edge(index, child, move, blank))
            heights.append(nodes[child].y)
        if heights:
            nodes[index] = nodes[index]._replace(y=(heights[0] + heights[-1]) / 2)
        else:
            ending = f"turns: ____  chance: {_BLANK}" if blank else _ending(path)
            nodes[index] = nodes[index]._replace(y=next(rows), ending=ending)
        return index

    grow(Path((start,), Fraction(1)))
    edges.sort(key=lambda edge: edge.target)
    return Diagram(f"{position_title(start)}: every path", nodes, edges)


def graph_diagram(start: Position, turns: Distribution, blank: bool) -> Diagram:
    """A column for each number of cards left, and a row for each number of known singles."""
    indices = {start: 0}
    edges = []
    for move in walk_transitions(start):
        target = indices.setdefault(move.target, len(indices))
        edges.append(_edge(indices[move.source], target, move, blank))
    nodes = []
    for position in indices:
        right, down = _KNOWN_PAIR_SHIFTS[position.known % 2] if position.known_pairs else (0, 0)
        x = (start.pairs - position.pairs) * _GRAPH_COLUMN + position.known % 2 * _ODD_ROW_SHIFT
        nodes.append(Node(position.label, x + right, position.known * _GRAPH_ROW + down))
    totals = ",   ".join(
        f"{counted(int(length), 'turn')}: {_BLANK if blank else chance_over(share, turns.total)}"
        for length, share in turns.probabilities().items()
    )
    return Diagram(f"{position_title(start)}: every position", nodes, edges, f"Chance of {totals}")


def _edge(source: int, target: int, move: Transition, blank: bool) -> Edge:
    return Edge(source, target, "" if blank else str(move.probability), move.mismatch)


def _ending(path: Path) -> str:
    return f"{counted(path.turns, 'turn')}, chance {chance(path.probability)}"
