"""The weight of each book, from the true chances of its stratum and its payout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from pyprobe.slots.handoff.strata import BookStratum, Floats

TOTAL_WEIGHT = 10**18
"""Before rounding. The platform adds weights up in 64 bits."""

Key = tuple[int, int]
"""A stratum's index, and a payout in tenths."""


def book_weights(
    strata: Sequence[BookStratum], books: Counter[Key], mean: float, cap: int | None
) -> Mapping[Key, int]:
    """The weight of one book of each kind, where `mean` is the game's mean payout."""
    keys = sorted(books)
    indexes, payouts = np.array(keys, np.float64).T
    chances, leverage = np.zeros(len(keys)), np.zeros(len(keys))
    for index, stratum in enumerate(strata):
        if (own := indexes == index).any():
            chances[own] = float(stratum.probability) * _gathered(stratum, payouts[own], cap)
            free = own & (payouts > 0) & (payouts != cap)
            if chances[free].sum() > 0:
                leverage[free] = payouts[free] - np.average(payouts[free], weights=chances[free])
    chances /= chances.sum()
    # Payouts past the books' ends have left a small error in the mean. One slope takes it out, and
    # leaves the chances of each stratum, of no win and of the cap as they are.
    if (spread := chances @ leverage**2) > 0:
        chances *= 1 + leverage * (mean - chances @ payouts) / spread
    return {
        key: max(1, round(chance * TOTAL_WEIGHT / books[key]))
        for key, chance in zip(keys, chances.tolist(), strict=True)
    }


def _gathered(stratum: BookStratum, found: Floats, cap: int | None) -> Floats:
    """Each payout keeps its true chance. One with no book gives it to its two neighbours.

    They share it so that the mean stays. No win and the cap take nothing from others.
    """
    gathered, rest = np.zeros(len(found)), stratum.chances.copy()
    is_free = (found > 0) & (found != cap)
    for place in np.flatnonzero(~is_free):
        same = stratum.payouts == found[place]
        gathered[place], rest[same] = rest[same].sum(), 0
    if (places := np.flatnonzero(is_free)).size:
        between = np.interp(stratum.payouts, found[places], np.arange(len(places)))
        lower = between.astype(np.int64)
        upper = np.minimum(lower + 1, len(places) - 1)
        np.add.at(gathered, places[lower], rest * (1 - (between - lower)))
        np.add.at(gathered, places[upper], rest * (between - lower))
    return gathered
