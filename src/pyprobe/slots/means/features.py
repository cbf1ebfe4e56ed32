"""The joint weights of the free spins that one spin awards, which a cap on spins depends on."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import repeat
from operator import add

from pyprobe.errors import LimitError
from pyprobe.slots.means.anywhere import convolve
from pyprobe.slots.means.columns import landed_counts, screens, weigh
from pyprobe.slots.means.line_pass import MAX_STATES
from pyprobe.slots.means.line_reader import LineReader, Reading, State
from pyprobe.slots.model import NO_PRIZE, Award, Awards, Prize, Reel, Scatter, Spin

Counts = tuple[int, ...]
"""The cells counted so far by each scatter."""
Best = tuple[Reading, ...]
Track = tuple[State, Best]
"""One line: its state, and the best of its candidates that have ended, if any."""


def feature_weights(spin: Spin) -> dict[Awards, int]:
    """The weight of each set of awards of the kinds `spins` and `draw`, the empty set included."""
    scatters = [s for s in spin.scatters.values() if any(map(_starts_feature, s.prizes))]
    prizes = [prize for table in spin.pays.values() for prize in table]
    prizes += [pattern.prize for pattern in spin.patterns]
    outcomes: Mapping[tuple[Counts, tuple[Prize, ...]], int]
    if any(map(_starts_feature, prizes)):
        outcomes = _with_lines(spin, scatters)
    else:
        reels = (_scatter_weights(reel, at, scatters) for at, reel in enumerate(spin.reels))
        outcomes = {(counts, ()): w for counts, w in convolve(reels, _add_counts).items()}
    weights: Counter[Awards] = Counter()
    for (counts, line_prizes), weight in outcomes.items():
        won = (scatter.prizes[count] for scatter, count in zip(scatters, counts, strict=True))
        weights[_features_of((*won, *line_prizes))] += weight
    return dict(sorted(weights.items()))


def _starts_feature(prize: Prize) -> bool:
    return bool(prize.awards) and bool(_features_of((prize,)))


def _features_of(prizes: Iterable[Prize]) -> Awards:
    numbers: Counter[Award] = Counter()
    for prize in prizes:
        numbers.update({a: n for a, n in prize.awards if a.kind in ("spins", "draw")})
    return tuple(sorted(numbers.items()))


def _add_counts(first: Counts, second: Counts) -> Counts:
    return tuple(map(add, first, second))


def _counts_by_stop(reel: Reel, at: int, height: int, scatters: list[Scatter]) -> Iterable[Counts]:
    if not scatters:
        return repeat((), len(reel.symbols))
    counted = (scatter.symbols if scatter.on_reels[at] else frozenset() for scatter in scatters)
    return zip(*(landed_counts(reel, symbols, height) for symbols in counted), strict=True)


def _scatter_weights(reel: Reel, at: int, scatters: list[Scatter]) -> Counter[Counts]:
    weights: Counter[Counts] = Counter()
    for height, height_weight in reel.heights:
        for counts, w in weigh(_counts_by_stop(reel, at, height, scatters), reel.weights).items():
            weights[counts] += w * height_weight
    return weights


def _with_lines(spin: Spin, scatters: list[Scatter]) -> Counter[tuple[Counts, tuple[Prize, ...]]]:
    """Follow all lines at once. That stays small, since wins without awards can be left out."""
    lines = _AwardingLines(spin)
    order = range(len(spin.reels))[:: -1 if spin.direction == "right" else 1]
    start: Track = (lines.reader.start, ())
    states = Counter({((0,) * len(scatters), (start,) * len(spin.lines)): 1})
    for position, at in enumerate(order):
        reel = spin.reels[at]
        ((_, rows),) = screens(reel, spin.wilds)
        shown = zip(*(map(lines.simplified, row) for row in rows), strict=True)
        landed = _counts_by_stop(reel, at, reel.tallest, scatters)
        columns = weigh(zip(landed, shown, strict=True), reel.weights)
        earlier, states = states, Counter()
        for (counts, tracks), weight in earlier.items():
            for (added, column), column_weight in columns.items():
                moved = tuple(
                    lines.step(track, position, column[line[at]])
                    for track, line in zip(tracks, spin.lines, strict=True)
                )
                states[_add_counts(counts, added), moved] += weight * column_weight
            if len(states) * len(spin.lines) > 10 * MAX_STATES:
                raise LimitError(
                    "the line wins that award free spins combine in too many ways for the mean "
                    "alone; use `analyze`"
                )
    outcomes: Counter[tuple[Counts, tuple[Prize, ...]]] = Counter()
    for (counts, tracks), weight in states.items():
        outcomes[counts, tuple(prize for track in tracks for prize in lines.finish(track))] += (
            weight
        )
    return outcomes


class _AwardingLines:
    """A line's machine, for the wins with awards alone: no other can beat them."""

    def __init__(self, spin: Spin) -> None:
        pays = {
            name: tuple(prize if prize.awards else NO_PRIZE for prize in table)
            for name, table in spin.pays.items()
            if name in spin.wilds or any(prize.awards for prize in table)
        }
        patterns = tuple(pattern for pattern in spin.patterns if pattern.prize.awards)
        self._both = spin.direction == "both"
        self.reader = LineReader(
            replace(spin, pays=pays, patterns=patterns),
            "ends" if self._both else "any" if spin.direction == "adjacent" else "first",
        )
        names = {*pays, *(name for pattern in patterns for name in pattern.match if name)}
        self._known = names.union(spin.wilds, *(spin.groups.get(name, ()) for name in names))
        self._steps: dict[tuple[Track, int, str], Track] = {}

    def simplified(self, symbol: str) -> str:
        return symbol if symbol in self._known else ""

    def step(self, track: Track, reel: int, symbol: str) -> Track:
        if (track, reel, symbol) not in self._steps:
            state, ended = self.reader.step(track[0], reel, symbol)
            self._steps[track, reel, symbol] = state, max(track[1], ended[:1])
        return self._steps[track, reel, symbol]

    def finish(self, track: Track) -> list[Prize]:
        reader, ended = self.reader, self.reader.finish(track[0])
        if self._both:
            whole = tuple(reading for reading in ended if reading.run_length == reader.reels)
            left, right = max(track[1], whole[:1]), ended[:1]
            paid = left if left == right == whole[:1] else left + right
        else:
            paid = max(track[1], ended[:1])
        return [reader.describe(reading)[2] for reading in paid]
