"""`slots.report` and `slots.graph`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyprobe.display import picture, view
from pyprobe.errors import InputError, LimitError
from pyprobe.exact import shown
from pyprobe.files import PathLike, check_writable
from pyprobe.progress import Progress, portion
from pyprobe.slots.api.analysis import Analysis, analyze
from pyprobe.slots.figures.round_figures import z_of
from pyprobe.slots.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pyprobe.slots.api.simulation import Simulation
    from pyprobe.slots.tuning.brief import Brief
    from pyprobe.slots.tuning.brief_keys import BriefSource

MAX_VERSIONS = 12

_WORKBOOK, _PAGE = (".xlsx",), (".html", ".htm")


def report(
    source: Game | Analysis | Sequence[Game | Analysis],
    path: PathLike,
    *,
    confidence: float | None = None,
    z: float | None = None,
    simulation: Simulation | Sequence[Simulation] | None = None,
    brief: BriefSource | Sequence[BriefSource] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the PAR sheet of a game or of its analysis: an .xlsx workbook or an .html page.

    A list of them is reported as versions of the first, side by side. Give a two-sided
    `confidence` (0.95 by default) or a literal `z`. Each `simulation` is set beside the exact
    figures of its version. A `brief` is checked: one for all versions, or a list with one for
    each. The file is replaced only once the new one is complete, and never if it is an input.
    """
    sources = _listed(source)
    if not sources or not all(isinstance(each, Game | Analysis) for each in sources):
        raise InputError(f"report needs a Game, an Analysis or a list of them, not {shown(source)}")
    games = [each if isinstance(each, Game) else each.game for each in sources]
    check_report(games, path, confidence, z)
    runs, briefs = _simulations(simulation, games), read_briefs(brief, games)
    results, share = [], 0.4 / len(sources)
    for at, each in enumerate(sources):
        if isinstance(each, Game):
            each = analyze(each, progress=portion(progress, at * share, share / 2))
        each.prepare(portion(progress, (at + 0.5) * share, share / 2))
        results.append(each)
    by_hash = {result.game.hash: result for result in results}
    verified = [(run, run.verify(by_hash[run.game.hash])) for run in runs]
    checks = []
    if briefs:
        from pyprobe.slots.tuning.checking import check_result

        checks = list(map(check_result, results, briefs))
    sheet = view("slots.par_sheet:ParSheet")(results, confidence, z, verified, checks)
    is_page = Path(path).suffix.lower() in _PAGE
    write = view("page:write_page") if is_page else view("workbook:write_workbook")
    write(sheet, path, portion(progress, 0.4, 0.6))
    if progress is not None:
        progress(1.0)


def graph(source: Game | Analysis, path: PathLike | None = None) -> Figure:
    """Draw a game's modes, bonuses and jackpots, and what leads to each, with the odds.

    `path` saves the figure too, as PNG, SVG or PDF.
    """
    if not isinstance(source, Game | Analysis):
        raise InputError(f"graph needs a Game or an Analysis, not {shown(source)}")
    if path is not None:
        check_graph(source if isinstance(source, Game) else source.game, path)
    result = analyze(source) if isinstance(source, Game) else source
    return picture(view("slots.mode_chart:mode_chart")(result), path, result.game._inputs)


def check_graph(game: Game, path: PathLike) -> None:
    view("pictures:picture_format")(path)
    check_writable(path, game._inputs)


def check_report(
    games: Sequence[Game], path: PathLike, confidence: float | None, z: float | None
) -> None:
    """Refuse wrong settings before the count, which may be long."""
    if Path(path).suffix.lower() not in _WORKBOOK + _PAGE:
        raise InputError(f"{path}: a report's name must end in .xlsx or .html")
    if len(games) > MAX_VERSIONS:
        raise LimitError(f"a report holds at most {MAX_VERSIONS} versions, not {len(games)}")
    z_of(confidence, z)
    check_writable(path, [file for game in games for file in game._inputs])


def read_briefs(given: object, games: Sequence[Game]) -> list[Brief]:
    """One for each game, or none."""
    if not (sources := _listed(given)):
        return []
    from pyprobe.slots.tuning.brief_keys import read_brief

    if len(sources) not in (1, len(games)):
        raise InputError(
            f"there are {len(sources)} briefs for {len(games)} versions; "
            "give one for all of them, or one for each"
        )
    return list(map(read_brief, sources * (len(games) // len(sources)), games))


def _simulations(given: object, games: Sequence[Game]) -> list[Simulation]:
    if not (runs := _listed(given)):
        return []
    from pyprobe.slots.api.simulation import Simulation

    for run in runs:
        if not isinstance(run, Simulation):
            raise InputError(f"simulation must be a result of slots.simulate, not {shown(run)}")
        if all(run.game.hash != game.hash for game in games):
            raise InputError(
                f"the simulation is of {shown(run.game.name)}, whose rules are not in this report"
            )
    return runs


def _listed(given: object) -> list[Any]:
    if isinstance(given, list | tuple):
        return list(given)
    return [] if given is None else [given]
