"""The sheets of figures that no formula can give. They flag themselves once an input is edited."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from pyprobe.exact import exact_text
from pyprobe.reports.document import Block, Facts, Marked, Table
from pyprobe.reports.numbers import Numeral
from pyprobe.reports.slots import feature_tables, round_tables, summary
from pyprobe.reports.slots.certainty import known
from pyprobe.reports.workbook.formulas import Ref, Term
from pyprobe.reports.workbook.numerals import fits_a_cell
from pyprobe.reports.workbook.sheet import EDITED, Chart, Sheet, Styled, styled
from pyprobe.reports.workbook.styles import WIDEST_NUMBER
from pyprobe.slots.figures.exact import Figures
from pyprobe.slots.figures.round_figures import z_of
from pyprobe.slots.round.ranges import to_float

if TYPE_CHECKING:
    from pyprobe.slots.figures.feature_figures import FeatureFigures

MAX_LISTED_WINS = 5_000

_FRESH = "Computed by pyprobe for the inputs as they were written. No formula gives these figures."
_STALE = (
    "STALE: an input has been edited, and these computed figures do not follow. "
    "Run pyprobe slots report on this workbook to renew them."
)
_CHART_ROWS = 15
_SHORT_CELL, _LONG_CELL = 10, 40


def computed_sheet(name: str, about: str = "", blocks: Iterable[Block] = ()) -> Sheet:
    sheet = Sheet(name, "result", about)
    add_status(sheet)
    add_blocks(sheet, blocks)
    return sheet


def add_status(sheet: Sheet, fresh: str = _FRESH) -> None:
    sheet.paragraph(Term(f'IF({EDITED}>0,"{_STALE}","{fresh}")', fresh), "status")


def add_blocks(sheet: Sheet, blocks: Iterable[Block], style: str = "computed") -> None:
    for block in blocks:
        match block:
            case Facts(title, rows):
                sheet.heading(title)
                for label, text in rows:
                    if (number := _number(text)) is None:
                        if style and len(text) <= _SHORT_CELL:
                            sheet.add(Styled(label, "wrap"), Styled(str(text), f"{style} right"))
                        else:
                            sheet.line(label, str(text), style)
                    else:
                        remark = Styled(number.after.strip() or None, "remark spill")
                        sheet.add(Styled(label, "wrap"), Styled(number, style), remark)
            case Table():
                add_table(sheet, block, style)
            case _:
                sheet.heading("", block.text)


def add_table(sheet: Sheet, table: Table, style: str = "computed") -> list[list[Ref]]:
    """Each figure is stored as a number, and its error or remark in a column beside it."""
    remarked = {
        at
        for row in table.rows
        for at, text in enumerate(row)
        if at not in table.left and (number := _number(text)) and number.after
    }
    headers = [
        (at, h) for at, text in enumerate(table.columns) for h in (text, "")[: 1 + (at in remarked)]
    ]
    sheet.heading(table.title, table.note)
    words = (place for place, (at, _) in enumerate(headers) if at in table.left)
    sheet.header(*(text for _, text in headers), left=words)
    written = []
    for index, row in enumerate(table.rows, 1):
        last = "total" * (table.has_total and index == len(table.rows))
        cells = []
        for at, text in enumerate(row):
            number, marks = _number(text), text.marks if isinstance(text, Marked) else ()
            look = " ".join(["left" if at in table.left else f"{style} right", last, *marks])
            if number is None or (number.after and at not in remarked):
                cells.append(Styled(str(text) or None, look + " wrap" * (len(text) > _LONG_CELL)))
            else:
                cells.append(Styled(number, look))
            if at in remarked:
                cells.append(Styled((number and number.after.strip()) or None, f"remark {last}"))
        written.append(sheet.add(*cells))
    return written


def feature_sheets(name: str, feature: FeatureFigures, result: Figures) -> list[Sheet]:
    return [computed_sheet(name, blocks=feature_tables.one_feature_blocks(feature, result))]


def distribution_sheet(result: Figures) -> Sheet:
    sheet = computed_sheet("Distribution")
    table = round_tables.round_band_table(result)
    labels, chances, *_ = zip(*add_table(sheet, table), strict=True)
    add_blocks(sheet, round_tables.quantile_blocks(result))
    titles = "Win in bets", "Chance (logarithmic)"
    _add_chart(sheet, Chart(table.title, "column", 0, labels, [("Chance", chances)], *titles, True))
    return sheet


def spin_wins_sheet(result: Figures) -> Sheet:
    if isinstance(credits := known(lambda: result.spin_credits), str):
        return Sheet("Spin wins", "result", f"These are not listed: {credits}.", is_printed=False)
    listed = min(len(credits.outcomes), MAX_LISTED_WINS)
    about = "Each amount that the paid spin itself can win, without features or jackpots."
    if listed < len(credits.outcomes):
        about += f" These are the lowest {listed:,} of {len(credits.outcomes):,}; JSON has all."
    sheet = computed_sheet("Spin wins", about)
    sheet.is_printed = False
    long = credits.total >= WIDEST_NUMBER
    sheet.row += 1
    sheet.header("Credits", "Hits", "Chance", "Odds, 1 in", *["Exact hits"] * long, left=())
    for outcome, hits in zip(credits.outcomes[:listed], credits.weights, strict=False):
        chance = Fraction(hits, credits.total)
        sheet.add_values(
            Styled(outcome, "" if isinstance(outcome, int) else "general"),
            Styled(hits, "computed"),
            Styled(chance, "computed chance"),
            Styled(Fraction(credits.total, hits), "computed odds"),
            *[Styled(exact_text(hits), "computed right")] * long,
        )
    return sheet


def confidence_sheet(result: Figures, confidence: float | None, z: float | None) -> Sheet:
    paid = summary.paid_figures(result)
    sheet = computed_sheet("Confidence")
    table = round_tables.confidence_table(result, confidence=confidence, z=z)
    sheet.heading("What the table rests on" + summary.after_cap(result))
    rtp = sheet.add("RTP", Styled(to_float(paid.rtp), "computed percent"))[1]
    spread = float(paid.standard_deviation)
    deviation = sheet.add("Standard deviation", Styled(spread, "computed decimal"))[1]
    factor = sheet.add("z", Styled(z_of(confidence, z), "decimal"))[1]
    index = sheet.add("Volatility index", Styled(factor * deviation, "computed decimal"))[1]
    sheet.heading(table.title, table.note)
    sheet.header(*table.columns)
    rows = []
    for rounds, margin, low, high in paid.confidence_table(confidence=confidence, z=z):
        count, own = sheet.next_cell(0, rounds).text, sheet.next_cell(1, margin).text
        cells = [
            Term(f"{index.text}/SQRT({count})", margin),
            Term(f"MAX(0,{rtp.text}-{own})", low),
            Term(f"{rtp.text}+{own}", high),
        ]
        rows.append(sheet.add(Styled(rounds, "left"), *styled("computed percent", cells)))
    counts, _, lows, highs = zip(*rows, strict=True)
    series = [("Highest", highs), ("Lowest", lows)]
    _add_chart(sheet, Chart(table.title, "line", 0, counts, series, "Rounds", "RTP"))
    return sheet


def _add_chart(sheet: Sheet, chart: Chart) -> None:
    sheet.heading("")
    sheet.charts.append(chart._replace(row=sheet.row))
    sheet.row += _CHART_ROWS


def _number(text: str) -> Numeral | None:
    text = text.text if isinstance(text, Marked) else text
    return text if isinstance(text, Numeral) and fits_a_cell(text) else None
