"""`slots.explain`: one spin or a whole round, played by the reference and laid open."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import overload

from pyprobe.backends.round_tables import BLOCK_ROUNDS
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import Exact, shown, to_exact, to_whole
from pyprobe.progress import Progress
from pyprobe.slots import reference
from pyprobe.slots.figures.explained import (
    Explanation,
    RoundExplanation,
    explained_round,
    explained_spin,
)
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.model.rules import BASE, Chances, Mode, Rules, Spin
from pyprobe.slots.model.values import choices
from pyprobe.slots.reference import PlayedSpin
from pyprobe.stats.base import Number
from pyprobe.stats.generator import choose_seed

MAX_ROUND_NUMBER = BLOCK_ROUNDS
MAX_SPINS = 20_000
_ROUNDS_BETWEEN_REPORTS = 128


@overload
def explain(
    game: Game,
    stops: Iterable[int],
    *,
    mode: str = BASE,
    variant: int | None = None,
    heights: Iterable[int] | None = None,
    counters: Mapping[str, Number] | None = None,
    seed: int | None = None,
) -> Explanation: ...


@overload
def explain(
    game: Game,
    *,
    seed: int | None = None,
    round: int | None = None,
    find: str | None = None,
    progress: Progress | None = None,
) -> RoundExplanation: ...


def explain(
    game: Game,
    stops: Iterable[int] | None = None,
    *,
    mode: str = BASE,
    variant: int | None = None,
    heights: Iterable[int] | None = None,
    counters: Mapping[str, Number] | None = None,
    seed: int | None = None,
    round: int | None = None,
    find: str | None = None,
    progress: Progress | None = None,
) -> Explanation | RoundExplanation:
    """Play one spin from its `stops`, or else a whole round from a `seed`, and give every step.

    A stop is the place on its strip, from 0, of the symbol that shows at the top. `variant`
    counts from 1 and is needed where the mode has several; `heights` is needed where they are
    drawn. The spin is the only one of its feature, unless `counters` gives `played` or `left`.
    Whatever its cells draw comes from the seed.

    >>> from pyprobe import slots
    >>> win = slots.explain(slots.example("digits-five"), [0, 0, 0, 0, 1]).steps[0].wins[0]
    >>> win.name, win.length, win.credits
    ('9', 4, 36)

    Without stops it plays the seed's rounds as `simulate` does, and explains the one with the
    number `round`, from 1. With `find`, it goes on from there to the first that reaches the mode,
    bonus, jackpot or event of that name.

    >>> stars = Game.from_dict({"reels": ["S A B C"], "scatters": {"S": {"spins": {1: 2}}}})
    >>> [spin.mode for spin in slots.explain(stars, seed=1, find="free").spins][:3]
    ['base', 'free', 'free']
    """
    game, seed = to_game(game, "explain"), choose_seed(seed)
    if stops is not None:
        _refuse("picks a round, and does not go with stops", round=round, find=find)
        return _spin_from_stops(game, stops, mode, variant, heights, counters, seed)
    of_a_spin = {"variant": variant, "heights": heights, "counters": counters}
    _refuse("needs the stops of one spin", mode=None if mode == BASE else mode, **of_a_spin)
    first = 1 if round is None else to_whole(round, "the round", 1, MAX_ROUND_NUMBER)
    if find is not None and not (isinstance(find, str) and find in _names_in(game._rules)):
        raise InputError(
            f"the game has no mode, bonus, jackpot or event {shown(find)}"
            + choices(_names_in(game._rules))
        )
    for number, spins in enumerate(_rounds(game._rules, seed), 1):
        if number >= first and (find is None or any(_reaches(spin, find) for spin in spins)):
            if progress is not None:
                progress(1.0)
            return explained_round(game, seed, number, spins)
        if progress is not None and number % _ROUNDS_BETWEEN_REPORTS == 0:
            progress(number / (first if find is None else MAX_ROUND_NUMBER))
    raise LimitError(
        f"no round of the seed {seed} reaches {shown(find)} up to the limit of "
        f"{MAX_ROUND_NUMBER:,} rounds; try another seed, or give the stops of such a spin"
    )


def _refuse(reason: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name!r} {reason}")


def _rounds(rules: Rules, seed: int) -> Iterator[list[PlayedSpin]]:
    chooser = reference.Seeded(rules, seed)
    counters = reference.first_counters(rules, BASE, chooser)
    for number in range(1, MAX_ROUND_NUMBER + 1):
        spins = list(islice(reference.play_round(rules, chooser, counters), MAX_SPINS + 1))
        if len(spins) > MAX_SPINS:
            raise LimitError(
                f"round {number:,} of the seed {seed} is past the limit of {MAX_SPINS:,} spins "
                "that can be explained, and may never end"
            )
        counters = spins[0].settled.after.counters
        yield spins


def _names_in(rules: Rules) -> set[str]:
    spins = [spin for mode in rules.modes.values() for _, spin in mode.variants]
    events = [event.name for spin in spins for event in spin.events]
    return {*rules.modes, *rules.bonuses, *rules.jackpots, *events}


def _reaches(played: PlayedSpin, name: str) -> bool:
    return (
        played.state.mode == name
        or any(prize.award.name == name for prize in played.prizes)
        or any(ran.event.name == name for ran in played.settled.events)
    )


class _GivenStops(reference.Seeded):
    def __init__(self, rules: Rules, seed: int, variant: int, stops: reference.Stops) -> None:
        super().__init__(rules, seed)
        self._variant = variant
        self._stops = stops

    def variant(self, mode: str, possible: Chances[int]) -> int:
        if self._variant not in dict(possible):
            raise InputError(
                f"the 'when' of variant {self._variant + 1} does not hold; give the counters for "
                "which it does"
            )
        return super().variant(mode, ((self._variant, 1),))

    def stop(self, spin: Spin) -> reference.Stops:
        return self._stops


def _spin_from_stops(
    game: Game,
    stops: Iterable[int],
    mode: str,
    variant: int | None,
    heights: Iterable[int] | None,
    counters: Mapping[str, Number] | None,
    seed: int,
) -> Explanation:
    rules = game._rules
    if not isinstance(mode, str) or mode not in rules.modes:
        raise InputError(f"the game has no mode {shown(mode)}{choices(rules.modes)}")
    index = _variant_number(rules.modes[mode], mode, variant) - 1
    spin = rules.modes[mode].variants[index].spin
    other_heights = tuple(strip.tallest for strip in spin.other_strips.values())
    given = reference.Stops(_stops(spin, stops), _heights(spin, heights) + other_heights)
    recorder = reference.Recorder(_GivenStops(rules, seed, index, given))
    played = reference.play_spin(rules, _state(rules, mode, counters, recorder), recorder)
    # What the spin's awards go on to draw and pay is no part of it.
    later = ("variant", "bonus", "draw")
    draws = tuple(drawn for drawn in recorder.drawn if drawn.question.kind not in later)
    own = played._replace(prizes=(), started=(), draws=draws)
    return explained_spin(game, own, seed if draws else None)


def _state(
    rules: Rules, mode: str, counters: Mapping[str, Number] | None, chooser: reference.Chooser
) -> reference.State:
    if not isinstance(counters, Mapping | None):
        raise InputError(f"the counters must be a table of name to value, not {shown(counters)}")
    known = [*rules.modes[mode].counters, *(() if mode == BASE else ("left", "played"))]
    values: dict[str, Exact] = {}
    for name, value in (counters or {}).items():
        if name not in known:
            raise InputError(f"mode {mode!r} has no counter {shown(name)}{choices(known)}")
        values[name] = to_exact(value, f"the counter {name!r}")
    played = to_whole(values.pop("played", 1), "played", 1, rules.modes[mode].max_spins)
    left = to_whole(values.pop("left", 0), "left")
    first = reference.first_counters(rules, mode, chooser, tuple(values.items()))
    return reference.State(mode, left + 1, played - 1, counters=first)


def _variant_number(rules: Mode, mode: str, variant: int | None) -> int:
    count = len(rules.variants)
    if variant is None and count > 1:
        raise InputError(f"mode {mode!r} has {count} variants; give the variant, from 1 to {count}")
    number = 1 if variant is None else to_whole(variant, "the variant", 1)
    if number > count:
        raise InputError(f"there is no variant {shown(number)}: mode {mode!r} has {count}")
    return number


def _one_a_reel(spin: Spin, given: Iterable[int], what: str, top: bool = False) -> tuple[int, ...]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"the {what}s must be a list of whole numbers, not {shown(given)}")
    numbers = list(given)
    if len(numbers) != len(spin.reels) + top:
        reels = f"{len(spin.reels)} reels" + " and then the top reel" * top
        raise InputError(f"give one {what} for each of the {reels}, not {len(numbers):,}")
    return tuple(to_whole(n, f"the {what} of reel {i}") for i, n in enumerate(numbers, 1))


def _stops(spin: Spin, given: Iterable[int]) -> tuple[int, ...]:
    if spin.independent:
        raise InputError(
            "the cells of this spin are independent, so it has no stops; explain a round from a "
            "seed instead"
        )
    stops = _one_a_reel(spin, given, "stop", top=bool(spin.other_strips))
    for number, (reel, stop) in enumerate(zip(spin.strips, stops, strict=True), 1):
        name = f"reel {number}" if number <= len(spin.reels) else "the top reel"
        if not reel.ordered and (reel.tallest > 1 or spin.cascade):
            raise InputError(
                f"{name} is a table of counts, which has no order to make a screen from; "
                "write it as a strip"
            )
        if stop >= len(reel.symbols):
            raise InputError(
                f"{name} has no stop {shown(stop)}: its stops run from 0 to {len(reel.symbols) - 1}"
            )
    return stops


def _heights(spin: Spin, given: Iterable[int] | None) -> tuple[int, ...]:
    if given is None:
        if any(len(reel.heights) > 1 for reel in spin.reels):
            raise InputError("this spin draws the heights of its reels; give the heights too")
        return tuple(reel.tallest for reel in spin.reels)
    heights = _one_a_reel(spin, given, "height")
    for number, (reel, height) in enumerate(zip(spin.reels, heights, strict=True), 1):
        if height not in dict(reel.heights):
            possible = ", ".join(str(rows) for rows, _ in reel.heights)
            raise InputError(
                f"reel {number} cannot have the height {shown(height)}: only {possible}"
            )
    return heights
