"""The means, variances and visits of a round's graph.

For an edge, let w be its mean credits plus the means of all that follows it. Then

    mean(node)     = Σ chance · w
    variance(node) = Σ chance · (variance(credits) + w² + Σ variance(child)) − mean(node)²

Both are linear systems with one matrix, and its transpose gives the mean visits to each node.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeVar

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.round.amounts import table_of
from pyprobe.slots.round.arithmetic import FRACTIONS, Arithmetic, Number, balls, long_fractions
from pyprobe.slots.round.graph import (
    NOTHING,
    Amount,
    CappedSpins,
    Edge,
    Form,
    Graph,
    Label,
    Node,
    Played,
    Pooled,
    Solved,
    Step,
    following,
    once_each,
)
from pyprobe.slots.round.lengths import Length, is_long, length_key, lengths_of
from pyprobe.slots.round.linear import EndlessError, LinearSystem, Row
from pyprobe.slots.round.long_run import PaidChain
from pyprobe.slots.round.ranges import product
from pyprobe.stats.components import Component, components
from pyprobe.stats.uncertain import Bounded

Figure = Fraction | Bounded
K = TypeVar("K")

MAX_EXACT_STATES = 5000
MAX_EXACT_CUTS = 400
"""The unknowns of one dense system. Its time in fractions grows with their fourth power."""
_FEW_NODES = 60


class Moments(NamedTuple):
    mean: Figure
    variance: Figure


class Solution:
    """A solved graph, whose first node starts a round. Refuses features that do not end."""

    def __init__(self, graph: Graph, progress: Progress | None = None) -> None:
        self.graph = graph
        self.table_of = once_each(table_of)
        self._nodes = list(graph)
        self._places = places = {node: place for place, node in enumerate(graph)}
        self._forms = forms = list(graph.values())
        self._onward = [self._onward_of(form) for form in forms]
        order = components([[at for edge in edges for at, _ in edge] for edges in self._onward])
        self._chain = PaidChain.of(graph, places)
        self._arithmetic = arithmetic = _arithmetic_for(forms, order, self._chain)
        self._number = (
            arithmetic.number if arithmetic is FRACTIONS else once_each(arithmetic.number)
        )
        self._lengths = lengths_of(forms, arithmetic, progress)
        rows = list(map(self._rates, forms, self._onward))
        try:
            self._system = LinearSystem(rows, order, arithmetic)
        except EndlessError as error:
            raise self._endless(error, order) from None

    @cached_property
    def round_mean(self) -> Figure:
        return self._arithmetic.amount(self._weighted(self._means))

    @cached_property
    def round_variance(self) -> Figure:
        """The limit of the variance of n rounds ÷ n."""
        if self._chain is None:
            return self.variance(self._nodes[0])
        mean = self._weighted(self._means)
        squares = [v + m * m for v, m in zip(self._variances, self._means, strict=True)]
        variance = self._weighted(squares) - mean * mean
        variance += self._chain.covariances(self._means, self._edge_means)
        return _not_negative(self._arithmetic.amount(variance))

    @cached_property
    def paid_spins(self) -> dict[Node, Figure]:
        """The nodes at which a round starts, with their shares of the long run."""
        return {self._nodes[at]: self._arithmetic.amount(n) for at, n in self._starts.items()}

    @cached_property
    def paid(self) -> Step:
        """The paid spin of the long run, as one step that leads into the graph."""
        edges = []
        for node, share in self.paid_spins.items():
            step = self.graph[node]
            assert isinstance(step, Step)
            if self._chain is None:
                return step
            edges += [e._replace(chance=product(e.chance, share), next=None) for e in step.edges]
        return Step(BASE, edges)

    def mean(self, node: Node) -> Figure:
        return self._arithmetic.amount(self._means[self._places[node]])

    def variance(self, node: Node) -> Figure:
        return _not_negative(self._arithmetic.amount(self._variances[self._places[node]]))

    def moments(self, step: Step) -> Moments:
        """Of a step that is not in the graph, but leads into it."""
        onward = self._onward_of(step)
        mean, variance = self._own_mean(step), self._second_moment(step, onward)
        for place, rate in self._rates(step, onward).items():
            mean += rate * self._means[place]
            variance += rate * self._variances[place]
        amount = self._arithmetic.amount
        return Moments(amount(mean), _not_negative(amount(variance - mean * mean)))

    @cached_property
    def totals(self) -> dict[Label, Figure]:
        """The mean of each label over a round."""
        return self.add_up(_label_means)

    def add_up(self, own: Callable[[Form], Iterable[tuple[K, Amount]]]) -> dict[K, Figure]:
        """The means over a round of whatever `own` says that one visit adds."""
        sums: dict[K, Number] = defaultdict(int)
        for form, visits in zip(self._forms, self._visits, strict=True):
            for key, amount in own(form):
                sums[key] += visits * self._number(amount)
        return {key: self._arithmetic.amount(total) for key, total in sums.items()}

    def in_order(self) -> Iterator[tuple[list[Node], bool]]:
        """Each component after all that it leads to, and whether it has a circle."""
        for component in self._system.order:
            places = component.nodes
            first = places[0]
            circle = len(places) > 1 or any(at == first for e in self._onward[first] for at, _ in e)
            yield [self._nodes[place] for place in places[::-1]], circle

    def around(self, own: Mapping[Node, float]) -> dict[Node, float]:
        """For the nodes of one component, the mean sum of `own` until it is left, rounded up."""
        given: list[Number] = [0] * len(self._nodes)
        for node, value in own.items():
            given[self._places[node]] = self._arithmetic.number(Fraction(value))
        found: list[Number] = [0] * len(given)
        first = self._places[next(iter(own))]
        component = next(part for part in self._system.order if first in part.nodes)
        self._system.solve_component(component, given, found)
        sums = {node: self._arithmetic.amount(found[self._places[node]]) for node in own}
        return {node: n.high if isinstance(n, Bounded) else float(n) for node, n in sums.items()}

    def mean_length(self, feature: CappedSpins) -> Figure:
        return self._arithmetic.amount(self._length(feature).mean)

    def mean_credits(self, step: Step) -> Figure:
        """The mean alone of `moments`."""
        return self._arithmetic.amount(self._own_mean(step) + self._after(step, self._means))

    def mean_spins(self, step: Step) -> Figure:
        """The spins that follow a step which leads into the graph, on average."""
        return self._arithmetic.amount(self._after(step, self._spins))

    def with_credits(self, change: Callable[[Form], Form]) -> Solution:
        """The solution after a change to each form that alters only what it pays.

        It serves distributions, for which the long fractions of a cap are not worth their time.
        """
        other = copy(self)
        for name in ("_means", "_variances", "round_mean", "round_variance", "paid"):
            vars(other).pop(name, None)
        other._forms = list(map(change, self._forms))
        other.graph = dict(zip(self._nodes, other._forms, strict=True))
        other._onward = list(map(self._onward_of, other._forms))
        if self._arithmetic.exact and any(is_long(*key) for key in self._lengths):
            other._round_off(self)
        return other

    def _round_off(self, exact: Solution) -> None:
        self._arithmetic, self._number = balls(), once_each(balls().number)
        self._lengths = {
            key: {first: length.converted(balls().number) for first, length in lengths.items()}
            for key, lengths in exact._lengths.items()
        }
        rows = list(map(self._rates, exact._forms, exact._onward))
        self._system = LinearSystem(rows, exact._system.order, self._arithmetic)
        self._chain = copy(self._chain)
        for name in ("_starts", "_visits", "_spins", "totals", "paid_spins"):
            vars(self).pop(name, None)

    def _onward_of(self, form: Form) -> list[list[tuple[int, Number]]]:
        """For each edge or case, the places of the nodes that follow, and how many of each."""
        places = self._places
        if isinstance(form, Step):
            return [[(places[n], t) for n, t in following(form, edge)] for edge in form.edges]
        if isinstance(form, CappedSpins):
            return [[(places[node], 1)] for _, _, node in form.cases]
        return []

    def _rates(self, form: Form, onward: list[list[tuple[int, Number]]]) -> Row:
        number = self._number
        if isinstance(form, CappedSpins):
            # Wald's identity: each case comes with its chance on each spin that is played.
            length = self._length(form).mean
            return {self._places[node]: number(chance) * length for _, chance, node in form.cases}
        row: Row = {}
        if isinstance(form, Step):
            for edge, children in zip(form.edges, onward, strict=True):
                for place, times in children:
                    rate = number(edge.chance)
                    rate = rate if times == 1 else rate * number(times)
                    row[place] = row[place] + rate if place in row else rate
        return row

    def _after(self, step: Step, values: Sequence[Number]) -> Number:
        """The mean sum of a value of each node, over those that follow a step at once."""
        rates = self._rates(step, self._onward_of(step)).items()
        return sum(rate * values[place] for place, rate in rates)

    def _length(self, feature: CappedSpins) -> Length:
        return self._lengths[length_key(feature)][feature.spins]

    @cached_property
    def _starts(self) -> Row:
        return {0: 1} if self._chain is None else self._chain.shares(self._arithmetic)

    def _weighted(self, values: Sequence[Number]) -> Number:
        if self._chain is None:
            return values[0]
        return sum(share * values[place] for place, share in self._starts.items())

    @cached_property
    def _visits(self) -> list[Number]:
        starts = [self._starts.get(place, 0) for place in range(len(self._nodes))]
        return self._system.transposed().solve(starts)

    @cached_property
    def _spins(self) -> list[Number]:
        return self._system.solve(
            [
                sum(
                    self._number(mean)
                    for label, mean in form.means.items()
                    if isinstance(label, Played)
                )
                if isinstance(form, Solved)
                else int(isinstance(form, Step) and form.mode is not None)
                for form in self._forms
            ]
        )

    @cached_property
    def _means(self) -> list[Number]:
        return self._system.solve(list(map(self._own_mean, self._forms)))

    @cached_property
    def _variances(self) -> list[Number]:
        return self._system.solve(
            list(map(self._own_variance, self._forms, self._onward, self._means))
        )

    def _own_mean(self, form: Form) -> Number:
        number = self._number
        if isinstance(form, Step):
            paying = (edge for edge in form.edges if edge.credits is not NOTHING)
            return self._arithmetic.dot((number(e.chance), number(e.credits.mean)) for e in paying)
        return 0 if isinstance(form, CappedSpins) else number(form.mean)

    def _own_variance(
        self, form: Form, onward: list[list[tuple[int, Number]]], mean: Number
    ) -> Number:
        """A node's variance, less that of its children."""
        if isinstance(form, Step) and len(form.edges) == 1:
            return self._number(form.edges[0].credits.variance)
        if isinstance(form, Step):
            return self._second_moment(form, onward) - mean * mean
        if not isinstance(form, CappedSpins):
            return self._number(form.variance)
        # The win is a spin's mean × T plus a martingale stopped at T, so Wald's identities leave
        # only their covariance.
        length = self._length(form)
        cases = [(k, self._number(p), self._means[self._places[node]]) for k, p, node in form.cases]
        one = sum(p * worth for _, p, worth in cases)
        spread = sum(p * (worth - one) * (worth - one) for _, p, worth in cases)
        covariance = sum(p * (one - worth) * length.shortfalls.get(k, 0) for k, p, worth in cases)
        return (
            spread * length.mean
            + 2 * one * covariance
            + one * one * (length.second_moment - length.mean * length.mean)
        )

    def _second_moment(self, step: Step, onward: list[list[tuple[int, Number]]]) -> Number:
        """With all that follows taken at its mean."""
        number = self._number
        terms: list[tuple[Number, ...]] = []
        for edge, worth in zip(step.edges, self._worths(step.edges, onward), strict=True):
            chance = number(edge.chance)
            terms += (chance, number(edge.credits.variance)), (chance, worth, worth)
        return self._arithmetic.dot(terms)

    def _edge_means(self, place: int) -> Iterator[Number]:
        step = self._forms[place]
        assert isinstance(step, Step)
        return self._worths(step.edges, self._onward[place])

    def _worths(
        self, edges: Sequence[Edge], onward: list[list[tuple[int, Number]]]
    ) -> Iterator[Number]:
        number, means = self._number, self._means
        for edge, children in zip(edges, onward, strict=True):
            worth = number(edge.credits.mean)
            for place, times in children:
                worth += means[place] if times == 1 else means[place] * number(times)
            yield worth

    def _endless(self, error: EndlessError, order: list[Component]) -> InputError:
        component = next(part.nodes for part in order if error.node in part.nodes)
        steps = [self._forms[place] for place in (error.node, *component)]
        step = next(form for form in steps if isinstance(form, Step) and form.mode is not None)
        start = f"modes.{step.mode}: the mean number of free spins is not finite: "
        if any(edge.next is not None for edge in step.edges):
            return InputError(
                f"{start}a feature can come to a state from which its spins never run out. "
                "Let `left` reach 0, or set max_spins"
            )
        how = (
            "" if error.direct and error.rate is not None else ", directly or through other modes,"
        )
        size = "1 or"
        if error.rate is not None:
            rate = self._arithmetic.amount(error.rate)
            huge = isinstance(rate, Fraction) and rate >= 10**300
            size = shown(rate) if huge else f"{float(rate):.6g}"
        return InputError(
            f"{start}each spin of this mode awards{how} {size} more on average, and that must be "
            "below 1. Award fewer spins, or set max_spins or retrigger = false"
        )


def _arithmetic_for(
    forms: Sequence[Form], order: list[Component], chain: PaidChain | None
) -> Arithmetic:
    cuts = max(len(component.cuts) for component in [*order, *(chain.order if chain else ())])
    edges = [edge for form in forms if isinstance(form, Step) for edge in form.edges]
    given = [edge.chance for edge in edges]
    for pooled in (*forms, *(edge.credits for edge in edges)):
        if isinstance(pooled, Solved | Pooled):
            given += pooled.mean, pooled.variance
    for form in forms:
        if not isinstance(form, CappedSpins):
            given += form.means.values()
    if (
        cuts > MAX_EXACT_CUTS
        or Bounded in map(type, given)
        or sum(map(_is_state, forms)) > MAX_EXACT_STATES
    ):
        return balls()
    capped = (form for form in forms if isinstance(form, CappedSpins))
    if cuts > 1 or len(forms) > _FEW_NODES or any(is_long(*length_key(form)) for form in capped):
        return long_fractions()
    return FRACTIONS


def _is_state(form: Form) -> bool:
    spin = isinstance(form, Step) and form.mode is not None
    return spin and any(edge.next is not None for edge in form.edges)  # type: ignore[union-attr]


def _label_means(form: Form) -> Iterator[tuple[Label, Amount]]:
    if not isinstance(form, CappedSpins):
        yield from form.means.items()
    if isinstance(form, Step):
        for edge in form.edges:
            yield from ((mark, edge.chance) for mark in edge.marks if mark not in form.means)


def _not_negative(figure: Figure) -> Figure:
    if isinstance(figure, Bounded):
        return Bounded(max(0.0, figure.value), figure.error, low=0.0)
    return figure
