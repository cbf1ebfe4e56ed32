"""Result types and tests of fit, shared by slots, Memory and dice."""

from pyprobe.stats.distribution import Distribution

__all__ = ["Distribution"]
