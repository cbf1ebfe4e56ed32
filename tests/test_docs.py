"""The manual's examples are run, page by page, in an empty folder.

A `pycon` block is a doctest. In a `console` block each `$ pyprobe` line is run, and `...` in its
output stands for anything. A block with `title="NAME"` is written to that file.
"""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest
from click.testing import CliRunner

import pyprobe
from pyprobe.backends.selector import select
from pyprobe.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_doctest(text, names, title):
    test = doctest.DocTestParser().get_doctest(text, names, title, title, 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    return test.globs


def run_commands(text):
    for session in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, expected = session.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program in ("pyprobe", "scripts/run")
        result = CliRunner().invoke(main, arguments, prog_name="pyprobe", catch_exceptions=False)
        assert (result.exit_code == 2) == ("Error:" in expected), f"{command}\n{result.output}"
        assert doctest.OutputChecker().check_output(expected, result.output, FLAGS), (
            f"{command}\n{result.output}"
        )


@pytest.mark.skipif(select().name != "cpp", reason="the examples' games need the C++ core")
@pytest.mark.filterwarnings("ignore:.*will take:pyprobe.PyprobeWarning")
@every_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names = {}
    for language, info, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title := re.search(r'title="(.+?)"', info):
            Path(title[1]).write_text(text, encoding="utf-8")
        elif language == "pycon":
            names = run_doctest(text, names, page.name)
        elif language == "console":
            run_commands(text)


@every_page
def test_links(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_docstrings():
    results = [
        doctest.testmod(import_module(module.name), optionflags=FLAGS)
        for module in walk_packages(pyprobe.__path__, "pyprobe.")
        if not module.name.rpartition(".")[2].startswith("_")
    ]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
