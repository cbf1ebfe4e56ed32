"""The most that a round can pay."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Bonus
from pyprobe.slots.round.amounts import NoTableError
from pyprobe.slots.round.bonuses import split_prizes
from pyprobe.slots.round.graph import (
    CappedSpins,
    Form,
    Node,
    Picks,
    Step,
    explore,
    following,
    successors,
)
from pyprobe.slots.round.solver import Solution

Most = Exact | float
"""Infinite where there is no bound."""


def most_credits(solution: Solution, start: Step) -> Most:
    """Of a step that leads into the graph, with all that follows it."""
    graph: Mapping[Node, Any] = solution.graph
    needed = explore(successors(start), graph.__getitem__)
    most: dict[Node, Most] = {}

    def of_form(form: Form) -> Most:
        if isinstance(form, Step):
            return max(  # type: ignore[no-any-return]
                solution.table_of(edge.credits).maximum
                + sum(times * most[node] for node, times in following(form, edge))
                for edge in form.edges
            )
        if isinstance(form, Picks):
            return _most_picked(form.bonus)
        if isinstance(form, CappedSpins):
            return _most_capped(form, {added: most[node] for added, _, node in form.cases})
        raise NoTableError(f"modes.{form.mode} has too many states to find its largest win")

    for nodes, is_circle in solution.in_order():
        if nodes[0] not in needed:
            continue
        if not is_circle:
            most[nodes[0]] = of_form(graph[nodes[0]])
            continue
        most |= dict.fromkeys(nodes, 0)
        inside = set(nodes)
        pays_on_the_way = any(
            edge.credits.mean != 0 and any(node in inside for node, _ in following(step, edge))
            for step in map(graph.__getitem__, nodes)
            for edge in step.edges
        )
        # What still grows after a pass for each node grows for ever.
        for _ in range(0 if pays_on_the_way else len(nodes) + 1):
            earlier = [most[node] for node in nodes]
            most.update((node, of_form(graph[node])) for node in nodes)
            if earlier == [most[node] for node in nodes]:
                break
        else:
            return inf
    return of_form(start)


def _most_picked(bonus: Bonus) -> Exact:
    plain, stops = split_prizes(bonus)
    copies = [
        prize.credits
        for prize in plain
        for _ in range(bonus.count if bonus.replace else min(prize.weight, bonus.count))
    ]
    best = sorted(copies, reverse=True)[: bonus.count]
    stopped = (sum(best[: bonus.count - 1]) + prize.credits for prize in stops)
    return max([sum(best), *stopped])


def _most_capped(feature: CappedSpins, most: Mapping[int, Most]) -> Most:
    """Every spin up to the cap pays the best case, but for those that must retrigger."""
    best = max(most.values())
    if best == inf:
        return inf
    # The least that is given up to add so many spins.
    losses: list[Most] = [0]
    for spins in range(1, feature.cap - feature.spins + 1):
        losses.append(min(best - n + losses[max(0, spins - k)] for k, n in most.items() if k))
    return feature.cap * best - losses[-1]
