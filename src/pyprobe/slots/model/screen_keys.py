"""The keys that make the screen: reels, weights, rows and lines."""

from collections.abc import Sequence
from itertools import chain
from operator import lt
from typing import NamedTuple

from pyprobe.errors import InputError, LimitError
from pyprobe.exact import shown, to_whole
from pyprobe.slots.model import limits, values
from pyprobe.slots.model.rules import Reel

Heights = tuple[tuple[int, int], ...]
Lines = tuple[tuple[int, ...], ...]

_INT = frozenset({int})


class Strip(NamedTuple):
    symbols: tuple[str, ...]
    distinct: frozenset[str]
    counts: tuple[int, ...] | None
    """Given where the reel is a table of counts."""

    @property
    def own_weights(self) -> tuple[int, ...]:
        return self.counts or (1,) * len(self.symbols)


def read_strips(value: object, place: str) -> list[Strip]:
    reels = values.listed(value, place, "reels", limits.REELS)
    return [read_strip(reel, f"{place}[{index}]") for index, reel in enumerate(reels)]


def read_weights(value: object, place: str, strips: Sequence[Strip]) -> list[tuple[int, ...]]:
    if value is None:
        return [strip.own_weights for strip in strips]
    reels = values.one_a_reel(value, place, len(strips))
    return [
        read_stop_weights(weights, f"{place}[{index}]", strips[index])
        for index, weights in enumerate(reels)
    ]


def read_rows(value: object, place: str, reels: int, wins: str) -> list[Heights]:
    if type(value) is not list:
        return [_read_heights(value, place, wins)] * reels
    rows = values.one_a_reel(value, place, reels)
    return [_read_heights(entry, f"{place}[{index}]", wins) for index, entry in enumerate(rows)]


def tallest(rows: list[Heights]) -> tuple[int, ...]:
    return tuple(heights[-1][0] for heights in rows)


def make_reels(
    strips: Sequence[Strip], weights: list[tuple[int, ...]], rows: list[Heights], place: str
) -> tuple[Reel, ...]:
    reels = tuple(
        Reel(strip.symbols, stop_weights, heights, ordered=strip.counts is None)
        for strip, stop_weights, heights in zip(strips, weights, rows, strict=True)
    )
    for index, reel in enumerate(reels):
        if len(reel.heights) > 1 and reel.total_weight > limits.REEL_WEIGHT:
            raise LimitError(
                f"{place}[{index}] has a total weight of {shown(reel.total_weight)} with its "
                "heights; it must be below 2**60"
            )
    return reels


def read_lines(value: object, place: str, heights: tuple[int, ...]) -> Lines:
    if value is None:
        return ((0,) * len(heights),)
    lines = values.listed(value, place, "lines", limits.LINES)
    if not _lines_fit(lines, heights):
        for index, line in enumerate(lines):
            _check_line(line, f"{place}[{index}]", heights)
    return tuple(map(tuple, lines))


def read_strip(value: object, place: str) -> Strip:
    counts = None
    if type(value) is str:
        symbols = value.split(maxsplit=limits.STOPS)
        if len(symbols) > limits.STOPS:
            raise LimitError(f"{place} is past the limit of {limits.STOPS:,} stops")
    elif type(value) is list:
        values.at_most(len(value), limits.STOPS, place, "stops")
        symbols = _as_names(value, place)
    elif type(value) is dict:
        symbols = list(value)
        counts = tuple(values.weight(count, f"{place}.{key}") for key, count in value.items())
    else:
        raise InputError(
            f"{place} must be a list of symbols, a string of symbols or a table of counts, "
            f"not {shown(value)}"
        )
    if not symbols:
        raise InputError(f"{place} is an empty reel")
    if counts:
        values.check_total(sum(counts), place)
    distinct = frozenset(symbols)
    values.at_most(len(distinct), limits.SYMBOLS, place, "different symbols")
    values.check_names(distinct, place)
    return Strip(tuple(symbols), distinct, counts)


def _as_names(stops: list[object], place: str) -> list[str]:
    kinds = set(map(type, stops))
    if kinds <= {str}:
        return stops  # type: ignore[return-value]
    if kinds <= {str, int} and len(distinct := set(stops)) <= limits.SYMBOLS:
        spelled = {stop: values.name(stop, place) for stop in distinct}
        return list(map(spelled.__getitem__, stops))
    return [values.name(stop, f"{place}[{index}]") for index, stop in enumerate(stops)]


def read_stop_weights(value: object, place: str, strip: Strip) -> tuple[int, ...]:
    if strip.counts:
        raise InputError(
            f"{place}: weights do not go with a reel that is a table of counts, "
            "whose counts are its weights"
        )
    weights = values.listed(value, place, "weights", limits.STOPS)
    if len(weights) != len(strip.symbols):
        raise InputError(
            f"{place} has {len(weights):,} weights, but its reel has {len(strip.symbols):,} stops"
        )
    if not _INT.issuperset(map(type, weights)) or min(weights) < 0:
        for index, weight in enumerate(weights):
            values.weight(weight, f"{place}[{index}]")
    values.check_total(sum(weights), place)
    return tuple(weights)


def _read_heights(value: object, place: str, wins: str) -> Heights:
    if type(value) is not dict:
        return ((to_whole(value, place, 1, limits.ROWS), 1),)
    if wins != "ways":
        raise InputError(f'{place}: drawn heights need wins = "ways", but wins is {wins!r}')
    entries = values.by_count(value, place, values.weight)
    for entry in entries:
        if entry.high > limits.ROWS:
            raise LimitError(
                f"{place} has the height {values.span_text(entry)}, "
                f"past the limit of {limits.ROWS} rows"
            )
    weights = values.spread(entries, limits.ROWS, 0)
    values.check_total(sum(weights), place)
    heights = tuple((height, weight) for height, weight in enumerate(weights) if weight)
    return heights if len(heights) > 1 else ((heights[0][0], 1),)


def _lines_fit(lines: list[list[int]], heights: tuple[int, ...]) -> bool:
    """What `_check_line` checks, for all lines at once."""
    return (
        set(map(type, lines)) == {list}
        and set(map(len, lines)) == {len(heights)}
        and _INT.issuperset(map(type, chain.from_iterable(lines)))
        and min(chain.from_iterable(lines)) >= 0
        and all(map(lt, map(max, zip(*lines, strict=True)), heights))
    )


def _check_line(line: object, place: str, heights: tuple[int, ...]) -> None:
    for reel, row in enumerate(values.one_a_reel(line, place, len(heights))):
        if not 0 <= to_whole(row, f"{place}[{reel}]", -(2**63)) < heights[reel]:
            shows = f"rows 0 to {heights[reel] - 1}" if heights[reel] > 1 else "row 0 only"
            raise InputError(
                f"{place} is off the screen: {shown(line)} has row {shown(row)} "
                f"on reel {reel + 1}, which shows {shows}"
            )
