"""The tables about what spins start: features, modes and jackpots."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.figures.solved_round import SolvedRound
from pyprobe.slots.model.rules import Award
from pyprobe.slots.round.amounts import hit_rate
from pyprobe.slots.round.arithmetic import sum_of_products
from pyprobe.slots.round.graph import (
    Amount,
    Edge,
    Form,
    Happened,
    Label,
    Paid,
    Played,
    Retriggered,
    Solved,
    Step,
    Won,
)
from pyprobe.slots.round.lowering import is_plain, spins_of
from pyprobe.slots.round.ranges import as_chance, between, ends, product, quotient, share, total
from pyprobe.slots.round.solver import Figure
from pyprobe.stats.uncertain import Bounded


class Feature(NamedTuple):
    """Free spins, a draw or a bonus that the paid spin starts, with all that follows from it."""

    kind: Literal["spins", "draw", "bonus"]
    name: str
    probability: Figure
    """The chance that a paid spin starts it."""
    mean_spins: Figure
    """The free spins played, in any mode, once it is started."""
    mean_credits: Figure
    """What it wins, once it is started. The paid spin's own win is not in it."""
    rtp: Figure


class ModeFigures(NamedTuple):
    """The spins of one mode."""

    name: str
    spins_per_round: Figure
    hit_rate: Figure
    """The chance that one of its spins wins credits."""
    trigger_probability: Figure
    """The chance that one of its spins awards free spins."""
    rtp: Figure


class Jackpot(NamedTuple):
    name: str
    credits: Exact
    """Its reset value."""
    frequency: Figure
    """The mean number of times that a round wins it."""
    rtp: Figure


class EventFigures(NamedTuple):
    """One event of one mode."""

    mode: str
    name: str
    frequency: Figure
    """The mean number of times that it happens in a round."""
    spin_probability: Figure
    """The chance that it happens on a spin of its mode."""
    round_probability: Figure
    """The chance that it happens in a round."""
    rtp: Figure
    """What it adds to its spins' wins. The features that it starts are not in it."""


class Transition(NamedTuple):
    """An award that the spins of a mode can win; a retrigger too."""

    mode: str
    kind: Literal["spins", "draw", "bonus", "jackpot"]
    name: str
    probability: Figure
    """The chance that a spin of the mode wins it."""


def event_rows(solved: SolvedRound) -> Iterator[EventFigures]:
    events = (
        Happened(mode, event.name)
        for (mode, _), spin in spins_of(solved.rules)
        for event in spin.events
    )
    marks = list(dict.fromkeys(events))
    if not marks:
        return
    for mark, once in zip(marks, solved.marked_once(marks, solved.solution.paid), strict=True):
        frequency, rtp = (
            solved.per_round(mark),
            solved.per_round(Paid(mark.mode, "event", mark.event)),
        )
        a_spin = chance_a_spin(
            solved, mark.mode, partial(_has, mark), partial(_spins_with, mark, solved)
        )
        yield EventFigures(mark.mode, mark.event, frequency, a_spin, once, solved.in_bets(rtp))


def _has(mark: Label, edge: Edge) -> Amount:
    return int(mark in edge.marks)


def _spins_with(mark: Happened, solved: SolvedRound, feature: Solved) -> Amount | None:
    """An event that runs on each screen can happen several times in a spin."""
    spins = (spin for _, spin in solved.rules.modes[mark.mode].variants if spin.cascade)
    if any(e.name == mark.event and e.on == "screen" for spin in spins for e in spin.events):
        return feature.spins_with.get(mark)
    return feature.means.get(mark, 0)


def transition_rows(solved: SolvedRound) -> Iterator[Transition]:
    for mode in solved.rules.modes:
        for award in solved.lowering.payouts:
            chance = chance_a_spin(
                solved, mode, partial(_wins, mode, award), partial(_spins_winning, award)
            )
            if chance != 0:
                yield Transition(mode, *award, chance)


def _wins(mode: str, award: Award, edge: Edge) -> Amount:
    if award == ("spins", mode) and Retriggered(mode) in edge.marks:
        return 1
    return int(any(child.award == award for child in edge.children))


def _spins_winning(award: Award, feature: Solved) -> Amount:
    if award == ("spins", feature.mode):
        return _retriggers(feature)
    return feature.spins_with.get(Won(award), 0)


def feature_rows(solved: SolvedRound) -> Iterator[Feature]:
    solution = solved.solution
    for award in solved.lowering.payouts:
        starts = Step(None, starts_of(solution.paid, award))
        if award.kind != "jackpot" and starts.edges:
            chance = as_chance(total(edge.chance for edge in starts.edges))
            credits = solution.mean_credits(starts)
            given = quotient(solution.mean_spins(starts), chance), quotient(credits, chance)
            yield Feature(award.kind, award.name, chance, *given, solved.in_bets(credits))


def starts_of(step: Step, award: Award) -> list[Edge]:
    """The edges that win an award, with that award alone."""
    return [
        Edge(edge.chance, children=(child,))
        for edge in step.edges
        for child in edge.children
        if child.award == award
    ]


def mode_rows(solved: SolvedRound, rtps: Mapping[str, Figure]) -> Iterator[ModeFigures]:
    for name in solved.rules.modes:
        hits = chance_a_spin(solved, name, wins_credits, lambda feature: feature.hits)
        triggers = chance_a_spin(solved, name, awards_spins, _retriggers)
        yield ModeFigures(name, solved.spins_per_round(name), hits, triggers, rtps[name])


def wins_credits(edge: Edge) -> Amount:
    return hit_rate(edge.credits)


def wins_anything(edge: Edge) -> Amount:
    return 1 if any(child.award for child in edge.children) else hit_rate(edge.credits)


def awards_spins(edge: Edge) -> Amount:
    starts = any(child.award and child.award.starts_spins for child in edge.children)
    return int(starts or Retriggered in map(type, edge.marks))


def chance_on(step: Step, given_edge: Callable[[Edge], Amount]) -> Figure:
    pairs: list[Any] = [(edge.chance, given_edge(edge)) for edge in step.edges]
    if any(isinstance(chance, Bounded) for pair in pairs for chance in pair):
        return as_chance(total(product(*pair) for pair in pairs))
    return sum_of_products(pairs)


def chance_a_spin(
    solved: SolvedRound,
    mode: str,
    given_edge: Callable[[Edge], Amount],
    in_feature: Callable[[Solved], Amount | None],
) -> Figure:
    """The share of a mode's spins on which something happens."""
    if is_plain(solved.rules, mode):
        return chance_on(solved.lowering.spin(mode, 1), given_edge)

    def own(form: Form) -> Iterator[tuple[None, Amount]]:
        if isinstance(form, Step) and form.mode == mode:
            for edge in form.edges:
                if (chance := given_edge(edge)) != 0:
                    yield None, edge.chance if chance == 1 else product(edge.chance, chance)
        elif isinstance(form, Solved) and form.mode == mode:
            mean = in_feature(form)
            if mean != 0:
                yield None, unknown_share(form) if mean is None else mean

    return share(solved.solution.add_up(own).get(None, 0), solved.spins_per_round(mode))


def unknown_share(feature: Solved) -> Bounded:
    """The mean number of some of a feature's spins: from none to all."""
    spins = total(
        n for key, n in feature.means.items() if type(key) is Played and key.mode == feature.mode
    )
    return between(0, ends(spins)[1])


def _retriggers(feature: Solved) -> Amount:
    return feature.means.get(Retriggered(feature.mode), 0)


def jackpot_rows(solved: SolvedRound) -> Iterator[Jackpot]:
    for name, credits in solved.rules.jackpots.items():
        frequency = solved.per_round(Won(Award("jackpot", name)))
        yield Jackpot(name, credits, frequency, solved.in_bets(product(frequency, credits)))
