"""What decides each spin's screens, as tables for the C++ simulator."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from math import lcm
from typing import NamedTuple

from pyprobe.backends.round_tables import (
    MAX_NUMBER,
    READING_KINDS,
    REVEALS_PER,
    CellDrawTable,
    DropTable,
    HoldTable,
    ReadingTable,
    RevealTable,
    ScreenTables,
)
from pyprobe.errors import LimitError
from pyprobe.exact import shown
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import Mode, Rules, Spin
from pyprobe.slots.round.lowering import Place, spins_of
from pyprobe.slots.spin.encoding import Encoded, encode
from pyprobe.slots.spin.faces import Face, TooWideError, landing_symbols, strip_face
from pyprobe.slots.spin.methods import why_not

_TOPICS_A_REVEAL = 16
_TOTALS = ("total", "new_total")


class Screens(NamedTuple):
    spin: Spin
    encoded: Encoded
    readings: tuple[Reading, ...]
    tables: ScreenTables


class _Needs(NamedTuple):
    """What a spin's events and its mode ask of its screens."""

    readings: tuple[Reading, ...]
    keeps_landed: bool
    keeps_values: bool
    has_events: bool
    by_screen: bool


class GameScreens:
    """The screens of all spins. Those that differ only in what follows from them share tables.

    With `shows_all`, they keep each symbol and value apart, also where no rule needs that.
    """

    def __init__(self, rules: Rules, shows_all: bool = False) -> None:
        self._shows_all = shows_all
        spins = [spin for _, spin in spins_of(rules)]
        holds = [mode.hold for mode in rules.modes.values() if mode.hold]
        self._hidden = {name for spin in spins for name in spin.reveals}
        self._reads_values = any(r.kind in _TOTALS for spin in spins for r in _readings(spin))
        self._shows_values = shows_all and any(spin.values for spin in spins)
        self._hands_on_values = self._reads_values and bool(holds)
        lasting = self._hidden.union(*(hold.symbols for hold in holds)) if holds else set()
        self._lasting = sorted({face for spin in spins for face in _faces(spin, lasting)})
        """What a held cell can be. These are the first symbols of every spin."""
        values = (x for spin in spins for draw in spin.values.values() for x, _ in draw)
        self.value_scale = lcm(*(x.denominator for x in values))
        """Values are counted in so many parts of 1."""

        self.listed: list[Screens] = []
        self.index: dict[Place, int] = {}
        known: dict[Hashable, int] = {}
        for place, spin in spins_of(rules):
            bare = replace(spin, multiplier=1, events=(), when=None)
            needs = self._needs(rules.modes[place[0]], spin)
            self.index[place] = known.setdefault((bare, needs), len(known))
            if len(known) > len(self.listed):
                self.listed.append(self._screens(bare, needs))

    def __getitem__(self, place: Place) -> Screens:
        return self.listed[self.index[place]]

    def hold(self, mode: Mode) -> HoldTable | None:
        if (hold := mode.hold) is None:
            return None

        def numbers(symbols: Collection[str]) -> list[int]:
            return [n for n, face in enumerate(self._lasting, 1) if face.symbol in symbols]

        expanding = [numbers([n]) for n in mode.variants[0].spin.expanding if n in hold.symbols]
        return HoldTable(numbers(hold.symbols), expanding, hold.from_trigger, hold.move)

    def _needs(self, mode: Mode, spin: Spin) -> _Needs:
        readings = _readings(spin)
        one_by_one = mode.hold is not None or any(each.keeps_levels for _, each in mode.variants)
        return _Needs(
            readings,
            keeps_landed=bool(spin.reveals or (mode.hold and self._hidden)),
            keeps_values=self._shows_values
            or any(reading.kind in _TOTALS for reading in readings)
            or (one_by_one and self._hands_on_values),
            has_events=bool(spin.events),
            by_screen=bool(spin.cascade) and any(event.on == "screen" for event in spin.events),
        )

    def _screens(self, spin: Spin, needs: _Needs) -> Screens:
        if mechanic := why_not("simulator", spin):
            raise TooWideError(mechanic)
        values = spin.values if needs.keeps_values or self._hands_on_values else {}
        brought = spin.put_on()
        brought.update(name for reveal in spin.reveals.values() for name, _ in reveal.into)
        present = landing_symbols(spin) | brought
        drawing = {name for name in present if len(spin.multipliers_of(name)) > 1}
        told_apart = {*spin.reveals, *values, *drawing, *brought}.union(
            *(reading.symbols for reading in needs.readings), *(drop.spare for drop in spin.drops)
        )
        told_apart |= present if self._shows_all else set()
        encoded = encode(spin, [*self._lasting, *sorted(_faces(spin, told_apart & present))])

        def number(name: str) -> int:
            return encoded.numbers[strip_face(spin, name)]

        def numbers(symbols: Collection[str]) -> list[int]:
            return [n for face, n in encoded.numbers.items() if face.symbol in symbols]

        def matching(symbols: frozenset[str]) -> tuple[list[int], list[int]]:
            landed = symbols & self._hidden if needs.keeps_landed else ()
            return numbers(spin.with_aliases(symbols)), numbers(landed)

        tables = ScreenTables(
            spin=encoded.tables,
            independent=spin.independent,
            drops=[
                DropTable(
                    number(drop.symbol),
                    list(drop.count),
                    [drop.reels] if drop.per == "screen" else [(reel,) for reel in drop.reels],
                    numbers(drop.spare),
                )
                for drop in spin.drops
            ],
            reveals=[
                RevealTable(
                    numbers([name]),
                    [(number(outcome), weight) for outcome, weight in reveal.into],
                    REVEALS_PER.index(reveal.per),
                    _TOPICS_A_REVEAL * place,
                )
                for place, (name, reveal) in enumerate(sorted(spin.reveals.items()), 1)
            ],
            multipliers=[
                CellDrawTable(
                    numbers([name]),
                    [(encoded.numbers[Face(name, x)], w) for x, w in spin.multipliers_of(name)],
                )
                for name in sorted(drawing)
            ],
            values=[CellDrawTable(numbers([name]), self._values(spin, name)) for name in values],
            readings=[
                ReadingTable(READING_KINDS.index(r.kind), list(map(matching, _sets(r))), r.reels)
                for r in needs.readings
            ],
            keeps_landed=needs.keeps_landed,
            keeps_values=needs.keeps_values,
            has_events=needs.has_events,
            by_screen=needs.by_screen,
            levels_last=spin.keeps_levels,
        )
        return Screens(spin, encoded, needs.readings, tables)

    def _values(self, spin: Spin, name: str) -> list[tuple[int, int]]:
        chances = [(int(x * self.value_scale), weight) for x, weight in spin.values[name]]
        if chances[-1][0] * sum(reel.tallest for reel in spin.strips) > MAX_NUMBER:
            raise LimitError(
                f"a screen full of {shown(name)} is worth more than the limit of 2^63 − 1 times "
                f"1/{self.value_scale}, the unit in which all values are whole numbers; lower the "
                "largest values, or write long decimals with fewer digits"
            )
        return chances


def _readings(spin: Spin) -> tuple[Reading, ...]:
    return tuple(dict.fromkeys(reading for each in spin.formulas for reading in each.readings))


def _sets(reading: Reading) -> list[frozenset[str]]:
    if reading.kind == "stacked":
        return [frozenset([name]) for name in sorted(reading.symbols)]
    return [reading.symbols]


def _faces(spin: Spin, symbols: Collection[str]) -> Iterator[Face]:
    return (Face(name, x) for name in symbols for x, _ in spin.multipliers_of(name))
