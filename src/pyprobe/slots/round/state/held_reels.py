"""Held cells one reel at a time, for modes in which each reel's cells change by themselves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Award, Spin
from pyprobe.slots.round.awards import possible_awards
from pyprobe.slots.round.state import state_limits
from pyprobe.slots.round.state.held_cells import Column, HeldPattern, Holding
from pyprobe.slots.round.state.mode_spins import ModeSpins, State
from pyprobe.slots.spin.columns import reel_columns
from pyprobe.slots.spin.request import Cell


class Landed(NamedTuple):
    cells: tuple[Cell, ...]
    chance: Fraction
    stays: Column


class HeldReels:
    def __init__(self, spins: ModeSpins, holding: Holding) -> None:
        self.spins, self.holding = spins, holding
        self.suit_matrices = not any(spins.takers) and all(
            _suits_matrices(spin) for _, spin in spins.mode.variants
        )
        self._landed: dict[tuple[int, int, Column], list[Landed]] = {}

    @classmethod
    def of(cls, spins: ModeSpins) -> HeldReels | None:
        """None if one draw changes several reels, or if alike reels are pooled."""
        holding = spins.holding
        if holding is None or holding.alike:
            return None
        return cls(spins, holding) if all(_by_reel(v.spin) for v in spins.mode.variants) else None

    def landed(self, variant: int, reel: int, held: Column) -> list[Landed]:
        """What a reel can show."""
        if (variant, reel, held) not in self._landed:
            spin = self.spins.mode.variants[variant].spin
            columns = reel_columns(spin, reel, self.spins.cells.column(held))
            self._landed[variant, reel, held] = [
                Landed(cells, chance, self.holding.column(reel, held, cells, spin))
                for cells, chance in columns.items()
            ]
        return self._landed[variant, reel, held]

    def reachable(self, patterns: Iterable[HeldPattern]) -> list[set[Column]]:
        """For each reel, all that it can hold before a spin, in features that start so."""
        columns = list(map(set, zip(*patterns, strict=True)))
        while True:
            more = list(map(set.union, columns, self._moved(self._stay(columns))))
            if more == columns:
                return columns
            columns = more
            if (number := prod(map(len, columns))) > state_limits.PATTERN_MOVES:
                cause = f"{number:,} patterns, past the limit of {state_limits.PATTERN_MOVES:,}"
                raise state_limits.too_many_patterns(self.holding.name, self.holding.symbols, cause)

    def has_many_states(self, start: State) -> bool:
        """Whether the patterns that a feature's spins leave pass the number solved exactly."""
        mode, own = self.spins.mode, Award("spins", self.spins.name)
        varies = any(
            own in possible_awards(spin, mode) or _sets_left(spin) for _, spin in mode.variants
        )
        longest = mode.max_spins or state_limits.EXACT_STATES if varies else start.left + 1
        columns = [{column} for column in start.board.held]
        states = 0
        for _ in range(longest - 1):
            stay = self._stay(columns)
            # Where the length varies, a pattern may come with one value of `left` only.
            states = prod(map(len, stay)) + (0 if varies else states)
            if states > state_limits.EXACT_STATES:
                return True
            before, columns = columns, self._moved(stay)
            if varies and before == columns:
                break
        return False

    def check_patterns(self, start: State) -> None:
        """Refuse a feature that is sure to have too many patterns for a count of each."""
        spins = [spin for _, spin in self.spins.mode.variants]
        if spins[0].when or any(map(_sets_left, spins)):
            return
        columns = [{column} for column in start.board.held]
        for _ in range(start.left):
            before, columns = columns, self._moved(self._stay(columns, 1))
            if (number := prod(map(len, columns))) > state_limits.PATTERNS:
                raise state_limits.too_many_counts(self.holding.name, self.holding.symbols, number)
            if before == columns:
                break

    def _stay(self, columns: Sequence[set[Column]], first: int | None = None) -> list[set[Column]]:
        variants = range(len(self.spins.mode.variants))[:first]
        return [
            {shown.stays for v in variants for held in own for shown in self.landed(v, reel, held)}
            for reel, own in enumerate(columns)
        ]

    def _moved(self, columns: Sequence[set[Column]]) -> list[set[Column]]:
        return [
            {empty} if source is None else columns[source]
            for empty, source in zip(self.holding.empty, self.holding.sources, strict=True)
        ]


def _sets_left(spin: Spin) -> bool:
    return any("left" in dict(event.sets) for event in spin.events)


def _by_reel(spin: Spin) -> bool:
    ordered = spin.independent or all(reel.ordered for reel in spin.reels)
    return ordered and not has(spin, Effect.TIES_REELS)


def _suits_matrices(spin: Spin) -> bool:
    """Whether nothing ties the reels together but lines and sums over reels."""
    kinds = {reading.kind for formula in spin.formulas for reading in formula.readings}
    return (
        spin.wins == "lines"
        and not has(spin, Effect.READS_POSITIONS)
        and kinds <= {"count", "new", "reels"}
        and not any(prize.awards for prize in spin.symbol_prizes)
    )
