"""From a spin's rules to the kernels' integer tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm, prod
from typing import NamedTuple

from pyprobe.backends.tables import (
    COMBINES,
    DIRECTIONS,
    LINE_RULES,
    MAX_CREDITS,
    MAX_ROWS,
    MAX_SCREENS,
    MAX_SYMBOLS,
    WINS,
    PatternTable,
    PrizeCode,
    ReelTable,
    ScatterTable,
    SpinTables,
    TallyTable,
    TargetTable,
    WildTable,
)
from pyprobe.errors import LimitError
from pyprobe.exact import Exact, common_unit, shown, simplest
from pyprobe.slots.model.rules import Award, Awards, Prize, Spin
from pyprobe.slots.spin.counts import Source, sources_of
from pyprobe.slots.spin.faces import Face, TooWideError, names_only_wilds, strip_face
from pyprobe.slots.spin.methods import keeps_steps
from pyprobe.slots.spin.request import Request
from pyprobe.slots.spin.tallies import Tally


class Encoded(NamedTuple):
    tables: SpinTables
    unit: Exact
    """The credits that the kernels count as 1."""
    awards: dict[Award, int]
    """Each award's radix in the packed code, from the lowest digit up."""
    sources: list[Source]
    numbers: Mapping[Face, int]
    """The kernels' symbol for each face."""

    def unpack(self, code: int) -> Awards:
        found = []
        for award, radix in self.awards.items():
            code, number = divmod(code, radix)
            if number:
                found.append((award, number))
        return tuple(sorted(found))


def encode(spin: Spin, faces: Collection[Face] = ()) -> Encoded:
    """The tables of a spin, in which these faces are the symbols 1, 2 and so on.

    They leave out `Spin.multiplier`, which only scales the result. Strips are as they land.
    """
    return _encoded(spin, _Symbols(spin, (), (), dict.fromkeys(faces)))


def encode_for_count(
    spin: Spin, faces: Collection[Face], tallies: Sequence[Tally], request: Request
) -> Encoded:
    """The same for an exact count, where faces share a symbol unless a rule tells them apart."""
    symbols = _Symbols(spin, faces, tallies, ())
    encoded = _encoded(spin, symbols)
    tables = encoded.tables._replace(
        by_screen=request.by_screen, keeps_steps=keeps_steps(spin, request)
    )
    if spin.cascade is None and (spin.top_reel or any(wild.spreads for wild in tables.wilds)):
        tables = _without_ties(tables)
    if tallies:
        reels = range(len(spin.reels))
        listed = [
            TallyTable(
                fold,
                [amounts.get(face, 0) for face in symbols.faces],
                [reel in on_reels for reel in reels],
                row_factors,
            )
            for fold, amounts, on_reels, row_factors in tallies
        ]
        tables = tables._replace(tallies=listed)
    return encoded._replace(tables=tables)


def _without_ties(tables: SpinTables) -> SpinTables:
    """The tables for columns that already hold the top reel's cells and the spread wilds."""
    reels = [
        reel._replace(heights=tuple((h + (index in tables.top_over), w) for h, w in reel.heights))
        for index, reel in enumerate(tables.reels[: len(tables.reels) - bool(tables.top_over)])
    ]
    if any(height > MAX_ROWS for reel in reels for height, _ in reel.heights):
        raise TooWideError(f"a reel that shows more than {MAX_ROWS} cells with the top reel's")
    wilds = [wild._replace(spreads=(), spare=()) for wild in tables.wilds]
    return tables._replace(reels=reels, wilds=wilds, top_over=())


def _encoded(spin: Spin, symbols: _Symbols) -> Encoded:
    radixes = _award_radixes(spin)
    coder = _PrizeCoder(spin, radixes)
    sources = sources_of(spin)
    paid_by = {name: index for index, (kind, name) in enumerate(sources) if kind == "symbol"}

    multipliers = spin.cascade.multipliers if spin.cascade else ()
    finer = lcm(*(multiplier.denominator for multiplier in multipliers))
    each = spin.cascade is not None and spin.cascade.count_scatters == "each"
    grid = spin.cell_multipliers
    tables = SpinTables(
        symbols=len(symbols.faces),
        sources=len(sources),
        reels=[
            ReelTable(symbols.strip(reel.symbols), reel.weights, reel.heights)
            for reel in spin.strips
        ],
        wins=WINS.index(spin.wins),
        direction=DIRECTIONS.index(spin.direction),
        combine=COMBINES.index(spin.wild_multipliers),
        lines=spin.lines,
        targets=[
            TargetTable(symbols.fitting(name), coder.codes(prizes), paid_by[name])
            for name, prizes in spin.pays.items()
            if name not in spin.wilds
        ],
        wilds=[
            WildTable(
                number,
                multiplier,
                wild.expands,
                coder.codes(spin.pays.get(name, ())),
                paid_by.get(name, 0),
                family,
                symbols.winning_as(spin.barred_from(name)),
                wild.spreads.cells if wild.spreads else (),
                symbols.winning_as(wild.spreads.spare) if wild.spreads else (),
            )
            for family, (name, wild) in enumerate(spin.wilds.items())
            for number, multiplier in symbols.winners.get(name, ())
        ],
        patterns=[
            PatternTable(
                [None if name is None else symbols.fitting(name) for name in pattern.match],
                coder.codes([pattern.prize])[0],
                paid_by[pattern.name],
                names_only_wilds(spin, pattern),
            )
            for pattern in spin.patterns
        ],
        scatters=[
            ScatterTable(
                symbols.scattering(scatter.symbols),
                scatter.on_reels,
                coder.codes(scatter.prizes, 1 if each else finer),
                index,
            )
            for index, scatter in enumerate(spin.scatters.values(), len(paid_by))
        ],
        cascade_multipliers=[_within_word(int(m * finer), "a multiplier") for m in multipliers],
        scatters_each=each,
        line_rule=LINE_RULES.index(spin.line_rule),
        sizes=symbols.sizes() if spin.counts_as else (),
        boosts=symbols.boosts() if spin.boosts else (),
        top_over=spin.top_reel.over if spin.top_reel else (),
        cell_steps=grid.steps if grid else (),
        cell_combine=COMBINES.index(grid.combine) if grid else 0,
        wins_as=symbols.wins_as,
    )
    unit = simplest(Fraction(coder.unit, finer))
    return Encoded(tables, unit, radixes, sources, symbols.numbers)


class _Symbols:
    """Numbers for the strips' faces and for further ones. 0 is every face that nothing reads."""

    def __init__(
        self, spin: Spin, more: Iterable[Face], tallies: Sequence[Tally], apart: Collection[Face]
    ) -> None:
        self._spin = spin
        in_wins = {*spin.pays, *spin.wilds, *spin.boosts, *spin.counts_as}.union(
            *spin.groups.values(),
            *(filter(None, pattern.match) for pattern in spin.patterns),
            *(wild.spreads.spare for wild in spin.wilds.values() if wild.spreads),
        )
        scattered = set(spin.counts_as).union(*(each.symbols for each in spin.scatters.values()))
        landing = sorted(set[str]().union(*(reel.symbols for reel in spin.strips)))
        on_strips = {name: strip_face(spin, name) for name in landing}

        self.faces = [Face("")]
        """One face of each number."""
        self.numbers: dict[Face, int] = {}
        self.winners: dict[str, list[tuple[int, int]]] = {}
        """The numbers that symbol wins read as each name, with their multipliers."""
        self.wins_as = [0]
        first_winner: dict[Hashable, int] = {None: 0}
        known: dict[Hashable, int] = {(None, None, None, *[0] * len(tallies)): 0}
        for face in chain(apart, on_strips.values(), more):
            wins = face.cover or (
                (face.symbol, face.multiplier) if face.symbol in in_wins else None
            )
            role = (
                wins,
                face.symbol if face.symbol in scattered else None,
                face if face in apart else None,
                *[tally.amounts.get(face, 0) for tally in tallies],
            )
            number = self.numbers[face] = known.setdefault(role, len(known))
            if number == len(self.faces):
                self.faces.append(face)
                self.wins_as.append(first_winner.setdefault(wins, number))
                if wins:
                    self.winners.setdefault(wins[0], []).append((number, wins[1]))
        if len(self.faces) > MAX_SYMBOLS:
            raise TooWideError(
                f"cells that can be more than {MAX_SYMBOLS} different things, by their symbols, "
                "multipliers and values"
            )
        self._on_strips = {name: self.numbers[face] for name, face in on_strips.items()}

    def strip(self, symbols: Iterable[str]) -> list[int]:
        return list(map(self._on_strips.__getitem__, symbols))

    def winning_as(self, symbols: Iterable[str]) -> list[int]:
        return sorted([number for name in symbols for number, _ in self.winners.get(name, ())])

    def fitting(self, target: str) -> list[int]:
        return self.winning_as(self._spin.fitting(target))

    def scattering(self, symbols: frozenset[str]) -> list[int]:
        symbols = self._spin.with_aliases(symbols)
        return [number for number, face in enumerate(self.faces) if face.symbol in symbols]

    def sizes(self) -> list[int]:
        spin = self._spin
        for scatter in spin.scatters.values():
            faces = map(self.faces.__getitem__, self.scattering(scatter.symbols))
            if any(face.cover and spin.size_of(face.symbol) > 1 for face in faces):
                raise TooWideError("wilds that spread over scatters which count as several")
        return [1 if face.cover else spin.size_of(face.symbol) for face in self.faces]

    def boosts(self) -> list[int]:
        found = dict(pair for name in self._spin.boosts for pair in self.winners.get(name, ()))
        return [found.get(number, 0) for number in range(len(self.faces))]


class _PrizeCoder:
    """Credits as multiples of their greatest common divisor, and awards as one number."""

    def __init__(self, spin: Spin, radixes: dict[Award, int]) -> None:
        scatter_prizes = (scatter.prizes for scatter in spin.scatters.values())
        amounts = {prize.credits for prize in chain(spin.symbol_prizes, *scatter_prizes)}
        self.unit = common_unit(amounts) or 1
        self._units = {amount: amount // self.unit for amount in amounts}
        _within_word(max(self._units.values(), default=0), "the largest pay")
        self._places, place = {}, 1
        for award, radix in radixes.items():
            self._places[award], place = place, place * radix

    def codes(self, prizes: Iterable[Prize], factor: int = 1) -> list[PrizeCode]:
        units = self._units
        codes = [(units[c] * factor, self._packed(awards) if awards else 0) for c, awards in prizes]
        if factor > 1:
            _within_word(max(codes)[0], "the largest pay")
        return codes

    def _packed(self, awards: Awards) -> int:
        return sum(self._places[award] * number for award, number in awards)


def _award_radixes(spin: Spin) -> dict[Award, int]:
    """For each award, one more than the most of it that a spin could win."""
    screens = MAX_SCREENS + 1 if spin.cascade else 1
    each = spin.cascade is not None and spin.cascade.count_scatters == "each"
    line_wins = len(spin.lines) * (2 if spin.direction == "both" else 1) * screens
    # Lines first: the merge keeps their awards in one word with the credits.
    givers: list[tuple[Iterable[Prize], int]] = [(spin.symbol_prizes, line_wins)]
    givers += [(scatter.prizes, screens if each else 1) for scatter in spin.scatters.values()]
    most: Counter[Award] = Counter()
    for prizes, times in givers:
        # Sorted, so that the dict keeps each award's largest number.
        for award, number in dict(sorted(a for prize in prizes for a in prize.awards)).items():
            most[award] += number * times
    radixes = {award: number + 1 for award, number in most.items()}
    if prod(radixes.values()) > MAX_CREDITS:
        names = ", ".join(shown(award.name) for award in radixes)
        raise LimitError(f"one spin can win too many combinations of awards to count: {names}")
    return radixes


def _within_word(units: int, what: str) -> int:
    if units > MAX_CREDITS:
        raise LimitError(
            f"{what} is {shown(units)} times the unit in which the game's amounts are all whole, "
            "past the limit of 2**63 - 1; write long decimals with fewer digits or as fractions"
        )
    return units
