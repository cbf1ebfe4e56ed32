"""Result types and tests of fit, shared by slots, Memory and dice."""

from importlib import import_module
from typing import TYPE_CHECKING

from pyprobe.stats.distribution import Distribution

__all__ = [
    "BinomialTest",
    "Bounded",
    "BoundedDistribution",
    "Distribution",
    "Estimate",
    "EstimatedDistribution",
    "Fit",
    "Group",
    "Significance",
    "binomial_test",
    "goodness_of_fit",
    "read_observed",
]

if TYPE_CHECKING:
    from pyprobe.stats.bounded import BoundedDistribution
    from pyprobe.stats.estimated import EstimatedDistribution
    from pyprobe.stats.fit import (
        BinomialTest,
        Fit,
        Group,
        Significance,
        binomial_test,
        goodness_of_fit,
    )
    from pyprobe.stats.observed import read_observed
    from pyprobe.stats.uncertain import Bounded, Estimate
else:
    # These are imported on first use, since `import pyprobe` must not wait for numpy.
    _HOMES = {
        "BinomialTest": "fit",
        "Bounded": "uncertain",
        "BoundedDistribution": "bounded",
        "Estimate": "uncertain",
        "EstimatedDistribution": "estimated",
        "Fit": "fit",
        "Group": "fit",
        "Significance": "fit",
        "binomial_test": "fit",
        "goodness_of_fit": "fit",
        "read_observed": "observed",
    }

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
