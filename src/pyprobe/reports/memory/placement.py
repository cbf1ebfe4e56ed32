"""Where a diagram's arrows end, and where its labels go so that they cover nothing."""

from itertools import product
from typing import NamedTuple

from pyprobe.reports.memory.diagram import Diagram, Edge, Node

Point = tuple[float, float]

_LETTER_WIDTH = 0.088  # Of a digit at 10 points, in inches.
_CLEARANCES = (0.12, 0.035)  # The wanted one, and the least.
_SHARES = sorted((step / 40 for step in range(5, 36)), key=lambda share: abs(share - 0.51))


class Box(NamedTuple):
    x: float
    y: float
    half_width: float
    half_height: float

    def grown(self, margin: float) -> "Box":
        return Box(self.x, self.y, self.half_width + margin, self.half_height + margin)

    def overlaps(self, other: "Box") -> bool:
        return (
            abs(self.x - other.x) < self.half_width + other.half_width
            and abs(self.y - other.y) < self.half_height + other.half_height
        )


class Line(NamedTuple):
    start: Point
    end: Point

    def at(self, share: float) -> Point:
        (x0, y0), (x1, y1) = self
        return x0 + share * (x1 - x0), y0 + share * (y1 - y0)

    def crosses(self, box: Box) -> bool:
        (x0, y0), (x1, y1) = self
        dx, dy = x1 - x0, y1 - y0
        if not box.overlaps(Box(*self.at(0.5), abs(dx) / 2, abs(dy) / 2)):
            return False
        sideways = abs((box.x - x0) * dy - (box.y - y0) * dx)
        return sideways < box.half_width * abs(dy) + box.half_height * abs(dx)


class Placement(NamedTuple):
    nodes: list[Box]
    arrows: list[Line]
    labels: list[Box]


def place(diagram: Diagram) -> Placement:
    nodes = [_node_box(node) for node in diagram.nodes]
    arrows = [_arrow(nodes[edge.source], nodes[edge.target]) for edge in diagram.edges]
    labels: dict[int, Box] = {}
    # Short arrows have the least choice, so they choose first.
    for index in sorted(range(len(arrows)), key=lambda i: _squared_length(arrows[i])):
        others = arrows[:index] + arrows[index + 1 :]
        taken = [*nodes, *labels.values()]
        labels[index] = _label_box(diagram.edges[index], arrows[index], taken, others)
    return Placement(nodes, arrows, [labels[index] for index in range(len(arrows))])


def _node_box(node: Node) -> Box:
    return Box(node.x, node.y, 0.07 + len(node.label) * _LETTER_WIDTH / 2, 0.135)


def _arrow(source: Box, target: Box) -> Line:
    """From edge to edge, along the line between the centres."""
    centres = Line((source.x, source.y), (target.x, target.y))
    dx, dy = abs(target.x - source.x), abs(target.y - source.y)
    start, end = (1 / max(dx / box.half_width, dy / box.half_height) for box in (source, target))
    return Line(centres.at(start), centres.at(1 - end))


def _squared_length(line: Line) -> float:
    (x0, y0), (x1, y1) = line
    return (x1 - x0) ** 2 + (y1 - y0) ** 2


def _label_box(edge: Edge, arrow: Line, boxes: list[Box], lines: list[Line]) -> Box:
    """The free place nearest the middle of the arrow, or else the least crowded."""
    size = (0.02 + len(edge.label) * _LETTER_WIDTH / 2, 0.085) if edge.label else (0.2, 0.125)
    crowding = {}
    for clearance, share in product(_CLEARANCES, _SHARES):
        box = Box(*arrow.at(share), *size)
        room = box.grown(clearance)
        # The arrow's head must stay in sight too.
        covered = sum(map(room.overlaps, [*boxes, Box(*arrow.end, 0.08, 0.08)]))
        crowding[box] = 10 * covered + sum(line.crosses(room) for line in lines)
        if not crowding[box]:
            break
    return min(crowding, key=crowding.__getitem__)
