"""Figures as JSON. Exact numbers travel as text, since readers round large integers."""

import json
from math import isfinite

from pyprobe.exact import Exact, exact_text
from pyprobe.reports.numbers import Figure
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.uncertain import Bounded, Estimate

Json = dict[str, object]


def figure(value: Figure) -> Json:
    """A number with its kind: exact, bounded, estimated, or a float of an exact figure."""
    if isinstance(value, Bounded):
        return {"decimal": _decimal(value.value), "error_bound": _decimal(value.error)}
    if isinstance(value, Estimate):
        return {
            "decimal": _decimal(value.value),
            "standard_error": _decimal(value.standard_error),
            "confidence": value.confidence,
            "low": _decimal(value.low),
            "high": _decimal(value.high),
        }
    if isinstance(value, float):
        return {"decimal": _decimal(value)}
    return {"exact": exact_text(value), "decimal": _decimal(value)}


def distribution(values: Distribution) -> Json:
    """Outcomes and weights side by side, as exact text, with their total and moments."""
    return {
        "mean": figure(values.mean),
        "variance": figure(values.variance),
        "standard_deviation": figure(values.standard_deviation),
        "total": exact_text(values.total),
        "outcomes": list(map(exact_text, values.outcomes)),
        "weights": list(map(exact_text, values.weights)),
    }


def dumps(document: Json) -> str:
    return json.dumps(document, indent=2, allow_nan=False)


def _decimal(value: Exact | float) -> float | None:
    """None where JSON has no number for it."""
    try:
        return float(value) if isfinite(value) else None
    except OverflowError:
        return None
