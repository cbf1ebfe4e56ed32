"""Estimates, warnings, questions, progress and Ctrl-C."""

import gc
import json
import pickle
import signal
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from math import prod

import pytest
from click.testing import CliRunner

from pyprobe import InputError, PyprobeWarning, slots
from pyprobe.backends.selector import Backend
from pyprobe.cli.main import main
from pyprobe.cli.slots import run_options
from pyprobe.slots.run import counting, kernels, notice, pace, scan_timing
from pyprobe.slots.run import time_estimate as estimate
from tests.runs.support import count, line_game, needs
from tests.slots.random_games import quiet_game

HUGE = quiet_game(line_game(1000, reels=6, lines=30, wilds=4, direction="both"))


class StopError(Exception):
    pass


@pytest.fixture
def clock(monkeypatch):
    """A clock that moves only when a test moves it."""
    now = [0.0]
    monkeypatch.setattr(pace, "perf_counter", lambda: now[0])
    monkeypatch.setattr(scan_timing, "perf_counter", lambda: now[0])
    return now


@pytest.fixture
def takes(monkeypatch):
    """Make every scan seem to need this many seconds."""

    def set_seconds(seconds):
        monkeypatch.setattr(counting, "_QUICK_SCAN", dict.fromkeys(counting._QUICK_SCAN, 0))
        monkeypatch.setattr(counting, "scans_seconds", lambda *_: seconds)

    return set_seconds


def merge_of(seconds, clock, idle=0):
    """A stand-in for a merge, which shows no progress for its first `idle` seconds."""

    def merge(subject, box, settings, progress):
        for tenth in range(1, 10 * (idle + seconds)):
            clock[0] += 0.1
            progress(max(0, tenth / 10 - idle) / seconds)
        raise StopError

    return merge


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0.2, "under a second"),
        (1.2, "about 1 second"),
        (114, "about 110 seconds"),
        (400, "about 7 minutes"),
        (3 * 86_400, "about 3 days"),
        (1e12, "about 32,000 years"),
        (1e40, "about 3.2e+32 years"),
    ],
)
def test_times_are_given_roughly(seconds, text):
    assert notice.duration_text(seconds) == text


def test_a_long_scan_says_so_before_it_starts(backend):
    calls = []
    with pytest.raises(PyprobeWarning, match=r"will take about .* \(an estimate\)") as raised:
        slots.analyze(HUGE, backend=backend, method="scan", progress=calls.append)
    assert not calls
    assert all(choice in str(raised.value) for choice in ("go on", "simulate", "cluster"))
    assert (f"slow {backend} backend" in str(raised.value)) == (backend != "cpp")


def test_drawn_heights_do_not_hold_up_the_warning(backend):
    heights = [dict.fromkeys(range(1, 8), 1)] * 10
    spec = {"wins": "ways", "rows": heights, "reels": ["A B C D E F G H"] * 10}
    with pytest.raises(PyprobeWarning, match="will take about"):
        count(quiet_game(spec | {"pays": {"A": {10: 1}}}), backend=backend, method="scan")


def test_the_warning_points_at_the_caller_and_the_run_goes_on(takes):
    takes(60)
    with pytest.warns(PyprobeWarning, match="about 60 seconds") as caught:
        result = slots.analyze(slots.example("digits"), method="scan")
    assert [warning.filename for warning in caught] == [__file__]
    assert "simulate" not in str(caught[0].message)
    assert result.rtp * 200 == 9


def test_a_quick_run_takes_no_sample(backend, monkeypatch):
    monkeypatch.setattr(counting, "scans_seconds", None)
    assert count(slots.example("digits"), backend=backend, method="scan").method == "scan"


def test_a_notice_is_repeated_only_for_a_longer_kind_of_run():
    told = notice.Notice(Backend("cpp", ""), "it", "Choose.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for seconds in (5, 30, 100, 25, 1000, 5000, 10**6, 10**7):
            told.expect(seconds)
    assert [warning.message.seconds for warning in caught] == [30, 1000, 10**6]


def test_a_merge_is_estimated_from_its_first_seconds(clock, monkeypatch):
    monkeypatch.setattr(kernels, "merge_each", merge_of(600, clock, idle=5))
    with pytest.raises(PyprobeWarning, match="about 10 minutes"):
        count(HUGE)
    assert clock[0] < 8
    assert slots.estimate_time(HUGE).seconds == pytest.approx(605, rel=0.01)


def test_a_merge_that_shows_no_progress_gives_only_a_lower_bound(clock, monkeypatch):
    monkeypatch.setattr(kernels, "merge_each", merge_of(600, clock, idle=100))
    found = slots.estimate_time(HUGE)
    assert found.at_least
    assert str(found) == f"more than {estimate.WATCH_SECONDS:g} seconds (an estimate)"


def test_a_scan_is_estimated_without_its_setup_and_from_several_places(clock, monkeypatch):
    def scan(subject, box, settings, progress):
        seconds = {"A": 500, "B": 1500}[subject.spin.reels[0].symbols[0]]
        for step in range(20 * seconds):
            clock[0] += 0.05
            progress(max(0, step - 1) / 20 / seconds)

    monkeypatch.setattr(kernels, "scan", scan)
    spec = line_game(200, weights=[[1, 0] * 100] * 5)
    spec["reels"][0] = ["A", "C"] * 50 + ["B", "C"] * 50
    found = slots.estimate_time(quiet_game(spec), method="scan")
    assert found.seconds == pytest.approx(1000, rel=0.11)
    assert clock[0] < 1.5
    assert (found.method, found.combinations, found.at_least) == ("scan", 200**5, False)
    assert pickle.loads(pickle.dumps(found)) == found


def test_falling_draws_are_timed_to_the_end_on_a_part_of_the_cycle(clock, monkeypatch):
    def scan(subject, box, settings, progress):
        clock[0] += prod(map(len, box)) / 10**4

    monkeypatch.setattr(kernels, "scan", scan)
    game = quiet_game(
        line_game(40, cascade={}, wilds=0)
        | {"reveals": {"G": {"into": {"A": 1, "B": 1}, "per": "cell"}}}
    )
    assert slots.estimate_time(game, method="scan").seconds == pytest.approx(40**5 / 10**4)


def test_a_run_in_parts_is_estimated_from_them(tmp_path):
    with pytest.raises(PyprobeWarning, match="years"):
        count(HUGE, backend="python", checkpoint=tmp_path / "saved")


def test_the_estimate_alone(cli):
    assert (
        "under a second (an estimate)"
        in cli("slots", "analyze", "digits", "--estimate-time").stdout
    )
    printed = cli("slots", "analyze", "digits", "--estimate-time", "--method", "scan", "--json")
    found = json.loads(printed.stdout)["time_estimate"]
    assert (found["method"], found["combinations"]["exact"]) == ("scan", "1000")
    for flag in ("--min-rtp", "--checkpoint"):
        cli("slots", "analyze", "digits", "--estimate-time", flag, "1", status=2)
    with pytest.raises(InputError, match="needs a Game"):
        slots.estimate_time("digits")


@pytest.mark.parametrize(
    ("seconds", "terminal", "flags", "typed", "status", "words"),
    [
        (60, True, [], "", 0, "Note: counting this game exactly will take about 60 seconds"),
        (600, False, [], "", 0, "simulate"),
        (600, True, [], "\n", 0, "Go on? [Y/n]"),
        (600, True, [], "n\n", 130, "Stopped."),
        (600, True, [], "", 130, "Stopped."),
        (600, True, ["--yes"], "", 0, "about 10 minutes"),
        (10**6, False, [], "", 2, "give --yes"),
        (10**6, False, ["--yes"], "", 0, "about 12 days"),
        (10**6, True, [], "\n", 130, "Go on? [y/N]"),
        (10**6, True, [], "y\n", 0, "Go on? [y/N]"),
    ],
)
def test_the_command_tells_asks_or_refuses(
    takes, monkeypatch, seconds, terminal, flags, typed, status, words
):
    takes(seconds)
    monkeypatch.setattr(run_options, "_on_terminal", lambda: terminal)
    arguments = ["slots", "analyze", "digits", "--method", "scan", *flags]
    result = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == status
    assert words in result.stderr
    assert ("RTP" in result.stdout) == (status == 0)


RUNS = [
    pytest.param("cpp", "merge", marks=needs("cpp")),
    pytest.param("cpp", "scan", marks=needs("cpp")),
    pytest.param("cython", "scan", marks=needs("cython")),
    ("python", "scan"),
]


@pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")
@pytest.mark.parametrize("split", ["whole", "checkpoint", "executor"])
@pytest.mark.parametrize(("name", "method"), RUNS)
def test_ctrl_c_stops_a_run_and_all_of_its_threads(name, method, split, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "scans_seconds", lambda *_: 0)
    monkeypatch.setattr("pyprobe.slots.run.ledger._FIRST_PART", 10**17)
    before = threading.active_count()
    # The timer needs the GIL, so this also shows that the run lets go of it.
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])
    start = time.monotonic()
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Hypothesis has a callback on the collector, in which Python would drop the interrupt.
        stack.callback(gc.enable)
        gc.disable()
        options = {
            "progress": lambda _: timer.ident or timer.start(),
            "checkpoint": tmp_path / "saved" if split == "checkpoint" else None,
            "executor": stack.enter_context(ThreadPoolExecutor(2)) if split == "executor" else None,
        }
        stack.callback(timer.join)
        stack.enter_context(pytest.raises(KeyboardInterrupt))
        count(HUGE, backend=name, method=method, threads=2, **options)
    assert time.monotonic() - start < 20
    assert threading.active_count() == before


@pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")
def test_an_error_in_the_callback_stops_the_run(backend, monkeypatch):
    monkeypatch.setattr(counting, "scans_seconds", lambda *_: 0)
    calls = []

    def progress(done):
        calls.append((done, threading.current_thread()))
        if len(calls) == 3:
            raise StopError

    with pytest.raises(StopError):
        count(HUGE, backend=backend, method="scan", progress=progress)
    shares = [done for done, _ in calls]
    assert 0 <= shares[0] <= shares[1] <= shares[2] < 1
    assert {thread for _, thread in calls} == {threading.main_thread()}


def test_a_trial_counts_the_symbols_that_events_read(monkeypatch):
    asked, merge = [], kernels.merge

    def noted(subject, *arguments):
        asked.append([(each.kind, *each.symbols) for each in subject.request.readings])
        return merge(subject, *arguments)

    monkeypatch.setattr(kernels, "merge", noted)
    event = {"pay": "total('G')"}
    slots.estimate_time(quiet_game(line_game(9, values={"G": {1: 1, 2: 1}}, events=[event])))
    assert asked[0] == [("count", "G")]


def test_states_give_no_lower_bound_past_the_time_that_was_spent(clock, monkeypatch):
    def tick(self, *_):
        while True:
            clock[0] += 0.5
            self._progress(0.5 + clock[0] * 1e-9)

    monkeypatch.setattr("pyprobe.slots.round.state.open_progress.OpenProgress.tick", tick)
    found = slots.estimate_time(slots.example("hold-and-spin"))
    assert (found.at_least, found.seconds) == (True, estimate.WATCH_SECONDS + 0.5)
