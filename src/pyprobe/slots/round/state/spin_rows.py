"""One spin of a large feature as a row of its equations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil, isqrt
from typing import NamedTuple, cast

from pyprobe.exact import Exact
from pyprobe.slots.round.graph import (
    Amount,
    Child,
    Happened,
    Label,
    Multiplied,
    Node,
    Paid,
    Played,
    Retriggered,
    Won,
)
from pyprobe.slots.round.lowering import Lowering
from pyprobe.slots.round.state.cases import every_case
from pyprobe.slots.round.state.ceilings import SIZE, Ceiling
from pyprobe.slots.round.state.edges import (
    Destination,
    by_destination,
    chance_of,
    chance_of_a_win,
    end_marks,
    label_means,
    total_of,
    unsigned,
)
from pyprobe.slots.round.state.equations import SpinRow, SpinTerm, SumName
from pyprobe.slots.round.state.free_counters import Unknowns
from pyprobe.slots.round.state.held_cells import Board
from pyprobe.slots.round.state.line_moments import TooLargeError
from pyprobe.slots.round.state.mode_spins import ModeSpins, PlayedCase
from pyprobe.slots.round.state.patterns import LINES, Layer, PatternMatrices
from pyprobe.slots.round.state.polynomials import Polynomial, Value, from_terms, magnitude, terms_of
from pyprobe.slots.round.state.screens import NotFreeError
from pyprobe.slots.spin.counts import cannot_solve
from pyprobe.stats.uncertain import Bounded

HITS = "hits"
"""The column of the spins that win credits. All others are a label with a sign: 1 for what adds
to it, -1 for what takes from it, and 0 for what may do either."""


@dataclass(frozen=True, slots=True)
class SpinsWith:
    """The spins on which an event happens, or which win an award."""

    label: Label


class Prospect(NamedTuple):
    """Of all that follows from a node."""

    mean: Amount
    variance: Amount
    totals: Mapping[Label, Amount]


class _Awarded(NamedTuple):
    """Of all that a spin starts."""

    mean: Exact
    variance: Exact
    totals: list[tuple[Label, Exact, Exact]]
    """Each with its error."""


class SpinRows:
    def __init__(
        self,
        spins: ModeSpins,
        lowering: Lowering,
        factor: Exact,
        prospect: Callable[[Node], Prospect],
    ) -> None:
        self.spins, self._lowering, self._factor, self._prospect = spins, lowering, factor, prospect
        self.error = 0.0
        """The share by which the spins' counts, and the features that they start, may be off."""

    def of_spin(
        self,
        source: int,
        variables: Mapping[str, Value],
        screen: Board | PatternMatrices,
        target: Callable[[Destination], tuple[int, Unknowns]],
    ) -> SpinRow:
        row = SpinRow(source, [], [])
        for layer, cases in self._cases(variables, screen):
            sums = cast(dict[SumName, Value], label_means(self.spins, self._factor, cases))
            if self.spins.error:
                self._allow_for_error(row, cases)
            for destination, pieces in by_destination(
                self.spins, self._lowering, self._factor, cases
            ).items():
                chance = chance_of(pieces)
                own = _checked(total_of(pieces, squared=False), 1)
                square = _checked(total_of(pieces, squared=True), 2)
                if destination.children:
                    mean, variance, totals = self._awarded(destination.children)
                    square += own * (2 * mean) + chance * (mean * mean + variance)
                    own += chance * mean
                    for label, amount, error in totals:
                        sums[label] = sums.get(label, 0) + chance * amount
                        row.sums.extend([((label, 0), layer, chance * error)] if error else [])
                seen: list[Label] = [
                    mark for mark in destination.marks if isinstance(mark, Happened)
                ]
                for mark in seen + [
                    Won(child.award) for child in destination.children if child.award
                ]:
                    sums[SpinsWith(mark)] = sums.get(SpinsWith(mark), 0) + chance
                ending = [
                    (mark, 1)
                    for mark in end_marks(self.spins, destination.counters, destination.held)
                ]
                row.terms.append(
                    SpinTerm(
                        destination.left,
                        *target(destination),
                        layer,
                        chance,
                        own,
                        square,
                        destination.marks,
                        ending,
                    )
                )
                if layer is None:
                    row.sums.append((HITS, None, chance_of_a_win(pieces)))
            for column, value in sums.items():
                row.sums.extend((signed, layer, part) for signed, part in _by_sign(column, value))
        return row

    def of_ceiling(self, source: int, left: Value, ceiling: Ceiling) -> SpinRow:
        """Each of its sums is the most that the size of the real one can be."""
        name, variants = self.spins.name, self.spins.mode.variants
        credits = ceiling.credits * self._factor
        most: dict[SumName, Value] = {Retriggered(name): 1}
        for index, (_, spin) in enumerate(variants):
            most |= {
                Played(name, index): 1,
                Multiplied(name, index): spin.multiplier * self._factor,
            }
            for event in spin.events:
                happened = Happened(name, event.name)
                runs = ceiling.screens * len(spin.events)
                most |= {happened: runs, SpinsWith(happened): 1}
                if event.multiply or event.pay:
                    most[Paid(name, "event", event.name)] = credits * runs
        prizes = 0
        for index, awards in ceiling.awards:
            multiplier = variants[index].spin.multiplier
            children = self._lowering.children(awards, name, multiplier, self._factor)
            mean, variance, totals = self._awarded(children)
            prizes = max(prizes, ceil(mean) + (isqrt(ceil(variance)) + 1 if variance else 0))
            most |= {SpinsWith(Won(award)): 1 for award, _ in awards}
            for label, amount, error in totals:
                most[label] = most.get(label, 0) + magnitude(amount) + error
        credits += prizes
        size = ((SIZE, ceiling.size),)
        terms = [
            SpinTerm(
                left + added, source, size, None, p, credits * p, credits * credits * p, (), ()
            )
            for added, p in ceiling.added.items()
        ]
        sums = [((label, 0), None, value) for label, value in most.items()]
        return SpinRow(source, terms, [(HITS, None, 1), *sums])

    def _allow_for_error(self, row: SpinRow, cases: Sequence[PlayedCase]) -> None:
        """A relative error of the count carries over to sums whose terms have one sign."""
        spins = self.spins
        self.error = max(self.error, 3 * float(spins.error))
        for played in cases:
            if played.result.credits != unsigned(played.result.credits):
                cause = "an event subtracts from its wins, in a feature with many states"
                raise cannot_solve(spins.labels[played.variant], cause, "Set a low max_spins")
        for label, size in label_means(spins, self._factor, cases, sizes=True).items():
            if isinstance(label, Paid):
                row.sums.append(((label, 0), None, size * spins.error))

    def _cases(
        self, variables: Mapping[str, Value], screen: Board | PatternMatrices
    ) -> Iterator[tuple[Layer | None, list[PlayedCase]]]:
        spins = self.spins
        if isinstance(screen, Board):
            yield None, spins.cases(variables, screen)
            return
        for variant, share in spins.variants(variables):
            events = list(spins.mode.variants[variant].spin.events)
            for layer, group in screen.groups(variant):
                found = every_case(group.screens, partial(spins.play, events, variables, group))
                after = partial(_no_board, layer.held)
                yield (
                    layer,
                    [PlayedCase(variant, share * c.chance, c.screens, r, after) for c, r in found],
                )

    def _awarded(self, children: Sequence[Child]) -> _Awarded:
        mean: Exact = 0
        variance: Exact = 0
        totals = []
        for node, times, _, _ in children:
            prospect = self._prospect(node)
            (one, off), (spread, spread_off) = _middle(prospect.mean), _middle(prospect.variance)
            mean, variance = mean + times * one, variance + times * spread
            if off or spread_off:
                shares = off / one, spread_off / (spread + one * one)
                self.error = max(self.error, 3 * float(max(shares) + self.spins.error))
            for label, amount in prospect.totals.items():
                middle, error = _middle(amount)
                totals.append((label, times * middle, times * error))
        return _Awarded(mean, variance, totals)


def _no_board(held: int, *_: object) -> tuple[Board, int]:
    return Board(), held


def _middle(amount: Amount) -> tuple[Exact, Exact]:
    if isinstance(amount, Bounded):
        return Fraction(amount.value), Fraction(amount.error)
    return amount, 0


def _checked(value: Value, most_lines: int) -> Value:
    """The bounds need every term to be positive, and the patterns give two powers of line wins."""
    for monomial, factor in terms_of(value).items():
        if monomial.count(LINES) > most_lines:
            raise TooLargeError
        if factor < 0:
            assert isinstance(value, Polynomial)
            names = value.unknowns - {LINES} or {LINES}
            rising = len(names) == 1 and value.terms[max(value.terms, key=len)] > 0
            raise NotFreeError(names, 4 if rising else None)
    return value


def _by_sign(label: SumName, value: Value) -> Iterator[tuple[SumName, Value]]:
    terms = terms_of(value)
    if any(monomial.count(LINES) > 1 for monomial in terms):
        raise TooLargeError
    for sign in (1, -1):
        if part := from_terms({m: sign * c for m, c in terms.items() if sign * c > 0}):
            yield (label, sign), part
