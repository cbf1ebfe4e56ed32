"""The figures of two analyses, side by side."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from pyprobe.errors import LimitError
from pyprobe.exact import Exact, exact_text
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.round.amounts import BAND_EDGES
from pyprobe.slots.round.ranges import difference
from pyprobe.stats.uncertain import Bounded, Estimate

Value = Exact | float | Bounded | Estimate
Entry = tuple[str, str, Value | None]

_OF_THE_ROUND = ("rtp", "variance", "standard_deviation")
_OF_THE_SPIN = (
    "hit_rate",
    "hit_rate_with_triggers",
    "line_hit_rate",
    "largest_win",
    "largest_win_probability",
    "cycle",
)


class FigureChange(NamedTuple):
    """One figure before and after. A side that lacks it is None, and so is the difference."""

    figure: str
    """Its name in `Analysis`, such as "rtp" or "features.probability"."""
    name: str
    """The mode, symbol, feature or other row that it belongs to; empty for the whole game."""
    before: Value | None
    after: Value | None
    difference: Value | None
    """After − before."""


def figure_changes(before: Figures, after: Figures) -> tuple[FigureChange, ...]:
    capped = before.capped is not None or after.capped is not None
    old, new = (
        {(figure, name): value for figure, name, value in _entries(side, capped)}
        for side in (before, after)
    )
    groups = list(dict.fromkeys(figure for figure, _ in (*old, *new)))
    return tuple(
        FigureChange(*key, old.get(key), new.get(key), _change(old.get(key), new.get(key)))
        for key in sorted(old | new, key=lambda key: groups.index(key[0]))
        if old.get(key) is not None or new.get(key) is not None
    )


def _entries(result: Figures, with_capped: bool) -> Iterator[Entry]:
    # Beside a capped game, one without a cap stands with the figures that it pays.
    paid = result.capped or result
    if with_capped:
        yield from ((f"capped.{name}", "", getattr(paid, name)) for name in _OF_THE_ROUND)
        yield "capped.probability", "", result.capped.probability if result.capped else None
    yield from ((name, "", _if_known(result, name)) for name in _OF_THE_ROUND + _OF_THE_SPIN)
    for split in ("rtp_by_mode", "rtp_by_kind", "rtp_by_symbol"):
        yield from ((split, name, rtp) for name, rtp in getattr(result, split).items())
    for feature in result.features:
        name = feature.name if feature.kind == "spins" else f"{feature.kind} {feature.name}"
        for field in ("probability", "mean_spins", "mean_credits", "rtp"):
            yield f"features.{field}", name, getattr(feature, field)
    yield from (("jackpots.frequency", row.name, row.frequency) for row in result.jackpots)
    for event in result.events:
        name = event.name if event.mode == BASE else f"{event.name} in {event.mode}"
        yield "events.round_probability", name, event.round_probability
        yield "events.rtp", name, event.rtp
    for bet in result.bets:
        yield "bets.rtp", bet.name, bet.rtp
        yield "bets.capped_rtp", bet.name, bet.capped_rtp
    for step in result.cascade_steps:
        yield "cascade_steps.rtp", f"{step.mode} {step.step}", step.rtp
    for band in paid.win_bands(BAND_EDGES)[2:]:
        yield "win_bands.tail_probability", exact_text(band.low), band.tail_probability


def _if_known(result: Figures, name: str) -> Value | None:
    try:
        return cast(Value | None, getattr(result, name))
    except LimitError:
        return None


def _change(before: Value | None, after: Value | None) -> Value | None:
    if before is None or after is None:
        return None
    if isinstance(before, float) and isinstance(after, float):
        return after - before
    return difference(after, before)
