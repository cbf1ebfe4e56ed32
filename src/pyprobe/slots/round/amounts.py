"""The amounts that a round can pay, and the grid that holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, gcd
from typing import Any

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, common_unit
from pyprobe.slots.round.bonuses import bonus_moments
from pyprobe.slots.round.graph import (
    NOTHING,
    Amount,
    Credits,
    Edge,
    Form,
    Graph,
    Picks,
    Pooled,
    Step,
    Won,
    once_each,
)
from pyprobe.stats.distribution import (
    Distribution,
    as_terms,
    common_denominator,
    from_sorted,
    pooled,
)

BAND_EDGES = (1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 2500, 5000)
"""Of the bands in which results sort wins, in bets."""


class NoTableError(LimitError):
    """A figure needs the chance of every win, and the graph holds only moments."""


def table_of(credits: Credits) -> Distribution:
    if isinstance(credits, Distribution):
        return credits
    if credits.table is None:
        raise NoTableError(
            "a spin of this game has only a mean and a variance, and no table of wins"
        )
    return credits.table()


def hit_rate(credits: Credits) -> Amount:
    """The chance of more than 0."""
    if isinstance(credits, Pooled) and credits.hit_rate is not None:
        return credits.hit_rate
    table = table_of(credits)
    misses = 0 if as_terms(table).outcomes[0] else table.weights[0]
    return Fraction(table.total - misses, table.total)


def unit_of(forms: Iterable[Form]) -> Exact:
    tables: dict[int, Distribution] = {}
    amounts: list[Exact] = []
    for form in forms:
        if isinstance(form, Step):
            tables |= {id(edge.credits): table_of(edge.credits) for edge in form.edges}
        elif isinstance(form, Picks):
            amounts += [prize.credits for prize in form.bonus.prizes]
    for table in tables.values():
        amounts.append(Fraction(gcd(*as_terms(table).outcomes), common_denominator(table)))
    return common_unit(amounts)


def grid_steps(credits: Distribution, unit: Exact, round_up: bool = False) -> Sequence[int]:
    """Each outcome in whole units."""
    numerators = as_terms(credits).outcomes
    times, bottom = (Fraction(1, common_denominator(credits)) / unit).as_integer_ratio()
    if times == bottom:
        return numerators
    plus = (bottom - 1) * round_up
    return [(x * times + plus) // bottom for x in numerators]


def on_grid(credits: Distribution, unit: Exact, round_up: bool) -> Distribution:
    """The credits rounded to multiples of the unit."""
    weights: dict[int, int] = {}
    for step, weight in zip(grid_steps(credits, unit, round_up), credits.weights, strict=True):
        weights[step] = weights.get(step, 0) + weight
    return from_sorted(weights, weights.values()) * unit


def rounding(unit: Exact, round_up: bool) -> Callable[[Any], Any]:
    """A function that rounds all the amounts of a form one way."""
    to_whole = ceil if round_up else floor
    table = once_each(lambda credits: on_grid(credits, unit, round_up))

    def rounded(form: Form) -> Form:
        if isinstance(form, Step):
            return form._replace(edges=[e._replace(credits=table(e.credits)) for e in form.edges])
        if not isinstance(form, Picks):
            return form
        prizes = (
            prize._replace(credits=to_whole(Fraction(prize.credits, unit)) * unit)
            for prize in form.bonus.prizes
        )
        bonus = replace(form.bonus, prizes=tuple(prizes))
        return Picks(bonus, *bonus_moments(bonus))

    return rounded


def tabling(graph: Graph, table: Callable[[Credits], Distribution]) -> Callable[[Any], Any]:
    """A function that gives each edge of a form its table of credits, with its jackpots in it.

    A round whose only award is a jackpot then keeps its exact amount.
    """

    def with_jackpots(edge: Edge) -> Edge:
        credits, children = table(edge.credits), []
        for child in edge.children:
            if child.award is not None and child.award.kind == "jackpot":
                credits += child.times * graph[child.node].edges[0].credits.mean  # type: ignore[union-attr,operator]
            else:
                children.append(child)
        return edge._replace(credits=credits, children=tuple(children))

    def tabled(form: Form) -> Form:
        if not isinstance(form, Step):
            return form
        if form.mode is None and any(isinstance(label, Won) for label in form.means):
            return Step(None, [Edge(1, NOTHING)])
        return form._replace(edges=list(map(with_jackpots, form.edges)))

    return tabled


def mixture(options: Sequence[tuple[Any, Distribution]]) -> Distribution:
    """One of several distributions, by their exact chances."""
    shares = [Fraction(chance, credits.total) for chance, credits in options]
    unit = common_unit(shares)
    return pooled(
        [(credits, share // unit) for (_, credits), share in zip(options, shares, strict=True)]
    )


def direct_pay(edges: Sequence[Edge]) -> Distribution:
    """The credits of one of these edges, without what follows it."""
    return mixture([(edge.chance, table_of(edge.credits)) for edge in edges])
