"""`pyprobe slots report`."""

import sys
from dataclasses import replace
from itertools import cycle

import click

from pyprobe import slots
from pyprobe.cli.common import progress_bar, rounds_option, seed_option
from pyprobe.cli.slots.analyze import counted
from pyprobe.cli.slots.game_argument import open_game
from pyprobe.cli.slots.level_options import level_options
from pyprobe.cli.slots.run_options import RunFlags, run_options
from pyprobe.reports.document import Paragraph
from pyprobe.reports.terminal import show
from pyprobe.slots.api.par_sheet import check_report, read_briefs, report
from pyprobe.slots.api.simulation import DEFAULT_ROUNDS, to_stop
from pyprobe.stats.generator import choose_seed


@click.command("report")
@click.argument("game")
@click.argument("versions", nargs=-1, metavar="[VERSION]...")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    required=True,
    multiple=True,
    help="The .xlsx workbook or .html page to write. May be repeated.",
)
@click.option(
    "--brief",
    "briefs",
    metavar="FILE",
    multiple=True,
    help="Add the checks of this brief. Give one for all versions, or one for each.",
)
@click.option("--verify", is_flag=True, help="Add a simulation, beside the exact figures.")
@rounds_option(DEFAULT_ROUNDS, filled_in=False)
@seed_option
@level_options
@run_options
def command(
    game: str,
    versions: tuple[str, ...],
    outputs: tuple[str, ...],
    briefs: tuple[str, ...],
    verify: bool,
    rounds: int | None,
    seed: int | None,
    confidence: float | None,
    z: float | None,
    run: RunFlags,
) -> None:
    """Write a game's PAR sheet, as a workbook with live formulas or as a web page.

    GAME is a game file or the name of an example, and each VERSION is set beside it. The exit
    status is 1 if a brief is not met or --verify fails; the report is written all the same.
    """
    # Wrong settings are refused before the count, which may be long.
    if not verify and (rounds, seed) != (None, None):
        raise click.UsageError("--rounds and --seed are for the simulation of --verify")
    if versions and run.checkpoint is not None:
        raise click.UsageError("a --checkpoint holds one game, so it cannot serve several versions")
    (rounds, _), seed = to_stop(rounds, None), choose_seed(seed)
    sources = (game, *versions)
    games = list(map(open_game, sources))
    for output in outputs:
        check_report(games, output, confidence, z)
    read_briefs(briefs, games)
    results = [counted(source, each, run) for source, each in zip(sources, games, strict=True)]
    unsaved = replace(run, checkpoint=None)
    runs = [
        unsaved.simulated("Simulating", each, rounds=rounds, seed=seed) for each in games if verify
    ]
    for output in outputs:
        with progress_bar("Writing") as bar:
            level = {"confidence": confidence, "z": z}
            report(results, output, **level, simulation=runs, brief=briefs, progress=bar)
        show([Paragraph(f"Wrote {output}.")])
    failures = [
        f"{source}: the simulation differs from the exact figures."
        for source, played, result in zip(sources, runs, results, strict=False)
        if not played.verify(result)
    ]
    failures += [
        f"{source}: the brief is not met."
        for source, result, brief in zip(sources, results, cycle(briefs))
        if not slots.check_brief(result, brief)
    ]
    if failures:
        show(map(Paragraph, failures))
        sys.exit(1)
