"""Choosing the cheapest algorithm for a pool, and refusing one that is too large."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import comb, inf, lgamma, log, log2, log10
from operator import itemgetter
from typing import NamedTuple

from pyprobe.dice import algorithms
from pyprobe.dice.polynomials import Dense, Packed, Sparse
from pyprobe.progress import Progress, portion
from pyprobe.stats.convolution import Terms, convolve
from pyprobe.stats.size import MAX_OUTCOMES, Size, polynomial_steps, product_steps

_Option = tuple[float, Callable[[Progress | None], Terms]]
"""An algorithm's estimated steps, and the call that runs it."""


class Plan(NamedTuple):
    """A result that is known to be within the limits, and the call that computes it."""

    size: Size
    run: Callable[[Progress | None], Terms]

    def plus(self, other: Plan) -> Plan:
        size = self.size.plus(other.size)

        def run(progress: Progress | None) -> Terms:
            if progress is None:
                return convolve(self.run(None), other.run(None), size)
            mine, theirs = self.size.steps / size.steps, other.size.steps / size.steps
            first = self.run(portion(progress, 0, mine))
            return convolve(first, other.run(portion(progress, mine, theirs)), size)

        return Plan(size, run)

    def times(self, factor: int) -> Plan:
        if factor == 1:
            return self
        return Plan(
            self.size.times(factor).checked(),
            lambda progress: _moved(self.run(progress), factor, 0),
        )


@dataclass(slots=True)
class _Job:
    """A pool whose faces start at 0 and have no common divisor."""

    source: Terms
    count: int
    ranks: range
    replace: bool

    def mirrored(self) -> _Job:
        top = self.source.outcomes[-1]
        source = _moved(self.source, -1, top)
        ranks = range(self.count - self.ranks.stop, self.count - self.ranks.start)
        return _Job(source, self.count, ranks, self.replace)

    @property
    def cases(self) -> int:
        weight = sum(self.source.weights)
        return int(weight**self.count) if self.replace else comb(weight, self.count)


def plan_sum(source: Terms, count: int, ranks: range, replace: bool) -> Plan:
    """The sum of the `ranks` (0 is the lowest) of `count` dice or cards."""
    if count == len(ranks) == 1:
        return Plan(source.size(), lambda _: source)
    if not replace and len(ranks) == count and 2 * count > sum(source.weights):
        return _by_cards_left(source, count)
    one, kept = source.size(), len(ranks)
    digits = count * one.digits if replace else _hand_digits(sum(source.weights), count)
    low, spacing, span = source.outcomes[0], one.spacing or 1, kept * one.span
    outcomes = int(min(span // spacing + 1, _selections(source, kept, replace)))
    size = Size(outcomes, span, spacing if span else 0, kept * one.reach, digits).checked()

    reduced = Terms([(x - low) // spacing for x in source.outcomes], source.weights)
    job = _Job(reduced, count, ranks, replace)
    # The algorithms for dice keep the highest, and the general one is quickest for the lowest.
    keeps_an_end = replace and (ranks.start == 0 or ranks.stop == count)
    flip = ranks.stop < count if keeps_an_end else count - ranks.start < ranks.stop
    job = job.mirrored() if flip else job
    if size.span == 0:
        options: list[_Option] = [(0, lambda _: Terms([0], [job.cases]))]
    elif keeps_an_end:
        options = _dice_options(job, size)
    else:
        options = _ranked_options(job, size)
    steps, call = min(options, key=itemgetter(0))
    factor, shift = (-spacing, kept * source.outcomes[-1]) if flip else (spacing, kept * low)
    return Plan(size.taking(steps), lambda progress: _moved(call(progress), factor, shift))


def plan_scores(scores: Terms, count: int, ranks: range, replace: bool) -> Plan:
    """As `plan_sum`, where each face adds 0 or 1, and the faces rank in the order given."""
    job = _Job(scores, count, ranks, replace)
    if not ranks:
        return Plan(Terms([0], [job.cases]).size(), lambda _: Terms([0], [job.cases]))
    kept = len(ranks)
    size = Size(kept + 1, kept, 1, kept, count * log10(sum(scores.weights))).checked()
    steps, call = _ranked_options(job, size)[0]
    return Plan(size.taking(steps), call)


def _by_cards_left(deck: Terms, count: int) -> Plan:
    """A hand of over half the deck, as the whole deck less the cards that stay behind."""
    left = sum(deck.weights) - count
    rest = plan_sum(deck, left, range(left), replace=False)
    whole = sum(map(int.__mul__, *deck))

    size = rest.size._replace(reach=rest.size.reach + abs(whole)).checked()
    return Plan(size, lambda progress: _moved(rest.run(progress), -1, whole))


def _moved(terms: Terms, factor: int, shift: int) -> Terms:
    """Each outcome times `factor`, plus `shift`."""
    if factor == 0:
        return Terms([shift], [sum(terms.weights)])
    if factor == 1:
        return Terms(
            [x + shift for x in terms.outcomes] if shift else terms.outcomes, terms.weights
        )
    step = 1 if factor > 0 else -1
    return Terms([x * factor + shift for x in terms.outcomes[::step]], terms.weights[::step])


def _dice_options(job: _Job, size: Size) -> list[_Option]:
    die, count, kept = job.source, job.count, len(job.ranks)
    faces, digits = len(die.outcomes), size.digits
    if kept == 1:
        steps = faces * (200 + product_steps(digits / 2, digits / 2))
        return [(steps, lambda _: algorithms.highest_one(die, count))]
    is_fair = die.outcomes[-1] == faces - 1 and max(die.weights) == 1
    if is_fair and kept == count:
        return [(size.length * (300 + digits), lambda _: algorithms.fair_sum(faces, count))]

    ring = Sparse if size.outcomes < size.length else Dense
    if ring is Sparse:
        one_power = size.outcomes * (2000 + faces * (30 + digits / 4))
    else:
        one_power = polynomial_steps(size.length, digits) / 2
    if kept == count:
        return [(one_power, lambda _: algorithms.weighted_sum(die, count, ring()))]

    setup = faces * (kept + 3) * (500 + product_steps(digits, digits / 2))
    if ring is Sparse:
        each_face = one_power * (kept / faces + 1) / 4
    else:
        each_face = size.length * (50 + 4 * digits * log2(kept))
    options: list[_Option] = [
        (
            setup + faces * each_face,
            lambda progress: algorithms.highest(die, count, kept, ring(), progress),
        )
    ]
    if is_fair:
        each_term = 200 + digits / 2 + product_steps(digits, kept * log10(2)) / 2
        steps = setup + faces * kept * (1000 + kept * each_term / 2)
        options.append(
            (steps, lambda progress: algorithms.fair_highest(faces, count, kept, progress))
        )
    return options


def _ranked_options(job: _Job, size: Size) -> list[_Option]:
    source, count, ranks, replace = job.source, job.count, job.ranks, job.replace
    stop, digits = ranks.stop, size.digits
    # How many of one face can be placed at once, and the digits of the ways to do so.
    most = [stop if replace else min(stop, copies) for copies in source.weights]
    factor = digits / 2 if replace else min(digits, max(most) * log10(max(source.weights) + 1))
    moves = stop * (sum(most) / 2 + len(most))
    scalars = moves * (1000 + product_steps(digits, factor))
    scalars += len(most) * stop * 10 * product_steps(digits, digits)
    if size.outcomes < size.length:
        steps = scalars + moves * (5000 + size.outcomes * (20 + digits / 4))
        return [
            (
                steps,
                lambda progress: algorithms.ranked_sum(
                    source, count, ranks, replace, Sparse(), progress
                ),
            )
        ]

    row = size.length * (digits + 3) / 3
    long_moves = moves * min(1, 3 * len(ranks) / stop)  # Short of the kept ranks, a row is short.
    steps = scalars + long_moves * (row / 3 + product_steps(row, factor)) / 5
    options: list[_Option] = [
        (
            steps,
            lambda progress: algorithms.ranked_sum(
                source, count, ranks, replace, Packed(job.cases), progress
            ),
        )
    ]
    if len(ranks) == count and (cards := sum(source.weights)) <= MAX_OUTCOMES:
        options.append(
            (
                cards * count * (200 + row / 12),
                lambda progress: algorithms.dealt_sum(source, count, progress),
            )
        )
    return options


def _hand_digits(cards: int, count: int) -> float:
    if cards > 10**9:  # Past here a difference of lgamma loses its digits; this is a little high.
        return count * log10(cards) - lgamma(count + 1) / log(10)
    return max(0, lgamma(cards + 1) - lgamma(count + 1) - lgamma(cards - count + 1)) / log(10)


def _selections(source: Terms, kept: int, replace: bool) -> float:
    """A bound on the number of different sets of kept faces."""
    with_repeats = _choices(len(source.outcomes) + kept - 1, kept)
    return with_repeats if replace else min(with_repeats, _choices(sum(source.weights), kept))


def _choices(items: int, chosen: int) -> float:
    """A binomial coefficient, or infinity where it is certainly past every limit."""
    return comb(items, chosen) if min(chosen, items - chosen) <= 30 else inf
