"""How the time and peak memory of a slot count grow. Each size runs in a process of its own."""

import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from bench.specs import resized
from pyprobe import slots

STATUS = Path("/proc/self/status")
pytestmark = pytest.mark.skipif(not STATUS.exists(), reason="reads peak memory as Linux gives it")

SIZES = {
    **{
        f"5x3, 20 lines, {n} stops": ("lines-5x3-20-1000", n, 20) for n in (50, 100, 250, 500, 1000)
    },
    **{f"5x4, 200 stops, {n} lines": ("lines-5x4-100-100", 200, n) for n in (10, 25, 50, 100)},
    "5x4, 40 lines, 300 stops, a fifth wild": ("wild-5x4-40-300", None, None),
    "5x4, 40 lines, 300 stops, both ways": ("both-5x4-40-100", 300, None),
}


def peak_mb():
    return int(STATUS.read_text().split("VmHWM:")[1].split()[0]) // 1000


def solve(size):
    warnings.simplefilter("ignore")
    result = slots.analyze(slots.Game.from_dict(resized(*size)), threads=2)
    return f"RTP {float(result.rtp):.4%}, peak {peak_mb()} MB"


@pytest.mark.parametrize("name", SIZES)
def test_growth(race, name):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(peak_mb).result()
        race(
            f"growth: {name}", "cpp", lambda: process.submit(solve, SIZES[name]).result(), rounds=1
        )
