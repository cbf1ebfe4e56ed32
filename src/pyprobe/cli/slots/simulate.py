"""`pyprobe slots simulate`."""

import sys

import click

from pyprobe.cli.common import (
    confidence_option,
    json_option,
    plot_option,
    rounds_option,
    seed_option,
)
from pyprobe.cli.slots.game_argument import open_game
from pyprobe.cli.slots.run_options import RunFlags, simulation_run_options
from pyprobe.errors import InputError
from pyprobe.exact import to_exact
from pyprobe.reports.json_output import dumps
from pyprobe.reports.slots.simulation import simulation_blocks, simulation_json, verification_blocks
from pyprobe.reports.terminal import show
from pyprobe.slots.api.analysis import analyze
from pyprobe.slots.api.simulation import (
    DEFAULT_ROUNDS,
    DEFAULT_SPINS,
    SAMPLES,
    Simulation,
    to_spins,
    to_stop,
)
from pyprobe.stats.generator import choose_seed
from pyprobe.stats.uncertain import to_confidence


@click.command("simulate")
@click.argument("game")
@click.option(
    "--sample",
    type=click.Choice(SAMPLES),
    default="rounds",
    help="Play whole rounds, or sample each mode's spins and solve the round from them, which "
    "gives only RTPs, but sooner.  [default: rounds]",
)
@click.option(
    "--spins",
    metavar="N",
    callback=lambda _, __, text: None if text is None else to_exact(text, "spins"),
    help=f"With --sample spins, in place of --rounds.  [default: {DEFAULT_SPINS:,}]",
)
@rounds_option(DEFAULT_ROUNDS, filled_in=False)
@click.option(
    "--precision",
    metavar="SHARE",
    help="Play until the RTP is known to ± this: 0.001 or 0.1%. --rounds is then the most.",
)
@seed_option
@confidence_option
@click.option("--verify", is_flag=True, help="Count the game exactly too, and compare.")
@plot_option
@json_option
@simulation_run_options
def command(
    game: str,
    sample: str,
    spins: int | None,
    rounds: int | None,
    precision: str | None,
    seed: int | None,
    confidence: float,
    verify: bool,
    plot: str | None,
    as_json: bool,
    run: RunFlags,
) -> None:
    """Play whole rounds at random, and print the figures with their intervals.

    GAME is a game file or the name of an example. The exit status is 1 if --verify fails.
    """
    # Wrong settings are refused before the work, which may be long.
    spins = to_spins(sample, rounds, spins)
    most, _ = to_stop(rounds, precision)
    to_confidence(confidence)
    choose_seed(seed)
    if sample == "spins":
        whole_only = {
            "--verify": verify,
            "--plot": plot,
            "--checkpoint": run.checkpoint,
            "--scheduler": run.scheduler,
        }
        for flag, given in whole_only.items():
            if given not in (None, False):
                raise InputError(f"{flag} needs whole rounds, so it cannot go with --sample spins")
        _sample_spins(game, spins, precision, seed, confidence, as_json, run)
        return
    if plot is not None:
        from pyprobe.reports import pictures

        pictures.picture_format(plot)
    opened = open_game(game)
    exact = None
    if verify:
        with run.keywords("Counting") as keywords:
            exact = analyze(opened, **keywords)
    result: Simulation = run.simulated(
        "Simulating", opened, rounds=most, precision=precision, seed=seed, confidence=confidence
    )
    verification = None if exact is None else result.verify(exact)
    if as_json:
        click.echo(dumps(simulation_json(result, verification)))
    else:
        checked = [] if verification is None else verification_blocks(verification)
        show(simulation_blocks(result) + checked)
    if plot is not None:
        saved = () if run.checkpoint is None else (run.checkpoint,)
        pictures.save(result.plot(exact=exact), plot, (*opened._inputs, *saved))
    if verification is not None and not verification:
        sys.exit(1)


def _sample_spins(
    game: str,
    spins: int | None,
    precision: str | None,
    seed: int | None,
    confidence: float,
    as_json: bool,
    run: RunFlags,
) -> None:
    from pyprobe.reports.slots.sampled_spins import sampled_blocks, sampled_json

    options = {"spins": spins, "precision": precision, "seed": seed, "confidence": confidence}
    result = run.simulated("Sampling", open_game(game), sample="spins", **options)
    if as_json:
        click.echo(dumps(sampled_json(result)))
    else:
        show(sampled_blocks(result))
