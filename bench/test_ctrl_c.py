"""How soon Ctrl-C ends a count. Each row runs for 2 s before it, and has 0.2 s more to stop."""

import signal
import threading
from time import perf_counter

import pytest

from bench.specs import needs, resized
from pyprobe import slots

RUN_SECONDS = 2.0
STOP_SECONDS = 0.2


@pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")
@pytest.mark.parametrize(
    ("backend", "method"),
    [
        pytest.param("cpp", "merge", marks=needs("cpp")),
        pytest.param("cpp", "scan", marks=needs("cpp")),
        pytest.param("cython", "scan", marks=needs("cython")),
        ("python", "scan"),
    ],
)
def test_ctrl_c(race, backend, method):
    game = slots.Game.from_dict(resized("wild-5x4-40-300", 1000, direction="both"))

    def interrupted():
        start = perf_counter()
        timer = threading.Timer(RUN_SECONDS, signal.raise_signal, [signal.SIGINT])
        timer.start()
        try:
            with pytest.raises(KeyboardInterrupt):
                slots.analyze(game, backend=backend, method=method, threads=2)
        finally:
            timer.cancel()
        return f"stopped in {1000 * (perf_counter() - start - RUN_SECONDS):.0f} ms"

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        guide = RUN_SECONDS + STOP_SECONDS
        race("Ctrl-C", f"{backend} {method}", interrupted, guide=guide, rounds=1)
    finally:
        signal.signal(signal.SIGINT, previous)
