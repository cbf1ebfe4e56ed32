"""A round as a graph: all that is left of a game's rules once they are lowered.

A node is whatever matters before a spin, under any hashable name. Its form says what can happen
there: the edges of a `Step`, or a closed form that stands for many steps.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import BASE, Award, Awards, Bonus
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded

Node = Hashable
Amount = Exact | Bounded
PartKind = Literal["symbol", "scatter", "bonus", "jackpot", "event"]


class Paid(NamedTuple):
    """The credits that one symbol, scatter, bonus, jackpot or event pays in one mode."""

    mode: str
    kind: PartKind
    name: str
    tag: str = "part"


class Played(NamedTuple):
    """The spins of one variant."""

    mode: str
    variant: int
    tag: str = "played"


class Multiplied(NamedTuple):
    """The spins of one variant that have no held cells, each counted by its whole multiplier.

    It stands for the parts of the symbols and scatters, which are worked out only when asked.
    """

    mode: str
    variant: int
    tag: str = "multiplied"


class Happened(NamedTuple):
    """An event, by its name."""

    mode: str
    event: str
    tag: str = "happened"


class Retriggered(NamedTuple):
    """A spin that adds to the spins of its own feature."""

    mode: str
    tag: str = "retriggered"


class Ended(NamedTuple):
    """A feature that ends with this value of a counter, or (None) with so many held cells."""

    mode: str
    counter: str | None
    value: Exact
    tag: str = "ended"


class Won(NamedTuple):
    """An award. As a mean, the plays of a bonus or the wins of a jackpot."""

    award: Award
    tag: str = "won"


Label = Paid | Played | Multiplied | Won | Happened | Retriggered | Ended
"""What is added up over a round. Their tags keep labels of different kinds unequal."""
Means = Mapping[Label, Amount]
NO_MEANS: Means = MappingProxyType({})


class Pooled(NamedTuple):
    """Credits by their moments. Their table is made only for a round's distribution."""

    mean: Amount
    variance: Amount
    hit_rate: Amount | None = None
    """The chance of more than 0. None leaves it to the table."""
    table: Callable[[], Distribution] | None = None
    """None where there is none. It may raise `LimitError`."""


Credits = Distribution | Pooled
NOTHING = Distribution({0: 1})


class Child(NamedTuple):
    """So many independent plays of a node, with all that follows from each."""

    node: Node
    times: Exact = 1
    award: Award | None = None
    """What was won, if anything was."""
    number: Exact = 1
    """The award's spins, or its times."""


class Edge(NamedTuple):
    """One way for a step to go. Given the edge, its credits and what follows are independent."""

    chance: Amount
    """Above 0."""
    credits: Credits = NOTHING
    """The spin's own, after events and multipliers. Bonuses and jackpots are children."""
    children: tuple[Child, ...] = ()
    next: Node | None = None
    """The feature's next spin. From a paid spin it is the next round, which is no part of this."""
    marks: tuple[Label, ...] = ()
    """What certainly happens on this edge. A mark stands here once, however often it happens."""
    origin: tuple[str, int, Awards] | None = None
    """In a plain mode: that mode, the variant, and the awards that its screen lists."""


class Step(NamedTuple):
    """A spin of a mode, or (None) any other draw. The chances of its edges add up to 1."""

    mode: str | None
    edges: Sequence[Edge]
    means: Means = NO_MEANS
    """What one visit adds to each label on average. A mark that is not here counts as one."""


class Picks(NamedTuple):
    """One play of a bonus, with its prizes already multiplied."""

    bonus: Bonus
    mean: Fraction
    variance: Fraction
    means: Means = NO_MEANS


class CappedSpins(NamedTuple):
    """A feature of like spins that retrigger until `cap` are awarded."""

    mode: str
    spins: int
    cap: int
    cases: tuple[tuple[int, Fraction, Node], ...]
    """Each number of spins that a spin can add, its chance, and the spin in that case."""


class Solved(NamedTuple):
    """A whole feature that a method of its own has solved, with all that it starts."""

    mode: str
    mean: Amount
    variance: Amount
    means: Means
    """Over the whole feature: `Played`, `Paid` or `Multiplied`, `Happened` and `Ended`."""
    hits: Amount | None = None
    """The mean number of its spins that win credits."""
    chance_of: Callable[[Label], Amount | None] = lambda _: None
    """The chance that it sees a mark at least once, where that is known."""
    length: Distribution | None = None
    """Of its spins, where that is known."""
    spins_with: Means = NO_MEANS
    """The mean number of its own spins that see a screen event, or that win an award (`Won`)."""


Form = Step | Picks | CappedSpins | Solved
Graph = Mapping[Node, Form]
"""Every node that can be reached, with the start first."""


def following(step: Step, edge: Edge) -> list[tuple[Node, Exact]]:
    """All that an edge leads to within its round, and how many of each."""
    nodes = [child[:2] for child in edge.children]
    if edge.next is not None and step.mode != BASE:
        nodes.append((edge.next, 1))
    return nodes


def successors(form: Form) -> list[Node]:
    """Every node that a form names, as often as it does."""
    if isinstance(form, Step):
        nodes = [child.node for edge in form.edges for child in edge.children]
        return nodes + [edge.next for edge in form.edges if edge.next is not None]
    return [case[2] for case in form.cases] if isinstance(form, CappedSpins) else []


def explore(starts: Iterable[Node], expand: Callable[[Node], Form]) -> dict[Node, Form]:
    """Expand each node that can be reached, once."""
    graph: dict[Node, Form] = {}
    queue = list(starts)
    for node in queue:
        if node not in graph:
            graph[node] = form = expand(node)
            queue += successors(form)
    return graph


def forms_after(graph: Graph, start: Step) -> list[Form]:
    """A step that leads into the graph, and all that can follow it."""
    return [start, *explore(successors(start), graph.__getitem__).values()]


def once_each(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Remember results by the argument's identity: many nodes share a few chances and tables."""
    known: dict[int, tuple[Any, Any]] = {}

    def remembered(argument: Any) -> Any:
        if (found := known.get(id(argument))) is None:
            found = known[id(argument)] = function(argument), argument
        return found[0]

    return remembered
