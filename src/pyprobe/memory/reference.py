"""The Python backend: the recursion over states, and one game at a time."""

from collections import Counter
from collections.abc import Callable
from itertools import zip_longest

from pyprobe.progress import Progress
from pyprobe.stats.generator import Random


def memory_deals(
    pairs: int, known: int, threads: int, progress: Progress | None, simd: int
) -> list[int]:
    """How many deals have 0, 1, ... mismatches. It runs on one thread."""
    # A row holds those counts for one number of wholly unseen pairs, by the singles known.
    unseen = pairs - known
    one_fewer = two_fewer = [list[int]()] * (pairs + 3)
    for pairs_unseen in range(unseen + 1):
        row: list[list[int]] = []
        for k in range(pairs - pairs_unseen + 1):
            branches = zip_longest(
                row[k - 1] if k else [],  # The first card matches one of the k known.
                one_fewer[k],  # Two new cards match each other.
                [0, *one_fewer[k]],  # A new card, then a match of one of the k known.
                [0, *two_fewer[k + 2]],  # Two new pictures.
                fillvalue=0,
            )
            counts = [k * (match + late) + lucky + new for match, lucky, late, new in branches]
            row.append(counts[: pairs_unseen + 1] if pairs_unseen or k else [1])
        two_fewer, one_fewer = one_fewer, row
        if progress:
            progress((pairs_unseen / (unseen + 1)) ** 2)
    return one_fewer[known]


def memory_games(
    pairs: int,
    known: int,
    copies: int,
    capacity: int,
    rounds: int,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> dict[int, int]:
    """How many of `rounds` games had each number of mismatches. It runs on one thread."""
    pictures = range(2 * pairs // copies)
    deck = [card for card in pictures for _ in range(copies - (card < known))]
    games: Counter[int] = Counter()
    for game in range(rounds):
        games[play(deck, known, capacity, Random(seed, game).below)] += 1
        if progress:
            progress(game / rounds)
    return games


def play(deck: list[int], known: int, capacity: int, below: Callable[[int], int]) -> int:
    """The mismatches of one game. `deck` lacks the remembered cards, which are 0 to `known` - 1."""
    unknown = list(deck)
    memory = dict.fromkeys(range(known))  # Oldest first.

    def turn_card() -> int:
        # Drawing every card in this way is a Fisher-Yates shuffle.
        place = below(len(unknown))
        unknown[place], unknown[-1] = unknown[-1], unknown[place]
        return unknown.pop()

    def forget_oldest() -> None:
        oldest = next(iter(memory))
        del memory[oldest]
        unknown.append(oldest)

    def remember(card: int) -> None:
        memory[card] = None
        if len(memory) > capacity:
            forget_oldest()

    mismatches = 0
    while unknown:
        first = turn_card()
        if first in memory:
            del memory[first]
            continue
        if 0 < capacity == len(memory):
            forget_oldest()  # The first card takes its place, so it may be turned again at once.
        second = turn_card()
        if second == first:
            continue
        mismatches += 1
        remember(first)
        if second in memory:
            del memory[second]  # The next move takes this pair.
        else:
            remember(second)
    return mismatches
