from fractions import Fraction
from itertools import permutations

import pytest

from pyprobe import InputError, PyprobeWarning
from tests.slots.importing.samples import GAME, PAYS, read, text

ROWS = [["H1", 0, 2, 50], ["L1", "-", "N/A", 10], ["L2", "", "", 5], ["10", 0, 0, "4.0"]]
LONG = [[symbol, count, pay] for symbol, row in PAYS.items() for count, pay in row.items()]
WIDE = {
    "X1": [["Symbol", "X1", "X2", "X3"], *ROWS],
    "COUNT 1": [["NAME", "COUNT 1", "COUNT 2", "COUNT 3"], *ROWS],
    "2x": [["", "2x", "3x"], *([r[0], *r[2:]] for r in ROWS)],
    "descending": [["Symbol", "3 of", "2 of a kind"], *([r[0], r[3], r[2]] for r in ROWS)],
    "plain numbers": [["Figur", 1, 2, 3], *ROWS],
    "words": [["Symbol", "One", "Two of a kind", "3OAK"], *ROWS],
    "code before": [["Code", "Symbol", 1, 2, 3], *([n + 20, *r] for n, r in enumerate(ROWS))],
    "code after": [["Symbol", "Code", 1, 2, 3], *([f"The {r[0]}", *r] for r in ROWS)],
    "title": [["Pay table 2"], [], ["Symbol", "x1", "x2", "x3"], [], *ROWS, [], ["Note: per line"]],
    "two header rows": [["", "Pays", "", ""], ["Symbol", 1, 2, 3], *ROWS],
    "a remark beside": [["Symbol", 1, 2, 3, "Remarks"], [*ROWS[0], "top"], *ROWS[1:]],
    "a row of no pays": [["Symbol", 1, 2, 3], ["W", "-", 0, ""], *ROWS],
    "no header": ROWS,
    "no header, descending": [[r[0], *r[:0:-1]] for r in ROWS],
    "transposed": list(zip(["Count", 1, 2, 3], *ROWS, strict=True)),
}


@pytest.mark.parametrize("layout", WIDE)
def test_wide(tmp_path, layout):
    assert read(tmp_path, "pays", text(WIDE[layout])) == PAYS


def test_between_spaces(tmp_path):
    content = "Symbol  3 of  2 of\nH1 50 2\nL1 10 -\nL2 5 -\n10 4 -\n"
    assert read(tmp_path, "pays", content) == PAYS


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize(
    "header", [[], [["Symbol", "Count", "Pay"]], [["Bild", "Anzahl", "Gewinn"]]]
)
def test_long_in_any_order(tmp_path, order, header):
    rows = [[row[place] for place in order] for row in header + LONG[::-1]]
    assert read(tmp_path, "pays", text(rows)) == PAYS


def test_long_with_numbers_for_symbols(tmp_path):
    game = {"reels": ["0 1 2 7"] * 3}
    pays = read(tmp_path, "pays", "1,3,20\n1,2,5\n7,3,40\n", game)
    assert pays == {"1": {"2": 5, "3": 20}, "7": {"3": 40}}


def test_a_section_under_its_own_title_is_not_dropped(tmp_path):
    content = "Symbol,2,3\nH1,2,50\nL1,1,10\n\nLow symbols\nL2,1,5\n"
    with pytest.raises(InputError, match=r"several tables \(A1:C3, A5:C6\).*pays\.cells"):
        read(tmp_path, "pays", content)
    assert list(read(tmp_path, "pays", content, cells="A:C")) == ["H1", "L1", "L2"]


def test_ranges_of_counts(tmp_path):
    pays = read(tmp_path, "pays", "Symbol,12+,10 - 11,8-9\nH1,50,25,10\n")
    assert pays == {"H1": {"8-9": 10, "10-11": 25, "12+": 50}}


@pytest.mark.parametrize(
    "content",
    [
        "Symbol,2,3\nH1,0.1,1250\n",
        'Symbol,2,3\nH1,.10,"1,250"\n',
        "Symbol;2;3\nH1;0,1;1.250\n",
        "Symbol\t2\t3\nH1\t0,1\t1 250,00\n",
    ],
)
def test_decimals_are_exact(tmp_path, content):
    assert read(tmp_path, "pays", content) == {"H1": {"2": Fraction(1, 10), "3": 1250}}


@pytest.mark.parametrize(
    ("content", "option", "value", "expected"),
    [
        ("Symbol;3\nH1;1.250\n", "decimal", "comma", {"H1": {"3": 1250}}),
        (
            "H1,2,50\nL1,1,10\n",
            "columns",
            ["symbol", 2, 3],
            {"H1": {"2": 2, "3": 50}, "L1": {"2": 1, "3": 10}},
        ),
        ("Symbol,2,max\nH1,2,50\n", "columns", ["symbol", 2, 3], {"H1": {"2": 2, "3": 50}}),
        ("Symbol,3,3\nH1,2,50\n", "columns", ["symbol", "skip", 3], {"H1": {"3": 50}}),
        ("h1,2,3\n", "columns", ["symbol", 2, 3], {"h1": {"2": 2, "3": 3}}),
        ("Symbol,3\nH1,5\nS,8 FG\n", "leave_out", ["S"], {"H1": {"3": 5}}),
    ],
)
def test_an_unclear_file_names_the_option_that_settles_it(
    tmp_path, content, option, value, expected
):
    with pytest.raises(InputError, match=rf"table\.csv, cell .*pays\.{option}"):
        read(tmp_path, "pays", content)
    assert read(tmp_path, "pays", content, **{option: value}) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Symbol,2,3\nH1,1,8 FG\n", "cell C2: .*'8 FG'"),
        ("Symbol,2,3\nH1,1,-8\n", "cell C2: a pay cannot be negative"),
        ("Symbol,2,3\nH1,1,8\n,1,5\n", "cell A3: this row has pays but no symbol"),
        ("Symbol,2,3\nH1,1,8\nH1,1,9\n", "cell C3: 'H1' has a second pay .* C2"),
        ("Symbol,Count,Pay\nH1,many,8\n", "cell B2: 'many' is not a count"),
        pytest.param("H1" + ",1" * 300, "may have 40,000 rows and 300 columns", id="huge"),
        ("Count,H1,L1,L2,\n2,,,,\n", "table.csv, cell"),
        ("Symbol,2,3\nH1,0,0\n", "no pay above 0"),
    ],
)
def test_faults_name_their_cell(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "pays", content)


def test_a_scatter_with_a_row_is_pointed_out(tmp_path):
    game = GAME | {"scatters": {"10": {"pays": {"3": 4}}}}
    content = text(WIDE["X1"])
    with pytest.warns(PyprobeWarning, match="the scatter '10' has a row"):
        read(tmp_path, "pays", content, game)
    assert "10" not in read(tmp_path, "pays", content, game, leave_out=[10])
    assert read(tmp_path, "pays", content, game, leave_out=[]) == PAYS
