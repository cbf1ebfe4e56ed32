"""The cells that stay from one spin of a feature to the next."""

from pyprobe.slots.model.rules import Hold, Spin
from pyprobe.slots.reference.covering import filled_reels
from pyprobe.slots.reference.tiles import Cell, Held, Tile, Tiles


def held_after(hold: Hold, spin: Spin, tiles: Tiles) -> Held:
    """What stays of a screen, in a mode whose spins are like `spin`."""
    expanding = [name for name in spin.expanding if name in hold.symbols]
    kept: list[tuple[Cell, Tile | str]] = []
    for cell, tile in {**tiles, **filled_reels(tiles, expanding)}.items():
        if tile.symbol in hold.symbols:
            kept.append((cell, tile._replace(held=True, dropped=False)))
        elif tile.landed in hold.symbols:
            kept.append((cell, tile.landed))
    return tuple(kept)


def moved(hold: Hold, spin: Spin, held: Held) -> Held:
    shifted = (((reel + hold.move, row), entry) for (reel, row), entry in held)
    return tuple((cell, entry) for cell, entry in shifted if 0 <= cell[0] < len(spin.reels))
