"""Which method can serve which spin, and the reason where one declines.

Each entry of `model.mechanics` lists the methods that serve it. The rows here hold the rest: kinds
of wins, cascades, events, and what a request asks. The chain alone serves a cascade of independent
cells, and the reference serves every other spin.
"""

from __future__ import annotations

from collections.abc import Callable

from pyprobe.slots.model.mechanics import Effect, MethodName, has, mechanics_of
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.spin.faces import names_only_wilds
from pyprobe.slots.spin.request import PLAIN, Request
from pyprobe.slots.spin.tallies import reads_value

_Traits = dict[str, Callable[[Spin, Request], object]]
"""What a method "cannot count", with its test."""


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


_CASCADES: _Traits = {"cascades": lambda spin, _: spin.cascade}
_CLUSTERS: _Traits = {'wins = "clusters"': lambda spin, _: spin.wins == "clusters"}
_ANYWHERE: _Traits = {'wins = "anywhere"': lambda spin, _: spin.wins == "anywhere"}
_LEVELS: _Traits = {
    "cell multipliers that last for a feature": lambda _, request: request.levels is not None
}
_NEVER_NATIVE: _Traits = {
    "a cascade of independent cells": lambda spin, _: is_independent_cascade(spin),
    "a cascade with a top reel and cells that draw": lambda spin, request: (
        spin.other_strips and falling_cells_draw(spin, request)
    ),
    **_LEVELS,
}
_NO_CASCADES: _Traits = {"a spin without cascades": lambda spin, _: not spin.cascade}

_DECLINES: dict[MethodName, _Traits] = {
    "merge": _CASCADES | _CLUSTERS | _LEVELS,
    "cascade": {
        **(_NO_CASCADES | _CLUSTERS | _ANYWHERE | _NEVER_NATIVE),
        "a pattern of wilds alone": lambda s, _: any(names_only_wilds(s, p) for p in s.patterns),
    },
    "tumble": {
        **(_NO_CASCADES | _CLUSTERS | _NEVER_NATIVE),
        "wins that do not pay anywhere": lambda spin, _: spin.wins != "anywhere",
        "a cascade with screen events": lambda _, request: request.by_screen,
        "a wild that both expands and draws its multiplier": lambda spin, _: any(
            wild.expands and len(wild.multipliers) > 1 for wild in spin.wilds.values()
        ),
    },
    "scan": _NEVER_NATIVE,
    "simulator": {},
    "cython": _NEVER_NATIVE,
    "chain": {
        'events with on = "screen"': lambda _, request: request.by_screen,
        "a formula that reads `cascades`": lambda _, request: request.cascades,
        "cells that a feature holds (`from_trigger`)": lambda _, request: request.keep,
    },
    "means": {**_CASCADES, **_CLUSTERS, "held cells": lambda _, request: request.held},
    "workbook": {
        **(_CASCADES | _CLUSTERS | _ANYWHERE),
        "events": lambda spin, _: spin.events,
        "variants that depend on `when`": lambda spin, _: spin.when,
        "free spins that a line awards": lambda spin, _: any(
            award.starts_spins for prize in spin.symbol_prizes for award, _ in prize.awards
        ),
    },
}


def why_not(method: MethodName, spin: Spin, request: Request = PLAIN) -> str | None:
    """What the method cannot count in this spin, or None if it serves it."""
    for words, holds in _DECLINES[method].items():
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
    return not (request.reads_values or request.held or has(spin, Effect.CHANGES_COLUMNS))
