from fractions import Fraction

import pytest

from pyprobe import Distribution, InputError, PyprobeWarning, dice
from pyprobe.reports.csv_output import csv_text
from pyprobe.reports.distribution_chart import distributions_chart
from pyprobe.reports.pictures import rendered, save
from pyprobe.stats import BoundedDistribution, EstimatedDistribution

COIN = Distribution({0: 1, 1: 3})
KINDS = [COIN, BoundedDistribution([0, 1], [0.25, 0.75]), EstimatedDistribution(COIN)]


def heights(figure):
    return [bar.get_height() for bar in figure.axes[0].patches]


@pytest.mark.parametrize("values", KINDS)
def test_each_kind_plots_and_shows_in_a_notebook(values):
    assert heights(values.plot()) == [0.25, 0.75]
    assert "75.0000%" in values._repr_html_()


def test_many_outcomes_share_bars_evenly_and_show_as_quantiles():
    die = dice.Die(1000) * 5
    assert heights(die.plot())[:-1] == pytest.approx([0.009] * 111)
    assert "Quantiles" in die._repr_html_()


def test_a_long_tail_is_left_out_and_the_chart_says_so():
    figure = dice.parse("100d6").plot()
    assert "far tails left out" in figure.axes[0].get_xlabel()
    assert sum(heights(figure)) > 0.999


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?")])
def test_text_stays_text_in_every_format(tmp_path, kind, start):
    figure = distributions_chart({"_a": COIN, r"$\nonsense$": COIN}, title="$x^$\0--<")
    save(figure, tmp_path / f"chart.{kind}")
    assert (tmp_path / f"chart.{kind}").read_bytes().startswith(start)


def test_an_input_is_never_replaced(tmp_path):
    (path := tmp_path / "results.svg").write_text("1\n")
    with pytest.raises(InputError, match="is an input"):
        save(COIN.plot(), path, inputs=[path])


def test_a_missing_letter_is_a_warning_of_ours():
    with pytest.warns(PyprobeWarning, match="in the picture"):
        rendered(distributions_chart({"": COIN}, title="骰"), "png")


def test_csv_cells():
    row = ["=1+1", "a,b", -3, Fraction(1, 4), Fraction(1, 10**400), None]
    assert csv_text(["@x"], [row]) == "'@x\n'=1+1,\"a,b\",-3,0.25,1.0000000000000000e-400,\n"
