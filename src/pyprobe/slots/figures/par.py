"""The tables about single spins: PAR rows, overlaps and the steps of a cascade."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from pyprobe.exact import Exact, simplest
from pyprobe.slots.figures.prizes import WonAward, prize_spans, won_awards
from pyprobe.slots.figures.solved_round import SolvedRound
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Mode, Prize, Spin
from pyprobe.slots.round.ranges import around, product, total
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.spin.counts import EndlessCounts, PayRow, Source, SpinCounts
from pyprobe.slots.spin.means import Candidate, combinations, contests
from pyprobe.slots.spin.methods import is_independent_cascade, keeps_steps, why_not


class ParRow(NamedTuple):
    """One kind of win in one variant of one mode."""

    mode: str
    variant: int
    """From 1."""
    kind: Literal["symbol", "scatter"]
    name: str
    length: int
    """The reels of a run, a way or a pattern; the cells of a scatter or a pay-anywhere win."""
    wild_multiplier: int
    """The combined multiplier of its wilds."""
    hits: int
    """How often it pays in one cycle, on all lines or ways together."""
    cycle: int
    pay: Exact
    """The credits of one hit, with the wilds' and the spin's multipliers."""
    awards: tuple[WonAward, ...]
    rtp: Figure
    """What its credits add to the round's RTP."""


class CascadeRow(NamedTuple):
    """One entry of a pay table in a spin that the means cannot serve, over all of its screens."""

    mode: str
    variant: int
    kind: Literal["symbol", "scatter"]
    name: str
    length: int
    """The lowest count that wins it."""
    longest: int | None
    """The highest, or None if every higher count wins it too."""
    hits: int
    """How often it pays in `cycle`. Each line, way or cluster is one."""
    cycle: int
    pay: Exact
    """As listed, before any multiplier."""
    mean_pay: Exact
    """The credits of one hit on average, with every multiplier of the spin."""
    awards: tuple[WonAward, ...]
    rtp: Figure


class Overlap(NamedTuple):
    """Two readings that compete on a line, and how often in a cycle each beat the other."""

    mode: str
    variant: int
    first: Candidate
    second: Candidate
    first_won: int
    second_won: int


class CascadeStep(NamedTuple):
    """One screen of a cascade, over all the variants of a mode that cascade."""

    mode: str
    step: int
    """1 for the screen as it landed."""
    probability: Figure
    """The chance that a spin of the mode wins on this screen."""
    rtp: Figure


def par_rows(solved: SolvedRound) -> Iterator[ParRow]:
    for mode, index, spin, _, _, worth in solved.played_spins():
        if why_not("means", spin) or solved.rules.modes[mode].hold:
            continue
        cycle, variant = spin.cycle, index + 1
        for (kind, name), length, multiplier, hits, pay, listed in combinations(spin):
            awards = won_awards(listed, solved.rules.modes[mode])
            if pay or awards:
                credits, rtp = (
                    simplest(pay * spin.multiplier),
                    product(worth, Fraction(pay * hits, cycle)),
                )
                yield ParRow(
                    mode, variant, kind, name, length, multiplier, hits, cycle, credits, awards, rtp
                )


def cascade_rows(solved: SolvedRound) -> Iterator[CascadeRow]:
    for mode, index, spin, _, _, worth in solved.played_spins():
        if not keeps_steps(spin) or depends_on_earlier(spin, solved.rules.modes[mode]):
            continue
        if is_independent_cascade(spin):
            continue
        counts = solved.counted((mode, index))
        for row, low, high, prize in _pay_rows(spin):
            hits, credits = (counts.pay_rows or {}).get(row, (0, 0))
            awards = won_awards(prize.awards, solved.rules.modes[mode])
            if hits and (prize.credits or awards):
                mean = simplest(Fraction(credits * spin.multiplier, hits))
                rtp = product(worth, Fraction(credits, counts.total))
                (kind, name), pay, cycle = row.source, prize.credits, counts.total
                yield CascadeRow(
                    mode, index + 1, kind, name, low, high, hits, cycle, pay, mean, awards, rtp
                )


def depends_on_earlier(spin: Spin, mode: Mode) -> bool:
    """Whether its wins depend on the spins before it, so that one count cannot tell them."""
    return mode.hold is not None or has(spin, Effect.LASTS)


def _pay_rows(spin: Spin) -> Iterator[tuple[PayRow, int, int | None, Prize]]:
    """Each with its lowest and highest count, in the order of the pay tables."""
    tables = {Source("symbol", name): table for name, table in spin.pays.items()}
    tables |= {Source("scatter", name): found.prizes for name, found in spin.scatters.items()}
    for source, table in tables.items():
        for low, high, prize in reversed(prize_spans(table)):
            yield PayRow(source, low), low, None if low < high == len(table) - 1 else high, prize
    for name, prize in {pattern.name: pattern.prize for pattern in spin.patterns}.items():
        yield PayRow(Source("symbol", name), 0), len(spin.reels), len(spin.reels), prize


def overlap_rows(modes: Mapping[str, Mode]) -> Iterator[Overlap]:
    for name, mode in modes.items():
        for variant, (_, spin) in enumerate(mode.variants, start=1):
            if not (why_not("means", spin) or mode.hold):
                yield from (Overlap(name, variant, *contest) for contest in contests(spin))


def step_rows(solved: SolvedRound) -> Iterator[CascadeStep]:
    terms: dict[tuple[str, int], list[tuple[Figure, Figure]]] = {}
    for mode, index, spin, chance, _, worth in solved.played_spins():
        if spin.cascade is None:
            continue
        counts = solved.counted((mode, index))
        for number, (hits, credits) in enumerate(_steps(counts), start=1):
            row = product(chance, hits), product(worth, credits)
            terms.setdefault((mode, number), []).append(row)
    for place, pairs in terms.items():
        yield CascadeStep(*place, *map(total, zip(*pairs, strict=True)))


def _steps(counts: SpinCounts) -> Iterator[tuple[Figure, Figure]]:
    """For each screen, the chance that it wins and its mean credits."""
    if isinstance(counts, EndlessCounts):
        for hits, credits in counts.first_steps:
            yield around(hits, hits * counts.error), around(credits, credits * counts.error)
    for step in counts.steps:
        yield Fraction(step.hits, counts.total), Fraction(sum(step.credits.values()), counts.total)
