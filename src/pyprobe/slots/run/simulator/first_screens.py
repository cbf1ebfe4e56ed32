"""Taking the first screens of cascades out of the samples, where their mean win is known exactly.

They make most of the variance of a spin's win, and only the later screens need to be sampled.
"""

from dataclasses import replace
from fractions import Fraction

from pyprobe.errors import LimitError
from pyprobe.slots.model.rules import Mode, Rules, Spin
from pyprobe.slots.round.lowering import variant_chances
from pyprobe.slots.run.simulator.plan import Plan
from pyprobe.slots.spin.means import spin_means
from pyprobe.slots.spin.methods import why_not


def plays_by_spin(mode: Mode) -> bool:
    """Whether the mode's spins are independent, so that each can be sampled by itself."""
    return not (mode.has_state or mode.counters)


def without_first_screens(rules: Rules) -> tuple[Rules, dict[str, Fraction]]:
    """Rules in which those screens pay nothing, and the bets that a spin of each mode so loses."""
    modes, lost = dict(rules.modes), dict.fromkeys(rules.modes, Fraction(0))
    for name, mode in rules.modes.items():
        if not plays_by_spin(mode) or any(spin.when for _, spin in mode.variants):
            continue
        variants = []
        for variant, chance in zip(mode.variants, variant_chances(mode), strict=True):
            spin, credits = _split(variant.spin)
            variants.append(variant._replace(spin=spin))
            lost[name] += chance * credits / rules.bet
        modes[name] = replace(mode, variants=tuple(variants))
    return replace(rules, modes=modes), lost


def first_screen_mean(plan: Plan, name: str) -> Fraction | None:
    """The credits before any event, where that is the same for each spin and the core keeps it."""
    if (mode := plan.rules.modes[name]).hold is not None:
        return None
    total = Fraction(0)
    for index, chance in enumerate(variant_chances(mode)):
        spin = mode.variants[index].spin
        is_kept = spin.cascade is None or plan.screens[name, index].tables.by_screen
        if spin.when or spin.keeps_levels or not is_kept or (mean := _first_mean(spin)) is None:
            return None
        total += chance * mean
    return total


def _first_mean(spin: Spin) -> Fraction | None:
    first, multiplier = replace(spin, cascade=None, events=()), spin.multiplier
    if why_not("means", first) is not None:
        return None
    if (cascade := spin.cascade) is not None:
        multiplier *= cascade.multipliers[0]
        if cascade.count_scatters == "last":
            first = replace(first, scatters={})
    try:
        return sum(spin_means(first).credits.values(), Fraction(0)) * multiplier
    except LimitError:
        return None


def _split(spin: Spin) -> tuple[Spin, Fraction]:
    # Events would read the lowered win.
    if (cascade := spin.cascade) is None or spin.events or (mean := _first_mean(spin)) is None:
        return spin, Fraction(0)
    later = replace(cascade, multipliers=(0, *(cascade.multipliers[1:] or cascade.multipliers)))
    return replace(spin, cascade=later), mean
