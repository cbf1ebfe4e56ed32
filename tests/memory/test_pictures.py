import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pyprobe import InputError, LimitError, memory
from pyprobe.reports.memory.diagram import graph_diagram, tree_diagram
from pyprobe.reports.memory.placement import Box, Line, place


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_a_line_crosses_only_the_boxes_on_it():
    line = Line((0, 0), (2, 2))
    assert line.crosses(Box(1, 1.15, 0.1, 0.1))
    assert not line.crosses(Box(1, 1.25, 0.1, 0.1))
    assert not line.crosses(Box(3, 3, 0.1, 0.1))


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize("tree", [False, True])
@pytest.mark.parametrize("position", [(3,), (4,), (4, 1), (4, 2, 1), (5, 0, 2)], ids=str)
def test_no_box_or_arrow_covers_another_box(position, tree, blank):
    start = memory.Position(*position)
    diagram = tree_diagram(start, blank) if tree else graph_diagram(start, memory.turns(3), blank)
    nodes, arrows, labels = place(diagram)
    assert not any(a.overlaps(b) for a, b in combinations(nodes + labels, 2))
    for index, (edge, arrow) in enumerate(zip(diagram.edges, arrows, strict=True)):
        crossed = {i for i, box in enumerate(nodes) if arrow.crosses(box)}
        assert crossed <= {edge.source, edge.target}
        assert [i for i, box in enumerate(labels) if arrow.crosses(box)] == [index]


@pytest.mark.parametrize(
    ("pairs", "tree", "blank"),
    [(4, False, False), (4, True, False), (3, True, True), (1, False, True)],
)
def test_drawn_text_neither_overlaps_nor_leaves_the_page(pairs, tree, blank):
    figure = memory.graph(pairs).plot(tree=tree, blank=blank)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_the_tree_has_each_chance_and_ending():
    written = texts(memory.graph(3).plot(tree=True))
    assert written.count("0:0") == 7
    assert {"1/5", "4/5", "1/2", "1/6", "1 turn, chance 1/15", "3 turns, chance 4/15"} <= {*written}


@pytest.mark.parametrize("tree", [False, True])
def test_a_worksheet_gives_no_chance_away(tree):
    graph = memory.graph(3)
    for blank in (False, True):
        options = {"tree": tree, "blank": blank}
        picture = " ".join(texts(graph.plot(**options)))
        for text in (picture, graph.to_dot(**options), graph.to_mermaid(**options)):
            assert "6:4x" in text
            assert ("/" in text) != blank


def test_dot_and_mermaid_hold_the_transition_table():
    graph = memory.graph(4)
    table = {(str(t.source), str(t.target), str(t.probability)) for t in graph.transitions()}
    dot, mermaid = graph.to_dot(), graph.to_mermaid()
    names = dict(re.findall(r'^  (n\d+) \[label="(.*?)"', dot, re.MULTILINE))
    edges = re.findall(r'(n\d+) -> (n\d+) \[label="(.*?)"', dot)
    assert {(names[a], names[b], chance) for a, b, chance in edges} == table
    names = dict(re.findall(r'(n\d+)\("(.*?)"\)', mermaid))
    edges = re.findall(r'(n\d+) -\.?->\|"(.*?)"\| (n\d+)', mermaid)
    assert {(names[a], names[b], chance) for a, chance, b in edges} == table


def test_each_format_is_written(tmp_path):
    for name in ("a.png", "a.svg", "a.pdf"):
        memory.graph(2).plot(tmp_path / name)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


def test_too_large_a_picture_is_refused():
    with pytest.raises(LimitError, match="paths, past the limit of 150"):
        memory.graph(6).plot(tree=True)
    with pytest.raises(LimitError, match="8 for a picture"):
        memory.graph(9).plot()
    with pytest.raises(LimitError, match="limit of 5,000"):
        memory.graph(36).to_dot(tree=True)


def test_the_chart_shows_the_distribution_beside_a_simulation():
    result, run = memory.analyze(3), memory.simulate(3, rounds=50, seed=1)
    axes = result.plot(unit="moves", simulation=run, observed=[4, 4, 5, 4]).axes[0]
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([1 / 15, 8 / 15, 6 / 15])
    simulated, observed = axes.lines
    assert list(simulated.get_xdata()) == list(run.moves.outcomes)
    assert {x: y for x, y in observed.get_xydata() if y} == {4: 0.75, 5: 0.25}
    with pytest.raises(InputError, match="unit"):
        result.plot(unit="pairs")
