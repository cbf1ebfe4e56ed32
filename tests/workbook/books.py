"""Writing, editing and recalculating workbooks as a user would."""

import os
import shutil
import subprocess
import warnings

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from pyprobe import PyprobeWarning, slots
from tests.slots.random_games import quiet_game

FREE_SPINS = {
    "name": "Harbour",
    "rows": 3,
    "reels": ["A K W Q S K Q A Q", "K A Q W K S Q A", "Q W A K S Q K", "A S K W Q K Q"],
    "lines": [[1, 1, 1, 1], [0, 0, 0, 0], [0, 1, 2, 1], [2, 1, 0, 1]],
    "pays": {
        "W": {2: 1, 3: 10, 4: 200},
        "A": {2: 1, 3: 8, 4: 30},
        "K": {3: 4, 4: 12},
        "Q": {3: 2, 4: 6},
    },
    "wilds": {"W": {"multiplier": 2}},
    "wild_multipliers": "product",
    "scatters": {"S": {"pays_times_bet": {3: 2, 4: 10}, "spins": {3: 2, 4: 4}}},
    "modes": {"free": {"multiplier": 3}},
}
WAYS = {
    "wins": "ways",
    "bet": 10,
    "rows": [{2: 1, 3: 2}, 3, {1: 1, 3: 1}, 2],
    "reels": ["A K W Q S K Q", "K A Q W K X Q A", "Q W A K S Q K", "A S K X Q K Q"],
    "pays": {"W": {3: 5, 4: 50}, "A": {3: 8, 4: 30}, "K": {3: 4, 4: 12}, "Q": {4: 6}},
    "wilds": {"W": {}, "X": {"multiplier": 3}},
    "scatters": {"S": {"pays": {"3+": 20}}},
}


def write(spec, path):
    game = spec if isinstance(spec, slots.Game) else quiet_game(spec)
    slots.report(game, path)
    return path


def load(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PyprobeWarning)
        return slots.load(path)


def edited(source, target, change):
    """Saving with openpyxl drops every stored value, so a spreadsheet must calculate them all."""
    book = openpyxl.load_workbook(source)
    change(book)
    book.save(target)
    return target


def cell(sheet, label, header):
    """The first cell in the row with this label, under this header."""
    column = None
    for row in sheet.iter_rows():
        values = [found.value for found in row]
        if column is not None and values[0] == label:
            return row[column]
        if row[0].font.b and header in values:
            column = values.index(header)
    raise KeyError((label, header))


def stored(path):
    """The stored value of every cell, by sheet."""
    with CalamineWorkbook.from_path(path) as book:
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}


def figure(sheets, label="RTP"):
    """The first figure of that name on the summary."""
    return next(row[1] for row in sheets["Summary"] if row[0] == label)


def says(sheets, name, text):
    return any(text in str(value) for row in sheets[name] for value in row)


def recalculated(paths, folder):
    """The files as LibreOffice saves them, all in one run."""
    if not (program := shutil.which("soffice")):
        reason = "LibreOffice (soffice) is not installed"
        if os.environ.get("PYPROBE_REQUIRE_TOOLS"):
            pytest.fail(reason)
        pytest.skip(reason)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    options = ["--headless", "--convert-to", "xlsx", "--outdir", folder / "recalculated"]
    subprocess.run(
        [program, profile, *options, *paths], check=True, capture_output=True, timeout=300
    )
    return [folder / "recalculated" / path.name for path in paths]
