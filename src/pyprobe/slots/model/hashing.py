"""A hash of what a game's rules mean.

Checkpoints store it, so it may never change for an existing game. A key enters it as the table of
keys writes it, and not at all at its default, so a new key moves no old hash. The keys in
`_FIXED_FORMS` have a form of their own, which is as lasting.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from pyprobe.exact import exact_text
from pyprobe.slots.model import keys, values
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import NO_PRIZE, Bonus, Mode, Prize, PrizeTable, Reel, Rules, Spin
from pyprobe.slots.model.shapes import Key

SPIN_KEYS = tuple(
    key for key in (*keys.SPIN_KEYS, keys.WHEN) if key.name not in ("reels", "weights", "rows")
)
"""Without those that make the reels, which are hashed one by one."""


def fingerprint(rules: Rules, other_bets: Mapping[str, str]) -> str:
    """`other_bets` holds the fingerprint of each other bet."""
    reels = {
        id(reel): reel
        for mode in rules.modes.values()
        for variant in mode.variants
        for reel in variant.spin.reels
    }
    digests = {key: _digest(_reel(reel)) for key, reel in reels.items()}
    fields = _fields(
        modes={name: _mode(mode, digests) for name, mode in rules.modes.items()},
        draws={
            name: [draw.mode, sorted([w, n, exact_text(factor)] for w, n, factor in draw.options)]
            for name, draw in rules.draws.items()
        },
        bonuses={name: _bonus(bonus) for name, bonus in rules.bonuses.items()},
        jackpots={name: exact_text(credits) for name, credits in rules.jackpots.items()},
        bets=dict(other_bets),
    )
    return _digest(fields | _all_hashed(keys.ROUND_KEYS, rules))


def hashed(key: Key, owner: object) -> Spec:
    """What one key of a round, a mode or a spin puts into the hash."""
    if key.name in _FIXED_FORMS:
        return _FIXED_FORMS[key.name](owner)
    written = key.write(owner)
    return {key.name: written} if written and written != _written_default(key.name) else {}


@cache
def _written_default(name: str) -> object:
    key = keys.TABLE[name]
    return None if key.default is None else key.shape.write(key.read({}))


def _all_hashed(some_keys: Iterable[Key], owner: object) -> Spec:
    return {name: value for key in some_keys for name, value in hashed(key, owner).items()}


def _digest(data: object) -> str:
    text = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode("ascii")).hexdigest()


def _fields(**fields: object) -> dict[str, object]:
    """Without the fields that are empty or false, which is how a default is written."""
    return {name: value for name, value in fields.items() if value}


def _unless(default: object, value: object) -> object:
    return None if value == default else value


def _mode(mode: Mode, reels: Mapping[int, str]) -> object:
    alone = len(mode.variants) == 1
    variants = [[1 if alone else w, _digest(_spin(spin, reels))] for w, spin in mode.variants]
    return {"variants": variants} | _all_hashed(keys.MODE_KEYS, mode)


def _spin(spin: Spin, reels: Mapping[int, str]) -> object:
    return {"reels": [reels[id(reel)] for reel in spin.reels]} | _all_hashed(SPIN_KEYS, spin)


def _wilds(spin: Spin) -> Spec:
    wilds = keys.TABLE["wilds"].write(spin)
    for wild in wilds.values():
        multiplier, barred = wild.pop("multiplier"), wild.pop("except", None)
        wild.pop("expands", None)
        wild |= _fields(multiplier=_unless(1, multiplier), barred=barred)
    # Where two wilds reach one cell, their order decides.
    spreading = [name for name, wild in spin.wilds.items() if wild.covers and not wild.expands]
    return _fields(wilds=wilds, expanding=spin.expanding, spreading=spreading)


def _scatters(spin: Spin) -> Spec:
    return _fields(
        scatters={
            name: _fields(
                symbols=sorted(scatter.symbols),
                off_reels=[reel for reel, counts in enumerate(scatter.on_reels) if not counts],
                prizes=_prizes(scatter.prizes),
            )
            for name, scatter in spin.scatters.items()
        }
    )


def _cascade(spin: Spin) -> Spec:
    if spin.cascade is None:
        return {}
    return _fields(
        cascade=list(map(exact_text, values.without_repeated_end(spin.cascade.multipliers))),
        count_scatters=_unless("last", spin.cascade.count_scatters),
    )


_FIXED_FORMS: dict[str, Callable[[Any], Spec]] = {
    # The order of pays and of patterns settles ties.
    "pays": lambda spin: _fields(pays=[[name, _prizes(row)] for name, row in spin.pays.items()]),
    "patterns": lambda spin: _fields(
        patterns=[[order.name, order.match, _prize(order.prize)] for order in spin.patterns]
    ),
    "lines": lambda spin: _fields(lines=spin.lines),
    "wilds": _wilds,
    "scatters": _scatters,
    "cascade": _cascade,
    "top_reel": lambda spin: _fields(
        top_reel=spin.top_reel and [_reel(spin.top_reel.reel), spin.top_reel.over]
    ),
    "retrigger": lambda mode: _fields(no_retrigger=not mode.retrigger),
}


def _reel(reel: Reel) -> object:
    return _fields(
        symbols=reel.symbols,
        weights=_unless((1,) * len(reel.symbols), reel.weights),
        heights=reel.heights,
        counts=not reel.ordered,
    )


def _prizes(table: PrizeTable) -> object:
    return [[count, _prize(prize)] for count, prize in enumerate(table) if prize != NO_PRIZE]


def _prize(prize: Prize) -> object:
    awards = [[award.kind, award.name, number] for award, number in prize.awards]
    return _fields(credits=exact_text(prize.credits), awards=awards)


def _bonus(bonus: Bonus) -> object:
    return _fields(
        prizes=sorted([w, exact_text(credits), stops] for w, credits, stops in bonus.prizes),
        picks=not bonus.replace,
        count=bonus.count,
    )
