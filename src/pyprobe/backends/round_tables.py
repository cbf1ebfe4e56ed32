"""A whole round as the C++ simulator takes it, and what it gives back: plain integers.

`src/cpp/slots/simulation/round_tables.hpp` holds the same fields. Wins are counted in one unit for
the round. An amount that no word holds is given as TOO_MUCH, and is a fault only if it is won.
"""

from enum import IntEnum
from typing import NamedTuple

from pyprobe.backends.tables import SpinTables

BLOCK_ROUNDS = 2**16
BLOCK_STREAMS = 256
MAX_ROUND_SPINS = 10_000_000
TOO_MUCH = 2**64 - 1
MAX_NUMBER = 2**63 - 1
"""The size of any number in a register."""
SECTIONS = 32
SECTION_ROUNDS = 32

AWARD_KINDS = ("spins", "draw", "bonus", "jackpot")
FAULTS = ("spin", "credits", "spins", "formula", "no return")
REVEALS_PER = ("spin", "reel", "cell")
READING_KINDS = ("count", "total", "new", "new_total", "reels", "stacked")
FIRST_REGISTERS = ("win", "cascades", "left", "played")
"""Those of every mode. Its counters follow."""

Chances = list[tuple[int, int]]
"""Outcomes with their weights, in the order of their tickets."""


class DropTable(NamedTuple):
    symbol: int
    number: Chances
    areas: list[tuple[int, ...]]
    """Lists of reels, for each of which the number is drawn once."""
    spare: list[int]


class RevealTable(NamedTuple):
    symbols: list[int]
    into: Chances
    per: int
    topic: int
    """The stream of its draws; for one that is drawn for each reel, that of the first reel."""


class CellDrawTable(NamedTuple):
    """A cell with one of the symbols draws a value, or the symbol that has its multiplier."""

    symbols: list[int]
    chances: Chances


class ReadingTable(NamedTuple):
    kind: int
    sets: list[tuple[list[int], list[int]]]
    """What a cell may show, and what it may have landed as. Only `stacked` has several pairs."""
    reels: tuple[int, ...]


class ScreenTables(NamedTuple):
    """All that decides a spin's screens, and what its events read off them."""

    spin: SpinTables
    independent: bool
    drops: list[DropTable]
    reveals: list[RevealTable]
    multipliers: list[CellDrawTable]
    values: list[CellDrawTable]
    readings: list[ReadingTable]
    keeps_landed: bool
    """Whether a cell can show another symbol than it landed as."""
    keeps_values: bool
    """Whether every spin draws its values. Otherwise only one that hands on its cells does."""
    has_events: bool
    by_screen: bool
    """Whether events run after each screen of a cascade."""
    levels_last: bool
    """Whether the cell multipliers last for the feature."""


class Code(IntEnum):
    """An instruction is (code, target, a, b), where a and b are registers.

    A jump goes to the instruction `target`, and arithmetic puts its result in that register. An
    instruction fails if its result is past MAX_NUMBER in size.
    """

    STOP = 0
    FAIL = 1
    JUMP = 2
    JUMP_IF_LESS = 3
    JUMP_IF_AT_MOST = 4
    JUMP_IF_EQUAL = 5
    JUMP_IF_UNEQUAL = 6
    COPY = 7
    ADD = 8
    SUBTRACT = 9
    MULTIPLY = 10
    FLOOR_DIVIDE = 11
    MODULO = 12
    EXACT_DIVIDE = 13
    """Fails if there is a remainder."""
    MIN = 14
    MAX = 15
    DRAW = 16
    """An outcome of the program's draw number a."""
    SET_LEFT = 17
    """`left` becomes a, as far as `max_spins` allows."""
    AWARD = 18
    """Gives the variant's award number `target`, a times."""
    HAPPEN = 19
    """The event that is part number `target` has happened, and `win` becomes a."""
    ALLOW = 20
    """The condition of variant number `target` holds."""


class ProgramTable(NamedTuple):
    instructions: list[tuple[int, int, int, int]]
    registers: list[int]
    """Their first values. Constants are among them."""
    draws: list[Chances]
    first_reading: int
    """The register from which on a spin's readings stand."""


class HoldTable(NamedTuple):
    symbols: list[int]
    expanding: list[list[int]]
    """The symbols of each held wild that expands, in the order in which they cover a reel."""
    from_trigger: bool
    move: int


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
    starts: list[tuple[int, int]]
    """Counters of its mode, rising, each with the register in which events leave a first value.

    The register after that one is 1 if they have.
    """


class VariantTable(NamedTuple):
    weight: int
    screens: int
    scale: int
    """The factor on the spin's credits, or with events on `win`, besides the drawn one."""
    awards: list[AwardDigit]
    """In the order in which they are given."""
    own_spins: AwardDigit | None
    """The spins that its wins add to the feature under way."""
    win_scale: int
    """From the spin's credits to `win`."""
    screen_events: int
    """The first instruction of those that run after each screen of a cascade."""
    spin_events: int
    """The same for the others."""
    by_readings: bool
    """Whether the readings of the last screen alone say if any event happens."""


class ModeTable(NamedTuple):
    variants: list[VariantTable]
    max_spins: int
    counters: list[Chances]
    hold: HoldTable | None
    program: ProgramTable
    conditions: int | None
    """The first instruction of the variants' conditions, if any has one."""


class BonusTable(NamedTuple):
    prizes: list[tuple[int, int, int]]
    """Each one's weight, credits, and whether it stops the bonus."""
    replace: bool
    length: int


class CyclesTable(NamedTuple):
    """How the rounds of a game with top-level counters are cut into cycles."""

    home: list[int] | None
    """The counters with which each cycle starts. Without them a whole block is one cycle."""
    warm_up: int
    """The rounds played before a block that has no home."""
    longest: int


class RoundTables(NamedTuple):
    screens: list[ScreenTables]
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
    cycles: CyclesTable | None


class RawSums(NamedTuple):
    """One section's sums, as a plain tuple. Each inner list holds Σx⁰, Σx¹, ... over rounds."""

    hits: int
    largest: int
    bands: list[list[int]]
    part_wins: list[list[int]]
    """Of their sizes, since an event may lower the win."""
    part_losses: list[int]
    """The sum of the sizes of those below 0."""
    part_plays: list[list[int]]
    triggers: list[int]
    stretches: list[list[int]]
    """Only the wins below the cap."""
    cycles: list[list[int]]
    """For each stretch, the sums that `simulator.totals.CycleSums` names."""


class RawFault(NamedTuple):
    """Why the simulator stopped, as a plain tuple."""

    kind: int
    place: int
    """The index of a spin's screen tables, or else of the mode."""
    detail: int
    """The spin's key, or the instruction that failed."""
    stops: list[tuple[int, int]]
    """A spin's stops and heights."""
    registers: list[int]


CONTROLS = 4


class SampleJob(NamedTuple):
    """So many independent plays of one piece of a round."""

    piece: tuple[int, int, int]
    """Its mode, the spins of a whole feature or 0 for a single spin, and its factor."""
    variant: int
    stratum: int | None
    """Of that variant. With None the piece is played as it comes, in any variant."""
    has_controls: bool
    seed: int
    samples: int
    share: float
    """Of the progress."""


class RawTerms(NamedTuple):
    """A job's sums, as a plain tuple. Terms 2m and 2m + 1 are the win and the spins of mode m.

    CONTROLS pairs follow, each for one weight of the spins of the piece's mode: the sum of the
    weight × the first screen's win, which sticks at TOO_MUCH, and the sum of the weight.
    """

    started: list[tuple[int, int, int, int]]
    """Each further term, and the piece whose starts it counts."""
    sums: list[int]
    squares: list[int]
    products: list[list[int]]
    """Of each term with the lower ones, without zeros at the end."""
