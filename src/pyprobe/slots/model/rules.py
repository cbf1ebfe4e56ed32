"""A slot game's rules after validation: every default filled in, every mode and variant whole."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from math import prod
from typing import Literal, NamedTuple, TypeVar

from pyprobe.exact import Exact
from pyprobe.slots.model.formulas import Formula

T = TypeVar("T")

Chances = tuple[tuple[T, int], ...]
"""Outcomes in rising order, each with its weight, which is above 0. A sure one has weight 1."""

BASE = "base"
"""The name of the paid spin's mode."""


class Award(NamedTuple):
    """Something that a spin wins and that is played or paid after it."""

    kind: Literal["spins", "draw", "bonus", "jackpot"]
    name: str
    """A key of the game's modes, draws, bonuses or jackpots."""

    @property
    def starts_spins(self) -> bool:
        return self.kind in ("spins", "draw")


Awards = tuple[tuple[Award, int], ...]
"""Awards in sorted order, each with its number (of spins, or of times), which is above 0."""


class Prize(NamedTuple):
    credits: Exact = 0
    awards: Awards = ()


NO_PRIZE = Prize()

PrizeTable = tuple[Prize, ...]
"""The prize at each count from 0: up to the reels for lines and ways, else up to the cells.

Cells of a top reel are included, and the table is longer where one cell counts as several.
"""


@dataclass(frozen=True, slots=True)
class Reel:
    symbols: tuple[str, ...]
    weights: tuple[int, ...]
    """One a stop. A stop of weight 0 is never drawn, but shows beside others."""
    heights: tuple[tuple[int, int], ...]
    """Each height with its weight, which is above 0. A fixed height has weight 1."""
    ordered: bool
    """False for a table of counts, held as one stop a symbol with its count as the weight."""

    @property
    def total_weight(self) -> int:
        return sum(self.weights) * sum(weight for _, weight in self.heights)

    @property
    def tallest(self) -> int:
        return max(self.heights)[0]

    def window_counts(self, symbols: frozenset[str], height: int) -> bytes:
        """For each stop, the number of cells that land with one of the symbols."""
        marks = bytes(map(symbols.__contains__, self.symbols))
        ring = marks + (marks * height)[: height - 1]
        # With a byte a stop, one product adds up every window of the strip.
        sums = int.from_bytes(ring, "little") * int.from_bytes(b"\1" * height, "little")
        return sums.to_bytes(len(ring) + height, "little")[height - 1 : len(ring)]


@dataclass(frozen=True, slots=True)
class TopReel:
    """A strip that lies across the reels, and adds a cell to some of them."""

    reel: Reel
    """Its one height is the number of cells that it shows."""
    over: tuple[int, ...]
    """The reels below it, rising from 0."""


@dataclass(frozen=True, slots=True)
class Spread:
    cells: tuple[tuple[int, int], ...]
    """Offsets as (reels to the right, rows down), sorted and without (0, 0)."""
    spare: frozenset[str]


@dataclass(frozen=True, slots=True)
class Wild:
    multipliers: Chances[int]
    """Drawn by each cell."""
    barred: frozenset[str]
    expands: bool
    spreads: Spread | None = None
    not_for: frozenset[str] = frozenset()
    """The wilds that it cannot stand for."""

    @property
    def multiplier(self) -> int:
        """Its multiplier, or the largest where that is drawn."""
        return self.multipliers[-1][0]

    @property
    def covers(self) -> bool:
        """Whether symbol wins read it on other cells than its own."""
        return self.expands or self.spreads is not None


@dataclass(frozen=True, slots=True)
class Reveal:
    into: Chances[str]
    per: Literal["spin", "reel", "cell"]


@dataclass(frozen=True, slots=True)
class Drop:
    symbol: str
    count: Chances[int]
    reels: tuple[int, ...]
    """Rising from 0."""
    per: Literal["screen", "reel"]
    spare: frozenset[str]


@dataclass(frozen=True, slots=True)
class CellMultipliers:
    steps: tuple[int, ...]
    """The factor at each level. The last holds from then on, and differs from the one before."""
    combine: Literal["sum", "product", "largest"]
    lasts: Literal["spin", "feature"]


@dataclass(frozen=True, slots=True)
class CountsAs:
    symbol: str
    count: int


@dataclass(frozen=True, slots=True)
class Event:
    """An event as one mode plays it. A formula that the file leaves out is None."""

    name: str
    """Its label in reports: the key `name`, or else "Event 1" for the first, and so on."""
    on: Literal["spin", "screen"] = "spin"
    when: Formula | None = None
    multiply: Formula | None = None
    pay: Formula | None = None
    spins: Formula | None = None
    """None too in a mode that does not retrigger."""
    mode: str | None = None
    """The mode that `spins` are played in, and None without them."""
    start: tuple[tuple[str, Formula], ...] = ()
    """First values for counters of `mode`, sorted by name. Empty if that is the event's own."""
    awards: Awards = ()
    """Its bonus and its jackpot."""
    sets: tuple[tuple[str, Formula | Chances[Exact]], ...] = ()
    """The key `set`: new values for counters and `left`, sorted by name."""

    @property
    def bonus(self) -> str | None:
        return next((award.name for award, _ in self.awards if award.kind == "bonus"), None)

    @property
    def jackpot(self) -> str | None:
        return next((award.name for award, _ in self.awards if award.kind == "jackpot"), None)

    @property
    def formulas(self) -> Iterator[Formula]:
        given = (self.when, self.multiply, self.pay, self.spins)
        assigned = (value for _, value in (*self.start, *self.sets))
        return (value for value in (*given, *assigned) if isinstance(value, Formula))


@dataclass(frozen=True, slots=True)
class Pattern:
    match: tuple[str | None, ...]
    """A symbol or group for each reel, or None for any."""
    prize: Prize
    name: str
    """Its label in reports, unlike any symbol's. The orders of an any-order pattern share one."""


@dataclass(frozen=True, slots=True)
class Scatter:
    symbols: frozenset[str]
    on_reels: tuple[bool, ...]
    prizes: PrizeTable
    """Its pays in credits, with its awards."""


@dataclass(frozen=True, slots=True)
class Cascade:
    multipliers: tuple[Exact, ...]
    count_scatters: Literal["last", "each"]


@dataclass(frozen=True, eq=False)
class Spin:
    """The rules of one variant of one mode. Spins with the same rules are equal, and hashable."""

    reels: tuple[Reel, ...]
    wins: Literal["lines", "ways", "anywhere", "clusters"]
    lines: tuple[tuple[int, ...], ...]
    """Empty outside a line game."""
    direction: Literal["left", "right", "both", "adjacent", "either"]
    pays: Mapping[str, PrizeTable]
    """In the file's order. Only a line win can carry awards, and then outranks any without."""
    groups: Mapping[str, frozenset[str]]
    patterns: tuple[Pattern, ...]
    """An any-order pattern stands here once for each of its orders."""
    wilds: Mapping[str, Wild]
    wild_multipliers: Literal["largest", "product", "sum"]
    scatters: Mapping[str, Scatter]
    cascade: Cascade | None
    multiplier: Exact
    """The factor on the spin's credits and on the prizes of its bonuses, but not on jackpots."""
    values: Mapping[str, Chances[Exact]] = field(default_factory=dict)
    reveals: Mapping[str, Reveal] = field(default_factory=dict)
    independent: bool = False
    events: tuple[Event, ...] = ()
    drops: tuple[Drop, ...] = ()
    top_reel: TopReel | None = None
    cell_multipliers: CellMultipliers | None = None
    line_rule: Literal["best", "first", "plain"] = "best"
    boosts: Mapping[str, Chances[int]] = field(default_factory=dict)
    """The multiplier of each boost, drawn by each cell."""
    counts_as: Mapping[str, CountsAs] = field(default_factory=dict)
    when: Formula | None = None
    """The condition on which this variant can be drawn."""

    @property
    def formulas(self) -> Iterator[Formula]:
        if self.when:
            yield self.when
        for event in self.events:
            yield from event.formulas

    @property
    def symbol_prizes(self) -> Iterator[Prize]:
        """Those of its pays and its patterns."""
        return chain(*self.pays.values(), (pattern.prize for pattern in self.patterns))

    @property
    def heights(self) -> tuple[int, ...] | None:
        """The rows of each reel, or None if any are drawn."""
        fixed = all(len(reel.heights) == 1 for reel in self.reels)
        return tuple(reel.tallest for reel in self.reels) if fixed else None

    @property
    def strips(self) -> tuple[Reel, ...]:
        """The reels, and then the top reel."""
        return (*self.reels, self.top_reel.reel) if self.top_reel else self.reels

    @property
    def other_strips(self) -> dict[str, Reel]:
        """The strips after the reels, by their keys."""
        return {"top_reel": self.top_reel.reel} if self.top_reel else {}

    def strips_over(self, reel: int) -> tuple[Reel, ...]:
        """Those of the other strips that each add a cell above this reel's first row."""
        return (self.top_reel.reel,) if self.top_reel and reel in self.top_reel.over else ()

    def with_strips(self, strips: Sequence[Reel]) -> Spin:
        top = self.top_reel and replace(self.top_reel, reel=strips[-1])
        return replace(self, reels=tuple(strips[: len(self.reels)]), top_reel=top)

    @property
    def expanding(self) -> list[str]:
        """The wilds that cover their reels. Of two on one reel, the earlier does."""
        return [name for name, wild in self.wilds.items() if wild.expands]

    def put_on(self, reel: int | None = None) -> set[str]:
        """The symbols that can land on this reel, or on any, from no strip."""
        return {drop.symbol for drop in self.drops if reel is None or reel in drop.reels}

    def multipliers_of(self, symbol: str) -> Chances[int]:
        """The draw of the multiplier that a cell with this symbol carries."""
        wild = self.wilds.get(symbol)
        return wild.multipliers if wild else self.boosts.get(symbol, ((1, 1),))

    @property
    def further_multipliers(self) -> int:
        """The outcomes of all symbols' multipliers, less one for each symbol."""
        return sum(len(self.multipliers_of(name)) - 1 for name in (*self.wilds, *self.boosts))

    def names_of(self, symbol: str) -> tuple[str, ...]:
        """The symbol, and the one that it counts as."""
        alias = self.counts_as.get(symbol)
        return (symbol, alias.symbol) if alias else (symbol,)

    def size_of(self, symbol: str) -> int:
        """The cells that one cell of it counts as."""
        alias = self.counts_as.get(symbol)
        return alias.count if alias else 1

    @property
    def largest_size(self) -> int:
        return max(map(self.size_of, self.counts_as), default=1)

    @property
    def largest_count(self) -> int:
        """What a screen full of one symbol can count as."""
        return self.largest_size * sum(strip.tallest for strip in self.strips)

    def with_aliases(self, symbols: Collection[str]) -> frozenset[str]:
        """These symbols, and those that count as one of them."""
        if not self.counts_as:
            return frozenset(symbols)
        aliases = [name for name, alias in self.counts_as.items() if alias.symbol in symbols]
        return frozenset((*symbols, *aliases))

    def fitting(self, target: str) -> frozenset[str]:
        """The symbols that can be part of a win of this symbol or group."""
        wilds = self.wilds.items()
        helping = [name for name, w in wilds if target not in w.barred and target not in w.not_for]
        return self.with_aliases([*self.groups.get(target, (target,)), *helping])

    def barred_from(self, wild: str) -> set[str]:
        """The wilds that cannot be part of a win of this one's own row."""
        return {name for name, other in self.wilds.items() if wild in other.not_for}

    @property
    def first_factor(self) -> int:
        """The factor of a position that has been in no win yet."""
        return self.cell_multipliers.steps[0] if self.cell_multipliers else 1

    @property
    def keeps_levels(self) -> bool:
        """Whether the positions' factors last from one spin to the next."""
        return self.cell_multipliers is not None and self.cell_multipliers.lasts == "feature"

    @property
    def cycle(self) -> int:
        """The total weight of all stop combinations."""
        return prod(reel.total_weight for reel in self.strips)

    @property
    def combinations(self) -> int:
        """The number of stop combinations, drawn heights included."""
        return prod(len(reel.symbols) * len(reel.heights) for reel in self.strips)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        # Tables become tuples, since their order settles ties.
        parts = self.__getstate__().values()
        return tuple([tuple(part.items()) if isinstance(part, dict) else part for part in parts])

    @cached_property
    def _hash(self) -> int:
        return hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Spin) and self._key == other._key)

    def __getstate__(self) -> dict[str, object]:
        # The hash of text differs from one process to another.
        return {each.name: getattr(self, each.name) for each in fields(self)}


class Variant(NamedTuple):
    weight: int
    spin: Spin


@dataclass(frozen=True, slots=True)
class Hold:
    symbols: frozenset[str]
    from_trigger: bool
    move: int


@dataclass(frozen=True, slots=True)
class Mode:
    variants: tuple[Variant, ...]
    """At least one, each with a weight above 0."""
    retrigger: bool
    """If false, the awards of kind spins and draw that its spins list are not given."""
    max_spins: int | None
    counters: Mapping[str, Chances[Exact]] = field(default_factory=dict)
    """First values, sorted by name. Those of the paid spin last from one round to the next."""
    hold: Hold | None = None

    @property
    def has_state(self) -> bool:
        """Whether a spin can depend on the spins before it, or on how many are to come."""
        return (
            self.hold is not None
            or self.max_spins is not None
            or any(_keeps_state(spin) for _, spin in self.variants)
        )


def _keeps_state(spin: Spin) -> bool:
    return (
        any(event.sets for event in spin.events)
        or any(formula.variables & {"left", "played"} for formula in spin.formulas)
        or spin.keeps_levels
    )


class DrawOption(NamedTuple):
    weight: int
    spins: int
    multiplier: Exact


@dataclass(frozen=True, slots=True)
class Draw:
    """An award that draws its spins and its multiplier once, and starts a feature of its own.

    The multiplier holds for every spin that follows from it, retriggers included, as a further
    factor on `Spin.multiplier`. Only the paid spin can award a draw.
    """

    mode: str
    options: tuple[DrawOption, ...]


class BonusPrize(NamedTuple):
    weight: int
    """Its weight in a draw, or its number of copies among the picks."""
    credits: Exact
    stops: bool
    """Whether picking it ends the bonus, after it is paid."""


@dataclass(frozen=True, slots=True)
class Bonus:
    prizes: tuple[BonusPrize, ...]
    replace: bool
    """True for draws, false for picks."""
    count: int
    """The number of draws or picks; a stop ends picks sooner."""


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules of a whole round at one bet."""

    bet: Exact
    """The credits that a round costs, by which the RTP and `max_win` are measured."""
    modes: Mapping[str, Mode]
    """The paid spin first, as BASE, then each mode that can be awarded."""
    draws: Mapping[str, Draw]
    bonuses: Mapping[str, Bonus]
    jackpots: Mapping[str, Exact]
    """Each jackpot's reset value in credits."""
    max_win: Exact | None

    @property
    def cap(self) -> Exact | None:
        """`max_win` in credits."""
        return None if self.max_win is None else self.max_win * self.bet

    def paid(self, credits: Exact) -> Exact:
        """What a round that wins so many credits pays."""
        return credits if self.cap is None else min(credits, self.cap)
