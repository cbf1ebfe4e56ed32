"""The Memory kernels of each backend, behind one interface."""

from importlib import import_module
from typing import Protocol, cast

from pyprobe.backends.selector import BackendName
from pyprobe.progress import Progress

_MODULES = {
    "cpp": "pyprobe.backends._core",
    "cython": "pyprobe.backends._fallback",
    "python": "pyprobe.memory.reference",
}


class Kernels(Protocol):
    """They count mismatches, and trust their arguments. Only C++ uses threads and vectors."""

    def memory_deals(
        self, pairs: int, known: int, threads: int, progress: Progress | None, simd: int, /
    ) -> list[int]:
        """How many deals have 0, 1, ... mismatches."""

    def memory_games(
        self,
        pairs: int,
        known: int,
        copies: int,
        capacity: int,
        rounds: int,
        seed: int,
        threads: int,
        progress: Progress | None,
        /,
    ) -> dict[int, int]: ...


def kernels_of(backend: BackendName) -> Kernels:
    return cast(Kernels, import_module(_MODULES[backend]))
