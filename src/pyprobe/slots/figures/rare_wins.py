"""The wins that a simulation has played too few rounds to measure, by the game's own pay table.

A sample cannot show what it has missed, but the reels say about how often each pay comes. These
are rough floats for a first screen, and serve only to judge a sample: no figure rests on them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb, frexp, inf, ldexp, sqrt
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import PrizeTable, Reel, Rules, Spin
from pyprobe.slots.reference.wins import fits
from pyprobe.slots.round.awards import possible_awards
from pyprobe.slots.run.simulator.totals import Part, Totals
from pyprobe.slots.spin.means.targets import COMBINE

ENOUGH = 25
"""How often a win must be due before the sample's error allows for it."""

_MOST_BIAS = 0.3
"""What unseen wins may add, in standard errors. So much takes a 95% interval down to 94%."""
_MOST_NOISE = 0.6
"""What rare wins may have of the standard error. The sample shows some of that by itself."""
_KEPT_SPINS = 64
_KEPT_BITS = 5


class RareWin(NamedTuple):
    """A win that is due fewer than 25 times in the rounds played."""

    kind: str
    """For a pay, "symbol" or "scatter"; else "mode", "bonus", "jackpot" or "event"."""
    name: str
    length: int | None
    """The count at which a pay is won."""
    win: float
    """About what it pays, in bets; infinite where nothing tells."""
    frequency: float | None
    """About how often a round wins it; None where nothing tells."""


class _Pay(NamedTuple):
    kind: str
    name: str
    length: int
    credits: float
    frequency: float | None


def weighty_rare_wins(
    rules: Rules, totals: Totals, most_paid: float, rtp_error: float, variance_error: float
) -> tuple[RareWin, ...]:
    """The rare wins by their part of the variance, or none if the errors leave room for all."""

    def moment(wins: Iterable[RareWin], power: int) -> float:
        return sum(
            min(rare.win, most_paid) ** power * (rare.frequency or 1 / totals.rounds)
            for rare in wins
        )

    def has_room(power: int, error: float) -> bool:
        noise = min(moment(rare, power), sqrt(moment(rare, 2 * power) / totals.rounds))
        return moment(unseen, power) <= _MOST_BIAS * error and noise <= _MOST_NOISE * error

    rare = sorted(_rare_wins(rules, totals), key=lambda win: -moment([win], 2))
    unseen = [win for win in rare if min(win.win, most_paid) > totals.largest]
    if has_room(1, rtp_error) and has_room(2, variance_error):
        return ()
    heaviest = {win[:3]: win for win in reversed(rare)}
    return tuple(win for win in rare if heaviest[win[:3]] is win)


def _rare_wins(rules: Rules, totals: Totals) -> list[RareWin]:
    """The largest pays, as far down as they are due too seldom in all, and rare features."""
    rare, due = list(_rare_parts(rules, totals)), 0.0
    for win in sorted(_pay_table(rules, totals), key=lambda win: -win.win):
        if win.frequency is None:
            rare += [win] if win.win > totals.largest else []
        elif (due := due + win.frequency * totals.rounds) < ENOUGH:
            rare.append(win)
    return rare


def _rare_parts(rules: Rules, totals: Totals) -> Iterator[RareWin]:
    for part in _paying_parts(rules):
        rounds, _, squares = totals.wins.get(part, (0, 0, 0))
        if not rounds:
            yield RareWin(part.kind, part.name, None, inf, None)
        elif rounds < min(ENOUGH, totals.rounds):
            size = float(squares / rounds) ** 0.5
            yield RareWin(part.kind, part.name, None, size, float(rounds / totals.rounds))


def _paying_parts(rules: Rules) -> list[Part]:
    parts = []
    for name, mode in rules.modes.items():
        parts.append(Part("mode", name))
        for _, spin in mode.variants:
            parts += [Part(*a) for a in possible_awards(spin, mode) if not a.starts_spins]  # type: ignore[arg-type]
            parts += [Part("event", e.name, name) for e in spin.events if e.pay or e.multiply]
    return list(dict.fromkeys(parts))


def _pay_table(rules: Rules, totals: Totals) -> Iterator[RareWin]:
    def plays(part: Part) -> float:
        return float(totals.plays.get(part, (0, 0))[1] / totals.rounds)

    for name, mode in rules.modes.items():
        spins = plays(Part("mode", name)) / sum(weight for weight, _ in mode.variants)
        for weight, spin in mode.variants if spins else ():
            for factor, share in _drawn_multipliers(rules, name).items():
                scale = float(factor * spin.multiplier / rules.bet)
                for pay in _pays(spin):
                    frequency = pay.frequency and pay.frequency * spins * weight * share
                    yield RareWin(pay.kind, pay.name, pay.length, pay.credits * scale, frequency)
    for name, bonus in rules.bonuses.items():
        draws = plays(Part("bonus", name)) / sum(prize.weight for prize in bonus.prizes)
        for weight, credits, _ in bonus.prizes if draws else ():
            yield RareWin("bonus", name, None, float(credits / rules.bet), draws * weight)


def _drawn_multipliers(rules: Rules, mode: str) -> dict[Exact, float]:
    weights: Counter[Exact] = Counter()
    for draw in rules.draws.values():
        for option in draw.options if draw.mode == mode else ():
            weights[option.multiplier] += option.weight * option.spins
    return {x: weight / weights.total() for x, weight in weights.items() if weight} or {1: 1.0}


@lru_cache(_KEPT_SPINS)
def _pays(spin: Spin) -> list[_Pay]:
    reels = [_ReelView(spin, reel) for reel in spin.reels]
    pays: list[_Pay] = []
    for name, scatter in spin.scatters.items():
        counted = [reel for reel, on in zip(reels, scatter.on_reels, strict=True) if on]
        pays += _by_count("scatter", name, scatter.prizes, counted, scatter.symbols)
    symbols = {symbol for reel in spin.reels for symbol in reel.symbols}

    def fitting(name: str) -> frozenset[str]:
        return frozenset(symbol for symbol in symbols if fits(spin, symbol, name))

    for name, row in spin.pays.items():
        if spin.wins == "clusters":
            top = max(range(len(row)), key=lambda count: row[count].credits)
            pays.append(_Pay("symbol", name, top, float(row[top].credits), None))
        elif spin.wins == "anywhere":
            pays += _by_count("symbol", name, row, reels, fitting(name))
        else:
            in_order = reels[::-1] if spin.direction == "right" else reels
            runs = _runs(spin, [(reel, fitting(name)) for reel in in_order], name in spin.wilds)
            for length, factors in enumerate(runs, 1):
                pays += _scaled(name, length, row[length].credits, factors)
    for pattern in spin.patterns:
        named = [(r, fitting(name)) for r, name in zip(reels, pattern.match, strict=True) if name]
        *_, factors = _runs(spin, named, of_a_wild=False)
        pays += _scaled(pattern.name, len(named), pattern.prize.credits, factors)
    return [pay for pay in pays if pay.credits and pay.frequency != 0]


def _scaled(name: str, length: int, pay: Exact, factors: Mapping[float, float]) -> list[_Pay]:
    return [_Pay("symbol", name, length, float(pay) * x, chance) for x, chance in factors.items()]


class _ReelView:
    """What one reel shows, without the order of its cells."""

    def __init__(self, spin: Spin, reel: Reel) -> None:
        self._spin = spin
        self._reel = reel
        self._windows: defaultdict[tuple[str, ...], float] = defaultdict(float)
        self._by_cell = spin.independent or not reel.ordered
        strip = reel.symbols * (2 + reel.tallest // len(reel.symbols))
        total = reel.total_weight
        for height, share in reel.heights:
            for stop, weight in enumerate(reel.weights):
                window = strip[stop : stop + (1 if self._by_cell else height)]
                self._windows[tuple(sorted(window))] += weight * share / total

    def counts(self, symbols: frozenset[str], expand: bool) -> dict[tuple[int, int], float]:
        """The chance of each number of cells with these symbols, with the reel's height."""
        wilds = self._spin.wilds
        expanding = {name for name in symbols & wilds.keys() if expand and wilds[name].expands}
        found: defaultdict[tuple[int, int], float] = defaultdict(float)
        for window, chance in self._windows.items():
            fills = not expanding.isdisjoint(window)
            found[sum(fills or symbol in symbols for symbol in window), len(window)] += chance
        if not self._by_cell:
            return found
        hit, total = found[1, 1], sum(share for _, share in self._reel.heights)
        return {
            (n, height): comb(height, n) * hit**n * (1 - hit) ** (height - n) * share / total
            for height, share in self._reel.heights
            for n in range(height + 1)
        }

    def cells(self, symbols: frozenset[str]) -> dict[tuple[int, bool], float]:
        """Of a cell with one of these symbols: its multiplier, and whether it can win alone."""
        spin = self._spin
        found: defaultdict[tuple[int, bool], float] = defaultdict(float)
        for window, chance in self._windows.items():
            for symbol in filter(symbols.__contains__, window):
                factors = spin.wilds[symbol].multipliers if symbol in spin.wilds else ((1, 1),)
                alone = symbol not in spin.wilds or symbol not in spin.pays
                for factor, weight in factors:
                    found[factor, alone] += chance * weight / sum(w for _, w in factors)
        total = sum(found.values())
        return {cell: chance / total for cell, chance in found.items() if chance}


def _by_count(
    kind: str, name: str, prizes: PrizeTable, reels: Sequence[_ReelView], symbols: frozenset[str]
) -> list[_Pay]:
    counts = {0: 1.0}
    for reel in reels:
        sums: defaultdict[int, float] = defaultdict(float)
        for (more, _), second in reel.counts(symbols, expand=kind == "symbol").items():
            for count, first in counts.items():
                sums[count + more] += first * second
        counts = sums
    return [_Pay(kind, name, n, float(prizes[n].credits), chance) for n, chance in counts.items()]


def _runs(
    spin: Spin, reels: Sequence[tuple[_ReelView, frozenset[str]]], of_a_wild: bool
) -> Iterator[dict[float, float]]:
    """For each length of a run, the chance of each factor on its pay.

    The factor is the wild multiplier times the ways, or times the lines that win together: all
    lines, times the share of each reel's cells that fit. That is how stacked symbols come in.
    """
    together = {float(len(spin.lines) or 1): 1.0}
    multipliers = {(1, of_a_wild): 1.0}
    for reel, symbols in reels:
        products: defaultdict[float, float] = defaultdict(float)
        for (count, height), second in reel.counts(symbols, expand=True).items():
            for wins, first in together.items() if count else ():
                products[_rough(wins * count / (height if spin.lines else 1))] += first * second
        together = products
        joined: defaultdict[tuple[int, bool], float] = defaultdict(float)
        for (factor, alone), second in reel.cells(symbols).items():
            for (earlier, pays), first in multipliers.items():
                both = 1 if of_a_wild else COMBINE[spin.wild_multipliers](earlier, factor)
                joined[int(_rough(both)), pays or alone] += first * second
        multipliers = joined
        factors: defaultdict[float, float] = defaultdict(float)
        for wins, first in together.items():
            for (factor, pays), second in multipliers.items():
                # A share of one line is that line, won so much less often.
                factors[_rough(max(wins, 1) * factor)] += first * second * min(wins, 1) * pays
        yield factors


def _rough(number: float) -> float:
    """Rounded to a few bits, so that a game of many ways or multipliers has few cases."""
    fraction, exponent = frexp(number)
    return ldexp(round(ldexp(fraction, _KEPT_BITS)), exponent - _KEPT_BITS)
