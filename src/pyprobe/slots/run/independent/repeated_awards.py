"""The endings of a cascade whose screens win awards and go on, so that their numbers have no end.

Spins are followed apart by the awards that they have won so far. A tally that has become very rare
gives up its numbers, and keeps only which awards it has. Its spins win at most the largest award on
each screen, which bounds what they add to the mean of any product of two numbers. That bound joins
the relative error of the other spins with the same awards and the same ending. It holds for the
figures of a round as long as each award is so many independent plays.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pyprobe.errors import LimitError
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import Awards
from pyprobe.slots.run.independent.screen_chain import Array, GroupSums, ScreenChain
from pyprobe.slots.spin.counts import RAREST_NUMBER, Outcome, cannot_solve

MAX_ENDINGS = 20_000
MAX_WORK = 50_000_000
"""Tallies × part-filled screens, added up over all screens."""

_MAX_AT_ONCE = 5_000_000
_GROUP_WORK = 300  # What a tally costs for each kind of move, beside its screens.
_RARE = 1e-28  # Of the spins with the same awards.
_FLOOR = 1e-100
_MOST_ERROR = 2e-11


class AwardsSoFar(NamedTuple):
    awards: Awards = ()
    paid: bool = False
    """Whether any credits are won."""
    is_cut: bool = False
    """If so, every number stands at 1."""

    def cut(self) -> AwardsSoFar:
        return AwardsSoFar(tuple((award, 1) for award, _ in self.awards), self.paid, True)

    def after(self, awards: Awards, paid: bool) -> AwardsSoFar:
        later = AwardsSoFar(_together(self.awards, awards), self.paid or paid)
        return later.cut() if self.is_cut else later


class RepeatedAwards:
    """`moved` takes the three sums of each state and tally to those of each move, on a screen.

    From the screen `steady` on, it is always the same.
    """

    def __init__(
        self, chain: ScreenChain, moved: Callable[[Array, int], Array], steady: int, label: str
    ) -> None:
        self._chain, self._moved, self._steady, self._label = chain, moved, steady, label
        alike = defaultdict(list)
        for place, move in enumerate(chain.moves):
            alike[move.awards, bool(move.credits)].append(place)
        size = chain.states + len(chain.endings)
        self._groups = [
            (won, np.array(places), GroupSums([chain.targets[place] for place in places], size))
            for won, places in alike.items()
        ]
        listed = (*(awards for awards, _ in alike), *(ending.awards for ending in chain.endings))
        self._largest = max(number for awards in listed for _, number in awards)
        self._ended: dict[AwardsSoFar, Array] = {}
        self._seen: dict[AwardsSoFar, float] = defaultdict(float)

    def endings(
        self, first: Array, progress: Progress | None
    ) -> tuple[list[tuple[Outcome, Array]], Fraction]:
        """The three sums of each ending, with and without credits, and their relative error."""
        chain, going = self._chain, {AwardsSoFar(): first}
        rounding = (chain.roundings + 4 * len(self._groups) + 16) * float(np.finfo(float).eps) / 2
        work = screen = 0
        while going:
            work += (now := len(going) * (chain.part_filled + _GROUP_WORK * len(self._groups)))
            if work > MAX_WORK or now > _MAX_AT_ONCE:
                raise self._too_many()
            if progress:
                progress(work / MAX_WORK)
            after, ended = self._screen(going, screen)
            screen += 1
            weight = float(self._largest * screen) ** 2
            for tally, sums in ended.items():
                _add(self._ended, tally, sums * weight if tally.is_cut else sums)
            if len(self._ended) * len(chain.endings) > MAX_ENDINGS:
                raise self._too_many()
            if screen > self._steady and all(tally.is_cut for tally in going):
                ratios = (largest_ratio(n, going.get(t, 0 * n)) for t, n in after.items())
                if (ratio := max(ratios, default=0) * (1 + 2 * rounding)) < 1:
                    for tally, sums in ended.items():  # Σ (1 + j)² rʲ < 2 ÷ (1 − r)³.
                        _add(self._ended, tally, sums * weight * 2 / (1 - ratio) ** 3)
                    break
                going = after  # A floor would now keep the sums from shrinking.
            else:
                going = self._without_rare(after)
        return self._listed(), Fraction(1.01 * (screen + 2) * rounding + self._cut_share())

    def _screen(
        self, going: Mapping[AwardsSoFar, Array], number: int
    ) -> tuple[dict[AwardsSoFar, Array], dict[AwardsSoFar, Array]]:
        """The sums of each state and of each ending after one more screen."""
        moved = self._moved(np.stack(list(going.values()), axis=1), number)
        found: dict[AwardsSoFar, Array] = {}
        for won, places, by_target in self._groups:
            sums = by_target(moved[places])
            for column, tally in enumerate(going):
                _add(found, tally.after(*won), sums[:, column])
        states = self._chain.states
        return (
            {tally: sums[:states] for tally, sums in found.items() if sums[:states].any()},
            {tally: sums[states:] for tally, sums in found.items() if sums[states:].any()},
        )

    def _without_rare(self, going: Mapping[AwardsSoFar, Array]) -> dict[AwardsSoFar, Array]:
        kept: dict[AwardsSoFar, Array] = {}
        for tally, sums in going.items():
            cut, chance = tally.cut(), sums[:, 0].sum()
            self._seen[cut] += chance
            if tally.is_cut or chance < _RARE * self._seen[cut] or sums[sums > 0].min() < _FLOOR:
                # These only bound an error, so they may be raised to keep clear of underflow.
                _add(kept, cut, np.where(sums > 0, np.maximum(sums, _FLOOR), 0))
            else:
                kept[tally] = sums
        return kept

    def _cut_share(self) -> float:
        """The most that the cut tallies add to the others, as a share of those."""
        whole: dict[AwardsSoFar, Array] = {}
        for tally, sums in self._ended.items():
            if not tally.is_cut:
                _add(whole, tally.cut(), sums)
        # All that was cut might have had one number, whose chance must keep its bounds too.
        scale = np.array([1 / RAREST_NUMBER, 1, 1])
        cut = ((tally, sums * scale) for tally, sums in self._ended.items() if tally.is_cut)
        share = 2 * max((largest_ratio(n, whole.get(t, 0 * n)) for t, n in cut), default=0)
        if share > _MOST_ERROR:
            raise self._too_many()
        return float(share)

    def _listed(self) -> list[tuple[Outcome, Array]]:
        return [
            (ending._replace(awards=_together(tally.awards, ending.awards)), row)
            for tally, sums in self._ended.items()
            for ending, row in zip(self._chain.endings, sums, strict=True)
            if row[0] and not tally.is_cut
        ]

    def _too_many(self) -> LimitError:
        return cannot_solve(
            self._label,
            "the awards that it can win on every screen add up in too many ways",
            'Leave awards to scatters with count_scatters = "last"',
        )


def largest_ratio(tops: Array, bottoms: Array) -> float:
    some = tops > 0
    with np.errstate(divide="ignore"):
        return float(np.max(tops[some] / bottoms[some], initial=0.0))


def _together(first: Awards, second: Awards) -> Awards:
    if not (first and second):
        return first or second
    return tuple(sorted((Counter(dict(first)) + Counter(dict(second))).items()))


def _add(sums: dict[AwardsSoFar, Array], tally: AwardsSoFar, more: Array) -> None:
    sums[tally] = sums[tally] + more if tally in sums else more
