"""Exact figures of pay-anywhere cascades, with two threads.

The import of `why_not` keeps these rows from a build that would scan them for half an hour.
"""

import pytest

from bench.specs import FOLDER
from bench.test_growth import needs_peak, race_with_peak
from bench.test_slots import answer, figures
from pyprobe import slots
from pyprobe.slots.spin.methods import why_not

pytestmark = pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")

GUIDES = {"tumble-plain": 20, "tumble-bombs": 90}
MOST_MB = 2_000
SCANNED_STOPS = 16


@needs_peak
@pytest.mark.parametrize("name", GUIDES)
def test_tumble(race, name):
    game = slots.load(FOLDER / f"{name}.toml")
    spins = [spin for mode in game._rules.modes.values() for _, spin in mode.variants]
    assert not any(why_not("tumble", spin) for spin in spins)
    race_with_peak(race, name, "tumble", game.to_dict(), MOST_MB, guide=GUIDES[name])


def test_scan(race):
    spec = slots.load(FOLDER / "tumble-plain.toml").to_dict()
    strips = [reel.split() for reel in spec["reels"]]
    spec["reels"] = [strip[:SCANNED_STOPS] for strip in strips]
    race(
        "tumble-plain",
        f"scan, {SCANNED_STOPS} stops",
        lambda: figures(spec, backend="cpp", method="scan"),
        answer,
        baseline=True,
        scale=(len(strips[0]) / SCANNED_STOPS) ** len(strips),
    )
