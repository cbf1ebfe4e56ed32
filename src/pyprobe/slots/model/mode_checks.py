"""The checks that look at a mode's variants together, and at how modes lead to one another."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pyprobe.errors import InputError
from pyprobe.slots.model.mechanics import Effect, keys_with
from pyprobe.slots.model.rules import BASE, Draw, Hold, Mode, Spin
from pyprobe.slots.model.spin_keys import ReadSpin


class Start(NamedTuple):
    """A spin of one mode can start a feature of another."""

    source: str
    target: str
    read: ReadSpin
    place: str


def check_mode(name: str, mode: Mode, spins: list[ReadSpin]) -> None:
    for fault in _lasting_faults(name, spins):
        raise InputError(fault)
    if mode.hold:
        for fault in _hold_faults(mode.hold, spins):
            raise InputError(f"modes.{name}.hold {fault}")


def starts_of(name: str, spins: list[ReadSpin], draws: Mapping[str, Draw]) -> Iterator[Start]:
    for read in spins:
        for award, place in read.awards.items():
            target = draws[award.name].mode if award.kind == "draw" else award.name
            if award.kind in ("spins", "draw") and target != name:
                yield Start(name, target, read, place)


def check_starts(modes: Mapping[str, Mode], starts: list[Start]) -> None:
    for start in starts:
        target = modes[start.target]
        if target.hold and target.hold.from_trigger:
            _check_trigger(start, target.hold, target)
    leads: dict[str, set[str]] = {name: set() for name in modes}
    for start in starts:
        leads[start.source].add(start.target)
    for middle in modes:
        for reached in leads.values():
            if middle in reached:
                reached |= leads[middle]
    for source, target_name, read, place in starts:
        if source not in leads[target_name]:
            continue
        circle = f"awards spins in {target_name!r}, which can lead back to {source!r}"
        if modes[source].has_state:
            raise InputError(
                f"modes.{source} has state (hold, max_spins, set, left, played or lasting cell "
                f"multipliers), so it cannot start itself anew; but {place} {circle}"
            )
        for event in read.spin.events:
            if event.start and event.mode == target_name:
                raise InputError(
                    f"in modes.{source}: the event {event.name!r} has 'start', "
                    f"and cannot lie on a circle of modes; but it {circle}"
                )


def _lasting_faults(name: str, spins: list[ReadSpin]) -> Iterator[str]:
    for read in spins:
        for key in keys_with(read.spin, Effect.LASTS):
            place = read.place(key)
            if name == BASE:
                yield f'{place}.lasts is "feature", but the paid spin is none; give it in a mode'
            if len({(getattr(other.spin, key), _shape(other.spin)) for other in spins}) > 1:
                yield (
                    f"{place} lasts for the feature, so the variants of modes.{name} "
                    "can change neither it nor the shape of the screen"
                )
            return


def _hold_faults(hold: Hold, spins: list[ReadSpin]) -> Iterator[str]:
    first = spins[0].spin
    for read in spins:
        spin = read.spin
        if spin.heights is None:
            yield f"needs fixed heights, but {read.place('rows')} draws them"
        elif hold.move and len(set(spin.heights)) > 1:
            yield f"has 'move', which needs reels of one height, but {read.place('rows')} differ"
        for key in ["cascade"] * bool(spin.cascade) + keys_with(spin, Effect.ADDS_CELLS):
            yield f"does not go with {read.place(key)}; write {key} = false in the mode"
        if spin.heights != first.heights:
            yield "needs the same reels and rows in every variant"
        if list(spin.wilds.items()) != list(first.wilds.items()):
            yield "needs the same wilds in every variant"
        if groups := hold.symbols & spin.groups.keys():
            yield f"names the group {min(groups)!r}, but takes only symbols"
        if symbol := _unrevealed(hold, spin, [other.spin for other in spins]):
            yield f"keeps {symbol!r} as it landed, so every variant needs reveals.{symbol}"


def _check_trigger(start: Start, hold: Hold, mode: Mode) -> None:
    trigger, spins = start.read.spin, [spin for _, spin in mode.variants]
    place = f"modes.{start.target}.hold"
    if _shape(trigger) != _shape(spins[0]):
        raise InputError(
            f"{place} has 'from_trigger', so the spin that starts it needs the same fixed heights "
            f"and no top reel; but {start.place} starts it from another shape of screen"
        )
    if symbol := _unrevealed(hold, trigger, spins):
        raise InputError(
            f"{place} keeps the trigger's {symbol!r} as it landed, "
            f"so the mode needs reveals.{symbol}"
        )


def _shape(spin: Spin) -> object:
    return spin.heights, tuple(len(spin.strips_over(at)) for at in range(len(spin.reels)))


def _unrevealed(hold: Hold, source: Spin, spins: list[Spin]) -> str | None:
    """A symbol that is held as it landed on `source`, and that one of `spins` cannot reveal."""
    for symbol, reveal in source.reveals.items():
        as_landed = symbol in hold.symbols and not hold.symbols.issuperset(dict(reveal.into))
        if as_landed and any(symbol not in spin.reveals for spin in spins):
            return symbol
    return None
