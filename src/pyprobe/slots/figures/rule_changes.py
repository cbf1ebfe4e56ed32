"""What differs between the rules of two games, whatever the layout of their files.

A key is compared as it enters the hash, so there is a change exactly when the hashes differ.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pyprobe.exact import exact_text
from pyprobe.slots.figures.prizes import prize_spans
from pyprobe.slots.game import Game
from pyprobe.slots.model import hashing, keys
from pyprobe.slots.model.rules import BASE, Prize, PrizeTable, Reel, Rules, Spin

Texts = dict[str, str]
Difference = tuple[str, str | None, str | None]

_LISTED_STOPS = 12


class Change(NamedTuple):
    """One rule that differs. A side that lacks it is None."""

    key: str
    """As in the game file. Reels, lines, variants and events count from 1, and stops from 0."""
    before: str | None
    after: str | None
    places: tuple[str, ...]
    """The modes, variants or other bets in which it differs; none for a rule of the round."""


def rule_changes(before: Game, after: Game) -> tuple[Change, ...]:
    found = _changes(before._rules, after._rules)
    costs = [
        {f"bets.{n}": f"costs {exact_text(g.bet)}" for n, g in game.bets.items()}
        for game in (before, after)
    ]
    own = set(found)
    found |= {difference: [] for difference in _differences(*costs)}
    for name in (name for name in before.bets if name in after.bets):
        for difference in _changes(before.bets[name]._rules, after.bets[name]._rules):
            # What a bet inherits from the game has been listed once.
            if difference not in own and difference[0] != "bet":
                found.setdefault(difference, []).append(f"bet {name}")
    return tuple(Change(*difference, tuple(places)) for difference, places in found.items())


def _changes(before: Rules, after: Rules) -> dict[Difference, list[str]]:
    found: dict[Difference, list[str]] = defaultdict(list)
    for difference in _differences(_round_settings(before), _round_settings(after)):
        found[difference] = []
    for name, mode in after.modes.items():
        # A new variant is set beside its mode's first, and a new mode beside the paid spin.
        earlier = before.modes[name].variants if name in before.modes else ()
        first = earlier[0] if earlier else before.modes[BASE].variants[0]
        for index, (_, spin) in enumerate(mode.variants):
            model = earlier[index] if index < len(earlier) else first
            place = f"{name} variant {index + 1}" if len(mode.variants) > 1 else name
            for difference in _spin_differences(model.spin, spin):
                found[difference].append(place)
    return dict(found)


def _differences(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Difference]:
    for key in {**before, **after}:
        if before.get(key) != after.get(key):
            yield key, before.get(key), after.get(key)


def _flattened(key: str, value: object) -> Texts:
    """Each setting within a value, as the table of keys writes that."""
    if isinstance(value, dict):
        parts = {f"{key}.{name}": item for name, item in value.items()}
    elif isinstance(value, list) and all(isinstance(item, dict | list) for item in value):
        parts = {f"{key.removesuffix('s')} {at}": item for at, item in enumerate(value, start=1)}
    else:
        return {} if value is None else {key: _text(value)}
    return {name: text for part in parts.items() for name, text in _flattened(*part).items()}


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{outcome}: {weight}" for outcome, weight in value)
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _round_settings(rules: Rules) -> Texts:
    found: Texts = {}
    for key in keys.ROUND_KEYS:
        found |= _flattened(key.name, key.write(rules))
    for name, mode in rules.modes.items():
        prefix = "" if name == BASE else f"modes.{name}."
        for key in keys.MODE_KEYS:
            found |= _flattened(prefix + key.name, key.write(mode))
        if len(mode.variants) > 1:
            found |= _flattened(prefix + "variants", [{"weight": w} for w, _ in mode.variants])
    for name, draw in rules.draws.items():
        found[f"draw {name}: mode"] = draw.mode
        found |= _weights(
            (f"draw {name}: {spins} spins ×{exact_text(factor)}", weight)
            for weight, spins, factor in draw.options
        )
    for name, bonus in rules.bonuses.items():
        found[f"bonuses.{name}.{'draws' if bonus.replace else 'picks'}"] = str(bonus.count)
        found |= _weights(
            (f"bonuses.{name}: prize of {exact_text(credits)}{' and stop' * stops}", weight)
            for weight, credits, stops in bonus.prizes
        )
    return found | {f"jackpots.{name}": exact_text(pay) for name, pay in rules.jackpots.items()}


def _weights(options: Iterable[tuple[str, int]]) -> Texts:
    """Options whose order plays no part."""
    weights = defaultdict(list)
    for option, weight in options:
        weights[option].append(weight)
    return {key: "weight " + " + ".join(map(str, sorted(each))) for key, each in weights.items()}


def _spin_differences(before: Spin, after: Spin) -> Iterator[Difference]:
    if len(before.reels) != len(after.reels):
        yield "reels", f"{len(before.reels)} reels", f"{len(after.reels)} reels"
    for number, (old, new) in enumerate(zip(before.reels, after.reels, strict=False), start=1):
        yield from _reel_differences(f"reel {number}", old, new)
    for name, old in before.other_strips.items():
        yield from _reel_differences(name, old, after.other_strips.get(name, old))
    for key in hashing.SPIN_KEYS:
        if hashing.hashed(key, before) == hashing.hashed(key, after):
            continue
        written = _WRITTEN.get(key.name, key.write)
        yield from _differences(*(_flattened(key.name, written(s)) for s in (before, after)))
        if key.name in _ORDERS:
            first, second = map(_ORDERS[key.name], (before, after))
            orders = [n for n in first if n in second], [n for n in second if n in first]
            if orders[0] != orders[1]:
                yield f"{key.name}: order", ", ".join(orders[0]), ", ".join(orders[1])


def _reel_differences(key: str, before: Reel, after: Reel) -> Iterator[Difference]:
    if before == after:
        return
    if before.heights != after.heights:
        yield f"{key}: rows", _heights(before), _heights(after)
    stops = [list(zip(reel.symbols, reel.weights, strict=True)) for reel in (before, after)]
    if before.ordered != after.ordered:
        forms = {True: "a strip", False: "counts"}
        yield key, forms[before.ordered], forms[after.ordered]
    elif not before.ordered:
        if before.symbols != after.symbols:
            yield f"{key}: symbols", " ".join(before.symbols), " ".join(after.symbols)
    elif len(stops[0]) != len(stops[1]):
        yield key, f"{len(stops[0])} stops", f"{len(stops[1])} stops"
    else:
        moved = [at for at, (old, new) in enumerate(zip(*stops, strict=True)) if old != new]
        if len(moved) > _LISTED_STOPS:
            yield key, f"{len(stops[0])} stops", f"{len(moved)} of them differ"
        else:
            for at in moved:
                yield from _differences(_stop(key, at, before), _stop(key, at, after))
    counts = [symbol_weights(reel) for reel in stops]
    for symbol in counts[0] | counts[1]:
        if counts[0][symbol] != counts[1][symbol]:
            yield f"{key}: count of {symbol}", str(counts[0][symbol]), str(counts[1][symbol])


def _stop(key: str, at: int, reel: Reel) -> Texts:
    return {
        f"{key}: stop {at}": reel.symbols[at],
        f"{key}: weight of stop {at}": str(reel.weights[at]),
    }


def symbol_weights(stops: Iterable[tuple[str, int]]) -> Counter[str]:
    weights: Counter[str] = Counter()
    for symbol, weight in stops:
        weights[symbol] += weight
    return weights


def _heights(reel: Reel) -> str:
    return _text(reel.heights if len(reel.heights) > 1 else reel.tallest)


def _by_count(table: PrizeTable) -> Texts:
    found = {}
    for low, high, prize in prize_spans(table):
        span = "" if low == high else "+" if high == len(table) - 1 else f"-{high}"
        found[f"{low}{span}"] = _prize(prize)
    return found


def _prize(prize: Prize) -> str:
    credits = [exact_text(prize.credits)] if prize.credits or not prize.awards else []
    awards = [
        f"{number} spins in {name}" if kind == "spins" else f"{kind} {name}"
        for (kind, name), number in prize.awards
    ]
    return ", ".join(credits + awards)


def _scatters(spin: Spin) -> object:
    return {
        name: {
            "symbols": sorted(scatter.symbols),
            "on_reels": None if all(scatter.on_reels) else list(scatter.on_reels),
            **_by_count(scatter.prizes),
        }
        for name, scatter in spin.scatters.items()
    }


_WRITTEN: dict[str, Callable[[Spin], object]] = {
    "pays": lambda spin: {name: _by_count(row) or "nothing" for name, row in spin.pays.items()},
    "patterns": lambda spin: {pattern.name: _prize(pattern.prize) for pattern in spin.patterns},
    "scatters": _scatters,
}
"""The keys that the model holds in another form than the file."""

_ORDERS: dict[str, Callable[[Spin], dict[str, object]]] = {
    "pays": lambda spin: dict(spin.pays),
    "patterns": lambda spin: {pattern.name: pattern for pattern in spin.patterns},
    "wilds": lambda spin: {name: w for name, w in spin.wilds.items() if w.covers},
}
"""The entries whose order settles ties."""
