"""The positions that a perfect player passes through, move by move."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pyprobe.exact import shown
from pyprobe.memory.position import Position, hidden_pairs

Event = Literal["known_pair", "known_match", "lucky_match", "late_match", "no_match"]


@dataclass(frozen=True)
class Transition:
    """One move, from `source` to `target`, with its `probability`. Its `event` is one of:

    - "known_pair": both cards had been seen.
    - "known_match": the first card matches a known card.
    - "lucky_match": two unseen cards match each other.
    - "late_match": the second card matches a known card, too late for this move.
    - "no_match": two new pictures.
    """

    source: Position
    target: Position
    probability: Fraction
    event: Event

    @property
    def mismatch(self) -> bool:
        """Whether the two cards differ, which ends the turn."""
        return self.source.pairs == self.target.pairs


@dataclass(frozen=True, repr=False)
class Path:
    """One way for a game to go: its `positions`, down to 0:0, and its `probability`."""

    positions: tuple[Position, ...]
    probability: Fraction

    @property
    def moves(self) -> int:
        """The number of moves."""
        return len(self.positions) - 1

    @property
    def turns(self) -> int:
        """One more than the number of mismatches."""
        return self.moves - self.positions[0].pairs + 1

    def __repr__(self) -> str:
        return f"<Path {' '.join(map(str, self.positions))}, chance {shown(self.probability)}>"


def transitions_from(source: Position) -> list[Transition]:
    n, k = source.pairs, source.known
    if source.known_pairs:
        target = Position(n - 1, k, source.known_pairs - 1)
        return [Transition(source, target, Fraction(1), "known_pair")]
    unseen, new = 2 * n - k, 2 * (n - k)
    seconds = max(1, unseen - 1)
    ways: list[tuple[Event, Position, int]] = [
        ("known_match", Position(n - 1, k - 1), k * seconds),
        ("lucky_match", Position(n - 1, k), new),
        ("late_match", Position(n, k, 1), new * k),
        ("no_match", Position(n, k + 2), new * (new - 2)),
    ]
    return [
        Transition(source, target, Fraction(weight, unseen * seconds), event)
        for event, target, weight in ways
        if weight
    ]


def walk_transitions(start: Position) -> Iterator[Transition]:
    """Every transition that can be reached, after all those that lead to its source."""
    reached = {start}
    for pairs in range(start.pairs, 0, -1):
        # A mismatch keeps the pairs, and adds to the cards seen.
        most_known_pairs = max(1, start.known_pairs - (start.pairs - pairs))
        for seen in range(pairs + most_known_pairs + 1):
            for known_pairs in sorted({0, 1, most_known_pairs}):
                source = Position(pairs, seen - 2 * known_pairs, known_pairs)
                if source in reached:
                    reached.remove(source)
                    for transition in transitions_from(source):
                        reached.add(transition.target)
                        yield transition


def walk_paths(start: Position) -> Iterator[Path]:
    """Depth first, without recursion, as a path may have thousands of moves."""
    positions: list[Position] = []
    waiting = [(0, start, Fraction(1))]
    while waiting:
        depth, position, chance = waiting.pop()
        positions[depth:] = [position]
        if not position.pairs:
            yield Path(tuple(positions), chance)
        for transition in reversed(transitions_from(position)):
            waiting.append((depth + 1, transition.target, chance * transition.probability))


def count_paths(start: Position) -> int:
    # A row holds the counts for one number of wholly unseen pairs, by the singles known.
    pairs = hidden_pairs(start)
    two_fewer, one_fewer = [0] * (pairs + 2), [1] * (pairs + 1)
    for unseen in range(1, pairs - start.known + 1):
        row = [one_fewer[0] + two_fewer[2]]
        for k in range(1, pairs - unseen + 1):
            row.append(row[-1] + 2 * one_fewer[k] + two_fewer[k + 2])
        two_fewer, one_fewer = one_fewer, row
    return one_fewer[start.known]
