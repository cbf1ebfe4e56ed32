"""The RTP alone, and what symbol counts decide before the strips have an order."""

from fractions import Fraction

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.game import Game
from pyprobe.slots.means import SpinMeans, spin_means
from pyprobe.slots.model import BASE, Rules
from pyprobe.slots.rounds.mean import Place, round_mean


def rtp(game: Game) -> Fraction:
    """The exact mean of a round's win ÷ the bet, before any `max_win`.

    It comes from each reel's weighted columns, so it takes about a millisecond whatever the
    cycle, and needs no compiled code. Raises `InputError` for cascades and clusters, and for
    whatever depends on the order of reels that are given as counts.

    >>> rtp(Game.from_dict({"reels": ["A B", "A B"], "pays": {"A": {2: 3}}}))
    Fraction(3, 4)
    """
    if not isinstance(game, Game):
        raise InputError(f"game must be a Game, as `slots.load` returns, not {shown(game)}")
    rules = game._rules
    return round_mean(rules, means_of(rules)) / rules.bet


def means_of(rules: Rules) -> dict[Place, SpinMeans]:
    means = {}
    for name, mode in rules.modes.items():
        for index, (_, spin) in enumerate(mode.variants):
            try:
                means[name, index] = spin_means(spin)
            except InputError as error:
                if name == BASE:
                    raise
                raise type(error)(f"in modes.{name}: {error}") from None
    return means
