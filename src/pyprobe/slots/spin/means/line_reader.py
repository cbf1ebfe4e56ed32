"""Reading one line a cell at a time, with only what can still change its pay remembered."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import lcm
from operator import or_
from typing import Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Prize, Spin
from pyprobe.slots.spin.faces import names_only_wilds
from pyprobe.slots.spin.means.targets import COMBINE, naturals, own_rows, stand_ins, targets

WILD_RUN = 1
"""The bit of the run of wilds, which only wilds fit. Each target has one of the higher bits."""
NATURAL = -1
"""In place of the own rows of a run's wilds, once the run holds a cell that is not wild."""

Run = tuple[int, int, int, int]
"""The targets that fit so far (bits), its length and multiplier, and its wilds' rows (bits)."""
Match = tuple[int, int, int]
"""The patterns that fit so far (bits), their multiplier, and their wilds' own rows (bits)."""
LineState = tuple[tuple[Run, ...], tuple[Match, ...]]
"""The open runs, longest first, and the open patterns."""

FINISHED: LineState = ((), ())

Starts = Literal["first", "any", "ends"]
"""Where a run may lie: from the first reel, from any reel, or at either end of the line."""


class LineWin(NamedTuple):
    """A candidate for a line's pay. Of two, the greater pays."""

    has_awards: bool
    units: int
    """Its credits, multiplier included, in a unit that makes every pay whole."""
    is_run: bool
    earliness: int
    """Minus its first reel, where runs start on any; else 0."""
    is_own_row: bool
    run_length: int
    """0 for a pattern."""
    precedence: int
    """Minus its place in the pay table, or among the patterns."""
    multiplier: int
    wilds_alone: bool


LineStep = tuple[LineState, tuple[LineWin, ...]]
"""The next state, and the candidates that ended on the way to it, best first."""


class _Cell(NamedTuple):
    fits: int
    multiplier: int
    own: int


class LineReader:
    """The rules of a line as a machine with few states.

    Of the rows that a run of wilds can be read as, it gives the best, or with `every_row` all.
    """

    def __init__(self, spin: Spin, starts: Starts, every_row: bool = False) -> None:
        self._every_row = every_row
        self.spin = spin
        self.starts = starts
        self.reels = len(spin.reels)
        self.start: LineState = (
            (),
            (((1 << len(spin.patterns)) - 1, 1, 0),) if spin.patterns else (),
        )
        self._combine = COMBINE[spin.wild_multipliers]
        self._names = list(spin.pays)
        self._unit = lcm(*{prize.credits.denominator for prize in spin.symbol_prizes})
        self._bits = {name: 2 << place for place, name in enumerate(self._names)}
        self._own_rows = sum(self._bits[name] for name in own_rows(spin))
        self._cells = self._read_cells()
        self._plain = [(name, cell.fits) for name, cell in self._cells.items() if cell.own < 0]
        # For each length: the whole units of each row, and the bits of the rows that win.
        by_length = list(zip(*spin.pays.values(), strict=True)) or [()] * (self.reels + 1)
        self._units = [[int(credits * self._unit) for credits, _ in row] for row in by_length]
        self._has_awards = [[bool(awards) for _, awards in row] for row in by_length]
        self._winning = [
            sum(2 << place for place, (credits, awards) in enumerate(row) if credits or awards)
            for row in by_length
        ]
        # For each reel: the rows that can still win with a run that starts on it.
        reached = list(accumulate(self._winning, or_))[:0:-1]
        self._hopeful = [mask | WILD_RUN if mask & self._own_rows else mask for mask in reached]
        self._fitting: dict[int, list[str]] = {}
        self._ranked: dict[int, list[int]] = {}
        self._shadowing = self._rising() if starts == "any" else -1
        self._patterns = [_PatternReel(spin, reel) for reel in range(self.reels) if spin.patterns]

    def step(self, state: LineState, reel: int, symbol: str) -> LineStep:
        """Read the cell of one more reel."""
        runs, matches = state
        fits, factor, cell_own = self._cells.get(symbol, _BLANK)
        ended: list[LineWin] = []
        grown: list[Run] = []
        for run in runs:
            mask, length, multiplier, own = run
            if lost := mask & ~fits:
                self._end(lost, run, reel, ended)
            if mask := mask & fits:
                if factor > 1:
                    multiplier = self._combine(multiplier, factor)
                grown.append((mask, length + 1, multiplier, own | cell_own))
        if (reel == 0 or self.starts != "first") and (mask := fits & self._hopeful[reel]):
            grown.append((mask, 1, factor, cell_own))
            if len(grown) > 1:
                grown = self._unshadowed(grown)
        if matches:
            matches = self._match(matches, reel, symbol, ended)
        return (tuple(grown), matches), tuple(sorted(ended, reverse=True)) if ended else ()

    def continuing(self, state: LineState, reel: int) -> Iterable[str]:
        """The symbols, wilds apart, that `interrupt` does not speak for."""
        runs, matches = state
        mask = 0
        for run in runs:
            if run[3] == NATURAL:
                mask |= run[0]
        if mask not in self._fitting:
            self._fitting[mask] = [name for name, fits in self._plain if fits & mask]
        if matches:
            return {*self._fitting[mask], *self._patterns[reel].naturals}
        return self._fitting[mask]

    def interrupt(self, state: LineState, reel: int) -> LineStep:
        """End all that the next cell will end, if it is not wild and not among `continuing`.

        Many states become one in this way, which then reads each such cell for them all.
        """
        runs, matches = state
        ended: list[LineWin] = []
        wild_runs = []
        for run in runs:
            if run[3] == NATURAL:
                self._end(run[0], run, reel, ended)
            else:
                wild_runs.append(run)
        if matches:
            free = ~self._patterns[reel].named
            matches = tuple(
                (mask & free, factor, own) for mask, factor, own in matches if mask & free
            )
        ended.sort(reverse=True)
        return (tuple(wild_runs), matches), tuple(ended)

    def finish(self, state: LineState) -> tuple[LineWin, ...]:
        """The candidates that reach the end of the line, best first."""
        ended: list[LineWin] = []
        taken = 0
        for run in state[0]:
            self._end(run[0] & ~taken, run, self.reels, ended)
            if self.starts == "ends":
                taken |= run[0]
        return tuple(sorted(ended, reverse=True))

    def describe(self, reading: LineWin) -> tuple[str, int, Prize]:
        """Its name, its number of cells, and its prize before any multiplier."""
        if reading.is_run:
            name = self._names[-reading.precedence]
            return name, reading.run_length, self.spin.pays[name][reading.run_length]
        pattern = self.spin.patterns[-reading.precedence]
        return pattern.name, self.reels - pattern.match.count(None), pattern.prize

    def _read_cells(self) -> dict[str, _Cell]:
        spin = self.spin
        fits = dict.fromkeys(spin.wilds, WILD_RUN)
        for name in targets(spin):
            for symbol in (*naturals(spin, name), *stand_ins(spin, name)):
                fits[symbol] = fits.get(symbol, 0) | self._bits[name]
        return {
            symbol: _Cell(mask, spin.wilds[symbol].multiplier, self._bits.get(symbol, 0))
            if symbol in spin.wilds
            else _Cell(mask, 1, NATURAL)
            for symbol, mask in fits.items()
        }

    def _rising(self) -> int:
        """The targets for which a run never pays less than a part of it."""
        mask = sum(
            self._bits[name]
            for name, table in self.spin.pays.items()
            if all(_rank(shorter) <= _rank(longer) for shorter, longer in pairwise(table))
        )
        return mask if self._own_rows & ~mask else mask | WILD_RUN

    def _unshadowed(self, runs: list[Run]) -> list[Run]:
        """Take from each run the targets for which a longer one will always do as well."""
        kept = []
        by_naturals = by_wilds = by_free_wilds = 0
        for mask, length, multiplier, own in runs:
            shadow = mask & self._shadowing
            if own == NATURAL:
                mask &= ~by_naturals
                by_naturals |= shadow
            else:
                # Wilds with no own row can count for a target where a longer run of wilds cannot.
                mask &= ~(by_wilds if own or self.starts == "ends" else by_free_wilds)
                by_wilds |= shadow
                by_free_wilds |= shadow & WILD_RUN if own else shadow
            if mask:
                kept.append((mask, length, multiplier, own))
        return kept

    def _end(self, mask: int, run: Run, reel: int, ended: list[LineWin]) -> None:
        """Add the candidates of a run that ends before `reel` for the targets in `mask`."""
        _, length, multiplier, own = run
        if self.starts == "ends" and length < reel < self.reels:
            return
        if own > 0:
            mask, multiplier = own if mask & WILD_RUN else 0, 1
        if not (mask := mask & self._winning[length]):
            return
        places = _places(mask) if own == NATURAL or self._every_row else self._best(mask, length)
        earliness = length - reel if self.starts == "any" else 0
        for place in places:
            units = self._units[length][place]
            awards, factor = self._has_awards[length][place], multiplier if units else 1
            order = (True, earliness, own > 0, length, -place)
            ended.append(LineWin(awards, units * factor, *order, factor, own >= 0))

    def _best(self, mask: int, length: int) -> list[int]:
        """The place of the row in `mask` that pays most at a length."""
        if length not in self._ranked:
            ranks = list(zip(self._has_awards[length], self._units[length], strict=True))
            self._ranked[length] = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)
        for place in self._ranked[length]:
            if mask & 2 << place:
                return [place]
        return []

    def _match(
        self, matches: tuple[Match, ...], reel: int, symbol: str, ended: list[LineWin]
    ) -> tuple[Match, ...]:
        cell, patterns = self._cells.get(symbol, _BLANK), self._patterns[reel]
        kept: dict[tuple[int, int], int] = {}
        for mask, multiplier, own in matches:
            grown = self._combine(multiplier, max(cell.multiplier, 1)), own | cell.own
            fitting = mask & patterns.fits.get(symbol, 0)
            counting = fitting if grown[1] <= 0 else fitting & patterns.of_wilds
            for place in _places((counting & patterns.last) << 1):
                credits, awards = self.spin.patterns[place].prize
                if credits or awards:
                    factor = grown[0] if credits else 1
                    units = int(credits * self._unit) * factor
                    order = (False, 0, False, 0, -place)
                    ended.append(LineWin(bool(awards), units, *order, factor, False))
            for key, open_mask in (
                ((multiplier, own), mask & ~patterns.named),
                (grown, fitting & ~patterns.last),
            ):
                if open_mask:
                    kept[key] = kept.get(key, 0) | open_mask
        return tuple(sorted((mask, *key) for key, mask in kept.items()))


_BLANK = _Cell(0, 1, NATURAL)


class _PatternReel:
    """What the patterns ask of one reel, with a bit for each pattern."""

    def __init__(self, spin: Spin, reel: int) -> None:
        self.named = self.last = self.of_wilds = 0
        self.fits: dict[str, int] = {}
        for place, pattern in enumerate(spin.patterns):
            if (name := pattern.match[reel]) is None:
                continue
            self.named |= 1 << place
            self.of_wilds |= names_only_wilds(spin, pattern) << place
            if all(later is None for later in pattern.match[reel + 1 :]):
                self.last |= 1 << place
            for symbol in (*naturals(spin, name), *stand_ins(spin, name)):
                self.fits[symbol] = self.fits.get(symbol, 0) | 1 << place
        self.naturals = [symbol for symbol in self.fits if symbol not in spin.wilds]


def _rank(prize: Prize) -> tuple[bool, Exact]:
    return bool(prize.awards), prize.credits


def _places(mask: int) -> list[int]:
    """The rows of the pay table whose bits are set."""
    places = []
    while mask:
        lowest = mask & -mask
        places.append(lowest.bit_length() - 2)
        mask ^= lowest
    return places
