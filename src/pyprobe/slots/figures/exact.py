"""The figures of an exact analysis. Each is computed from the spins' counts when first asked."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from math import lcm
from typing import TYPE_CHECKING

from pyprobe.errors import InputError, PyprobeWarning, naming
from pyprobe.exact import Exact, shown, to_exact
from pyprobe.progress import Progress
from pyprobe.slots.figures import odds, other_bets, par, triggered, verdicts
from pyprobe.slots.figures.round_figures import Capped, RoundFigures, z_of
from pyprobe.slots.figures.solved_round import RtpPart, SolvedRound
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import BASE, Rules
from pyprobe.slots.round.amounts import BAND_EDGES, NoTableError, direct_pay
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.round.ranges import product, root, total
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.spin.means import line_hit_rate
from pyprobe.slots.spin.methods import is_independent_cascade, why_not
from pyprobe.stats.base import Number
from pyprobe.stats.distribution import Distribution, pooled
from pyprobe.stats.uncertain import Estimate

if TYPE_CHECKING:
    from pyprobe.slots.figures.chances import AwardChance
    from pyprobe.slots.figures.estimated_round import EstimatedCap
    from pyprobe.slots.figures.feature_figures import FeatureFigures
    from pyprobe.slots.figures.simulated import SimulatedFigures
    from pyprobe.slots.round.distribution import Wins
    from pyprobe.stats.bounded import BoundedDistribution


class Figures(RoundFigures):
    _simulated: SimulatedFigures
    _game: Game
    _counter: SpinCounter
    """It holds the counts, and makes those that only some figures need."""
    _options: RunOptions
    _method: str
    _reasons: tuple[str, ...]

    def __init__(
        self,
        game: Game,
        counter: SpinCounter,
        options: RunOptions,
        solved: SolvedRound | None = None,
    ) -> None:
        vars(self).update(
            _game=game,
            _counter=counter,
            _options=options,
            _bet=game._rules.bet,
            _method=counter.method,
            _reasons=tuple(counter.reasons),
        )
        if solved is not None:
            vars(self)["_solved"] = solved

    def __getstate__(self) -> dict[str, object]:
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("_solved", "_wins", "feature_figures", "_edited_counter")
        }

    @property
    def game(self) -> Game:
        """The game that was analyzed."""
        return self._game

    @property
    def backend(self) -> str:
        """The backend that counted: "cpp", "cython" or "python"."""
        return self._counter.backend

    @property
    def backend_reason(self) -> str:
        """Why that backend ran."""
        return self._counter.backend_reason

    @property
    def method(self) -> str:
        """How the spins were counted: "merge", "tumble", "scan", "reference" or "mixed"."""
        return self._method

    @property
    def method_reasons(self) -> tuple[str, ...]:
        """Why each spin that was scanned, or left to the reference, got no quicker method."""
        return self._reasons

    @property
    def rtp(self) -> Figure:
        """The mean of a round's win ÷ the bet, before any `max_win`."""
        return self._solved.rtp

    @property
    def variance(self) -> Figure:
        """The variance of a round's win ÷ the bet, before any `max_win`."""
        return self._solved.in_bets(self._solved.solution.round_variance, 2)

    @property
    def standard_deviation(self) -> float:
        """The square root of `variance`."""
        return float(root(self.variance))

    @property
    def hit_rate(self) -> Figure:
        """The chance that `spin_credits` is above 0."""
        return triggered.chance_on(self._solved.solution.paid, triggered.wins_credits)

    @property
    def hit_rate_with_triggers(self) -> Figure:
        """The chance that the paid spin wins credits, free spins, a bonus or a jackpot."""
        return triggered.chance_on(self._solved.solution.paid, triggered.wins_anything)

    @cached_property
    def line_hit_rate(self) -> Figure | None:
        """The chance that one line wins on the paid spin as it lands; None without lines."""
        terms = []
        mode = self._game._rules.modes[BASE]
        for played in islice(self._solved.played_spins(), len(mode.variants)):
            if why_not("means", replace(played.spin, cascade=None)) is None:
                rate = line_hit_rate(played.spin)
            else:
                rate = odds.counted_line_hit_rate(played.spin, self._edited_counter)
            if rate is None:
                return None
            terms.append(product(played.chance, rate))
        return total(terms)

    @cached_property
    def spin_credits(self) -> Distribution:
        """The paid spin's own credits: with cascades and events, but no features or jackpots."""
        credits = direct_pay(self._solved.solution.paid.edges)
        return pooled([(credits, lcm(credits.total, self.cycle) // credits.total)])

    @property
    def cycle(self) -> int:
        """The total weight of the paid spin's stop combinations, and of its variants."""
        variants = self._game._rules.modes[BASE].variants
        return sum(weight for weight, _ in variants) * lcm(*(spin.cycle for _, spin in variants))

    @property
    def largest_win(self) -> Exact:
        """The most credits that `spin_credits` can be."""
        return self.spin_credits.maximum

    @property
    def largest_win_probability(self) -> Fraction:
        """The chance of `largest_win`."""
        return Fraction(self.spin_credits.weights[-1], self.spin_credits.total)

    @cached_property
    def round_credits(self) -> Distribution | BoundedDistribution:
        """The credits of a whole round, before any `max_win`.

        Exact where the round is one spin or has few outcomes, and otherwise a
        `BoundedDistribution` that reaches 5,000 bets. `LimitError` says why a game has none.
        """
        return self.round_credits_up_to(BAND_EDGES[-1])

    def round_credits_up_to(
        self, bets: Number, *, progress: Progress | None = None
    ) -> Distribution | BoundedDistribution:
        """Like `round_credits`, but a bounded one reaches this many bets."""
        if (reach := to_exact(bets, "bets")) <= 0:
            raise InputError(f"bets must be above 0, not {shown(bets)}")
        return self._wins.up_to(reach * self._bet, progress)

    @cached_property
    def capped(self) -> Capped | EstimatedCap | None:
        """The figures after `max_win`, or None if the game has none."""
        return self._capped(None)

    def capped_from(self, simulation: SimulatedFigures) -> EstimatedCap:
        """Estimate the figures after `max_win` from a simulation of your own, of any length."""
        from pyprobe.slots.figures.estimated_round import EstimatedCap
        from pyprobe.slots.figures.simulated import SimulatedFigures

        if not isinstance(simulation, SimulatedFigures) or simulation.game.hash != self._game.hash:
            raise InputError(
                f"capped_from needs a simulation of this game, not {shown(simulation)}"
            )
        if simulation.capped is None:
            raise InputError("capped_from needs a game with max_win")
        mean, variance = self._solved.solution.moments(self._solved.solution.paid)
        square = self._solved.in_bets(total([variance, product(mean, mean)]), 2)
        reason = self.no_distribution or "these figures are estimated from a simulation"
        return EstimatedCap(simulation, self.rtp, square, reason)

    @cached_property
    def no_distribution(self) -> str | None:
        """Why the game has no `round_credits`, so that bands and capped figures are estimates."""
        try:
            self._wins.check_size()
        except NoTableError as error:
            return str(error)
        return None

    @cached_property
    def most_credits(self) -> Exact | float:
        """The most that a round can win before any `max_win`, or `math.inf` if it has no bound.

        `LimitError` says why that is not known.
        """
        from pyprobe.slots.round.largest import most_credits

        return most_credits(self._solved.solution, self._solved.solution.paid)

    def prepare(self, progress: Progress | None = None) -> None:
        """Work out now, with progress, the distribution that reports show."""
        if self._game._rules.max_win is not None:
            if "capped" not in vars(self):
                vars(self)["capped"] = self._capped(progress)
        elif self.no_distribution:
            self._sample(progress)
        elif "round_credits" not in vars(self):
            credits = self.round_credits_up_to(BAND_EDGES[-1], progress=progress)
            vars(self)["round_credits"] = credits
        if progress is not None:
            progress(1.0)

    def volatility_index(self, *, confidence: float | None = None, z: float | None = None) -> float:
        """z × `standard_deviation`. Give a two-sided `confidence` (0.95 by default) or `z`."""
        return z_of(confidence, z) * self.standard_deviation

    @cached_property
    def rtp_parts(self) -> tuple[RtpPart, ...]:
        """The RTP of each symbol, scatter, bonus, jackpot and event in each mode."""
        return self._solved.rtp_parts()

    @property
    def rtp_by_mode(self) -> dict[str, Figure]:
        """The RTP that is paid in each mode; the paid spin is "base"."""
        return dict.fromkeys(self._game._rules.modes, Fraction(0)) | self._rtp_by(lambda p: p.mode)

    @property
    def rtp_by_kind(self) -> dict[str, Figure]:
        """The RTP of the kinds "symbol", "scatter", "bonus", "jackpot" and "event" that can pay."""
        return self._rtp_by(lambda part: part.kind)

    @property
    def rtp_by_symbol(self) -> dict[str, Figure]:
        """The RTP of each symbol, group, pattern and scatter, over all modes."""
        return self._rtp_by(lambda part: part.name if part.kind in ("symbol", "scatter") else None)

    @cached_property
    def par_table(self) -> tuple[par.ParRow, ...]:
        """A row for each win, by length and multiplier. See too `cascade_rows`."""
        return tuple(par.par_rows(self._solved))

    @cached_property
    def cascade_rows(self) -> tuple[par.CascadeRow, ...]:
        """The PAR rows of cascades, clusters and the other spins that `par_table` leaves out.

        A cascade of independent cells has no cycle to count hits in, and raises `LimitError`.
        """
        if self._has_endless_spins:
            raise NoTableError(
                "a cascade of independent cells has no cycle in which to count hits; see "
                "rtp_parts, cascade_steps and award_odds"
            )
        return self._counted_rows

    @cached_property
    def _counted_rows(self) -> tuple[par.CascadeRow, ...]:
        """The `cascade_rows` of the spins that have them."""
        return tuple(par.cascade_rows(self._solved))

    @property
    def _has_endless_spins(self) -> bool:
        return any(is_independent_cascade(spin) for _, spin in spins_of(self._game._rules))

    @cached_property
    def overlaps(self) -> tuple[par.Overlap, ...]:
        """For each two readings that compete on a line, how often each won."""
        return tuple(par.overlap_rows(self._game._rules.modes))

    @cached_property
    def cascade_steps(self) -> tuple[par.CascadeStep, ...]:
        """The odds and the RTP of each screen of a cascade."""
        return tuple(par.step_rows(self._solved))

    @cached_property
    def features(self) -> tuple[triggered.Feature, ...]:
        """The odds, the mean length and the worth of all that the paid spin can start."""
        return tuple(triggered.feature_rows(self._solved))

    @cached_property
    def feature_figures(self) -> tuple[FeatureFigures, ...]:
        """The wins, length and endings of each mode, draw and bonus, wherever it starts."""
        from pyprobe.slots.figures.feature_figures import feature_figures

        return tuple(feature_figures(self._solved, partial(self._simulate, progress=None)))

    @cached_property
    def events(self) -> tuple[triggered.EventFigures, ...]:
        """The odds of each event, and what it adds to the RTP."""
        return tuple(triggered.event_rows(self._solved))

    @cached_property
    def transitions(self) -> tuple[triggered.Transition, ...]:
        """What leads from each mode to another, or to a draw, a bonus or a jackpot."""
        return tuple(triggered.transition_rows(self._solved))

    @cached_property
    def modes(self) -> tuple[triggered.ModeFigures, ...]:
        """How much each mode is played and what it pays, the paid spin first."""
        return tuple(triggered.mode_rows(self._solved, self.rtp_by_mode))

    @cached_property
    def jackpots(self) -> tuple[triggered.Jackpot, ...]:
        """The odds of each jackpot, and its RTP at its reset value."""
        return tuple(triggered.jackpot_rows(self._solved))

    @cached_property
    def bets(self) -> tuple[other_bets.OtherBet, ...]:
        """The RTP of each other bet. Analyze `game.bets[name]` for its other figures."""
        rows = []
        for name, other in self._game.bets.items():
            with naming(f"in bets.{name}"):
                rows.append(other_bets.OtherBet(name, other.bet, *self._rtps_of(other)))
        return tuple(rows)

    @cached_property
    def award_odds(self) -> tuple[odds.AwardOdds, ...]:
        """How often each entry of the pay tables, each bonus prize and each jackpot is won.

        Cluster pays are not among them.
        """
        return tuple(odds.award_rows(self._solved, lambda spin: self._edited_counter(spin)))

    @cached_property
    def award_chances(self) -> tuple[AwardChance, ...]:
        """The rows of `award_odds` and each feature, with the chance of at least one in a round.

        It takes a small count for each entry of the pay tables.
        """
        from pyprobe.slots.figures.chances import chance_rows

        return tuple(chance_rows(self._solved, self._edited_counter))

    def check_limits(
        self,
        *,
        min_rtp: Number | None = None,
        max_rtp: Number | None = None,
        max_odds: Number | None = None,
    ) -> verdicts.Verdict:
        """Hold the game to limits of your own. The verdict is true if it meets them all.

        `min_rtp` and `max_rtp` (0.94 or "94%") apply to every bet, after any `max_win`. Each row of
        `award_chances` must be won in at least 1 of `max_odds` rounds.
        """
        settings = verdicts.to_limits(min_rtp, max_rtp, max_odds)
        if settings == (None, None, None):
            raise InputError("check_limits needs min_rtp, max_rtp or max_odds")
        checks: list[verdicts.LimitCheck] = []
        if min_rtp is not None or max_rtp is not None:
            rtps = {"the game": (self.capped or self).rtp}
            for name, _, rtp, capped in self.bets:
                rtps[f"bet {name}"] = rtp if capped is None else capped
            checks += verdicts.rtp_checks(settings, rtps)
        if settings.max_odds is not None:
            if any(spin.wins == "clusters" for _, spin in spins_of(self._game._rules)):
                message = "max_odds does not cover the single pays of clusters, which have no count"
                warnings.warn(message, PyprobeWarning, stacklevel=2)
            if any(mode.hold for mode in self._game._rules.modes.values()):
                message = "max_odds does not count the wins of spins with held cells"
                warnings.warn(message, PyprobeWarning, stacklevel=2)
            checks += verdicts.odds_checks(settings.max_odds, self.award_chances)
        return verdicts.Verdict(tuple(checks))

    def _capped(self, progress: Progress | None) -> Capped | EstimatedCap | None:
        if (max_win := self._game._rules.max_win) is None:
            return None
        if self.no_distribution:
            return self.capped_from(self._sample(progress))
        from pyprobe.slots.round.distribution import capped_variance

        cap, solution = max_win * self._bet, self._solved.solution
        variance = capped_variance(solution, cap) if len(solution.paid_spins) > 1 else None
        return Capped(self._wins.capped(cap, progress), self._bet, max_win, self.rtp, variance)

    def _sample(self, progress: Progress | None = None) -> SimulatedFigures:
        if "_simulated" not in vars(self):
            vars(self)["_simulated"] = self._simulate(self._game._rules, progress)
        return self._simulated

    @abstractmethod
    def _simulate(self, rules: Rules, progress: Progress | None) -> SimulatedFigures:
        """The rounds from which figures are estimated where there is no distribution."""

    @property
    def _band_sample(self) -> SimulatedFigures | None:
        return self._sample() if self.no_distribution else None

    def _rtps_of(self, bet: Game) -> tuple[Figure, Figure | Estimate | None]:
        """Before and after any `max_win`."""
        if bet._rules.max_win is None:
            return SolvedRound(bet._rules, self._counter, means_only=True).rtp, None
        figures = type(self)(bet, self._counter, self._options)
        return figures.rtp, (figures.capped or figures).rtp

    @cached_property
    def _edited_counter(self) -> SpinCounter:
        """Counts of edited spins are many, so they take the fastest backend and method."""
        return SpinCounter("", replace(self._options, backend=None, method=None))

    @cached_property
    def _solved(self) -> SolvedRound:
        return SolvedRound(self._game._rules, self._counter)

    @cached_property
    def _wins(self) -> Wins:
        from pyprobe.slots.round.distribution import Wins

        return Wins(self._solved.solution, self._solved.solution.paid)

    def _rtp_by(self, key: Callable[[RtpPart], str | None]) -> dict[str, Figure]:
        terms: dict[str, list[Figure]] = {}
        for part in self.rtp_parts:
            if (name := key(part)) is not None:
                terms.setdefault(name, []).append(part.rtp)
        return {name: total(rtps) for name, rtps in terms.items()}
