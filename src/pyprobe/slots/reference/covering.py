"""Wilds that cover other cells for symbol wins: those that expand, and those that spread."""

from collections.abc import Iterable

from pyprobe.slots.model.rules import Spin
from pyprobe.slots.reference.tiles import TOP, Cell, Tile, Tiles


def covered(spin: Spin, tiles: Tiles) -> Tiles:
    """The screen as symbol wins read it."""
    if not any(wild.covers for wild in spin.wilds.values()):
        return tiles
    expanded = {**tiles, **filled_reels(tiles, spin.expanding)}
    return expanded | _spread(spin, expanded)


def filled_reels(tiles: Tiles, wilds: Iterable[str]) -> dict[Cell, Tile]:
    """Each reel that shows one of these, filled with the topmost cell of the first of them."""
    fillers: dict[int, Tile] = {}
    for name in wilds:
        for (reel, _), tile in tiles.items():
            if tile.symbol == name:
                fillers.setdefault(reel, tile)
    return {cell: fillers[cell[0]] for cell in tiles if cell[0] in fillers}


def _spread(spin: Spin, tiles: Tiles) -> dict[Cell, Tile]:
    copies: dict[Cell, Tile] = {}
    for name, wild in spin.wilds.items():
        if wild.spreads is None:
            continue
        sources = [cell for cell, tile in tiles.items() if tile.symbol == name and cell[1] != TOP]
        for reel, row in sorted(sources, key=lambda cell: -tiles[cell].multiplier):
            for right, down in wild.spreads.cells:
                cell = (reel + right, row + down)
                if cell not in tiles or cell[1] == TOP:
                    continue
                symbol = tiles[cell].symbol
                if symbol not in spin.wilds and symbol not in wild.spreads.spare:
                    copies.setdefault(cell, tiles[reel, row])
    return copies
