"""Exact slot figures, timed from a plain dict, with two threads."""

import subprocess
import sys
from functools import partial
from timeit import timeit

import pytest

from bench.specs import resized, stored
from pyprobe import slots
from pyprobe.reports.numbers import percent

pytestmark = pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")

# The guide in seconds, and the wanted ratio to a scanner given with --outside.
STORED = {
    "lines-5x3-20-100": (0.02, 70_000),
    "lines-5x3-20-250": (0.2, 700_000),
    "lines-5x3-20-1000": (4, 30_000_000),
    "lines-5x4-40-200": (0.4, 300_000),
    "lines-5x4-100-100": (0.07, 80_000),
    "lines-6x4-40-80": (0.08, None),
    "both-5x3-10-60": (0.13, None),
    "ways-6x4-100": (0.02, 7_000_000),
    "ways-6x2to7-60": (0.6, None),
    "ways-7x3-600": (1.3, None),
    "wild-5x4-100-100": (1.5, None),
    "wild-5x4-40-300": (15, None),
    "both-5x4-40-100": (1.5, None),
}
RESIZED = {
    "lines-5x3-20-40": (0.002, {"name": "lines-5x3-20-100", "stops": 40}),
    "cascade-5x3-20-200": (5, {"name": "lines-5x3-20-250", "stops": 200, "cascade": {}}),
    "cascade-ways-6x4-40": (None, {"name": "ways-6x4-100", "stops": 40, "cascade": {}}),
}
OUTSIDE_GUIDES = {"slotopol-ct-sugartown": 1}
# The wanted ratio to version 0.1.0, given with --against.
SPEEDUPS = {
    "lines-5x3-20-250": 2,
    "lines-5x3-20-1000": 2,
    "ways-6x4-100": 2,
    "wild-5x4-40-300": 3,
    "cascade-5x3-20-200": 3,
    "slotopol-ct-burningbrilliants": 2,
    "slotopol-ct-winstorm": 2,
    "slotopol-netent-gonzosquest": 2,
}


def figures(spec, **options):
    result = slots.analyze(slots.Game.from_dict(spec), threads=2, **options)
    return result.rtp, result.variance, result.hit_rate


def answer(found):
    return f"RTP {percent(found[0])}, variance {float(found[1]):.4f}"


def spins_in(spec):
    modes = slots.Game.from_dict(spec)._rules.modes.values()
    return sum(spin.combinations for mode in modes for _, spin in mode.variants)


def race_merge(race, case, spec, guide=None, target=None):
    call = partial(figures, spec, backend="cpp")
    rounds = max(3, min(100, round(1 / timeit(call, number=1))))  # About a second in all.
    race(
        case,
        "merge",
        call,
        answer,
        target=target,
        guide=guide,
        rounds=rounds,
        spins=spins_in(spec),
        speedup=SPEEDUPS.get(case, 1 / 1.1),
    )


@pytest.mark.parametrize("name", STORED)
def test_stored(race, name):
    race_merge(race, name, stored(name), *STORED[name])


@pytest.mark.parametrize("name", RESIZED)
def test_resized(race, name):
    guide, changes = RESIZED[name]
    race_merge(race, name, resized(**changes), guide)


def test_outside_game(race, game_file):
    race_merge(
        race, game_file.stem, slots.load(game_file).to_dict(), OUTSIDE_GUIDES.get(game_file.stem)
    )


@pytest.mark.parametrize(
    ("backend", "method", "stops", "target"),
    [
        ("python", "scan", 7, None),
        ("cython", "scan", 40, 100),
        ("cpp", "scan", 40, 1000),
        ("cpp", "merge", 40, None),
    ],
)
def test_backends(race, backend, method, stops, target):
    spec = resized("lines-5x3-20-100", stops)
    race(
        "backends on lines-5x3-20-40",
        f"{backend} {method}" + f", {stops} stops" * (stops != 40),
        lambda: figures(spec, backend=backend, method=method),
        answer,
        baseline=backend == "python",
        target=target,
        scale=(40 / stops) ** 5,
    )


def test_scan(race):
    spec = resized("lines-5x3-20-100", 60)
    call = partial(figures, spec, backend="cpp", method="scan")
    race("scan-5x3-20-60", "cpp scan", call, answer, target=10, spins=spins_in(spec))


def test_rtp_alone(race):
    spec = stored("lines-5x3-20-250")
    race(
        "lines-5x3-20-250, RTP alone",
        "slots.rtp",
        lambda: slots.rtp(slots.Game.from_dict(spec)),
        percent,
        guide=0.001,
        rounds=50,
    )


@pytest.mark.parametrize(
    ("arguments", "guide", "word"),
    [
        (["-m", "pyprobe", "slots", "analyze", "lines"], 0.4, "RTP"),
        (["-c", "import pyprobe; print(pyprobe.__name__)"], 0.05, "pyprobe"),
    ],
)
def test_whole_process(race, arguments, guide, word):
    def run():
        return subprocess.check_output([sys.executable, *arguments], encoding="utf-8")

    def line_with_word(output):
        return " ".join(next(line for line in output.splitlines() if word in line).split())

    case = "pyprobe slots analyze lines" if word == "RTP" else "import pyprobe"
    race(case, "whole process", run, line_with_word, guide=guide, rounds=7)
