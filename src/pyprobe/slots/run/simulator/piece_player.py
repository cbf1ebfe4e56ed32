"""The pieces of a round, played by the C++ core."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from hashlib import sha256

from pyprobe.backends.round_tables import CONTROLS, RawTerms, SampleJob
from pyprobe.backends.selector import vector_level
from pyprobe.errors import InputError
from pyprobe.progress import Progress
from pyprobe.slots.model.rules import BASE, Mode, Rules, Spin
from pyprobe.slots.round.lowering import variant_chances
from pyprobe.slots.round.pieces import Own, Piece, Sample, Stratum, Term
from pyprobe.slots.run.simulator.controls import Controls
from pyprobe.slots.run.simulator.first_screens import (
    first_screen_mean,
    plays_by_spin,
    without_first_screens,
)
from pyprobe.slots.run.simulator.native import run_in_fine_units
from pyprobe.slots.run.simulator.plan import Plan, make_plan
from pyprobe.slots.run.simulator.round_coder import RoundCoder, first_scales

# Each stratum costs a job and some samples, so only the first pieces that are met are cut up.
_MOST_STRATIFIED = 6


class PiecePlayer:
    def __init__(self, rules: Rules, seed: int, threads: int) -> None:
        from pyprobe.backends import _core

        _require_independent(rules.modes[BASE])
        rules, self._first_wins = without_first_screens(rules)
        self._plan = plan = make_plan(rules)
        self._seed, self._threads = seed, threads
        self._modes = list(plan.rules.modes)
        self._runs = 0
        self._marked = [_marked(plan, name) for name in self._modes]
        tables = RoundCoder(plan, first_scales(plan)).tables
        self._chances = _core.strata_chances(tables, self._marked, vector_level())
        self._stratified: set[Piece] = set()
        self._first_mean = cache(partial(first_screen_mean, plan))
        self._multiples: dict[Piece, tuple[Fraction, list[float]]] = {}
        """For the controls of whole features, with the unit for which they hold."""
        self.paid = Piece(BASE, 0, tables.plain_factor)

    def strata(self, piece: Piece) -> list[Stratum]:
        """Ask once for each piece, before it is played."""
        by_variant = self._chances[self._modes.index(piece.mode)]
        if not by_variant or len(self._stratified) == _MOST_STRATIFIED:
            return [Stratum(piece)]
        self._stratified.add(piece)
        shares = variant_chances(self._plan.rules.modes[piece.mode])
        return [
            Stratum(piece, float(shares[variant]) * chance, variant, number)
            for variant, chances in enumerate(by_variant)
            for number, chance in enumerate(chances)
        ]

    def play(
        self, sizes: Mapping[Stratum, int], progress: Progress | None, *, is_pilot: bool
    ) -> dict[Stratum, Sample]:
        """Each call gives fresh samples. Only a pilot's may shape the controls, or bias them."""
        from pyprobe.backends import _core

        self._runs += 1
        spins = sum(size * (stratum.piece.spins or 1) for stratum, size in sizes.items())
        jobs = [self._job(stratum, size, spins) for stratum, size in sizes.items()]
        by_spin = list(map(plays_by_spin, self._plan.rules.modes.values()))
        coder, results = run_in_fine_units(
            self._plan,
            lambda tables: _core.sample_pieces(
                tables, self._marked, by_spin, jobs, self._threads, vector_level(), progress
            ),
        )
        samples = {}
        for stratum, job, sums in zip(sizes, jobs, results, strict=True):
            raw = RawTerms(*sums)
            multiples = self._controlled(stratum.piece, job, raw, coder.unit, is_pilot)
            samples[stratum] = self._sample(stratum.piece, job.samples, raw, coder.unit, multiples)
        return samples

    def _job(self, stratum: Stratum, size: int, spins: int) -> SampleJob:
        (mode, length, factor), _, variant, number = stratum
        piece = self._modes.index(mode), length, factor
        name = " ".join(map(str, (self._seed, self._runs, *piece, variant, number)))
        return SampleJob(
            piece,
            variant,
            number if stratum.piece in self._stratified else None,
            has_controls=length > 0 and bool(self._first_mean(mode)),
            seed=int.from_bytes(sha256(name.encode()).digest()[:8], "little"),
            samples=size,
            share=size * (length or 1) / spins,
        )

    def _controlled(
        self, piece: Piece, job: SampleJob, raw: RawTerms, unit: Fraction, is_pilot: bool
    ) -> list[float]:
        """The multiple of each term of the controls that goes with the piece's win."""
        if job.has_controls and (credits := self._first_mean(piece.mode)):
            mean = float(credits * self._plan.factor_unit / unit)
            controls = Controls(2 * job.piece[0], 2 * len(self._modes), mean)
            if controls.fits(raw):
                if is_pilot:
                    self._multiples[piece] = unit, controls.multiples(job.samples, raw)
                if (known := self._multiples.get(piece)) and known[0] == unit:
                    return known[1]
        return [0.0] * (2 * CONTROLS)

    def _sample(
        self, piece: Piece, size: int, raw: RawTerms, unit: Fraction, multiples: list[float]
    ) -> Sample:
        bets = float(unit / self._plan.rules.bet)
        terms: list[tuple[Term, float]] = []
        for mode in self._modes:
            terms += (Own("win", mode), bets), (Own("spins", mode), 1)
        terms += [(Own("win", piece.mode), bets * multiple) for multiple in multiples]
        terms += [(Piece(self._modes[m], n, factor), 1) for _, m, n, factor in sorted(raw.started)]
        sums: dict[Term, float] = defaultdict(float)
        products: dict[tuple[Term, Term], float] = defaultdict(float)
        for place, (term, worth) in enumerate(terms):
            if not (raw.sums[place] and worth):
                continue
            sums[term] += raw.sums[place] * worth
            products[term, term] += raw.squares[place] * worth * worth
            for (other, its_worth), total in zip(terms, raw.products[place], strict=False):
                if total:
                    # The order of the terms depends on the threads, and no sum may.
                    pair = (term, other) if repr(term) < repr(other) else (other, term)
                    products[pair] += 2 * total * (worth * its_worth)
        known = self._first_wins[piece.mode] * piece.factor * self._plan.factor_unit
        return Sample(size, dict(sums), dict(products), float(known))


def _marked(plan: Plan, name: str) -> list[list[int]]:
    """For each variant of a mode whose spins are drawn alike, the symbols that make its strata."""
    mode = plan.rules.modes[name]
    if name != BASE and (not plays_by_spin(mode) or any(spin.when for _, spin in mode.variants)):
        return []
    marked = []
    for index, (_, spin) in enumerate(mode.variants):
        symbols = set(_triggering_symbols(spin))
        numbers = plan.screens[name, index].encoded.numbers.items()
        marked.append(
            [n for face, n in numbers if symbols.intersection(spin.names_of(face.symbol))]
        )
    return marked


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
