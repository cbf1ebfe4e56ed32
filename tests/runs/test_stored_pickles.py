"""Games and results that each release pickled, each beside the figures that it gave there."""

import gzip
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from pyprobe import slots
from pyprobe.slots.run import kernels
from pyprobe.stats import Bounded, BoundedDistribution

FOLDER = Path(__file__).with_name("stored")
DATA, LATER = (
    gzip.decompress((FOLDER / f"version-{version}.pickle.gz").read_bytes())
    for version in ("0.1.0", "0.2.0")
)
STORED = pickle.loads(DATA) | pickle.loads(LATER)
# These are judged afresh, by the pay table as well.
REVISED = {"settled"}


def same(now, then):
    if isinstance(then, Bounded):
        return now.low <= then.high and then.low <= now.high
    if isinstance(then, BoundedDistribution):
        return same(now.at_least(5), then.at_least(5))
    if hasattr(then, "max_win"):
        return same(now.rtp, then.rtp)
    if isinstance(then, tuple):
        return len(now) == len(then) and all(map(same, now, then))
    return now == then


@pytest.mark.parametrize("name", STORED)
def test_it_gives_the_same_figures(name):
    result, figures = STORED[name]
    again = pickle.loads(pickle.dumps(result))
    for figure in figures.keys() - REVISED:
        assert same(getattr(result, figure), figures[figure]), figure
        if not hasattr(figures[figure], "rtp"):
            assert same(getattr(again, figure), figures[figure]), figure
    assert type(again) is type(result)
    assert "stored_results" not in type(result).__module__


def test_a_stored_game_has_its_rules_at_every_bet():
    game, _ = STORED["bonuses game"]
    fresh = slots.Game.from_dict(game.to_dict())
    assert [bet._rules for bet in game.bets.values()] == [bet._rules for bet in fresh.bets.values()]
    assert slots.rtp(game) == STORED["bonuses analysis"][1]["rtp"]


def test_a_stored_analysis_is_not_counted_again(monkeypatch, tmp_path):
    for method in ("merge_each", "scan"):
        monkeypatch.delattr(kernels, method)
    result, figures = pickle.loads(DATA)["cascade analysis"]
    assert result.variance == figures["variance"]
    monkeypatch.undo()
    slots.report(result, tmp_path / "par.html")


@pytest.mark.parametrize("data", [DATA, LATER], ids=["0.1.0", "0.2.0"])
def test_a_fresh_process_opens_them(data):
    code = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    opened = subprocess.check_output([sys.executable, "-c", code], input=data)
    assert int(opened) == len(pickle.loads(data))
