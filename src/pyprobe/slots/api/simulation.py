"""`slots.simulate`."""

from __future__ import annotations

import warnings
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, overload

from pyprobe.display import notebook, picture, view
from pyprobe.errors import InputError, PyprobeWarning
from pyprobe.exact import shown, to_exact, to_whole, without_percent
from pyprobe.files import PathLike
from pyprobe.progress import Progress
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.figures.simulated import SimulatedFigures
from pyprobe.slots.figures.verification import Verification, verify
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.run import RunOptions
from pyprobe.slots.run.simulator.driver import Look, Runner
from pyprobe.slots.run.simulator.precision import MAX_ROUNDS
from pyprobe.slots.run.simulator.totals import Totals
from pyprobe.stats.base import Number
from pyprobe.stats.uncertain import normal_multiplier, to_confidence

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from matplotlib.figure import Figure

    from pyprobe.slots.figures.spin_estimates import SpinEstimates

DEFAULT_ROUNDS = 10_000_000
DEFAULT_SPINS = 10_000_000
MIN_SPINS = 10_000
SAMPLES = ("rounds", "spins")
_FINEST_PRECISION = Fraction(1, 10**12)


class Simulation(SimulatedFigures):
    """The figures of simulated rounds, as `simulate` returns them. Each is an `Estimate`.

    They are named like those of an `Analysis`, and are before any `max_win` outside `capped`.
    """

    def verify(self, exact: Figures) -> Verification:
        """Set the figures beside those of `analyze` for the same game, with z-scores."""
        self._check_game_of(exact)
        return verify(self, exact)

    def plot(self, path: PathLike | None = None, *, exact: Figures | None = None) -> Figure:
        """Chart the RTP's convergence, with any exact RTP, and the win bands.

        `path` saves it too, as PNG, SVG or PDF.
        """
        known = None
        if exact is not None:
            self._check_game_of(exact)
            known = float((exact.capped or exact).rtp)
        return picture(
            view("slots.convergence:simulation_chart")(self, known), path, self.game._inputs
        )

    def _check_game_of(self, exact: Figures) -> None:
        if not isinstance(exact, Figures):
            raise InputError(f"exact must be a result of slots.analyze, not {shown(exact)}")
        if exact.game.hash != self.game.hash:
            raise InputError(
                f"the exact figures are of {shown(exact.game.name)}, whose rules differ from "
                f"those of the simulated {shown(self.game.name)}"
            )

    def _repr_html_(self) -> str:
        return notebook("slots.simulation:simulation_blocks", self)

    def __repr__(self) -> str:
        rtp = (self.capped or self).rtp
        return (
            f"<Simulation of {shown(self.game.name)}, {self.rounds:,} rounds, "
            f"RTP {rtp.value:.2%} ± {rtp.high - rtp.value:.2%}>"
        )


@overload
def simulate(
    game: Game,
    *,
    sample: Literal["rounds"] = "rounds",
    rounds: int | None = None,
    precision: Number | None = None,
    seed: int | None = None,
    confidence: float = 0.95,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
) -> Simulation: ...


@overload
def simulate(
    game: Game,
    *,
    sample: Literal["spins"],
    spins: int | None = None,
    precision: Number | None = None,
    seed: int | None = None,
    confidence: float = 0.95,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> SpinEstimates: ...


def simulate(
    game: Game,
    *,
    sample: str = "rounds",
    rounds: int | None = None,
    spins: int | None = None,
    precision: Number | None = None,
    seed: int | None = None,
    confidence: float = 0.95,
    backend: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: PathLike | None = None,
) -> Simulation | SpinEstimates:
    """Play whole rounds of a game at random, and give its figures with their intervals.

    It plays `rounds` (10 million by default), or until the RTP's interval reaches no further than
    `precision` (0.001 or "0.1%") to each side; with both, `rounds` is the most that it plays.
    A `seed` gives the same result whatever the other options, which are those of `analyze`.

    `sample="spins"` samples the spins of each mode apart, about `spins` in all, and solves the
    round from them. It gives only RTPs, before any `max_win`, but far sooner if features are rare.

    >>> coins = Game.from_dict({"reels": ["H T", "H T"], "pays": {"H": {2: 3}}})
    >>> simulate(coins, rounds=1000, seed=1, backend="python")
    <Simulation of 'Untitled game', 1,000 rounds, RTP 69.30% ± 7.85%>
    """
    game = to_game(game, "simulate")
    spins = to_spins(sample, rounds, spins)
    rounds, wanted = to_stop(rounds, precision)
    confidence = to_confidence(confidence)
    options = RunOptions(
        backend=backend,
        threads=threads,
        progress=progress,
        executor=executor,
        checkpoint=checkpoint,
    )
    if sample == "spins":
        return _from_spins(game, spins, wanted, seed, confidence, options)
    runner = Runner(game, seed, options)

    def look(totals: Totals) -> Look:
        figures = SimulatedFigures(game, totals, runner.seed, confidence, runner.backend)
        paid = figures.capped or figures
        return Look(paid.rtp.high - paid.rtp.value if paid.variance.value else None, paid.settled)

    if wanted is None:
        totals = runner.play(range(rounds or DEFAULT_ROUNDS))
    else:
        totals = runner.play_until(wanted, rounds, look)
    if progress is not None:
        progress(1.0)
    result = Simulation(game, totals, runner.seed, confidence, runner.backend)
    if wanted is not None and (rtp := (result.capped or result).rtp).high - rtp.value > wanted:
        message = f"stopped after {result.rounds:,} rounds, short of the precision of {wanted:g}"
        warnings.warn(message, PyprobeWarning, stacklevel=2)
    return result


def _from_spins(
    game: Game,
    spins: int | None,
    precision: float | None,
    seed: int | None,
    confidence: float,
    options: RunOptions,
) -> SpinEstimates:
    from pyprobe.slots.figures.spin_estimates import spin_estimates
    from pyprobe.slots.run.simulator.allocation import Allocator

    run = Allocator(game, seed, options)
    if precision is None:
        solved = run.sample(spins or DEFAULT_SPINS)
    else:
        solved = run.sample_until(precision / normal_multiplier(confidence), spins)
    if options.progress is not None:
        options.progress(1.0)
    result = spin_estimates(game, solved, run.spins, run.seed, confidence, run.backend)
    if precision is not None and result.rtp.high - result.rtp.value > precision:
        message = f"stopped after {result.spins:,} spins, short of the precision of {precision:g}"
        warnings.warn(message, PyprobeWarning, stacklevel=3)
    return result


def to_spins(sample: object, rounds: object, spins: object) -> int | None:
    """Check what is to be sampled, and that only its own number is given."""
    if not isinstance(sample, str) or sample not in SAMPLES:
        raise InputError(f"sample must be rounds or spins, not {shown(sample)}")
    if sample == "spins" and rounds is not None:
        raise InputError("sampling spins plays no whole rounds; give spins in place of rounds")
    if sample == "rounds" and spins is not None:
        raise InputError('spins needs --sample spins or sample="spins"; or else give rounds')
    return None if spins is None else to_whole(spins, "spins", MIN_SPINS, MAX_ROUNDS)


def to_stop(rounds: object, precision: object) -> tuple[int | None, float | None]:
    """Check when a simulation is to stop."""
    most = None if rounds is None else to_whole(rounds, "rounds", 1, MAX_ROUNDS)
    if precision is None:
        return most, None
    digits, unit = without_percent(precision)
    share = to_exact(digits, "precision") * unit
    if not _FINEST_PRECISION <= share < 1:
        raise InputError(
            "precision is a share of the bet, from 1e-12 to below 1, like 0.001 or 0.1%, "
            f"not {shown(precision)}"
        )
    return most, float(share)
