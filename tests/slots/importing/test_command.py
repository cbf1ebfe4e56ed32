import re
from pathlib import Path

import pytest

from pyprobe import slots
from tests.slots.importing.samples import GAME, LINES, PAYS, columns, text

FILES = ["--reels", "reels.csv", "--pays", "pays.csv", "--lines", "lines.csv"]


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = ["Position", "Reel 1", "Reel 2", "Reel 3"]
    Path("reels.csv").write_text(text([["Harbour"], header, *columns(index=0)], ";"))
    pays = [[symbol, count, pay] for symbol, row in PAYS.items() for count, pay in row.items()]
    Path("pays.csv").write_text(text(pays))
    Path("lines.csv").write_text(text(LINES))


@pytest.mark.parametrize("output", ["game.toml", "game.json"])
def test_it_writes_the_game_and_says_what_it_inferred(cli, output):
    printed = cli("slots", "import", *FILES, "-o", output).output
    assert slots.load(output).hash == slots.Game.from_dict(GAME).hash
    for fact in [
        r"Layout +a column a reel \(B, C, D\)",
        "Header +row 1 'Harbour', row 2 'Position",
        "Index column +A",
        "Reel lengths +12, 12, 12",
        "Top row +numbered 0",
        "Blanks +N/A W 777 0",
    ]:
        assert re.search(fact, printed)


def test_the_comments_show_how_to_follow_the_files(cli):
    cli(
        "slots",
        "import",
        *FILES,
        "--reels-index",
        "--pays-columns",
        "symbol,count,pay",
        "-o",
        "g.toml",
    )
    links = re.findall(r"#   (\w+ = \{ file.*)", Path("g.toml").read_text())
    Path("linked.toml").write_text("\n".join(["rows = 3", *links]))
    assert slots.load("linked.toml").hash == slots.load("g.toml").hash


def test_roles(cli):
    arguments = ["slots", "import", *FILES, "--wild", "W", "--scatter", "10", "-o", "g.toml"]
    Path("pays.csv").write_text("Symbol,2,3+\nH1,2,50\n10,,4\n")
    assert "--scatter-pays" in cli(*arguments, status=2).output
    cli(*arguments, "--scatter-pays", "times-bet", "--bet", "2.5")
    spec = slots.load("g.toml").to_dict()
    assert (spec["wilds"], list(spec["pays"])) == ({"W": {}}, ["H1"])
    assert spec["scatters"] == {"10": {"pays_times_bet": {"3+": 4}}}


def test_an_ambiguous_file_names_the_flag_and_writes_nothing(cli):
    Path("lines.csv").write_text("1,1,1\n2,2,2\n")
    arguments = ["slots", "import", *FILES, "--rows", 3, "-o", "g.toml"]
    assert "--lines-first-row 0 or --lines-first-row 1" in cli(*arguments, status=2).output
    assert not Path("g.toml").exists()
    cli(*arguments, "--lines-first-row", 1)
    assert slots.load("g.toml").to_dict()["lines"] == [[0, 0, 0], [1, 1, 1]]


def test_an_input_is_never_replaced(cli):
    Path("reels.toml").write_text(before := text(columns()))
    result = cli("slots", "import", "--reels", "reels.toml", "-o", "reels.toml", status=2)
    assert "is an input" in result.output
    assert Path("reels.toml").read_text() == before
