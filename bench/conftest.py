"""The `race` fixture, and the closing table that sets each time beside its answer."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from pyprobe.reports.document import Table
from pyprobe.reports.terminal import show


@dataclass
class Row:
    case: str
    runner: str
    seconds: float
    answer: str
    baseline: bool = False
    target: float | None = None
    guide: float | None = None
    extrapolated: bool = False


ROWS = []


def pytest_addoption(parser):
    parser.addoption("--game", action="append", default=[], help="Time this game file too.")
    parser.addoption(
        "--outside",
        action="append",
        default=[],
        metavar="CASE=COMMAND",
        help="Run a program as that case's baseline. The last line that it prints starts with its "
        "time in seconds, or with its spins a second and /s, and goes on with its answer.",
    )


def pytest_generate_tests(metafunc):
    if "game_file" in metafunc.fixturenames:
        files = list(map(Path, metafunc.config.getoption("game")))
        metafunc.parametrize("game_file", files, ids=[file.stem for file in files])


def outside_rows(config, case, spins):
    for option in config.getoption("outside"):
        named, _, command = option.partition("=")
        if named != case:
            continue
        words = shlex.split(command)
        figure, _, text = subprocess.check_output(words, text=True).splitlines()[-1].partition(" ")
        rate = figure.endswith("/s")
        seconds = spins / float(figure[:-2]) if rate else float(figure)
        yield Row(case, Path(words[0]).name, seconds, text, baseline=True, extrapolated=rate)


@pytest.fixture
def race(benchmark, pytestconfig):
    """Time `call()`, add its best time to the closing table, and return its result.

    `scale` extrapolates from a part of the job. `target` is the wanted ratio to the case's
    `baseline` row, and `guide` the wanted time in seconds. `spins` turns an outside program's
    rate into a time.
    """

    def run(
        case,
        runner,
        call,
        answer=str,
        baseline=False,
        target=None,
        guide=None,
        scale=1,
        rounds=3,
        spins=None,
    ):
        benchmark.group = case
        result = benchmark.pedantic(call, rounds=rounds)
        if benchmark.stats:
            seconds = benchmark.stats.stats.min * scale
            text = benchmark.extra_info["answer"] = answer(result)
            if all(row.case != case for row in ROWS):
                ROWS.extend(outside_rows(pytestconfig, case, spins))
            ROWS.append(Row(case, runner, seconds, text, baseline, target, guide, scale != 1))
        return result

    return run


def duration(seconds):
    for name, size in [("years", 31_557_600), ("days", 86_400), ("h", 3600), ("s", 1)]:
        if seconds >= size * (1 if size == 1 else 2):
            return f"{ratio_text(seconds / size)} {name}"
    return f"{seconds * 1000:.3g} ms"


def ratio_text(ratio):
    return f"{float(f'{ratio:.3g}'):,.12g}"


def cells(row, baseline):
    ratio = baseline.seconds / row.seconds if baseline else None
    missed = (row.target and ratio and ratio < row.target) or (
        row.guide and row.seconds > row.guide
    )
    return [
        row.case,
        row.runner,
        duration(row.seconds) + ("*" if row.extrapolated else " "),
        duration(row.guide) if row.guide else "",
        ratio_text(ratio) if ratio else "",
        ratio_text(row.target) if row.target else "",
        "MISSED" if missed else "",
        row.answer[:48],
    ]


def pytest_terminal_summary(terminalreporter):
    if not ROWS:
        return
    baselines = {row.case: row for row in ROWS if row.baseline}
    order = list(dict.fromkeys(row.case for row in ROWS))
    rows = sorted(ROWS, key=lambda row: order.index(row.case))
    terminalreporter.section("times and answers")
    columns = ["Case", "Runner", "Time", "Guide", "Times as fast", "Target", "", "Answer"]
    table = [cells(row, baselines.get(row.case)) for row in rows]
    show([Table("", columns, table, "* extrapolated from a part of the job", left=(0, 1, 6, 7))])
