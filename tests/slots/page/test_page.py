import html
import json
import re
from base64 import b64decode
from math import log10
from xml.etree import ElementTree

import pytest

from pyprobe import InputError, __version__, slots
from pyprobe.reports.numbers import percent
from pyprobe.reports.page import writing
from tests.slots.page.games import CASCADE_GAME, HOSTILE_GAME, LINE_GAME, NAMES


def analyzed(spec):
    return slots.analyze(slots.Game.from_dict(spec))


def sections(folder, result, **options):
    slots.report(result, folder / "par.html", **options)
    page = (folder / "par.html").read_text(encoding="utf-8")
    return dict(re.findall(r'<section id="(.*?)">(.*?)</section>', page, re.DOTALL)) | {"": page}


def rows(section):
    return [
        [
            html.unescape(re.sub("<.*?>", "", cell))
            for cell in re.findall("<t[dh].*?>(.*?)</t[dh]>", row)
        ]
        for row in re.findall("<tr>(.*?)</tr>", section)
    ]


@pytest.fixture(scope="module")
def result():
    return analyzed(LINE_GAME)


@pytest.fixture(scope="module")
def page(result, tmp_path_factory):
    return sections(tmp_path_factory.mktemp("page"), result, confidence=0.9)


def test_it_states_the_figures_and_how_they_were_made(result, page):
    assert ["RTP", percent(result.capped.rtp)] in rows(page["summary"])
    assert rows(page["return"])[-1][-2] == percent(result.rtp)
    for fact in ("exact", "bounded", result.game.hash, __version__):
        assert fact in page["method"]
    assert "(90%)" in page["confidence"]
    assert {"rules", "features", "win-distribution", "combinations", "overlaps"} < page.keys()
    assert "cascades" not in page


def test_it_shows_the_game(page):
    assert rows(page["pays"]) == [
        *(["Symbol", "2", "3"], ["A", "1", "5"], ["B", "–", "0.5"], ["W", "2", "9"]),
        *(["Scatter", "3"], ["S", "4 credits; 2 free spins"]),
    ]
    assert re.findall('points="(.*?) "', page["paylines"]) == ["5,5 15,5 25,5", "5,5 15,15 25,5"]
    assert ["B", "2", "2", "1"] in rows(page["symbol-counts"])
    assert rows(page["symbol-counts"])[-1] == ["Total", "5", "5", "4"]
    assert ["4", "B", "", ""] in rows(page["strips"])
    assert ["1", "B ×3", "B ×2", "W ×1"] in rows(page["strips"])


def test_a_cascade_game(tmp_path):
    page = sections(tmp_path, analyzed(CASCADE_GAME))
    assert rows(page["pays"]) == [["Symbol", "3–4", "5+"], ["A", "2", "7"], ["B", "1", "1"]]
    assert rows(page["cascades"])[1][0] == "1"
    assert "paylines" not in page


def test_every_stop_of_a_long_strip_is_listed_once(tmp_path):
    strip = [f"s{n % 7}" for n in range(233)]
    page = sections(tmp_path, analyzed({"reels": [strip]}))
    listed = [row for row in rows(page["strips"]) if row[0] != "Stop"]
    assert listed == [[str(n), symbol] for n, symbol in enumerate(strip)]


def test_names_stay_text(tmp_path):
    result = analyzed(HOSTILE_GAME)
    page = sections(tmp_path, result)
    for shown in (page[""], result._repr_html_()):
        assert "<script" not in shown
        assert "<img/" not in shown
        assert set(NAMES[:4]) < {row[0] for row in rows(shown)}
    picture = ElementTree.fromstring(b64decode(re.search('base64,(.*?)"', page["return"])[1]))
    assert set(NAMES[:4]) < set(picture.itertext())


def test_the_plots_draw_the_figures(result, tmp_path):
    by_symbol, wins, funnel = result.plot(tmp_path / "plot.png", z=2).axes
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert sum(bar.get_width() for bar in by_symbol.patches) == pytest.approx(float(result.rtp))
    chances = [float(band.probability) for band in result.capped.win_bands()]
    tops = [bar.get_y() + bar.get_height() for bar in wins.patches]
    assert tops == pytest.approx([log10(chance) for chance in chances])
    margin = 2 * float(result.capped.standard_deviation) / 1000**0.5
    assert funnel.lines[1].get_ydata()[0] == pytest.approx(float(result.capped.rtp) + margin)


def test_the_command_writes_each_output(cli, tmp_path):
    page, book = tmp_path / "par.html", tmp_path / "par.xlsx"
    cli("slots", "report", "digits", "-o", page, "-o", book)
    assert slots.example("digits").hash in page.read_text(encoding="utf-8")
    assert slots.load(book).hash == slots.example("digits").hash


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("par.pdf", "must end in .xlsx or .html"),
        ("no/par.html", "cannot be written"),
        ("reels.html", "is an input"),
    ],
)
def test_a_wrong_output_is_refused_before_any_is_written(cli, tmp_path, output, message):
    (tmp_path / "reels.html").write_text("A B A B")
    (tmp_path / "game.json").write_text(json.dumps({"reels": "reels.html"}))
    outputs = ["-o", tmp_path / "first.html", "-o", tmp_path / output]
    assert message in cli("slots", "report", tmp_path / "game.json", *outputs, status=2).output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.json", "reels.html"]
    assert (tmp_path / "reels.html").read_text() == "A B A B"


def test_a_failure_leaves_the_old_page(result, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "par.html").write_text("old")
    monkeypatch.setattr(writing, "_page", full_disk)
    with pytest.raises(InputError, match="No space left"):
        slots.report(result, tmp_path / "par.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
