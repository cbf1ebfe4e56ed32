"""Imports run one way, and a call loads no library that it does not use."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import pyprobe

PACKAGE = Path(pyprobe.__file__).parent
HEAVY = {"numpy", "scipy", "matplotlib", "flint", "jinja2", "xlsxwriter", "distributed"}
HEAVY |= {"yaml", "xlrd", "python_calamine", "rich.console"}
OTHER_JOBS = {f"pyprobe.slots.api.{name}" for name in ("comparison", "explanation", "simulation")}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imported_by(path):
    """The project's modules that a file imports, inside functions too."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                names.add(inner if inner in MODULES else node.module)
    return names & MODULES.keys()


def test_no_circle_of_imports():
    graph = {name: imported_by(path) for name, path in MODULES.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("pyprobe.errors") < order.index("pyprobe.slots")


@pytest.mark.parametrize(
    "code",
    [
        "import pyprobe",
        "from pyprobe.cli.main import main\n"
        "main(['slots', 'analyze', 'digits-wild'], standalone_mode=False)",
    ],
)
def test_no_heavy_library_is_loaded(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    loaded = set(output.splitlines()[-1].split())
    assert "pyprobe.errors" in loaded
    assert not loaded & (HEAVY | OTHER_JOBS)
    assert code != "import pyprobe" or "pyprobe.files" not in loaded
