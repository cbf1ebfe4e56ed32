"""The mean length of a feature with `max_spins`, as a table of formulas."""

from collections.abc import Collection, Mapping

from pyprobe.reports.slots.wording import mode_title
from pyprobe.reports.workbook.formulas import NotLive, Ref, Term, sum_of, term, total
from pyprobe.reports.workbook.sheet import Sheet, Styled

MAX_TABLE_CELLS = 100_000

ABOUT = (
    "For a feature with a cap on its spins: the mean number of spins still to play, by the spins "
    "played and the spins awarded so far. Each cell is one spin, plus the cells of the next row "
    "that this spin can lead to, each times its chance."
)


def write_lengths(
    sheet: Sheet, mode: str, cap: int, retriggers: Mapping[int, Term], firsts: Collection[int]
) -> dict[int, Term]:
    """The mean length for each first award. `retriggers` is the chance of each further award."""
    totals = {min(first, cap) for first in firsts}
    for awarded in range(cap):
        if awarded in totals:
            totals.update(min(awarded + more, cap) for more in retriggers)
    columns = sorted(totals - {cap})
    if not retriggers or not columns:
        return {first: term(min(first, cap)) for first in firsts}
    if len(sheet.cells) + sum(columns) > MAX_TABLE_CELLS:
        raise NotLive(f"its cap on spins would need more than {MAX_TABLE_CELLS:,} formulas")
    sheet.heading(f"{mode_title(mode)}, at most {cap:,} spins")
    sheet.header("Spins awarded by one spin", "Chance")
    chances = {
        more: sheet.add(Styled(more, "left"), Styled(chance, "chance"))[1]
        for more, chance in sorted(retriggers.items())
    }
    none = term(1) - sum_of(list(chances.values()))
    chances[0] = sheet.add(Styled(0, "left"), Styled(none, "chance"))[1]
    # Exact values would grow to thousands of digits down the table.
    rounded = {more: Term(cell.text, float(cell.value)) for more, cell in chances.items()}
    sheet.row += 1
    sheet.header("Spins played", *(f"{awarded} awarded" for awarded in columns))
    rows = [sheet.add(Styled(played, "left"))[0].row for played in range(columns[-1])]
    cells: dict[tuple[int, int], Ref] = {}

    def left(played: int, awarded: int) -> Term:
        return term(cap - played) if awarded >= cap else cells.get((played, awarded), term(0))

    for played, row in reversed(list(enumerate(rows))):
        for column, awarded in enumerate(columns, 1):
            if played < awarded:
                onward = (chance * left(played + 1, awarded + k) for k, chance in rounded.items())
                cells[played, awarded] = sheet.put(
                    row, column, Styled(total((1, *onward)), "decimal")
                )
    return {first: left(0, first) for first in firsts}
