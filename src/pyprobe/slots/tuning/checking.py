"""Holding a game's figures to the targets of a brief."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import Exact
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.figures.simulated import SimulatedFigures
from pyprobe.slots.figures.triggered import chance_on
from pyprobe.slots.model.rules import BASE, Award, Rules
from pyprobe.slots.round.amounts import BAND_EDGES
from pyprobe.slots.round.ranges import root
from pyprobe.slots.tuning.brief import ODDS, Brief, Target, TargetKind
from pyprobe.slots.tuning.layout import BrokenRule, broken_rules
from pyprobe.stats.estimated import estimate_chance
from pyprobe.stats.uncertain import Bounded, Estimate

AnyFigures = Figures | SimulatedFigures
Value = Fraction | float | Bounded | Estimate


class TargetCheck(NamedTuple):
    """One target of a brief, beside the game's figure."""

    target: str
    """Its key in the brief, such as "feature_odds.free"."""
    low: Exact
    high: Exact
    value: Value
    """For odds, the chance, while `low` and `high` are the n of "one in n"."""
    passed: bool
    """A bounded figure or an estimate passes only if all of its range does."""


@dataclass(frozen=True)
class BriefCheck:
    """A game held to a brief. It is true if the game meets all of it."""

    targets: tuple[TargetCheck, ...]
    broken_rules: tuple[BrokenRule, ...]

    @property
    def passed(self) -> bool:
        """Whether every target is met and no rule is broken."""
        return all(check.passed for check in self.targets) and not self.broken_rules

    @property
    def missed(self) -> tuple[str, ...]:
        """The keys of the targets that are missed and of the rules that are broken."""
        targets = (check.target for check in self.targets if not check.passed)
        return tuple(dict.fromkeys([*targets, *(broken.rule for broken in self.broken_rules)]))

    def __bool__(self) -> bool:
        return self.passed


def check_result(result: AnyFigures, brief: Brief) -> BriefCheck:
    targets = tuple(check_target(result, target) for target in brief.targets)
    return BriefCheck(targets, tuple(broken_rules(result.game, brief)))


def check_target(result: AnyFigures, target: Target) -> TargetCheck:
    value = figure_of(result, target.kind, target.name)
    low, high = allowed(target)
    held = value
    if isinstance(value, float):  # A root that is rounded, so its square decides.
        held, low, high = (result.capped or result).variance, low**2, high**2
    least, most = (held.low, held.high) if isinstance(held, Bounded | Estimate) else (held, held)
    return TargetCheck(target.key, target.low, target.high, value, low <= least and most <= high)


def allowed(target: Target) -> tuple[Exact, Exact]:
    """The range for the value that `figure_of` gives."""
    if target.kind in ODDS:
        return 1 / Fraction(target.high), 1 / Fraction(target.low)
    return target.low, target.high


def figure_of(result: AnyFigures, kind: TargetKind, name: str = "", capped: bool = True) -> Value:
    """Unless `capped`, the RTP and the standard deviation are those before `max_win`."""
    match kind:
        case "rtp" | "standard_deviation":
            paid = (result.capped if capped else None) or result
            if kind == "rtp":
                return paid.rtp
            variance = paid.variance
            return root(variance) if isinstance(variance, Bounded) else paid.standard_deviation
        case "hit_rate":
            return result.hit_rate
        case "rtp_by_mode":
            if isinstance(result, Figures):
                return result.rtp_by_mode[name]
            return next(mode.rtp for mode in result.modes if mode.name == name)
        case "feature_odds":
            return _feature_chance(result, name)
        case "win_odds":
            return _win_chance(result, Fraction(name))


def awards_named(rules: Rules, name: str) -> set[Award]:
    """A mode's name also stands for the draws of spins in it."""
    draws = (Award("draw", key) for key, draw in rules.draws.items() if name in (key, draw.mode))
    return {Award("spins", name), Award("bonus", name), *draws}


def _feature_chance(result: AnyFigures, name: str) -> Value:
    rules = result.game._rules
    awards = awards_named(rules, name)
    if isinstance(result, Figures):
        paid = result._solved.solution.paid
        return chance_on(paid, lambda edge: int(any(c.award in awards for c in edge.children)))
    rounds = [row.rounds for row in result.features if (row.kind, row.name) in awards]
    # The counts of one scatter exclude each other, so their rounds add up.
    if len(rounds) > 1 and any(
        len(spin.scatters) > 1 or spin.events for _, spin in rules.modes[BASE].variants
    ):
        raise InputError(
            f"feature_odds.{name}: a simulation counts each draw of these spins apart; name one"
        )
    return estimate_chance(sum(rounds), result.rounds, result.confidence)


def _win_chance(result: AnyFigures, bets: Fraction) -> Value:
    if isinstance(result, Figures):
        capped = result.capped
        credits = capped.round_credits if capped else result.round_credits_up_to(bets)
        return credits.at_least(bets * result.game.bet)
    if bets not in BAND_EDGES:
        edges = ", ".join(map(str, BAND_EDGES))
        raise InputError(f"win_odds.{bets}: a simulation tells the odds only of {edges} bets")
    rounds = sum(band.rounds for band in result.win_bands() if band.low >= bets)
    return estimate_chance(rounds, result.rounds, result.confidence)
