"""The time estimate over the time that the count then takes. Needs two idle cores."""

from time import perf_counter

import pytest

from bench.specs import FOLDER, needs, resized
from bench.test_growth import HARD
from pyprobe import slots

pytestmark = [needs("cpp"), pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")]

WITHIN = 1.5
SCAN = {"method": "scan"}


def loaded(name):
    return lambda: slots.load(FOLDER / f"{name}.toml").to_dict()


CASES = {
    "merge, wild lines": (lambda: resized("wild-5x4-40-300"), {}),
    "merge, ways": (HARD["6x5 ways, 15% multiplier wilds"], {}),
    "merge, cascades": (lambda: resized("lines-5x3-20-250", 300, cascade={}), {}),
    "tumble": (loaded("modern/tumble-plain"), {}),
    "tumble, bombs": (loaded("modern/tumble-bombs"), {}),
    "states": (loaded("modern/sticky-wilds"), {}),
    "scan, lines": (lambda: resized("lines-5x3-20-250", 90), SCAN),
    "scan, ways": (lambda: resized("ways-6x4-100", 30), SCAN),
    "scan, cascades": (lambda: resized("lines-5x3-20-250", 56, cascade={}), SCAN),
    "scan, Cython": (lambda: resized("lines-5x3-20-250", 60), SCAN | {"backend": "cython"}),
}


@pytest.mark.parametrize("name", CASES)
def test_estimate(race, name):
    spec, options = CASES[name]
    game = slots.Game.from_dict(spec())
    estimate = slots.estimate_time(game, threads=2, **options).seconds

    def ratio():
        start = perf_counter()
        slots.analyze(game, threads=2, **options)
        return estimate / (perf_counter() - start)

    race(
        "time estimate",
        name,
        ratio,
        lambda ratio: f"estimate ÷ time {ratio:.2f}, of {1 / WITHIN:.2f} to {WITHIN}",
        rounds=1,
        holds=lambda ratio: 1 / WITHIN <= ratio <= WITHIN,
        alone=True,
    )
