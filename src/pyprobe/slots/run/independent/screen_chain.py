"""Every screen, read once by the reference, and the chances with which survivors become each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from pyprobe.exact import Exact
from pyprobe.progress import Progress
from pyprobe.slots import reference
from pyprobe.slots.model.formulas import Reading
from pyprobe.slots.model.rules import Awards, Spin
from pyprobe.slots.reference.playing import read_screen
from pyprobe.slots.run.independent.cell_pools import CellPool, cell_pools
from pyprobe.slots.spin.counts import Outcome, Source, cannot_solve

Array = Any
"""Of floats, or of FLINT's fractions."""

MAX_SCREENS = 400_000
MAX_PART_FILLED = 5_000_000
_SCREENS_BETWEEN_REPORTS = 256


class Move(NamedTuple):
    """All that matters of a screen."""

    after: int | Outcome
    """The place of its survivors among the part-filled screens, or how the spin ends."""
    paid: tuple[tuple[Source, Exact], ...]
    scaled: bool = True
    """Whether the cascade's multiplier is still to come, which last scatters do not get."""
    awards: Awards = ()
    """Those of a last screen are in its outcome instead."""

    @property
    def credits(self) -> Exact:
        return sum(credits for _, credits in self.paid)


class ScreenChain:
    """A state is a set of survivors. The first states are the empty screens."""

    def __init__(
        self, spin: Spin, readings: Sequence[Reading], label: str, progress: Progress | None
    ) -> None:
        self._spin, self._readings, self._label = spin, readings, label
        self._pools = pools = cell_pools(spin, readings)
        self._screens = prod(pool.number(0) for pool in pools)
        self._shape = [sum(map(pool.number, range(max(pool.sizes) + 1))) for pool in pools]
        self.part_filled = prod(self._shape)
        self._check_size()
        self._falls = [
            [
                [np.array(pool.after_one_falls(gaps, kind)) for kind in range(len(pool.tiles))]
                for gaps in range(1, len(pool.levels))
            ]
            for pool in pools
        ]
        self.first = [prod(each) for each in product(*(pool.sizes.values() for pool in pools))]
        """The chances of the first states."""
        empty = product(*([pool.places[size, ()] for size in pool.sizes] for pool in pools))
        states = {self._place(places): number for number, places in enumerate(empty)}
        numbers: dict[Move, int] = {}
        of_screen = [numbers.setdefault(move, len(numbers)) for move in self._read_all(progress)]
        self.moves = list(numbers)
        self._by_move = GroupSums(of_screen, len(numbers))
        for move in self.moves:
            if isinstance(move.after, int):
                states.setdefault(move.after, len(states))
        self._places = np.array(list(states))
        self.states = len(states)
        self.endings = list(
            dict.fromkeys(m.after for m in self.moves if isinstance(m.after, Outcome))
        )
        targets = {after: number for number, after in enumerate([*states, *self.endings])}
        self.targets = [targets[move.after] for move in self.moves]
        self.by_target = GroupSums(self.targets, len(targets))
        """Adds up the moves that lead to each state, and then to each ending."""

    @property
    def rarest(self) -> Exact:
        """No screen is less likely than this."""
        return min(self.first) * prod(min(p.chances) ** max(p.sizes) for p in self._pools)

    @property
    def roundings(self) -> float:
        """The most roundings of a float that one term meets on its way from state to state."""
        falling = sum(max(pool.sizes) * (len(pool.tiles) + 2) for pool in self._pools)
        return falling + self._by_move.roundings + self.by_target.roundings

    def flows(self, weights: Array, number: Callable[[Exact], Any]) -> Array:
        """From a row of weights for each state to one for each move, as cells fall one by one."""
        screens = np.zeros((self.part_filled, weights.shape[1]), weights.dtype)
        screens[self._places] = weights
        screens = screens.reshape(*self._shape, -1)
        for axis, (pool, falls) in enumerate(zip(self._pools, self._falls, strict=True)):
            screens = np.ascontiguousarray(np.moveaxis(screens, axis, 0))
            ends = list(accumulate(map(len, pool.levels)))
            for gaps in range(len(falls), 0, -1):
                level = screens[ends[gaps - 1] : ends[gaps]]
                for places, chance in zip(falls[gaps - 1], pool.chances, strict=True):
                    screens[places] += level * number(chance)
            screens = np.moveaxis(screens[: ends[0]], 0, axis)
        return self._by_move(screens.reshape(self._screens, -1))

    def _check_size(self) -> None:
        for found, most, what in (
            (self._screens, MAX_SCREENS, "different screens"),
            (self.part_filled, MAX_PART_FILLED, "part-filled screens"),
        ):
            if found > most:
                size = f"{found:,}" if found < 10**15 else "more than 10**15"
                cause = f"it has {size} {what}, past the limit of {most:,}"
                raise cannot_solve(self._label, cause, "Use fewer symbols or cells")

    def _place(self, places: Sequence[int]) -> int:
        index = 0
        for place, size in zip(places, self._shape, strict=True):
            index = index * size + place
        return index

    def _read_all(self, progress: Progress | None) -> list[Move]:
        moves: list[Move] = []
        for contents in product(*(pool.levels[0] for pool in self._pools)):
            if progress and not len(moves) % _SCREENS_BETWEEN_REPORTS:
                progress(len(moves) / self._screens)
            moves.append(self._read(list(zip(self._pools, contents, strict=True))))
        return moves

    def _read(self, screen: list[tuple[CellPool, tuple[int, ...]]]) -> Move:
        tiles = {
            (pool.reel, row): pool.tiles[kind]
            for pool, content in screen
            for row, kind in enumerate(content)
        }
        step = read_screen(self._spin, tiles, {}, 0)
        paid = tuple((win.source, win.credits) for win in step.wins or step.last_scatters)
        awards = reference.prize_of([step]).awards if paid else ()
        if not step.removed:
            readings = tuple(reference.read(each, self._spin, tiles) for each in self._readings)
            return Move(Outcome(awards, readings), paid, bool(step.wins))
        places = []
        for pool, content in screen:
            left = tuple(k for row, k in enumerate(content) if (pool.reel, row) not in step.removed)
            places.append(pool.places[len(content) - len(left), left])
        return Move(self._place(places), paid, awards=awards)


class GroupSums:
    """Adds up the rows of an array by their groups. Floats are added in extended precision."""

    def __init__(self, groups: Sequence[int], size: int) -> None:
        self._size = size
        self._order = np.argsort(groups, kind="stable")
        self._groups, self._starts, lengths = np.unique(
            np.array(groups, int)[self._order], return_index=True, return_counts=True
        )
        finer = float(np.finfo(np.longdouble).eps / np.finfo(float).eps)
        self.roundings = 1 + int(lengths.max(initial=0)) * finer

    def __call__(self, rows: Array) -> Array:
        sums = np.zeros((self._size, *rows.shape[1:]), rows.dtype)
        wide = object if rows.dtype == object else np.longdouble
        sums[self._groups] = np.add.reduceat(rows[self._order], self._starts, dtype=wide)
        return sums
