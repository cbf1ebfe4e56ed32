"""The solver on graphs made by hand, in each of its arithmetics."""

import random
from fractions import Fraction

import pytest

from pyprobe import Distribution, InputError
from pyprobe.slots.round import solver
from pyprobe.slots.round.graph import Child, Edge, Happened, Played, Pooled, Solved, Step
from pyprobe.slots.round.solver import Solution
from pyprobe.stats import Bounded

HALF = Fraction(1, 2)


def pays(credits):
    return Distribution({credits: 1})


def walk(length, up=HALF):
    """A walk from 1 that pays 1 a step, and ends at 0 or at `length`."""

    def onto(place):
        return place if 0 < place < length else None

    graph = {"paid": Step("base", [Edge(1, children=(Child(1),))])}
    for place in range(1, length):
        edges = [Edge(p, pays(1), next=onto(place + by)) for p, by in ((up, 1), (1 - up, -1))]
        graph[place] = Step("free", edges, {Played("free", 0): 1})
    return graph


def tangle(seed, size=12):
    """Nodes that lead to one another at random, some to two at once."""
    rng = random.Random(seed)
    graph = {}
    for node in range(size):
        edges = [Edge(Fraction(5, 8), pays(rng.randint(0, 3)))]
        for _ in range(3):
            child = Child(rng.randrange(size), rng.randint(1, 2))
            edges.append(Edge(Fraction(1, 8), Distribution({0: 1, rng.randint(1, 9): 2}), (child,)))
        graph[node] = Step("free", edges, {Played("free", 0): 1})
    return graph


@pytest.mark.parametrize("length", [2, 3, 9, 90])
def test_a_fair_walk_has_the_gamblers_moments(length):
    solution = Solution(walk(length))
    assert solution.round_mean == solution.totals[Played("free", 0)] == length - 1
    assert solution.round_variance == Fraction((length - 1) * ((length - 1) ** 2 - 1), 3)
    assert solution.add_up(lambda form: [(form is solution.graph[1], 1)])[True] == Fraction(
        2 * (length - 1), length
    )


@pytest.mark.parametrize("length", [9, 1500])
def test_floats_hold_the_gamblers_moments(length, monkeypatch):
    monkeypatch.setattr(solver, "MAX_EXACT_CUTS", 0)
    solution = Solution(walk(length))
    assert length - 1 in solution.round_mean
    assert (length - 1) * ((length - 1) ** 2 - 1) // 3 in solution.round_variance
    assert solution.round_mean.error < 1e-8 * length


@pytest.mark.parametrize("seed", range(8))
def test_fractions_solve_the_equations_and_floats_hold_them(seed, monkeypatch):
    graph = tangle(seed)
    exact = Solution(graph)
    for node, step in graph.items():
        assert exact.moments(step) == (exact.mean(node), exact.variance(node))
    paid = exact.add_up(lambda step: ((None, e.chance * e.credits.mean) for e in step.edges))[None]
    assert paid == exact.round_mean
    monkeypatch.setattr(solver, "MAX_EXACT_CUTS", 0)
    bounded = Solution(graph)
    for figure in ("round_mean", "round_variance"):
        found = getattr(bounded, figure)
        assert getattr(exact, figure) in found
        assert found.error < 1e-11 * found.value
    assert exact.totals[Played("free", 0)] in bounded.totals[Played("free", 0)]


@pytest.mark.parametrize("cuts", [0, 400])
@pytest.mark.parametrize("times", [2, 3])
def test_a_circle_that_does_not_die_out_is_refused(cuts, times, monkeypatch):
    monkeypatch.setattr(solver, "MAX_EXACT_CUTS", cuts)
    edges = [Edge(Fraction(1, 10), children=(Child(node, times),)) for node in range(5)]
    with pytest.raises(
        InputError, match=r"modes\.free: the mean number of free spins is not finite"
    ):
        Solution({node: Step("free", [*edges, Edge(HALF)]) for node in range(5)})


def test_bounded_moments_of_a_solved_feature_carry_through():
    mark = Happened("free", "Win")
    graph = {
        0: Step("base", [Edge(HALF, Pooled(1, 0)), Edge(HALF, children=(Child(1, 2),))]),
        1: Solved("free", Bounded(10, 0.5), 4, {mark: 3}),
    }
    solution = Solution(graph)
    assert all(Fraction(1 + 2 * mean, 2) in solution.round_mean for mean in (Fraction(19, 2), 10))
    assert 4 + Fraction(19, 2) ** 2 in solution.round_variance
    assert 3 in solution.totals[mark]


def meter(size):
    """Every other spin adds to a meter, on average, and a full one pays 1 and is emptied."""
    graph = {"first": Step(None, [Edge(1, next=0)])}
    for level in range(size):
        full = level == size - 1
        edges = [Edge(HALF, next=level), Edge(HALF, pays(int(full)), next=(level + 1) % size)]
        graph[level] = Step("base", edges)
    return graph


@pytest.mark.parametrize("size", [1, 2, 7, 3000])
def test_a_meter_has_the_moments_of_its_renewals(size):
    # A round's pay is the count of heads ÷ size, give or take 1.
    solution = Solution(meter(size))
    assert solution.round_mean == Fraction(1, 2 * size)
    assert solution.round_variance == Fraction(1, 4 * size**2)


def test_a_long_run_that_depends_on_the_player_is_refused():
    graph = {"first": Step(None, [Edge(HALF, next=0), Edge(HALF, next=1)])}
    graph |= {level: Step("base", [Edge(1, pays(level), next=level)]) for level in (0, 1)}
    with pytest.raises(InputError, match="long run differs"):
        Solution(graph)
