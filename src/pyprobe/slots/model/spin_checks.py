"""The checks that look at several keys of one spin together."""

from pyprobe.errors import InputError
from pyprobe.slots.model import limits, values
from pyprobe.slots.model.mechanics import Places, clashes, named_symbols
from pyprobe.slots.model.rules import Spin


def check_spin(spin: Spin, place: Places, on_strips: frozenset[str]) -> None:
    if spin.patterns and spin.direction != "left":
        raise InputError(
            f'{place("patterns")} needs direction = "left", '
            f"but {place('direction')} is {spin.direction!r}"
        )
    for clash in clashes(spin, place):
        raise InputError(clash)
    named = dict(named_symbols(spin, place))
    symbols = set[str | None](spin.wilds).union(
        on_strips, *(scatter.symbols for scatter in spin.scatters.values())
    )
    for name, members in spin.groups.items():
        where = f"{place('groups')}.{name}"
        if name in members:
            raise InputError(f"{where} is named like one of its own symbols; rename it")
        if inner := members & spin.groups.keys():
            raise InputError(f"{where} holds the group {min(inner)!r}; groups do not nest")
        if name in symbols:
            raise InputError(f"{where} is named like a symbol; rename the group")
        if wilds := members & spin.wilds.keys():
            raise InputError(f"{where} holds the wild {min(wilds)!r}; a group holds no wilds")
        for user, names in named.items():
            if name in names:
                raise InputError(f"{user} names the group {name!r}, but takes only symbols")
    symbols.update(spin.pays, *spin.groups.values(), *named.values())
    symbols.update(*(order.match for order in spin.patterns))
    count = len(symbols - {None, *spin.groups})
    values.at_most(count, limits.SYMBOLS, "the game", "symbols")
    count += spin.further_multipliers
    values.at_most(count, limits.SYMBOLS, "the game", "symbols, with each drawn multiplier as one")
