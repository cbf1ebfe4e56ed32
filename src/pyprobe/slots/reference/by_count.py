"""Wins by a number of cells: anywhere, in clusters, and scatters."""

from collections.abc import Iterator

from pyprobe.slots.model.rules import NO_PRIZE, Spin
from pyprobe.slots.reference.tiles import Cell, Tiles, found_as, size_of_all
from pyprobe.slots.reference.wins import Board, Win, fitted_targets, own_win, paying, target_win
from pyprobe.slots.spin.counts import Source


def counted_wins(board: Board) -> list[Win]:
    """The wins of a game that pays anywhere or in clusters."""
    spin, tiles, fitted = board.spin, board.tiles, fitted_targets(board.spin)
    wins: list[Win | None] = []
    for name in spin.pays:
        if name in spin.wilds:
            own = [cell for cell, tile in tiles.items() if tile.symbol == name]
            wins += [own_win(board, name, cells) for cells in _sets(spin, own)]
        else:
            fitting = [cell for cell, tile in tiles.items() if name in fitted[tile.symbol]]
            wins += [
                target_win(board, name, board.size(cells), cells) for cells in _sets(spin, fitting)
            ]
    return paying(wins)


def scatter_wins(spin: Spin, tiles: Tiles) -> list[Win]:
    wins = []
    for name, scatter in spin.scatters.items():
        symbols = found_as(spin, scatter.symbols)
        cells = [
            c for c, tile in tiles.items() if tile.symbol in symbols and scatter.on_reels[c[0]]
        ]
        count = size_of_all(spin, tiles, cells)
        if scatter.prizes[count] != NO_PRIZE:
            wins.append(Win(Source("scatter", name), count, scatter.prizes[count], tuple(cells)))
    return wins


def _sets(spin: Spin, cells: list[Cell]) -> Iterator[list[Cell]]:
    """The sets that each pay once: all of the cells, or each connected part of them."""
    if spin.wins == "anywhere":
        yield cells
        return
    unvisited = set(cells)
    for start in cells:
        if start in unvisited:
            unvisited.remove(start)
            cluster = [start]
            for reel, row in cluster:
                for cell in (reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1):
                    if cell in unvisited:
                        unvisited.remove(cell)
                        cluster.append(cell)
            yield sorted(cluster)
