"""The RTP of a game's other bets, with no more counting than their means need."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.counts import keeps_steps
from pyprobe.slots.game import Game
from pyprobe.slots.means import spin_means
from pyprobe.slots.model import Mode, Rules, Spin, Variant
from pyprobe.slots.rounds.branches import Counts, spins_of
from pyprobe.slots.rounds.mean import Means, counted_means, round_mean


class OtherBet(NamedTuple):
    name: str
    bet: Exact
    """The credits that a round costs."""
    rtp: Fraction
    """Before any `max_win`."""


def with_uncounted_spins(game: Game) -> Rules:
    """The game's rules, with a mode for each cascade or cluster spin that only other bets play."""
    modes = dict(game._rules.modes)
    known = [_counted_part(spin) for _, spin in spins_of(game._rules)]
    for bet, other in game.bets.items():
        for (mode, _), spin in spins_of(other._rules):
            if keeps_steps(spin) and _counted_part(spin) not in known:
                known.append(_counted_part(spin))
                name = f"{mode}, at the bet {bet}"
                while name in modes:
                    name += "+"
                modes[name] = Mode((Variant(1, spin),), retrigger=False, max_spins=None)
    return replace(game._rules, modes=modes)


def bet_rows(game: Game, counted: Rules, counts: Counts) -> Iterator[OtherBet]:
    """`counts` are those of `counted`, which `with_uncounted_spins` made."""
    places, spins = zip(*spins_of(counted), strict=True)
    known = list(map(_counted_part, spins))

    def means_of(spin: Spin) -> Means:
        if keeps_steps(spin):
            return counted_means(spin, counts[places[known.index(_counted_part(spin))]])
        return spin_means(spin)

    for name, other in game.bets.items():
        means = {place: means_of(spin) for place, spin in spins_of(other._rules)}
        yield OtherBet(name, other.bet, round_mean(other._rules, means) / other.bet)


def _counted_part(spin: Spin) -> object:
    # Mappings compare equal in any order, but the order of these two settles ties.
    return replace(spin, multiplier=1), tuple(spin.pays), tuple(spin.wilds)
