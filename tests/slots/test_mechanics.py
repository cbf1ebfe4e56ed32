"""Each screen key is known in a few files, and all else goes by the table of mechanics."""

import ast
from dataclasses import fields

import pytest

from pyprobe import LimitError, slots
from pyprobe.slots.model import mechanics
from pyprobe.slots.model.mechanics import MECHANICS, Effect, Mechanic
from pyprobe.slots.model.rules import Spin, Wild
from tests.slots.random_games import quiet_game
from tests.test_imports import MODULES

MODEL = "slots.model.keys slots.model.rules slots.model.mechanics"
HOMES = {
    "not_for": "reference.wins reports.slots.rules",
    "line_rule": "reference.lines spin.encoding backends.tables reports.slots.rules"
    " figures.explained reports.slots.explanation",
    "counts_as": "reference.tiles spin.encoding reports.slots.screen_words",
    "boosts": "reference.landing reference.lines spin.encoding backends.tables"
    " reports.slots.screen_words",
    "spreads": "reference.covering spin.mixture spin.encoding backends.tables reports.slots.rules",
    "top_reel": "model.hashing reference.landing spin.mixture spin.encoding"
    " reports.slots.screen_words",
    "drops": "reference.landing spin.columns spin.mixture simulator.screen_tables"
    " backends.round_tables reports.slots.screen_words",
    "cell_multipliers": "reference.playing reference.wins spin.encoding reports.slots.screen_words",
}
"""Besides the model: the reference, the lowering, and the rules in words."""

KNOWN_TO_ALL = (
    "reels wins lines pays groups patterns wild_multipliers scatters multiplier values events when"
    " reveals independent wilds cascade direction multipliers barred expands"
)
"""The fields that the rest of the package reads for itself."""


def words_in(path):
    """Its attributes, keyword arguments, annotated fields and strings."""
    parts = {ast.Attribute: "attr", ast.keyword: "arg", ast.Constant: "value"}
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if type(node) in parts:
            yield getattr(node, parts[type(node)])
        elif isinstance(node, ast.ClassDef):
            yield from (line.target.id for line in node.body if isinstance(line, ast.AnnAssign))


def test_only_its_own_few_modules_name_a_screen_key():
    strays = [
        f"{name} names {key}"
        for name, path in MODULES.items()
        for key in HOMES.keys() & set(words_in(path))
        if not name.endswith((*MODEL.split(), *HOMES[key].split()))
    ]
    assert strays == []


def test_a_new_field_needs_an_entry_in_the_table():
    of_spins, of_wilds = ({each.name for each in fields(record)} for record in (Spin, Wild))
    assert (of_spins | of_wilds) - set(KNOWN_TO_ALL.split()) == HOMES.keys()
    assert of_spins & HOMES.keys() <= {mechanic.key for mechanic in MECHANICS}


def test_a_mechanic_that_lists_no_method_is_left_to_the_reference(monkeypatch, backend):
    spec = {"reels": ["A B C", "A C B"], "groups": {"G": ["A", "B"]}, "pays": {"G": {2: 9}}}
    monkeypatch.setattr(mechanics, "MECHANICS", [Mechanic("groups", "novelties", Effect(0))])
    result = slots.analyze(quiet_game(spec), backend=backend)
    assert (result.rtp, result.method) == (4, "scan" if backend == "python" else "reference")
    if backend == "cpp":
        with pytest.raises(LimitError, match="novelties"):
            slots.simulate(quiet_game(spec), rounds=10, backend=backend)
