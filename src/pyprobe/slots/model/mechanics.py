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
Named = Iterable[tuple[str, Iterable[str]]]
"""Places in the file that take symbols and no groups, with what they name."""


class Effect(Flag):
    NONE = 0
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
    """The key of the spin that gives it."""
    words: str
    """What a method "cannot count"."""
    effects: Effect
    methods: Collection[MethodName] = ()
    """Those that serve it."""
    only_if: Callable[[Spin], object] | None = None
    """Whether a spin that gives the key has it, or better the set of the symbols that do."""
    finish: Callable[[Any, str, int], Any] | None = None
    """The model's value, from the key's value and place and the number of reels."""
    faults: Callable[[Spin, Places], Iterable[str]] = lambda *_: ()
    named: Callable[[Spin, str], Named] = lambda *_: ()
    """From the spin and the key's place."""

    def found_in(self, spin: Spin) -> object:
        given = getattr(spin, self.key)
        return self.only_if(spin) if given and self.only_if else given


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


def _top_reel_faults(spin: Spin, place: Places) -> Iterator[str]:
    if spin.wins not in ("ways", "anywhere"):
        yield (
            f'{place("top_reel")} needs wins = "ways" or "anywhere", but wins is {spin.wins!r}; '
            "top_reel = false turns off an inherited one"
        )
    if len(spin.reels) == limits.REELS or any(reel.tallest == limits.ROWS for reel in spin.reels):
        raise LimitError(
            f"{place('top_reel')} counts as a reel and as a row, which is past the limit of "
            f"{limits.REELS} reels and {limits.ROWS} rows"
        )


def _grid_faults(spin: Spin, place: Places) -> Iterator[str]:
    if spin.heights is None:
        yield f"{place('cell_multipliers')} needs fixed heights, but {place('rows')} draws them"


def _spread_faults(spin: Spin, place: Places) -> Iterator[str]:
    for name, wild in spin.wilds.items():
        if wild.expands and wild.spreads:
            yield f"{place('wilds')}.{name} has both 'expands' and 'spreads'; give one of them"


def _not_for_faults(spin: Spin, place: Places) -> Iterator[str]:
    for name, wild in spin.wilds.items():
        where = f"{place('wilds')}.{name}.not_for"
        if name in wild.not_for:
            yield f"{where} names the wild itself"
        if others := wild.not_for - spin.wilds.keys():
            yield f"{where} names {min(others)!r}, which is no wild; 'except' bars other symbols"


def _boost_faults(spin: Spin, place: Places) -> Iterator[str]:
    for name in filter(spin.boosts.__contains__, spin.wilds):
        yield f"{place('boosts')}.{name} is a wild; give the wild a 'multiplier' instead"


def _alias_faults(spin: Spin, place: Places) -> Iterator[str]:
    for name, alias in spin.counts_as.items():
        where = f"{place('counts_as')}.{name}"
        if wilds := {name, alias.symbol} & spin.wilds.keys():
            yield f"{where}: neither symbol may be wild, but {min(wilds)!r} is"
        if name in spin.pays:
            yield f"{where} pays as {alias.symbol!r}, and cannot have {place('pays')}.{name}"
        if alias.symbol in spin.counts_as:
            yield f"{where}.symbol is {alias.symbol!r}, which is itself listed under counts_as"


def _wilds_with(part: Callable[[Wild], object]) -> Callable[[Spin], set[str]]:
    return lambda spin: {name for name, wild in spin.wilds.items() if part(wild)}


def _reveals_per(per: str) -> Callable[[Spin], bool]:
    return lambda spin: any(len(r.into) > 1 and r.per == per for r in spin.reveals.values())


_READER: tuple[MethodName, ...] = ("scan", "simulator")
"""The methods that read screens with `src/cpp/slots/screen`."""
_KERNELS: tuple[MethodName, ...] = (*_READER, "merge", "cascade", "tumble", "cython")
_RULE_OF_WINS: tuple[MethodName, ...] = (*_READER, "merge", "tumble", "chain")
_DRAWN = Effect.CHANGES_COLUMNS | Effect.DRAWS_SYMBOLS
_spreading = _wilds_with(lambda wild: wild.spreads)

MECHANICS = (
    Mechanic(
        "cell_multipliers",
        "cell multipliers",
        Effect.READS_POSITIONS | Effect.CELL_FACTORS,
        _READER,
        faults=_grid_faults,
    ),
    Mechanic(
        "cell_multipliers",
        "cell multipliers that last for a feature",
        Effect.LASTS,
        _READER,
        lambda spin: spin.keeps_levels,
    ),
    Mechanic(
        "wilds",
        "drawn multipliers",
        Effect.CHANGES_COLUMNS,
        (*_KERNELS, "chain"),
        _wilds_with(lambda wild: len(wild.multipliers) > 1),
    ),
    Mechanic(
        "reveals",
        "reveals",
        _DRAWN,
        (*_KERNELS, "chain"),
        named=lambda spin, at: (
            (f"{at}.{name}", {name, *dict(reveal.into)}) for name, reveal in spin.reveals.items()
        ),
    ),
    Mechanic("reveals", "reveals per spin", Effect.TIES_REELS, _KERNELS, _reveals_per("spin")),
    Mechanic("reveals", "reveals per reel", Effect.TIES_CELLS, _KERNELS, _reveals_per("reel")),
    Mechanic("independent", "independent cells", _DRAWN, (*_KERNELS, "chain")),
    Mechanic(
        "drops",
        "drops",
        _DRAWN | Effect.TIES_CELLS,
        _KERNELS,
        finish=_finish_drops,
        named=lambda spin, at: (
            (f"{at}[{index}]", {drop.symbol, *drop.spare}) for index, drop in enumerate(spin.drops)
        ),
    ),
    Mechanic(
        "drops",
        "drops over the whole screen",
        Effect.TIES_REELS,
        _KERNELS,
        lambda spin: any(drop.per == "screen" for drop in spin.drops),
    ),
    Mechanic(
        "wilds",
        "spreading wilds",
        Effect.CHANGES_COLUMNS | Effect.READS_POSITIONS,
        (*_KERNELS, "chain"),
        _spreading,
        faults=_spread_faults,
        named=lambda spin, at: (
            (f"{at}.{name}.spreads.spare", wild.spreads.spare)
            for name, wild in spin.wilds.items()
            if wild.spreads
        ),
    ),
    Mechanic(
        "cascade", "spreading wilds in a cascade", Effect.NONE, (*_READER, "chain"), _spreading
    ),
    Mechanic(
        "top_reel",
        "a top reel",
        Effect.CHANGES_COLUMNS | Effect.ADDS_CELLS | Effect.TIES_REELS,
        _KERNELS,
        finish=_finish_top_reel,
        faults=_top_reel_faults,
    ),
    Mechanic("top_reel", "a top reel in a cascade", Effect.NONE, _READER, lambda s: s.cascade),
    Mechanic(
        "line_rule",
        'a line_rule other than "best"',
        Effect.LINE_CHOICE,
        _RULE_OF_WINS,
        lambda spin: spin.line_rule != "best",
    ),
    Mechanic(
        "direction",
        'direction = "either"',
        Effect.NONE,
        _RULE_OF_WINS,
        lambda spin: spin.direction == "either",
    ),
    Mechanic(
        "boosts",
        "boosts",
        Effect.NONE,
        _RULE_OF_WINS,
        faults=_boost_faults,
        named=lambda spin, at: [(at, spin.boosts)],
    ),
    Mechanic(
        "boosts",
        "drawn multipliers",
        Effect.CHANGES_COLUMNS,
        _RULE_OF_WINS,
        lambda spin: any(len(draw) > 1 for draw in spin.boosts.values()),
    ),
    Mechanic(
        "counts_as",
        "cells that count as several",
        Effect.ALIASES,
        _RULE_OF_WINS,
        faults=_alias_faults,
        named=lambda spin, at: ((f"{at}.{name}", spin.names_of(name)) for name in spin.counts_as),
    ),
    Mechanic(
        "wilds",
        "wilds that cannot stand for other wilds",
        Effect.NONE,
        _RULE_OF_WINS,
        _wilds_with(lambda wild: wild.not_for),
        faults=_not_for_faults,
    ),
)


def mechanics_of(spin: Spin) -> list[Mechanic]:
    return [mechanic for mechanic in MECHANICS if mechanic.found_in(spin)]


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
    found = (mechanic.found_in(spin) for mechanic in MECHANICS)
    return set[str]().union(*(each for each in found if isinstance(each, set | dict)))
