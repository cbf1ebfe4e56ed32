"""The table of the mechanics that a spin may have: what each does, and what it must go with.

Code that neither plays a mechanic nor lowers it asks `has` for an effect, and names no key. A
method serves only the mechanics that list it, so a new one starts out with the reference alone.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from enum import Flag, auto
from typing import Any, Literal, NamedTuple

from pyprobe.errors import InputError, LimitError
from pyprobe.slots.model import keys, limits, screen_keys
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import Drop, Reel, Spin, TopReel, Wild

MethodName = Literal[
    "merge", "cascade", "tumble", "scan", "simulator", "cython", "chain", "means", "workbook"
]
"""Those of the C++ core, the Cython scan, `run.independent`, `spin.means`, and a live workbook."""
Places = Callable[[str], str]
"""Where each key of the spin is written."""


class Effect(Flag):
    CHANGES_COLUMNS = auto()
    """A column is more than a window on its strip."""
    DRAWS_SYMBOLS = auto()
    """The stops do not tell which symbols show."""
    TIES_CELLS = auto()
    """Even independent cells of one reel depend on one another."""
    TIES_REELS = auto()
    """What lands on one reel depends on what lands on another."""
    ADDS_CELLS = auto()
    """A column has cells from another strip than its reel's."""
    READS_POSITIONS = auto()
    """It matters where a cell lies, even to wins that pay anywhere."""
    CELL_FACTORS = auto()
    """The positions in a win multiply it."""
    LASTS = auto()
    """A spin leaves something on the screen for the rest of its feature."""
    ALIASES = auto()
    """A cell counts as another symbol, or as several cells."""
    LINE_CHOICE = auto()
    """A line need not pay the candidate that is worth most."""


class Mechanic(NamedTuple):
    key: str
    """The key of the spin that gives it, with any value but its default."""
    words: str
    """What a method "cannot count"."""
    effects: Effect
    methods: Collection[MethodName] = ()
    """Those that serve it."""
    only_if: Callable[[Spin], object] | None = None
    """A further condition. For a rule of some symbols, it gives the set of those."""

    def found_in(self, spin: Spin) -> object:
        given = getattr(spin, self.key)
        if not given or given == keys.TABLE[self.key].default:
            return None
        return self.only_if(spin) if self.only_if else given


def _wilds_with(part: Callable[[Wild], object]) -> Callable[[Spin], set[str]]:
    return lambda spin: {name for name, wild in spin.wilds.items() if part(wild)}


def _reveals_per(per: str) -> Callable[[Spin], bool]:
    return lambda spin: any(len(r.into) > 1 and r.per == per for r in spin.reveals.values())


def _over_screen(spin: Spin) -> bool:
    return any(drop.per == "screen" for drop in spin.drops)


def _either_end(spin: Spin) -> bool:
    return spin.direction == "either"


_spreading = _wilds_with(lambda wild: wild.spreads)
_barring = _wilds_with(lambda wild: wild.not_for)
_drawing = _wilds_with(lambda wild: len(wild.multipliers) > 1)

_READER: tuple[MethodName, ...] = ("scan", "simulator")
"""The methods that read screens with `src/cpp/slots/screen`."""
_KERNELS: tuple[MethodName, ...] = (*_READER, "merge", "cascade", "tumble", "cython")
_COUNTS: tuple[MethodName, ...] = (*_KERNELS, "chain")
_WIN_RULES: tuple[MethodName, ...] = (*_READER, "merge", "tumble", "chain")
_RUN_RULES: tuple[MethodName, ...] = (*_WIN_RULES, "cascade")
_NONE, _COLUMNS = Effect(0), Effect.CHANGES_COLUMNS
_DRAWN = _COLUMNS | Effect.DRAWS_SYMBOLS
_GRID = Effect.READS_POSITIONS | Effect.CELL_FACTORS

MECHANICS = (
    Mechanic("cell_multipliers", "cell multipliers", _GRID, _READER),
    Mechanic("cell_multipliers", "lasting levels", Effect.LASTS, _READER, lambda s: s.keeps_levels),
    Mechanic("wilds", "drawn multipliers", _COLUMNS, _COUNTS, _drawing),
    Mechanic("reveals", "reveals", _DRAWN, _COUNTS),
    Mechanic("reveals", "reveals per spin", Effect.TIES_REELS, _KERNELS, _reveals_per("spin")),
    Mechanic("reveals", "reveals per reel", Effect.TIES_CELLS, _KERNELS, _reveals_per("reel")),
    Mechanic("independent", "independent cells", _DRAWN, _COUNTS),
    Mechanic("drops", "drops", _DRAWN | Effect.TIES_CELLS, _KERNELS),
    Mechanic("drops", "drops over the screen", Effect.TIES_REELS, _KERNELS, _over_screen),
    Mechanic("wilds", "spreading wilds", _COLUMNS | Effect.READS_POSITIONS, _COUNTS, _spreading),
    Mechanic("cascade", "spreading wilds in a cascade", _NONE, (*_READER, "chain"), _spreading),
    Mechanic("top_reel", "a top reel", _COLUMNS | Effect.ADDS_CELLS | Effect.TIES_REELS, _KERNELS),
    Mechanic("top_reel", "a top reel in a cascade", _NONE, _READER, lambda spin: spin.cascade),
    Mechanic("line_rule", 'a line_rule other than "best"', Effect.LINE_CHOICE, _RUN_RULES),
    Mechanic("direction", 'direction = "either"', _NONE, _RUN_RULES, _either_end),
    Mechanic("boosts", "boosts", _NONE, _WIN_RULES),
    Mechanic("boosts", "drawn multipliers", _COLUMNS, _WIN_RULES, lambda s: s.further_multipliers),
    Mechanic("counts_as", "cells that count as several", Effect.ALIASES, _WIN_RULES),
    Mechanic("wilds", "wilds that cannot stand for other wilds", _NONE, _RUN_RULES, _barring),
)


def mechanics_of(spin: Spin) -> list[Mechanic]:
    # Kept on the spin, as a cached property is: a cache by value would hash all of its strips.
    kept: dict[str, list[Mechanic]] = vars(spin)
    if "_mechanics" not in kept:
        kept["_mechanics"] = [mechanic for mechanic in MECHANICS if mechanic.found_in(spin)]
    return kept["_mechanics"]


def keys_with(spin: Spin, effects: Effect) -> list[str]:
    """The keys that give the spin any of these effects."""
    return [mechanic.key for mechanic in mechanics_of(spin) if mechanic.effects & effects]


def has(spin: Spin, effects: Effect) -> bool:
    return bool(keys_with(spin, effects))


def without(spin: Spin, effects: Effect) -> Spin:
    defaults = {key: keys.read({}, key) for key in keys_with(spin, effects)}
    return replace(spin, **defaults) if defaults else spin


def special_symbols(spin: Spin) -> set[str]:
    """Those to which a mechanic gives a rule of their own."""
    found = (mechanic.found_in(spin) for mechanic in mechanics_of(spin))
    return set[str]().union(*(each for each in found if isinstance(each, set | dict)))


def _finish_top_reel(given: Spec, place: str, reels: int) -> TopReel:
    strip, over = given["reel"], _on_screen(given["over"], f"{place}.over", reels)
    weights = strip.own_weights
    if given["weights"] is not None:
        weights = screen_keys.read_stop_weights(given["weights"], f"{place}.weights", strip)
    return TopReel(Reel(strip.symbols, weights, ((len(over), 1),), strip.counts is None), over)


def _finish_drops(listed: tuple[Spec, ...], place: str, reels: int) -> tuple[Drop, ...]:
    return tuple(
        replace(Drop(**given), reels=_on_screen(given["reels"], f"{place}[{index}].reels", reels))
        for index, given in enumerate(listed)
    )


def _on_screen(listed: tuple[int, ...] | None, place: str, reels: int) -> tuple[int, ...]:
    if listed and listed[-1] >= reels:
        raise InputError(f"{place} names reel {listed[-1] + 1}, but there are only {reels}")
    return listed or tuple(range(reels))


FINISHERS: dict[str, Callable[[Any, str, int], object]] = {
    "top_reel": _finish_top_reel,
    "drops": _finish_drops,
}
"""The model's value of a key, from its value as read, its place and the number of reels."""


def named_symbols(spin: Spin, place: Places) -> Iterator[tuple[str, Iterable[str]]]:
    """The keys that take symbols and no groups, with what they name."""
    for key in ("values", "boosts"):
        if table := getattr(spin, key):
            yield place(key), table
    for name, reveal in spin.reveals.items():
        yield f"{place('reveals')}.{name}", {name, *dict(reveal.into)}
    for name in spin.counts_as:
        yield f"{place('counts_as')}.{name}", spin.names_of(name)
    for index, drop in enumerate(spin.drops):
        yield f"{place('drops')}[{index}]", {drop.symbol, *drop.spare}
    for name, wild in spin.wilds.items():
        if wild.spreads:
            yield f"{place('wilds')}.{name}.spreads.spare", wild.spreads.spare


def clashes(spin: Spin, place: Places) -> Iterator[str]:
    """Why a mechanic does not go with the spin's other keys."""
    if spin.top_reel and spin.wins not in ("ways", "anywhere"):
        yield (
            f'{place("top_reel")} needs wins = "ways" or "anywhere", but wins is {spin.wins!r}; '
            "top_reel = false turns off an inherited one"
        )
    if spin.top_reel and (
        len(spin.reels) == limits.REELS or any(reel.tallest == limits.ROWS for reel in spin.reels)
    ):
        raise LimitError(
            f"{place('top_reel')} counts as a reel and as a row, which is past the limit of "
            f"{limits.REELS} reels and {limits.ROWS} rows"
        )
    if spin.cell_multipliers and spin.heights is None:
        yield f"{place('cell_multipliers')} needs fixed heights, but {place('rows')} draws them"
    for name, wild in spin.wilds.items():
        where = f"{place('wilds')}.{name}"
        if wild.expands and wild.spreads:
            yield f"{where} has both 'expands' and 'spreads'; give one of them"
        if name in wild.not_for:
            yield f"{where}.not_for names the wild itself"
        if other := min(wild.not_for - spin.wilds.keys(), default=""):
            yield f"{where}.not_for names {other!r}, which is no wild; 'except' bars other symbols"
        if name in spin.boosts:
            yield f"{place('boosts')}.{name} is a wild; give the wild a 'multiplier' instead"
    for name, alias in spin.counts_as.items():
        where = f"{place('counts_as')}.{name}"
        if wilds := {name, alias.symbol} & spin.wilds.keys():
            yield f"{where}: neither symbol may be wild, but {min(wilds)!r} is"
        if name in spin.pays:
            yield f"{where} pays as {alias.symbol!r}, and cannot have {place('pays')}.{name}"
        if alias.symbol in spin.counts_as:
            yield f"{where}.symbol is {alias.symbol!r}, which is itself listed under counts_as"
