"""The chance that a round wins each award at least once.

That is less than the award's mean count wherever wins come together, as stacked wilds make them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import comb, sqrt
from typing import Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.figures.entry_counts import EntryHits, entry_hits, free_spins
from pyprobe.slots.figures.odds import Listing, as_landed, listed_entries, prize_rows
from pyprobe.slots.figures.solved_round import SolvedRound
from pyprobe.slots.model.rules import BASE, Award, Awards, Bonus, Spin
from pyprobe.slots.round.at_least_once import at_least_once
from pyprobe.slots.round.bonuses import endings, split_prizes
from pyprobe.slots.round.graph import Amount, Edge, Picks, Solved, Won
from pyprobe.slots.round.lowering import Place, is_plain
from pyprobe.slots.round.outcomes import lines_award_spins
from pyprobe.slots.round.ranges import as_chance, between, product, short_ends, total, up_to
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.spin.counts import Source, SpinCounts

Subject = Edge | Picks | Solved


class AwardChance(NamedTuple):
    """A row of `AwardOdds`, or a whole feature, with the chances of winning it at least once."""

    kind: Literal["symbol", "scatter", "bonus", "jackpot", "spins", "draw"]
    name: str
    length: int | None
    credits: Exact | None
    """None for a feature, a bonus as a whole too."""
    frequency: Figure
    """The mean number of times that a round wins it."""
    paid_spin_probability: Figure
    round_probability: Figure


def chance_rows(solved: SolvedRound, count: Callable[[Spin], SpinCounts]) -> Iterator[AwardChance]:
    yield from _entry_rows(solved, count)
    yield from _award_rows(solved)


def _entry_rows(solved: SolvedRound, count: Callable[[Spin], SpinCounts]) -> Iterator[AwardChance]:
    entries = listed_entries(solved, count)
    counted = cache(partial(entry_hits, count=count))
    by_edges: dict[int, dict[Place, EntryHits]] = {}
    rows: list[AwardChance] = []
    for row, listings in entries:
        source = Source(row.kind, row.name)  # type: ignore[arg-type]
        chances: list[Amount] = []
        hits: dict[Place, EntryHits] = {}
        for played, counts, mean in listings:
            if mean:
                hits[played[:2]] = counted(as_landed(played.spin), source, counts)
            chances.append(hits[played[:2]].probability if mean else 0)
        paid = total(
            product(listing.played.chance, chance)
            for listing, chance in zip(listings, chances, strict=True)
            if listing.played.mode == BASE
        )
        known = all(
            not mean or _joint_is_known(solved, played.mode, played.spin)
            for played, _, mean in listings
        )
        if known:
            by_edges[len(rows)] = hits
        once = paid if known else _from_marginals(solved, listings, chances, paid)
        rows.append(AwardChance(*row, paid, once))

    @cache
    def chances_of_origin(mode: str, variant: int, awards: Awards) -> list[Amount]:
        place, spins = (mode, variant), free_spins(awards)
        return [h[place].given_spins[spins] if place in h else 0 for h in by_edges.values()]

    def chances_of(subject: Subject) -> Sequence[Amount]:
        if isinstance(subject, Edge) and subject.origin is not None:
            return chances_of_origin(*subject.origin)
        return [0] * len(by_edges)

    found_once = at_least_once(solved.solution, solved.solution.paid, chances_of)
    for at, once in zip(by_edges, found_once, strict=True):
        rows[at] = rows[at]._replace(round_probability=_within(once, rows[at]))
    return iter(rows)


def _joint_is_known(solved: SolvedRound, mode: str, spin: Spin) -> bool:
    """Whether all that follows from the spin is decided by its first screen's scatters."""
    return is_plain(solved.rules, mode) and spin.cascade is None and not lines_award_spins(spin)


def _from_marginals(
    solved: SolvedRound, listings: Sequence[Listing], chances: Sequence[Amount], paid: Figure
) -> Figure:
    """Bounds from each spin's own chance, which are close for a rare award.

    Let H of a round's N spins win it, each with a chance of at most p. The chance of any is at
    least E[H] less the mean number P of pairs, and P ≤ p·E[H(N − 1)] ≤ p·√(E[H²]·E[(N − 1)²]).
    """
    free = [
        (listing.played.per_round, chance)
        for listing, chance in zip(listings, chances, strict=True)
        if listing.played.mode != BASE and listing.played.per_round != 0 and chance != 0
    ]
    if not free:
        return paid
    low, high = short_ends(total([paid, *(product(spins, chance) for spins, chance in free)]))
    least = short_ends(paid)[0]
    graph = solved.in_spins.graph
    if not any(isinstance(form, Solved) for form in graph.values()):
        mean, variance = (short_ends(n)[1] for n in solved.in_spins.moments(solved.in_spins.paid))
        spread = (variance + (mean - 1) ** 2) * max(short_ends(p)[1] for _, p in free) ** 2
        pairs = spread + Fraction(1.001 * sqrt(spread * (spread + high)))
        least = max(least, low - pairs)
    return between(least, min(Fraction(1), high))


def _award_rows(solved: SolvedRound) -> Iterator[AwardChance]:

    starts = solved.starts(lambda _, child: child.award)
    # Each row, the award that it comes with, and its chance in one win of that award.
    rows: list[tuple[tuple[object, ...], Award, Fraction]] = []
    for row in prize_rows(solved):
        award, each = Award(row.kind, row.name), Fraction(1)  # type: ignore[arg-type]
        if row.kind == "bonus":
            each = _in_one_play(solved.rules.bonuses[row.name], row.credits)
        rows.append((row, award, each))
    for award in solved.lowering.payouts:
        if award.kind != "jackpot" and award in starts:
            frequency = solved.per_round(Won(award)) if award.kind == "bonus" else starts[award]
            rows.append(((*award, None, None, frequency), award, Fraction(1)))

    @cache
    def of_numbers(numbers: tuple[tuple[Award | None, Exact], ...]) -> list[Amount]:
        times: Mapping[Award | None, Exact] = dict(numbers)
        return [
            1 - (1 - each) ** int(times[award]) if award in times else 0 for _, award, each in rows
        ]

    def chances_of(subject: Subject) -> Sequence[Amount]:
        if isinstance(subject, Edge):
            return of_numbers(tuple((child.award, child.number) for child in subject.children))
        if isinstance(subject, Picks):
            return [0] * len(rows)
        means = {**subject.spins_with, **subject.means}
        return [up_to(product(means.get(Won(award), 0), each)) for _, award, each in rows]

    paid = solved.solution.paid
    for at, once in enumerate(at_least_once(solved.solution, paid, chances_of)):
        first = as_chance(total(product(e.chance, chances_of(e)[at]) for e in paid.edges))
        chance = AwardChance(*rows[at][0], first, once)  # type: ignore[call-arg,arg-type]
        yield chance._replace(round_probability=_within(once, chance))


def _within(once: Figure, row: AwardChance) -> Figure:
    """A chance lies between the paid spin's and the mean count, which narrows a tiny one."""
    if isinstance(once, Fraction):
        return once
    low = max(Fraction(once.low), short_ends(row.paid_spin_probability)[0])
    return between(
        low, max(low, min(Fraction(once.high), short_ends(row.frequency)[1])), once.value
    )


def _in_one_play(bonus: Bonus, credits: Exact) -> Fraction:
    (plain, wanted), (stops, wanted_stops) = (
        (sum(p.weight for p in prizes), sum(p.weight for p in prizes if p.credits == credits))
        for prizes in split_prizes(bonus)
    )
    never = Fraction(0)
    for picked, stopped, chance in endings(bonus):
        if picked and bonus.replace:
            chance *= Fraction(plain - wanted, plain) ** picked
        elif picked:
            chance *= Fraction(comb(plain - wanted, picked), comb(plain, picked))
        never += chance * Fraction(stops - wanted_stops, stops) if stopped else chance
    return 1 - never
