"""Decks with four cards of each picture, of which any two match."""

from collections import defaultdict
from math import factorial

from pyprobe.progress import Progress

MAX_PAIRS = 100


def count_deals(pairs: int, copies: int, progress: Progress | None) -> list[int]:
    """How many deals have 0, 1, ... mismatches. Deals that only rename pictures are one deal.

    It goes through the cards in the order first seen. A state says how many pictures have shown
    0, 1, 2 or 3 cards (with an odd number, one is known and on the table), and in which of those
    groups the first card of a half-made move is, or 0 between moves.
    """
    cards, pictures = 2 * pairs, 2 * pairs // copies
    total = factorial(cards) // (factorial(copies) ** pictures * factorial(pictures))
    # A state's counts lie side by side in one integer, so a mismatch is a shift.
    bits = total.bit_length()
    states = {((pictures,) + (0,) * (copies - 1), 0): 1}
    for card in range(cards):
        following: defaultdict[tuple[tuple[int, ...], int], int] = defaultdict(int)
        for (groups, waiting), counts in states.items():
            missed = counts << bits if waiting else 0
            for shown, size in enumerate(groups):
                if not size:
                    continue
                after = _one_more_shown(groups, shown)
                ways = size if shown else 1
                if not waiting:
                    following[after, 0 if shown % 2 else shown + 1] += ways * counts
                elif shown == waiting:
                    following[after, 0] += counts + (ways - 1) * missed
                else:
                    following[after, 0] += ways * missed
        states = following
        if progress:
            progress(card / cards)
    (counts,) = states.values()
    return [counts >> (bits * mismatches) & (2**bits - 1) for mismatches in range(pairs + 1)]


def _one_more_shown(groups: tuple[int, ...], shown: int) -> tuple[int, ...]:
    after = [*groups, 0]
    after[shown] -= 1
    after[shown + 1] += 1
    return tuple(after[:-1])
