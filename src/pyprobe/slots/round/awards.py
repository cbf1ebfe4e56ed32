"""Awards and caps on spins, in the one form that the graph, the simulator and the tuner take."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import BASE, Award, Awards, Bonus, DrawOption, Mode, Rules, Spin


class Payout(NamedTuple):
    """What an award gives: free spins, a play of a bonus, or credits."""

    mode: str | None = None
    """The mode in which it starts free spins."""
    options: tuple[DrawOption, ...] = ()
    """Each time that it is won, it draws one of these. Without any, its number is its spins."""
    bonus: Bonus | None = None
    """Its prizes take the multipliers of the spin that wins it."""
    credits: Exact = 0
    """They take no multiplier."""


def payouts_of(rules: Rules) -> dict[Award, Payout]:
    """Every award of a game, in the order of its tables."""
    return {
        **{Award("spins", name): Payout(name) for name in rules.modes if name != BASE},
        **{Award("draw", name): Payout(d.mode, d.options) for name, d in rules.draws.items()},
        **{Award("bonus", name): Payout(bonus=bonus) for name, bonus in rules.bonuses.items()},
        **{Award("jackpot", name): Payout(credits=pay) for name, pay in rules.jackpots.items()},
    }


def given_awards(awards: Awards, mode: Mode) -> Awards:
    """The awards without those that a mode with no retrigger withholds."""
    if mode.retrigger:
        return awards
    return tuple(entry for entry in awards if not entry[0].starts_spins)


def possible_awards(spin: Spin, mode: Mode) -> list[Award]:
    """All that the pays, scatters and events of a spin can give, in the order of its keys."""
    return list(dict(given_awards(tuple(_listed_awards(spin)), mode)))


def within_cap(mode: Mode, played: int, left: int) -> int:
    """The spins that are left, once `max_spins` has cut them."""
    return left if mode.max_spins is None else min(left, mode.max_spins - played)


def _listed_awards(spin: Spin) -> Iterator[tuple[Award, int]]:
    tables = *spin.pays.values(), *(scatter.prizes for scatter in spin.scatters.values())
    for prize in chain(*tables, (pattern.prize for pattern in spin.patterns)):
        yield from prize.awards
    for event in spin.events:
        yield from event.awards
        if event.mode:
            yield Award("spins", event.mode), 1
