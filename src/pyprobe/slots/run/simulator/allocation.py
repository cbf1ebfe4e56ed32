"""How many samples each piece of a round gets.

A pilot decides that, and is then set aside. Samples that had chosen their own number would be
biased: a lucky large win would be thinned out by the further samples that it called for.
"""

from collections.abc import Mapping
from functools import cache
from math import ceil, fsum, sqrt

from pyprobe.errors import BackendError, InputError, LimitError
from pyprobe.progress import Progress, portion
from pyprobe.slots.game import Game
from pyprobe.slots.round.pieces import Piece, Sample, SolvedPieces, Stratum, is_win
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.notice import Notice
from pyprobe.slots.run.simulator.piece_player import PiecePlayer
from pyprobe.slots.run.simulator.precision import (
    GROWTH,
    MARGIN,
    MAX_ROUNDS,
    PATIENCE,
    refuse_too_many,
    while_growing,
)
from pyprobe.stats.generator import choose_seed

MAX_PIECES = 2000

_PILOT_SHARE = 1 / 16
_FEWEST_SAMPLES = 32
# Of the spins, so much goes by how often a stratum is played, and as much by the root of that.
# It covers those in which the pilot missed the wins that matter.
_SAFE_SHARE = 0.075
# A spin of a whole feature takes about so many times as long as one that is sampled by itself.
_FEATURE_COST = 2.5
_FIRST_LOOK = 1 << 22
_CHOICES = "You can go on, or ask for fewer spins or less precision."


class Allocator:
    def __init__(self, game: Game, seed: int | None, options: RunOptions) -> None:
        settings = options.settings()
        name, reason = self.backend = settings.backend
        if options.splits:
            raise InputError(
                "sampling spins runs in one process, without a checkpoint, executor or scheduler; "
                "leave that out, or simulate whole rounds"
            )
        if name != "cpp":
            raise BackendError(
                f"sampling spins needs the cpp backend, but the backend is {name} ({reason}); "
                "simulate whole rounds"
            )
        self.seed = choose_seed(seed)
        self._player = PiecePlayer(game._rules, self.seed, settings.threads)
        self._strata = cache(self._player.strata)
        notice = Notice(self.backend, "this simulation", _CHOICES)
        self._progress = while_growing(notice.watching(options.progress))
        self.spins = 0
        """All that were played, the pilot's too."""

    def sample(self, spins: int) -> SolvedPieces:
        tried = _pilot_spins(spins)
        pilot = self._pilot(tried, self._shown(0, tried, spins))
        rest = max(spins - self.spins, spins / 2)
        return self._extend({}, _shares(pilot), rest, self._shown(spins - rest, rest, spins))

    def sample_until(self, error: float, most: int | None) -> SolvedPieces:
        """Until the RTP's standard error is at most this."""
        limit = most or MAX_ROUNDS

        def needed(variance: float) -> float:
            """The spins, if this is the variance that one of them leaves."""
            spins = variance / error**2 * MARGIN
            if most is None:
                refuse_too_many(spins, "spins", "that precision")
            return min(spins, limit)

        first = min(_FIRST_LOOK, limit)
        pilot = self._pilot(_pilot_spins(first), self._shown(0, 0, 1))
        while True:
            shares = _shares(pilot)
            parts = pilot.mean(is_win).variances.items()
            planned = needed(fsum(v * pilot.samples[s].size / shares[s] for s, v in parts if v))
            more = min(_pilot_spins(planned), GROWTH * self.spins) - self.spins
            if more < self.spins:
                break
            progress = self._shown(self.spins, more, planned)
            pilot = self._extend(pilot.samples, shares, more, progress, is_pilot=True)

        samples: Mapping[Stratum, Sample] = {}
        done, more = 0.0, max(min(max(planned, first), limit - self.spins), first / 2)
        while True:
            progress = self._shown(self.spins, more, self.spins + more)
            solved = self._extend(samples, shares, more, progress)
            samples, done = solved.samples, done + more
            found = solved.mean(is_win).standard_error
            wanted = needed(found**2 * done) if found else min(GROWTH * done, PATIENCE)
            more = min(wanted - done, limit - self.spins)
            if 0 < found <= error or more < 1:
                return solved

    def _pilot(self, spins: float, progress: Progress | None) -> SolvedPieces:
        shares = self._first_shares(self._player.paid, 1)
        return self._extend({}, shares, spins, progress, is_pilot=True)

    def _first_shares(self, piece: Piece, visits: float) -> dict[Stratum, float]:
        """While the spreads are unknown, they go by the root of how often a stratum is played.

        The paid spin takes half of the spins. A rare piece takes less, but not much less, since its
        wins tend to be as large as it is rare.
        """
        strata, length = self._strata(piece), piece.spins or 1
        share = 0.5 * min(1, visits * length) ** 0.25 / length
        share /= fsum(sqrt(stratum.chance) for stratum in strata)
        return {stratum: share * sqrt(stratum.chance) for stratum in strata}

    def _extend(
        self,
        known: Mapping[Stratum, Sample],
        shares: Mapping[Stratum, float],
        spins: float,
        progress: Progress | None,
        *,
        is_pilot: bool = False,
    ) -> SolvedPieces:
        """Add samples of about so many spins, and then of any piece that has none."""
        samples = dict(known)
        sizes = {stratum: share * spins for stratum, share in shares.items()}
        while True:
            whole = {stratum: max(_FEWEST_SAMPLES, ceil(size)) for stratum, size in sizes.items()}
            for stratum, sample in self._player.play(whole, progress, is_pilot=is_pilot).items():
                samples[stratum] = samples[stratum].plus(sample) if stratum in samples else sample
                self.spins += sample.spins
            solved = SolvedPieces(samples)
            if len(solved.visits) > MAX_PIECES:
                raise LimitError(
                    f"the features start with more than the limit of {MAX_PIECES:,} different "
                    "numbers of spins and multipliers, each of which would need samples of its "
                    "own; simulate whole rounds"
                )
            if not solved.unsampled:
                return solved
            sizes = {
                stratum: share * spins
                for piece in solved.unsampled
                for stratum, share in self._first_shares(piece, solved.visits[piece]).items()
            }
            progress = self._shown(0, 0, 1)

    def _shown(self, before: float, spins: float, planned: float) -> Progress | None:
        return portion(self._progress, before / planned, spins / planned)


def _pilot_spins(spins: float) -> float:
    """The pilot is lost, and the noise that it leaves in the shares costs about 1 ÷ its size."""
    return _PILOT_SHARE * min(spins, sqrt(spins * _FIRST_LOOK))


def _shares(pilot: SolvedPieces) -> dict[Stratum, float]:
    """Each stratum's samples for one spin of the whole, mostly by Neyman's rule."""
    samples, variances = pilot.samples, pilot.mean(is_win).variances
    lengths = {stratum: sample.spins / sample.size for stratum, sample in samples.items()}
    costs = {s: length * (_FEATURE_COST if s.piece.spins else 1) for s, length in lengths.items()}

    def normalised(weights: Mapping[Stratum, float]) -> dict[Stratum, float]:
        total = fsum(weight * lengths[stratum] for stratum, weight in weights.items())
        return {stratum: weight / total for stratum, weight in weights.items()}

    often = normalised({s: pilot.plays(s) for s in samples})
    best = root = normalised({s: sqrt(pilot.plays(s) / costs[s]) for s in samples})
    if any(variances.values()):
        best = normalised({s: sqrt(variances[s] * samples[s].size / costs[s]) for s in samples})
    return {s: (1 - 2 * _SAFE_SHARE) * best[s] + _SAFE_SHARE * (often[s] + root[s]) for s in best}
