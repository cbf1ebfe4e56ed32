"""The mean and the mean square of a spin's line wins, for every pattern of held cells at once.

A line takes one cell from each reel, and the reels are independent. So a mean is the table of a
line's pays, summed against one reel after another. A square is the same for each pair of lines.
No term is negative, which bounds the rounding by the number of terms.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

import numpy as np
from numpy.typing import NDArray

from pyprobe.slots.model.rules import Spin
from pyprobe.slots.round.state.open_progress import OpenProgress
from pyprobe.slots.spin.counts import SpinCounts
from pyprobe.slots.spin.request import Cell, Request

Floats = NDArray[np.float64]
Lines = tuple[tuple[int, ...], ...]

_MOST_COMBINATIONS = 1_000_000
_MOST_FLOATS = 60_000_000
_WORTH_KEEPING = 300_000


class TooLargeError(Exception):
    """The reel-by-reel method does not suit this mode."""


def line_pays(
    spin: Spin, cells: Sequence[Sequence[Cell]], count: Callable[[Spin, Request], SpinCounts]
) -> Floats:
    """What a line pays for each choice of one of these cells on each reel, as a count says."""
    if prod(map(len, cells)) > _MOST_COMBINATIONS:
        raise TooLargeError
    one_row = replace(
        spin,
        reels=tuple(replace(reel, heights=((1, 1),)) for reel in spin.reels),
        lines=((0,) * len(cells),),
        scatters={},
        independent=False,
    )
    held = tuple(tuple(((cell,), 1) for cell in reel) for reel in cells)
    keep = frozenset(cell.landed for reel in cells for cell in reel)
    places = [{(cell.symbol, cell.multiplier): at for at, cell in enumerate(r)} for r in cells]
    pays = np.zeros(list(map(len, cells)))
    for outcome, credits in count(one_row, Request(held=held, keep=keep)).outcomes.items():
        if pay := credits.maximum:
            shown = (column[0] for column in outcome.kept)
            at = (p[c.symbol, c.multiplier or 1] for p, c in zip(places, shown, strict=True) if c)
            pays[tuple(at)] = pay
    return pays


def line_means(pays: Floats, lines: Lines, cells: Sequence[Floats]) -> Floats:
    """For each choice of one case on each reel, its chance × its mean line wins.

    `cells[reel][row, case, cell]` is the chance of the case with that cell on that row.
    """
    order = sorted(range(len(cells)), key=lambda reel: cells[reel].shape[1])

    def summed(lines: Sequence[tuple[int, ...]], reels: list[int]) -> Floats:
        if not reels:
            return pays * len(lines)
        *others, reel = reels
        rows = sorted({line[reel] for line in lines})
        parts = [summed([line for line in lines if line[reel] == row], others) for row in rows]
        chances = np.concatenate([cells[reel][row] for row in rows], axis=1)
        return np.moveaxis(np.tensordot(chances, np.concatenate(parts, reel), (1, reel)), 0, reel)

    return summed(lines, order)


def line_squares(
    pays: Floats, lines: Lines, pairs: Sequence[Floats], progress: OpenProgress
) -> Floats:
    """For each pattern of held cells, the mean square of the line wins.

    `pairs[reel][row, other row, held, cell, other cell]` is the chance of two cells together.
    """
    steps, ends = _automaton(pays)
    known: dict[tuple[Lines, Lines], Floats] = {}
    for reel, step in enumerate(steps):
        if step.size**2 * prod(each.shape[2] for each in pairs[reel + 1 :]) > _MOST_FLOATS:
            raise TooLargeError

    def products(first: Lines, second: Lines) -> Floats:
        """By two states and the pattern on the lines' remaining reels."""
        if not first[0]:
            return np.multiply.outer(ends * len(first), ends * len(second))[:, :, None]
        if (first, second) in known:
            return known[first, second]
        reel = len(steps) - len(first[0])
        step = steps[reel]
        total: Floats = np.zeros(1)
        for row, rest in _by_row(first).items():
            for other, other_rest in _by_row(second).items():
                if first == second and other < row:
                    continue
                chances = pairs[reel][row, other]
                a, b = np.nonzero(chances.any(axis=0))
                later = products(rest, other_rest)[step.T[a, :, None], step.T[b, None, :]]
                part = np.tensordot(chances[:, a, b], later, 1)
                if first == second and other > row:
                    part += part.swapaxes(1, 2)
                total = part if total.ndim == 1 else np.add(total, part, out=total)
                progress.tick(0, len(lines) ** 2)
        total = np.moveaxis(total, 0, 2).reshape(len(step), len(step), -1)
        if total.size <= _WORTH_KEEPING:
            known[first, second], known[second, first] = total, total.swapaxes(0, 1)
        return total

    return np.asarray(products(lines, lines)[0, 0])


def _by_row(lines: Lines) -> dict[int, Lines]:
    rests = defaultdict(list)
    for row, *rest in sorted(lines):
        rests[row].append(tuple(rest))
    return {row: tuple(each) for row, each in rests.items()}


def _automaton(pays: Floats) -> tuple[list[NDArray[np.intp]], Floats]:
    """The fewest states that read a line: the next by state and cell, and the pay of each last."""
    steps, rests = [], pays.reshape(1, -1)
    for cells in pays.shape:
        rows = rests.reshape(len(rests) * cells, -1)
        states: dict[bytes, int] = {}
        step = np.array([states.setdefault(row.tobytes(), len(states)) for row in rows])
        steps.append(step.reshape(-1, cells))
        rests = rows[np.unique(step, return_index=True)[1]]
    return steps, rests[:, 0]
