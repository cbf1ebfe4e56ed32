"""A whole round as the C++ simulator takes it, and what it gives back: plain integers.

`src/cpp/slots/simulation/simulate.hpp` holds the same fields. Wins are counted in one unit for the
whole round. An amount that no word holds is given as TOO_MUCH, and is a fault only if it is won.
"""

from typing import NamedTuple

from pyprobe.backends.tables import SpinTables

BLOCK_ROUNDS = 2**16
BLOCK_STREAMS = 256
MAX_ROUND_SPINS = 10_000_000
TOO_MUCH = 2**64 - 1

AWARD_KINDS = ("spins", "draw", "bonus", "jackpot")
FAULTS = ("spin", "credits", "spins")


class AwardDigit(NamedTuple):
    """One award that a variant can give: its number is `code // place % radix`."""

    place: int
    radix: int
    kind: int
    table: int
    """The index of its draw or bonus."""
    part: int
    """The mode, bonus or jackpot that it leads to. Modes are the first parts."""
    trigger: int
    scale: int
    """The worth of a jackpot, or the factor on a bonus's credits besides the drawn one."""


class VariantTable(NamedTuple):
    weight: int
    spin: int
    scale: int
    """The factor on the spin's credits, besides the drawn one."""
    awards: list[AwardDigit]
    """In the order in which they are given."""


class ModeTable(NamedTuple):
    variants: list[VariantTable]
    max_spins: int


class BonusTable(NamedTuple):
    prizes: list[tuple[int, int, int]]
    """Each one's weight, credits, and whether it stops the bonus."""
    replace: bool
    length: int


class RoundTables(NamedTuple):
    spins: list[SpinTables]
    modes: list[ModeTable]
    """The paid spin first."""
    draws: list[list[tuple[int, int, int]]]
    """Each option's weight, spins and factor."""
    bonuses: list[BonusTable]
    parts: int
    triggers: int
    plain_factor: int
    """The factor where none was drawn."""
    band_starts: list[int]
    """From 0, and never falling. Of equal ones, the last gets the wins."""
    cap: int


class RawRounds(NamedTuple):
    """The simulator's result, as a plain tuple. Each inner list holds Σx⁰, Σx¹, ... over rounds."""

    hits: int
    largest: int
    bands: list[list[int]]
    part_wins: list[list[int]]
    part_plays: list[list[int]]
    triggers: list[int]
    stretches: list[list[int]]
    """Only the wins below the cap."""
    fault: tuple[int, int, list[tuple[int, int]]] | None
    """Its kind, the index of its spin or mode, and a spin's stops and heights; then no counts."""
