"""A log's rounds, batch by batch, held to the game."""

from __future__ import annotations

import warnings
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyprobe.backends.selector import select
from pyprobe.errors import InputError, PyprobeWarning
from pyprobe.exact import Exact, shown
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.handoff.chance_tests import StopCounts, band_counts, band_test, rtp_test
from pyprobe.slots.handoff.findings import Audit, Difference
from pyprobe.slots.handoff.log_replay import DiffersError, LoggedRound, UnknownError
from pyprobe.slots.handoff.logged_rounds import NOT_GIVEN, LoggedRounds, Numbers
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.reference.settling import Values

Flags = NDArray[np.bool_]

DIFFERENCES_NAMED = 10
_SLOW_ROUNDS = 20_000


class Auditor:
    def __init__(self, figures: Figures, modes: list[str], first_stop: int) -> None:
        self._figures, self._rules = figures, figures.game._rules
        self._modes, self._first_stop = modes, first_stop
        rules = self._rules
        self._cap = rules.cap
        self._lasts = bool(rules.modes[BASE].counters)
        self._is_exact = not self._lasts and not figures.no_distribution
        self._native = None
        if select().name == "cpp" and not self._lasts:
            from pyprobe.slots.handoff.directed import DirectedRounds

            self._native = DirectedRounds(rules)
        self._stops = StopCounts(rules, modes)
        self._wins: Counter[Exact] = Counter()
        self._is_possible: dict[Exact, bool] = {}
        self._players: dict[str, Values | None] = {}
        self._replayed = self._differing = self._by_reference = self._unknown = 0
        self._differences: list[Difference] = []
        self._first_unknown = ""

    def add(self, log: LoggedRounds) -> None:
        totals = self._totals(log)
        amounts, places, times = np.unique(totals, return_inverse=True, return_counts=True)
        wins = [log.credits(amount) or 0 for amount in amounts.tolist()]
        self._wins.update(dict(zip(wins, times.tolist(), strict=True)))
        if log.spins is not None:
            self._replay(log, log.spins, totals)
        elif self._is_exact:
            impossible = np.flatnonzero(~np.array(list(map(self._can_win, wins)))[places])
            self._differing += len(impossible)
            for number in impossible[: DIFFERENCES_NAMED - len(self._differences)].tolist():
                cause = f"it pays {shown(wins[places[number]])} credits, which no round can"
                self._differences.append(Difference(*log.place(number), cause))

    def findings(self, confidence: float) -> Audit:
        figures, rounds = self._figures, self._wins.total()
        if not rounds:
            raise InputError("it holds no rounds")
        won = sum(win * times for win, times in self._wins.items())
        bands = band_counts(figures, self._wins) if self._is_exact else []
        tests = [
            *self._stops.tests(self._first_stop),
            rtp_test(figures, rounds, won, self._is_exact),
            *band_test(bands),
        ]
        notes = []
        if self._unknown:
            notes.append(
                f"{self._unknown:,} rounds were not replayed in full; {self._first_unknown}."
            )
        elif not self._replayed:
            notes.append("No stops were read, so only the wins were tested.")
        if not self._is_exact:
            cause = "its rounds depend on one another" if self._lasts else figures.no_distribution
            notes.append(
                f"Win bands were not tested, and the RTP's test needs a long log: {cause}."
            )
        return Audit(
            game=figures.game,
            confidence=confidence,
            rounds=rounds,
            replayed=self._replayed,
            differing=self._differing,
            differences=tuple(self._differences),
            rtp=Fraction(won, rounds * self._rules.bet),
            expected_rtp=(figures.capped or figures).rtp,
            bands=tuple(bands),
            tests=tuple(tests),
            notes=tuple(notes),
        )

    def _totals(self, log: LoggedRounds) -> NDArray[Any]:
        """What each round paid. The wins of single spins may be logged before the cap."""
        sums = np.add.reduceat(log.wins, log.starts[:-1])
        if self._cap is not None:
            by_spin = (np.diff(log.starts) > 1) | (log.spins is not None)
            cap = min(int(self._cap * log.scale), sums.max())
            sums = np.where(by_spin, np.minimum(sums, cap), sums)
        return np.where(log.totals == NOT_GIVEN, sums, log.totals)

    def _can_win(self, credits: Exact) -> bool:
        if credits not in self._is_possible:
            chance = (self._figures.capped or self._figures).round_credits.probability(credits)
            self._is_possible[credits] = bool(getattr(chance, "high", chance))
        return self._is_possible[credits]

    def _replay(self, log: LoggedRounds, spins: Numbers, totals: NDArray[Any]) -> None:
        landed, agrees, differs = self._natively(log, spins, totals)
        self._replayed += len(totals)
        for number in np.flatnonzero(~agrees).tolist():
            if differs[number] and len(self._differences) == DIFFERENCES_NAMED:
                self._differing += 1
            else:
                first, end = log.starts[number : number + 2]
                landed[first:end] = np.arange(end - first) < self._by_the_reference(log, number)
        self._stops.add(spins[landed])

    def _natively(
        self, log: LoggedRounds, spins: Numbers, totals: NDArray[Any]
    ) -> tuple[Flags, Flags, Flags]:
        """The rows that were played, the rounds that surely agree, and those that surely differ."""
        firsts = log.starts[:-1]
        if self._native is None:
            return (
                np.zeros(len(spins), bool),
                np.zeros(len(firsts), bool),
                np.zeros(len(firsts), bool),
            )
        from pyprobe.slots.handoff.directed import DRAWS, PLAYED

        wins, ends = self._native.replay(np.diff(log.starts), spins)
        ratio = self._native.unit * log.scale
        fits = max(int(wins.max()) * ratio.numerator, ratio.denominator) < 2**40
        fits &= (
            int(totals.max()) * ratio.denominator < 2**62
            and int(log.wins.max()) * ratio.denominator < 2**62
        )
        kind = np.int64 if fits and ratio.numerator < 2**62 else object
        ours, logged = (
            wins.astype(kind) * ratio.numerator,
            log.wins.astype(kind) * ratio.denominator,
        )
        same = np.logical_and.reduceat((ours == logged) | (log.wins == NOT_GIVEN), firsts)
        same &= np.add.reduceat(ours, firsts) == totals.astype(kind) * ratio.denominator
        # The reference knows the ways in which a server may apply the cap.
        is_open = ends == DRAWS
        if self._cap is not None:
            is_open |= totals >= int(self._cap * log.scale)
        agrees = same & (ends == PLAYED) & ~is_open
        return wins >= 0, agrees, ~agrees & ~is_open

    def _by_the_reference(self, log: LoggedRounds, number: int) -> int:
        """Returns how many of the round's rows landed."""
        self._by_reference += 1
        if self._by_reference == _SLOW_ROUNDS:
            warnings.warn(
                "many of these rounds go through the reference, which plays some thousands of "
                "spins a second; --wins-only (wins_only=True) is quick",
                PyprobeWarning,
                stacklevel=2,
            )
        names = log.rows.columns.get("player") if self._lasts else None
        player = str(names[log.starts[number]]) if names else ""
        logged = LoggedRound(self._rules, self._modes, log, number, self._first_stop)
        try:
            if (counters := self._players.get(player, ())) is None:
                raise UnknownError("an earlier round has left the counters unknown")
            logged.play(counters)
        except DiffersError as error:
            self._differing += 1
            if len(self._differences) < DIFFERENCES_NAMED:
                self._differences.append(Difference(*log.place(number), str(error)))
        except UnknownError as error:
            self._replayed -= 1
            self._unknown += 1
            self._first_unknown = self._first_unknown or f"on line {log.place(number)[1]}, {error}"
        if self._lasts:
            self._players[player] = logged.counters
        return logged.landed
