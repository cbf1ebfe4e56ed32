"""LibreOffice recalculates edited workbooks, and must find what pyprobe finds."""

import random
from copy import deepcopy
from fractions import Fraction

import pytest

from pyprobe import InputError, slots
from tests.slots.random_games import quiet_game, random_game
from tests.workbook import books
from tests.workbook.books import FREE_SPINS, WAYS, cell

DIGITS = slots.example("digits-five").to_dict()

RANDOM = {
    "right": (1, {"direction": "right", "expands": True}),
    "both": (2, {"direction": "both", "groups": True, "wilds": True, "reels": 3}),
    "adjacent": (3, {"direction": "adjacent", "wilds": True, "reels": 3}),
    "patterns": (4, {"patterns": True, "bonuses": True, "jackpots": True}),
    "heights": (5, {"heights": True, "expands": True}),
    "modes": (6, {"wins": "lines", "draws": True, "variants": True}),
}


def strip_weight_and_pay(spec, symbol, name, length, pay):
    """The same three edits, of a workbook and of its game's dict."""

    def change(book):
        cell(book["Strips"], 2, "Reel 2").value = symbol
        cell(book["Strips"], 1, "Weight 1").value = 4
        cell(book["Pays"], name, str(length)).value = pay

    spec = quiet_game(spec).to_dict()
    spec["reels"] = [reel.split() if isinstance(reel, str) else reel for reel in spec["reels"]]
    spec["reels"][1][2] = symbol
    spec["weights"] = [[1] * len(reel) for reel in spec["reels"]]
    spec["weights"][0][1] = 4
    spec["pays"][name][str(length)] = pay
    return change, spec


def grown(spec):
    def change(book):
        cell(book["Strips"], 9, "Reel 1").value = "W "
        cell(book["Strips"], 6, "Reel 4").value = None
        cell(book["Lines"], "Line 2", "Reel 3").value = 2
        cell(book["Pays"], "Free spins", "3").value = 1
        cell(book["Settings"], "Bet, in credits", "Value").value = 7.5

    spec = deepcopy(spec) | {"bet": 7.5}
    spec["reels"][0] += " W"
    spec["reels"][3] = spec["reels"][3][:-2]
    spec["lines"][1][2] = 2
    spec["scatters"]["S"]["spins"][3] = 1
    return change, spec


def counted():
    def change(book):
        cell(book["Strips"], 0, "Count 1").value = 7

    spec = {"reels": [{"A": 2, "B": 3}, {"A": 1, "B": 1}], "pays": {"A": {2: 4}, "B": {2: 1}}}
    return spec, change, spec | {"reels": [{"A": 7, "B": 3}, {"A": 1, "B": 1}]}


EDITS = {
    # Four wilds as 9s now beat five 8s.
    "digits": (DIGITS, *strip_weight_and_pay(DIGITS, 0, "9", 4, 41.5)),
    # Five 9s now pay less than four wilds as 8s.
    "falling": (DIGITS, *strip_weight_and_pay(DIGITS, "9", "9", 5, 1)),
    "free spins": (FREE_SPINS, *strip_weight_and_pay(FREE_SPINS, "S", "Q", 2, 0.5)),
    # Three wilds paid 10, against 6 × 8 for four Qs.
    "overtaking": (FREE_SPINS, *strip_weight_and_pay(FREE_SPINS, "W", "W", 3, 150)),
    "ways": (WAYS, *strip_weight_and_pay(WAYS, "X", "W", 2, 3)),
    "grown": (FREE_SPINS, *grown(FREE_SPINS)),
    "counts": counted(),
}
FAULTS = {
    "gap": ("Strips", 3, "Reel 1", None),
    "text": ("Pays", "A", "3", "eight"),
    "endless": ("Pays", "Free spins", "3", 500),
}


def scramble(book, seed):
    """Edit about a third of the pays, weights and symbols."""
    rng = random.Random(seed)
    for sheet in book:
        inputs = [c for row in sheet.iter_rows() for c in row if c.fill.fgColor.rgb == "FFFFFBE6"]
        symbols = [c.value for c in inputs if isinstance(c.value, str)]
        for found in rng.sample(inputs, len(inputs) // 3):
            label = sheet.cell(found.row, 1).value
            if sheet.title == "Pays" and label != "Free spins":
                found.value = rng.choice([None if found.value is None else 0, 1, 2, 4, 2.5, 9])
            elif sheet.title.startswith("Strips") and isinstance(found.value, str):
                found.value = rng.choice(symbols)
            elif sheet.title not in ("Lines", "Pays") and found.value is not None:
                found.value = rng.randint(1, 4)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """By name: the workbook as written, and as LibreOffice saves it after the edit."""
    folder = tmp_path_factory.mktemp("recalculation")
    jobs = {name: (spec, change) for name, (spec, change, _) in EDITS.items()}
    jobs |= {f"same {name}": (EDITS[name][0], id) for name in ("digits", "free spins", "ways")}
    for name, (sheet, *place, value) in FAULTS.items():
        jobs[name] = (
            FREE_SPINS,
            lambda b, s=sheet, p=place, v=value: setattr(cell(b[s], *p), "value", v),
        )
    jobs["typed over"] = DIGITS, lambda b: setattr(cell(b["Counts"], "9", "Reel 1"), "value", 2)
    for name, (seed, forced) in RANDOM.items():
        spec = random_game(seed, cascade=False, max_win=False, **forced)
        jobs[name] = spec, lambda book, seed=seed: scramble(book, seed)
    written, paths = {}, []
    for name, (spec, change) in jobs.items():
        if id(spec) not in written:
            written[id(spec)] = books.write(spec, folder / f"written {name}.xlsx")
        paths.append(books.edited(written[id(spec)], folder / f"{name}.xlsx", change))
    sources = (written[id(spec)] for spec, _ in jobs.values())
    return dict(
        zip(jobs, zip(sources, books.recalculated(paths, folder), strict=True), strict=True)
    )


def close(value):
    return pytest.approx(float(value), rel=1e-12, abs=1e-12)


@pytest.mark.parametrize("name", EDITS)
def test_the_rtp_follows_an_edit(results, name):
    before, _, after = EDITS[name]
    expected = slots.analyze(quiet_game(after))
    sheets = books.stored(results[name][1])
    assert expected.rtp != slots.rtp(quiet_game(before))
    assert books.figure(sheets) == close(expected.rtp)
    if expected.line_hit_rate is not None:
        assert books.figure(sheets, "Hit rate of one line") == close(expected.line_hit_rate)
    assert books.load(results[name][1]).hash == expected.game.hash
    for sheet in ("Summary", "Rules", "Breakdown", "Distribution", "Spin wins", "Confidence"):
        assert books.says(sheets, sheet, "STALE")


def test_a_run_of_wilds_overtakes_a_run_of_symbols(results):
    def outcomes(path):
        rows = books.stored(path)["Deductions"]
        at = [row[1] for row in rows].index("W, W, W, Q")
        return {(row[4], row[5]): row[8] for row in rows[at : at + 2]}

    before, after = map(outcomes, results["overtaking"])
    assert before == {("W", 3): "loses", ("Q", 4): "pays"}
    assert after == {("W", 3): "pays", ("Q", 4): "loses"}


@pytest.mark.parametrize("name", RANDOM)
def test_every_mechanic_follows_random_edits(results, name):
    before, after = results[name]
    assert books.load(before).hash != books.load(after).hash
    assert books.figure(books.stored(after)) == close(slots.rtp(books.load(after)))


@pytest.mark.parametrize("name", ["digits", "free spins", "ways"])
def test_every_stored_value_is_what_its_formula_gives(results, name):
    assert_same_values(*map(books.stored, results[f"same {name}"]))


def assert_same_values(written, again):
    for sheet, rows in written.items():
        for number, (row, other) in enumerate(zip(rows, again[sheet], strict=False), 1):
            expected = [close(v) if isinstance(v, float | Fraction) else v for v in row]
            assert other[: len(row)] == expected[: len(other)], (sheet, number)
    assert not books.says(again, "Summary", "STALE")


def test_a_count_that_is_typed_over_withholds_the_rtp(results):
    assert books.figure(books.stored(results["typed over"][1])) == "withheld"


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_input_withholds_the_rtp_and_is_refused(results, name):
    sheets = books.stored(results[name][1])
    assert books.figure(sheets) == "withheld"
    assert books.says(sheets, "Summary", "FAULT")
    with pytest.raises(InputError, match=r"sheet '\w+', cell [A-Z]\d+: |not finite"):
        slots.rtp(books.load(results[name][1]))
