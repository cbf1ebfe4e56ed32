"""Two Dask workers against two threads, on runs of many seconds. Needs two idle cores."""

import pytest

from bench.specs import needs, resized
from pyprobe import slots
from tests.runs.dask_cluster import loopback_cluster

distributed = pytest.importorskip("distributed")
pytestmark = [needs("cpp"), pytest.mark.filterwarnings("ignore::pyprobe.PyprobeWarning")]

WITHIN_15_PERCENT = 1 / 1.15


def scan(**options):
    game = slots.Game.from_dict(resized("lines-5x3-20-250", 110))
    return slots.analyze(game, method="scan", **options).rtp


def simulation(**options):
    return slots.simulate(
        slots.example("free-spins"), rounds=5 * 10**9, seed=1, **options
    ).rtp.value


@pytest.fixture(scope="module", params=[scan, simulation])
def job(request):
    """A case's name, its call, and the answers that it has given."""
    return f"cluster: {request.param.__name__}", request.param, set()


def test_two_threads(race, job):
    case, call, answers = job
    answers.add(race(case, "2 threads", lambda: call(threads=2), baseline=True, rounds=1))


def test_two_dask_workers(race, job, tmp_path):
    case, call, answers = job
    with loopback_cluster(tmp_path) as cluster, distributed.Client(cluster.address) as client:
        answers.add(
            race(
                case,
                "2 Dask workers",
                lambda: call(executor=client.get_executor()),
                target=WITHIN_15_PERCENT,
                rounds=1,
            )
        )
    assert len(answers) == 1
