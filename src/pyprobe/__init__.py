"""Exact probability for games of chance: slots, Memory, dice and cards."""

from importlib import import_module
from typing import TYPE_CHECKING

from pyprobe.errors import BackendError, InputError, LimitError, PyprobeError, PyprobeWarning
from pyprobe.stats.distribution import Distribution
from pyprobe.version import __version__

__all__ = [
    "BackendError",
    "Distribution",
    "InputError",
    "LimitError",
    "PyprobeError",
    "PyprobeWarning",
    "__version__",
    "dice",
    "memory",
    "slots",
    "stats",
]

if TYPE_CHECKING:
    from pyprobe import dice, memory, slots, stats
else:

    def __getattr__(name: str) -> object:
        # A subject is imported on first use, which keeps `import pyprobe` quick.
        if name in __all__:
            return import_module(f"pyprobe.{name}")
        raise AttributeError(f"module 'pyprobe' has no attribute {name!r}")
