"""Rounds played by the C++ core."""

from collections.abc import Callable
from functools import cache
from typing import NoReturn, TypeVar

from pyprobe.backends.round_tables import FAULTS, RawFault, RawSums, RoundTables
from pyprobe.backends.selector import vector_level
from pyprobe.progress import Progress, never_falling
from pyprobe.slots import reference
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.run.kernels import too_many_spin_credits
from pyprobe.slots.run.simulator.cycles import PILOT_BLOCK, Values, no_return
from pyprobe.slots.run.simulator.plan import Plan, too_many_credits, too_many_spins
from pyprobe.slots.run.simulator.programs import Scales
from pyprobe.slots.run.simulator.round_coder import RoundCoder, first_scales
from pyprobe.slots.run.simulator.totals import Totals, from_sections, stretch_marks

T = TypeVar("T")


def play_rounds(
    plan: Plan, seed: int, rounds: range, threads: int, progress: Progress | None
) -> Totals:
    from pyprobe.backends import _core

    starts, marks = stretch_marks(rounds)
    show = never_falling(progress)
    coder, raw = run_in_fine_units(
        plan, lambda tables: _core.simulate(tables, seed, marks, threads, vector_level(), show)
    )
    sections = [coder.totals(RawSums(*sums), starts) for sums in raw]
    if plan.cycles is None:
        return sections[0]
    return from_sections({number: one for number, one in enumerate(sections) if one.rounds})


def trace_counters(plan: Plan, seed: int, rounds: range) -> list[Values]:
    """The top-level counters after these rounds of the pilot."""
    from pyprobe.backends import _core

    span = PILOT_BLOCK, rounds.start, rounds.stop
    coder, trail = run_in_fine_units(
        plan, lambda tables: _core.trace_counters(tables, seed, *span, vector_level())
    )
    return list(map(cache(coder.counters), map(tuple, trail)))


def run_in_fine_units(
    plan: Plan, play: Callable[[RoundTables], tuple[T, RawFault | None]]
) -> tuple[RoundCoder, T]:
    """Play, and start again with finer units for as long as a formula's result is too fine."""
    scales = first_scales(plan)
    while True:
        coder = RoundCoder(plan, scales)
        result, raw = play(coder.tables)
        if raw is None:
            return coder, result
        scales = scales_after(plan, coder, RawFault(*raw))


def scales_after(plan: Plan, coder: RoundCoder, fault: RawFault) -> Scales:
    """The finer scales that mend a fault. Any other fault is raised."""
    if FAULTS[fault.kind] != "formula":
        _raise(plan, coder, fault)
    program = list(coder.programs.values())[fault.place]
    return program.finer_scales(fault.detail, fault.registers)


def _raise(plan: Plan, coder: RoundCoder, fault: RawFault) -> NoReturn:
    if FAULTS[fault.kind] == "spin":
        spin, encoded, *_ = plan.screens.listed[fault.place]
        stops, heights = zip(*fault.stops, strict=True)
        drawn = len(spin.reels) if spin.independent else 0
        chooser = reference.Seeded(plan.rules, 0)
        chooser.use_key(spin, fault.detail)
        # This raises the error of a cascade that does not end.
        reference.screens_from(
            spin, reference.Stops((None,) * drawn + stops[drawn:], heights), chooser
        )
        raise too_many_spin_credits(encoded)
    if FAULTS[fault.kind] == "spins":
        raise too_many_spins(list(plan.rules.modes)[fault.place])
    if FAULTS[fault.kind] == "no return" and plan.cycles is not None:
        raise no_return(plan.rules.modes[BASE].counters, plan.cycles)
    raise too_many_credits(coder.unit)
