"""The moments of a spin that has too many different wins for a table of them.

Where the rows of its pay table do not compete, its credits are the sum of what each row pays. Then
E[X²] = Σ E[(Xᵢ + Xⱼ)²] − (n − 2)·Σ E[Xᵢ²], and a spin that pays two rows has few different wins.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NoReturn

from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import NO_PRIZE, Awards, Prize, PrizeTable, Spin
from pyprobe.slots.round.amounts import NoTableError, hit_rate
from pyprobe.slots.round.graph import Pooled
from pyprobe.slots.round.lowering import Outcomes
from pyprobe.slots.spin.counts import SpinCounts


def rows_add_up(spin: Spin) -> bool:
    if spin.cascade is not None or any(p.awards for table in spin.pays.values() for p in table):
        return False
    competing = spin.patterns or spin.wilds or spin.groups or has(spin, Effect.ALIASES)
    return spin.wins != "lines" or (spin.direction in ("left", "right", "both") and not competing)


def pairwise_outcomes(spin: Spin, count: Callable[[Spin], SpinCounts], reason: str) -> Outcomes:
    """`reason` is the error for a figure that needs the table."""
    # The wilds' own rows compete with one another, and None stands for the scatters.
    groups: list[set[str | None]] = [{name} for name in spin.pays if name not in spin.wilds]
    groups += [{name for name in spin.pays if name in spin.wilds} | {None}]
    means: dict[Awards, Fraction] = defaultdict(Fraction)
    squares: dict[Awards, Fraction] = defaultdict(Fraction)
    for group in groups:
        for awards, won in count(_paying(spin, group)).joint.items():
            means[awards] += won.mean
            squares[awards] -= (len(groups) - 2) * (won.variance + won.mean**2)
    for first, second in combinations(groups, 2):
        for awards, won in count(_paying(spin, first | second)).joint.items():
            squares[awards] += won.variance + won.mean**2

    def no_table() -> NoReturn:
        raise NoTableError(reason)

    hits = count(_paying_one(spin))
    return [
        (
            Fraction(won.total, hits.total),
            Pooled(means[awards], squares[awards] - means[awards] ** 2, hit_rate(won), no_table),
            awards,
        )
        for awards, won in hits.joint.items()
    ]


def pays_of(spin: Spin, rows: Collection[str | None]) -> dict[str, PrizeTable]:
    """Other wilds keep an empty row, since wilds that have one cannot win for a symbol alone."""
    return {
        name: table if name in rows else (NO_PRIZE,) * len(table)
        for name, table in spin.pays.items()
        if name in rows or name in spin.wilds
    }


def _paying(spin: Spin, rows: Collection[str | None]) -> Spin:
    return _with_credits(replace(spin, pays=pays_of(spin, rows)), None, None if None in rows else 0)


def _paying_one(spin: Spin) -> Spin:
    """The same screens win, but far fewer different amounts."""
    wilds = {name: replace(wild, multipliers=((1, 1),)) for name, wild in spin.wilds.items()}
    return _with_credits(replace(spin, wilds=wilds), 1, 1)


def _with_credits(spin: Spin, of_symbols: int | None, of_scatters: int | None) -> Spin:
    def edited(table: PrizeTable, credits: int | None) -> PrizeTable:
        if credits is None:
            return table
        return tuple(Prize(credits if prize.credits else 0, prize.awards) for prize in table)

    pays = {name: edited(table, of_symbols) for name, table in spin.pays.items()}
    scatters = {
        n: replace(s, prizes=edited(s.prizes, of_scatters)) for n, s in spin.scatters.items()
    }
    return replace(spin, pays=pays, scatters=scatters)
