"""The last digits, where no sketch reaches them: a subset sum of edits that have been judged.

Edits that lie apart nearly add up, so n measured ones stand for 2**n designs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyprobe.backends.tuning_tables import Design, Strip
from pyprobe.slots.tuning.design_space import DesignSpace
from pyprobe.slots.tuning.forecast import Floats, TrialPair
from pyprobe.slots.tuning.judge import Trial

_Stop = tuple[int, ...]
"""Its symbol, and its weights."""
_Stops = dict[tuple[int, int], _Stop]
"""By strip and stop."""

_MOST_STOPS = 6
_MOST_EDITS = 48
_MANY_SUBSETS = 20_000
_MOST_DESIGNS = 20
# Two edits together differ from their sum by about this share of the smaller.
_INTERACTION = 0.03


class _Edit(NamedTuple):
    stops: _Stops
    effects: Floats


def combinations(
    space: DesignSpace,
    steps: Sequence[TrialPair],
    centre: Trial,
    aims: Sequence[tuple[float, float]],
    weights: Sequence[float],
) -> Iterator[Design]:
    """The designs that should come much nearer than the centre, best first."""
    edits = list(_edits(steps, centre.design))[: -_MOST_EDITS - 1 : -1]
    if len(edits) < 2:
        return
    figures, members, sizes = np.array([centre.logs]), np.zeros(1, dtype=np.int64), np.zeros(1)
    for place, edit in enumerate(edits):
        clashes = sum(1 << at for at, other in enumerate(edits) if _clash(space, edit, other))
        free = members & clashes == 0
        if len(members) > _MANY_SUBSETS:
            free &= np.bitwise_count(members) < 2
        figures = np.vstack([figures, figures[free] + edit.effects])
        members = np.concatenate([members, members[free] | 1 << place])
        sizes = np.concatenate([sizes, sizes[free] + abs(edit.effects) @ weights])
    low, high = np.transpose(aims)
    misses = np.maximum(np.maximum(low - figures, figures - high), 0) @ weights
    uncertainties = _INTERACTION * sizes * (1 - 1 / np.maximum(np.bitwise_count(members), 1))
    # The other way to go is another guess, which misses by about as much as an edit does.
    guess = np.median([abs(edit.effects) @ weights for edit in edits])
    hopeful = np.flatnonzero((misses < misses[0] / 2) & (uncertainties < max(guess / 2, misses[0])))
    for best in hopeful[np.argsort((misses + uncertainties)[hopeful], kind="stable")][
        :_MOST_DESIGNS
    ]:
        taken = [edit for at, edit in enumerate(edits) if members[best] >> at & 1]
        yield _edited(centre.design, {at: own for e in taken for at, own in e.stops.items()})


def _edits(steps: Sequence[TrialPair], centre: Design) -> Iterator[_Edit]:
    """The small steps that can be taken from the centre, forwards or backwards."""
    for before, after in steps:
        old, new = before.design, after.design
        lengths = {tuple(len(strip[0]) for strip in design[0]) for design in (old, new, centre)}
        if len(lengths) > 1 or old[1] != new[1]:
            continue
        places = [
            (index, stop)
            for index, (a, b) in enumerate(zip(old[0], new[0], strict=True))
            if a != b
            for stop in range(len(a[0]))
            if _stop(a, stop) != _stop(b, stop)
        ]
        if len(places) <= _MOST_STOPS:
            was, became, now = (
                {(index, stop): _stop(design[0][index], stop) for index, stop in places}
                for design in (old, new, centre)
            )
            if now == was:
                yield _Edit(became, np.subtract(after.logs, before.logs))
            elif now == became:
                yield _Edit(was, np.subtract(before.logs, after.logs))


def _stop(strip: Strip, stop: int) -> _Stop:
    return strip[0][stop], *(weights[stop] for weights in strip[1])


def _clash(space: DesignSpace, first: _Edit, second: _Edit) -> bool:
    return any(
        strip == other and abs(stop - beside) < space.rules[strip].reach
        for strip, stop in first.stops
        for other, beside in second.stops
    )


def _edited(design: Design, stops: _Stops) -> Design:
    strips = []
    for index, strip in enumerate(design[0]):
        own = (stops.get((index, stop)) or _stop(strip, stop) for stop in range(len(strip[0])))
        symbols, *weights = zip(*own, strict=True)
        strips.append((symbols, tuple(weights)))
    return tuple(strips), design[1]
