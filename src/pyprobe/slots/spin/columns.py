"""What one reel can show once it has stopped, been covered, and made its draws."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb, lcm, prod
from typing import Any, NamedTuple, TypeVar

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, simplest
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Chances, Drop, Spin
from pyprobe.slots.spin.faces import Face, landing_symbols
from pyprobe.slots.spin.request import PLAIN, Cell, HeldColumn, Request
from pyprobe.slots.spin.tallies import reads_value

T = TypeVar("T", bound=Hashable)

MAX_COLUMNS = 500_000
"""Of one reel. They take about 200 bytes each, and the kernels' time grows with their product."""

Revealed = Mapping[str, str]
"""The outcomes of the reveals that several cells share."""
Dropped = tuple[tuple[int, int], ...]
"""For each drop over the whole screen: the reel's cells that it could take, and those it took."""


class Landing(NamedTuple):
    """A column before reveals and draws."""

    cells: tuple[str | Cell, ...]
    """From the top, with a top reel's cell first. Held ones are a Cell."""
    stop: int
    """Kept only for a cascade, which goes on from there."""
    taken: int = 0
    """A bit for each cell that no drop can take."""
    dropped: Dropped = ()


class ColumnMaker:
    """Makes the columns of a spin, with only those values drawn that the request reads."""

    def __init__(self, spin: Spin, request: Request = PLAIN, keeps_rows: bool = False) -> None:
        self._spin = spin
        self._request = request
        self._draws: dict[tuple[str | Cell, str | None], tuple[dict[Face, int], int]] = {}
        self._ignores_rows = (
            spin.wins in ("ways", "anywhere")
            and not (keeps_rows or spin.cascade or spin.expanding or request.keep)
            and not has(spin, Effect.READS_POSITIONS | Effect.ADDS_CELLS)
        )

    def faces(self, held: Iterable[Cell] = ()) -> list[Face]:
        """Every face that a column can show, if it holds no other cells than these."""
        cells: list[str | Cell] = [*sorted(landing_symbols(self._spin)), *held]
        return list(dict.fromkeys(face for cell in cells for face in self.draw(cell, {})[0]))

    def draw(self, cell: str | Cell, revealed: Revealed) -> tuple[dict[Face, int], int]:
        """The weight of each face that a free or held cell can take, and their total."""
        key = cell, revealed.get(cell if isinstance(cell, str) else cell.landed)
        if key not in self._draws:
            chances = dict(self._face_chances(*key))
            total = lcm(*(chance.denominator for chance in chances.values()))
            self._draws[key] = {face: int(p * total) for face, p in chances.items()}, total
        return self._draws[key]

    def landings(
        self, reel: int, stops: range, held: Chances[HeldColumn], top: str | None = None
    ) -> dict[Landing, Exact]:
        """Weights add up to those of the stops, for each way to take cells for the screen's drops.

        `top` is the top reel's symbol over this reel.
        """
        found: defaultdict[Landing, Exact] = defaultdict(int)
        total = sum(weight for _, weight in held)
        for cover, cover_weight in held:
            share = simplest(Fraction(cover_weight, total))
            taken = sum(1 << row for row, cell in enumerate(cover) if cell)
            for cells, stop, weight in self._stopped(reel, stops, cover):
                landing = Landing(cells, stop, taken)
                if top is not None:
                    landing = Landing((top, *cells), stop, 2 * taken + 1)
                found[landing] += weight * share
        for drop in self._spin.drops:
            before, found = found, defaultdict(int)
            for landing, weight in before.items():
                for after, chance in _dropped_on(landing, drop, reel):
                    found[after] += weight * chance
                _check_size(len(found), reel)
        return found

    def drawn(
        self, reel: int, landing: Landing, revealed: Revealed
    ) -> tuple[dict[tuple[Face, ...], int], int]:
        """The weight of each column that the landing can become, and their total."""
        draws = [self.draw(cell, revealed) for cell in landing.cells]
        columns = _crossed([faces for faces, _ in draws], reel, self._ignores_rows)
        return columns, prod(total for _, total in draws)

    def _stopped(
        self, index: int, stops: range, cover: HeldColumn
    ) -> Iterator[tuple[tuple[str | Cell, ...], int, Exact]]:
        spin = self._spin
        reel = spin.reels[index]
        if spin.independent:
            yield from self._stopped_by_cell(index, cover)
            return
        strip = reel.symbols * (2 + reel.tallest // len(reel.symbols))
        for height, height_weight in reel.heights:
            for stop in stops:
                if weight := reel.weights[stop] * height_weight:
                    cells: tuple[str | Cell, ...] = strip[stop : stop + height]
                    if cover:
                        cells = tuple(a or b for a, b in zip(cover, cells, strict=True))
                    yield cells, stop if spin.cascade else 0, weight

    def _stopped_by_cell(
        self, index: int, cover: HeldColumn
    ) -> Iterator[tuple[tuple[str | Cell, ...], int, Exact]]:
        reel = self._spin.reels[index]
        symbols: dict[str | Cell, int] = {}
        for symbol, weight in zip(reel.symbols, reel.weights, strict=True):
            if weight:
                symbols[symbol] = symbols.get(symbol, 0) + weight
        total = sum(symbols.values())
        for height, height_weight in reel.heights:
            rows: list[Mapping[Any, int]] = [
                {cell: total} if cell else symbols for cell in cover or [None] * height
            ]
            share = simplest(Fraction(height_weight * total, total**height))
            for cells, weight in _crossed(rows, index, self._ignores_rows and not cover).items():
                yield cells, 0, weight * share

    def _face_chances(
        self, cell: str | Cell, revealed_as: str | None
    ) -> Iterator[tuple[Face, Fraction]]:
        spin = self._spin
        held = isinstance(cell, Cell)
        shown, landed, value, multiplier = cell if isinstance(cell, Cell) else Cell(None, cell)
        symbols: Chances[str] = ((shown or revealed_as or landed, 1),)
        if not (shown or revealed_as) and landed in spin.reveals:
            symbols = spin.reveals[landed].into
        for symbol, chance in chances_of(symbols):
            factors = spin.multipliers_of(symbol) if multiplier is None else ((multiplier, 1),)
            values: Chances[Exact | None] = ((None, 1),)
            if reads_value(spin, self._request, symbol, landed):
                values = spin.values.get(symbol, ((0, 1),)) if value is None else ((value, 1),)
            origin = None if landed == symbol else landed
            for (factor, p), (amount, q) in product(chances_of(factors), chances_of(values)):
                yield Face(symbol, factor, origin, amount, held), chance * p * q


def chances_of(draw: Chances[T]) -> list[tuple[T, Fraction]]:
    total = sum(weight for _, weight in draw)
    return [(outcome, Fraction(weight, total)) for outcome, weight in draw]


def shared_reveals(spin: Spin, per: str, landed: set[str]) -> Iterator[tuple[Revealed, Exact]]:
    """Each joint outcome of the reveals of these symbols that are drawn `per` spin or reel."""
    shared = {name: r.into for name, r in spin.reveals.items() if r.per == per and name in landed}
    for outcomes in product(*map(chances_of, shared.values())):
        symbols = (symbol for symbol, _ in outcomes)
        yield dict(zip(shared, symbols, strict=True)), prod(chance for _, chance in outcomes)


def reel_columns(
    spin: Spin, reel: int, held: HeldColumn = (), revealed: Revealed | None = None
) -> dict[tuple[Cell, ...], Fraction]:
    """The chance of each column of a reel, before wilds expand and with no value drawn.

    `revealed` has the outcome of each reveal per spin. Nothing else in the spin ties reels.
    """
    maker = ColumnMaker(spin, keeps_rows=True)
    strip = spin.reels[reel]
    found: defaultdict[tuple[Cell, ...], Fraction] = defaultdict(Fraction)
    for landing, weight in maker.landings(reel, range(len(strip.symbols)), ((held, 1),)).items():
        for by_reel, chance in shared_reveals(spin, "reel", landed_in(landing)):
            columns, total = maker.drawn(reel, landing, {**(revealed or {}), **by_reel})
            share = Fraction(weight * chance, total * strip.total_weight)
            for faces, count in columns.items():
                cells = (Cell(f.symbol, f.landed or f.symbol, None, f.multiplier) for f in faces)
                found[tuple(cells)] += count * share
    return dict(found)


def landed_in(landing: Landing) -> set[str]:
    return {cell if isinstance(cell, str) else cell.landed for cell in landing.cells}


def _dropped_on(landing: Landing, drop: Drop, reel: int) -> Iterator[tuple[Landing, Exact]]:
    cells, stop, taken, dropped = landing
    free = [
        row
        for row, cell in enumerate(cells)
        if reel in drop.reels and not taken >> row & 1 and cell not in drop.spare
    ]
    numbers: list[tuple[int, Exact]] = [
        (n, 1) for n in range(min(len(free), drop.count[-1][0]) + 1)
    ]
    if drop.per == "reel":
        capped = ((min(number, len(free)), chance) for number, chance in chances_of(drop.count))
        numbers = [(number, chance / comb(len(free), number)) for number, chance in capped]
    for number, chance in numbers:
        noted = (*dropped, (len(free), number)) if drop.per == "screen" else dropped
        for rows in combinations(free, number):
            covered = tuple(drop.symbol if row in rows else cell for row, cell in enumerate(cells))
            yield Landing(covered, stop, taken + sum(1 << row for row in rows), noted), chance


def _crossed(
    rows: Sequence[Mapping[T, int]], reel: int, any_order: bool
) -> dict[tuple[T, ...], int]:
    """The weight of each choice of one outcome for each row."""
    if all(len(row) == 1 for row in rows) and not any_order:
        return {tuple(next(iter(row)) for row in rows): prod(sum(row.values()) for row in rows)}
    tidy: Callable[[tuple[T, ...]], tuple[T, ...]] = _in_one_order if any_order else tuple
    columns: dict[tuple[T, ...], int] = {(): 1}
    for row in rows:
        above, columns = columns, defaultdict(int)
        for cells, weight in above.items():
            for cell, cell_weight in row.items():
                columns[tidy((*cells, cell))] += weight * cell_weight
            _check_size(len(columns), reel)
    return columns


def _in_one_order(cells: tuple[T, ...]) -> tuple[T, ...]:
    # Any fixed order serves, and faces with and without a value cannot be compared.
    return tuple(sorted(cells, key=hash))


def _check_size(columns: int, reel: int) -> None:
    if columns > MAX_COLUMNS:
        raise LimitError(
            f"with its draws, reel {reel + 1} can show more than {MAX_COLUMNS:,} different "
            "columns, which is past the limit of an exact count; simulate the game instead"
        )
