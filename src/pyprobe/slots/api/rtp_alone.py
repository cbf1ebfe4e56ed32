"""The RTP alone, and what symbol counts decide before the strips have an order."""

from dataclasses import dataclass, field, replace
from functools import cache

from pyprobe.errors import naming
from pyprobe.slots.figures.par import ParRow, par_rows
from pyprobe.slots.figures.solved_round import RtpPart, SolvedRound
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.model.rules import BASE, Rules, Variant
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.round.solver import Figure
from pyprobe.slots.run.counting import SpinCounter
from pyprobe.slots.run.options import RunOptions
from pyprobe.slots.spin.means.scope import check_scope, scatters_needing_order
from pyprobe.slots.spin.methods import why_not


def rtp(game: Game) -> Figure:
    """The exact mean of a round's win ÷ the bet, before any `max_win`.

    It comes from each reel's weighted columns, so it takes about a millisecond whatever the
    cycle, and needs no compiled code. Raises `InputError` for cascades and clusters, and for
    whatever depends on the order of reels that are given as counts. Any other game with events,
    state or cells that draw is counted where it must be, as by `analyze`.

    >>> rtp(Game.from_dict({"reels": ["A B", "A B"], "pays": {"A": {2: 3}}}))
    Fraction(3, 4)
    """
    return _solved(to_game(game, "rtp")._rules).rtp


def _solved(rules: Rules) -> SolvedRound:
    for (mode, _), spin in spins_of(rules):
        # Cascades and clusters can take minutes to count, and need the options of `analyze`.
        if spin.cascade or spin.wins == "clusters" or why_not("means", spin) is None:
            with naming("" if mode == BASE else f"in modes.{mode}"):
                check_scope(spin)
    counter = cache(lambda: SpinCounter("", RunOptions()))  # Most games never load a backend.
    return SolvedRound(
        rules, lambda spin, request, label: counter()(spin, request, label), means_only=True
    )


@dataclass(frozen=True)
class RtpBreakdown:
    """All that each reel decides by itself, as `rtp_breakdown` returns it."""

    game: Game
    rtp: Figure | None
    """None where something is left out."""
    partial_rtp: Figure | None
    """Where something is left out, the RTP of the paid spin's line wins."""
    left_out: tuple[str, ...]
    """What depends on the order of the stops. The tables then hold the paid spin's lines only."""
    rtp_parts: tuple[RtpPart, ...] = field(repr=False)
    par_table: tuple[ParRow, ...] = field(repr=False)


def rtp_breakdown(game: Game) -> RtpBreakdown:
    """The RTP with its parts and PAR rows, found as `rtp` is, and so without counting the cycle.

    Where scatters depend on an order that reels of counts lack, it gives the paid spin's line
    wins, and names the rest in `left_out`.
    """
    rules = to_game(game, "rtp_breakdown")._rules
    spins = [spin for mode in rules.modes.values() for _, spin in mode.variants]
    left_out: list[str] = []
    if any(map(scatters_needing_order, spins)):
        paid = rules.modes[BASE]
        scatters = dict.fromkeys(name for _, spin in paid.variants for name in spin.scatters)
        left_out += [f"scatter {name}" for name in scatters]
        left_out += [f"mode {name}" for name in rules.modes if name != BASE]
        variants = tuple(Variant(w, replace(spin, scatters={})) for w, spin in paid.variants)
        rules = replace(
            rules, modes={BASE: replace(paid, variants=variants, retrigger=False)}, draws={}
        )
    solved = _solved(rules)
    whole, partial = (None, solved.rtp) if left_out else (solved.rtp, None)
    parts, rows = solved.rtp_parts(), tuple(par_rows(solved))
    return RtpBreakdown(game, whole, partial, tuple(left_out), parts, rows)
