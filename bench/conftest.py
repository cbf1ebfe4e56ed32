"""The `race` fixture, and the closing table that sets each time beside its answer."""

import shlex
import subprocess
from contextlib import ExitStack, closing
from dataclasses import dataclass
from operator import truediv
from pathlib import Path
from statistics import median

import pytest

from bench.other_build import OtherBuild, take_turns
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
    other_seconds: float | None = None
    other_answer: str = ""
    gain: float | None = None
    speedup: float = 1 / 1.1
    holds: bool = True


ROWS = []
PEERS = ("icepool", "dyce", "recursion", "annealer")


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
    parser.addoption(
        "--against",
        metavar="PYTHON",
        help="Time each call on another build too, in turns. Name the Python that has it.",
    )
    parser.addoption(
        "--briefs", type=int, default=5, help="Hidden games to tune to, of each shape."
    )
    parser.addoption("--take-turns", action="store_true", help="What --against passes on.")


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
def other_build(request):
    """Starts the other build on this test, or gives None."""
    with ExitStack() as stack:

        def start():
            if not (python := request.config.getoption("against")):
                return None
            games = [f"--game={file}" for file in request.config.getoption("game")]
            return stack.enter_context(closing(OtherBuild(python, request.node.nodeid, games)))

        yield start


@pytest.fixture
def race(benchmark, pytestconfig, other_build):
    """Time `call()`, add its best time to the closing table, and return its result.

    `scale` extrapolates from a part of the job. `target` is the wanted ratio to the case's
    `baseline` row, and `guide` the wanted time in seconds. `spins` turns an outside program's
    rate into a time. `speedup` is the wanted ratio to the build given with --against. `holds`
    says whether the result meets a target of another kind, which the answer should state. A row
    that is `alone` is not run on the other build.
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
        speedup=Row.speedup,
        holds=lambda result: True,
        alone=False,
    ):
        if pytestconfig.getoption("take_turns"):
            return take_turns(call, answer)
        other = None if alone or any(peer in runner for peer in PEERS) else other_build()
        benchmark.group = case
        if other:
            rounds = max(rounds, other.turns_to_fill())
        result = benchmark.pedantic(call, setup=other and other.take_turn, rounds=rounds)
        if benchmark.stats:
            seconds = benchmark.stats.stats.min * scale
            text = benchmark.extra_info["answer"] = answer(result)
            if all(row.case != case for row in ROWS):
                ROWS.extend(outside_rows(pytestconfig, case, spins))
            ROWS.append(
                row := Row(case, runner, seconds, text, baseline, target, guide, scale != 1)
            )
            row.holds = holds(result)
            if other and other.times:
                row.other_seconds, row.other_answer = min(other.times) * scale, other.answer
                # The machine's speed drifts, but little between two calls in a row.
                row.gain = median(map(truediv, other.times, benchmark.stats.stats.data))
                row.speedup = speedup
            elif other:
                row.other_answer = "no time"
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
    gain = row.gain
    missed = (
        (row.target and ratio and ratio < row.target)
        or (row.guide and row.seconds > row.guide)
        or (gain and gain < row.speedup)
        or not row.holds
    )
    differs = (
        f" (other build: {row.other_answer[:48]})"
        if gain and row.other_answer != row.answer
        else ""
    )
    return [
        row.case,
        row.runner,
        duration(row.seconds) + ("*" if row.extrapolated else " "),
        duration(row.guide) if row.guide else "",
        ratio_text(ratio) if ratio else "",
        ratio_text(row.target) if row.target else "",
        duration(row.other_seconds) if gain else row.other_answer,
        f"{ratio_text(gain)} of {row.speedup:.2g}" if gain else "",
        "MISSED" if missed else "",
        row.answer[:48] + differs,
    ]


def pytest_terminal_summary(terminalreporter, config):
    if not ROWS:
        return
    baselines = {row.case: row for row in ROWS if row.baseline}
    order = list(dict.fromkeys(row.case for row in ROWS))
    rows = sorted(ROWS, key=lambda row: order.index(row.case))
    terminalreporter.section("times and answers")
    columns = ["Case", "Runner", "Time", "Guide", "Times as fast", "Target"]
    columns += ["Other build", "Speed-up of target"] if config.getoption("against") else ["", ""]
    columns += ["", "Answer"]
    table = [cells(row, baselines.get(row.case)) for row in rows]
    show([Table("", columns, table, "* extrapolated from a part of the job", left=(0, 1, 8, 9))])
