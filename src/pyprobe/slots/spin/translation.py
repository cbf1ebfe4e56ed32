"""One spin and request in the kernels' terms: the products to count, and what the counts mean."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import compress

from pyprobe.backends.tables import RawCounts
from pyprobe.exact import simplest
from pyprobe.slots.model.rules import Spin
from pyprobe.slots.spin.columns import ColumnMaker
from pyprobe.slots.spin.counts import (
    Box,
    Chains,
    Outcome,
    PayRow,
    RowCounts,
    Screen,
    SpinCounts,
    StepCounts,
    add_chains,
)
from pyprobe.slots.spin.encoding import encode_for_count
from pyprobe.slots.spin.faces import TooWideError, landing_symbols, strip_face
from pyprobe.slots.spin.methods import falling_cells_draw, stops_decide
from pyprobe.slots.spin.mixture import (
    Held,
    Mixer,
    Product,
    covered_faces,
    joined_on_last_reel,
    strip_columns,
)
from pyprobe.slots.spin.request import Cell, Request
from pyprobe.slots.spin.tallies import Tallies
from pyprobe.stats.distribution import from_sorted


class Translation:
    """It serves any request that differs only in where these cells are held.

    Raises TooWideError if the kernels cannot hold the spin.
    """

    def __init__(self, spin: Spin, request: Request, held: Collection[Cell] = ()) -> None:
        self.held = frozenset(held)
        self.draws_in_falling = falling_cells_draw(spin, request)
        self.outgrown: TooWideError | None = None
        """Set once a count has shown that the kernels cannot hold the spin after all."""
        self._late_scatters = spin.cascade is not None and spin.cascade.count_scatters == "last"
        maker = None if stops_decide(spin, request) and not held else ColumnMaker(spin, request)
        faces = []
        if maker:
            faces = maker.faces(held)
            faces += () if spin.cascade else covered_faces(spin, faces)
        elif request.readings or request.keep:
            faces = [strip_face(spin, name) for name in sorted(landing_symbols(spin))]
        self._tallies = Tallies(spin, request, faces)
        self.encoded = encode_for_count(spin, faces, self._tallies.listed, request)
        self._mixer = maker and Mixer(spin, maker, self.encoded.numbers)

    def products(self, box: Box, held: Held = (), reach: int = 0) -> Iterator[Product]:
        if self._mixer:
            products = self._mixer.products(box, held, reach)
        else:
            products = iter([Product(1, tuple(map(strip_columns, self.encoded.tables.reels, box)))])
        products = (each for each in products if all(reel.weights for reel in each.reels))
        return joined_on_last_reel(products) if self._mixer else products

    def decode(self, raw: RawCounts) -> SpinCounts:
        """The counts of a kernel's result that has no fault."""
        encoded = self.encoded
        steps = tuple(self._step(hits, sums) for hits, sums in raw.steps)
        rows = {
            PayRow(encoded.sources[source], size): RowCounts(hits, simplest(paid * encoded.unit))
            for source, size, (hits, paid) in raw.pay_rows
        }
        if encoded.tables.by_screen:
            return SpinCounts({}, steps, dict(self._chains(raw)), pay_rows=rows or None)
        numerator, denominator = encoded.unit.numerator, encoded.unit.denominator
        outcomes = {
            self._tallies.outcome(encoded.unpack(key[0]), key[1:]): from_sorted(
                amounts if numerator == 1 else [numerator * x for x in amounts],
                weights,
                denominator,
            )
            for key, (amounts,), weights in raw.groups
        }
        return SpinCounts(outcomes, steps, pay_rows=rows or None)

    def _chains(self, raw: RawCounts) -> Iterator[tuple[Outcome, Chains]]:
        tallies, unit, unpack = self._tallies, self.encoded.unit, self.encoded.unpack
        length = 1 + len(tallies.listed)
        merged: dict[Outcome, list[tuple[Chains, int]]] = {}
        for key, credits, weights in raw.groups:
            parts = [key[at : at + length] for at in range(0, len(key), length)]
            screens = [Screen(unpack(part[0]), tallies.readings(part[1:])) for part in parts]
            outcome = tallies.outcome((), parts[-1][1:])
            tables = {0: Chains(tuple(credits), weights, unit)}
            if self._late_scatters:
                outcome = outcome._replace(awards=screens[-1].awards)
                screens[-1] = screens[-1]._replace(awards=())
                tables = _by_last_credits(tables[0])
            for late, table in tables.items():
                told = outcome._replace(screens=tuple(screens), late_credits=simplest(late * unit))
                merged.setdefault(told, []).append((table, 1))
        # Keys that differ only in what an earlier screen would have kept are one outcome.
        return ((outcome, add_chains(tables)) for outcome, tables in merged.items())

    def _step(self, hits: int, sums: list[int]) -> StepCounts:
        paid = zip(self.encoded.sources, sums, strict=True)
        return StepCounts(hits, {who: simplest(n * self.encoded.unit) for who, n in paid if n})


def _by_last_credits(chains: Chains) -> dict[int, Chains]:
    """The rows with each amount on their last screen, which is taken out of them."""
    *earlier, last = chains.credits
    amounts = set(last)
    if amounts == {0}:
        return {0: chains}
    tables = {}
    for amount in amounts:
        chosen = list(map(amount.__eq__, last))
        weights = list(compress(chains.weights, chosen))
        credits = (*(list(compress(column, chosen)) for column in earlier), [0] * len(weights))
        tables[amount] = Chains(credits, weights, chains.unit)
    return tables
