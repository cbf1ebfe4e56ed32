"""Wins by ways."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod

from pyprobe.errors import LimitError
from pyprobe.slots.model.rules import NO_PRIZE
from pyprobe.slots.reference.tiles import Cell
from pyprobe.slots.reference.wins import (
    Board,
    Win,
    fits,
    fitted_targets,
    own_win,
    paying,
    stands_for,
    target_win,
    worth,
)

MAX_SPELLINGS = 2_000_000

Choices = list[list[list[Cell]]]
"""For each reel of a run, the cells that may be chosen there, in groups that pay alike."""
_Groups = dict[tuple[str, int, int | None], list[Cell]]
"""The cells of a reel, by their symbol and their multipliers."""


def ways_wins(board: Board) -> list[Win]:
    """One win for all the ways that share a row of pays, a length and their multipliers."""
    wins: dict[tuple[str, int, int], Win] = {}
    for win in _every_way(board):
        key = (win.source.name, win.wild_multiplier, win.cell_multiplier)
        if key in wins:
            cells = tuple(sorted({*win.cells, *wins[key].cells}))
            win = win._replace(ways=win.ways + wins[key].ways, cells=cells)
        wins[key] = win
    return list(wins.values())


def _every_way(board: Board) -> Iterator[Win]:
    spin = board.spin
    reels, fitted = _alike_cells(board), fitted_targets(spin)
    reached = [frozenset[str]().union(*[fitted[key[0]] for key in groups]) for groups in reels]
    for target in filter(reached[0].__contains__, spin.pays):
        length = next((n for n, fitting in enumerate(reached) if target not in fitting), len(reels))
        if spin.pays[target][length] != NO_PRIZE:
            choices = _choices(reels, partial(fits, spin, target=target))
            yield from _through(board, choices, partial(target_win, board, target, length))
    if choices := _choices(reels, spin.wilds.__contains__):
        yield from _through(board, choices, partial(_wilds_win, board))


def _wilds_win(board: Board, way: Sequence[Cell]) -> Win | None:
    """A way of wilds pays the best of their own rows, and the earliest on a tie."""
    spin = board.spin
    own = (
        own_win(board, name, way)
        for name in spin.pays
        if name in spin.wilds and all(stands_for(spin, s, name) for s in board.symbols(way))
    )
    return max(paying(own), key=worth, default=None)


def _alike_cells(board: Board) -> list[_Groups]:
    reels: list[_Groups] = [{} for _ in board.spin.reels]
    factors = board.factors
    for cell, tile in board.tiles.items():
        key = tile.symbol, tile.multiplier, factors.get(cell)
        reels[cell[0]].setdefault(key, []).append(cell)
    return reels


def _choices(reels: list[_Groups], allowed: Callable[[str], bool]) -> Choices:
    choices: Choices = []
    for groups in reels:
        if not (fitting := [cells for key, cells in groups.items() if allowed(key[0])]):
            break
        choices.append(fitting)
    return choices


def _through(
    board: Board, choices: Choices, pay: Callable[[Sequence[Cell]], Win | None]
) -> Iterator[Win]:
    """Ways through the same groups pay the same, so one of them is read for all."""
    if prod(map(len, choices)) > MAX_SPELLINGS:
        raise LimitError(
            f"the ways of one win spell more than {MAX_SPELLINGS:,} different rows of symbols, "
            "which is past the limit of reading a screen in Python"
        )
    for groups in product(*choices):
        if win := pay([cells[0] for cells in groups]):
            every_cell = tuple(cell for cells in groups for cell in cells)
            yield win._replace(ways=prod(map(board.size, groups)), cells=every_cell)
