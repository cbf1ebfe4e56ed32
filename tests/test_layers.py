"""The packages stand in layers, and results reach their reports through one seam."""

import re

from pyprobe.display import view
from tests.test_imports import MODULES, imported_by

# Lowest first. A package imports only itself and those in earlier rows.
LAYERS = [
    "errors collector version lazy progress slots.former_modules",
    "exact files",
    "text",
    "display tables backends",
    "stats",
    "memory dice slots.model",
    "slots.files",
    "slots.game",
    "slots.spin slots.bundled",
    "slots.reference slots.round",
    "slots.run",
    "slots.figures",
    "slots.tuning slots.handoff",
    "slots.api",
    "slots",
    "reports",
    "cli",
    "__main__",
]
HEIGHTS = {f"pyprobe.{name}": row for row, names in enumerate(LAYERS) for name in names.split()}


def package_of(module):
    return max((name for name in HEIGHTS if f"{module}.".startswith(f"{name}.")), key=len)


def test_packages_import_only_those_below_them():
    upward = [
        f"{name} imports {other}"
        for name, path in MODULES.items()
        if name != "pyprobe"
        for other in imported_by(path)
        if package_of(other) != package_of(name)
        and HEIGHTS[package_of(other)] >= HEIGHTS[package_of(name)]
    ]
    assert upward == []


def test_no_two_modules_of_slots_share_a_name():
    names = [name.rpartition(".")[2] for name in MODULES if name.startswith("pyprobe.slots.")]
    assert [name for name in set(names) if names.count(name) > 1] == []


def test_no_two_classes_of_slots_share_a_name():
    """The reference restates the fast path's ideas, and old pickles name the classes of today."""
    names = [
        found
        for name, path in MODULES.items()
        if name.startswith("pyprobe.slots.") and not re.search("reference|stored_results", name)
        for found in re.findall(r"^class ([A-Z]\w*)", path.read_text(encoding="utf-8"), re.M)
    ]
    assert [name for name in set(names) if names.count(name) > 1] == []


def test_every_view_that_a_result_names_exists():
    sources = "".join(path.read_text(encoding="utf-8") for path in MODULES.values())
    names = set(re.findall(r'\b(?:view|notebook)\(\s*"([\w.]+:\w+)"', sources))
    assert "pictures:save" in names
    assert all(callable(view(name)) for name in names)
