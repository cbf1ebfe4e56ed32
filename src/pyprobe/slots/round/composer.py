"""How a round's win is made of sums and mixtures, whatever form its distributions take."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import comb
from typing import Any, Generic, TypeVar

from pyprobe.exact import Exact
from pyprobe.progress import Progress, portion
from pyprobe.slots.model.rules import Bonus, BonusPrize
from pyprobe.slots.round.bonuses import endings, split_prizes
from pyprobe.slots.round.graph import (
    CappedSpins,
    Edge,
    Node,
    Picks,
    Solved,
    Step,
    explore,
    following,
    successors,
)
from pyprobe.slots.round.lowering import given_any
from pyprobe.slots.round.solver import Solution
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded

Win = TypeVar("Win")
"""The distribution of a win, in a subclass's form."""

Branch = tuple[Fraction, Win, Sequence[tuple[Node, int]]]
"""A chance, what a step pays by itself in that case, and the nodes that follow."""


class Composer(ABC, Generic[Win]):
    def __init__(self, solution: Solution, nothing: Win) -> None:
        self.solution = solution
        self.nothing = nothing
        self.wins: dict[Node, Win] = {}
        self.progress: Progress | None = None
        """For the component in hand."""

    @abstractmethod
    def pay(self, edges: Sequence[Edge]) -> Win:
        """The credits of one of these edges, whose chances add up to 1."""

    @abstractmethod
    def add(self, first: Win, second: Win) -> Win:
        """The sum of two independent wins."""

    @abstractmethod
    def mix(self, options: Iterable[tuple[Fraction, Win]]) -> Win:
        """One of several wins, whose chances add up to 1."""

    @abstractmethod
    def circle(self, steps: Mapping[Node, Step]) -> Mapping[Node, Win]:
        """The nodes of a component that leads back to itself."""

    @abstractmethod
    def capped(self, features: Sequence[CappedSpins]) -> Sequence[Win]:
        """Features that differ only in the spins with which they start."""

    def solved(self, feature: Solved) -> Win:
        raise NotImplementedError

    def whole(self, step: Step, progress: Progress | None = None) -> Win:
        """A step that leads into the graph, with all that comes of it."""
        self.solve(step, progress)
        return self.played(self.cases(step), self.wins)

    def solve(self, step: Step, progress: Progress | None = None) -> None:
        """Find the `wins` of the nodes that a step leads to."""
        graph: Mapping[Node, Any] = self.solution.graph
        needed = explore(successors(step), graph.__getitem__)
        users = Counter(node for form in (step, *needed.values()) for node in successors(form))
        parts = [part for part in self.solution.in_order() if part[0][0] in needed]
        for done, (nodes, is_circle) in enumerate(parts):
            self.progress = portion(progress, done / len(parts), 1 / len(parts))
            if self.progress is not None:
                self.progress(0.0)
            form = graph[nodes[0]]
            if is_circle:
                self.wins |= self.circle({node: graph[node] for node in nodes})
            elif isinstance(form, Step):
                self.wins[nodes[0]] = self.played(self.cases(form), self.wins)
            elif isinstance(form, Picks):
                self.wins[nodes[0]] = self.picks(form)
            elif isinstance(form, Solved):
                self.wins[nodes[0]] = self.solved(form)
            elif nodes[0] not in self.wins:
                alike = {
                    node: other
                    for node, other in needed.items()
                    if isinstance(other, CappedSpins) and other.cases == form.cases
                }
                self.wins |= zip(alike, self.capped(list(alike.values())), strict=True)
            # Thousands of wins would not fit in memory together.
            for child in [child for node in nodes for child in successors(graph[node])]:
                users[child] -= 1
                if not users[child]:
                    del self.wins[child]

    def cases(self, step: Step) -> Iterator[Branch[Win]]:
        groups: dict[Any, list[Any]] = defaultdict(list)
        for edge in step.edges:
            groups[tuple(following(step, edge))].append(edge)
        for nodes, edges in groups.items():
            if len(edges) > 1 and not any(isinstance(edge.chance, Bounded) for edge in edges):
                chance, given = given_any(edges)
                yield chance, self.pay(given), nodes
            else:
                yield from ((e.chance, self.pay([e._replace(chance=1)]), nodes) for e in edges)

    def played(self, cases: Iterable[Branch[Win]], wins: Mapping[Node, Win]) -> Win:
        return self.mix((chance, self.then(own, nodes, wins)) for chance, own, nodes in cases)

    def then(self, win: Win, nodes: Iterable[tuple[Node, int]], wins: Mapping[Node, Win]) -> Win:
        for node, times in nodes:
            win = self.add(win, self.repeat(wins[node], times))
        return win

    def repeat(self, win: Win, times: int) -> Win:
        """The sum of so many independent copies."""
        if times <= 1:
            return win if times else self.nothing
        half = self.repeat(win, times // 2)
        twice = self.add(half, half)
        return self.add(twice, win) if times % 2 else twice

    def picks(self, form: Picks) -> Win:
        return self.mix(self._bonus_endings(form.bonus))

    def _bonus_endings(self, bonus: Bonus) -> Iterable[tuple[Fraction, Win]]:
        plain, stops = split_prizes(bonus)
        ways = endings(bonus)
        stop = self._one_of(stops)
        sample: Callable[[int], Win]
        if bonus.replace:
            sample = partial(self.repeat, self._one_of(plain))
        else:
            sample = self._samples(plain, ways[0].plain, ways[-1].plain).__getitem__
        for picked, stopped, chance in ways:
            yield chance, self.add(sample(picked), stop) if stopped else sample(picked)

    def _one_of(self, prizes: Sequence[BonusPrize]) -> Win:
        if not prizes:
            return self.nothing
        weights: dict[Exact, int] = defaultdict(int)
        for prize in prizes:
            weights[prize.credits] += prize.weight
        return self.pay([Edge(1, Distribution(weights))])

    def _samples(self, prizes: Sequence[BonusPrize], fewest: int, most: int) -> dict[int, Win]:
        """The sum of n prizes picked without replacement, for each n from `fewest` to `most`."""
        samples, seen = {0: self.nothing}, 0
        left = sum(prize.weight for prize in prizes)
        for prize in prizes:
            one, copies = self._one_of([prize]), prize.weight
            left -= copies
            multiples = [self.nothing]
            for _ in range(min(copies, most)):
                multiples.append(self.add(multiples[-1], one))
            samples = {
                picks: self.mix(
                    (
                        Fraction(
                            comb(copies, new) * comb(seen, picks - new), comb(seen + copies, picks)
                        ),
                        self.add(samples[picks - new], multiples[new]),
                    )
                    for new in range(max(0, picks - seen), min(copies, picks) + 1)
                )
                for picks in range(max(0, fewest - left), min(most, seen + copies) + 1)
            }
            seen += copies
        return samples


def reachable_totals(first_awards: Iterable[int], awards: Iterable[int], cap: int) -> list[int]:
    """Every number of spins that a capped feature can have been awarded so far, rising."""
    steps = set(awards) - {0}
    totals = {min(first, cap) for first in first_awards}
    for total in range(min(totals), cap):
        if total in totals:
            totals.update(min(total + step, cap) for step in steps)
    return sorted(totals)
