"""Checkpoints: resuming, kills, damage, and files that are not ours."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from pyprobe import InputError, PyprobeError, slots
from pyprobe.slots.run import checkpoint, kernels
from pyprobe.slots.run.boxes import size
from tests.runs.support import count, counted, line_game, needs
from tests.slots.random_games import quiet_game, random_game

STORED = Path(__file__).with_name("stored")
GAME = quiet_game(line_game(7, reels=4))


class StopError(Exception):
    pass


def stop_past(share):
    def progress(done):
        if done > share:
            raise StopError

    return progress


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


@pytest.fixture
def begun(path):
    with pytest.raises(StopError):
        count(GAME, method="scan", checkpoint=path, progress=stop_past(0.11))
    return path


@pytest.fixture
def scanned(monkeypatch):
    """The size of each box that is scanned from now on."""
    sizes, scan = [], kernels.scan
    monkeypatch.setattr(
        kernels, "scan", lambda *given: sizes.append(size(given[1])) or scan(*given)
    )
    return sizes


def saved_spins(path):
    boxes = [box for record in json.loads(path.read_text())["records"] for box in record["stops"]]
    return sum(size([range(*span) for span in box]) for box in boxes)


def rewrite(path, change):
    content = json.loads(path.read_text())
    del content["sha256"]
    change(content)
    path.write_text(json.dumps(content | {"sha256": checkpoint._digest(content)}))


def assert_refused(path, words, game=GAME):
    before = path.read_bytes()
    with pytest.raises(InputError, match=words) as refusal:
        count(game, checkpoint=path)
    assert path.name in str(refusal.value)
    assert path.read_bytes() == before


def test_a_run_goes_on_where_it_stopped_under_any_backend(begun, backend, scanned):
    left = 7**4 - saved_spins(begun)
    assert 0 < left < 7**4
    resumed = counted(GAME, backend=backend, method="scan", threads=3, checkpoint=begun)
    assert sum(scanned) == left
    assert resumed == counted(GAME)


@needs("cpp")
def test_a_merge_finishes_what_a_scan_began(path, scanned):
    game = quiet_game(line_game(9, direction="both"))
    with pytest.raises(StopError):
        count(game, method="scan", checkpoint=path, progress=stop_past(0.01))
    assert saved_spins(path)
    scanned.clear()
    assert counted(game, backend="cpp", memory_mb=16, checkpoint=path) == counted(game)
    assert not scanned


def test_every_kind_of_count_comes_back_from_a_finished_checkpoint(tmp_path, scanned):
    for seed in range(15):
        game = quiet_game(random_game(seed, fractions=True, bonuses=True, cascade=seed % 2))
        first = counted(game, method="scan", checkpoint=tmp_path / str(seed))
        scanned.clear()
        assert counted(game, method="scan", checkpoint=tmp_path / str(seed)) == first
        assert not scanned


def test_the_stored_checkpoint_of_version_1_still_resumes(path, backend, scanned):
    game = slots.load(STORED / "game.toml")
    shutil.copy(STORED / "version-1.checkpoint", path)
    result = slots.analyze(game, backend=backend, method="scan", checkpoint=path)
    assert sum(scanned) == 2 * 6**3 - saved_spins(STORED / "version-1.checkpoint") == 144
    assert result.rtp == slots.analyze(game).rtp == Fraction(55067, 188568)


def test_the_stored_simulation_of_version_1_still_opens(path, monkeypatch):
    monkeypatch.setattr("pyprobe.slots.run.simulator.rounds_job.RoundsJob.run", None)
    shutil.copy(STORED / "version-1-simulation.checkpoint", path)
    game = slots.load(STORED / "game.toml")
    result = slots.simulate(game, rounds=1000, backend="python", checkpoint=path)
    assert (result.seed, result.rtp.value) == (7, pytest.approx(4501 / 18_000, rel=1e-12))


def test_the_stored_files_of_a_game_with_state_still_open(path, monkeypatch):
    game = slots.load(STORED / "state.toml")
    assert game.hash == "dbb8b276cde3e736af7ae9c56be51c0e24404f698f1709ad8174b013ce813873"
    assert slots.load(STORED / "version-0.2.0.xlsx") == game
    played = slots.simulate(game, rounds=1000, seed=7)
    monkeypatch.setattr("pyprobe.slots.run.simulator.rounds_job.RoundsJob.run", None)
    shutil.copy(STORED / "version-0.2.0.checkpoint", path)
    resumed = slots.simulate(game, rounds=1000, checkpoint=path)
    assert (resumed.seed, resumed.spins, resumed.rtp) == (7, 1105, played.rtp)
    exact = slots.analyze(game, method="scan", checkpoint=path)
    assert exact.rtp == Fraction(97371953, 362797056)


KILLED_WHILE_WRITING = """
import json, os, pathlib, sys
from pyprobe import slots

write, writes = pathlib.Path.write_bytes, []

def write_then_die(file, data):
    writes.append(data)
    if len(writes) < 3:
        return write(file, data)
    sys.stdout.buffer.write(writes[1])
    sys.stdout.flush()
    write(file, data[: len(data) // 2])
    os.kill(os.getpid(), 9)

pathlib.Path.write_bytes = write_then_die
slots.analyze(slots.Game.from_dict(json.loads(sys.argv[1])), method="scan", checkpoint=sys.argv[2])
"""


def test_a_kill_in_the_middle_of_a_write_loses_nothing_saved_before(path, scanned):
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, json.dumps(GAME.to_dict()), path]
    killed = subprocess.run(command, capture_output=True, check=False)
    assert killed.returncode in (9, -9), killed.stderr
    assert path.read_bytes() == killed.stdout
    left = 7**4 - saved_spins(path)
    assert left < 7**4
    resumed = counted(GAME, method="scan", checkpoint=path)
    assert sum(scanned) == left
    assert resumed == counted(GAME)


def test_damage_anywhere_is_reported_and_the_file_is_left_alone(begun):
    whole = begun.read_bytes().rstrip()
    for at in range(0, len(whole), 3):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            begun.write_bytes(damaged)
            assert_refused(begun, "damaged")


@pytest.mark.parametrize(
    "change",
    [
        lambda content: content.update(records=[7]),
        lambda content: content.update(version="1"),
        lambda content: content["records"][0].pop("counts"),
        lambda content: content["records"][0].update(stops=[[[0, 1]]]),
        lambda content: content["records"][0].update(stops=[[[3, 1]] * 4]),
        lambda content: content["records"][0]["counts"]["joint"][0].update(weights=[-1]),
    ],
)
def test_wrong_content_under_a_right_checksum_is_damage_too(begun, change):
    rewrite(begun, change)
    assert_refused(begun, "damaged")


def test_counts_that_do_not_fill_their_boxes_give_no_result(begun):
    rewrite(begun, lambda content: content["records"][0]["counts"]["joint"].clear())
    with pytest.raises(PyprobeError, match=r"do not make its cycle.*damaged"):
        count(GAME, checkpoint=begun)


def test_a_checkpoint_of_another_game_or_a_later_version_is_refused(begun):
    assert_refused(begun, "is for another game", quiet_game(line_game(8, reels=4)))
    rewrite(begun, lambda content: content.update(version=2))
    assert_refused(begun, "format version 2.*upgrade pyprobe")


def test_a_renamed_game_and_a_reformatted_file_still_resume(begun):
    text = json.dumps(json.loads(begun.read_text()), indent=2, sort_keys=True)
    begun.write_text(text, encoding="utf-8-sig", newline="\r\n")
    renamed = quiet_game(GAME.to_dict() | {"name": "Other"})
    assert counted(renamed, checkpoint=begun) == counted(GAME)


@pytest.mark.parametrize(
    "content",
    [b"", b"reels = []\n", b'{"format": 1}', b'["pyprobe-checkpoint"]', b"\x80\x04K\x01."],
)
def test_a_foreign_file_is_never_overwritten(path, content):
    path.write_bytes(content)
    assert_refused(path, "not a pyprobe checkpoint")


@pytest.mark.parametrize("name", ["", "missing/run.checkpoint", "x" * 5000, "a\0b"])
def test_a_path_that_cannot_be_written_fails_before_any_work(tmp_path, name, scanned):
    with pytest.raises(PyprobeError, match=r"not a pyprobe checkpoint|cannot be"):
        count(GAME, method="scan", checkpoint=tmp_path / name)
    assert not scanned
