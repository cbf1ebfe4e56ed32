"""The books and the lookup table of one bet, as Stake Engine takes them."""

from __future__ import annotations

import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import sha1
from itertools import count
from math import floor
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import zstandard

from pyprobe.errors import BackendError, InputError, PyprobeWarning
from pyprobe.exact import Exact, shown, simplest
from pyprobe.progress import Progress, portion
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.handoff.book_replay import replay_book
from pyprobe.slots.handoff.book_weights import Key, book_weights
from pyprobe.slots.handoff.directed import DirectedRounds
from pyprobe.slots.handoff.exported import BookMode, TableFigure
from pyprobe.slots.handoff.round_search import BATCH, Found, RoundSearch
from pyprobe.slots.handoff.strata import BookStratum, no_whole_tenth, strata_of
from pyprobe.stats.uncertain import Bounded

RTP_TOLERANCE = 1e-6
CHANCE_TOLERANCE = 1e-3

_SEARCH_SHARE = 0.3
_BATCH_SPINS = 4096
_FILTER_BITS = 2**28
_DRY_BATCHES = 4  # With nothing new, after which a stratum is taken to have no more rounds.


def mode_entry(name: str, cost: Exact) -> dict[str, object]:
    """The mode as index.json lists it."""
    files = {"events": f"books_{name}.jsonl.zst", "weights": f"lookUpTable_{name}_0.csv"}
    return {"name": name, "cost": float(cost), **files}


def write_mode(
    folder: Path,
    name: str,
    figures: Figures,
    base_bet: Exact,
    books: int,
    seed: Sequence[int],
    progress: Progress | None,
) -> BookMode:
    rules, tenth = figures.game._rules, simplest(Fraction(base_bet, 10))
    cost = simplest(Fraction(rules.bet, base_bet))
    strata = strata_of(figures, tenth)
    cap = None
    if rules.cap is not None:
        cap, rest = divmod(rules.cap, tenth)
        if rest:
            raise no_whole_tenth(rules.cap, tenth)
    rounds = DirectedRounds(rules, shows_all=True)
    search = RoundSearch(rounds, strata, tenth, cap, seed)
    search.explore(portion(progress, 0, _SEARCH_SHARE))

    entry = mode_entry(name, cost)
    with TemporaryFile(dir=folder) as kinds:
        with zstandard.open(folder / str(entry["events"]), "wb") as file:
            shelf = _BookFile(file, kinds, rounds, tenth)
            _fill(shelf, search, strata, books, portion(progress, _SEARCH_SHARE, 1 - _SEARCH_SHARE))
        mean = float((figures.capped or figures).rtp) * float(cost) * 10
        weights = book_weights(strata, shelf.counts, mean, cap)
        totals = {key: weight * shelf.counts[key] for key, weight in weights.items()}
        checked = tuple(_checked_figures(figures, strata, totals, cost, cap))
        _write_table(folder / str(entry["weights"]), kinds, weights)
    if shelf.books < books:
        message = (
            f"mode {name} has {shelf.books:,} books, since no more different rounds were found"
        )
        warnings.warn(message, PyprobeWarning, stacklevel=2)
    return BookMode(name, cost, shelf.books, len({payout for _, payout in weights}), checked)


class _BookFile:
    """Writes each round once. The stratum and the payout of each wait in a second file."""

    def __init__(
        self, file: IO[bytes], kinds: IO[bytes], rounds: DirectedRounds, tenth: Exact
    ) -> None:
        self._file, self._kinds, self._rounds, self._tenth = file, kinds, rounds, tenth
        # A Bloom filter has a fixed size. It can pass over a new round, but never repeats one.
        self._seen = bytearray(_FILTER_BITS // 8)
        self.counts: Counter[Key] = Counter()
        self.books = 0

    def add(self, found: Found, most: int, check: bool = False) -> int:
        """Returns the number of new books. With `check`, the reference plays the first again."""
        before = self.books
        batches = np.flatnonzero(np.diff(np.cumsum(found.spins) // _BATCH_SPINS)) + 1
        for batch in np.split(np.arange(len(found.rows)), batches):
            if self.books - before < most:
                self._write(found.where(batch), before + most, check and self.books == before)
        return self.books - before

    def _write(self, found: Found, last: int, check: bool) -> None:
        lines, keys = [], []
        books = self._rounds.books(found.rows, Fraction(10, self._tenth))
        kinds = zip(found.strata.tolist(), found.payouts.tolist(), strict=True)
        for (events, seeds), key in zip(books, kinds, strict=True):
            if self.books < last and self._is_new(events):
                self.books += 1
                more = b',"seeds":' + json.dumps(list(map(str, seeds))).encode() if seeds else b""
                values = self.books, events, 10 * key[1], more, 10 * key[1]
                lines.append(
                    b'{"id":%d,"events":[%s,"amount":%d%s}],"payoutMultiplier":%d}\n' % values
                )
                keys.append(key)
        if check and lines:
            self._check(json.loads(lines[0]))
        self._file.write(b"".join(lines))
        self._kinds.write(np.array(keys, np.int64).tobytes())
        self.counts.update(keys)

    def _is_new(self, events: bytes) -> bool:
        digest, is_new = int.from_bytes(sha1(events, usedforsecurity=False).digest()[:7]), False
        for bit in divmod(digest, _FILTER_BITS):
            if not self._seen[bit >> 3] & (mask := 1 << (bit & 7)):
                self._seen[bit >> 3] |= mask
                is_new = True
        return is_new

    def _check(self, book: dict[str, int]) -> None:
        rules = self._rounds.plan.rules
        credits = rules.paid(sum(spin.credits for spin in replay_book(rules, book)))
        if credits * 10 != book["payoutMultiplier"] * self._tenth:
            raise BackendError(f"book {book['id']} differs from the reference; this is a bug")


def _fill(
    shelf: _BookFile,
    search: RoundSearch,
    strata: Sequence[BookStratum],
    books: int,
    progress: Progress | None,
) -> None:
    """The rarest stratum goes first, and the books that one cannot fill go to the others."""

    def draw_until(index: int, end: int) -> None:
        dry = 0
        while shelf.books < end and dry < _DRY_BATCHES:
            found = search.draw(index, min(BATCH, 256 + end - shelf.books))
            dry = 0 if shelf.add(found, end - shelf.books) else dry + 1
            if progress is not None:
                progress(shelf.books / books)

    # By the square root of its chance, a feature gets more books than its share of the rounds.
    shares = [float(stratum.probability) ** 0.5 for stratum in strata]
    for index in reversed(range(len(strata))):
        left = books - shelf.books
        least = min(left // (index + 1), 200)
        wanted = max(least, floor(left * (shares[index] / sum(shares[: index + 1]))))
        end = shelf.books + wanted
        for found in search.landmarks(index):
            shelf.add(found, max(least * 3 // 4, wanted // 2), check=True)
        draw_until(index, end)
    for index in range(len(strata)):
        draw_until(index, books)


def _checked_figures(
    figures: Figures,
    strata: Sequence[BookStratum],
    totals: Mapping[Key, int],
    cost: Exact,
    cap: int | None,
) -> Iterator[TableFigure]:
    """The table's figures. One that is not close enough to the game's raises `InputError`."""
    total, paid = sum(totals.values()), figures.capped or figures

    def share(counts: Callable[[int, int], object]) -> Fraction:
        return Fraction(sum(weight for key, weight in totals.items() if counts(*key)), total)

    mean = Fraction(sum(payout * weight for (_, payout), weight in totals.items()), total)
    rows = [
        ("RTP", mean / 10 / cost, paid.rtp),
        ("Rounds that win", share(lambda _, payout: payout), paid.round_credits.above(0)),
    ]
    for award in sorted({award for stratum in strata for award in stratum.awards}):
        own = {index for index, stratum in enumerate(strata) if award in stratum.awards}
        chance = sum((strata[index].probability for index in own), Fraction(0))
        in_table = share(lambda i, _: i in own)  # noqa: B023  It is called at once.
        rows.append((f"{award.kind.capitalize()} {award.name}", in_table, chance))
    if figures.capped:
        rows.append(("The cap", share(lambda _, payout: payout == cap), figures.capped.probability))
    for place, (name, table, game) in enumerate(rows):
        value, error = float(game), game.error if isinstance(game, Bounded) else 0
        if place == 0 and error > RTP_TOLERANCE:
            raise InputError(
                f"the game's RTP is known only to {error:.1e}, too roughly for weights"
            )
        if abs(table - value) > (
            CHANCE_TOLERANCE * value + error if place else RTP_TOLERANCE - error
        ):
            raise InputError(
                f"the books cannot match the game: {shown(name)} is {float(table):.7g} in their "
                f"table, and {value:.7g} in the game; try more books, or another seed"
            )
        yield TableFigure(name, table, value)


def _write_table(path: Path, kinds: IO[bytes], weights: Mapping[Key, int]) -> None:
    ends = {key: f",{weight},{10 * key[1]}\n" for key, weight in weights.items()}
    kinds.seek(0)
    numbers = count(1)
    with path.open("w", encoding="ascii", newline="") as file:
        while chunk := kinds.read(16 * BATCH):
            keys = np.frombuffer(chunk, np.int64).reshape(-1, 2).tolist()
            file.writelines(f"{next(numbers)}{ends[index, payout]}" for index, payout in keys)
