"""Rounds for the books: common ones by drawing, and rare ones by changing those at hand."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from math import inf
from typing import NamedTuple

import numpy as np

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, simplest
from pyprobe.progress import Progress
from pyprobe.slots.handoff.directed import DirectedRounds, Numbers, Rows
from pyprobe.slots.handoff.strata import BookStratum, no_whole_tenth

BATCH = 2048

_MOST_TRIGGERS = 63
_MOST_TENTHS = 2**53 // 10
_CHANGED_SPINS = 64  # Later spins of a round follow from its seed alone.
_BANDS_A_DOUBLING = 16
_KEPT_A_BAND = 4
_KEPT_STARTS = 4096
_DRAWN_SPINS = 400_000
_LEAST_STEPS = 12
_PATIENCE = 120  # Steps that bring no stratum nearer to its ends.
_STEP_SPINS = 20_000
_UNSEEN_RTP = 1e-10  # Larger wins that add less than this many tenths are not looked for.
_COMMON = 0.05


class Found(NamedTuple):
    rows: Rows
    strata: Numbers
    payouts: Numbers
    """In tenths, after the cap."""
    spins: Numbers

    def where(self, chosen: np.ndarray) -> Found:
        return Found(*(column[chosen] for column in self))


class _Kept(NamedTuple):
    payout: int
    spins: int
    row: Rows


class RoundSearch:
    """Keeps a few rounds for each narrow band of each stratum's payouts, and breeds from them."""

    def __init__(
        self,
        rounds: DirectedRounds,
        strata: Sequence[BookStratum],
        tenth: Exact,
        cap: int | None,
        seed: Sequence[int],
    ) -> None:
        triggers = rounds.coder.triggers
        if len(triggers) > _MOST_TRIGGERS:
            raise LimitError(f"books take at most {_MOST_TRIGGERS} features, bonuses and jackpots")
        self._rounds, self._strata, self._tenth, self._cap = rounds, strata, tenth, cap
        self._by_triggers = {
            sum(1 << triggers.index(award) for award in stratum.awards): index
            for index, stratum in enumerate(strata)
        }
        self._random = np.random.default_rng(seed)
        self._paid_width = 1 + rounds.stride
        self._width = 1 + rounds.stride * (
            _CHANGED_SPINS if len(rounds.plan.rules.modes) > 1 else 1
        )
        self._bands: list[dict[int, deque[_Kept]]] = [{} for _ in strata]
        self._highest: dict[int, _Kept] = {}
        self._starts = [np.empty((0, self._paid_width), np.uint64) for _ in strata]
        """Paid spins of each stratum, as chance brought them."""
        self._ends = [_ends(stratum, cap) for stratum in strata]

    def explore(self, progress: Progress | None) -> None:
        spins = 0
        while spins < _DRAWN_SPINS:
            found = self._play(self._words(8 * BATCH if spins else BATCH // 8, self._paid_width))
            spins += int(found.spins.sum())
            for index, known in enumerate(self._starts):
                if (room := _KEPT_STARTS - len(known)) > 0:
                    self._starts[index] = np.vstack(
                        [known, found.rows[found.strata == index][:room]]
                    )
            self._keep(found)
        steps = idle = 0
        gaps = self._gaps()
        while steps < _LEAST_STEPS or (gaps and idle < _PATIENCE):
            self._keep(self._play(self._changed(self._parents(gaps))))
            before, gaps = gaps, self._gaps()
            steps, idle = steps + 1, idle + 1 if gaps == before else 0
            if progress is not None:
                progress(steps / (steps + _PATIENCE / 4))

    def landmarks(self, index: int) -> Iterator[Found]:
        """A stratum's kept rounds. However few are taken, they span its payouts evenly."""
        bands = [kept for _, kept in sorted(self._bands[index].items())]
        if not bands:
            return
        ends = [0, 1, len(bands) - 2, len(bands) - 1]
        order = sorted(range(len(bands)), key=lambda n: (n not in ends, -(n & -n)))
        layers = zip_longest(*(bands[n] for n in order))
        kept = [self._highest[index], *(one for layer in layers for one in layer if one)]
        yield self._play(np.array([one.row for one in kept]))

    def draw(self, index: int, rounds: int) -> Found:
        """At most so many new rounds of a stratum, about as chance would bring them."""
        starts = self._starts[index]
        if self._strata[index].probability >= _COMMON:
            rows = self._words(rounds, self._paid_width)
        elif len(starts):
            # A paid spin with one new stop, if it wins the same awards, is as likely as before.
            places = self._random.permutation(max(rounds, len(starts)))[:rounds] % len(starts)
            rows = starts[places]
            self._change(rows, np.full(rounds, self._rounds.stride))
            stays = self._play(rows).strata == index
            starts[places[stays]] = rows[stays]
            rows = starts[places]
            rows[:, :2] = self._words(rounds, 2)
        else:
            rows = starts
        found = self._play(rows)
        return found.where(found.strata == index)

    def _play(self, rows: Rows) -> Found:
        wins, triggers, spins = self._rounds.play(rows)
        amounts, places = np.unique(wins, return_inverse=True)
        payouts = np.array([self._payout(win) for win in amounts.tolist()], np.int64)
        awards, which = np.unique(triggers, return_inverse=True)
        strata = np.array([self._by_triggers[bits] for bits in awards.tolist()], np.int64)
        return Found(rows, strata[which], payouts[places], spins)

    def _payout(self, win: int) -> int:
        unit, tenth = self._rounds.unit, self._tenth
        tenths, rest = divmod(
            win * unit.numerator * tenth.denominator, unit.denominator * tenth.numerator
        )
        if self._cap is not None and tenths >= self._cap:
            return self._cap
        if rest:
            raise no_whole_tenth(simplest(Fraction(win) * unit), tenth)
        if tenths > _MOST_TENTHS:
            raise LimitError("a round can win more than a book can hold; set max_win")
        return tenths

    def _keep(self, found: Found) -> None:
        tops = np.array([stratum.payouts[-1] for stratum in self._strata])
        found = found.where(found.payouts <= tops[found.strata])
        bands = (np.log2(1 + found.payouts) * _BANDS_A_DOUBLING).astype(np.int64)
        bands += found.payouts == self._cap
        _, firsts = np.unique(found.strata << 16 | bands, return_index=True)
        for place in firsts.tolist():
            kept, index = self._kept(found, place), int(found.strata[place])
            self._bands[index].setdefault(int(bands[place]), deque(maxlen=_KEPT_A_BAND)).append(
                kept
            )
            if not len(self._starts[index]):
                self._starts[index] = np.tile(kept.row[: self._paid_width], (64, 1))
        for index in np.unique(found.strata).tolist():
            best = self._kept(
                found, int(np.where(found.strata == index, found.payouts, -1).argmax())
            )
            if best.payout >= self._highest.get(index, best).payout:
                self._highest[index] = best

    def _kept(self, found: Found, place: int) -> _Kept:
        row = np.zeros(self._width, np.uint64)
        row[: found.rows.shape[1]] = found.rows[place]
        return _Kept(int(found.payouts[place]), int(found.spins[place]), row)

    def _gaps(self) -> dict[tuple[int, bool], int | None]:
        """The payout nearest to each end (True for the high one) that is not yet reached."""
        gaps: dict[tuple[int, bool], int | None] = {}
        for index, (low, high) in enumerate(self._ends):
            if index not in self._highest:
                gaps[index, True] = None
                continue
            if (most := self._highest[index].payout) < high:
                gaps[index, True] = most
            if (least := min(one.payout for one in self._lowest(index))) > low:
                gaps[index, False] = least
        return gaps

    def _lowest(self, index: int) -> deque[_Kept]:
        return self._bands[index][min(self._bands[index])]

    def _parents(self, gaps: dict[tuple[int, bool], int | None]) -> list[_Kept]:
        """Half from all bands, and half from the ends that are to be pushed further."""
        everywhere = [one for bands in self._bands for kept in bands.values() for one in kept]
        edge: list[_Kept] = []
        for (index, is_high), nearest in gaps.items():
            if nearest is not None and is_high:
                bands = self._bands[index]
                edge += [self._highest[index]] * _KEPT_A_BAND
                edge += [one for band in sorted(bands)[-2:] for one in bands[band]]
            elif nearest is not None:
                edge += self._lowest(index)
        parents = []
        for pool in (everywhere, edge or everywhere):
            size = min(BATCH, 1 + _STEP_SPINS * len(pool) // sum(one.spins for one in pool))
            parents += [pool[n] for n in self._random.integers(len(pool), size=size).tolist()]
        return parents

    def _changed(self, parents: Sequence[_Kept]) -> Rows:
        rows, stride = np.array([one.row for one in parents]), self._rounds.stride
        words = np.minimum(np.array([one.spins for one in parents]) * stride, self._width - 1)
        self._change(rows, words)
        # Some wins need several reels to move at once.
        self._change(rows[::2], words[::2], self._random.integers(1, stride))
        return rows

    def _change(self, rows: Rows, words: Numbers, run: int | np.integer = 1) -> None:
        """Draw neighbouring words afresh, among so many first ones of each row."""
        first = self._random.integers(words)
        for offset in range(run):
            rows[np.arange(len(rows)), 1 + (first + offset) % words] = self._words(len(rows), 1)[
                :, 0
            ]

    def _words(self, rows: int, width: int) -> Rows:
        return self._random.integers(1, 2**64, (rows, width), np.uint64)


def _ends(stratum: BookStratum, cap: int | None) -> tuple[float, float]:
    """The lowest and the highest payout that the books should reach."""
    possible = stratum.possible
    if not possible.size:
        return inf, 0
    if possible[-1] == cap:
        return possible[0], possible[-1]
    beyond = np.cumsum((stratum.payouts * stratum.chances)[::-1])[::-1] * float(stratum.probability)
    matters = stratum.payouts[beyond > _UNSEEN_RTP]
    return possible[0], min(possible[-1], matters[-1] if matters.size else 0)
