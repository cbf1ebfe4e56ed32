"""Every deal of a small deck, played with cards in their places. It shares no code with pyprobe."""

from collections import Counter
from itertools import combinations


def deals(cards):
    """Each distinct order of the cards."""
    if not cards:
        yield ()
    for card in set(cards):
        rest = list(cards)
        rest.remove(card)
        for deal in deals(rest):
            yield (card, *deal)


def tables(pairs, known=0, known_pairs=0, copies=2):
    """Each table as its cards, and the number at its front that have been seen."""
    seen = [*range(known), *2 * list(range(known, known + known_pairs))]
    hidden = Counter(copies * list(range(2 * pairs // copies))) - Counter(seen)
    return (((*seen, *deal), len(seen)) for deal in deals(list(hidden.elements())))


def play(cards, seen):
    """The position before each move and at the end, and the number of turns."""
    known, unseen = list(range(seen)), list(range(seen, len(cards)))
    labels, turns = [], 1
    while known or unseen:
        ready = [(a, b) for a, b in combinations(known, 2) if cards[a] == cards[b]]
        labels.append(f"{len(known) + len(unseen)}:{len(known)}{'x' * len(ready)}")
        if ready:
            first, second = ready[0]
        else:
            first = unseen.pop(0)
            partners = [place for place in known if cards[place] == cards[first]]
            second = partners[0] if partners else unseen.pop(0)
        known = [place for place in known if place not in (first, second)]
        if cards[first] != cards[second]:
            known += [first, second]
            turns += 1
    return (*labels, "0:0"), turns


def every_game(*position, **deck):
    return [play(*table) for table in tables(*position, **deck)]
