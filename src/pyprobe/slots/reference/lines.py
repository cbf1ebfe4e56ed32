"""Wins along paylines."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import NO_PRIZE, Spin
from pyprobe.slots.reference.tiles import Cell, once_for_each, size_of
from pyprobe.slots.reference.wins import (
    Board,
    Win,
    combined,
    fits,
    fitted_targets,
    own_win,
    paying,
    plain_win,
    stands_for,
    target_win,
    wilds_alone,
    with_wilds,
    worth,
)

_KEPT_LINES = 16_384
_Runs = tuple[tuple[str, int, int], ...]


def line_wins(board: Board) -> Iterator[Win]:
    spin, symbols = board.spin, {cell: tile.symbol for cell, tile in board.tiles.items()}
    needs_a_run, runs_of = spin.direction == "left" and not spin.patterns, _run_reader(spin)
    for number, cells in enumerate(_cells_of_lines(spin)):
        if needs_a_run and not runs_of(tuple(map(symbols.__getitem__, cells))):
            continue
        for win in _line_pays(board, cells):
            beaten = tuple(_on_line(board, loser, number, cells) for loser in win.beaten)
            yield _on_line(board, win, number, cells)._replace(beaten=beaten)


@once_for_each
def _cells_of_lines(spin: Spin) -> list[list[Cell]]:
    return [list(enumerate(line)) for line in spin.lines]


def _on_line(board: Board, win: Win, number: int, cells: list[Cell]) -> Win:
    spin = board.spin
    boosts = tuple(cell for cell in cells if board.tiles[cell].symbol in spin.boosts)
    boost = combined(spin.wild_multipliers, (board.tiles[cell].multiplier for cell in boosts))
    return win._replace(line=number, boost=boost, boost_cells=boosts)


def _line_pays(board: Board, cells: list[Cell]) -> list[Win]:
    """What one line pays. Only "both" can pay twice."""
    spin = board.spin
    if spin.direction == "left":
        return _best(spin, _run_pays(board, cells) + _patterns(board, cells))
    if spin.direction == "adjacent":
        runs = [win for start in range(len(cells)) for win in _run_pays(board, cells[start:])]
        return _chosen(runs[0], runs) if runs and spin.line_rule == "first" else _best(spin, runs)
    right = _run_pays(board, cells[::-1])
    if spin.direction == "right":
        return right
    left = _run_pays(board, cells)
    if spin.direction == "either":
        return _best(spin, left + right)
    if left and right and len(left[0].cells) == len(right[0].cells) == len(cells):
        shorter = [win for win in right[0].beaten if len(win.cells) < len(cells)]
        return _chosen(left[0], left + shorter)
    return left + right


def _run_pays(board: Board, cells: Sequence[Cell]) -> list[Win]:
    """What the runs from the first of these cells pay: one win, or none."""
    spin = board.spin
    runs = _run_reader(spin)(tuple(board.symbols(cells)))
    if not runs:
        return []
    of_wilds = paying(own_win(board, name, cells[:n]) for name, n, _ in runs if name in spin.wilds)
    of_targets = paying(
        target_win(board, name, size, cells[:n]) for name, n, size in runs if name not in spin.wilds
    )
    if spin.line_rule == "best":
        return _best(spin, of_wilds + of_targets)
    if spin.line_rule == "plain":
        return _best(spin, of_targets + of_wilds)
    past_wilds = [
        win for win in of_targets if any(s not in spin.wilds for s in board.symbols(win.cells))
    ]
    if not past_wilds and not of_wilds:
        return []
    return _chosen(max(past_wilds or of_wilds, key=worth), of_wilds + past_wilds)


@once_for_each
def _run_reader(spin: Spin) -> Callable[[tuple[str, ...]], _Runs]:
    return lru_cache(_KEPT_LINES)(partial(_paying_runs, spin))


def _paying_runs(spin: Spin, symbols: tuple[str, ...]) -> _Runs:
    """Each row of pays whose run has a prize, with its cells and its length, the longest first."""
    runs, fitted = [], fitted_targets(spin)
    for name, row in spin.pays.items():
        cells = length = 0
        while cells < len(symbols) and (
            stands_for(spin, symbols[cells], name)
            if name in spin.wilds
            else name in fitted[symbols[cells]]
        ):
            length += size_of(spin, symbols[cells])
            cells += 1
        if cells and row[length] != NO_PRIZE:
            runs.append((name, cells, length))
    return tuple(sorted(runs, key=lambda run: -run[2]))


def _patterns(board: Board, cells: Sequence[Cell]) -> list[Win]:
    spin, found = board.spin, []
    for pattern in spin.patterns:
        named = {cells[reel]: name for reel, name in enumerate(pattern.match) if name is not None}
        if not all(fits(spin, board.tiles[cell].symbol, name) for cell, name in named.items()):
            continue
        asks_for_wilds = all(name in spin.wilds for name in named.values())
        if asks_for_wilds or not wilds_alone(board, named):
            win = plain_win(board, pattern.name, len(named), pattern.prize, list(named))
            found.append(with_wilds(board, win))
    return paying(found)


def _best(spin: Spin, candidates: list[Win]) -> list[Win]:
    """The best candidate, if there is one. They are listed in the order that settles a tie."""
    if not candidates:
        return []
    rank = _worth_before_wilds if spin.line_rule == "plain" else worth
    return _chosen(max(candidates, key=rank), candidates)


def _worth_before_wilds(win: Win) -> tuple[bool, Exact]:
    return worth(win._replace(wild_multiplier=1))


def _chosen(winner: Win, candidates: list[Win]) -> list[Win]:
    """The winner, with all that it beat and all that those had beaten."""
    if len(candidates) == 1:
        return [winner]
    beaten: list[Win] = []
    for win in candidates:
        if win is not winner:
            beaten.append(win._replace(beaten=()))
        beaten += win.beaten
    return [winner._replace(beaten=tuple(beaten))]
