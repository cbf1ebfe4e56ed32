"""The PAR workbook, sheet by sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from pyprobe.files import PathLike, replacing
from pyprobe.progress import Progress, portion, tracked
from pyprobe.reports.document import Block, Table
from pyprobe.reports.slots import (
    design,
    feature_tables,
    round_tables,
    spin_tables,
    summary,
    version_tables,
)
from pyprobe.reports.slots.par_sheet import ParSheet
from pyprobe.reports.slots.rules import rule_blocks
from pyprobe.reports.workbook import computed, counts
from pyprobe.reports.workbook.checks import write_checks
from pyprobe.reports.workbook.formulas import NotLive
from pyprobe.reports.workbook.front import summary_sheet
from pyprobe.reports.workbook.inputs import Inputs
from pyprobe.reports.workbook.live import Live, write_all_stop_counts, write_live
from pyprobe.reports.workbook.places import played_spins
from pyprobe.reports.workbook.printing import PageText
from pyprobe.reports.workbook.saving import save
from pyprobe.reports.workbook.sheet import EDITED, FAULTS, Sheet, nth_name
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.files.workbook import manifest

_SHORT_TABLE = 25


def write_workbook(par: ParSheet, path: PathLike, progress: Progress | None = None) -> None:
    """Write the workbook of an analysis. It never replaces a file that a game was read from."""
    result, game = par.result, par.result.game
    spec, rules = game.to_dict(), game._rules
    spins = list(played_spins(spec, rules))
    inputs = Inputs(spec, rules, spins)
    live: Live | str
    try:
        live = write_live(spec, rules, spins, inputs, portion(progress, 0, 0.15))
        results, workings = live.results, live.workings
        stop_counts, limits = live.stop_counts, live.limits
    except NotLive as reason:
        live, workings, limits = str(reason), [], []
        results = [Sheet("Counts", "result", counts.ABOUT)]
        results += _sheet_each("Combinations", spin_tables.par_blocks(result))
        stop_counts = list(write_all_stop_counts(results[0], spins, inputs).values())
    checks = write_checks(inputs, [found.unknown for found in stop_counts], limits)
    makers = tracked(list(_computed_sheets(par)), portion(progress, 0.15, 0.1))
    sheets = [
        *_version_sheets(par.versions),
        *_sheet_of("Verification", [*par.brief_blocks(), *par.verification_blocks()]),
        _rules_sheet(result),
        *inputs.sheets,
        *results,
        *(sheet for make in makers for sheet in make()),
        *workings,
        checks.sheet,
    ]
    front = summary_sheet(par, live, checks, sheets)
    sheets = [front, *sheets, checks.original, _manifest_sheet(inputs.manifest)]
    names = {EDITED: checks.edited, FAULTS: checks.faults}
    text = PageText(summary.running_title(game), f"{par.hashes}, as written")
    with replacing(path, [file for each in par.versions for file in each.game._inputs]) as scratch:
        save(sheets, names, text, scratch, portion(progress, 0.25, 0.75))


def _computed_sheets(par: ParSheet) -> Iterator[Callable[[], list[Sheet]]]:
    """Each is made in its turn, so that progress can be told."""
    result = par.result
    yield lambda: _sheet_of(
        "Breakdown",
        [
            *round_tables.rtp_blocks(result),
            *feature_tables.feature_blocks(result),
            *feature_tables.transition_blocks(result),
            *spin_tables.missing_par_blocks(result),
        ],
    )
    yield lambda: _sheet_of("Cascades", spin_tables.cascade_blocks(result))
    for at, feature in enumerate(result.feature_figures):
        yield partial(computed.feature_sheets, f"Feature {at + 1}", feature, result)
    yield lambda: _sheet_of("Award odds", feature_tables.award_blocks(result))
    yield lambda: _sheet_each("Overlaps", spin_tables.overlap_blocks(result))
    yield lambda: [computed.distribution_sheet(result)]
    yield lambda: [computed.confidence_sheet(result, par.confidence, par.z)]
    yield lambda: [computed.spin_wins_sheet(result)]


def _version_sheets(versions: Sequence[Figures]) -> list[Sheet]:
    if len(versions) == 1:
        return []
    return [
        *_sheet_of("Versions", version_tables.version_blocks(versions)),
        *_sheet_each("Version strips", version_tables.changed_strip_tables(versions)),
        *_sheet_of("Version counts", version_tables.changed_count_tables(versions)),
        *_sheet_each("Version hits", version_tables.version_par_tables(versions)),
    ]


def _rules_sheet(result: Figures) -> Sheet:
    sheet = Sheet("Rules", "result")
    computed.add_status(sheet, "The rules with the inputs as they were written.")
    computed.add_blocks(sheet, rule_blocks(result.game), style="")
    computed.add_blocks(sheet, design.other_strip_tables(result.game._rules), style="")
    return sheet


def _sheet_of(name: str, blocks: Iterable[Block]) -> list[Sheet]:
    return [computed.computed_sheet(name, blocks=listed)] if (listed := list(blocks)) else []


def _sheet_each(name: str, given: Iterable[Table]) -> list[Sheet]:
    """A long table has a sheet to itself, so that its header can stay in view and on each page."""
    tables = list(given)
    if all(len(table.rows) <= _SHORT_TABLE for table in tables):
        return _sheet_of(name, tables)
    return [
        computed.computed_sheet(nth_name(name, at), blocks=[table])
        for at, table in enumerate(tables)
    ]


def _manifest_sheet(entries: manifest.Manifest) -> Sheet:
    sheet = Sheet(manifest.SHEET, "hidden")
    sheet.add(manifest.MARK, manifest.FORMAT)
    for text in manifest.manifest_cells(entries):
        sheet.add(text)
    return sheet
