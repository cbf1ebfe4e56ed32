"""Whole rounds: the work that follows the count of the spins."""

import pytest

from pyprobe import slots
from pyprobe.reports.numbers import decimal, odds, percent


def free_spin_game(**mode):
    game = slots.example("free-spins")
    return game.replace(modes={"free": game.to_dict()["modes"]["free"] | mode})


GAMES = {
    "retriggers": free_spin_game,
    "at most 50 spins": lambda: free_spin_game(max_spins=50),
    "at most 450 spins": lambda: free_spin_game(max_spins=450),
    "draws and bonuses": lambda: slots.example("bonuses"),
}


def fresh_results(name, rounds=3):
    """A result keeps the figures that it has given, so each timing needs its own."""
    game = GAMES[name]()
    return [slots.analyze(game) for _ in range(rounds)]


@pytest.mark.parametrize("name", GAMES)
def test_distribution(race, name):
    fresh_results("retriggers", 1)[0].win_bands([100])  # Loads numpy outside the timing.
    results = fresh_results(name)
    tail = race(
        f"round to 5,000 bets, {name}",
        "bounded",
        lambda: results.pop().win_bands([100])[-1].probability,
        answer=lambda chance: f"100 bets or more: {odds(chance)}",
        guide=0.5,
    )
    assert tail.error < 1e-9


@pytest.mark.parametrize("name", GAMES)
def test_moments(race, name):
    results = fresh_results(name)

    def moments():
        result = results.pop()
        return result.rtp, result.variance

    race(
        f"round's mean and variance, {name}",
        "exact",
        moments,
        answer=lambda figures: f"{percent(figures[0])}, {decimal(figures[1])}",
    )
