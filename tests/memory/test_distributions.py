import pickle
import signal
import threading
from collections import Counter
from dataclasses import FrozenInstanceError
from fractions import Fraction
from math import factorial, log, prod

import pytest

from pyprobe import BackendError, Distribution, InputError, LimitError, PyprobeWarning, memory
from pyprobe.backends.selector import vector_levels, why_missing
from pyprobe.memory import four_copies
from tests.memory.real_cards import every_game

needs_cpp = pytest.mark.skipif(bool(why_missing("cpp")), reason="needs the C++ core")

SMALL_POSITIONS = [(n, k, 0) for n in range(1, 5) for k in range(n + 1)]
SMALL_POSITIONS += [(5, 3, 0), (6, 5, 0), (3, 2, 1), (4, 0, 1), (5, 1, 2), (2, 0, 2)]


class StopError(Exception):
    pass


def stop(done):
    raise StopError


@pytest.fixture
def native(backend):
    if backend == "python":
        pytest.skip("too large for the reference")
    return backend


def test_three_pairs(backend):
    result = memory.analyze(3, backend=backend)
    assert (result.turns.outcomes, result.turns.weights) == ((1, 2, 3), (1, 8, 6))
    assert (result.moves.outcomes, result.moves.weights) == ((3, 4, 5), (1, 8, 6))
    assert result.backend == backend


def test_a_notebook_shows_the_report():
    assert "8/15" in memory.analyze(3)._repr_html_()
    assert "Remaining mass" in memory.analyze_limited(3, 1)._repr_html_()


def test_a_perfect_game_of_ten_pairs(backend):
    assert memory.analyze(10, backend=backend).perfect_game == Fraction(1, 654_729_075)


@pytest.mark.parametrize(("pairs", "known", "known_pairs"), SMALL_POSITIONS)
def test_agrees_with_playing_every_deal(backend, pairs, known, known_pairs):
    games = every_game(pairs, known, known_pairs)
    options = {"known_pairs": known_pairs, "backend": backend}
    moves = Distribution(Counter(len(labels) - 1 for labels, _ in games))
    assert memory.moves(pairs, known, **options) == moves
    assert memory.turns(pairs, known, **options) == Distribution(Counter(t for _, t in games))


def test_native_counts_equal_the_state_recursion(native):
    # These pass one, two and many words, with every number known.
    positions = [(n, k) for n in (7, 17, 18, 29) for k in range(n + 1)]
    for position in [*positions, (64, 0), (70, 1), (70, 2), (90, 33), (170, 140)]:
        ours, reference = (memory.moves(*position, backend=b) for b in (native, "python"))
        assert (ours.outcomes, ours.weights) == (reference.outcomes, reference.weights), position


@pytest.mark.parametrize(("pairs", "known"), [(400, 0), (400, 150), (10_000, 9_990)])
def test_large_counts_add_up_to_the_number_of_deals(native, pairs, known):
    unseen = pairs - known
    deals = factorial(2 * unseen + known) // (2**unseen * factorial(unseen))
    assert memory.moves(pairs, known, backend=native).total == deals


def test_a_large_position_is_the_mix_of_those_that_follow(native):
    n, k = 260, 77

    def counts(pairs, known):
        turns = memory.turns(pairs, known, backend=native)
        return Counter(dict(zip(turns.outcomes, turns.weights, strict=True)))

    match, same, new = counts(n - 1, k - 1), counts(n - 1, k), counts(n, k + 2)
    mixed = {t: k * match[t] + same[t] + k * same[t - 1] + new[t - 1] for t in range(n)}
    assert counts(n, k) == Counter(mixed)


@needs_cpp
@pytest.mark.parametrize("known", [0, 40])
def test_threads_give_the_same_counts(known):
    one, several = (memory.moves(850, known, backend="cpp", threads=t) for t in (1, 3))
    assert one.weights == several.weights


@pytest.mark.parametrize("pairs", [2, 4])
def test_four_copies_agree_with_playing_every_deal(pairs):
    turns = Counter(turns for _, turns in every_game(pairs, copies=4))
    assert memory.turns(pairs, copies=4) == Distribution(turns)


def test_three_pictures_of_four_cards_agree_with_playing_every_deal():
    games = every_game(6, copies=4)
    assert len(games) == 34_650
    assert memory.moves(6, copies=4) == Distribution(Counter(len(g) - 1 for g, _ in games))


def test_the_count_for_four_copies_gives_the_usual_game_with_two():
    assert tuple(filter(None, four_copies.count_deals(15, 2, None))) == memory.turns(15).weights


def test_a_deck_of_52():
    result = memory.analyze(26, copies=4)
    assert result.moves.total == factorial(52) // (24**13 * factorial(13))
    # A perfect game is any of the 3**13 right pairings of the 52 cards.
    assert result.perfect_game == Fraction(3**13, prod(range(1, 52, 2)))
    assert result.backend == "python"


@pytest.mark.parametrize("pairs", [*range(1, 13), 36, 97])
def test_moments_equal_those_of_the_distribution(pairs):
    assert memory.moments(pairs) == memory.analyze(pairs).moments


@pytest.mark.parametrize(
    "game", [{"known": 4}, {"known_pairs": 2}, {"known_pairs": 8}, {"copies": 4}]
)
def test_moments_of_other_games(game):
    turns = memory.turns(8, **game)
    moments = memory.moments(8, **game)
    assert (moments.turns.mean, moments.turns.variance) == (turns.mean, turns.variance)
    assert moments.moves.mean == memory.moves(8, **game).mean


def test_the_mean_nears_the_limit_of_velleman_and_warrington():
    for pairs in (100, 1_000, 10_000):
        limit = (3 - 2 * log(2)) * pairs + 7 / 8 - 2 * log(2)
        assert abs(memory.moments(pairs).moves.mean - limit) < 0.1 / pairs


def test_long_moments_are_in_lowest_terms_and_can_be_shown_and_pickled():
    moments = memory.moments(6_000)
    mean = moments.moves.mean
    assert mean.denominator > 10**4300
    assert mean.as_integer_ratio() == Fraction(*mean.as_integer_ratio()).as_integer_ratio()
    assert "mean 9681.72" in repr(moments)
    assert pickle.loads(pickle.dumps(moments)) == moments


@pytest.mark.parametrize(
    "make",
    [
        lambda: memory.analyze(4),
        lambda: memory.analyze_limited(4, 1),
        lambda: memory.moments(4),
        lambda: memory.simulate(4, rounds=10),
        lambda: memory.graph(4),
        lambda: memory.duel(4),
    ],
)
def test_results_are_immutable_and_can_be_pickled(make):
    result = make()
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, hash(copy)) == (result, hash(result))
    with pytest.raises(FrozenInstanceError):
        result.position = None


@pytest.mark.parametrize(
    "call",
    [
        memory.analyze,
        memory.moves,
        memory.turns,
        memory.moments,
        memory.simulate,
        memory.graph,
        memory.duel,
        lambda pairs, **position: memory.analyze_limited(pairs, 9, **position),
    ],
)
def test_bad_positions_are_refused(call):
    for pairs in (0, -1, 2.5, 3.0, Fraction(7, 2), "3", None, True):
        with pytest.raises(InputError, match="pairs must be"):
            call(pairs)
    for position in ({"known": 4}, {"known_pairs": 4}, {"known": 2, "known_pairs": 2}):
        with pytest.raises(InputError, match="impossible position"):
            call(3, **position)
    for known in (-1, Fraction(1, 2)):
        with pytest.raises(InputError, match="known must be"):
            call(3, known=known)
    for pairs in (100_001, 10**5000):
        with pytest.raises(LimitError, match="past the limit"):
            call(pairs)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: memory.moves(10_001), LimitError, "10,000 for a distribution"),
        (lambda: memory.moments(10_001, known=1), LimitError, "10,000"),
        (lambda: memory.moves(1_001, backend="python"), LimitError, "1,000 for the python"),
        (lambda: memory.moves(102, copies=4), LimitError, "100 for 4 copies"),
        (lambda: memory.moments(501, 3), LimitError, "500 for a limited memory"),
        (lambda: memory.graph(2_001), LimitError, "2,000"),
        (lambda: memory.duel(2_001), LimitError, "2,000"),
        (lambda: memory.moves(13, copies=4), InputError, "52 cards are 26 pairs"),
        (lambda: memory.moves(6, copies=5), InputError, "2, 3 or 4"),
        (lambda: memory.moves(6, 1, copies=4), InputError, "must be fresh"),
        (lambda: memory.moments(6, 2, copies=4), InputError, "memory perfect"),
        (lambda: memory.moves(3, backend="gpu"), BackendError, "unknown backend"),
        (lambda: memory.moves(3, threads=0), InputError, "threads"),
    ],
)
def test_limits_and_bad_options(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_reference_warns_of_a_long_run():
    with pytest.warns(PyprobeWarning, match="minutes"), pytest.raises(StopError):
        memory.moves(900, backend="python", progress=stop)


def test_progress_stops_a_long_count(native):
    with pytest.raises(StopError):
        memory.moves(4_000, backend=native, progress=stop)


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: memory.moves(30, 5, backend="python", progress=progress),
        lambda progress: memory.moves(8, copies=4, progress=progress),
        lambda progress: memory.moments(500, progress=progress),
        lambda progress: memory.analyze_limited(10, 2, progress=progress),
        lambda progress: memory.duel(10, progress=progress),
    ],
)
def test_progress_rises(call):
    shares = []
    call(shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < 0.5 < shares[-1] <= 1


@needs_cpp
def test_ctrl_c_stops_the_core():
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            memory.simulate(36, rounds=10**12, backend="cpp")
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("known", [0, 1, 5])
def test_every_way_in_which_the_last_band_and_tile_can_end(known):
    if reason := why_missing("cpp") or why_missing("cython"):
        pytest.skip(reason)
    for pairs in range(known + 1, known + 130):
        ours, other = (memory.moves(pairs, known, backend=b).weights for b in ("cpp", "cython"))
        assert ours == other, pairs


@pytest.mark.parametrize("level", vector_levels())
@pytest.mark.parametrize("known", [0, 1, 2, 37])
def test_each_vector_level_with_several_blocks_of_primes(level, known, monkeypatch):
    if reason := why_missing("cpp") or why_missing("cython"):
        pytest.skip(reason)
    monkeypatch.setenv("PYPROBE_VECTOR", level)
    counts = memory.moves(340, known, backend="cpp", threads=2).weights
    assert counts == memory.moves(340, known, backend="cython").weights
