"""A studio's own limits on a game's RTP and odds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyprobe.errors import InputError
from pyprobe.exact import Exact, exact_text, shown, to_exact, without_percent
from pyprobe.slots.round.ranges import ends
from pyprobe.stats.base import Number
from pyprobe.stats.uncertain import Bounded, Estimate

if TYPE_CHECKING:
    from pyprobe.slots.figures.chances import AwardChance
    from pyprobe.slots.figures.odds import AwardOdds

_LARGEST_BARE_RTP = 2


class LimitCheck(NamedTuple):
    limit: Literal["min_rtp", "max_rtp", "max_odds"]
    setting: Exact
    subject: str
    """The bet or the award that was held to it."""
    value: Fraction | Bounded | Estimate
    """Its RTP, or the chance that a round wins it at least once."""
    passed: bool


@dataclass(frozen=True)
class Verdict:
    """The outcome of `check_limits`. It is true if every check passed."""

    checks: tuple[LimitCheck, ...]

    @property
    def passed(self) -> bool:
        """Whether every check passed."""
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed


class Limits(NamedTuple):
    min_rtp: Exact | None
    max_rtp: Exact | None
    max_odds: Exact | None


def to_limits(min_rtp: Number | None, max_rtp: Number | None, max_odds: Number | None) -> Limits:
    lowest, highest = _to_rtp(min_rtp, "min_rtp"), _to_rtp(max_rtp, "max_rtp")
    if lowest is not None and highest is not None and lowest > highest:
        raise InputError(f"min_rtp, {shown(min_rtp)}, is above max_rtp, {shown(max_rtp)}")
    odds = None if max_odds is None else to_exact(max_odds, "max_odds")
    if odds is not None and odds < 1:
        raise InputError(f"max_odds is the N of '1 in N', at least 1, not {shown(max_odds)}")
    return Limits(lowest, highest, odds)


def rtp_checks(
    limits: Limits, rtps: Mapping[str, Fraction | Bounded | Estimate]
) -> Iterator[LimitCheck]:
    """A bounded or estimated RTP passes only if all of its range does."""
    for subject, rtp in rtps.items():
        low, high = ends(rtp)
        if limits.min_rtp is not None:
            yield LimitCheck("min_rtp", limits.min_rtp, subject, rtp, low >= limits.min_rtp)
        if limits.max_rtp is not None:
            yield LimitCheck("max_rtp", limits.max_rtp, subject, rtp, high <= limits.max_rtp)


def odds_checks(max_odds: Exact, awards: Sequence[AwardChance]) -> Iterator[LimitCheck]:
    """The rarest award, and every other that is too rare, or may be."""
    for place, award in enumerate(sorted(awards, key=lambda row: float(row.round_probability))):
        chance = award.round_probability
        passed = ends(chance)[0] * max_odds >= 1
        if place == 0 or not passed:
            yield LimitCheck("max_odds", max_odds, award_label(award), chance, passed)


def award_label(award: AwardOdds | AwardChance) -> str:
    if award.credits is None:
        return f"{'mode' if award.kind == 'spins' else award.kind} {award.name}"
    match award.kind:
        case "bonus":
            return f"{exact_text(award.credits)} credits in bonus {award.name}"
        case "jackpot":
            return f"jackpot {award.name}"
    count = "" if award.length is None else f"{award.length} × "
    return count + award.name + (" (scatter)" if award.kind == "scatter" else "")


def _to_rtp(value: Number | None, name: str) -> Exact | None:
    if value is None:
        return None
    digits, unit = without_percent(value)
    rtp = to_exact(digits, name) if unit == 1 else to_exact(digits, name) * unit
    # An upper limit of 98, meant as 98%, would let every game pass.
    if unit == 1 and rtp > _LARGEST_BARE_RTP:
        raise InputError(f"{name} is {shown(value)}; write an RTP as 0.96 or as 96%")
    if rtp < 0:
        raise InputError(f"{name} must be at least 0, not {shown(value)}")
    return rtp
