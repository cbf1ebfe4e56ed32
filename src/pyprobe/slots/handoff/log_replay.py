"""One logged round, played by the reference, which says in words where it differs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from math import inf
from typing import Any, TypeVar

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, to_exact
from pyprobe.slots.handoff.log_rows import at_line
from pyprobe.slots.handoff.logged_rounds import (
    HEIGHTS,
    MODE,
    NOT_GIVEN,
    STOPS,
    VARIANT,
    LoggedRounds,
)
from pyprobe.slots.model.rules import Chances, Rules, Spin
from pyprobe.slots.reference import Chooser, PlayedSpin, Question, Replay, Stops, play_round
from pyprobe.slots.reference.chooser import Options
from pyprobe.slots.reference.settling import Values

T = TypeVar("T")

_WINS_NAMED = 4


class DiffersError(Exception):
    """The logged round is not one that the game plays."""


class UnknownError(Exception):
    """The log does not say enough to play the round."""


class _EndOfLogError(Exception):
    pass


class LoggedRound(Chooser):
    """Fills in the mode, the variant and the heights of the rows that it plays."""

    def __init__(
        self, rules: Rules, modes: Sequence[str], log: LoggedRounds, number: int, first_stop: int
    ) -> None:
        assert log.spins is not None
        self._rules, self._modes, self._log, self._first_stop = rules, modes, log, first_stop
        self._spins = log.spins
        self._total = log.credits(log.totals[number])
        self._row, self._end = log.starts[number : number + 2].tolist()
        self._played: list[PlayedSpin] = []
        self.landed = 0
        """The rows whose stops were possible."""
        self.counters: Values | None = None
        """The top-level counters that the paid spin left."""

    def play(self, counters: Values) -> None:
        """Raises `DiffersError` or `UnknownError`. A round may stop once it has reached the cap."""
        rules, log = self._rules, self._log
        cap: Exact | float = rules.cap or inf
        won: Exact = 0
        self._begin_row()
        try:
            for played in play_round(rules, self, counters):
                if not self._played:
                    self.counters = played.settled.after.counters
                if log.credits(log.wins[self._row]) not in (
                    None,
                    played.credits,
                    min(played.credits, max(0, cap - won)),
                ):
                    raise self._wrong_pay(played)
                won += played.credits
                self._played.append(played)
                self._row += 1
                self._begin_row()
        except _EndOfLogError:
            if won < cap:
                raise DiffersError(
                    f"it ends after {len(self._played)} spins, and the game plays on: "
                    + self._awarded()
                ) from None
        if self._row < self._end:
            raise self._differs(f"the game's round is over before it: {self._awarded()}")
        if self._total not in (None, min(won, cap)):
            raise DiffersError(
                f"it pays {shown(self._total)} credits in all, and the game {shown(min(won, cap))}"
            )

    def choose(self, question: Question, options: Options[T]) -> T:
        self._need_a_row()
        is_given = question.kind in self._draws.unused
        try:
            return self._draws.choose(question, options)
        except InputError as error:
            raise (self._differs(str(error)) if is_given else UnknownError(str(error))) from None

    def variant(self, mode: str, possible: Chances[int]) -> int:
        self._need_a_row()
        row = self._spins[self._row]
        if row[MODE] not in (NOT_GIVEN, self._modes.index(mode)):
            raise self._differs(
                f"it is in the mode {shown(self._modes[row[MODE]])}, and the game in {shown(mode)}"
            )
        row[MODE] = self._modes.index(mode)
        row[VARIANT] = self._given(row[VARIANT], possible, f"the variant of {shown(mode)}", 1)
        return int(row[VARIANT])

    def stop(self, spin: Spin) -> Stops:
        row = self._spins[self._row]
        stops: list[int | None] = []
        if (row[STOPS][len(spin.strips) :] != NOT_GIVEN).any():
            raise self._differs(f"it has more stops than the {len(spin.strips)} of its mode")
        for number, reel in enumerate(spin.strips):
            where = f"of reel {number + 1}"
            row[HEIGHTS][number] = self._given(
                row[HEIGHTS][number], reel.heights, f"the height {where}", 0
            )
            if spin.independent and number < len(spin.reels):
                stops.append(None)
            else:
                options = tuple(enumerate(reel.weights))
                stops.append(
                    self._given(row[STOPS][number], options, f"the stop {where}", self._first_stop)
                )
        self.landed += 1
        return Stops(tuple(stops), tuple(row[HEIGHTS][: len(stops)].tolist()))

    def _given(self, given: int, options: Options[int], name: str, first: int) -> int:
        if given == NOT_GIVEN and len(options) > 1:
            raise UnknownError(f"{name} is not given")
        if given != NOT_GIVEN and not dict(options).get(given):
            span = f"{options[0][0] + first} to {options[-1][0] + first}"
            raise self._differs(f"{name} is none that the game draws here, among {span}")
        return options[0][0] if given == NOT_GIVEN else int(given)

    def _need_a_row(self) -> None:
        if self._row == self._end:
            raise _EndOfLogError

    def _begin_row(self) -> None:
        column = self._log.rows.columns.get("draws")
        given = column[self._row] if column and self._row < self._end else None
        try:
            draws = json.loads(given) if isinstance(given, str) and given else given or {}
            self._draws = Replay(
                {kind: [_outcome(kind, x) for x in each] for kind, each in draws.items()}
            )
        except (ValueError, TypeError, AttributeError):
            cause = f'draws must be JSON such as {{"bonus": [2, 0]}}, not {shown(given)}'
            raise at_line(self._log.rows.lines[self._row], cause) from None

    def _differs(self, cause: str) -> DiffersError:
        line = self._log.rows.lines[self._row]
        return DiffersError(f"spin {len(self._played) + 1}, on line {line}: {cause}")

    def _wrong_pay(self, played: PlayedSpin) -> DiffersError:
        parts = [
            f"{win.length} × {win.source.name}"
            f"{'' if win.line is None else f' on line {win.line + 1}'}"
            f" pays {shown(win.credits * times)}"
            for step in played.screens.steps
            for win, times in step.paid
        ]
        parts += [f"the event {ran.event.name}" for ran in played.settled.events]
        parts += [f"{prize.award.name} pays {shown(prize.credits)}" for prize in played.prizes]
        parts[_WINS_NAMED:] = [f"{len(parts) - _WINS_NAMED} more"] * (len(parts) > _WINS_NAMED)
        if parts and played.settled.multiplier != 1:
            parts.append(f"the spin's multiplier is {shown(played.settled.multiplier)}")
        logged = self._log.credits(self._log.wins[self._row])
        why = f" ({'; '.join(parts)})" if parts else ""
        return self._differs(
            f"it pays {shown(logged)} credits, and the game {shown(played.credits)}{why}"
        )

    def _awarded(self) -> str:
        awards = [
            f"spin {place} {'retriggers' if award.name == played.state.mode else 'awards'} "
            + (f"{number} spins of {award.name}" if award.kind == "spins" else award.name)
            for place, played in enumerate(self._played, 1)
            for award, number in played.settled.awards
            if award.starts_spins
        ]
        return "; ".join(awards[-_WINS_NAMED:]) or "no spin awards any more"


def _outcome(kind: str, given: Any) -> Any:
    if kind in ("value", "counter"):
        return to_exact(given, kind)
    return tuple(given) if isinstance(given, list) else given
