"""One feature, from the spin that starts it to its end."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyprobe.exact import Exact, shown, simplest
from pyprobe.slots.figures.round_figures import WinFigures
from pyprobe.slots.figures.solved_round import SolvedRound
from pyprobe.slots.figures.triggered import starts_of
from pyprobe.slots.model.rules import BASE, Award, Rules, Variant
from pyprobe.slots.round.amounts import BAND_EDGES, NoTableError
from pyprobe.slots.round.graph import Amount, Child, Edge, Ended, Retriggered, Step
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.round.ranges import as_chance, ends, quotient, root, share, total
from pyprobe.slots.round.solver import Figure, Moments
from pyprobe.slots.spin.counts import RAREST_NUMBER
from pyprobe.slots.spin.methods import is_independent_cascade

if TYPE_CHECKING:
    from pyprobe.slots.figures.simulated import SimulatedFigures
    from pyprobe.stats.bounded import BoundedDistribution
    from pyprobe.stats.distribution import Distribution

Simulate = Callable[[Rules], "SimulatedFigures"]

_LENGTH_DEVIATIONS = 30


class FeatureStart(NamedTuple):
    """The features that start with one number of spins, or of plays."""

    number: Exact
    probability: Figure
    """Their share of all starts."""
    mean_spins: Figure
    mean_credits: Figure


class FinalValue(NamedTuple):
    value: Exact
    probability: Figure
    """The share of the features that end with it."""


class FeatureFigures(WinFigures):
    """Free spins, a draw or a bonus, given that it starts, with all that follows from it.

    A start is an award by a spin of any other mode. Its wins come before any `max_win`, and leave
    out that spin's own.
    """

    _solved: SolvedRound
    _award: Award
    _frequency: Figure
    _start: Step
    _simulate: Simulate

    def __init__(
        self, solved: SolvedRound, award: Award, starts: Mapping[Child, Figure], simulate: Simulate
    ) -> None:
        frequency = total(starts.values())
        edges = [Edge(share(n, frequency), children=(child,)) for child, n in starts.items()]
        vars(self).update(
            _solved=solved,
            _award=award,
            _simulate=simulate,
            _bet=solved.rules.bet,
            _frequency=frequency,
            _start=Step(None, edges if len(edges) > 1 else [edges[0]._replace(chance=1)]),
        )

    @property
    def kind(self) -> Literal["spins", "draw", "bonus"]:
        """What it is."""
        return self._award.kind  # type: ignore[return-value]

    @property
    def name(self) -> str:
        """Its key among the game's modes, draws or bonuses."""
        return self._award.name

    @property
    def frequency(self) -> Figure:
        """The mean number of times that a round starts it."""
        return self._frequency

    @property
    def mean_credits(self) -> Figure:
        """What it wins on average."""
        return self._moments.mean

    @property
    def standard_deviation(self) -> float:
        """Of its credits."""
        return float(root(self._moments.variance))

    @property
    def mean_spins(self) -> Figure:
        """The free spins that it plays on average, in any mode."""
        return self._solved.solution.mean_spins(self._start)

    @cached_property
    def credits(self) -> Distribution | BoundedDistribution:
        """What it wins. A bounded one reaches 5,000 bets. `LimitError` says why there is none."""
        from pyprobe.slots.round.distribution import Wins

        return Wins(self._solved.solution, self._start).up_to(BAND_EDGES[-1] * self._bet)

    @cached_property
    def spins(self) -> Distribution | BoundedDistribution:
        """Its length, in free spins of any mode. `LimitError` says why there is none."""
        from pyprobe.slots.round.distribution import Wins

        wins = Wins(self._solved.in_spins, self._start)
        mean, variance = wins.solution.moments(wins.start)
        return wins.up_to(ceil(float(mean) + _LENGTH_DEVIATIONS * float(root(variance))) + 1)

    @cached_property
    def most_credits(self) -> Exact | float:
        """The most that it can win, or `math.inf`. `LimitError` says why that is not known."""
        from pyprobe.slots.round.largest import most_credits

        return most_credits(self._solved.solution, self._start)

    @cached_property
    def retrigger_probability(self) -> Figure:
        """The chance that one of its spins or more adds to its spins."""
        if self._mode is None:
            return Fraction(0)
        return self._solved.marked_once([Retriggered(self._mode)], self._start)[0]

    @cached_property
    def starts(self) -> tuple[FeatureStart, ...]:
        """Its worth by the number of spins, or of plays, that started it."""
        solution, rows = self._solved.solution, []
        is_endless = any(is_independent_cascade(spin) for _, spin in spins_of(self._solved.rules))
        for number in sorted({edge.children[0].number for edge in self._start.edges}):
            step = Step(None, [e for e in self._start.edges if e.children[0].number == number])
            chance = as_chance(total(edge.chance for edge in step.edges))
            if is_endless and float(chance) < RAREST_NUMBER:
                continue
            means = solution.mean_spins(step), solution.mean_credits(step)
            rows.append(FeatureStart(number, chance, *(quotient(mean, chance) for mean in means)))
        return tuple(rows)

    @property
    def counters(self) -> dict[str, tuple[FinalValue, ...]]:
        """The values with which each counter ends. One without a highest value may be missing."""
        return {name: rows for name, rows in self._endings.items() if name is not None}

    @property
    def held_cells(self) -> tuple[FinalValue, ...]:
        """The number of cells that are held at its end. Empty without `hold`."""
        return self._endings.get(None, ())

    @property
    def full_screen_probability(self) -> Figure | None:
        """The chance that it ends with every cell held. None without `held_cells`."""
        if self._mode is None or not self.held_cells:
            return None
        spin = self._solved.rules.modes[self._mode].variants[0].spin
        cells = sum(reel.tallest for reel in spin.strips)
        return total(row.probability for row in self.held_cells if row.value == cells)

    def __repr__(self) -> str:
        return f"<FeatureFigures of {shown(self.name)}, {float(self.mean_credits):.6g} credits>"

    @property
    def _credits(self) -> Distribution | BoundedDistribution:
        return self.credits

    @cached_property
    def _band_sample(self) -> SimulatedFigures | None:
        """For a feature without a distribution, rounds in which nothing else pays."""
        try:
            self.credits  # noqa: B018
        except NoTableError:
            rules, paid = self._solved.rules, self._solved.solution.paid
            won = {child.award for edge in paid.edges for child in edge.children if child.award}
            # The paid spin's multiplier scales its bonuses too, but not its other awards.
            others = [award for award in won if award != self._award and award.kind != "bonus"]
            by_paid_spins = total(edge.chance for edge in starts_of(paid, self._award))
            if others or rules.modes[BASE].counters or by_paid_spins != self._frequency:
                raise
            mode = rules.modes[BASE]
            variants = tuple(Variant(w, replace(spin, multiplier=0)) for w, spin in mode.variants)
            modes = {**rules.modes, BASE: replace(mode, variants=variants)}
            return self._simulate(replace(rules, modes=modes, max_win=None))._given_a_feature()
        return None

    @property
    def _mode(self) -> str | None:
        return self._solved.lowering.payouts[self._award].mode

    @cached_property
    def _moments(self) -> Moments:
        return self._solved.solution.moments(self._start)

    @cached_property
    def _endings(self) -> dict[str | None, tuple[FinalValue, ...]]:
        found: dict[str | None, dict[Exact, Figure]] = {}
        if self.kind == "spins":
            for label, mean in self._solved.solution.totals.items():
                if isinstance(label, Ended) and label.mode == self.name:
                    found.setdefault(label.counter, {})[simplest(label.value)] = mean
        return {
            counter: tuple(FinalValue(n, share(means[n], self._frequency)) for n in sorted(means))
            for counter, means in found.items()
            # A counter's values may be known from some starts only.
            if ends(total(means.values()))[1] >= ends(self._frequency)[0]
        }


def feature_figures(solved: SolvedRound, simulate: Simulate) -> Iterator[FeatureFigures]:

    solution = solved.solution
    everywhere = solved.starts(lambda step, child: (step.mode == BASE, child))
    for award in solved.lowering.payouts:
        found = {key: n for key, n in everywhere.items() if key[1].award == award}
        if found and all(paid for paid, _ in found):
            # The paid spin's own chances are exact even where the visits are only bounded.
            pairs = [(e.children[0], e.chance) for e in starts_of(solution.paid, award)]
        else:
            pairs = [(child, mean) for (_, child), mean in found.items()]
        terms: dict[Child, list[Amount]] = {}
        for child, mean in pairs:
            terms.setdefault(child, []).append(mean)
        if terms and award.kind != "jackpot":
            yield FeatureFigures(
                solved, award, {child: total(n) for child, n in terms.items()}, simulate
            )
