"""How often a spin wins one entry of its pay table at least once.

Any kernel can count that, from a copy of the spin whose table is edited to show the entry alone.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import prod
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.mechanics import Effect, has, without
from pyprobe.slots.model.rules import NO_PRIZE, Award, Awards, Prize, PrizeTable, Spin
from pyprobe.slots.round.pairwise import pays_of
from pyprobe.slots.spin.counts import Source, SpinCounts
from pyprobe.slots.spin.means.targets import COMBINE, naturals
from pyprobe.slots.spin.methods import why_not

_HIT, _RIVAL = Award("jackpot", "hit"), Award("jackpot", "rival")


class EntryHits(NamedTuple):
    mean: Fraction
    """Its hits in one spin."""
    probability: Fraction
    given_spins: dict[Awards, Fraction]
    """The chance, given the free spins and draws that the scatters award."""


def entry_hits(
    spin: Spin, source: Source, counts: range, count: Callable[[Spin], SpinCounts]
) -> EntryHits:
    """`counts` are the lengths that win the entry. The spin has no cascade."""
    scatters = {}
    for name, scatter in spin.scatters.items():
        prizes = tuple(
            Prize(int(source == ("scatter", name) and length in counts), free_spins(prize.awards))
            for length, prize in enumerate(scatter.prizes)
        )
        if any(prize != NO_PRIZE for prize in prizes):
            scatters[name] = replace(scatter, prizes=prizes)
    edited = replace(spin, pays={}, patterns=(), scatters=scatters)
    modulus = 0
    on_lines = source.kind == "symbol" and spin.wins == "lines"
    if on_lines:
        edited = _marked(replace(spin, scatters=scatters), source.name, counts)
        edited = _without_other_starts(edited, source.name, counts)
    elif source.kind == "symbol":
        table = tuple(Prize(int(n in counts)) for n in range(len(spin.pays[source.name])))
        pays = pays_of(spin, ()) | {source.name: table}
        if spin.wins == "ways" and source.name in spin.wilds and len(pays) > 1:
            pays, modulus = _ranked(spin, source.name, counts)
        edited = replace(without(edited, Effect.CELL_FACTORS), pays=pays)
        # Each hit pays 1, so that the credits count the hits.
        wilds = {name: replace(wild, multipliers=((1, 1),)) for name, wild in spin.wilds.items()}
        edited = replace(edited, wilds=wilds, wild_multipliers="largest")
    hits: Counter[Awards] = Counter()
    weights: Counter[Awards] = Counter()
    number: Exact = 0
    for awards, credits in count(edited).joint.items():
        if modulus:
            credits = credits.map(lambda paid: paid % modulus)
        key = free_spins(awards)
        weights[key] += credits.total
        number += credits.total * (dict(awards).get(_HIT, 0) if on_lines else credits.mean)
        if on_lines:
            hits[key] += credits.total * (_HIT in dict(awards))
        else:
            hits[key] += credits.total - credits.weights[0] * (credits.minimum == 0)
    given = {key: Fraction(hits[key], weight) for key, weight in weights.items()}
    whole = weights.total()
    return EntryHits(Fraction(number, whole), Fraction(hits.total(), whole), given)


def _ranked(spin: Spin, name: str, counts: range) -> tuple[dict[str, PrizeTable], int]:
    """A way of wilds pays the best of their rows. Here each row pays its rank times a modulus.

    The entry pays 1 more, and the modulus is above the number of ways.
    """
    modulus = 1 + prod(spin.largest_size * (reel.tallest + 1) for reel in spin.reels)
    rows = [row for row in spin.pays if row in spin.wilds]

    def prize(row: str, n: int) -> Prize:
        # The earlier row wins a tie.
        rank = sorted(rows, key=lambda r: (spin.pays[r][n].credits, -rows.index(r))).index(row)
        paid = (rank + 1) * modulus + (row == name and n in counts)
        return Prize(paid if spin.pays[row][n].credits else 0)

    return {row: tuple(prize(row, n) for n in range(len(spin.pays[row]))) for row in rows}, modulus


def free_spins(awards: Awards) -> Awards:
    return tuple(entry for entry in awards if entry[0].starts_spins)


def _without_other_starts(spin: Spin, name: str, counts: range) -> Spin:
    """Blanks stand for the symbols with which no line of the entry starts, so rivals are few."""
    if not counts or spin.direction not in ("left", "right") or why_not("means", spin):
        return spin
    kept = naturals(spin, name).union(spin.wilds, *(s.symbols for s in spin.scatters.values()))
    reels = list(spin.reels)
    for at in range(counts[0]) if spin.direction == "left" else range(-counts[0], 0):
        symbols = tuple(symbol if symbol in kept else "" for symbol in reels[at].symbols)
        reels[at] = replace(reels[at], symbols=symbols)
    return replace(spin, reels=tuple(reels))


def _marked(spin: Spin, name: str, counts: range) -> Spin:
    """Lines choose their win as before, and the entry's carries an award that no other does.

    A win with an award outranks any without, so its rivals get one too. Those that cannot beat it
    are left out, and those that always do are made alike, which keeps the count small.
    """
    own = [pattern.prize for pattern in spin.patterns if pattern.name == name]
    entry = own[0] if own else spin.pays[name][counts[0]]
    reels = len(spin.reels)
    top = max((wild.multiplier for wild in spin.wilds.values()), default=1)
    # The most by which multipliers can raise one candidate over another.
    lift = reduce(COMBINE[spin.wild_multipliers], [top] * reels)
    if has(spin, Effect.CELL_FACTORS):
        lift *= reels * spin.first_factor**reels
    by_worth = not has(spin, Effect.LINE_CHOICE)

    def rival(prize: Prize) -> Prize:
        if prize == NO_PRIZE:
            return prize
        credits = prize.credits
        if bool(prize.awards) != bool(entry.awards):
            beats, loses = bool(prize.awards), not prize.awards
        else:
            beats, loses = credits > entry.credits * lift, credits * lift < entry.credits
        if loses:
            # Where a line does not choose by worth, even a lesser win may stand in the way.
            return NO_PRIZE if by_worth else Prize(1)
        credits = (entry.credits or 1) * (lift + 1) if beats else credits
        return Prize(credits, ((_RIVAL, 1),))

    hit = Prize(entry.credits, ((_HIT, 1),))
    # A run from one end of a line has one target, unless wilds alone can win for it.
    one_target = (
        name in spin.pays
        and name not in spin.wilds
        and spin.direction in ("left", "right", "both")
        and not spin.groups.keys() & spin.pays.keys()
        and not has(spin, Effect.ALIASES)
        and spin.wilds.keys() <= spin.pays.keys()
    )
    pays: dict[str, PrizeTable] = {
        row: tuple(hit if row == name and n in counts else rival(p) for n, p in enumerate(table))
        for row, table in spin.pays.items()
        if row == name or row in spin.wilds or not one_target
    }
    patterns = (replace(p, prize=hit if p.name == name else rival(p.prize)) for p in spin.patterns)
    return replace(spin, pays=pays, patterns=tuple(p for p in patterns if p.prize != NO_PRIZE))
