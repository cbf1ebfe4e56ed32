"""The moments of a cascade's credits, by the way in which it ends.

Each state carries three sums over the spins that come to it: of their chances, of chance × the
credits so far, and of chance × their square. One screen maps these linearly to those of the next,
with no negative term. A small chain's series is summed exactly by a linear solve. A large one is
followed in floats until no sum shrinks by less than some r < 1 in a screen: none will on any later
screen either, so a geometric series bounds all that is left.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact
from pyprobe.progress import Progress, portion
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.round.arithmetic import long_fractions
from pyprobe.slots.run.independent.repeated_awards import RepeatedAwards, largest_ratio
from pyprobe.slots.run.independent.screen_chain import Array, GroupSums, ScreenChain
from pyprobe.slots.spin.counts import (
    CreditSums,
    EndlessCounts,
    Outcome,
    Source,
    cannot_solve,
)
from pyprobe.slots.spin.methods import why_not
from pyprobe.slots.spin.request import Request

MAX_EXACT_STATES = 60
MAX_FOLLOWED = 3_000
"""Screens of one cascade, in floats."""
LISTED_STEPS = 20

_MAX_EXACT_WORK = 500_000  # States × part-filled screens.
_TAIL = 1e-14
_SLOWEST = _TAIL ** (1 / MAX_FOLLOWED)  # If more than this share goes on, following it is in vain.
# Products of these stay normal floats, whose rounding is relative.
_TINY, _RAREST, _CREDITS_RANGE = 1e-150, 1e-100, 10**25
_READING_SHARE = 0.7


def solve(spin: Spin, request: Request, label: str, progress: Progress | None) -> EndlessCounts:
    if mechanic := why_not("chain", spin, request):
        raise cannot_solve(label, f"it has {mechanic}", "Leave that out")
    assert spin.cascade is not None
    chain = ScreenChain(spin, request.readings, label, portion(progress, 0, _READING_SHARE))
    if not chain.endings:
        raise InputError(f"the cascade of {label} never ends: every screen wins")
    is_small = not any(move.awards for move in chain.moves) and (
        chain.states <= MAX_EXACT_STATES and chain.states * chain.part_filled <= _MAX_EXACT_WORK
    )
    series = (_ExactSeries if is_small else _FloatSeries)(chain, spin.cascade.multipliers, label)
    return series.counts(portion(progress, _READING_SHARE, 1 - _READING_SHARE))


class _Series(ABC):
    """The sums over all screens of a cascade."""

    dtype: type
    number: Callable[[Exact], Any]
    fraction: Callable[[Any], Fraction]

    def __init__(self, chain: ScreenChain, multipliers: tuple[Exact, ...], label: str) -> None:
        self.chain, self.multipliers, self.label = chain, multipliers, label
        amounts = [move.credits for move in chain.moves]
        self.credits: Array = np.array(list(map(self.number, amounts)), self.dtype)
        self.least = min(filter(None, amounts), default=1) * min(1, *multipliers)
        """No win is smaller."""
        self.scaled = np.array([move.scaled for move in chain.moves])
        self.unpaid = np.array([not amount for amount in amounts])
        self.wins = np.array([bool(move.paid) for move in chain.moves])
        self.ended: Array = np.zeros((len(chain.endings), 3), self.dtype)
        self.multiplied: Array = np.zeros(len(chain.moves), self.dtype)
        """The mean number of times that each move is made, by its cascade multiplier."""

    def flows(self, sums: Array) -> Array:
        return self.chain.flows(sums, self.number)

    @abstractmethod
    def add_rest(self, sums: Array, played: int, progress: Progress | None) -> Fraction:
        """Add all the screens from here on, and return the relative error of every total."""

    def counts(self, progress: Progress | None) -> EndlessCounts:
        chain, exact = self.chain, self.fraction
        sums = self.first()
        steps, whole = [], GroupSums([0] * len(chain.moves), 1)
        played = max(LISTED_STEPS, len(self.multipliers))
        for screen in range(played):
            if progress:
                progress(0.0)
            sums, ended, flow, multiplied = self.screen(sums, screen)
            self.add(ended, multiplied)
            hits, paid = whole(np.where(self.wins, flow, 0)), whole(multiplied * self.credits)
            if screen < LISTED_STEPS and hits[0] != 0:
                steps.append((exact(hits[0]), exact(paid[0])))
        error = self.add_rest(sums, played, portion(progress, 0, 0.5))
        found, more_error = self.endings(portion(progress, 0.5, 0.5))
        endings = [
            (outcome, CreditSums(exact(weight), exact(won), exact(square), self.least * (won != 0)))
            for outcome, (weight, won, square) in found
        ]
        return EndlessCounts(
            {},
            endings=endings,
            by_source=self.by_source(),
            first_steps=steps,
            repeated=frozenset(award for move in chain.moves for award, _ in move.awards),
            error=max(error, more_error),
        )

    def first(self) -> Array:
        sums: Array = np.zeros((self.chain.states, 3), self.dtype)
        sums[: len(self.chain.first), 0] = list(map(self.number, self.chain.first))
        return sums

    def endings(self, progress: Progress | None) -> tuple[list[tuple[Outcome, Array]], Fraction]:
        """The sums of each ending, with and without credits, and any error of their own."""
        # Without awards on the way, only a spin of one screen can win nothing.
        moved = self.moved(self.first(), 0)
        moved[~self.unpaid] = 0
        blank = self.chain.by_target(moved)[self.chain.states :]
        rows = zip(self.chain.endings * 2, [*blank, *self.ended], strict=True)
        return [(outcome, row) for outcome, row in rows if row[0] != 0], Fraction(0)

    def factors(self, screen: int) -> Array:
        """The cascade multiplier of each move."""
        multiplier = self.multipliers[min(screen, len(self.multipliers) - 1)]
        return np.where(self.scaled, self.number(multiplier), self.number(1))

    def moved(self, sums: Array, screen: int) -> Array:
        """From the sums of each state to those of each move. The three are on the last axis."""
        flows = self.flows(sums.reshape(len(sums), -1)).reshape(-1, *sums.shape[1:])
        chance, total, square = flows.T
        won = self.credits * self.factors(screen)
        return np.stack([chance, total + won * chance, square + won * (2 * total + won * chance)]).T

    def screen(self, sums: Array, number: int) -> tuple[Array, Array, Array, Array]:
        """The sums of each state and of each ending after a screen, and its moves' chances."""
        moved = self.moved(sums, number)
        chance, states = moved[:, 0].copy(), self.chain.states
        after = self.chain.by_target(moved)
        if number == 0:
            moved[self.unpaid] = 0
            after[states:] = self.chain.by_target(moved)[states:]
        return after[:states], after[states:], chance, chance * self.factors(number)

    def add(self, ended: Array, multiplied: Array) -> None:
        self.ended += ended
        self.multiplied += multiplied

    def by_source(self) -> dict[Source, Fraction]:
        rows = [(at, *won) for at, move in enumerate(self.chain.moves) for won in move.paid]
        if not rows:
            return {}
        places, sources, credits = zip(*rows, strict=True)
        numbers = {source: number for number, source in enumerate(dict.fromkeys(sources))}
        paid = self.multiplied[list(places)] * np.array(list(map(self.number, credits)), self.dtype)
        totals = GroupSums([numbers[source] for source in sources], len(numbers))(paid)
        return dict(zip(numbers, map(self.fraction, totals), strict=True))


class _ExactSeries(_Series):
    dtype = object

    def __init__(self, chain: ScreenChain, multipliers: tuple[Exact, ...], label: str) -> None:
        from flint import fmpq_mat

        self.number, self._matrix = long_fractions().number, fmpq_mat
        self.fraction = lambda number: Fraction(int(number.numerator), int(number.denominator))
        super().__init__(chain, multipliers, label)
        moves = chain.flows(np.identity(chain.states, object), self.number)
        self._moves = fmpq_mat(moves.tolist())
        onward = chain.by_target(moves)[: chain.states]
        self._system = fmpq_mat((np.identity(chain.states, object) - onward).tolist())

    def flows(self, sums: Array) -> Array:
        return np.array((self._moves * self._matrix(sums.tolist())).tolist(), object)

    def add_rest(self, sums: Array, played: int, progress: Progress | None) -> Fraction:
        visits = np.zeros_like(sums)
        for power in range(3):
            known = sums[:, power] + self.screen(visits, played)[0][:, power]
            try:
                found = self._system.solve(self._matrix(len(known), 1, list(known)))
            except ZeroDivisionError:
                raise InputError(
                    f"the cascade of {self.label} never ends once some cells are on its screen"
                ) from None
            visits[:, power] = found.entries()
        _, ended, _, multiplied = self.screen(visits, played)
        self.add(ended, multiplied)
        return Fraction(0)


class _FloatSeries(_Series):
    dtype = number = float
    fraction = Fraction

    def __init__(self, chain: ScreenChain, multipliers: tuple[Exact, ...], label: str) -> None:
        most = max(1, *(move.credits for move in chain.moves)) * max(1, *multipliers)
        if chain.rarest < _RAREST or most > _CREDITS_RANGE:
            raise _out_of_range(label)
        super().__init__(chain, multipliers, label)
        if self.least * _CREDITS_RANGE < 1:
            raise _out_of_range(label)

    def moved(self, sums: Array, screen: int) -> Array:
        if np.any((sums > 0) & (sums < _TINY)):
            raise _out_of_range(self.label)
        return super().moved(sums, screen)

    def endings(self, progress: Progress | None) -> tuple[list[tuple[Outcome, Array]], Fraction]:
        if not any(move.awards for move in self.chain.moves):
            return super().endings(progress)
        tallies = RepeatedAwards(self.chain, self.moved, len(self.multipliers), self.label)
        return tallies.endings(self.first(), progress)

    def add_rest(self, sums: Array, played: int, progress: Progress | None) -> Fraction:
        chain = self.chain
        # Besides the chain's own: the credits, the totals, and the sums by source at the end.
        rounding = (chain.roundings + 16) * float(np.finfo(float).eps) / 2
        at_end = sum(len(move.paid) for move in chain.moves) * float(np.finfo(np.longdouble).eps)
        for screen in range(played, played + MAX_FOLLOWED):
            after, ended, _, multiplied = self.screen(sums, screen)
            self.add(ended, multiplied)
            ratio = largest_ratio(after, sums) * (1 + 2 * rounding)
            last = max(largest_ratio(ended, self.ended), largest_ratio(multiplied, self.multiplied))
            if ratio < 1 and last * ratio <= _TAIL * (1 - ratio):
                return Fraction(1.01 * ((screen + 2) * rounding + at_end + _TAIL))
            if progress:
                progress(min(1.0, float(np.log(last or _TAIL) / np.log(_TAIL))))
            if after[:, 0].sum() > _SLOWEST * sums[:, 0].sum():
                break
            sums = after
        cause = f"it goes on past {MAX_FOLLOWED:,} screens too often, and may never end"
        raise cannot_solve(self.label, cause, "Let fewer screens win")


def _out_of_range(label: str) -> LimitError:
    cause = "its chances or its pays span more than floats can hold"
    return cannot_solve(label, cause, "Make the weights and the pays more alike")
