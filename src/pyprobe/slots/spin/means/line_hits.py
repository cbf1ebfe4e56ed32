"""The figures of line wins: what pays, what it beats, and how often a line wins."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction

from pyprobe.slots.model.rules import Spin
from pyprobe.slots.spin.counts import Source, sources_of
from pyprobe.slots.spin.means.line_pass import Line, LinePass, Rows
from pyprobe.slots.spin.means.line_reader import LineReader, LineWin
from pyprobe.slots.spin.means.pools import EMPTY, Pools
from pyprobe.slots.spin.means.rows import Candidate, Combination, Contest
from pyprobe.slots.spin.means.windows import row_weights

Readings = tuple[LineWin, ...]
_NONE: Readings = ()
Kinds = tuple[tuple[bool, bool], tuple[bool, bool]]
"""For the best win from the left and from the right: whether it has awards, and credits."""


def line_combinations(spin: Spin) -> Iterator[Combination]:
    reader = _reader(spin)
    winners: Counter[Readings] = Counter()
    for reels, lines in _directions(spin):
        if spin.direction == "adjacent":
            pools = Pools()
            pooled = LinePass(reader, EMPTY, pools.remember, pools.gather).run(reels, lines)
            winners.update(pools.winners(pooled))
        else:
            winners.update(LinePass(reader, _NONE, _best).run(reels, lines))
    if spin.direction == "both":
        winners.subtract(_paid_from_both_ends(spin, _best))
    for best, hits in winners.items():
        if best and hits:
            name, length, (credits, awards) = reader.describe(best[0])
            factor = best[0].multiplier
            yield Combination(
                Source("symbol", name), length, factor, hits, credits * factor, awards
            )


def contests(spin: Spin) -> tuple[Contest, ...]:
    """The overlap table, in the order of the pay table, with the runs of wilds first."""
    if spin.wins != "lines":
        return ()
    reader = _reader(spin)
    beaten: Counter[tuple[Candidate, Candidate]] = Counter()
    for reels, lines in _directions(spin):
        for readings, hits in LinePass(reader, _NONE, _all).run(reels, lines).items():
            beaten.update(dict.fromkeys(_defeats(reader, readings), hits))
    if spin.direction == "both":
        for readings, hits in _paid_from_both_ends(spin, _all).items():
            twice = tuple(
                reading
                for reading in readings
                if reading.run_length == reader.reels or readings.count(reading) > 1
            )
            beaten.subtract(dict.fromkeys(_defeats(reader, twice), hits))
    places = {name: at for at, (kind, name) in enumerate(sources_of(spin)) if kind == "symbol"}

    def order(reading: Candidate) -> tuple[bool, int, int, int]:
        place = places[reading.name]
        return not reading.wilds_alone, place, -reading.length, reading.wild_multiplier

    pairs = {tuple(sorted(pair, key=order)) for pair in beaten}
    return tuple(
        Contest(first, second, beaten[first, second], beaten[second, first])
        for first, second in sorted(pairs, key=lambda pair: tuple(map(order, pair)))
    )


def line_hit_rate(spin: Spin) -> Fraction | None:
    """The chance that one line wins credits. Where the lines differ, it is their mean."""
    if spin.wins != "lines":
        return None
    if spin.direction == "both":
        reader = LineReader(spin, "ends")
        nothing: Kinds = ((False, False), (False, False))

        def kinds(known: Kinds, ended: Readings, reel: int) -> Kinds:
            left, right = known
            for reading in ended:
                kind = reading.has_awards, reading.units > 0
                left = max(left, kind) if reading.run_length == reel else left
                right = max(right, kind) if reel == reader.reels else right
            return left, right

        weights = LinePass(reader, nothing, kinds).run(_rows(spin), spin.lines)
        hits = sum(weight for (left, right), weight in weights.items() if left[1] or right[1])
    else:
        hits = sum(row.hits for row in line_combinations(spin) if row.pay)
    return Fraction(hits if spin.multiplier else 0, spin.cycle * len(spin.lines))


def _reader(spin: Spin) -> LineReader:
    return LineReader(spin, "any" if spin.direction == "adjacent" else "first")


def _rows(spin: Spin) -> list[Rows]:
    return [row_weights(reel, spin.wilds) for reel in spin.reels]


def _directions(spin: Spin) -> Iterator[tuple[list[Rows], Iterable[Line]]]:
    """The reels and the lines, in each order in which they are read."""
    reels = _rows(spin)
    if spin.direction != "right":
        yield reels, spin.lines
    if spin.direction in ("right", "both"):
        yield reels[::-1], [line[::-1] for line in spin.lines]


def _paid_from_both_ends(
    spin: Spin, remember: Callable[[Readings, Readings, int], Readings]
) -> Mapping[Readings, int]:
    """The wins that cover the line and are the best from either end, and so were counted twice."""
    whole = LinePass(LineReader(spin, "ends"), _NONE, remember, whole_lines=True)
    return {
        best: hits
        for best, hits in whole.run(_rows(spin), spin.lines).items()
        if best and best[0].run_length == len(spin.reels)
    }


def _best(known: Readings, ended: Readings, _reel: int) -> Readings:
    return known if known and known[0] > ended[0] else ended[:1]


def _all(known: Readings, ended: Readings, _reel: int) -> Readings:
    return tuple(sorted(known + ended, reverse=True))


def _defeats(reader: LineReader, readings: Readings) -> list[tuple[Candidate, Candidate]]:
    """The winner with each loser. Readings that differ only in their place are one."""
    candidates = list(dict.fromkeys(_candidate(reader, reading) for reading in readings))
    return [(candidates[0], loser) for loser in candidates[1:]]


def _candidate(reader: LineReader, reading: LineWin) -> Candidate:
    name, length, prize = reader.describe(reading)
    factor = reading.multiplier
    return Candidate(name, length, factor, prize.credits * factor, reading.wilds_alone)
