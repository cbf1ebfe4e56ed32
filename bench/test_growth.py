"""How the time and peak memory of a slot count grow. Each size runs in a process of its own."""

import multiprocessing
import random
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from bench.specs import resized
from pyprobe import slots

STATUS = Path("/proc/self/status")
needs_peak = pytest.mark.skipif(not STATUS.exists(), reason="reads peak memory as Linux gives it")


def ways_with_multiplier_wilds():
    spec, rng = resized("ways-6x4-100", rows=5), random.Random(1)
    strips = [[stop for stop in reel.split() if stop != "W"] for reel in spec["reels"]]
    for strip in strips[1:]:
        for stop in rng.sample(range(len(strip)), round(0.15 * len(strip))):
            strip[stop] = rng.choice(["W2", "W3"])
    return spec | {"reels": strips, "wilds": {"W2": {"multiplier": 2}, "W3": {"multiplier": 3}}}


GAMES = {
    **{
        f"5x3, 20 lines, {n} stops": partial(resized, "lines-5x3-20-1000", n)
        for n in (50, 100, 250, 500, 1000)
    },
    **{
        f"5x4, 200 stops, {n} lines": partial(resized, "lines-5x4-100-100", 200, n)
        for n in (10, 25, 50, 100)
    },
}
HARD = {
    "5x4, 40 lines, 300 stops, a fifth wild": partial(resized, "wild-5x4-40-300"),
    "5x4, 40 lines, 300 stops, both ways": partial(resized, "both-5x4-40-100", 300),
    "6x5 ways, 15% multiplier wilds": ways_with_multiplier_wilds,
}


def peak_mb():
    return int(STATUS.read_text().split("VmHWM:")[1].split()[0]) // 1000


def solve(spec):
    warnings.simplefilter("ignore")
    result = slots.analyze(slots.Game.from_dict(spec), threads=2)
    return f"RTP {float(result.rtp):.4%}", peak_mb()


def race_with_peak(race, case, runner, spec, most_mb=None, **targets):
    limit = f" of {most_mb:,}" if most_mb else ""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(peak_mb).result()
        race(
            case,
            runner,
            lambda: process.submit(solve, spec).result(),
            lambda found: f"{found[0]}, peak {found[1]}{limit} MB",
            rounds=1,
            holds=lambda found: most_mb is None or found[1] < most_mb,
            **targets,
        )


@needs_peak
@pytest.mark.parametrize("name", GAMES | HARD)
def test_growth(race, name):
    speedup = 3 if name in HARD else 1 / 1.1
    race_with_peak(race, f"growth: {name}", "cpp", (GAMES | HARD)[name](), speedup=speedup)
