"""Prize tables as a player reads them."""

from itertools import groupby
from typing import Literal, NamedTuple

from pyprobe.slots.model.rules import NO_PRIZE, Awards, Mode, Prize, PrizeTable
from pyprobe.slots.round.awards import given_awards


class WonAward(NamedTuple):
    """Spins in the mode `name`, or how often the draw, bonus or jackpot `name` is won."""

    kind: Literal["spins", "draw", "bonus", "jackpot"]
    name: str
    number: int


def prize_spans(table: PrizeTable) -> list[tuple[int, int, Prize]]:
    """Each run of counts that win the same prize: its lowest count, its highest, and the prize."""
    spans = []
    for prize, run in groupby(range(len(table)), table.__getitem__):
        if prize != NO_PRIZE:
            counts = list(run)
            spans.append((counts[0], counts[-1], prize))
    return spans


def won_awards(awards: Awards, mode: Mode | None = None) -> tuple[WonAward, ...]:
    """The awards as results hand them out: all of them, or those that `mode` gives."""
    given = awards if mode is None else given_awards(awards, mode)
    return tuple(WonAward(*award, number) for award, number in given)
