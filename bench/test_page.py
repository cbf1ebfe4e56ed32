"""The page as a whole process, and how reading and writing grow with the stops."""

import random
import subprocess
import sys

import pytest
import xlsxwriter

from pyprobe import slots
from pyprobe.backends.selector import why_missing
from pyprobe.reports.numbers import percent

# Shuffling brings scatters together, past the counts that the example lists.
pytestmark = pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")
needs_core = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")


def game_of(stops):
    """The example of 20 lines, on shuffled strips with the same mix of symbols."""
    rng = random.Random(1)
    game = slots.example("lines")
    strips = [reel.split() for reel in game.to_dict()["reels"]]
    return game.replace(reels=[rng.sample((strip * stops)[:stops], stops) for strip in strips])


def size(path):
    return f"{path.stat().st_size // 1024:,} kB"


def growth(stops, fewest):
    """Ten times the stops may take ten times as long."""
    return {"baseline": True} if stops == fewest else {"target": 0.1}


@needs_core
def test_whole_process(race, tmp_path):
    game, page = game_of(250), tmp_path / "par.html"
    game.save(tmp_path / "game.toml")
    command = [sys.executable, "-m", "pyprobe", "slots", "report", tmp_path / "game.toml"]
    race(
        "page, 5x3, 250 stops",
        "whole process",
        lambda: subprocess.run([*command, "-o", page], check=True, capture_output=True),
        answer=lambda _: size(page),
        guide=2,
    )
    assert percent(slots.rtp(game)) in page.read_text(encoding="utf-8")


@needs_core
@pytest.mark.parametrize("stops", [250, 2500])
def test_writing(race, tmp_path, stops):
    result, page = slots.analyze(game_of(stops)), tmp_path / "par.html"
    race(
        "writing the page",
        f"{stops:,} stops",
        lambda: slots.report(result, page),
        answer=lambda _: size(page),
        **growth(stops, 250),
    )
    assert f">{stops - 1:,}</td>" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("stops", [250, 2500])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_reading(race, tmp_path, kind, stops):
    game, path = game_of(stops), tmp_path / f"reels.{kind}"
    rows = [[f"Reel {n}" for n in range(1, 6)], *zip(*game.to_dict()["reels"], strict=True)]
    if kind == "csv":
        path.write_text("\n".join(map(",".join, rows)))
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    read = race(
        f"reading reels, {kind}",
        f"{stops:,} stops",
        lambda: game.replace(reels=str(path)),
        answer=lambda read: f"hash {read.hash[:12]}",
        rounds=7,
        **growth(stops, 250),
    )
    assert read.hash == game.hash
