"""Which backend runs, and why."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Literal, NamedTuple

from pyprobe.errors import BackendError
from pyprobe.exact import shown, to_whole

BackendName = Literal["cpp", "cython", "python"]
NAMES: tuple[BackendName, ...] = ("cpp", "cython", "python")
MAX_THREADS = 256
VECTOR_LEVELS = ("off", "avx2", "avx512")

_MODULES = {"cpp": ("_core", "C++20"), "cython": ("_fallback", "C")}


class Backend(NamedTuple):
    name: BackendName
    reason: str


@cache
def why_missing(name: BackendName) -> str | None:
    """Why this install lacks a backend, or None if it has it."""
    if name == "python":
        return None
    module, language = _MODULES[name]
    if find_spec(f"pyprobe.backends.{module}") is None:
        return f"it was not built: the install had no working {language} compiler or Python headers"
    try:
        import_module(f"pyprobe.backends.{module}")
    except ImportError as error:
        return f"it does not load: {error}"
    return None


def select(wanted: str | None = None) -> Backend:
    """The backend named by the argument or by PYPROBE_BACKEND, or else the fastest one here."""
    reason = "asked for"
    if wanted is None:
        wanted, reason = os.environ.get("PYPROBE_BACKEND") or None, "set by PYPROBE_BACKEND"
    if wanted is None:
        name = next(name for name in NAMES if why_missing(name) is None)
        if name == "cpp":
            return Backend(name, "the fastest")
        return Backend(name, f"cpp is missing, as {why_missing('cpp')}")
    for name in NAMES:
        if name == wanted:
            if why_missing(name):
                raise BackendError(f"backend {name} ({reason}) is missing, as {why_missing(name)}")
            return Backend(name, reason)
    raise BackendError(f"unknown backend {shown(wanted)} ({reason}); use cpp, cython or python")


@cache
def vector_levels() -> tuple[str, ...]:
    """The levels of vector instructions that the C++ core can use here, the widest last."""
    if why_missing("cpp"):
        return VECTOR_LEVELS[:1]
    from pyprobe.backends import _core

    return VECTOR_LEVELS[: _core.widest_simd() + 1]


def vector_level() -> int:
    """The place in VECTOR_LEVELS of the level that PYPROBE_VECTOR names, or else of the widest."""
    setting, usable = os.environ.get("PYPROBE_VECTOR") or "auto", vector_levels()
    if setting == "auto":
        return len(usable) - 1
    if setting not in VECTOR_LEVELS:
        raise BackendError(
            f"PYPROBE_VECTOR must be auto, off, avx2 or avx512, not {shown(setting)}"
        )
    if setting not in usable:
        raise BackendError(
            f"PYPROBE_VECTOR is {setting}, which this processor or this build lacks; "
            f"use auto, or {' or '.join(usable)}"
        )
    return usable.index(setting)


def thread_count(threads: int | None) -> int:
    """The number asked for, or else the cores that this process may use."""
    if threads is not None:
        return to_whole(threads, "threads", 1, MAX_THREADS)
    usable = getattr(os, "sched_getaffinity", None)
    return min(len(usable(0)) if usable else os.cpu_count() or 1, MAX_THREADS)
