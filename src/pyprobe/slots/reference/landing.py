"""How symbols come onto the screen: stops, held cells, drops, reveals, draws and falling."""

from collections.abc import Container, Iterable

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Drop, Spin
from pyprobe.slots.reference.chooser import Chooser, Question, Stops, at
from pyprobe.slots.reference.tiles import TOP, Cell, Held, Tile, Tiles, once_for_each, reel_cells


class Reels:
    """The reels during one spin."""

    def __init__(self, spin: Spin, stops: Stops, chooser: Chooser) -> None:
        self._spin = spin
        self._heights = stops.heights
        self._chooser = chooser
        self.positions = list(stops.stops)
        """For each strip, the stop of the highest symbol so far; for a top reel, the leftmost."""
        self._shared_reveals: dict[Question, str] = {}

    def land(self, held: Held) -> Tiles:
        """The first screen."""
        spin, kept = self._spin, dict(held)
        landed: dict[Cell, Tile | str] = {}
        for reel in range(len(spin.reels)):
            symbols = self._symbols(reel, self._heights[reel], kept)
            if not kept:
                landed |= symbols
                continue
            for row in range(self._heights[reel]):
                landed[reel, row] = kept.get((reel, row)) or symbols[reel, row]
        dropped = self._drop(landed, kept)
        if spin.top_reel:
            for place, reel in enumerate(spin.top_reel.over):
                landed[reel, TOP] = self._top_symbol(place)
        tiles = self._shown(landed)
        for cell in dropped:
            tiles[cell] = tiles[cell]._replace(dropped=True)
        for cell in kept:
            tiles[cell] = tiles[cell]._replace(held=True)
        return tiles

    def refill(self, tiles: Tiles, removed: frozenset[Cell]) -> Tiles:
        """The next screen: what is left falls or slides into the gaps, and each strip goes on."""
        spin = self._spin
        landed: dict[Cell, Tile | str] = {}
        for reel in range(len(spin.reels)):
            cells = [cell for cell in reel_cells(tiles, reel) if cell[1] != TOP]
            left = [tiles[cell] for cell in cells if cell not in removed]
            gaps = len(cells) - len(left)
            self._turn(reel, -gaps)
            landed |= self._symbols(reel, gaps)
            landed.update(zip(cells[gaps:], left, strict=True))
        if spin.top_reel:
            cells = [(reel, TOP) for reel in spin.top_reel.over]
            left = [tiles[cell] for cell in cells if cell not in removed]
            self._turn(-1, len(cells) - len(left))
            for place, cell in enumerate(cells):
                landed[cell] = left[place] if place < len(left) else self._top_symbol(place)
        return self._shown(landed)

    def _turn(self, strip: int, stops: int) -> None:
        if (position := self.positions[strip]) is not None:
            self.positions[strip] = (position + stops) % len(self._spin.strips[strip].symbols)

    def _symbols(self, number: int, rows: int, hidden: Container[Cell] = ()) -> dict[Cell, str]:
        """What a reel brings to its highest rows."""
        reel, position = self._spin.reels[number], self.positions[number]
        if position is None:
            return self._chooser.fill(reel, [(number, row) for row in range(rows)], hidden)
        strip = reel.symbols
        return {(number, row): strip[(position + row) % len(strip)] for row in range(rows)}

    def _top_symbol(self, place: int) -> str:
        position = self.positions[-1]
        assert position is not None
        strip = self._spin.strips[-1].symbols
        return strip[(position + place) % len(strip)]

    def _drop(self, landed: dict[Cell, Tile | str], held: Iterable[Cell]) -> set[Cell]:
        """Put the drops on `landed`, and return their cells."""
        taken = set(held)
        for drop in self._spin.drops:
            for reels in [drop.reels] if drop.per == "screen" else [(r,) for r in drop.reels]:
                free = [
                    cell
                    for cell, symbol in landed.items()
                    if cell[0] in reels and cell not in taken and symbol not in drop.spare
                ]
                for cell in self._drop_cells(drop, reels, free):
                    landed[cell] = drop.symbol
                    taken.add(cell)
        return taken.difference(held)

    def _drop_cells(self, drop: Drop, reels: tuple[int, ...], free: list[Cell]) -> list[Cell]:
        reel = reels[0] if drop.per == "reel" else None
        count = self._chooser.draw(Question("drop count", drop.symbol, reel), drop.count)
        if count >= len(free):
            return free
        chosen: list[Cell] = []
        for _ in range(count):
            options = [(cell, 1) for cell in free if cell not in chosen]
            chosen.append(self._chooser.choose(Question("drop cell", drop.symbol, reel), options))
        return chosen

    def _shown(self, landed: dict[Cell, Tile | str]) -> dict[Cell, Tile]:
        """Each bare symbol is new, and makes its draws. A top reel's come last in `landed`."""
        plain = _plain_tiles(self._spin)
        tiles = {
            cell: plain.get(entry) or self._tile(cell, entry) if isinstance(entry, str) else entry
            for cell, entry in landed.items()
        }
        return dict(sorted(tiles.items())) if self._spin.top_reel else tiles

    def _tile(self, cell: Cell, landed: str) -> Tile:
        symbol = self._revealed(cell, landed) if landed in self._spin.reveals else landed
        return with_draws(self._spin, self._chooser, cell, symbol, landed)

    def _revealed(self, cell: Cell, symbol: str) -> str:
        reveal = self._spin.reveals[symbol]
        if reveal.per == "cell":
            return self._chooser.draw(at("reveal", symbol, cell), reveal.into)
        question = Question("reveal", symbol, cell[0] if reveal.per == "reel" else None)
        if question not in self._shared_reveals:
            self._shared_reveals[question] = self._chooser.draw(question, reveal.into)
        return self._shared_reveals[question]


def with_draws(
    spin: Spin,
    chooser: Chooser,
    cell: Cell,
    symbol: str,
    landed: str,
    value: Exact | None = None,
    multiplier: int | None = None,
) -> Tile:
    """The tile of a symbol, which draws its value and its multiplier unless they are given."""
    values = spin.values.get(symbol)
    factors = spin.wilds[symbol].multipliers if symbol in spin.wilds else spin.boosts.get(symbol)
    if value is None:
        value = chooser.draw(at("value", symbol, cell), values) if values else 0
    if multiplier is None:
        multiplier = chooser.draw(at("multiplier", symbol, cell), factors) if factors else 1
    return Tile(symbol, landed, value, multiplier)


@once_for_each
def _plain_tiles(spin: Spin) -> dict[str, Tile]:
    """Those of the symbols that draw nothing."""
    drawing = {*spin.reveals, *spin.values, *spin.wilds, *spin.boosts}
    return {s: Tile(s, s) for reel in spin.strips for s in set(reel.symbols) - drawing}
