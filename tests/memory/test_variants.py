"""Contests, variants and matches, against every deal played with real cards."""

import json
import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from pyprobe import Distribution, InputError, LimitError, dice, memory

SIZES = range(1, 6)


def deals(pictures, copies=2, start=()):
    """Every deal, with the pictures numbered in the order of their first cards."""
    if len(start) == pictures * copies:
        yield start
    for card in range(min(pictures, max(start, default=-1) + 2)):
        if start.count(card) < copies:
            yield from deals(pictures, copies, (*start, card))


def play(deal, players=1, choose=lambda pairs, known: "two_new"):
    """The pairs that each player takes, and what each move did."""
    unseen, known, taken, moves, mover = list(deal), [], [0] * players, [], 0
    while unseen or known:
        first = next((card for card in known if known.count(card) == 2), None)
        move = "known"
        if first is None:
            choice = choose((len(unseen) + len(known)) // 2, len(known))
            if choice == "pass":
                break
            known.append(first := unseen.pop(0))
            if known.count(first) == 1:
                known += [unseen.pop(0)] if choice == "two_new" else []
                move = "lucky" if known.count(first) == 2 else "miss"
        moves.append(move)
        if move == "miss":
            mover = (mover + 1) % players
        else:
            taken[mover] += 1
            known = [card for card in known if card != first]
    return tuple(taken), moves


def spread(values):
    return Distribution(Counter(values))


@pytest.mark.parametrize("pairs", SIZES)
def test_the_lead_under_best_play(pairs):
    best = cache(lambda left, known: memory.duel(left, known).best_moves[0])
    scores = [play(deal, 2, best)[0] for deal in deals(pairs)]
    duel = memory.duel(pairs)
    assert duel.lead == spread(a - b for a, b in scores)
    assert duel.pass_probability == spread(int(a + b < pairs) for a, b in scores).mean


def test_who_wins_a_real_duel():
    duel = memory.duel(36)
    assert round(float(duel.win_probability), 4) == 0.4501
    assert round(float(duel.draw_probability), 4) == 0.0983
    for game in (duel, memory.duel(9, 4, known_pairs=2), memory.duel(2, known_pairs=2)):
        assert game.lead.mean == game.value


def assert_scores(game, chances):
    def chance(test):
        return sum(p for taken, p in chances.items() if test(taken))

    for seat in range(game.players):
        best = {t for t in chances if t[seat] == max(t)}
        alone = {t for t in best if t.count(max(t)) == 1}
        assert game.win_probabilities[seat] == chance(alone.__contains__)
        assert game.shared_win_probabilities[seat] == chance((best - alone).__contains__)
        for number, p in game.pairs_won[seat].probabilities().items():
            assert p == sum(q for taken, q in chances.items() if taken[seat] == number)
    assert game.lead.mean == sum(p * (t[0] - max(t[1:])) for t, p in chances.items())


@pytest.mark.parametrize(("pairs", "players"), list(product(SIZES, (2, 3, 6))))
def test_a_table_of_perfect_players(pairs, players):
    scores = Counter(play(deal, players)[0] for deal in deals(pairs))
    chances = {taken: Fraction(n, scores.total()) for taken, n in scores.items()}
    assert_scores(memory.table_game(pairs, players), chances)


@pytest.mark.parametrize(
    ("pairs", "players", "capacity"), [(3, 2, 0), (3, 6, 1), (4, 3, 2), (5, 2, 1), (5, 2, 3)]
)
def test_a_table_of_forgetful_players(pairs, players, capacity):
    # Any deal will do, as the players pick at random. Renumbering keeps the states few.
    def move(state):
        left, held, mover, taken = state
        cards, after = range(2 * left), Counter()

        def land(memory, by, takes, chance):
            scores = tuple(n + (takes and seat == by) for seat, n in enumerate(taken))
            after[left - takes, len(memory), by, scores] += chance

        memory = [2 * picture for picture in range(held)]
        for first in (firsts := [card for card in cards if card not in memory]):
            if first ^ 1 in memory:
                land(memory[1:], mover, True, Fraction(1, len(firsts)))
                continue
            kept = [*memory, first][-capacity:] if capacity else []
            for second in (seconds := [card for card in cards if card not in (*kept, first)]):
                chance, following = Fraction(1, len(firsts) * len(seconds)), (mover + 1) % players
                if second == first ^ 1 or second ^ 1 in kept:
                    rest = [card for card in kept if card != second ^ 1]
                    land(rest, mover if second == first ^ 1 else following, True, chance)
                else:
                    land([*kept, second][-capacity:] if capacity else [], following, False, chance)
        return after

    ends = dice.repeat(move, (pairs, 0, 0, (0,) * players), until=lambda state: not state[0])
    chances = Counter()
    for (*_, taken), chance in ends.probabilities.items():
        chances[taken] += chance
    assert_scores(memory.table_game(pairs, players, capacity=capacity), chances)


@pytest.mark.parametrize("pairs", SIZES)
def test_lucky_and_first_matches(pairs):
    games = [play(deal)[1] for deal in deals(pairs)]
    assert memory.lucky_matches(pairs) == spread(moves.count("lucky") for moves in games)
    firsts = (next(n for n, move in enumerate(moves, 1) if move != "miss") for moves in games)
    assert memory.first_match(pairs) == spread(firsts)


def test_matches_from_a_position():
    paths = list(memory.graph(5, 2).paths())
    first = Counter()
    for path in paths:
        first[[at.pairs for at in path.positions].index(4)] += path.probability
    assert memory.first_match(5, 2).probabilities() == first


@pytest.mark.parametrize("pairs", SIZES)
def test_both_cards_at_once(pairs):
    def moves(deal):
        # A guess pays only when the last two unseen cards belong to two known ones.
        singles, misses = [], 0
        for start in range(0, len(deal), 2):
            first, second = deal[start : start + 2]
            is_guess = start == len(deal) - 2 and singles
            misses += first != (singles[0] if is_guess else second)
            singles = sorted(set(singles) ^ {first} ^ {second})
        return pairs + misses

    assert memory.moves(pairs, at_once=True) == spread(map(moves, deals(pairs)))


@pytest.mark.parametrize("triples", range(1, 5))
def test_triples(triples):
    def moves(deal):
        unseen, known, count = list(deal), Counter(), 0
        while unseen or known:
            count += 1
            turned = [card for card in known if known[card] == 3][:1]
            while not turned or (
                len(turned) < 3 and (known[turned[0]] < 3 or len(set(turned)) > 1)
            ):
                if not unseen:
                    break
                turned.append(unseen.pop(0))
                known[turned[-1]] += 1
            if len(set(turned)) == 1 and known[turned[0]] == 3:
                del known[turned[0]]
        return count

    assert memory.moves(triples, copies=3) == spread(map(moves, deals(triples, 3)))


def test_the_interval_for_a_capacity_covers_it():
    covered = 0
    for seed in range(40):
        games = memory.simulate(8, capacity=4, rounds=12, seed=seed)
        estimate = memory.estimate_capacity(8, games.moves, unit="moves")
        covered += estimate.low <= 4 <= estimate.high
    assert covered >= 35
    assert memory.estimate_capacity(8, memory.simulate(8, rounds=500, seed=1).turns).high == 8


def test_refusals():
    with pytest.raises(InputError, match=r"check the observed .*3"):
        memory.estimate_capacity(8, [3, 12], unit="moves")
    with pytest.raises(LimitError, match="for these 6 players"):
        memory.table_game(100, 6)
    with pytest.raises(InputError, match="not simulated"):
        memory.simulate(4, copies=3)


def test_a_class_that_forgets(cli, tmp_path):
    (results := tmp_path / "class.csv").write_text("turns\n14\n17\n12\n21\n15\n16\n")
    text = cli("memory", "analyze", 8, "--observed", results, "--plot", tmp_path / "fit.svg").stdout
    assert "Likeliest memory (an estimate) 2 cards" in " ".join(text.split())
    assert "Cards remembered" in (tmp_path / "fit.svg").read_text()
    found = json.loads(cli("memory", "capacity", 8, "--observed", results, "--json").stdout)
    assert found["low"] <= found["capacity"] == 2


def test_the_table_of_paths_adds_up_and_has_a_blank_copy(cli):
    assert "15/15  all paths together" in cli("memory", "tree", 3).stdout
    for flags in ([], ["--csv"]):
        blank = cli("memory", "tree", 3, "--blank", *flags).stdout
        assert "6:0 > 4:0 > 2:0 > 0:0" in blank
        assert "15" not in blank


@pytest.mark.parametrize(
    "command",
    ["table 5 --players 3", "matches 5", "duel 5", "analyze 4 --copies 3", "moments 5 --at-once"],
)
def test_commands(command, cli):
    assert cli("memory", *command.split()).stdout.startswith("Memory with")
    assert json.loads(cli("memory", *command.split(), "--json").stdout)["position"]["pairs"] > 3


def test_a_duel_pickled_by_the_first_release_has_its_lead():
    stored = (
        b"ccopy_reg\n_reconstructor\np0\n(cpyprobe.memory.two_players\nDuel\nc__builtin__\nobject\n"
        b"p2\nNtR(dVposition\ng0\n(cpyprobe.memory.position\nPosition\ng2\nNtR(dVpairs\nI4\nsVknown"
        b"\nI3\nsVknown_pairs\nI0\nsbsV_move_values\n((Vtwo_new\ncfractions\nFraction\np16\n(I0\nI1"
        b"\ntRt(Vone_new\ng16\n(I-4\nI5\ntRt(Vpass\ng16\n(I0\nI1\ntRttsb."
    )
    opened, solved = pickle.loads(stored), memory.duel(4, 3)
    assert (opened, opened.lead) == (solved, solved.lead)
