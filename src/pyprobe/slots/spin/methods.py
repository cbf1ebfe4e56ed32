"""Which method can serve which spin, and the reason where one declines.

Each entry of `model.mechanics` lists the methods that serve it. The rows here hold the rest: kinds
of wins, cascades, events, and what a request asks. The chain alone serves a cascade of independent
cells, and the reference serves every other spin.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pyprobe.slots.model.mechanics import Effect, MethodName, has, mechanics_of
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.spin.faces import names_only_wilds
from pyprobe.slots.spin.request import PLAIN, Request
from pyprobe.slots.spin.tallies import reads_value


class Trait(NamedTuple):
    words: str
    """What a method "cannot count"."""
    holds: Callable[[Spin, Request], object]


def _lines_award_spins(spin: Spin) -> bool:
    prizes = [prize for table in spin.pays.values() for prize in table]
    prizes += [pattern.prize for pattern in spin.patterns]
    return any(award.kind == "spins" for prize in prizes for award, _ in prize.awards)


def is_independent_cascade(spin: Spin) -> bool:
    """Whether it is a cascade that can go on for any number of screens."""
    return spin.independent and spin.cascade is not None


def falling_cells_draw(spin: Spin, request: Request) -> bool:
    """Whether a cascade's refills do not follow from its stops and the draws made at its start."""
    own_draw = {"cell", "reel"} if spin.other_strips else {"cell"}
    return spin.cascade is not None and (
        spin.independent
        or spin.further_multipliers > 0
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
    lambda spin, request: spin.other_strips and falling_cells_draw(spin, request),
)
LASTING_LEVELS = Trait(
    "cell multipliers that last for a feature", lambda _, request: request.levels is not None
)
BY_SCREEN = Trait("a cascade with screen events", lambda _, request: request.by_screen)
HELD_CELLS = Trait("held cells", lambda _, request: request.held)
PATTERNS_OF_WILDS = Trait(
    "a pattern of wilds alone",
    lambda spin, _: any(names_only_wilds(spin, pattern) for pattern in spin.patterns),
)
EVENTS = Trait("events", lambda spin, _: spin.events)
CONDITIONS = Trait("variants that depend on `when`", lambda spin, _: spin.when)
SPINS_ON_LINES = Trait("free spins that a line awards", lambda spin, _: _lines_award_spins(spin))
SCREEN_EVENTS = Trait('events with on = "screen"', BY_SCREEN.holds)
CASCADE_NUMBER = Trait("a formula that reads `cascades`", lambda _, request: request.cascades)
KEPT_CELLS = Trait("cells that a feature holds (`from_trigger`)", lambda _, request: request.keep)

_NEVER_NATIVE = (FALLING_INDEPENDENT, SLIDING_DRAWS, LASTING_LEVELS)

_DECLINES: dict[MethodName, tuple[Trait, ...]] = {
    "merge": (CASCADES, CLUSTERS, LASTING_LEVELS),
    "cascade": (NO_CASCADES, CLUSTERS, ANYWHERE, PATTERNS_OF_WILDS, *_NEVER_NATIVE),
    "tumble": (NO_CASCADES, CLUSTERS, NOT_ANYWHERE, BY_SCREEN, *_NEVER_NATIVE),
    "scan": _NEVER_NATIVE,
    "simulator": (),
    "cython": _NEVER_NATIVE,
    "chain": (SCREEN_EVENTS, CASCADE_NUMBER, KEPT_CELLS),
    "means": (CASCADES, CLUSTERS, HELD_CELLS),
    "workbook": (CASCADES, CLUSTERS, ANYWHERE, HELD_CELLS, EVENTS, CONDITIONS, SPINS_ON_LINES),
}


def why_not(method: MethodName, spin: Spin, request: Request = PLAIN) -> str | None:
    """What the method cannot count in this spin, or None if it serves it."""
    for words, holds in _DECLINES[method]:
        if holds(spin, request):
            return words
    return next((each.words for each in mechanics_of(spin) if method not in each.methods), None)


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
    return not (reads_values or request.held or has(spin, Effect.CHANGES_COLUMNS))
