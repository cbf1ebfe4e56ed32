"""Two players who forget nothing and play their best (Zwick and Paterson, 1993)."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any, Literal, NamedTuple

from pyprobe.memory.counted_deals import State, Way, one_new_card, two_new_cards
from pyprobe.memory.position import Position, check_size, checked_position, hidden_pairs
from pyprobe.memory.scores import perfect_scores
from pyprobe.progress import Progress
from pyprobe.stats.distribution import Distribution

MAX_PAIRS = 2_000
MAX_LEAD_PAIRS = 400

Move = Literal["two_new", "one_new", "pass", "known_pair"]
_MOVES: tuple[Move, ...] = ("two_new", "one_new", "pass")


class Endings(NamedTuple):
    """How a duel ends. `Duel` says what each figure means."""

    lead: Distribution
    win_probability: Fraction
    draw_probability: Fraction
    loss_probability: Fraction
    pass_probability: Fraction


@dataclass(frozen=True, repr=False)
class Duel:
    """What a `position` is worth to the player whose move it is. The moves are:

    - "two_new": turn an unseen card; take its partner if that is known, or else turn another.
    - "one_new": the same, but turn a known card second, which shows the other player nothing.
    - "pass": turn two known cards. If both players pass, the game ends.
    - "known_pair": take a pair of which both cards have been seen.

    Where moves are equally good, `lead` and the chances take the first of them in this list.
    """

    position: Position
    _move_values: tuple[tuple[Move, Fraction], ...]
    _strategy: tuple[bytes, ...] = field(compare=False)
    """By the pairs hidden and the singles known, the place in _MOVES of the first best move."""

    @property
    def move_values(self) -> dict[Move, Fraction]:
        """The expected lead in pairs after each possible move, with best play from there on."""
        return dict(self._move_values)

    @property
    def value(self) -> Fraction:
        """The expected lead in pairs, of those still on the table."""
        return max(self.move_values.values())

    @property
    def best_moves(self) -> tuple[Move, ...]:
        """Every move that reaches `value`."""
        best = self.value
        return tuple(move for move, value in self._move_values if value == best)

    @property
    def lead(self) -> Distribution:
        """The pairs that the mover takes from here on, less the other player's."""
        return self._endings.lead

    @property
    def win_probability(self) -> Fraction:
        """The chance that `lead` is above 0."""
        return self._endings.win_probability

    @property
    def draw_probability(self) -> Fraction:
        """The chance that `lead` is 0."""
        return self._endings.draw_probability

    @property
    def loss_probability(self) -> Fraction:
        """The chance that `lead` is below 0."""
        return self._endings.loss_probability

    @property
    def pass_probability(self) -> Fraction:
        """The chance that both players pass, and leave some pairs on the table."""
        return self._endings.pass_probability

    @cached_property
    def _endings(self) -> Endings:
        return play_out(self, None)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle of 0.1.0 has no strategy.
        vars(self).update(state if "_strategy" in state else vars(duel(**vars(state["position"]))))

    def __repr__(self) -> str:
        moves = " or ".join(self.best_moves)
        return f"<Duel at {self.position}: value {float(self.value):.6g} by {moves}>"


def duel(
    pairs: int, known: int = 0, *, known_pairs: int = 0, progress: Progress | None = None
) -> Duel:
    """The value and the best moves for two players, where a match earns another move.

    >>> duel(2).value, duel(4, known=3).best_moves
    (Fraction(-2, 3), ('two_new', 'pass'))
    """
    position = checked_position(pairs, known, known_pairs)
    check_size(position, MAX_PAIRS, "two players")
    values, strategy = _solve(hidden_pairs(position), position.known, progress)
    if position.known_pairs:
        values = {"known_pair": position.known_pairs + max(values.values(), default=Fraction(0))}
    return Duel(position, tuple(values.items()), strategy)


def play_out(solved: Duel, progress: Progress | None) -> Endings:
    position = solved.position
    check_size(position, MAX_LEAD_PAIRS, "the distribution of the lead")
    start = hidden_pairs(position), position.known

    def ways_from(state: State) -> list[Way]:
        move = _MOVES[solved._strategy[state[0]][state[1]]]
        if move == "pass":
            return []
        return two_new_cards(state) if move == "two_new" else one_new_card(state)

    leads: Counter[int] = Counter()
    passed = 0
    for (mover, other), weight in perfect_scores(start, 2, ways_from, progress):
        leads[position.known_pairs + mover - other] += weight
        passed += weight * (mover + other < start[0])
    lead = Distribution(leads)
    return Endings(
        lead, lead.above(0), lead.probability(0), lead.below(0), Fraction(passed, leads.total())
    )


def _solve(
    pairs: int, known: int, progress: Progress | None
) -> tuple[dict[Move, Fraction], tuple[bytes, ...]]:
    """The value of each move here, and the strategy from here on."""
    # With c cards unseen, a lead times c! is whole. So factorials[c] stands for one pair.
    factorials = list(accumulate(range(1, 2 * pairs + 1), mul, initial=1))
    leads: list[int] = []  # After each of the _MOVES that can be made.
    fewer, strategy = [0], [b""]
    for n in range(1, pairs + 1):
        row, best = [0] * (n + 1), bytearray(n + 1)
        for k in range(n, (known if n == pairs else 0) - 1, -1):
            unseen, new = 2 * n - k, 2 * (n - k)
            match = k * (factorials[unseen - 1] + fewer[k - 1]) if k else 0
            # After a new first card, the second is its partner (which the mover takes), that of one
            # of the k known (which the other player takes), or a new picture.
            loss = (k - 1) * (factorials[unseen - 2] + fewer[k]) if new else 0
            if new > 2:
                loss += (new - 2) * row[k + 2]
            leads = [match - new * loss]
            if k >= 1:
                leads.append(match - new * row[k + 1] if new else match)
            if k >= 2:
                leads.append(0)
            row[k] = max(leads)
            best[k] = leads.index(row[k])
        fewer = row
        strategy.append(bytes(best))
        if progress:
            progress((n / pairs) ** 3)
    one_pair = factorials[2 * pairs - known]
    values = {move: Fraction(lead, one_pair) for move, lead in zip(_MOVES, leads, strict=False)}
    return values, tuple(strategy)
