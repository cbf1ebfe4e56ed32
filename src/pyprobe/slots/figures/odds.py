"""How often each prize that a game lists is won."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.figures.prizes import prize_spans
from pyprobe.slots.figures.solved_round import PlayedVariant, SolvedRound
from pyprobe.slots.model.mechanics import Effect, without
from pyprobe.slots.model.rules import Award, Bonus, Prize, Spin
from pyprobe.slots.round.awards import given_awards
from pyprobe.slots.round.bonuses import endings, split_prizes
from pyprobe.slots.round.graph import Won
from pyprobe.slots.round.ranges import product, total
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.spin.counts import Source, SpinCounts
from pyprobe.slots.spin.means import combinations
from pyprobe.slots.spin.methods import why_not

PlainCount = Callable[[Spin], SpinCounts]
Entry = tuple[Source, int | None, Prize]
"""A line of a pay table: who pays, from what count (None for a pattern), and what."""


class AwardOdds(NamedTuple):
    """One entry of a pay table, one prize of a bonus, or one jackpot."""

    kind: Literal["symbol", "scatter", "bonus", "jackpot"]
    name: str
    length: int | None
    """The lowest count that wins the entry."""
    credits: Exact
    """As listed, before any multiplier."""
    frequency: Figure
    """The mean number of times that a round wins it.

    Of a cascade the first screen is counted, and of a mode with `hold` nothing.
    """


class Listing(NamedTuple):
    """An entry in the pay table of one variant."""

    played: PlayedVariant
    counts: range
    """The counts that win it."""
    mean: Fraction
    """Its hits in one spin."""


def award_rows(solved: SolvedRound, count: PlainCount) -> Iterator[AwardOdds]:
    yield from (row for row, _ in listed_entries(solved, count))
    yield from prize_rows(solved)


def listed_entries(solved: SolvedRound, count: PlainCount) -> list[tuple[AwardOdds, list[Listing]]]:
    listings: dict[Entry, list[Listing]] = defaultdict(list)
    for played in solved.played_spins():
        mode, spin = solved.rules.modes[played.mode], as_landed(played.spin)
        if mode.hold is None:
            for entry, (counts, mean) in _entry_means(spin, count).items():
                if entry[2].credits or given_awards(entry[2].awards, mode):
                    listings[entry].append(Listing(played, counts, mean))
    rows = []
    for ((kind, name), length, prize), listed in listings.items():
        frequency = total(product(played.per_round, mean) for played, _, mean in listed)
        rows.append((AwardOdds(kind, name, length, prize.credits, frequency), listed))
    return rows


def prize_rows(solved: SolvedRound) -> Iterator[AwardOdds]:
    for name, bonus in solved.rules.bonuses.items():
        plays = solved.per_round(Won(Award("bonus", name)))
        for credits, times in _prizes_a_play(bonus).items():
            yield AwardOdds("bonus", name, None, credits, product(plays, times))
    for name, credits in solved.rules.jackpots.items():
        wins = solved.per_round(Won(Award("jackpot", name)))
        yield AwardOdds("jackpot", name, None, credits, wins)


def as_landed(spin: Spin) -> Spin:
    """The first screen alone, without cluster wins, which no count of single reels gives."""
    if spin.wins == "clusters":
        return replace(without(spin, Effect.CELL_FACTORS), cascade=None, wins="anywhere", pays={})
    return replace(spin, cascade=None)


def counted_line_hit_rate(spin: Spin, count: PlainCount) -> Fraction | None:
    """The chance that one line wins credits as it lands, from a count of each line alone."""
    if spin.wins != "lines":
        return None
    rate = Fraction(0)
    for line in spin.lines:
        counts = count(replace(spin, cascade=None, scatters={}, lines=(line,)))
        rate += sum(
            won.above(0) * Fraction(won.total, counts.total) for won in counts.joint.values()
        )
    return rate / len(spin.lines) if spin.multiplier else Fraction(0)


def _entry_means(spin: Spin, count: PlainCount) -> dict[Entry, tuple[range, Fraction]]:
    """The counts that win each entry, and its hits in one spin."""
    rows = combinations(spin) if why_not("means", spin) is None else None

    def mean(source: Source, counts: range) -> Fraction:
        if rows is None:
            from pyprobe.slots.figures.entry_counts import entry_hits

            return entry_hits(spin, source, counts, count).mean
        mine = (row for row in rows if row.source == source)
        return Fraction(
            sum(row.hits for row in mine if not counts or row.length in counts), spin.cycle
        )

    tables = {Source("symbol", name): table for name, table in spin.pays.items()}
    tables |= {Source("scatter", name): found.prizes for name, found in spin.scatters.items()}
    entries: dict[Entry, tuple[range, Fraction]] = {}
    for source, table in tables.items():
        for low, high, prize in reversed(prize_spans(table)):
            found = mean(source, counts := range(low, high + 1))
            if found or not low or not _only_goes_on(prize, table[low - 1]):
                entries[source, low, prize] = counts, found
    for pattern in spin.patterns:
        source = Source("symbol", pattern.name)
        entries[source, None, pattern.prize] = range(0), mean(source, range(0))
    return entries


def _only_goes_on(prize: Prize, before: Prize) -> bool:
    """Whether it is no entry of its own, as when spins at "3+" outlast pays that end at 5."""
    return prize.credits in (0, before.credits) and {*prize.awards} <= {*before.awards}


def _prizes_a_play(bonus: Bonus) -> dict[Exact, Fraction]:
    """The mean number of times that one play of a bonus wins each amount above 0."""
    ways = endings(bonus)
    plain = sum((way.chance * way.plain for way in ways), Fraction(0))
    stops = sum((way.chance * way.stopped for way in ways), Fraction(0))
    times: dict[Exact, Fraction] = defaultdict(Fraction)
    for prizes, picks in zip(split_prizes(bonus), (plain, stops), strict=True):
        total = sum(prize.weight for prize in prizes)
        for prize in prizes:
            if prize.credits:
                times[prize.credits] += picks * prize.weight / total
    return times
