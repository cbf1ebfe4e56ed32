"""What the three subjects say and take alike."""

import json
from fractions import Fraction
from math import inf

import pytest

from pyprobe import InputError, dice, memory, slots
from pyprobe.reports.json_output import figure
from pyprobe.reports.numbers import percent
from pyprobe.reports.slots.wording import award_text, mode_title
from pyprobe.stats import Bounded

DIGITS = slots.example("digits")
RESULTS = {
    "slots": lambda: slots.analyze(DIGITS),
    "slots simulated": lambda: slots.simulate(DIGITS, rounds=200, seed=1, backend="python"),
    "memory": lambda: memory.analyze(3),
    "memory graph": lambda: memory.graph(2),
    "dice": lambda: dice.analyze("2d6"),
    "distribution": lambda: dice.parse("2d6"),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_plot_takes_a_path(kind, tmp_path):
    assert RESULTS[kind]().plot(tmp_path / "plot.svg").axes
    assert b"<svg" in (tmp_path / "plot.svg").read_bytes()


@pytest.mark.parametrize("game", ["slots digits --backend python", "memory 3", "dice 2d6"])
def test_rounds_and_seeds(cli, game):
    subject, *rest = game.split()
    output = cli(subject, "simulate", *rest, "--rounds", "2e2", "--seed", 2**64 - 1, "--json")
    document = json.loads(output.stdout)
    run = document.get("simulation", document)
    assert (run["rounds"], run["seed"]) == (200, str(2**64 - 1))
    for wrong in ("2.5", "0", "many"):
        assert "rounds" in cli(subject, "simulate", *rest, "--rounds", wrong, status=2).stderr


@pytest.mark.filterwarnings("ignore:simulating on the Python:pyprobe.PyprobeWarning")
def test_a_simulation_says_why_its_backend_ran(backend):
    result = slots.simulate(DIGITS, rounds=10, backend=backend)
    expected = (backend, "asked for")
    if backend == "cython":
        expected = ("python", "cython (asked for) has no simulator")
    assert (result.backend, result.backend_reason) == expected


@pytest.mark.parametrize("call", ["analyze", "estimate_time", "rtp", "rtp_breakdown", "simulate"])
def test_a_path_is_no_game(call):
    with pytest.raises(InputError, match=f"^{call} needs a Game, from slots.load"):
        getattr(slots, call)("game.toml")


def test_the_breakdown_agrees_with_the_count():
    found, counted = slots.rtp_breakdown(DIGITS), slots.analyze(DIGITS)
    assert (found.rtp, found.partial_rtp, found.left_out) == (Fraction(9, 200), None, ())
    assert (found.rtp_parts, found.par_table) == (counted.rtp_parts, counted.par_table)


def test_an_open_bound_is_null_in_json():
    assert figure(Bounded(5, inf, low=4)) == {"decimal": 5, "error": None, "low": 4, "high": None}


@pytest.mark.parametrize(
    ("share", "places", "text"),
    [
        (Fraction(954, 10**6), 1, "0.095%"),
        (Fraction(-954, 10**9), 4, "-0.000095%"),
        (Fraction(954, 10**15), 4, "9.54e-11%"),
        (Bounded(0.25, 3.2e-7), 4, "25.0000% ± 0.00004%"),
    ],
)
def test_small_shares(share, places, text):
    assert percent(share, places) == text


def test_free_spins_in_words():
    assert (mode_title("free"), mode_title("super")) == ("Free spins", "Free spins (super)")
    assert award_text("spins", "free", 10) == "10 free spins"
    assert award_text("spins", "super", 1) == "1 free spin (super)"
