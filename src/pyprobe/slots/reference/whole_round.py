"""A round: the paid spin, and every bonus and feature that comes of it."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pyprobe.exact import Exact, simplest
from pyprobe.slots.model.rules import BASE, Award, Rules, Spin
from pyprobe.slots.reference.chooser import Chooser, Drawn, Kind, Question, Recorder
from pyprobe.slots.reference.holding import held_after
from pyprobe.slots.reference.playing import Screens, play_screens
from pyprobe.slots.reference.settling import (
    Settled,
    State,
    Values,
    begin_spin,
    settle,
    spins_allowed,
)
from pyprobe.slots.reference.tiles import Held, Levels, Tiles

PlayScreens = Callable[[Spin, Chooser, Held, Levels], Screens]


class PaidPrize(NamedTuple):
    """A bonus or a jackpot, won once."""

    award: Award
    prizes: tuple[int, ...]
    """The index of each prize that a bonus drew or picked."""
    credits: Exact
    """With the spin's multiplier, if it is a bonus."""


class PlayedSpin(NamedTuple):
    """The full record of one spin."""

    feature: int
    """The number of its feature in the order of play, which is 0 for the paid spin."""
    state: State
    """As the reels turn: `played` includes this spin, and `left` leaves it out."""
    variant: int
    """Its index in the mode."""
    spin: Spin
    screens: Screens
    settled: Settled
    prizes: tuple[PaidPrize, ...]
    started: tuple[State, ...]
    """The features that it starts, as they are before their first spin."""
    draws: tuple[Drawn, ...]
    """Every draw but the stops and heights. Those of one kind are in the order of play."""

    @property
    def credits(self) -> Exact:
        """With its bonuses and jackpots."""
        return simplest(self.settled.credits + sum(prize.credits for prize in self.prizes))


def play_round(
    rules: Rules, chooser: Chooser, counters: Values = (), screens: PlayScreens = play_screens
) -> Iterator[PlayedSpin]:
    """Each spin of a round that starts with these top-level counters, in the order of play.

    A player's first round has none, and draws them. The next round's are those that the first spin
    leaves. `max_win` is not applied.
    """
    waiting, feature = deque([State(BASE, 1, counters=counters)]), 0
    while waiting:
        state = waiting.popleft()
        while state.left:
            played = play_spin(rules, state, chooser, feature, screens)
            waiting += played.started
            state = played.settled.after
            yield played
        feature += 1


def play_spin(
    rules: Rules,
    state: State,
    chooser: Chooser,
    feature: int = 0,
    screens: PlayScreens = play_screens,
) -> PlayedSpin:
    """The next spin of a feature that is in `state`, with its bonuses."""
    recorder = Recorder(chooser)
    state, variant = begin_spin(rules, state, recorder)
    spin = rules.modes[state.mode].variants[variant].spin
    shown = screens(spin, chooser, state.held, state.levels)
    recorder.drawn += shown.draws
    settled = settle(rules, state, spin, shown, recorder)
    prizes: list[PaidPrize] = []
    started: list[State] = []
    for award, number in settled.awards:
        if award.kind in ("bonus", "jackpot"):
            prizes += [
                play_prize(rules, award, settled.multiplier, recorder) for _ in range(number)
            ]
        else:
            started += start_features(
                rules, award, number, settled, shown.steps[-1].tiles, recorder
            )
    draws = tuple(recorder.drawn)
    return PlayedSpin(
        feature, state, variant, spin, shown, settled, tuple(prizes), tuple(started), draws
    )


def play_prize(rules: Rules, award: Award, multiplier: Exact, chooser: Chooser) -> PaidPrize:
    if award.kind == "jackpot":
        return PaidPrize(award, (), rules.jackpots[award.name])
    bonus = rules.bonuses[award.name]
    picked: list[int] = []
    while len(picked) < bonus.count and not (picked and bonus.prizes[picked[-1]].stops):
        gone = Counter(() if bonus.replace else picked)
        options = [(i, bonus.prizes[i].weight - gone[i]) for i in _by_tickets(bonus.prizes)]
        picked.append(chooser.choose(Question("bonus", award.name), options))
    credits = sum(bonus.prizes[index].credits for index in picked) * multiplier
    return PaidPrize(award, tuple(picked), simplest(credits))


def start_features(
    rules: Rules, award: Award, number: int, by: Settled, tiles: Tiles, chooser: Chooser
) -> list[State]:
    """The features that an award of spins or of a draw starts, after the last screen `tiles`."""

    def start(name: str, spins: int, factor: Exact, given: Values = ()) -> State:
        mode, held = rules.modes[name], Held()
        if mode.hold is not None and mode.hold.from_trigger:
            held = held_after(mode.hold, mode.variants[0].spin, tiles)
        return State(name, spins_allowed(mode, 0, spins), 0, factor, given, held)

    if award.kind == "spins":
        if award.name == by.after.mode:
            return []
        return [start(award.name, number, by.after.factor, by.starts.get(award.name, ()))]
    draw, started = rules.draws[award.name], []
    options = [(index, draw.options[index].weight) for index in _by_tickets(draw.options)]
    for _ in range(number):
        option = draw.options[chooser.choose(Question("draw", award.name), options)]
        started.append(start(draw.mode, option.spins, option.multiplier))
    return started


def _by_tickets(entries: tuple[Any, ...]) -> list[int]:
    """A game's hash ignores the order of prizes and options, so no round may depend on it."""
    return sorted(range(len(entries)), key=entries.__getitem__)


def outcomes_of(spins: Iterable[PlayedSpin]) -> dict[Kind, list[Any]]:
    """What a `Replay` needs to play these spins again."""
    outcomes: defaultdict[Kind, list[Any]] = defaultdict(list)
    for played in spins:
        for reel, stop, height in zip(played.spin.strips, *played.screens.stops, strict=True):
            outcomes["stop"] += [] if stop is None else [stop]
            outcomes["height"] += [height] if len(reel.heights) > 1 else []
        for question, outcome, _ in played.draws:
            outcomes[question.kind].append(outcome)
    return dict(outcomes)
