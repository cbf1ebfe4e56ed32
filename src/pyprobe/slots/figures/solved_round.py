"""A game's round, lowered and solved, with what its tables need from single spins."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyprobe.progress import Progress, portion
from pyprobe.slots.model.rules import Rules, Spin
from pyprobe.slots.round.graph import (
    Amount,
    Child,
    Edge,
    Form,
    Label,
    Multiplied,
    Paid,
    PartKind,
    Picks,
    Played,
    Solved,
    Step,
)
from pyprobe.slots.round.lowering import (
    Lowering,
    Outcomes,
    Place,
    StateLowering,
    is_plain,
    label_of,
    spins_of,
    variant_chances,
)
from pyprobe.slots.round.outcomes import counted_outcomes, mean_outcomes
from pyprobe.slots.round.ranges import around, product, share, total, up_to
from pyprobe.slots.round.solver import Figure, Solution
from pyprobe.slots.spin.counts import (
    EndlessCounts,
    Source,
    SpinCounts,
    TooManyWinsError,
    sources_of,
)
from pyprobe.slots.spin.means import SpinMeans, spin_means
from pyprobe.slots.spin.methods import why_not
from pyprobe.slots.spin.request import PLAIN

if TYPE_CHECKING:
    from pyprobe.slots.round.state.mode_spins import Count

K = TypeVar("K")

_ZERO = Fraction(0)


class RtpPart(NamedTuple):
    """The RTP that one symbol, scatter, bonus, jackpot or event pays in one mode."""

    mode: str
    kind: PartKind
    name: str
    rtp: Figure


class PlayedVariant(NamedTuple):
    mode: str
    variant_index: int
    spin: Spin
    chance: Figure
    """Of this variant, in its mode."""
    per_round: Figure
    rtp_a_credit: Figure
    """What one credit of its mean, before any multiplier, adds to the round's RTP."""


class SolvedRound:
    """Lowers a game's rules to a graph and solves it, asking `counter` for each spin's count.

    With `means_only`, a spin is counted only where its means will not do, and the variance and
    all chances are meaningless.
    """

    def __init__(
        self,
        rules: Rules,
        counter: Count,
        *,
        means_only: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.rules, self.counter, self._means_only = rules, counter, means_only
        self._means: dict[Place, SpinMeans] = {}

        def states(lowering: Lowering) -> StateLowering:
            from pyprobe.slots.round.state import features

            return features.States(lowering, counter, portion(progress, 0, 1 - last))

        # The lengths of capped features come last, and take this share of the progress.
        is_capped = any(mode.max_spins for mode in rules.modes.values())
        last = float(is_capped)
        if progress is not None and not all(is_plain(rules, name) for name in rules.modes):
            last /= 2
        self.lowering = Lowering(rules, self._outcomes, states)
        self.solution = Solution(self.lowering.graph(), portion(progress, 1 - last, last))

    def counted(self, place: Place, spin: Spin | None = None) -> SpinCounts:
        """The count of a variant with no cell held, or of an edited copy of it."""
        return self.counter(spin or self._spin(place), PLAIN, label_of(self.rules, place))

    @property
    def rtp(self) -> Figure:
        return self.in_bets(self.solution.round_mean)

    def in_bets(self, credits: Figure, power: int = 1) -> Figure:
        if isinstance(credits, Fraction):
            return credits / self.rules.bet**power
        return product(credits, Fraction(1, self.rules.bet**power))

    def per_round(self, label: Label) -> Figure:
        return self.solution.totals.get(label, _ZERO)

    def spins_per_round(self, mode: str) -> Figure:
        variants = range(len(self.rules.modes[mode].variants))
        return total(self.per_round(Played(mode, index)) for index in variants)

    @cached_property
    def in_spins(self) -> Solution:
        from pyprobe.slots.round.distribution import in_spins

        return in_spins(self.solution)

    def starts(self, key: Callable[[Step, Child], K]) -> dict[K, Figure]:
        """The mean number of times that a round wins an award other than a retrigger."""

        def won(form: Form) -> Iterator[tuple[K, Amount]]:
            if isinstance(form, Step):
                for edge in form.edges:
                    for child in edge.children:
                        if child.award and child.award != ("spins", form.mode):
                            yield key(form, child), edge.chance

        return self.solution.add_up(won)

    def marked_once(self, marks: Sequence[Label], start: Step) -> list[Figure]:
        """For each mark, the chance that a step or all that follows it sees it."""
        from pyprobe.slots.round.at_least_once import at_least_once

        def chances(subject: Edge | Picks | Solved) -> list[Amount]:
            if isinstance(subject, Edge):
                return [int(mark in subject.marks) for mark in marks]
            return [
                (isinstance(subject, Solved) and subject.chance_of(mark))
                or up_to(subject.means.get(mark, 0))
                for mark in marks
            ]

        return at_least_once(self.solution, start, chances)

    def played_spins(self) -> Iterator[PlayedVariant]:
        for (mode, index), spin in spins_of(self.rules):
            played, rules = self.per_round(Played(mode, index)), self.rules.modes[mode]
            chance: Figure = variant_chances(rules)[index]
            if any(other.when for _, other in rules.variants):
                chance = share(played, self.spins_per_round(mode))
            rtp_a_credit = self.in_bets(self.per_round(Multiplied(mode, index)))
            yield PlayedVariant(mode, index, spin, chance, played, rtp_a_credit)

    def rtp_parts(self) -> tuple[RtpPart, ...]:
        terms: dict[str, dict[Paid, list[Figure]]] = {mode: {} for mode in self.rules.modes}
        for mode, index, _, _, _, rtp_a_credit in self.played_spins():
            if rtp_a_credit != 0 or is_plain(self.rules, mode):
                for source, mean in self._credits_by_source((mode, index)).items():
                    terms[mode].setdefault(Paid(mode, *source), []).append(
                        product(rtp_a_credit, mean)
                    )
        paid = [label for label in self.solution.totals if isinstance(label, Paid)]
        for mode in self.rules.modes:
            # A mode that is never played still lists its prizes, at 0.
            if self.spins_per_round(mode) == 0 and is_plain(self.rules, mode):
                won = {c.award for e in self.lowering.spin(mode, 1).edges for c in e.children}
                paid += [Paid(mode, *a) for a in won if a and not a.starts_spins]  # type: ignore[arg-type]
        for part in sorted(paid, key=self._place_of):
            terms[part.mode].setdefault(part, []).append(self.in_bets(self.per_round(part)))
        return tuple(
            RtpPart(part.mode, part.kind, part.name, total(amounts))
            for parts in terms.values()
            for part, amounts in parts.items()
        )

    def _place_of(self, part: Paid) -> tuple[int, int, str]:
        spins = [spin for _, spin in self.rules.modes[part.mode].variants]
        listed: dict[str, list[str]] = {
            "symbol": [name for spin in spins for name in spin.pays],
            "scatter": [name for spin in spins for name in spin.scatters],
            "event": [event.name for spin in spins for event in spin.events],
            "bonus": [],
            "jackpot": [],
        }
        names = listed[part.kind]
        place = names.index(part.name) if part.name in names else len(names)
        return list(listed).index(part.kind), place, part.name

    def _spin(self, place: Place) -> Spin:
        return self.rules.modes[place[0]].variants[place[1]].spin

    def _means_of(self, place: Place) -> SpinMeans:
        if place not in self._means:
            self._means[place] = spin_means(self._spin(place))
        return self._means[place]

    def _outcomes(self, place: Place) -> Outcomes:
        spin = self._spin(place)
        if self._means_only and why_not("means", spin) is None:
            found = mean_outcomes(self.rules, self.rules.modes[place[0]], self._means_of(place))
            if found is not None:
                return found
        try:
            return counted_outcomes(self.counted(place))
        except TooManyWinsError as error:
            from pyprobe.slots.round.pairwise import pairwise_outcomes, rows_add_up

            if not rows_add_up(spin):
                raise
            return pairwise_outcomes(spin, partial(self.counted, place), str(error))

    def _credits_by_source(self, place: Place) -> Mapping[Source, Figure]:
        """From the spin's reels, or from its count where they cannot tell."""
        spin = self._spin(place)
        if why_not("means", spin) is None:
            return self._means_of(place).credits
        counts = self.counted(place)
        order = sources_of(spin)
        if isinstance(counts, EndlessCounts):
            means = counts.by_source
            return {s: around(means[s], means[s] * counts.error) for s in order if means.get(s)}
        return {
            source: Fraction(paid, counts.total)
            for source in order
            if (paid := sum(step.credits.get(source, 0) for step in counts.steps))
        }
