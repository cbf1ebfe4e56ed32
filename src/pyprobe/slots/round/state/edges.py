"""From the cases of a spin to the edges of a round's graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import groupby
from math import lcm
from operator import add, attrgetter
from typing import NamedTuple, NoReturn, cast

from pyprobe.exact import Exact
from pyprobe.slots.round.amounts import NoTableError
from pyprobe.slots.round.graph import (
    NOTHING,
    Amount,
    Child,
    Credits,
    Ended,
    Happened,
    Label,
    Multiplied,
    Paid,
    Played,
    Pooled,
    Retriggered,
)
from pyprobe.slots.round.lowering import Lowering
from pyprobe.slots.round.ranges import around, as_chance, difference, product, quotient, share
from pyprobe.slots.round.state.events import SpinResult
from pyprobe.slots.round.state.held_cells import Board, Holding
from pyprobe.slots.round.state.mode_spins import ModeSpins, PlayedCase
from pyprobe.slots.round.state.polynomials import Polynomial, Value, from_terms, magnitude, terms_of
from pyprobe.slots.round.state.screens import ScreenSet
from pyprobe.stats.distribution import Distribution, pooled


class Carried(NamedTuple):
    """What a feature gets from the spin that starts it."""

    counters: tuple[tuple[str, Exact], ...] = ()
    board: Board | None = None


class PayingScreens(NamedTuple):
    """Screens on which a spin pays one polynomial."""

    chance: Fraction
    """Of each unit of the screens' weight."""
    screens: ScreenSet
    credits: Value


class Fork(NamedTuple):
    """Screens that differ only in the board which they leave."""

    screens: ScreenSet
    board: Callable[[Hashable, Holding | None], tuple[Board, int]]


class Destination(NamedTuple):
    """All that a spin leads to."""

    children: tuple[Child, ...]
    counters: tuple[Value, ...]
    left: Value
    board: Board | Fork
    held: int
    """How many cells stay, before they move."""
    marks: tuple[Label, ...]


def by_destination(
    spins: ModeSpins,
    lowering: Lowering,
    factor: Exact,
    cases: Iterable[PlayedCase],
    forks: bool = False,
) -> dict[Destination, list[PayingScreens]]:
    """With `forks`, spins that reset `left` share their edges to the next boards."""
    found: dict[Destination, list[PayingScreens]] = defaultdict(list)
    for index, chance, screens, result, board in cases:
        credits = result.credits * (spins.mode.variants[index].spin.multiplier * factor)
        counters = tuple(map(result.variables.__getitem__, spins.mode.counters))
        left = result.variables.get("left", 0)
        marks: tuple[Label, ...] = tuple(Happened(spins.name, name) for name in result.runs)
        marks += (Retriggered(spins.name),) * result.retriggered
        takers = spins.receivers(index, result)
        children = () if takers else awarded(spins, lowering, factor, index, result, {})
        if not (takers or spins.keeps_board):
            destination = Destination(children, counters, left, Board(), 0, marks)
            found[destination].append(PayingScreens(chance, screens, credits))
            continue
        goes_on = forks and not isinstance(left, Polynomial) and left > 0 and not spins.capped
        if goes_on and not (takers or isinstance(credits, Polynomial)) and len(screens.blocks) > 1:
            destination = Destination(children, counters, left, Fork(screens, board), 0, marks)
            found[destination].append(PayingScreens(chance, screens, credits))
            continue
        for kept, part in screens.by_kept.items():
            if takers:
                boards = {taker.name: board(kept, taker)[0] for taker in takers}
                children = awarded(spins, lowering, factor, index, result, boards)
            destination = Destination(children, counters, left, *board(kept, spins.holding), marks)
            found[destination].append(PayingScreens(chance, part, credits))
    return found


def awarded(
    spins: ModeSpins,
    lowering: Lowering,
    factor: Exact,
    variant: int,
    result: SpinResult,
    boards: dict[str, Board],
) -> tuple[Child, ...]:
    """The features, bonuses and jackpots that a spin starts."""
    if not result.awards:
        return ()
    starts = dict(result.starts)
    if not spins.keeps_left:
        # Without state a retrigger is so many more spins, with the same counters.
        starts[spins.name] = {n: cast(Exact, result.variables[n]) for n in spins.mode.counters}
    multiplier = spins.mode.variants[variant].spin.multiplier
    children: tuple[Child, ...] = ()
    for award, number in sorted(result.awards.items()):
        mode, drawn, _, _ = lowering.payouts[award]
        given = () if drawn else tuple(sorted(starts.get(award.name, {}).items()))
        carried = mode and Carried(given, boards.get(mode))
        children += lowering.children(((award, number),), spins.name, multiplier, factor, carried)
    return children


def _labelled(
    spins: ModeSpins, factor: Exact, variant: int, result: SpinResult
) -> Iterator[tuple[Label, Value]]:
    """What a spin adds to each label."""
    name, scale = spins.name, spins.mode.variants[variant].spin.multiplier * factor
    yield Played(name, variant), 1
    if not spins.keeps_board:
        yield Multiplied(name, variant), scale
    elif result.wins:
        yield Paid(name, "symbol", ""), result.wins * scale
    if result.retriggered:
        yield Retriggered(name), 1
    for event, runs in result.runs.items():
        yield Happened(name, event), runs
    for event, added in result.added.items():
        yield Paid(name, "event", event), added * scale


def end_marks(spins: ModeSpins, counters: Sequence[Value], held: int) -> tuple[Label, ...]:
    """For a feature that ends so. A counter that is a polynomial gets no mark."""
    ends = zip(spins.mode.counters, counters, strict=True)
    marks = [Ended(spins.name, name, n) for name, n in ends if not isinstance(n, Polynomial)]
    return (*marks, Ended(spins.name, None, held)) if spins.holding else tuple(marks)


def label_means(
    spins: ModeSpins, factor: Exact, cases: Iterable[PlayedCase], sizes: bool = False
) -> dict[Label, Value]:
    """With `sizes`, every term is taken without its sign."""
    means: dict[Label, Value] = {}
    for chance, alike in groupby(cases, attrgetter("chance")):
        sums: dict[Label, Value] = defaultdict(int)
        for variant, _, screens, result, _ in alike:
            for label, value in _labelled(spins, factor, variant, result):
                sums[label] += screens.sum_of(unsigned(value) if sizes else value)
        for label, total in sums.items():
            means[label] = total * chance + means[label] if label in means else total * chance
    return means


def chance_of(pieces: Iterable[PayingScreens]) -> Fraction:
    return reduce(add, (chance * screens.weight for chance, screens, _ in pieces))


def total_of(pieces: Iterable[PayingScreens], squared: bool) -> Value:
    """The sum of chance × the credits, or × their square."""
    total: Value = 0
    for chance, screens, credits in pieces:
        if credits:
            term = screens.sum_of(credits * credits if squared else credits) * chance
            total = total + term if total else term
    return total


def chance_of_a_win(pieces: Iterable[PayingScreens]) -> Exact:
    return sum(chance * screens.weight_above_zero(won) for chance, screens, won in pieces if won)


def pooled_credits(pieces: Sequence[PayingScreens]) -> tuple[Fraction, Credits]:
    """The chance of any of the pieces, which have no free unknown, and the credits in that case."""
    chance = chance_of(pieces)
    if not any(piece.credits for piece in pieces):
        return chance, NOTHING
    mean, square = (cast(Exact, total_of(pieces, each)) / chance for each in (False, True))
    hit_rate = chance_of_a_win(pieces) / chance
    return chance, Pooled(mean, square - mean * mean, hit_rate, partial(_table, pieces))


def bounded_means(
    spins: ModeSpins, factor: Exact, cases: Sequence[PlayedCase], error: Exact
) -> dict[Label, Amount]:
    """`label_means` where each sum of the count may be off by this share of itself."""
    means, sizes = (label_means(spins, factor, cases, each) for each in (False, True))
    return {
        label: around(cast(Exact, n), cast(Exact, sizes[label]) * error)
        for label, n in means.items()
    }


def bounded_credits(pieces: Sequence[PayingScreens], error: Exact) -> tuple[Amount, Credits]:
    """`pooled_credits` likewise."""
    weight, hits = chance_of(pieces), chance_of_a_win(pieces)
    chance = as_chance(around(weight, weight * error))
    if not any(piece.credits for piece in pieces):
        return chance, NOTHING
    sizes = [piece._replace(credits=unsigned(piece.credits)) for piece in pieces]
    mean, square = (
        quotient(
            around(cast(Exact, total_of(pieces, n)), cast(Exact, total_of(sizes, n)) * error),
            chance,
        )
        for n in (False, True)
    )
    variance = cast(Amount, difference(square, product(mean, mean), lowest=0))
    hit_rate = 1 if hits == weight else share(around(hits, hits * error), chance)
    return chance, Pooled(mean, variance, hit_rate, _no_table)


def _no_table() -> NoReturn:
    raise NoTableError("the wins of a cascade of independent cells have no end and no table")


def unsigned(value: Value) -> Value:
    return from_terms({monomial: magnitude(factor) for monomial, factor in terms_of(value).items()})


def _table(pieces: Sequence[PayingScreens]) -> Distribution:
    parts = [
        (table, chance * weight / table.total)
        for chance, screens, credits in pieces
        for block in screens.blocks
        for weight, table in block.distributions(credits)
    ]
    common = lcm(*{share.denominator for _, share in parts})
    return pooled([(table, int(share * common)) for table, share in parts])
