"""Test vectors: the reference plays real rounds, whose spins are aimed at the cases still open."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Literal, NamedTuple, TypeVar

from pyprobe.backends.selector import select
from pyprobe.exact import Exact
from pyprobe.progress import Progress
from pyprobe.slots.handoff.aiming import Aim, Aimer, top_aim
from pyprobe.slots.handoff.vector_cases import cases_of, listed_cases
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import BASE, Award, Chances, Reel, Rules, Spin
from pyprobe.slots.reference import PlayedSpin, Question, Seeded, Stops, play_round
from pyprobe.slots.reference.chooser import Options
from pyprobe.slots.reference.settling import Values
from pyprobe.slots.reference.tiles import Cell
from pyprobe.slots.round.lowering import Place, spins_of
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.spin.methods import keeps_steps

T = TypeVar("T")

_TRIES = 60
_EVENT_TRIES = 400
_TRIES_A_ROUND = 4  # A case may need a state that only another round draws.
_CLIMBS = 400
_IDLE_ROUNDS = 400
_LONGEST_ROUND = 500
# Stop combinations up to which the top win is found by counting: by merging, and one by one.
_MERGED, _SCANNED = 10**16, {"cpp": 10**8, "cython": 10**6, "python": 10**3}


class Vector(NamedTuple):
    kind: Literal["spin", "round"]
    covers: tuple[str, ...]
    spins: tuple[PlayedSpin, ...]


class _Shot(NamedTuple):
    variant: int
    aim: Aim
    is_greedy: bool = False
    """Whether its cells draw their largest multipliers."""
    counters: Values = ()
    """Those with which it was once played."""


Policy = Callable[[str, Container[int]], _Shot | None]
"""Given the mode and its possible variants, the next spin; None leaves it to chance."""


@dataclass
class _Open:
    aim: Callable[[], Aim]
    tries: int
    tries_this_round: int = 0


class _Steered(Seeded):
    def __init__(self, rules: Rules, random: Random) -> None:
        super().__init__(rules, 0)
        self._random = random
        self.policy: Policy = lambda *_: None
        self.shot: _Shot | None = None

    def variant(self, mode: str, possible: Chances[int]) -> int:
        self.shot = self.policy(mode, dict(possible))
        self._unfilled = set(range(len(self.shot.aim))) if self.shot else set()
        return super().variant(mode, ((self.shot.variant, 1),) if self.shot else possible)

    def stop(self, spin: Spin) -> Stops:
        if self.shot is None:
            return super().stop(spin)
        stops, symbols = zip(*self.shot.aim, strict=True)
        return Stops(stops, tuple(map(len, symbols)))

    def fill(self, reel: Reel, cells: Sequence[Cell], hidden: Container[Cell]) -> dict[Cell, str]:
        if self.shot is None or not cells or (number := cells[0][0]) not in self._unfilled:
            return super().fill(reel, cells, hidden)
        self._unfilled.remove(number)
        return {c: self.shot.aim[number].symbols[c[1]] for c in cells if c not in hidden}

    def choose(self, question: Question, options: Options[T]) -> T:
        if self.shot is None:
            return super().choose(question, options)
        possible = [outcome for outcome, weight in options if weight]
        is_largest = self.shot.is_greedy and question.kind == "multiplier"
        return possible[-1] if is_largest else self._random.choice(possible)


class VectorSearch:
    """The same game gives the same vectors each time."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._random = rules, Random(0)
        self._chooser = _Steered(rules, self._random)
        self._counters: Values = ()
        self._open: dict[Place, dict[str, _Open]] = {}
        self._covered: set[tuple[Place, str]] = set()
        self._triggers: dict[tuple[str, Award], _Shot] = {}
        self._tops: dict[Place, tuple[Exact, PlayedSpin, _Shot]] = {}
        self._exact_tops: dict[Place, tuple[Aim, Exact]] = {}
        self._aimers = {place: Aimer(spin, self._random) for place, spin in spins_of(rules)}
        self._climbs = dict.fromkeys(self._aimers, _CLIMBS)
        self.vectors: list[Vector] = []
        self.not_found: list[str] = []

    def run(self, progress: Progress | None) -> None:
        counter = SpinCounter("", RunOptions())
        for place, spin in spins_of(self._rules):
            cases = listed_cases(spin, self._aimers[place], self._random)
            self._open[place] = {
                case: _Open(aim, _EVENT_TRIES if case.startswith("event") else _TRIES)
                for case, aim in cases
            }
            if _is_countable(spin) and not self._rules.modes[place[0]].hold:
                self._exact_tops[place] = top_aim(replace(spin, events=(), when=None), counter)
        work = most_work = self._work()
        idle = 0
        while work and idle < _IDLE_ROUNDS:
            for waiting in (each for cases in self._open.values() for each in cases.values()):
                waiting.tries_this_round = 0
            for played in self._round(self._at_open_cases):
                self._note(played)
                if not self._work(but=BASE):
                    break
            before, work = work, self._work()
            idle = idle + 1 if work == before else 0
            if progress is not None:
                progress(1 - work / most_work)
        for place, (credits, played, _) in self._tops.items():
            is_top = place in self._exact_tops and credits == self._exact_tops[place][1]
            case = "the top win of the screens" if is_top else "the largest win found"
            self.vectors.append(Vector("spin", (self._named(place, case),), (played,)))
        self.not_found += [
            self._named(p, case) for p, cases in self._open.items() for case in cases
        ]
        self._add_rounds()

    def _work(self, but: str = "") -> int:
        return sum(
            self._climbs[place] + sum(case.tries for case in cases.values())
            for place, cases in self._open.items()
            if place[0] != but
        )

    def _round(self, policy: Policy) -> Iterator[PlayedSpin]:
        self._chooser.policy = policy
        for played in islice(
            play_round(self._rules, self._chooser, self._counters), _LONGEST_ROUND
        ):
            if played.feature == 0:
                self._counters = played.settled.after.counters
            yield played

    def _at_open_cases(self, mode: str, variants: Container[int]) -> _Shot | None:
        for place, cases in self._open.items():
            if place[0] != mode or place[1] not in variants:
                continue
            if waiting := [
                case
                for case in cases.values()
                if case.tries and case.tries_this_round < _TRIES_A_ROUND
            ]:
                # At random, so that a case which needs some state meets many states.
                case = self._random.choice(waiting)
                case.tries -= 1
                case.tries_this_round += 1
                return _Shot(place[1], case.aim())
            if self._climbs[place]:
                self._climbs[place] -= 1
                if place in self._exact_tops:
                    return _Shot(place[1], self._exact_tops[place][0], is_greedy=True)
                if place in self._tops:
                    return _Shot(place[1], self._aimers[place].near(self._tops[place][2].aim), True)
        onwards = [
            shot
            for (source, award), shot in self._triggers.items()
            if source == mode
            and award.starts_spins
            and award != ("spins", mode)
            and shot.variant in variants
        ]
        is_wanted = mode == BASE or self._random.random() < 0.1
        return self._random.choice(onwards) if onwards and is_wanted else None

    def _note(self, played: PlayedSpin) -> None:
        place, shot = (played.state.mode, played.variant), self._chooser.shot
        if new := [c for c in dict.fromkeys(cases_of(played)) if (place, c) not in self._covered]:
            self.vectors.append(
                Vector("spin", tuple(self._named(place, c) for c in new), (played,))
            )
            for case in new:
                self._covered.add((place, case))
                self._open[place].pop(case, None)
        if shot is None:
            return
        for award, _ in played.settled.awards:
            self._triggers.setdefault(
                (place[0], award), shot._replace(counters=played.state.counters)
            )
        credits = sum(w.credits * times for step in played.screens.steps for w, times in step.paid)
        if place not in self._tops or credits >= self._tops[place][0]:
            self._tops[place] = credits, played, shot
        if place in self._exact_tops and credits == self._exact_tops[place][1]:
            self._climbs[place] = 0

    def _add_rounds(self) -> None:
        for mode, award in list(self._triggers):
            is_again = award == ("spins", mode)
            case = "a retrigger" if is_again else f"{award.kind} {award.name}"

            def has_it(spins: Sequence[PlayedSpin], mode: str = mode, award: Award = award) -> bool:
                return any(s.state.mode == mode and award in dict(s.settled.awards) for s in spins)

            self._add_round(
                f"{mode}: a round with {case}", {mode: self._triggers[mode, award]}, 1, has_it
            )
        if (cap := self._rules.cap) is not None:
            tops = sorted(self._tops.items(), key=lambda item: item[1][0])
            shots = {mode: shot for (mode, _), (*_, shot) in tops}
            self._add_round(
                "a round that reaches max_win",
                shots,
                30,
                lambda spins: sum(s.credits for s in spins) >= cap,
            )

    def _add_round(
        self,
        case: str,
        shots: dict[str, _Shot],
        times: int,
        serves: Callable[[Sequence[PlayedSpin]], bool],
    ) -> None:
        """Each mode's shot is played so many times. Later tries aim at other triggers too."""
        for attempt in range(_TRIES):
            waiting = {mode: [shot] * times for mode, shot in shots.items()}
            for (mode, _), shot in self._random.sample(
                [*self._triggers.items()], len(self._triggers)
            ):
                if attempt and (mode == BASE or self._random.random() < 0.5):
                    waiting.setdefault(mode, []).append(shot)

            def policy(
                mode: str, variants: Container[int], waiting: dict[str, list[_Shot]] = waiting
            ) -> _Shot | None:
                queue = waiting.get(mode)
                return queue.pop() if queue and queue[-1].variant in variants else None

            if waiting.get(BASE):
                self._counters = waiting[BASE][-1].counters or self._counters
            spins = tuple(self._round(policy))
            if len(spins) < _LONGEST_ROUND and serves(spins):
                self.vectors.append(Vector("round", (case,), spins))
                return
        self.not_found.append(case)

    def _named(self, place: Place, case: str) -> str:
        has_others = len(self._rules.modes[place[0]].variants) > 1
        return f"{place[0]}{f', variant {place[1] + 1}' * has_others}: {case}"


def _is_countable(spin: Spin) -> bool:
    if has(spin, Effect.DRAWS_SYMBOLS | Effect.CELL_FACTORS):
        return False
    backend = select().name
    merges = backend == "cpp" and not keeps_steps(spin)
    return spin.combinations <= (_MERGED if merges else _SCANNED[backend])
