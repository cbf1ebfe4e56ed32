"""What the reels of a spin can show. Where that is hard to tell, it errs towards too much."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress

from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import Reel
from pyprobe.slots.model.spin_keys import ReadSpin

Symbols = frozenset[str]


class Reach:
    def __init__(self, read: ReadSpin, windows: dict[tuple[int, Symbols], int]) -> None:
        """`windows` is shared by a game's spins, which often share their reels."""
        self.read, self.spin = read, read.spin
        self._fitting: dict[str, Symbols] = {}
        self._windows = windows

    @cached_property
    def shows(self) -> list[Symbols]:
        """For each reel, what its cells can be when wins are read."""
        spin = self.spin
        shows = [
            self._revealed(self._in_view(at).union(self._added(at), *self._over(at)))
            for at in self._reels
        ]
        for name, wild in spin.wilds.items():
            if wild.covers and not wild.expands and any(name in symbols for symbols in shows):
                shows = [symbols | {name} for symbols in shows]
        return shows

    @cached_property
    def any_run(self) -> Symbols:
        """Symbols that can have a run of every length. Most do, which saves a closer look."""
        plain = [symbols.difference(self.spin.wilds) for symbols in self.shows]
        if self.spin.wins not in ("lines", "ways") or min(map(len, plain)) < 2:
            return frozenset()
        return frozenset() if has(self.spin, Effect.ALIASES) else frozenset.intersection(*plain)

    def fitting(self, name: str) -> Symbols:
        spin = self.spin
        if name not in self._fitting:
            own_row = name in spin.wilds and frozenset(spin.wilds) - spin.barred_from(name)
            self._fitting[name] = own_row or spin.fitting(name)
        return self._fitting[name]

    def runs(self, name: str) -> Iterator[tuple[Sequence[int], int]]:
        """Each run that this row of pays can have: the reels in reading order, and its length."""
        fitting, needed = self.fitting(name), self._needed(name)
        for order in self._orders():
            found = False
            for length, at in enumerate(order, start=1):
                if fitting.isdisjoint(self.shows[at]):
                    break
                found = found or not needed.isdisjoint(self.shows[at])
                if found and (length == len(order) or not self.shows[order[length]] <= fitting):
                    yield order, length

    def counts(self, name: str) -> set[int]:
        """The counts at which this row of pays can be read."""
        spin = self.spin
        if spin.wins in ("lines", "ways"):
            lengths = {length for _, length in self.runs(name)}
            if spin.wins == "ways" or (size := self._size(self.fitting(name))) == 1:
                return lengths
            return {count for length in lengths for count in range(length, size * length + 1)}
        if all(map(self._needed(name).isdisjoint, self.shows)):
            return set()
        fitting = frozenset({name}) if name in spin.wilds else self.fitting(name)
        covering = fitting & {symbol for symbol, wild in spin.wilds.items() if wild.covers}
        most = sum(
            self._most(at, fitting) if covering.isdisjoint(self.shows[at]) else self._cells(at)
            for at in self._reels
        )
        return set(range(1, most * self._size(fitting) + 1))

    def most_scatters(self, name: str) -> int:
        scatter = self.spin.scatters[name]
        symbols = self.spin.with_aliases(scatter.symbols)
        reels = compress(self._reels, scatter.on_reels)
        return self._size(symbols) * sum(self._most(at, symbols) for at in reels)

    def landing_scatters(self, name: str) -> int:
        """A count that the stops alone can give. This one errs towards too few."""
        scatter = self.spin.scatters[name]
        reels = compress(self.spin.reels, scatter.on_reels)
        return sum(self._landing(reel, self._sources(scatter.symbols)) for reel in reels)

    @property
    def _reels(self) -> range:
        return range(len(self.spin.reels))

    def _orders(self) -> list[Sequence[int]]:
        reels = self._reels
        if self.spin.direction == "adjacent":
            return [reels[start:] for start in reels]
        one_way: dict[str, list[Sequence[int]]] = {"left": [reels], "right": [reels[::-1]]}
        return one_way.get(self.spin.direction, [reels, reels[::-1]])

    def _needed(self, name: str) -> Symbols:
        """A win of this row holds one of these, since wilds with a row do not win it alone."""
        if name in self.spin.wilds:
            return frozenset({name})
        return self.fitting(name) - (self.spin.wilds.keys() & self.spin.pays.keys())

    def _size(self, symbols: Symbols) -> int:
        return max(map(self.spin.size_of, symbols))

    def _cells(self, at: int) -> int:
        return self.spin.reels[at].tallest + len(self._over(at))

    def _over(self, at: int) -> list[Sequence[str]]:
        return [strip.symbols for strip in self.spin.strips_over(at)]

    def _in_view(self, at: int) -> Symbols:
        spin, reel = self.spin, self.spin.reels[at]
        hidden = spin.independent or (reel.tallest == 1 and not spin.cascade)
        if hidden and not all(reel.weights):
            return frozenset(compress(reel.symbols, reel.weights))
        return self.read.strips[at].distinct

    def _added(self, at: int) -> Symbols:
        return self.read.held.union(self.spin.put_on(at))

    def _revealed(self, landed: Symbols) -> Symbols:
        if not (reveals := self.spin.reveals):
            return landed
        outcomes = (dict(reveal.into) for name, reveal in reveals.items() if name in landed)
        return landed.difference(reveals.keys() - self.read.held).union(*outcomes)

    def _sources(self, symbols: Symbols) -> Symbols:
        """What can land and then show as one of these."""
        if not (reveals := self.spin.reveals):
            return symbols
        turning = (name for name in reveals if not symbols.isdisjoint(dict(reveals[name].into)))
        return symbols.difference(reveals).union(turning)

    def _most(self, at: int, symbols: Symbols) -> int:
        if symbols.isdisjoint(self.shows[at]):
            return 0
        # A cascade may bring the symbols together.
        if self.spin.cascade or symbols & self._revealed(self._added(at)):
            return self._cells(at)
        reel = self.spin.reels[at]
        return self._landing(reel, self._sources(symbols)) + len(self._over(at))

    def _landing(self, reel: Reel, symbols: Symbols) -> int:
        if reel.ordered and not self.spin.independent:
            if (key := (id(reel), symbols)) not in self._windows:
                self._windows[key] = _most_in_window(reel, symbols)
            return self._windows[key]
        weight = sum(compress(reel.weights, map(symbols.__contains__, reel.symbols)))
        return reel.tallest if weight and self.spin.independent else min(reel.tallest, weight)


def _most_in_window(reel: Reel, symbols: Symbols) -> int:
    counts = reel.window_counts(symbols, reel.tallest)
    if not all(reel.weights):
        counts = bytes(compress(counts, reel.weights))
    return next(count for count in range(reel.tallest, -1, -1) if count in counts)
