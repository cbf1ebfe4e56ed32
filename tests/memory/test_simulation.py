import pytest

from pyprobe import InputError, memory, stats

GAMES = [
    {"pairs": 1},
    {"pairs": 3},
    {"pairs": 20},
    {"pairs": 12, "known": 5, "known_pairs": 2},
    {"pairs": 2, "known_pairs": 2},
    {"pairs": 14, "copies": 4},
    {"pairs": 6, "capacity": 0},
    {"pairs": 7, "capacity": 1},
    {"pairs": 9, "capacity": 3, "known": 3},
    {"pairs": 9, "capacity": 8},
    {"pairs": 9, "capacity": 9},
]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_seed_plays_the_same_games_on_every_backend(backend, game):
    ours, reference = (
        memory.simulate(**game, rounds=150, seed=2**64 - 1, backend=name)
        for name in (backend, "python")
    )
    assert (ours.turns, ours.moves) == (reference.turns, reference.moves)
    assert (ours.rounds, ours.backend) == (150, backend)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_fits_the_exact_result(game):
    run = memory.simulate(**game, seed=5, rounds=_rounds())
    exact = (memory.analyze_limited if "capacity" in game else memory.analyze)(**game)
    for unit in ("turns", "moves"):
        fit = stats.goodness_of_fit(getattr(exact, unit), getattr(run, unit), confidence=0.999)
        assert fit.consistent or exact.turns.maximum == 1


def test_does_not_fit_another_player():
    run = memory.simulate(9, capacity=4, seed=5, rounds=_rounds())
    assert not stats.goodness_of_fit(memory.analyze_limited(9, 5).turns, run.turns).consistent


def test_threads_play_the_same_games():
    one, several = (memory.simulate(20, seed=1, rounds=_rounds(), threads=t) for t in (1, 3))
    assert one == several


def test_a_drawn_seed_repeats_the_run_and_another_does_not():
    run = memory.simulate(8, capacity=0, rounds=100)
    assert memory.simulate(8, capacity=0, rounds=100, seed=run.seed) == run
    assert memory.simulate(8, capacity=0, rounds=100, seed=run.seed + 1).turns != run.turns


def test_progress_stops_a_long_run(backend):
    def stop(done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        memory.simulate(36, rounds=10**12, backend=backend, progress=stop)


@pytest.mark.parametrize(
    "option", [{"rounds": 0}, {"rounds": 1e3}, {"rounds": 10**13}, {"seed": -1}, {"confidence": 95}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        memory.simulate(3, **option)


def _rounds():
    return 2_000 if memory.analyze(1).backend == "python" else 100_000
