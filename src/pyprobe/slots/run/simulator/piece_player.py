"""The pieces of a round, played by the C++ core."""

from collections.abc import Iterator, Mapping
from hashlib import sha256

from pyprobe.backends.round_tables import RawTerms, SampleJob
from pyprobe.backends.selector import vector_level
from pyprobe.errors import InputError
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import BASE, Mode, Rules, Spin
from pyprobe.slots.round.lowering import variant_chances
from pyprobe.slots.round.pieces import Own, Piece, Sample, Stratum, Term
from pyprobe.slots.run.simulator.first_screens import plays_by_spin, without_first_screens
from pyprobe.slots.run.simulator.native import run_in_fine_units
from pyprobe.slots.run.simulator.plan import make_plan
from pyprobe.slots.run.simulator.round_coder import RoundCoder, first_scales


class PiecePlayer:
    def __init__(self, rules: Rules, seed: int, threads: int) -> None:
        from pyprobe.backends import _core

        _require_independent(paid := rules.modes[BASE])
        rules, self._first_wins = without_first_screens(rules)
        plan = make_plan(rules)
        self._plan, self._seed, self._threads = plan, seed, threads
        self._modes = list(plan.rules.modes)
        self._runs = 0
        self._marked = []
        for index, (_, spin) in enumerate(paid.variants):
            marked = set(_triggering_symbols(spin))
            numbers = plan.screens[BASE, index].encoded.numbers.items()
            self._marked.append(
                [n for face, n in numbers if marked.intersection(spin.names_of(face.symbol))]
            )
        tables = RoundCoder(plan, first_scales(plan)).tables
        piece, shares = Piece(BASE, 0, tables.plain_factor), variant_chances(paid)
        self.paid_strata = [
            Stratum(piece, float(shares[variant]) * chance, variant, number)
            for variant, chances in enumerate(
                _core.paid_strata(tables, self._marked, vector_level())
            )
            for number, chance in enumerate(chances)
        ]

    def play(
        self, sizes: Mapping[Stratum, int], progress: Progress | None
    ) -> dict[Stratum, Sample]:
        """Each call gives fresh samples."""
        from pyprobe.backends import _core

        self._runs += 1
        spins = sum(size * (stratum.piece.spins or 1) for stratum, size in sizes.items())
        jobs = []
        for ((mode, length, factor), _, variant, number), size in sizes.items():
            piece = self._modes.index(mode), length, factor
            name = " ".join(map(str, (self._seed, self._runs, *piece, variant, number)))
            seed = int.from_bytes(sha256(name.encode()).digest()[:8], "little")
            jobs.append(SampleJob(piece, variant, number, seed, size, size * (length or 1) / spins))
        by_spin = list(map(plays_by_spin, self._plan.rules.modes.values()))
        coder, raw = run_in_fine_units(
            self._plan,
            lambda tables: _core.sample_pieces(
                tables, self._marked, by_spin, jobs, self._threads, vector_level(), progress
            ),
        )
        bets = float(coder.unit / self._plan.rules.bet)
        return {
            stratum: self._sample(stratum.piece, size, RawTerms(*sums), bets)
            for (stratum, size), sums in zip(sizes.items(), raw, strict=True)
        }

    def _sample(self, piece: Piece, size: int, raw: RawTerms, bets: float) -> Sample:
        terms: list[tuple[Term, float]] = []
        for mode in self._modes:
            terms += (Own("win", mode), bets), (Own("spins", mode), 1)
        terms += [(Piece(self._modes[m], n, factor), 1) for _, m, n, factor in sorted(raw.started)]
        sums, products = {}, {}
        for place, (term, unit) in enumerate(terms):
            if raw.sums[place]:
                sums[term] = raw.sums[place] * unit
                products[term, term] = raw.squares[place] * unit * unit
            for (other, its_unit), total in zip(terms, raw.products[place], strict=False):
                if total:
                    # The order of the terms depends on the threads, and no sum may.
                    pair = (term, other) if repr(term) < repr(other) else (other, term)
                    products[pair] = 2 * total * (unit * its_unit)
        known = self._first_wins[piece.mode] * piece.factor * self._plan.factor_unit
        return Sample(size, sums, products, float(known))


def _require_independent(paid: Mode) -> None:
    if paid.counters:
        cause = f"the top-level counters ({', '.join(paid.counters)}) tie each to the last"
    elif any(spin.when for _, spin in paid.variants):
        cause = "the paid spin's variants have 'when'"
    else:
        return
    raise InputError(
        f"sampling spins needs paid spins that are drawn alike, but {cause}; simulate whole rounds"
    )


def _triggering_symbols(spin: Spin) -> Iterator[str]:
    """Those whose number on the screen says the most about the awards. Any choice is unbiased."""
    for scatter in spin.scatters.values():
        if any(prize.awards for prize in scatter.prizes):
            yield from scatter.symbols
    for name, prizes in spin.pays.items():
        if any(prize.awards for prize in prizes):
            yield name
    for event in spin.events:
        if event.spins or event.awards:
            for formula in filter(None, (event.when, event.spins)):
                for reading in formula.readings:
                    yield from reading.symbols
