"""Which method can serve which spin, and the reason where one declines.

A new mechanic gets a trait here, and a place in the row of each method that has not learnt it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from pyprobe.slots.model.rules import Spin
from pyprobe.slots.spin.faces import names_only_wilds
from pyprobe.slots.spin.request import PLAIN, Request
from pyprobe.slots.spin.tallies import reads_value

MethodName = Literal["merge", "cascade", "tumble", "scan", "cython", "chain", "means", "workbook"]
"""The C++ core's four exact methods, the Cython scan, `run.independent`, the means, and a workbook.

The chain alone serves a cascade of independent cells, and the reference serves every other spin.
"""


class Trait(NamedTuple):
    words: str
    """What a method "cannot count"."""
    holds: Callable[[Spin, Request], object]


def draws_multipliers(spin: Spin) -> bool:
    draws = (*(wild.multipliers for wild in spin.wilds.values()), *spin.boosts.values())
    return any(len(draw) > 1 for draw in draws)


def spreads(spin: Spin) -> bool:
    return any(wild.spreads for wild in spin.wilds.values())


def _lines_award_spins(spin: Spin) -> bool:
    prizes = [prize for table in spin.pays.values() for prize in table]
    prizes += [pattern.prize for pattern in spin.patterns]
    return any(award.kind == "spins" for prize in prizes for award, _ in prize.awards)


def is_independent_cascade(spin: Spin) -> bool:
    """Whether it is a cascade that can go on for any number of screens."""
    return spin.independent and spin.cascade is not None


def falling_cells_draw(spin: Spin, request: Request) -> bool:
    """Whether a cascade's refills do not follow from its stops and the draws made at its start."""
    own_draw = {"cell", "reel"} if spin.top_reel else {"cell"}
    return spin.cascade is not None and (
        spin.independent
        or draws_multipliers(spin)
        or any(len(each.into) > 1 and each.per in own_draw for each in spin.reveals.values())
        or any(
            len(draw) > 1 and reads_value(spin, request, symbol, landed)
            for symbol, draw in spin.values.items()
            for landed in (symbol, *spin.reveals)
        )
    )


CLUSTERS = Trait('wins = "clusters"', lambda spin, _: spin.wins == "clusters")
ANYWHERE = Trait('wins = "anywhere"', lambda spin, _: spin.wins == "anywhere")
NOT_ANYWHERE = Trait("wins that do not pay anywhere", lambda spin, _: spin.wins != "anywhere")
CASCADES = Trait("cascades", lambda spin, _: spin.cascade)
NO_CASCADES = Trait("a spin without cascades", lambda spin, _: not spin.cascade)
FALLING_INDEPENDENT = Trait(
    "a cascade of independent cells", lambda spin, _: is_independent_cascade(spin)
)
SLIDING_DRAWS = Trait(
    "a cascade with a top reel and cells that draw",
    lambda spin, request: spin.top_reel and falling_cells_draw(spin, request),
)
FALLING_SPREADS = Trait(
    "spreading wilds in a cascade", lambda spin, _: spin.cascade and spreads(spin)
)
FALLING_TOP = Trait("a top reel in a cascade", lambda spin, _: spin.cascade and spin.top_reel)
CELL_MULTIPLIERS = Trait("cell multipliers", lambda spin, _: spin.cell_multipliers)
LASTING_LEVELS = Trait(
    "cell multipliers that last for a feature", lambda _, request: request.levels is not None
)
BY_SCREEN = Trait("a cascade with screen events", lambda _, request: request.by_screen)
LINE_RULES = Trait(
    'a line_rule other than "best"',
    lambda spin, _: spin.wins == "lines" and spin.line_rule != "best",
)
EITHER = Trait('direction = "either"', lambda spin, _: spin.direction == "either")
BOOSTS = Trait("boosts", lambda spin, _: spin.boosts)
COUNTS_AS = Trait("cells that count as several", lambda spin, _: spin.counts_as)
NOT_FOR = Trait(
    "wilds that cannot stand for other wilds",
    lambda spin, _: any(wild.not_for for wild in spin.wilds.values()),
)
DRAWN_MULTIPLIERS = Trait("drawn multipliers", lambda spin, _: draws_multipliers(spin))
REVEALS = Trait("reveals", lambda spin, _: spin.reveals)
INDEPENDENT = Trait("independent cells", lambda spin, _: spin.independent)
DROPS = Trait("drops", lambda spin, _: spin.drops)
SPREADS = Trait("spreading wilds", lambda spin, _: spreads(spin))
TOP_REEL = Trait("a top reel", lambda spin, _: spin.top_reel)
HELD_CELLS = Trait("held cells", lambda _, request: request.held)
PATTERNS_OF_WILDS = Trait(
    "a pattern of wilds alone",
    lambda spin, _: any(names_only_wilds(spin, pattern) for pattern in spin.patterns),
)
EVENTS = Trait("events", lambda spin, _: spin.events)
CONDITIONS = Trait("variants that depend on `when`", lambda spin, _: spin.when)
SPINS_ON_LINES = Trait("free spins that a line awards", lambda spin, _: _lines_award_spins(spin))
SHARED_REVEALS = Trait(
    "reveals per spin or per reel",
    lambda spin, _: any(len(r.into) > 1 and r.per != "cell" for r in spin.reveals.values()),
)
SCREEN_EVENTS = Trait('events with on = "screen"', BY_SCREEN.holds)
CASCADE_NUMBER = Trait("a formula that reads `cascades`", lambda _, request: request.cascades)
KEPT_CELLS = Trait("cells that a feature holds (`from_trigger`)", lambda _, request: request.keep)

_NEVER_NATIVE = (FALLING_INDEPENDENT, SLIDING_DRAWS, LASTING_LEVELS)
_CHANGES_IN_A_CASCADE = (FALLING_SPREADS, FALLING_TOP, CELL_MULTIPLIERS)
_FURTHER_WIN_RULES = (LINE_RULES, EITHER, BOOSTS, COUNTS_AS, NOT_FOR)
_NOT_BY_STOPS = (DRAWN_MULTIPLIERS, REVEALS, INDEPENDENT, DROPS, SPREADS, TOP_REEL, HELD_CELLS)
_NOT_BY_REEL = (CASCADES, CLUSTERS, CELL_MULTIPLIERS)

_DECLINES: dict[MethodName, tuple[Trait, ...]] = {
    "merge": (*_NOT_BY_REEL, LASTING_LEVELS),
    "cascade": (
        *(NO_CASCADES, CLUSTERS, ANYWHERE, PATTERNS_OF_WILDS),
        *(*_NEVER_NATIVE, *_CHANGES_IN_A_CASCADE, *_FURTHER_WIN_RULES),
    ),
    "tumble": (
        NO_CASCADES,
        CLUSTERS,
        NOT_ANYWHERE,
        BY_SCREEN,
        *_NEVER_NATIVE,
        *_CHANGES_IN_A_CASCADE,
    ),
    "scan": _NEVER_NATIVE,
    "cython": (*_NEVER_NATIVE, *_CHANGES_IN_A_CASCADE, *_FURTHER_WIN_RULES),
    "chain": (
        *(SHARED_REVEALS, DROPS, TOP_REEL, CELL_MULTIPLIERS),
        *(SCREEN_EVENTS, CASCADE_NUMBER, KEPT_CELLS),
    ),
    "means": (*_NOT_BY_REEL, *_NOT_BY_STOPS, *_FURTHER_WIN_RULES),
    "workbook": (
        *(*_NOT_BY_REEL, ANYWHERE, *_NOT_BY_STOPS, *_FURTHER_WIN_RULES),
        *(EVENTS, CONDITIONS, SPINS_ON_LINES),
    ),
}


def why_not(method: MethodName, spin: Spin, request: Request = PLAIN) -> str | None:
    """What the method cannot count in this spin, or None if it serves it."""
    for words, holds in _DECLINES[method]:
        if holds(spin, request):
            return words
    return None


def keeps_steps(spin: Spin, request: Request = PLAIN) -> bool:
    """Whether counting must say who paid, since the means cannot."""
    return why_not("means", spin, request) is not None


def shortcut_for(spin: Spin) -> MethodName:
    """Of the methods that are quicker than a scan, the one that is meant for such a spin."""
    if spin.cascade is None:
        return "merge"
    return "tumble" if spin.wins == "anywhere" else "cascade"


def stops_decide(spin: Spin, request: Request) -> bool:
    """Whether each column is a window on its strip, and nothing more need be known of it."""
    reads_values = request.keep_values or any("total" in each.kind for each in request.readings)
    return not (reads_values or any(holds(spin, request) for _, holds in _NOT_BY_STOPS))
