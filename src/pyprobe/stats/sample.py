"""Observed results, in whichever form a caller has them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pyprobe.errors import InputError
from pyprobe.exact import shown, to_exact, to_whole
from pyprobe.stats.base import Number
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.estimated import EstimatedDistribution

MAX_ROUNDS = 10**15

Observed = EstimatedDistribution | Distribution | Mapping[Any, int] | Iterable[Number]
"""A simulation, counts by outcome, or a list of outcomes."""


def to_counts(observed: Observed) -> Distribution:
    """The sample as a distribution whose weights are its counts."""
    if isinstance(observed, EstimatedDistribution):
        counts = observed.counts
    elif isinstance(observed, Distribution):
        counts = observed
    elif isinstance(observed, str | bytes) or not isinstance(observed, Iterable):
        raise InputError(
            f"observed results must be a list of outcomes or a dict of counts, not "
            f"{shown(observed)}; stats.read_observed reads them from a file"
        )
    else:
        tally = (
            {key: to_whole(n, f"the count of {shown(key)}") for key, n in observed.items()}
            if isinstance(observed, Mapping)
            else Counter(to_exact(outcome, "an observed outcome") for outcome in observed)
        )
        if not any(tally.values()):
            raise InputError("there are no observed results")
        counts = Distribution(tally)
    to_whole(counts.total, "the number of observed rounds", limit=MAX_ROUNDS)
    return counts
