"""The sheets of formulas that lead from the inputs to the RTP."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyprobe.progress import Progress, tracked
from pyprobe.reports.slots.spin_tables import SPINS_A_TABLE
from pyprobe.reports.workbook import capped, combinations, counts, features, windows
from pyprobe.reports.workbook.checks import Check, typed_over
from pyprobe.reports.workbook.combinations import ParTable
from pyprobe.reports.workbook.counts import StopCounts
from pyprobe.reports.workbook.features import Round, RoundWriter
from pyprobe.reports.workbook.formulas import NotLive, Operand, Ref, Term, span
from pyprobe.reports.workbook.inputs import Inputs
from pyprobe.reports.workbook.line_layouts import BY_LINE_ABOUT, LAYOUTS_ABOUT
from pyprobe.reports.workbook.line_wins import DEDUCTIONS_ABOUT, WILD_RUNS_ABOUT, line_wins
from pyprobe.reports.workbook.places import Path, Played
from pyprobe.reports.workbook.scatter_wins import SCATTERS_ABOUT, scatter_wins
from pyprobe.reports.workbook.sheet import Sheet, nth_name
from pyprobe.reports.workbook.ways_wins import WAYS_ABOUT, ways_wins
from pyprobe.reports.workbook.wins import Win, Workings
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import Award, Mode, Rules
from pyprobe.slots.spin.means.layouts import shortest_run
from pyprobe.slots.spin.methods import why_not

_LARGEST_CYCLE = 10**200
"""Well inside what a spreadsheet's numbers can hold, after pays and ways."""


class Live(NamedTuple):
    results: list[Sheet]
    workings: list[Sheet]
    stop_counts: list[StopCounts]
    round: Round
    limits: list[Check]


def write_live(
    spec: Spec,
    rules: Rules,
    spins: Sequence[Played],
    inputs: Inputs,
    progress: Progress | None = None,
) -> Live:
    """Raises NotLive where formulas cannot give the RTP."""
    for played in spins:
        _check(played, rules.modes[played.mode])
    in_lines = any(played.spin.wins == "lines" for played in spins)
    sheets = Workings(
        counts=Sheet("Counts", "result", counts.ABOUT),
        deductions=Sheet("Deductions", "working", DEDUCTIONS_ABOUT if in_lines else ""),
        cell_counts=Sheet("Cell counts", "working", counts.CELLS_ABOUT),
        layouts=Sheet("Layouts", "working", LAYOUTS_ABOUT),
        wild_runs=Sheet("Wild runs", "working", WILD_RUNS_ABOUT),
        by_line=Sheet("By line", "working", BY_LINE_ABOUT),
        ways=Sheet("Ways", "working", WAYS_ABOUT),
        scatters=Sheet("Scatters", "working", SCATTERS_ABOUT),
        windows=Sheet("Windows", "working", windows.ABOUT),
    )
    round_sheet = Sheet("Features", "result", features.ABOUT)
    capped_sheet = Sheet("Capped spins", "working", capped.ABOUT)
    stop_counts = write_all_stop_counts(sheets.counts, spins, inputs)
    par_sheets: list[Sheet] = []
    tables: dict[int, ParTable] = {}
    for alike in tracked(_sharing_wins(spins), progress):
        names = stop_counts[alike[0].keys["reels"].table].names
        cycle, wins = _write_spin(sheets, alike[0], inputs, names)
        if not any(rules.modes[played.mode].retrigger for played in alike):
            wins = [win._replace(awards=_without_spins(win)) for win in wins]
        for at in range(0, len(alike), SPINS_A_TABLE):
            users, name = alike[at : at + SPINS_A_TABLE], nth_name("Combinations", len(par_sheets))
            par_sheets.append(Sheet(name, "result", combinations.ABOUT))
            table = ParTable(par_sheets[-1], users, _multipliers(users, inputs), cycle, wins)
            tables |= {id(user): table for user in users}
    writer = RoundWriter(round_sheet, capped_sheet, spec, rules, inputs)
    whole = writer.write([(played, tables[id(played)]) for played in spins])
    if not sheets.deductions.cells:
        sheets.deductions.heading("", "No two readings compete in this game.")
    shown = (sheet for sheet in (*sheets[2:-1], capped_sheet, sheets.windows) if sheet.cells)
    return Live(
        [sheets.counts, *par_sheets, round_sheet],
        [sheets.deductions, *shown],
        list(stop_counts.values()),
        whole,
        [
            *(typed_over(sheet) for sheet in (sheets.counts, sheets.cell_counts) if sheet.cells),
            *_short_runs(spins, inputs),
            ("Features: free spins whose mean number is not finite", whole.endless),
        ],
    )


def write_all_stop_counts(
    sheet: Sheet, spins: Sequence[Played], inputs: Inputs
) -> dict[Path, StopCounts]:
    return {
        table: counts.write_stop_counts(
            sheet, strips, [played for played in spins if played.keys["reels"].table == table]
        )
        for table, strips in inputs.strips.items()
    }


def _short_runs(spins: Sequence[Played], inputs: Inputs) -> Iterator[Check]:
    """Adjacent runs have layouts only from the shortest length that paid."""
    for played in spins:
        if played.spin.pays and (unfollowed := shortest_run(played.spin) - 1):
            rows = list(inputs.pays[played.keys["pays"].table].values())
            paid = Term(f'COUNTIF({span(rows[0][0], rows[-1][unfollowed - 1])},">0")', 0)
            yield f"Pays: adjacent runs of {unfollowed} or fewer, which have no formulas", paid


def _without_spins(win: Win) -> tuple[tuple[Award, Operand], ...]:
    return tuple(entry for entry in win.awards if not entry[0].starts_spins)


def _check(played: Played, mode: Mode) -> None:
    spin = played.spin
    if mechanic := why_not("workbook", spin):
        raise NotLive(f"the workbook has no formulas for {mechanic}")
    if mode.hold:
        raise NotLive("the workbook has no formulas for held cells")
    if spin.cycle > _LARGEST_CYCLE:
        raise NotLive("its cycle is too large for a spreadsheet's numbers")


def _sharing_wins(spins: Sequence[Played]) -> list[list[Played]]:
    """The spins that read the same input cells in the same way, and so share their workings."""
    alike: dict[object, list[Played]] = {}
    for played in spins:
        places = frozenset((k, v.table) for k, v in played.keys.items() if k != "multiplier")
        alike.setdefault((places, replace(played.spin, multiplier=1)), []).append(played)
    return list(alike.values())


def _multipliers(spins: Sequence[Played], inputs: Inputs) -> list[Ref]:
    tables = dict.fromkeys(s.keys["multiplier"].table for s in spins if "multiplier" in s.keys)
    return [inputs.numbers[*table, "multiplier"] for table in tables]


def _write_spin(
    sheets: Workings, played: Played, inputs: Inputs, names: dict[str, Ref]
) -> tuple[Ref, list[Win]]:
    strips = inputs.strips[played.keys["reels"].table]
    shown = windows.write_windows(sheets.windows, played, strips, names)
    screen = counts.write_totals(sheets.counts, played, inputs, names, shown)
    symbol_wins = line_wins if played.spin.wins == "lines" else ways_wins
    wins = [*symbol_wins(sheets, screen, inputs), *scatter_wins(sheets.scatters, screen, inputs)]
    return screen.cycle, wins
