"""A diagram as DOT or Mermaid text. No label holds a user's text, so none needs escaping."""

import re

from pyprobe.reports.memory.diagram import KEY, Diagram

_BLANK = "____"


def dot(diagram: Diagram) -> str:
    caption = "\\n".join(filter(None, [diagram.title, diagram.totals, KEY]))
    lines = ["rankdir=LR;", f'label="{caption}";', "node [shape=box, style=rounded];"]
    for index, node in enumerate(diagram.nodes):
        lines.append(f'n{index} [label="{node.label}"];')
        if node.ending:
            lines.append(f'e{index} [label="{node.ending}", shape=plaintext];')
            lines.append(f"n{index} -> e{index} [style=dotted, arrowhead=none];")
    for edge in diagram.edges:
        style = ", style=dashed" if edge.mismatch else ""
        lines.append(f'n{edge.source} -> n{edge.target} [label="{edge.label or _BLANK}"{style}];')
    return "digraph memory {\n" + _indented(lines) + "}\n"


def mermaid(diagram: Diagram) -> str:
    lines = [f"%% {diagram.title}", f"%% {KEY}"]
    for index, node in enumerate(diagram.nodes):
        lines.append(f'n{index}("{node.label}")')
        if node.ending:
            lines.append(f'n{index} --- e{index}["{node.ending}"]')
    for edge in diagram.edges:
        arrow = "-.->" if edge.mismatch else "-->"
        lines.append(f'n{edge.source} {arrow}|"{edge.label or _BLANK}"| n{edge.target}')
    if diagram.totals:
        lines.append(f'totals["{diagram.totals}"]')
    # Mermaid reads labels as Markdown, where a run of underscores is a rule or an emphasis.
    return "flowchart LR\n" + re.sub("_+", "?", _indented(lines))


def _indented(lines: list[str]) -> str:
    return "".join(f"  {line}\n" for line in lines)
