"""The chart of distributions, which all subjects share. Importing this loads matplotlib."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from pyprobe.reports.pictures import COLOURS, LONGEST_LABEL, drawing, label

_MOST_BARS = 120
_HIDDEN_TAIL = 1e-4

Floats = NDArray[np.float64]


class Plottable(Protocol):
    """Any of the three kinds of distribution."""

    def to_arrays(self) -> tuple[Floats, Floats]: ...


def distributions_chart(
    series: Mapping[str, Plottable], *, title: str = "", x_label: str = "Outcome"
) -> Figure:
    """The first distribution as bars, and the others as dots over it, each under its name."""
    with drawing() as figure:
        _draw(figure.add_subplot(), series, title, x_label)
    return figure


def _draw(axes: Axes, series: Mapping[str, Plottable], title: str, x_label: str) -> None:
    arrays, cropped = _cropped([each.to_arrays() for each in series.values()])
    arrays, width, binned = _binned(arrays)
    handles: list[Any] = [axes.bar(*arrays[0], width=width * 0.85, color=COLOURS[0], alpha=0.55)]
    for index, (held, shares) in enumerate(arrays[1:]):
        # An outcome that never came up gets its dot too, at 0.
        outcomes = np.union1d(held, arrays[0][0])
        chances = np.bincount(np.searchsorted(outcomes, held), shares, len(outcomes))
        handles += axes.plot(
            outcomes,
            chances,
            linestyle="none",
            marker="oDs^"[index % 4],
            markersize=5 if len(outcomes) <= 50 else 3,
            color=COLOURS[(index + 1) % len(COLOURS)],
            clip_on=False,
        )
    if len(series) > 1:
        # Below the axes, where its markers cannot pass for data.
        names = list(map(label, series))
        across = len(names) if sum(map(len, names)) <= LONGEST_LABEL else 1
        axes.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=across)
    notes = [f"in groups of {width:g}"] * binned + ["far tails left out"] * cropped
    axes.set_xlabel(label(x_label) + (f" ({', '.join(notes)})" if notes else ""))
    axes.set_ylabel("Chance")
    axes.set_title(label(title))
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    if all((outcomes % 1 == 0).all() for outcomes, _ in arrays):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _cropped(arrays: list[tuple[Floats, Floats]]) -> tuple[list[tuple[Floats, Floats]], bool]:
    """Leave out long tails, which would squeeze all that can be seen into a sliver."""
    low, high = np.inf, -np.inf
    for outcomes, chances in arrays:
        running = np.cumsum(chances)
        ends = np.searchsorted(running, np.array([_HIDDEN_TAIL, 1 - _HIDDEN_TAIL]) * running[-1])
        low, high = min(low, outcomes[ends[0]]), max(high, outcomes[ends[1]])
    span = max(x[-1] for x, _ in arrays) - min(x[0] for x, _ in arrays)
    if max(len(x) for x, _ in arrays) <= 20 or high - low >= span * 0.6:
        return arrays, False
    shown = [(x >= low) & (x <= high) for x, _ in arrays]
    return [(x[kept], p[kept]) for (x, p), kept in zip(arrays, shown, strict=True)], True


def _binned(arrays: list[tuple[Floats, Floats]]) -> tuple[list[tuple[Floats, Floats]], float, bool]:
    """The series in bars wide enough to see, that width, and whether outcomes were joined."""
    points = np.unique(np.concatenate([outcomes for outcomes, _ in arrays]))
    gap = float(np.diff(points).min()) if len(points) > 1 else 1.0
    bars = round((points[-1] - points[0]) / gap) + 1
    if bars <= _MOST_BARS:
        return arrays, gap, False
    # A whole number of gaps to a bar, or some bars would hold more outcomes than others.
    width = gap * ceil(bars / _MOST_BARS)
    joined = []
    for outcomes, chances in arrays:
        sums = np.bincount(((outcomes - points[0] + gap / 2) // width).astype(int), chances)
        held = np.flatnonzero(sums)
        joined.append((points[0] + held * width + (width - gap) / 2, sums[held].astype(float)))
    return joined, width, True
