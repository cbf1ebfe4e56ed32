"""The mean and variance of a bonus game."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pyprobe.exact import Exact
from pyprobe.slots.model.rules import Bonus, BonusPrize
from pyprobe.slots.round.arithmetic import sum_of_products


class PrizeMoments(NamedTuple):
    mean: Fraction
    variance: Fraction


class Ending(NamedTuple):
    """One way for a bonus to go: so many plain prizes, and then a stop or not."""

    plain: int
    stopped: bool
    chance: Fraction


def scaled_bonus(bonus: Bonus, factor: Exact) -> Bonus:
    if factor == 1:
        return bonus
    prizes = tuple(prize._replace(credits=prize.credits * factor) for prize in bonus.prizes)
    return replace(bonus, prizes=prizes)


def split_prizes(bonus: Bonus) -> tuple[list[BonusPrize], list[BonusPrize]]:
    """The plain prizes and the stops."""
    prizes = [prize for prize in bonus.prizes if prize.weight]
    return [prize for prize in prizes if not prize.stops], [p for p in prizes if p.stops]


def endings(bonus: Bonus) -> list[Ending]:
    """Given its ending, a bonus's plain prizes are a fair sample of all the plain prizes."""
    plain, stops = (sum(prize.weight for prize in prizes) for prizes in split_prizes(bonus))
    if not stops:
        return [
            Ending(bonus.count if bonus.replace else min(bonus.count, plain), False, Fraction(1))
        ]
    found, going = [], Fraction(1)
    for picked in range(bonus.count):
        left = plain if bonus.replace else plain - picked
        found.append(Ending(picked, True, going * Fraction(stops, left + stops)))
        if not left:
            return found
        going *= Fraction(left, left + stops)
    return [*found, Ending(bonus.count, False, going)]


def bonus_moments(bonus: Bonus) -> PrizeMoments:
    plain_prizes, stop_prizes = split_prizes(bonus)
    plain, stop = _one_prize(plain_prizes), _one_prize(stop_prizes)
    copies = sum(prize.weight for prize in plain_prizes)
    firsts: list[tuple[Exact, ...]] = []
    seconds: list[tuple[Exact, ...]] = []
    for picked, stopped, chance in endings(bonus):
        finite = Fraction(copies - picked, copies - 1) if picked > 1 and not bonus.replace else 1
        firsts += (chance, picked, plain.mean), (chance, stopped, stop.mean)
        seconds += [
            (chance, picked, finite, plain.variance),
            (chance, picked * picked, plain.mean, plain.mean),
            (chance, stopped, stop.variance),
            (chance, stopped, stop.mean, stop.mean),
            (chance, stopped * 2 * picked, plain.mean, stop.mean),
        ]
    mean = sum_of_products(firsts)
    return PrizeMoments(mean, sum_of_products([*seconds, (-1, mean, mean)]))


def _one_prize(prizes: Sequence[BonusPrize]) -> PrizeMoments:
    total = sum(prize.weight for prize in prizes) or 1
    mean = Fraction(sum(prize.weight * prize.credits for prize in prizes), total)
    second = Fraction(sum(prize.weight * prize.credits**2 for prize in prizes), total)
    return PrizeMoments(mean, second - mean * mean)
