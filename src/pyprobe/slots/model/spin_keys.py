"""One spin's rules from its keys, which may come from the top level, a mode and a variant."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from pyprobe.errors import InputError
from pyprobe.slots.model import keys, limits, pay_keys, screen_keys, values
from pyprobe.slots.model.award_keys import Features, Playing
from pyprobe.slots.model.event_keys import Events, read_condition, read_events
from pyprobe.slots.model.mechanics import FINISHERS
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import Award, Spin
from pyprobe.slots.model.scatter_keys import Scatters, read_scatters
from pyprobe.slots.model.spin_checks import check_spin

T = TypeVar("T")
P = TypeVar("P", pay_keys.Pays, pay_keys.Patterns)

Layers = dict[str, tuple[Any, str]]
"""Each key of a spin with its value and the place where that is written."""

_KEYS = {key.name: key for key in (*keys.SPIN_KEYS, keys.WHEN)}
DEFAULTS: Layers = {name: (key.default, name) for name, key in _KEYS.items() if name != "reels"}
_READ_DEFAULTS = {name: key.read({}) for name, key in _KEYS.items()}
_NO_EVENTS = Events((), {})
_SMALL = frozenset({str, int, Playing})


class ReadSpin(NamedTuple):
    """A spin, with what was learned of it while reading."""

    spin: Spin
    layers: Layers
    strips: Sequence[screen_keys.Strip]
    pays: pay_keys.Pays
    patterns: pay_keys.Patterns
    scatters: Scatters
    events: Events
    held: frozenset[str] = frozenset()
    """The symbols that its mode holds."""

    @property
    def awards(self) -> dict[Award, str]:
        return self.pays.awards | self.patterns.awards | self.scatters.awards | self.events.awards

    def place(self, key: str) -> str:
        return self.layers[key][1]


def dropped_by(table: Spec) -> list[str]:
    """The inherited keys that cannot follow into a table that gives these."""
    dropped = ["weights"] if "reels" in table else []
    return dropped if table.get("wins", "lines") == "lines" else [*dropped, *keys.LINE_GAME]


def overlay(layers: Layers, table: Spec, place: str) -> Layers:
    """The keys of a spin once `table` has replaced those that it gives."""
    merged = layers | {key: DEFAULTS[key] for key in dropped_by(table)}
    prefix = f"{place}." if place else ""
    for key, value in table.items():
        if value is None:
            raise InputError(f"{prefix}{key} has no value; give it one or leave the key out")
        if key in _KEYS:
            merged[key] = (value, prefix + key)
    return merged


class SpinReader:
    """Reads each value once, so that the spins and bets that inherit it share the result."""

    def __init__(self) -> None:
        self._made: dict[Hashable, tuple[Any, object]] = {}
        self._stops = 0

    def read(self, layers: Layers, playing: Playing, features: Features) -> ReadSpin:
        if "reels" not in layers:
            raise InputError("the key 'reels' is missing")
        given = _READ_DEFAULTS.copy()
        for name, layer in layers.items():
            if layer is not DEFAULTS.get(name):
                given[name] = self._read_key(name, *layer)

        def finish(name: str, read: Callable[..., T], *others: Any) -> T:
            """The second step, for a key whose meaning depends on others."""
            return self._once(read, given[name], layers[name][1], *others)

        def prizes(name: str, read: Callable[..., P], *others: Any) -> P:
            found = finish(name, read, *others, True, features)
            if playing.retrigger or all(award.kind != "spins" for award in found.awards):
                return found
            return finish(name, read, *others, False, features)

        kind, strips = given["wins"], given["reels"]
        width = len(strips)
        weights = finish("weights", screen_keys.read_weights, strips)
        rows = finish("rows", screen_keys.read_rows, width, kind)
        reels = self._once(screen_keys.make_reels, strips, weights, rows, layers["reels"][1])
        heights = self._once(screen_keys.tallest, rows)
        given |= {key: finish(key, read, width) for key, read in FINISHERS.items() if given[key]}
        if kind != "lines":
            _refuse_line_keys(layers, given)
        del given["weights"], given["rows"]
        # How long the tables of prizes are follows from the keys that are finished by now.
        given["reels"] = reels
        screen = Spin(**given)
        cells = screen.largest_count
        highest = {"lines": screen.largest_size * width, "ways": width}.get(kind, cells)
        pays = prizes("pays", pay_keys.read_pays, highest)
        patterns = prizes("patterns", pay_keys.read_patterns, width, pays)
        scatters = finish("scatters", read_scatters, width, cells, features)
        events = _NO_EVENTS
        if given["events"]:
            events = finish("events", read_events, playing, given["groups"], width, features)
        finished: Spec = {
            "lines": finish("lines", screen_keys.read_lines, heights) if kind == "lines" else (),
            "pays": pays.tables,
            "patterns": patterns.orders,
            "scatters": scatters.rules,
            "events": events.rules,
            "when": None
            if given["when"] is None
            else finish("when", read_condition, playing, features),
        }
        read = ReadSpin(Spin(**given | finished), layers, strips, pays, patterns, scatters, events)
        on_strips = frozenset().union(
            *(strip.distinct for strip in strips), *(s.symbols for s in screen.strips[width:])
        )
        if kind != "lines" and pays.awards:
            award, place = next(iter(pays.awards.items()))
            what = "spins" if award.kind == "spins" else f"a {award.kind}"
            raise InputError(
                f"{place}: only a line win or a scatter can award {what}, but wins is {kind!r}"
            )
        check_spin(read.spin, read.place, on_strips)
        return read

    def _read_key(self, name: str, value: object, place: str) -> Any:
        if (entry := self._made.get(key := (name, id(value), place))) is None:
            entry = self._made[key] = (_KEYS[name].shape.read(value, place), value)
            if name == "reels":
                self._stops += sum(len(strip.symbols) for strip in entry[0])
                values.at_most(self._stops, limits.VALUES, "the game", "stops on all its reels")
        return entry[0]

    def _once(self, read: Callable[..., T], *arguments: Any) -> T:
        # Large arguments are told apart by their ids, which hold since `_made` keeps them alive.
        key = (read, *[a if type(a) in _SMALL else id(a) for a in arguments])
        if (entry := self._made.get(key)) is None:
            entry = self._made[key] = (read(*arguments), arguments)
        made: T = entry[0]
        return made


def _refuse_line_keys(layers: Layers, given: Spec) -> None:
    for key in sorted(keys.LINE_GAME):
        if layers[key] is not DEFAULTS[key] and given[key] not in ({}, "best"):
            raise InputError(f"{layers[key][1]} is for line games, but wins is {given['wins']!r}")
