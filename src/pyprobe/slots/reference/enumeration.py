"""Playing every stop combination and every draw, and adding up what each one wins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import lcm, prod
from time import monotonic

from pyprobe.exact import Exact, common_unit, simplest
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import Award, Prize, Spin
from pyprobe.slots.reference.chooser import Chooser, Question, Stops, every_outcome
from pyprobe.slots.reference.evaluator import read
from pyprobe.slots.reference.landing import with_draws
from pyprobe.slots.reference.playing import Screens, Step, screens_from
from pyprobe.slots.reference.tiles import TOP, Held, Levels, Tile, Tiles, reel_cells
from pyprobe.slots.reference.wins import Win
from pyprobe.slots.spin.counts import (
    Box,
    Chains,
    Outcome,
    PayRow,
    RowCounts,
    Screen,
    Source,
    SpinCounts,
    StepCounts,
    chains_of,
)
from pyprobe.slots.spin.methods import keeps_steps
from pyprobe.slots.spin.request import PLAIN, Cell, HeldColumn, Request
from pyprobe.stats.distribution import Distribution

_SECONDS_BETWEEN_REPORTS = 0.05


def count(
    spin: Spin, box: Box, progress: Progress | None = None, request: Request = PLAIN
) -> SpinCounts:
    """The counts of the spins whose stops lie in the box."""
    if not request.reads_values:
        spin = replace(spin, values={})
    choices = list(_choices(spin, box))
    whole = prod(sum(weight for _, _, weight in reel) for reel in choices)
    sums = Sums(spin, request)
    reported = monotonic()
    for choice in product(*choices):
        stops, heights, weights = zip(*choice, strict=True)
        play = partial(_play, spin, request, Stops(stops, heights))
        for chance, screens in every_outcome(play):
            sums.add(screens, prod(weights) * simplest(chance))
            if progress and monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                progress(float(sums.weight / whole))
                reported = monotonic()
    return sums.counts()


def _choices(spin: Spin, box: Box) -> Iterator[list[tuple[int | None, int, int]]]:
    """For each strip: every stop with every height, and their weight."""
    for number, (reel, stops) in enumerate(zip(spin.strips, box, strict=True)):
        weights: dict[int | None, int] = {stop: reel.weights[stop] for stop in stops}
        if spin.independent and number < len(spin.reels):
            weights = {None: sum(reel.weights)}
        yield [
            (stop, height, weight * height_weight)
            for stop, weight in weights.items()
            for height, height_weight in reel.heights
            if weight
        ]


def _play(spin: Spin, request: Request, stops: Stops, chooser: Chooser) -> Screens:
    return screens_from(spin, stops, chooser, _held(spin, request, chooser), _levels(spin, request))


def _held(spin: Spin, request: Request, chooser: Chooser) -> Held:
    return tuple(
        ((reel, row), _tile(spin, (reel, row), cell, chooser))
        for reel, draw in enumerate(request.held)
        for row, cell in enumerate(chooser.draw(Question("symbol", reel=reel), draw))
        if cell
    )


def _tile(spin: Spin, place: tuple[int, int], cell: Cell, chooser: Chooser) -> Tile | str:
    symbol, landed, value, multiplier = cell
    if symbol is None:
        return landed
    return with_draws(spin, chooser, place, symbol, landed, value, multiplier)._replace(held=True)


def _levels(spin: Spin, request: Request) -> Levels:
    return tuple(
        ((reel, row), level)
        for reel, column in enumerate(request.levels or ())
        for row, level in enumerate(column, spin.reels[reel].tallest - len(column))
        if level
    )


def _pay_row(spin: Spin, win: Win) -> PayRow:
    kind, name = win.source
    prizes = spin.scatters[name].prizes if kind == "scatter" else spin.pays.get(name)
    size = win.length if prizes else 0
    while prizes and size > 0 and prizes[size - 1] == prizes[size]:
        size -= 1
    return PayRow(win.source, size)


class Sums:
    """The weights of played spins, by all that a request tells apart."""

    def __init__(self, spin: Spin, request: Request) -> None:
        self._spin = spin
        self._request = request
        self._keeps_steps = keeps_steps(spin, request)
        self.weight: Exact = 0
        self._rows: defaultdict[Outcome, defaultdict[tuple[Exact, ...], Exact]] = defaultdict(
            lambda: defaultdict(int)
        )
        self._hits: defaultdict[int, Exact] = defaultdict(int)
        self._paid: defaultdict[int, defaultdict[Source, Exact]] = defaultdict(
            lambda: defaultdict(int)
        )
        self._row_hits: defaultdict[PayRow, Exact] = defaultdict(int)
        self._row_credits: defaultdict[PayRow, Exact] = defaultdict(int)

    def add(self, screens: Screens, weight: Exact) -> None:
        outcome, credits = self._told(screens)
        self._rows[outcome][credits] += weight
        self.weight += weight
        for number, step in enumerate(screens.steps if self._keeps_steps else ()):
            if step.paid:
                self._hits[number] += weight
            for win, factor in step.paid:
                self._paid[number][win.source] += win.credits * factor * weight
                row = _pay_row(self._spin, win)
                self._row_hits[row] += win.ways * weight
                self._row_credits[row] += win.credits * factor * weight

    def counts(self) -> SpinCounts:
        weights = (w for rows in self._rows.values() for w in rows.values())
        hits = (*self._hits.values(), *self._row_hits.values())
        scale = lcm(*(weight.denominator for weight in (*weights, *hits)))
        pay_rows = {
            row: RowCounts(int(weight * scale), simplest(self._row_credits[row] * scale))
            for row, weight in self._row_hits.items()
        } or None
        rows = {
            outcome: {credits: int(weight * scale) for credits, weight in weights.items()}
            for outcome, weights in self._rows.items()
        }
        steps = tuple(
            StepCounts(
                int(self._hits[number] * scale),
                {who: simplest(n * scale) for who, n in self._paid[number].items() if n},
            )
            for number in range(len(self._hits))
        )
        if self._request.by_screen:
            chains = {key: _chains(each) for key, each in rows.items()}
            return SpinCounts({}, steps, chains, scale, pay_rows)
        outcomes = {
            outcome: Distribution({credits: weight for (credits,), weight in weights.items()})
            for outcome, weights in rows.items()
        }
        return SpinCounts(outcomes, steps, scale=scale, pay_rows=pay_rows)

    def _told(self, screens: Screens) -> tuple[Outcome, tuple[Exact, ...]]:
        """The outcome, and the credits of the whole spin or of each screen."""
        request, steps = self._request, screens.steps
        last = steps[-1]
        outcome = Outcome(
            readings=self._readings(last),
            kept=self._kept(last.tiles) if request.keep else (),
            cascades=len(steps) - 1 if request.cascades else 0,
            levels=() if request.levels is None else self._raised(last.tiles, screens.levels),
        )
        if not request.by_screen:
            prize = prize_of(steps)
            return outcome._replace(awards=prize.awards), (prize.credits,)
        prizes = [prize_of([step._replace(last_scatters=())]) for step in steps]
        late = prize_of([last._replace(wins=())])
        each = zip((prize.awards for prize in prizes), map(self._readings, steps), strict=True)
        outcome = outcome._replace(
            awards=late.awards, screens=tuple(Screen(*s) for s in each), late_credits=late.credits
        )
        return outcome, tuple(prize.credits for prize in prizes)

    def _readings(self, step: Step) -> tuple[Exact, ...]:
        return tuple(read(reading, self._spin, step.tiles) for reading in self._request.readings)

    def _kept(self, tiles: Tiles) -> tuple[HeldColumn, ...]:
        columns = (
            tuple(self._kept_cell(tiles[c]) for c in reel_cells(tiles, reel) if c[1] != TOP)
            for reel in range(len(self._spin.reels))
        )
        return tuple(column if any(column) else () for column in columns)

    def _kept_cell(self, tile: Tile) -> Cell | None:
        if tile.symbol in self._request.keep:
            value = tile.value if self._request.keep_values else None
            return Cell(tile.symbol, tile.landed, value, tile.multiplier)
        return Cell(None, tile.landed) if tile.landed in self._request.keep else None

    def _raised(self, tiles: Tiles, levels: Levels) -> tuple[tuple[int, ...], ...]:
        if not levels:
            return ()
        level = Counter(dict(levels))
        return tuple(
            tuple(level[cell] for cell in reel_cells(tiles, reel))
            for reel in range(len(self._spin.reels))
        )


def _chains(rows: dict[tuple[Exact, ...], int]) -> Chains:
    unit = common_unit(credits for row in rows for credits in row) or 1
    return chains_of({tuple(c // unit for c in row): weight for row, weight in rows.items()}, unit)


def prize_of(steps: Iterable[Step]) -> Prize:
    """What a spin's screens win together."""
    credits: Exact = 0
    numbers: dict[Award, int] = {}
    for step in steps:
        for win, factor in step.paid:
            credits += win.credits * factor
            for award, number in win.prize.awards:
                numbers[award] = numbers.get(award, 0) + number
    return Prize(credits, tuple(sorted(numbers.items())))
