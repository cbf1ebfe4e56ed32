"""The C++ scan against Cython's, on one thread and on the same part of each spin's cycle."""

from math import prod

import pytest

from bench.specs import needs, resized
from bench.test_simulation import game
from pyprobe import slots
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.run import RunOptions, kernels
from pyprobe.slots.run.boxes import size
from pyprobe.slots.run.counting import bare_spin

pytestmark = [needs("cpp"), needs("cython")]
pytestmark += [pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")]

SPINS = 10**7
STORED = ["lines-5x3-20-100", "lines-5x4-100-100", "both-5x3-10-60", "wild-5x4-40-300"]
STORED += ["ways-6x4-100", "ways-6x2to7-60"]
CASCADES = ["5x3, 20 lines, cascades", "6x5 anywhere, cascades", "7x7 clusters, cascades"]

each_backend = pytest.mark.parametrize("backend", ["cython", "cpp"])


def part_of(spin, spins):
    heights = prod(len(reel.heights) for reel in spin.reels)
    side = max(1, round((spins / heights) ** (1 / len(spin.strips))))
    return tuple(range(min(side, len(reel.symbols))) for reel in spin.strips)


def race_scan(race, name, played, backend, spins=SPINS):
    settings = RunOptions(backend=backend, method="scan", threads=1).settings()
    bare = dict.fromkeys(bare_spin(spin) for _, spin in spins_of(played._rules))
    parts = [(kernels.prepare(spin, name), part_of(spin, spins / len(bare))) for spin in bare]
    if any(kernels.scan_method(subject, settings) != "scan" for subject, _ in parts):
        pytest.skip(f"{backend} leaves this game to the reference")
    race(
        f"scan of {sum(size(box) for _, box in parts):,} stop combinations: {name}",
        backend,
        lambda: [kernels.scan(subject, box, settings, None) for subject, box in parts],
        lambda counts: (
            f"{sum(wins.mean * wins.total for wins in counts[0].joint.values())} credits"
        ),
        alone=True,
        baseline=backend == "cython",
        target=1 if backend == "cpp" else None,
    )


@each_backend
@pytest.mark.parametrize("name", STORED)
def test_stored(race, name, backend):
    race_scan(race, name, slots.Game.from_dict(resized(name)), backend)


@each_backend
@pytest.mark.parametrize("name", CASCADES)
def test_cascades(race, name, backend):
    race_scan(race, name, game(name), backend, SPINS // 10)


@each_backend
def test_outside_game(race, game_file, backend):
    race_scan(race, game_file.stem, slots.load(game_file), backend)
