"""A Dask cluster as an executor."""

import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from pyprobe.errors import BackendError, InputError, PyprobeWarning
from pyprobe.exact import shown

CONNECT_SECONDS = 10.0


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """Connect to a running scheduler, and leave it running afterwards."""
    with _connect(address) as client:
        if not client.nthreads():
            warnings.warn(
                f"the scheduler at {address} has no workers yet; the run waits for them",
                PyprobeWarning,
                stacklevel=3,
            )
        yield client.get_executor(pure=False)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError as error:
        raise BackendError(
            "a Dask scheduler needs the extra 'cluster': pip install 'pyprobe-games[cluster]'"
        ) from error
    wrong = f"the scheduler's address must be like tcp://HOST:PORT, not {shown(address)}"
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port[:6]) < 2**16:
        raise InputError(wrong)
    connect: Any = distributed.Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise BackendError(
            f"no Dask scheduler answered at {address} within {CONNECT_SECONDS:g} s"
        ) from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{wrong}: {error}") from error
