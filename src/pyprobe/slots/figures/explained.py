"""What `slots.explain` returns, made from the reference's record of play."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from math import prod
from typing import Any, Literal, NamedTuple

from pyprobe.exact import Exact, simplest
from pyprobe.slots import reference
from pyprobe.slots.figures.prizes import WonAward, won_awards
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import Mode, Rules
from pyprobe.slots.reference import PlayedSpin
from pyprobe.slots.reference.tiles import Cell, Screen


class NamedValue(NamedTuple):
    """A counter, or `left`."""

    name: str
    value: Exact


class ExplainedCell(NamedTuple):
    reel: int
    row: int
    """From 0, like the reel. A top reel's is -1."""
    symbol: str
    landed: str
    """The symbol before any reveal."""
    value: Exact
    multiplier: int
    """That of a wild or a boost."""
    size: int
    """The number of cells that it counts as."""
    held: bool
    dropped: bool
    covered_by: str | None
    """The wild that expands or spreads over it."""
    covered_multiplier: int | None
    cell_multiplier: int
    """The factor of its position."""


class ExplainedEvent(NamedTuple):
    """An event that ran. Its amounts come before the spin's multiplier."""

    name: str
    when: str | None
    """The condition that held."""
    win_before: Exact
    multiply: Exact
    pay: Exact
    win_after: Exact
    awards: tuple[WonAward, ...]
    start: tuple[NamedValue, ...]
    sets: tuple[NamedValue, ...]


class ExplainedDraw(NamedTuple):
    """One outcome of chance, other than a reel's stop or height."""

    kind: str
    name: str
    reel: int | None
    row: int | None
    outcome: str | Exact | Cell
    """A variant, a bonus's prize and an option of drawn spins are given by number, from 1."""
    probability: Fraction


class ExplainedPrize(NamedTuple):
    kind: Literal["bonus", "jackpot"]
    name: str
    pays: tuple[Exact, ...]
    """What each draw or pick of a bonus gave."""
    credits: Exact
    """For a bonus, their sum times the spin's multiplier."""


@dataclass(frozen=True)
class _Explained:
    def __setstate__(self, state: Mapping[str, Any] | Sequence[Any]) -> None:
        """Earlier releases stored a list, without the fields that have defaults."""
        names = (field.name for field in fields(self))
        vars(self).update(state if isinstance(state, Mapping) else zip(names, state, strict=False))


@dataclass(frozen=True)
class ExplainedWin(_Explained):
    """A win, or a candidate that lost to one."""

    kind: Literal["symbol", "scatter"]
    name: str
    """Its row of `pays`, its pattern or its scatter."""
    length: int
    line: int | None
    """The number of its line, from 1."""
    cells: tuple[Cell, ...]
    """Each cell's reel and row, as indexes into the screen. A top reel's row is -1."""
    pay: Exact
    ways: int
    wild_multiplier: int
    multiplier: Exact
    """The cascade's multiplier times the spin's."""
    credits: Exact
    """The product of the four fields before it, `cell_multiplier` and `boost`."""
    awards: tuple[WonAward, ...]
    beaten: tuple[ExplainedWin, ...]
    """The other candidates on its line, each with what it would have paid."""
    cell_multiplier: int = 1
    boost: int = 1
    boost_cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class ExplainedStep(_Explained):
    """One screen. A spin without cascades has only one."""

    screen: Screen
    """Each reel's symbols, from the top down. Only `cells` has those of a top reel."""
    expanded: Screen
    """The same, once wilds have expanded and spread."""
    wins: tuple[ExplainedWin, ...]
    removed: tuple[Cell, ...]
    credits: Exact
    """The sum of its wins, before any event."""
    cells: tuple[ExplainedCell, ...] = ()
    events: tuple[ExplainedEvent, ...] = ()
    """The screen events that ran after it."""


@dataclass(frozen=True)
class Explanation(_Explained):
    """Every screen of one spin, with its wins and its events."""

    name: str
    mode: str
    variant: int
    stops: tuple[int, ...]
    """A top reel's comes last. Independent cells have none."""
    heights: tuple[int, ...]
    probability: Fraction
    """The chance that a spin in this mode has this variant, these stops and these heights."""
    steps: tuple[ExplainedStep, ...]
    credits: Exact
    """The spin's own win: after its events, before `max_win`, and without what its awards pay."""
    awards: tuple[WonAward, ...]
    events: tuple[ExplainedEvent, ...] = ()
    """The spin events that ran."""
    multiplier: Exact = 1
    """The spin's own, times a drawn one."""
    line_rule: str = "best"
    feature: int = 0
    """The number of its feature in the round, which is 0 for the paid spin."""
    played: int = 1
    """The spins of its feature so far, with this one."""
    left: int = 0
    """The spins that its feature has left after it."""
    counters_before: tuple[NamedValue, ...] = ()
    counters: tuple[NamedValue, ...] = ()
    held: tuple[Cell, ...] = ()
    """The cells that stay after it, before any `move`."""
    draws: tuple[ExplainedDraw, ...] = ()
    prizes: tuple[ExplainedPrize, ...] = ()
    """Its bonuses and jackpots, which are played only in a whole round."""
    seed: int | None = None
    """What the draws of a spin from stops came from, if it has any."""


@dataclass(frozen=True)
class RoundExplanation:
    """Every spin of one round, in the order of play."""

    name: str
    seed: int
    round: int
    """Its number among the seed's rounds, from 1."""
    bet: Exact
    spins: tuple[Explanation, ...]
    credits: Exact
    """The round's win, before `max_win`."""
    paid: Exact
    """The same, after it."""


def explained_round(
    game: Game, seed: int, number: int, spins: Sequence[PlayedSpin]
) -> RoundExplanation:
    credits = simplest(sum(spin.credits for spin in spins))
    return RoundExplanation(
        name=game.name,
        seed=seed,
        round=number,
        bet=game.bet,
        spins=tuple(explained_spin(game, spin, None) for spin in spins),
        credits=credits,
        paid=simplest(game._rules.paid(credits)),
    )


def explained_spin(game: Game, played: PlayedSpin, seed: int | None) -> Explanation:
    rules, settled, (stops, heights) = game._rules, played.settled, played.screens.stops
    mode = rules.modes[played.state.mode]
    return Explanation(
        name=game.name,
        mode=played.state.mode,
        variant=played.variant + 1,
        stops=tuple(stop for stop in stops if stop is not None),
        heights=heights[: len(played.spin.reels)],
        probability=_probability(rules, played),
        steps=tuple(_step(played, index, mode) for index in range(len(played.screens.steps))),
        credits=settled.credits,
        awards=won_awards(settled.awards),
        events=tuple(_event(ran) for ran in settled.events if ran.event.on == "spin"),
        multiplier=simplest(settled.multiplier),
        line_rule=played.spin.line_rule,
        feature=played.feature,
        played=played.state.played,
        left=settled.after.left,
        counters_before=_named(played.state.counters),
        counters=_named(settled.after.counters),
        held=tuple(cell for cell, _ in settled.after.held),
        draws=tuple(map(_draw, played.draws)),
        prizes=tuple(_prize(rules, prize) for prize in played.prizes),
        seed=seed,
    )


def _probability(rules: Rules, played: PlayedSpin) -> Fraction:
    state = played.state
    weights = dict(reference.possible_variants(rules, state.mode, state.variables))
    return Fraction(weights[played.variant], sum(weights.values())) * prod(
        Fraction(dict(reel.heights)[height], sum(weight for _, weight in reel.heights))
        * (1 if stop is None else Fraction(reel.weights[stop], sum(reel.weights)))
        for reel, stop, height in zip(played.spin.strips, *played.screens.stops, strict=True)
    )


def _step(played: PlayedSpin, index: int, mode: Mode) -> ExplainedStep:
    step, settled = played.screens.steps[index], played.settled
    wins = tuple(_win(win, simplest(x * settled.multiplier), mode) for win, x in step.paid)
    events = (ran for ran in settled.events if ran.event.on == "screen" and ran.screen == index)
    return ExplainedStep(
        screen=step.screen,
        expanded=step.expanded,
        wins=wins,
        removed=tuple(sorted(step.removed)),
        credits=simplest(sum(win.credits for win in wins)),
        cells=tuple(_cell(played, step, cell) for cell in step.tiles),
        events=tuple(map(_event, events)),
    )


def _cell(played: PlayedSpin, step: reference.Step, cell: Cell) -> ExplainedCell:
    tile, cover = step.tiles[cell], step.covered[cell]
    covered = (cover.symbol, cover.multiplier) != (tile.symbol, tile.multiplier)
    return ExplainedCell(
        *cell,
        symbol=tile.symbol,
        landed=tile.landed,
        value=tile.value,
        multiplier=tile.multiplier,
        size=reference.size_of(played.spin, tile.symbol),
        held=tile.held,
        dropped=tile.dropped,
        covered_by=cover.symbol if covered else None,
        covered_multiplier=cover.multiplier if covered else None,
        cell_multiplier=step.factors.get(cell, 1),
    )


def _win(win: reference.Win, multiplier: Exact, mode: Mode) -> ExplainedWin:
    return ExplainedWin(
        kind=win.source.kind,
        name=win.source.name,
        length=win.length,
        line=None if win.line is None else win.line + 1,
        cells=tuple(sorted(win.cells)),
        pay=simplest(win.prize.credits),
        ways=win.ways,
        wild_multiplier=win.wild_multiplier,
        multiplier=multiplier,
        credits=simplest(win.credits * multiplier),
        awards=won_awards(win.prize.awards, mode),
        beaten=tuple(_win(loser, multiplier, mode) for loser in win.beaten),
        cell_multiplier=win.cell_multiplier,
        boost=win.boost,
        boost_cells=win.boost_cells,
    )


def _event(ran: reference.RanEvent) -> ExplainedEvent:
    event = ran.event
    spins = [WonAward("spins", event.mode, ran.spins)] if ran.spins and event.mode else []
    return ExplainedEvent(
        name=event.name,
        when=event.when.text if event.when else None,
        win_before=ran.win_before,
        multiply=ran.multiply,
        pay=ran.pay,
        win_after=ran.win_after,
        awards=(*won_awards(event.awards), *spins),
        start=_named(ran.start),
        sets=_named(ran.sets),
    )


def _named(values: Sequence[tuple[str, Exact]]) -> tuple[NamedValue, ...]:
    return tuple(NamedValue(*entry) for entry in values)


def _draw(drawn: reference.Drawn) -> ExplainedDraw:
    by_number = drawn.question.kind in ("variant", "bonus", "draw")
    outcome = drawn.outcome + 1 if by_number else drawn.outcome
    return ExplainedDraw(*drawn.question, outcome, drawn.chance)


def _prize(rules: Rules, prize: reference.PaidPrize) -> ExplainedPrize:
    kind, name = prize.award
    pays = tuple(rules.bonuses[name].prizes[index].credits for index in prize.prizes)
    return ExplainedPrize("bonus" if kind == "bonus" else "jackpot", name, pays, prize.credits)
