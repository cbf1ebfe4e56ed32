"""The two kinds of number that are not exact: bounded by proof, or estimated from a sample."""

from dataclasses import dataclass
from math import inf, nextafter
from numbers import Real

from pyprobe.errors import InputError
from pyprobe.exact import shown


@dataclass(frozen=True, init=False)
class Bounded:
    """A computed number whose true value is certainly within `error` of `value`.

    `low` and `high` are the ends of that range, or tighter ones where more is known (no chance is
    below 0). Where nothing bounds it from above, `error` and `high` are infinite.
    """

    value: float
    error: float
    low: float
    high: float

    def __init__(self, value: float, error: float, *, low: float = -inf, high: float = inf) -> None:
        value, error = float(value), float(error)
        if not error >= 0:
            raise InputError(f"an error bound must be at least 0, not {shown(error)}")
        # Rounding the ends outwards keeps them true.
        vars(self).update(
            value=value,
            error=error,
            low=max(float(low), nextafter(value - error, -inf) if error else value),
            high=min(float(high), nextafter(value + error, inf) if error else value),
        )

    def __float__(self) -> float:
        return self.value

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


@dataclass(frozen=True, init=False)
class Estimate:
    """A figure from a sample. `low` to `high` covers the truth in `confidence` of all samples.

    The interval is the normal one unless its ends are given.
    """

    value: float
    standard_error: float
    confidence: float
    low: float
    high: float

    def __init__(
        self,
        value: float,
        standard_error: float,
        confidence: float = 0.95,
        *,
        low: float | None = None,
        high: float | None = None,
    ) -> None:
        value, standard_error = float(value), float(standard_error)
        if not standard_error >= 0:
            raise InputError(f"a standard error must be at least 0, not {shown(standard_error)}")
        margin = normal_multiplier(confidence) * standard_error
        vars(self).update(
            value=value,
            standard_error=standard_error,
            confidence=float(confidence),
            low=value - margin if low is None else float(low),
            high=value + margin if high is None else float(high),
        )

    def __float__(self) -> float:
        return self.value

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


def to_confidence(confidence: object) -> float:
    """Check a confidence level."""
    if isinstance(confidence, Real) and 0 < confidence < 1 and 0 < float(confidence) < 1:  # type: ignore[operator]
        return float(confidence)
    raise InputError(f"confidence must be above 0 and below 1, like 0.95, not {shown(confidence)}")


def normal_multiplier(confidence: float) -> float:
    """How many standard errors a two-sided normal interval reaches: 1.96 for 0.95."""
    from statistics import NormalDist

    return -NormalDist().inv_cdf((1 - to_confidence(confidence)) / 2)
