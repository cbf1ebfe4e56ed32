"""The figures of a simulation, each an `Estimate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyprobe.backends.selector import Backend
from pyprobe.errors import InputError
from pyprobe.exact import Exact, exact_text, shown, simplest
from pyprobe.slots.figures.cycle_estimates import (
    Measure,
    chance_by_sections,
    cycle_sums,
    mean_by_sections,
    rtp_by_cycles,
    variance_by_cycles,
)
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import Award, Rules
from pyprobe.slots.round.amounts import BAND_EDGES, NoTableError
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.run.simulator.totals import (
    Part,
    Sums,
    Totals,
    add_sums,
    band_starts,
    powers,
    stretch_marks,
)
from pyprobe.stats.base import Immutable
from pyprobe.stats.estimated import estimate_chance, estimate_mean, estimate_root, estimate_variance
from pyprobe.stats.uncertain import Estimate

if TYPE_CHECKING:
    from pyprobe.slots.figures.rare_wins import RareWin

_SETTLED_VARIANCE = 0.25
_NOTHING: Sums = (0, 0, 0)


class SimulatedBand(NamedTuple):
    """The rounds that won from `low` bets up to, but not including, `high`.

    The first band, from 0 to 0, is the rounds that won nothing, and the second leaves them out.
    """

    low: Exact
    high: Exact | None
    """None for the last band."""
    rounds: int
    probability: Estimate
    tail_probability: Estimate
    """The chance of this band or a higher one."""
    rtp: Estimate


class SimulatedMode(NamedTuple):
    """The spins of one mode. Its RTP includes the bonuses and jackpots that they won."""

    name: str
    spins_per_round: Estimate
    rtp: Estimate


class SimulatedFeature(NamedTuple):
    """Free spins, a draw or a bonus, with the number of paid spins that started it."""

    kind: Literal["spins", "draw", "bonus"]
    name: str
    rounds: int
    probability: Estimate


class SimulatedPrize(NamedTuple):
    """A bonus or a jackpot, won in any mode."""

    name: str
    frequency: Estimate
    """The mean number of times that a round wins it."""
    rtp: Estimate


class SimulatedEvent(NamedTuple):
    """One event of one mode."""

    mode: str
    name: str
    frequency: Estimate
    """The mean number of times that it happens in a round."""
    round_probability: Estimate
    """The chance that it happens in a round."""
    rtp: Estimate
    """What it adds to its spins' wins. The features that it starts are not in it."""


class ConvergencePoint(NamedTuple):
    """The RTP of the first so many rounds, after any `max_win`."""

    rounds: int
    rtp: Estimate


class SimulatedWins(Immutable):
    """The figures that a round has both before and after `max_win`."""

    _totals: Totals
    _confidence: float
    _rules: Rules
    _cap: Exact | None = None

    @cached_property
    def rtp(self) -> Estimate:
        """The mean of a round's win ÷ the bet."""
        if self._totals.cycles:
            sums = cycle_sums(self._totals.cycles.values(), capped=self._cap is not None)
            return _not_negative(rtp_by_cycles(sums, self._confidence))
        return self._mean(self._sums_between)

    @cached_property
    def variance(self) -> Estimate:
        """The variance of a round's win ÷ the bet.

        With top-level counters it is that of the long run: Var(the sum of n rounds) ÷ n.
        """
        if self._totals.cycles:
            capped = self._cap is not None
            return _not_negative(variance_by_cycles(self._totals, capped, self._confidence))
        rounds, sums = self._totals.rounds, self._sums_between(self._totals)
        _, mean, second, third, fourth = (Fraction(total, rounds) for total in sums)
        if second == mean**2:
            return Estimate(0, inf, self._confidence, low=0)
        central = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
        return estimate_variance(second - mean**2, central, rounds, self._confidence)

    @property
    def standard_deviation(self) -> Estimate:
        """The square root of `variance`."""
        return estimate_root(self.variance)

    @property
    def settled(self) -> bool:
        """False while the intervals may be too narrow, for want of rounds with large wins."""
        variance = self.variance
        return variance.standard_error <= _SETTLED_VARIANCE * variance.value and not self.rare_wins

    @cached_property
    def rare_wins(self) -> tuple[RareWin, ...]:
        """The wins that the rounds are too few to measure, if they could move the figures.

        They come from the game's pay table, so they need not have been seen. The one that weighs
        most in the variance is first.
        """
        from pyprobe.slots.figures.rare_wins import weighty_rare_wins

        errors = self.rtp.standard_error, self.variance.standard_error
        most_paid = inf if self._cap is None else float(self._cap)
        return weighty_rare_wins(self._rules, self._totals, most_paid, *errors)

    def win_bands(self) -> tuple[SimulatedBand, ...]:
        """The rounds by their win in bets, up to the band of the largest win seen."""
        return self._bands_between(None)

    def _bands_between(self, edges: Sequence[Exact] | None) -> tuple[SimulatedBand, ...]:
        totals, nothing = self._totals, Estimate(0, 0, self._confidence)
        kept = band_starts(self._rules)
        if edges is None:
            highest = max(self._bands_of(totals), default=0)
            edges = [edge for edge in BAND_EDGES if edge <= highest]
        elif odd := [edge for edge in edges if edge not in kept]:
            raise InputError(
                f"the bands of this game are estimated, and {shown(odd[0])} is not among their "
                f"edges: {', '.join(map(exact_text, kept[1:]))}"
            )
        chances = self._chance(lambda t: t.losses), self._chance(lambda t: t.rounds)
        bands = [SimulatedBand(0, 0, totals.losses, *chances, nothing)]
        for low, high in pairwise([0, *edges, None]):
            assert low is not None
            inside = partial(self._sums_between, low=low, high=high)
            tail = partial(self._sums_between, low=low)
            chances = self._chance(_number(inside)), self._chance(_number(tail))
            rounds = int(inside(totals)[0])
            bands.append(SimulatedBand(low, high, rounds, *chances, self._mean(inside)))
        return tuple(bands)

    def _bands_of(self, totals: Totals) -> Mapping[Exact, Sums]:
        if (cap := self._cap) is None:
            return totals.bands
        bands = {start: sums for start, sums in totals.bands.items() if start < cap}
        reached = sum(int(sums[0]) for start, sums in totals.bands.items() if start >= cap)
        return bands | {cap: powers(cap, 4, reached)} if reached else bands

    def _sums_between(self, totals: Totals, low: Exact = 0, high: Exact | None = None) -> Sums:
        """Of the wins above 0 in these bands."""
        bands = self._bands_of(totals).items()
        inside = (sums for start, sums in bands if low <= start and (high is None or start < high))
        return add_sums([powers(0, 4, 0), *inside])

    def _chance(self, rounds: Measure) -> Estimate:
        if self._totals.cycles:
            return chance_by_sections(self._totals, rounds, self._confidence)
        return estimate_chance(int(rounds(self._totals)), self._totals.rounds, self._confidence)

    def _mean(self, sums: Callable[[Totals], Sums]) -> Estimate:
        return _not_negative(self._signed_mean(sums))

    def _signed_mean(self, sums: Callable[[Totals], Sums]) -> Estimate:
        if self._totals.cycles:
            return mean_by_sections(self._totals, lambda t: sums(t)[1], self._confidence)
        return _mean_of(sums(self._totals), self._totals.rounds, self._confidence)


def _number(sums: Callable[[Totals], Sums]) -> Measure:
    return lambda totals: sums(totals)[0]


def _mean_of(sums: Sums, rounds: int, confidence: float) -> Estimate:
    """Of independent rounds. Those that the sums leave out count as 0."""
    mean = Fraction(sums[1], rounds)
    variance = Fraction(sums[2], rounds) - mean**2
    if not variance:  # Rounds that were all alike say nothing of how others differ.
        return Estimate(float(mean), inf, confidence)
    return estimate_mean(mean, variance, rounds, confidence)


def _not_negative(found: Estimate) -> Estimate:
    ends = {"low": max(0.0, found.low), "high": found.high}
    return Estimate(found.value, found.standard_error, found.confidence, **ends)


class SimulatedCap(SimulatedWins):
    """The figures of a round that pays at most `max_win`."""

    _cap: Exact

    def __init__(self, rules: Rules, totals: Totals, max_win: Exact, confidence: float) -> None:
        vars(self).update(_rules=rules, _totals=totals, _confidence=confidence, _cap=max_win)

    @property
    def max_win(self) -> Exact:
        """The most that a round pays, in bets."""
        return self._cap

    @property
    def probability(self) -> Estimate:
        """The chance that a round reaches the cap."""
        return self._chance(_number(partial(self._sums_between, low=self._cap)))

    def __repr__(self) -> str:
        return f"<Simulation capped at {shown(self._cap)} bets, RTP about {self.rtp.value:.2%}>"


class SimulatedFigures(SimulatedWins):
    _game: Game
    _seed: int
    _backend: Backend

    def __init__(
        self, game: Game, totals: Totals, seed: int, confidence: float, backend: Backend
    ) -> None:
        vars(self).update(
            _game=game,
            _rules=game._rules,
            _totals=totals,
            _seed=seed,
            _confidence=confidence,
            _backend=backend,
        )

    @property
    def game(self) -> Game:
        """The game that was simulated."""
        return self._game

    @property
    def seed(self) -> int:
        """The seed that repeats this simulation."""
        return self._seed

    @property
    def confidence(self) -> float:
        """The confidence of every interval."""
        return self._confidence

    @property
    def backend(self) -> str:
        """What played the rounds: "cpp" or "python"."""
        return self._backend.name

    @property
    def backend_reason(self) -> str:
        """Why that backend ran."""
        return self._backend.reason

    @property
    def rounds(self) -> int:
        """The number of rounds played. With top-level counters, the last cycles are played out."""
        return self._totals.rounds

    @property
    def spins(self) -> int:
        """The number of spins played, paid and free."""
        return sum(int(sums[1]) for part, sums in self._totals.plays.items() if part.kind == "mode")

    @property
    def hit_rate(self) -> Estimate:
        """The chance that the paid spin itself wins credits."""
        return self._chance(lambda totals: totals.hits)

    @property
    def largest_round(self) -> Exact:
        """The most credits that a round won, before any `max_win`."""
        return simplest(self._totals.largest * self._game.bet)

    @cached_property
    def capped(self) -> SimulatedCap | None:
        """The figures after `max_win`, or None if the game has none."""
        if (max_win := self._rules.max_win) is None:
            return None
        return SimulatedCap(self._rules, self._totals, max_win, self._confidence)

    @cached_property
    def modes(self) -> tuple[SimulatedMode, ...]:
        """How much each mode is played and what it pays, the paid spin first."""
        paid, *free = (
            SimulatedMode(name, *self._of_part(Part("mode", name)))
            for name in self._game._rules.modes
        )
        return (paid._replace(spins_per_round=Estimate(1, 0, self._confidence)), *free)

    @cached_property
    def features(self) -> tuple[SimulatedFeature, ...]:
        """The odds of each feature that a paid spin was seen to start."""
        return tuple(
            SimulatedFeature(kind, name, int(rounds), self._trigger_chance(Award(kind, name)))
            for (kind, name), (rounds,) in sorted(self._totals.triggers.items())
            if kind != "jackpot"
        )

    @cached_property
    def bonuses(self) -> tuple[SimulatedPrize, ...]:
        """How often each bonus is played, and what it pays."""
        names = self._game._rules.bonuses
        return tuple(SimulatedPrize(name, *self._of_part(Part("bonus", name))) for name in names)

    @cached_property
    def jackpots(self) -> tuple[SimulatedPrize, ...]:
        """How often each jackpot is won, and what it pays at its reset value."""
        names = self._game._rules.jackpots
        return tuple(SimulatedPrize(name, *self._of_part(Part("jackpot", name))) for name in names)

    @cached_property
    def events(self) -> tuple[SimulatedEvent, ...]:
        """How often each event happens, and what it adds to the RTP."""
        pays: dict[Part, bool] = {}
        for (mode, _), spin in spins_of(self._rules):
            for event in spin.events:
                part = Part("event", event.name, mode)
                pays[part] = pays.get(part, False) or bool(event.pay or event.multiply)
        return tuple(map(self._event, pays, pays.values()))

    @cached_property
    def convergence(self) -> tuple[ConvergencePoint, ...]:
        """The RTP so far, at four points to each doubling of the rounds."""
        if self._totals.cycles:
            return tuple(self._convergence_by_cycles())
        starts, marks = stretch_marks(range(self.rounds))
        cap = self._game._rules.max_win or 0
        below_cap, points = _NOTHING, []
        for start, rounds in zip(starts, marks[1:], strict=True):
            below_cap = add_sums([below_cap, self._totals.stretches.get(start, _NOTHING)])
            sums = add_sums([below_cap, powers(cap, 2, rounds - int(below_cap[0]))])
            rtp = _not_negative(_mean_of(sums, rounds, self._confidence))
            points.append(ConvergencePoint(rounds, rtp))
        return tuple(points)

    def _convergence_by_cycles(self) -> Iterator[ConvergencePoint]:
        stretches = [sums for _, sums in sorted(self._totals.cycles.items())]
        for end in range(1, len(stretches) + 1):
            sums = cycle_sums(stretches[:end], capped=True)
            yield ConvergencePoint(
                int(sums.n), _not_negative(rtp_by_cycles(sums, self._confidence))
            )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimulatedFigures):
            return NotImplemented
        return self._identity() == other._identity() and self._totals == other._totals

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self._game, self._seed, self._confidence, self.rounds

    def _given_a_feature(self) -> SimulatedFigures:
        """The rounds that started free spins, of a game in which nothing else pays."""
        if not (starts := sum(row.rounds for row in self.features if row.kind != "bonus")):
            raise NoTableError(f"the feature did not start in {self.rounds:,} simulated rounds")
        totals = self._totals._replace(losses=self._totals.losses - (self.rounds - starts))
        return SimulatedFigures(self._game, totals, self._seed, self._confidence, self._backend)

    def _trigger_chance(self, award: Award) -> Estimate:
        return self._chance(lambda totals: totals.triggers.get(award, _NOTHING)[0])

    def _of_part(self, part: Part) -> tuple[Estimate, Estimate]:
        return self._mean(partial(_plays, part)), self._mean(partial(_wins, part))

    def _event(self, part: Part, pays: bool) -> SimulatedEvent:
        plays = partial(_plays, part)
        rtp = self._signed_mean(partial(_wins, part)) if pays else Estimate(0, 0, self._confidence)
        return SimulatedEvent(
            part.mode, part.name, self._mean(plays), self._chance(_number(plays)), rtp
        )


def _plays(part: Part, totals: Totals) -> Sums:
    return totals.plays.get(part, _NOTHING)


def _wins(part: Part, totals: Totals) -> Sums:
    return totals.wins.get(part, _NOTHING)
