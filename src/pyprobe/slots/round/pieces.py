"""A round solved from samples of its pieces, with the errors that they leave.

A piece is the paid spin, one free spin, or a whole feature. Its worth is its own mean plus the
worths of the pieces that it starts. To first order, a figure's error is then the sum, over the
strata, of visits × chance × the error in the mean of (a sample's own amount + its children's
worths), and those errors are independent.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import fsum, sqrt
from typing import Literal, NamedTuple

from pyprobe.errors import InputError
from pyprobe.slots.model.rules import BASE
from pyprobe.slots.round.arithmetic import FRACTIONS, long_fractions
from pyprobe.slots.round.linear import EndlessError, LinearSystem
from pyprobe.stats.components import components

_ROUNDING = 1e-13
"""A variance below this share of the mean square is that of samples which are all alike."""


class Piece(NamedTuple):
    mode: str
    spins: int
    """Those that a whole feature starts with, or 0 for a single spin."""
    factor: int
    """The drawn multiplier, in `Plan.factor_unit`."""


class Stratum(NamedTuple):
    """Plays of a piece that are sampled together. Only single spins have several."""

    piece: Piece
    chance: float = 1.0
    variant: int = 0
    number: int = 0


class Own(NamedTuple):
    """The bets won, or the spins played, in one mode."""

    kind: Literal["win", "spins"]
    mode: str


Term = Own | Piece
"""What one play adds up. A piece stands for the number of times that it is started."""


class Sample(NamedTuple):
    size: int
    sums: Mapping[Term, float]
    products: Mapping[tuple[Term, Term], float]
    """The sums for (a, b) and for (b, a) stand together, under one of the two."""
    known_win: float
    """The mean bets that a play wins besides, in its piece's mode. They are not sampled."""

    @property
    def spins(self) -> int:
        own = ((term, n) for term, n in self.sums.items() if isinstance(term, Own))
        return round(fsum(n for term, n in own if term.kind == "spins"))

    def plus(self, other: Sample) -> Sample:
        sums, products = dict(self.sums), dict(self.products)
        for term, total in other.sums.items():
            sums[term] = sums.get(term, 0) + total
        for pair, total in other.products.items():
            products[pair] = products.get(pair, 0) + total
        return Sample(self.size + other.size, sums, products, self.known_win)

    def variance(self, worths: Mapping[Term, float]) -> float:
        """Of one play's terms, each times its worth."""
        total = fsum(worths.get(term, 0) * n for term, n in self.sums.items())
        square = fsum(
            worths.get(a, 0) * worths.get(b, 0) * n for (a, b), n in self.products.items()
        )
        spread = square - total * total / self.size
        return spread / (self.size - 1) if spread > _ROUNDING * square else 0.0


def is_win(own: Own) -> bool:
    return own.kind == "win"


class SampledMean(NamedTuple):
    value: float
    variances: Mapping[Stratum, float]
    """What each stratum adds to the variance of the value."""

    @property
    def standard_error(self) -> float:
        return sqrt(fsum(self.variances.values()))


class SolvedPieces:
    """A piece that is started but has no sample yet counts as empty."""

    def __init__(self, samples: Mapping[Stratum, Sample]) -> None:
        self.samples = samples
        pieces = {stratum.piece for stratum in samples}
        started = {t for sample in samples.values() for t in sample.sums if isinstance(t, Piece)}
        self.unsampled = sorted(started - pieces)
        self._pieces = sorted(pieces | started, key=lambda piece: (piece.mode != BASE, piece))
        places = {piece: place for place, piece in enumerate(self._pieces)}
        parts: list[dict[Term, list[float]]] = [defaultdict(list) for _ in places]
        for (piece, chance, _, _), sample in samples.items():
            parts[places[piece]][Own("win", piece.mode)].append(chance * sample.known_win)
            for term, total in sample.sums.items():
                parts[places[piece]][term].append(chance * total / sample.size)
        self._means = [{term: fsum(each) for term, each in part.items()} for part in parts]
        rates = [{places[t]: n for t, n in m.items() if isinstance(t, Piece)} for m in self._means]
        order = components([sorted(row) for row in rates])
        dense = any(len(component.cuts) > 1 for component in order)
        self._arithmetic = arithmetic = long_fractions() if dense else FRACTIONS
        rows = [{at: arithmetic.number(Fraction(n)) for at, n in row.items()} for row in rates]
        try:
            self._system = LinearSystem(rows, order, arithmetic)
        except EndlessError as error:
            raise InputError(
                f"modes.{self._pieces[error.node].mode}: the mean number of free spins does not "
                "seem finite: in the samples, each spin of this mode leads to 1 or more on "
                "average. Award fewer spins, or set max_spins or retrigger = false; if the true "
                "mean is just below 1, sample more spins"
            ) from None
        self.visits = self._solve(self._system.transposed(), [1.0] + [0.0] * (len(places) - 1))
        """How often a round plays each piece, on average."""

    def plays(self, stratum: Stratum) -> float:
        """A round's plays that fall in the stratum, on average."""
        return self.visits[stratum.piece] * stratum.chance

    def mean(self, counts: Callable[[Own], bool]) -> SampledMean:
        """The mean over a round of the sum of some amounts."""
        counted = {t for means in self._means for t in means if isinstance(t, Own) and counts(t)}
        own = [fsum(means.get(term, 0) for term in counted) for means in self._means]
        worths: dict[Term, float] = dict.fromkeys(counted, 1.0)
        worths.update(self._solve(self._system, own).items())
        variances = {
            stratum: self.plays(stratum) ** 2 * sample.variance(worths) / sample.size
            for stratum, sample in self.samples.items()
        }
        return SampledMean(worths[self._pieces[0]], variances)

    def _solve(self, system: LinearSystem, own: list[float]) -> dict[Piece, float]:
        arithmetic = self._arithmetic
        found = system.solve([arithmetic.number(Fraction(amount)) for amount in own])
        return {p: float(arithmetic.amount(n)) for p, n in zip(self._pieces, found, strict=True)}
