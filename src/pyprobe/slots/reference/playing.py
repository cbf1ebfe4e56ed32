"""The screens of one spin, from its stops to the end of its cascade. Events play no part here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyprobe.backends.tables import MAX_SCREENS
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.reference.by_count import counted_wins, scatter_wins
from pyprobe.slots.reference.chooser import Chooser, Drawn, Recorder, Stops
from pyprobe.slots.reference.covering import covered
from pyprobe.slots.reference.landing import Reels
from pyprobe.slots.reference.lines import line_wins
from pyprobe.slots.reference.tiles import Cell, Held, Levels, Screen, Tiles, symbols_of
from pyprobe.slots.reference.ways import ways_wins
from pyprobe.slots.reference.wins import Board, Win


class Step(NamedTuple):
    """One screen of a spin."""

    tiles: Tiles
    """The screen as scatters and formulas read it."""
    covered: Tiles
    """The screen as symbol wins read it, once wilds have expanded and spread."""
    factors: Mapping[Cell, int]
    """The cell multipliers above 1 with which it was paid."""
    wins: tuple[Win, ...]
    multiplier: Exact
    """The cascade's factor on `wins`."""
    last_scatters: tuple[Win, ...]
    """Scatters that a cascade counts only at its end, after the screen's events."""
    removed: frozenset[Cell]

    @property
    def screen(self) -> Screen:
        return symbols_of(self.tiles)

    @property
    def expanded(self) -> Screen:
        return symbols_of(self.covered)

    @property
    def paid(self) -> tuple[tuple[Win, Exact], ...]:
        """Each win, with the cascade multiplier that it gets."""
        return (
            *((win, self.multiplier) for win in self.wins),
            *((win, 1) for win in self.last_scatters),
        )


class Screens(NamedTuple):
    """All that the reels did in one spin."""

    stops: Stops
    draws: tuple[Drawn, ...]
    steps: tuple[Step, ...]
    levels: Levels
    """Of the cell multipliers, after the last screen. None rises past the last step."""


def play_screens(spin: Spin, chooser: Chooser, held: Held = (), levels: Levels = ()) -> Screens:
    return screens_from(spin, chooser.stop(spin), chooser, held, levels)


def screens_from(
    spin: Spin, stops: Stops, chooser: Chooser, held: Held = (), levels: Levels = ()
) -> Screens:
    recorder = Recorder(chooser)
    reels, raised = Reels(spin, stops, recorder), dict(levels)
    tiles = reels.land(held)
    steps: list[Step] = []
    seen = set()
    ladder = spin.cell_multipliers.steps if spin.cell_multipliers else (1,)
    while True:
        factors = _factors(ladder, raised, tiles)
        if spin.cascade is not None:
            # A screen that comes back with no draw in between will come back for ever.
            now = (len(recorder.drawn), *reels.positions, *tiles.values(), *factors.items())
            _check_that_it_ends(spin, stops, len(steps), repeats=now in seen)
            seen.add(now)
        steps.append(step := read_screen(spin, tiles, factors, len(steps)))
        if len(ladder) > 1:
            won = {cell for win in step.wins if win.source.kind == "symbol" for cell in win.cells}
            raised |= {cell: min(raised.get(cell, 0) + 1, len(ladder) - 1) for cell in won}
        if not step.removed:
            return Screens(
                stops, tuple(recorder.drawn), tuple(steps), tuple(sorted(raised.items()))
            )
        tiles = reels.refill(tiles, step.removed)


def _factors(ladder: Sequence[int], levels: Mapping[Cell, int], tiles: Tiles) -> dict[Cell, int]:
    if max(ladder) == 1:
        return {}
    factors = {cell: ladder[levels.get(cell, 0)] for cell in tiles}
    return {cell: factor for cell, factor in factors.items() if factor > 1}


def read_screen(spin: Spin, tiles: Tiles, factors: Mapping[Cell, int], number: int) -> Step:
    board = Board(spin, covered(spin, tiles), factors)
    wins, cascade = _symbol_wins(board), spin.cascade
    if cascade is None or cascade.count_scatters == "each":
        wins += scatter_wins(spin, tiles)
    if cascade is None:
        return Step(tiles, board.tiles, factors, tuple(wins), 1, (), frozenset())
    multiplier = cascade.multipliers[min(number, len(cascade.multipliers) - 1)]
    removed = frozenset(cell for win in wins for cell in win.cells + win.boost_cells)
    last = scatter_wins(spin, tiles) if cascade.count_scatters == "last" and not removed else []
    return Step(tiles, board.tiles, factors, tuple(wins), multiplier, tuple(last), removed)


def _symbol_wins(board: Board) -> list[Win]:
    if board.spin.wins == "lines":
        return list(line_wins(board))
    return ways_wins(board) if board.spin.wins == "ways" else counted_wins(board)


def _check_that_it_ends(spin: Spin, stops: Stops, played: int, repeats: bool) -> None:
    if repeats:
        raise InputError(
            f"{_cascade_from(spin, stops)} never ends: screen {played + 1} repeats an earlier one"
        )
    if played == MAX_SCREENS:
        raise LimitError(
            f"{_cascade_from(spin, stops)} is past the limit of {MAX_SCREENS:,} screens, "
            "and may never end"
        )


def _cascade_from(spin: Spin, stops: Stops) -> str:
    if spin.independent:
        return "a cascade of independent cells"
    text = f"the cascade from the stops {','.join(map(str, stops.stops))}"
    if any(len(reel.heights) > 1 for reel in spin.reels):
        text += f" with the heights {','.join(map(str, stops.heights[: len(spin.reels)]))}"
    return text
