"""A spin as a mixture of products, in each of which the reels stop independently of one another.

Kernels count products. What ties reels together is fixed in each product: a reveal per spin, the
top reel's stop, how many cells of each reel a drop takes, and where wilds spread to.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, compress, groupby, product
from math import comb, gcd, lcm, prod
from typing import NamedTuple

from pyprobe.backends.tables import MAX_REEL_WEIGHT, ColumnTable, ReelTable
from pyprobe.exact import Exact, simplest
from pyprobe.slots.model.rules import Chances, Reel, Spin
from pyprobe.slots.spin.columns import (
    ColumnMaker,
    Dropped,
    Revealed,
    chances_of,
    landed_in,
    shared_reveals,
)
from pyprobe.slots.spin.counts import Box
from pyprobe.slots.spin.faces import Face, landing_symbols
from pyprobe.slots.spin.refills import Draw, Numbered, drawn_in_advance
from pyprobe.slots.spin.request import HeldColumn

Held = tuple[Chances[HeldColumn], ...]
Covers = frozenset[tuple[int, int, str, int]]
"""Where wilds spread to: each reel and row, with the wild and its multiplier."""
Columns = dict[tuple[tuple[Face, ...], int], Exact]
"""The weight of each column, by its faces and its stop."""

_NOT_HELD: Chances[HeldColumn] = (((), 1),)


class Product(NamedTuple):
    factor: Exact
    """What its counts are multiplied by."""
    reels: tuple[ColumnTable, ...]


class _Tie(NamedTuple):
    """All about a column that the other reels, or the strip that refills it, depend on."""

    dropped: Dropped
    covers: Covers
    revealed: tuple[tuple[str, str], ...]


class _Group(NamedTuple):
    """A reel's columns with one tie."""

    tie: _Tie
    columns: Columns
    """Empty for windows on a strip, whose only table is made at once."""
    tables: dict[tuple[Covers, int], list[tuple[Exact, ColumnTable]]]
    """By the covers that it receives, and the reach."""


def strip_columns(reel: ReelTable, stops: range) -> ColumnTable:
    """The columns of a reel whose cells make no draws."""
    tallest = max(height for height, _ in reel.heights)
    strip = bytes(reel.strip)
    ring = strip + (strip * tallest)[:tallest]
    weights = reel.weights[stops.start : stops.stop]
    drawn = list(compress(stops, weights))
    rows = [bytes(compress(ring[stops.start + row :], weights)) for row in range(tallest)]

    def cells(height: int) -> bytearray:
        columns = bytearray(height * len(drawn))
        for row in range(height):
            columns[row::height] = rows[row]
        return columns

    return ColumnTable(
        strip,
        b"".join([cells(height) for height, _ in reel.heights]),
        b"".join([bytes([height]) * len(drawn) for height, _ in reel.heights]),
        drawn * len(reel.heights),
        [weight * share for _, share in reel.heights for weight in weights if weight],
    )


def joined_on_last_reel(products: Iterable[Product]) -> Iterator[Product]:
    """Joins neighbours that differ only on their last reel, so the others are crossed once."""
    sums: dict[object, tuple[list[Product], list[tuple[Exact, ColumnTable]]]] = {}

    def start(each: Product) -> object:
        return list(map(id, each.reels[:-1])), each.reels[-1].strip

    for _, group in groupby(products, start):
        first, *others = alike = list(group)
        if not others:
            yield first
            continue
        shares = [Fraction(each.factor, first.factor) for each in alike]
        key = tuple((id(each.reels[-1]), share) for each, share in zip(alike, shares, strict=True))
        if key not in sums:
            columns: defaultdict[tuple[bytes, int], Exact] = defaultdict(int)
            for each, share in zip(alike, shares, strict=True):
                _, cells, heights, stops, weights = each.reels[-1]
                for end, rows, stop, weight in zip(
                    accumulate(heights), heights, stops, weights, strict=True
                ):
                    columns[cells[end - rows : end], stop] += share * weight
            # The products are kept, so that the ids in the key stay theirs.
            sums[key] = alike, _in_words(columns, first.reels[-1].strip)
        for factor, table in sums[key][1]:
            yield Product(first.factor * factor, (*first.reels[:-1], table))


def covered_faces(spin: Spin, faces: Sequence[Face]) -> list[Face]:
    """The further faces that spreading wilds make."""
    return [
        face._replace(cover=(wild.symbol, wild.multiplier))
        for wild in faces
        if wild.symbol in spin.wilds and spin.wilds[wild.symbol].spreads
        for face in faces
        if _can_cover(spin, wild.symbol, face)
    ]


class Mixer:
    """Makes the products of a spin, and remembers each reel's columns for the next call."""

    def __init__(self, spin: Spin, maker: ColumnMaker, numbers: Mapping[Face, int]) -> None:
        self._spin = spin
        self._maker = maker
        self._numbers = numbers
        self._drops = [drop for drop in spin.drops if drop.per == "screen"]
        # In a cascade wilds spread afresh on each screen, and the top reel moves: the scan's work.
        self._spreads = not spin.cascade and any(wild.spreads for wild in spin.wilds.values())
        self._groups: dict[object, list[_Group]] = {}

    def products(self, box: Box, held: Held, reach: int) -> Iterator[Product]:
        """Their weights, times their factors, add up to the weight of the box.

        `reach` is for a cascade whose cells draw as they fall.
        """
        spin = self._spin
        held = held or (_NOT_HELD,) * len(spin.reels)
        landed = landing_symbols(spin) if spin.reveals else set()
        landed |= {cell.landed for draw in held for cells, _ in draw for cell in cells if cell}
        for revealed, chance in shared_reveals(spin, "spin", landed):
            for tops, weight, beside in self._top_reel(box, revealed):
                reels = [
                    self._groups_of(reel, box[reel], held[reel], tops.get(reel), revealed)
                    for reel in range(len(spin.reels))
                ]
                for groups in self._choices(reels, (0,) * len(self._drops)):
                    if share := chance * weight * self._drop_chance(groups):
                        for parts in product(*self._tables(groups, reach), *beside):
                            factor = share * prod(factor for factor, _ in parts)
                            yield Product(factor, tuple(table for _, table in parts))

    def _top_reel(
        self, box: Box, revealed: Revealed
    ) -> Iterator[tuple[dict[int, str], int, list[list[tuple[Exact, ColumnTable]]]]]:
        """Its symbol over each reel, with a weight; or in a cascade, one more reel of columns."""
        top = self._spin.top_reel
        if top is None:
            yield {}, 1, []
        elif self._spin.cascade:
            yield {}, 1, [[(1, self._windows(top.reel, box[-1], revealed))]]
        else:
            ring = top.reel.symbols * (1 + len(top.over))
            windows: defaultdict[tuple[str, ...], int] = defaultdict(int)
            for stop in box[-1]:
                windows[ring[stop : stop + len(top.over)]] += top.reel.weights[stop]
            for window, weight in windows.items():
                yield dict(zip(top.over, window, strict=True)), weight, []

    def _groups_of(
        self, reel: int, stops: range, held: Chances[HeldColumn], top: str | None, known: Revealed
    ) -> list[_Group]:
        key = reel, stops, held, top, tuple(known.items())
        if key in self._groups:
            return self._groups[key]
        spin = self._spin
        if held == _NOT_HELD and top is None and self._shows_its_strip(reel, known):
            table = self._windows(spin.reels[reel], stops, known)
            tables: dict[tuple[Covers, int], list[tuple[Exact, ColumnTable]]]
            tables = {(frozenset(), 0): [(1, table)]}
            groups = self._groups[key] = [_Group(_Tie((), frozenset(), ()), {}, tables)]
            return groups
        tied: defaultdict[_Tie, Columns] = defaultdict(lambda: defaultdict(int))
        on_strip = set(spin.reels[reel].symbols) if spin.cascade else set()
        for landing, weight in self._maker.landings(reel, stops, held, top).items():
            for by_reel, chance in shared_reveals(spin, "reel", landed_in(landing) | on_strip):
                revealed = {**known, **by_reel}
                columns, total = self._maker.drawn(reel, landing, revealed)
                share = weight * chance if total == 1 else Fraction(weight * chance, total)
                refill = tuple(item for item in revealed.items() if item[0] in on_strip)
                for faces, count in columns.items():
                    covers = frozenset(c for c in self._covers(reel, faces) if c[0] != reel)
                    tied[_Tie(landing.dropped, covers, refill)][faces, landing.stop] += (
                        count * share
                    )
        groups = self._groups[key] = [_Group(tie, columns, {}) for tie, columns in tied.items()]
        return groups

    def _shows_its_strip(self, reel: int, revealed: Revealed) -> bool:
        """Whether the reel's columns are windows on a strip of faces, which is quickly made."""
        spin = self._spin
        if spin.independent or spin.drops or self._spreads:
            return False
        symbols = set(spin.reels[reel].symbols)
        return all(len(self._maker.draw(name, revealed)[0]) == 1 for name in symbols)

    def _windows(self, reel: Reel, stops: range, revealed: Revealed) -> ColumnTable:
        strip = list(self._strip(reel.symbols, revealed))
        return strip_columns(ReelTable(strip, reel.weights, reel.heights), stops)

    def _choices(
        self, reels: Sequence[list[_Group]], taken: tuple[int, ...]
    ) -> Iterator[tuple[_Group, ...]]:
        """One group of each reel, without those in which a drop takes more cells than it can."""
        if not self._drops or not reels:
            yield from product(*reels)
            return
        for group in reels[0]:
            sums = tuple(a + b for a, (_, b) in zip(taken, group.tie.dropped, strict=True))
            if all(n <= drop.count[-1][0] for n, drop in zip(sums, self._drops, strict=True)):
                yield from ((group, *rest) for rest in self._choices(reels[1:], sums))

    def _drop_chance(self, groups: Sequence[_Group]) -> Exact:
        """The chance that the drops take one given set of cells, of the groups' sizes."""
        chance: Exact = 1
        for place, drop in enumerate(self._drops):
            free, taken = map(
                sum, zip(*(group.tie.dropped[place] for group in groups), strict=True)
            )
            drawn = sum(p for number, p in chances_of(drop.count) if min(number, free) == taken)
            chance *= Fraction(drawn, comb(free, taken))
        return chance

    def _tables(
        self, groups: Sequence[_Group], reach: int
    ) -> Iterator[list[tuple[Exact, ColumnTable]]]:
        covers = [cover for group in groups for cover in group.tie.covers]
        for reel, (tie, columns, tables) in enumerate(groups):
            received = frozenset(cover for cover in covers if cover[0] == reel)
            key = received, reach if columns else 0
            if key not in tables:
                numbered: defaultdict[tuple[bytes, int], Exact] = defaultdict(int)
                for (faces, stop), weight in columns.items():
                    shown = self._covered(reel, faces, received) if self._spreads else faces
                    numbered[bytes(map(self._numbers.__getitem__, shown)), stop] += weight
                tables[key] = _in_words(*self._refilled(reel, numbered, dict(tie.revealed), reach))
            yield tables[key]

    def _refilled(
        self, reel: int, columns: Numbered, revealed: Revealed, reach: int
    ) -> tuple[Numbered, bytes]:
        """The columns with the strip that a cascade goes on with."""
        if self._spin.cascade is None:
            return columns, b""
        symbols = self._spin.reels[reel].symbols
        draws: dict[str, Draw] = {}
        for name in set(symbols):
            draws[name] = weights = Counter[int]()
            for face, weight in self._maker.draw(name, revealed)[0].items():
                weights[self._numbers[face]] += weight
        return drawn_in_advance(columns, [draws[name] for name in symbols], reach)

    def _strip(self, symbols: Sequence[str], revealed: Revealed) -> bytes:
        """A strip whose symbols have one face each."""
        faces = {name: next(iter(self._maker.draw(name, revealed)[0])) for name in set(symbols)}
        return bytes(self._numbers[faces[name]] for name in symbols)

    def _covers(self, reel: int, faces: Sequence[Face]) -> Iterator[tuple[int, int, str, int]]:
        spin = self._spin
        if not self._spreads or self._expands(faces):
            return
        for row, face in enumerate(faces[len(self._spin.strips_over(reel)) :]):
            wild = spin.wilds.get(face.symbol)
            for right, down in wild.spreads.cells if wild and wild.spreads else ():
                on_screen = 0 <= reel + right < len(spin.reels)
                if on_screen and 0 <= row + down < spin.reels[reel + right].tallest:
                    yield reel + right, row + down, face.symbol, face.multiplier

    def _covered(self, reel: int, faces: Sequence[Face], received: Covers) -> Sequence[Face]:
        if self._expands(faces):
            return faces
        order = list(self._spin.wilds)
        covers = [*received, *(cover for cover in self._covers(reel, faces) if cover[0] == reel)]
        covered = list(faces)
        # The wild that wins a cell comes last.
        for _, row, wild, multiplier in sorted(covers, key=lambda c: (-order.index(c[2]), c[3])):
            place = row + len(self._spin.strips_over(reel))
            if place < len(faces) and _can_cover(self._spin, wild, faces[place]):
                covered[place] = faces[place]._replace(cover=(wild, multiplier))
        return covered

    def _expands(self, faces: Sequence[Face]) -> bool:
        wilds = self._spin.wilds
        return any(face.symbol in wilds and wilds[face.symbol].expands for face in faces)


def _can_cover(spin: Spin, wild: str, face: Face) -> bool:
    spread = spin.wilds[wild].spreads
    return spread is not None and face.symbol not in spin.wilds and face.symbol not in spread.spare


def _in_words(columns: Numbered, strip: bytes) -> list[tuple[Exact, ColumnTable]]:
    """Tables whose weights a kernel can hold, and which, times their factors, add up to these.

    Counts are linear in a reel's weights, so long weights are counted one digit at a time.
    """
    finer = lcm(*(weight.denominator for weight in columns.values()))
    weights = [int(weight * finer) for weight in columns.values()]
    common = gcd(*weights)
    weights = [weight // common for weight in weights]
    factor = simplest(Fraction(common, finer))
    base = MAX_REEL_WEIGHT // len(weights) if sum(weights) > MAX_REEL_WEIGHT else max(weights) + 1
    tables = []
    while any(weights):
        digits = [(key, w % base) for key, w in zip(columns, weights, strict=True) if w % base]
        table = ColumnTable(
            strip,
            b"".join(cells for (cells, _), _ in digits),
            bytes(len(cells) for (cells, _), _ in digits),
            [stop for (_, stop), _ in digits],
            [digit for _, digit in digits],
        )
        tables += [(factor, table)] if digits else []
        weights, factor = [weight // base for weight in weights], factor * base
    return tables
