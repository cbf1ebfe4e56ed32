"""Figures as JSON. Exact numbers travel as text, since readers round large integers."""

import json
from math import isfinite
from typing import Protocol

from pyprobe.exact import Exact, exact_text
from pyprobe.reports.numbers import Figure
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded, Estimate

Json = dict[str, object]


class HasMoments(Protocol):
    @property
    def mean(self) -> Figure: ...
    @property
    def variance(self) -> Figure: ...
    @property
    def standard_deviation(self) -> Figure: ...


def figure(value: Figure) -> Json:
    """A number with its kind: exact, bounded, estimated, or a float of an exact figure."""
    if isinstance(value, Bounded):
        return {"decimal": _decimal(value.value), "error": _decimal(value.error), **_ends(value)}
    if isinstance(value, Estimate):
        return {
            "decimal": _decimal(value.value),
            "standard_error": _decimal(value.standard_error),
            "confidence": value.confidence,
            **_ends(value),
        }
    if isinstance(value, float):
        return {"decimal": _decimal(value)}
    return {"exact": exact_text(value), "decimal": _decimal(value)}


def optional(value: Figure | None) -> Json | None:
    return None if value is None else figure(value)


def moments(values: HasMoments) -> Json:
    return {
        "mean": figure(values.mean),
        "variance": figure(values.variance),
        "standard_deviation": figure(values.standard_deviation),
    }


def distribution(values: Distribution) -> Json:
    """Outcomes and weights side by side, as exact text, with their total and moments."""
    return {
        **moments(values),
        "total": exact_text(values.total),
        "outcomes": list(map(exact_text, values.outcomes)),
        "weights": list(map(exact_text, values.weights)),
    }


def dumps(document: Json) -> str:
    return json.dumps(document, indent=2, allow_nan=False)


def _ends(value: Bounded | Estimate) -> Json:
    return {"low": _decimal(value.low), "high": _decimal(value.high)}


def _decimal(value: Exact | float) -> float | None:
    """None where JSON has no number for it."""
    try:
        return float(value) if isfinite(value) else None
    except OverflowError:
        return None
