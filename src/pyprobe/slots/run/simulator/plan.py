"""A game made ready for simulation, in the terms that both simulators share."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pyprobe.backends.round_tables import MAX_ROUND_SPINS
from pyprobe.errors import LimitError
from pyprobe.exact import common_unit, shown
from pyprobe.slots.model.rules import BASE, Rules
from pyprobe.slots.round.lowering import Place, label_of, spins_of
from pyprobe.slots.round.outcomes import refuse_endless
from pyprobe.slots.run.kernels import require_order
from pyprobe.slots.run.simulator.cycles import Cycles
from pyprobe.slots.run.simulator.screen_tables import GameScreens


class Plan(NamedTuple):
    rules: Rules
    """With its modes, draw options and bonus prizes in the order of the random draws."""
    screens: GameScreens
    cycles: Cycles | None = None
    """Only a game with top-level counters has them, once they are found."""

    @property
    def factor_unit(self) -> Fraction:
        """The amount of which 1 and the drawn multipliers are whole multiples."""
        draws = self.rules.draws.values()
        return Fraction(common_unit([1, *(o.multiplier for draw in draws for o in draw.options)]))

    def unit(self, event_units: Mapping[Place, Fraction] | None = None) -> Fraction:
        """The credits of which every win is a whole multiple, if events pay in these units."""
        rules, units = self.rules, event_units or {}
        prizes = (prize for bonus in rules.bonuses.values() for prize in bonus.prizes)
        bonus_unit = common_unit(prize.credits for prize in prizes)
        amounts = list(rules.jackpots.values())
        for place, spin in spins_of(rules):
            own = units.get(place, self.screens[place].encoded.unit)
            amounts += [spin.multiplier * own, spin.multiplier * bonus_unit]
        if self.cycles is not None and rules.cap is not None:
            amounts.append(rules.cap)
        return (common_unit(amounts) or 1) * self.factor_unit


def make_plan(rules: Rules, shows_all: bool = False) -> Plan:
    """Checks every limit that is known before the first round."""
    rules = _in_drawing_order(rules)
    for place, spin in spins_of(rules):
        require_order(spin, label_of(rules, place))
    screens = GameScreens(rules, shows_all)
    refuse_endless(rules)
    return Plan(rules, screens)


def too_many_credits(unit: Fraction) -> LimitError:
    return LimitError(
        f"a round won more than the limit of 2^63 − 1 times {shown(unit)} credits, the unit "
        "in which all of its wins are whole numbers; lower the largest pays or multipliers, or "
        "write long decimals with fewer digits"
    )


def too_many_spins(mode: str) -> LimitError:
    return LimitError(
        f"modes.{mode}: a round was awarded more than the limit of {MAX_ROUND_SPINS:,} free spins, "
        "so their mean number may not be finite. Award fewer spins, or set max_spins or "
        "retrigger = false"
    )


def _in_drawing_order(rules: Rules) -> Rules:
    """The game's hash ignores these orders, so the random draws must not depend on them."""
    return replace(
        rules,
        modes={
            name: rules.modes[name] for name in sorted(rules.modes, key=lambda n: (n != BASE, n))
        },
        draws={
            name: replace(draw, options=tuple(sorted(draw.options)))
            for name, draw in rules.draws.items()
        },
        bonuses={
            name: replace(bonus, prizes=tuple(sorted(bonus.prizes)))
            for name, bonus in rules.bonuses.items()
        },
    )
