"""Runs in parts: how they are cut, and what executors may do to them."""

import multiprocessing
import os
import threading
import time
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest

from pyprobe import BackendError, InputError
from pyprobe.slots.run import RunOptions, kernels, pace, parts
from pyprobe.slots.run.boxes import size
from pyprobe.slots.run.job import Extent
from pyprobe.slots.run.ledger import Ledger
from pyprobe.slots.run.worker import PartResult
from tests.runs.support import count, counted, line_game, needs
from tests.slots.random_games import quiet_game, random_game


@dataclass
class Sum:
    """Adds up the numbers of its rounds."""

    extent: Extent
    boxes: list = field(default_factory=list)

    def run(self, box, threads, progress):
        self.boxes.append(box)
        return (box[0].start + box[0].stop - 1) * size(box) // 2

    def add(self, results):
        return sum(results)

    def to_json(self, result):
        return result

    def from_json(self, data):
        return data


def sum_of(start, stop, **more):
    return Sum(Extent({"kind": "sum"}, "rounds", (range(start, stop),), **more))


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


def test_random_games_count_the_same_in_parts(backend, threads, monkeypatch):
    monkeypatch.setattr("pyprobe.slots.run.ledger._FIRST_PART", 3)
    for seed in range(12):
        game = quiet_game(random_game(seed))
        assert counted(game, backend=backend, executor=threads) == counted(game)


def test_processes_give_the_same_counts_and_errors():
    game = quiet_game(line_game(8, reels=4, cascade={}))
    endless = quiet_game({"reels": ["A"], "pays": {"A": {1: 1}}, "cascade": {}})
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert counted(game, executor=pool, method="scan") == counted(game)
        with pytest.raises(InputError, match="the stops 0 never ends"):
            count(endless, executor=pool)
        assert pool.submit(os._exit, 1).exception()
        with pytest.raises(BackendError, match="the executor takes no more work"):
            count(game, executor=pool)


def test_an_executor_of_unknown_size_is_filled(monkeypatch):
    monkeypatch.setattr(parts, "thread_count", lambda _: 1)
    seen = set()

    class Slow(Sum):
        def run(self, *given):
            seen.add(threading.get_ident())
            time.sleep(0.01)
            return super().run(*given)

    with ThreadPoolExecutor(6) as pool:

        class Opaque(Executor):
            submit = staticmethod(pool.submit)

        job = Slow(sum_of(0, 10**12).extent)
        assert parts.run_jobs([job], "", RunOptions(executor=Opaque())) == [sum_to(10**12)]
    assert len(seen) == 6


def sum_to(stop):
    return stop * (stop - 1) // 2


def test_parts_keep_to_the_grain(threads):
    job = sum_of(0, 10**20 + 5, grain=1000)
    assert parts.run_jobs([job], "", RunOptions(executor=threads)) == [sum_to(10**20 + 5)]
    assert len(job.boxes) > 3
    assert all(span.start % 1000 == 0 for (span,) in job.boxes)


@needs("cpp")
@pytest.mark.parametrize(
    ("direction", "reel"), [("left", 0), ("right", 4), ("both", 2), ("adjacent", 2)]
)
def test_a_merge_is_cut_once_a_worker_on_the_reel_it_reads_first(
    direction, reel, threads, monkeypatch
):
    game = quiet_game(line_game(12, direction=direction))
    expected, boxes, merge = counted(game), [], kernels.merge
    monkeypatch.setattr(kernels, "merge", lambda *given: boxes.append(given[1]) or merge(*given))
    assert counted(game, backend="cpp", executor=threads) == expected
    lengths = [[len(span) for span in box] for box in boxes if size(box) > 1]
    assert lengths == [[4 if axis == reel else 12 for axis in range(5)]] * 3


@needs("cpp")
def test_a_part_that_the_merge_refuses_is_scanned_and_said_to_be(threads, monkeypatch):
    game = quiet_game(line_game(6))
    expected, merge = counted(game), kernels.merge
    monkeypatch.setattr(
        kernels, "merge", lambda *given: None if 3 in given[1][0] else merge(*given)
    )
    assert counted(game, backend="cpp", executor=threads) == expected
    assert count(game, backend="cpp", executor=threads).method == "mixed"


def test_a_merge_that_proves_slow_is_given_up_and_cut_by_its_pace(tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(pace, "perf_counter", lambda: clock[0])

    class SecondEach(Sum):
        def run(self, box, threads, progress):
            for second in range(size(box)):
                clock[0] += 1
                progress((second + 1) / size(box))
            return super().run(box, threads, progress)

    job = SecondEach(sum_of(0, 600, linear=False).extent)
    assert parts.run_jobs([job], "", RunOptions(checkpoint=tmp_path / "saved")) == [sum_to(600)]
    assert all(55 <= size(box) <= 65 for box in job.boxes[:9])
    assert clock[0] < 610


def test_linear_parts_grow_to_a_few_seconds_and_shrink_at_the_end():
    ledger, sizes = Ledger(sum_of(0, 10**8), [], []), []
    while ledger.waiting:
        box = ledger.next_part(workers=2)
        sizes.append(size(box))
        ledger.enter(box, PartResult(0, size(box) / 10**6, ("", 0, 0)))
    assert max(sizes) == pytest.approx(5 * 10**6, rel=0.01)
    assert max(sizes[-3:]) < 3 * 10**5
    assert len(sizes) < 40


def test_progress_rises_to_one_on_the_calling_thread(threads):
    calls = []
    game = quiet_game(line_game(8, reels=4))
    count(game, method="scan", executor=threads, progress=lambda done: calls.append((done, me())))
    shares = [done for done, _ in calls]
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert {thread for _, thread in calls} == {me()}


def me():
    return threading.get_ident()


def test_a_failure_on_a_worker_is_one_of_our_errors(threads):
    class Broken(Sum):
        def run(self, *given):
            raise OSError("the disk is on fire")

    with pytest.raises(BackendError, match="failed on the executor: OSError: the disk is on fire"):
        parts.run_jobs([Broken(sum_of(0, 9).extent)], "", RunOptions(executor=threads))


def test_a_worker_with_another_release_is_refused(threads, monkeypatch):
    monkeypatch.setattr("pyprobe.slots.run.worker.__version__", "0.0")
    with pytest.raises(BackendError, match=r"has pyprobe 0\.0, but this run needs"):
        parts.run_jobs([sum_of(0, 9)], "", RunOptions(executor=threads))


def test_stages_share_a_checkpoint_and_take_only_what_lies_inside_them(tmp_path):
    def run(start, stop):
        job = sum_of(start, stop)
        options = RunOptions(checkpoint=tmp_path / "saved")
        assert parts.run_jobs([job], "", options) == [sum_to(stop) - sum_to(start)]
        return sum(map(size, job.boxes))

    assert [run(0, 1000), run(1000, 3000)] == [1000, 2000]
    assert [run(0, 1000), run(1000, 3000)] == [0, 0]
    assert run(0, 500) == 500
    assert run(0, 4000) == 1000
