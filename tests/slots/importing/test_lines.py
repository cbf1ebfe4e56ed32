import pytest

from pyprobe import InputError
from tests.slots.importing.samples import GAME, LINES, read, text

LAYOUTS = {
    "bare": text,
    "spaces": lambda lines: text(lines, " "),
    "numbered from 0": lambda lines: text([n, *x] for n, x in enumerate(lines)),
    "numbered from 1": lambda lines: text([n, *x] for n, x in enumerate(lines, 1)),
    "header": lambda lines: text(
        [["Line", "Reel 1", "Reel 2", "Reel 3"], *([n, *x] for n, x in enumerate(lines, 1))]
    ),
    "other columns": lambda lines: text(
        [["Reel 3", "Reel 2", "Reel 1", "Line", "Notes"], *([*x[::-1], 7, "ok"] for x in lines)]
    ),
    "numbers for a header": lambda lines: text(
        [["Line", 1, 2, 3], *([n, *x] for n, x in enumerate(lines, 1))]
    ),
    "pandas": lambda lines: text([["", 0, 1, 2], *([n, *x] for n, x in enumerate(lines))]),
    "title": lambda lines: text([["5 paylines"], [], ["R1", "R2", "R3"], *lines]),
    "labels": lambda lines: text([f"Line {n}", *x] for n, x in enumerate(lines, 1)),
    "labels between spaces": lambda lines: text(
        ([f"Line {n}:", *x] for n, x in enumerate(lines)), " "
    ),
    "lists": lambda lines: "".join(f"{n}: {x},\n" for n, x in enumerate(lines, 1)),
    "one cell": lambda lines: text([n, "-".join(map(str, x))] for n, x in enumerate(lines, 1)),
    "digits": lambda lines: text(lines, ""),
    "columns": lambda lines: text(zip(*lines, strict=True)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("first", [0, 1])
def test_numbers(tmp_path, layout, first):
    content = LAYOUTS[layout]([[row + first for row in line] for line in LINES])
    assert read(tmp_path, "lines", content) == LINES


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize("numbered", [False, True])
def test_columns_headed_as_lines(tmp_path, count, numbered):
    table = [[f"Line {n}", *(row + 1 for row in x)] for n, x in enumerate(LINES[-count:], 1)]
    content = text(zip(*[["Reel", 1, 2, 3]] * numbered, *table, strict=True))
    assert read(tmp_path, "lines", content) == LINES[-count:]


def picture(line, on, off):
    return [[on if row == place else off for place in line] for row in range(3)]


@pytest.mark.parametrize("marks", ["XO", "*.", "x-", "10"])
@pytest.mark.parametrize("separator", ["", " ", ","])
@pytest.mark.parametrize("above", ["", "\n", "\nLine {}\n"])
def test_pictures(tmp_path, marks, separator, above):
    content = "".join(
        above.format(n) + text(picture(line, *marks), separator) for n, line in enumerate(LINES, 1)
    )
    assert read(tmp_path, "lines", content) == LINES


def test_pictures_side_by_side(tmp_path):
    pictures = [picture(line, "X", ".") for line in LINES]
    rows = [["".join(each[row]) for each in pictures] for row in range(3)]
    assert read(tmp_path, "lines", text([["1", "2", "3", "4", "5"], *rows], "  ")) == LINES


def test_rows_that_reach_neither_edge_are_never_guessed(tmp_path):
    with pytest.raises(InputError, match=r"neither 0 nor the window's height, 3.*lines\.first_row"):
        read(tmp_path, "lines", "1,1,1\n2,2,2\n")
    assert read(tmp_path, "lines", "1,1,1\n2,2,2\n", first_row=0) == [[1] * 3, [2] * 3]
    assert read(tmp_path, "lines", "1,1,1\n2,2,2\n", first_row=1) == [[0] * 3, [1] * 3]


def test_each_reel_has_its_own_height(tmp_path):
    assert read(tmp_path, "lines", "1,1,1\n2,3,2\n", GAME | {"rows": [2, 4, 2]})[1] == [1, 2, 1]


def test_a_header_of_reel_numbers(tmp_path):
    game = {"rows": 3, "reels": ["A B"] * 5}
    assert read(tmp_path, "lines", "1,2,3,4,5\n2,2,2,2,2\n1,2,3,2,1\n", game)[0] == [1] * 5
    with pytest.raises(InputError, match=r"lines\.header_rows"):
        read(tmp_path, "lines", text([[0, 1, 2], *LINES]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,0,0\n1,3,1\n", "cell B2: row 3 is outside the window"),
        ("0,0,0\n1,1\n", "cell A2: this line has 2 rows, but the game has 3 reels"),
        ("0,0,0\n1,top,1\n", "cell B2: .*'top'"),
        ("0,0,0\n-1,0,1\n", "cell A2: .*'-1'"),
        ("1,0,0\n2,1,1\n3,2,2\n4,0,1\n", "this line has 2 rows"),
        ("XXX\nX..\n...\n", "cell A1: .* 2 marks"),
        ("XXX\n...\n", "2 rows tall"),
        ("X,X,X\n,,\n,,\n", "draw every cell"),
        pytest.param(("X" * 30_000 + "\n") * 20, "more than 500,000 characters", id="huge"),
        (",0,1,2=\n0,2,1,0\n1,0,0,0\n", "table.csv, cell"),
        ("Lines to come\n", "no lines here"),
    ],
)
def test_faults_name_their_cell(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "lines", content)
