"""The RTP alone, and what symbol counts decide before the strips have an order."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.game import Game
from pyprobe.slots.means import SpinMeans, spin_means
from pyprobe.slots.means.scope import scatters_needing_order
from pyprobe.slots.model import BASE, Rules, Variant
from pyprobe.slots.results.par import ParRow, par_rows
from pyprobe.slots.rounds.mean import Place, RtpPart, mean_flow, round_mean, rtp_parts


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


class MeanFigures(NamedTuple):
    """All that the reels' columns decide."""

    rtp: Fraction | None
    """None where something is left out."""
    rtp_parts: tuple[RtpPart, ...]
    par_table: tuple[ParRow, ...]
    left_out: tuple[str, ...]
    """What depends on the order of the stops. The tables then hold the paid spin's lines only."""


def mean_figures(game: Game) -> MeanFigures:
    rules = game._rules
    spins = [spin for mode in rules.modes.values() for _, spin in mode.variants]
    left_out: list[str] = []
    if any(map(scatters_needing_order, spins)):
        paid = rules.modes[BASE]
        scatters = dict.fromkeys(name for _, spin in paid.variants for name in spin.scatters)
        left_out += [f"scatter {name}" for name in scatters]
        left_out += [f"mode {name}" for name in rules.modes if name != BASE]
        variants = tuple(Variant(w, replace(spin, scatters={})) for w, spin in paid.variants)
        rules = replace(rules, modes={BASE: replace(paid, variants=variants)}, draws={})
    means = means_of(rules)
    flow = mean_flow(rules, means)
    parts = rtp_parts(flow, means)
    whole = None if left_out else sum((part.rtp for part in parts), Fraction(0))
    return MeanFigures(whole, parts, tuple(par_rows(flow)), tuple(left_out))
