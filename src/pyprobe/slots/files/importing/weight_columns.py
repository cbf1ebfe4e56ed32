"""The columns of numbers that stand beside strips, and may weight their stops."""

from collections.abc import Sequence

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.files.importing import labels
from pyprobe.slots.files.importing.labelled_columns import Column
from pyprobe.slots.files.importing.regions import USUAL_PADDING, filled, listed, texts
from pyprobe.slots.files.importing.source import Hints, TableSource
from pyprobe.tables.grid import Row


def find_weights(columns: list[Column], source: TableSource, hints: Hints) -> list[Column]:
    if (given := source.get("weight_columns")) is not None:
        letters = {letter.upper() for letter in given}
        found = [column for column in columns if column.letter in letters]
        if len(found) < len(letters) or len(found) == len(columns):
            raise InputError(
                f"{source.file}: {source.setting('weight_columns')} must name some of the table's "
                f"columns: {listed(column.letter for column in columns)}"
            )
        return found
    if source.get("layout") == "counts":
        return []
    if named := [column for column in columns if labels.is_weight(column.label)]:
        return named
    # Words such as Count head a table of counts too, so these need a strip each.
    usual = [c for c in columns if labels.may_be_weight(c.label) and c.is_numeric]
    strips = [c for c in columns if c not in usual and labels.is_reel(c.label)]
    strips = strips or _alike([column for column in columns if not column.is_numeric])
    return usual if _fit(usual, strips) and not hints.has_weights else []


def ask_about_numbers(
    numbers: list[Column], reels: list[Column], source: TableSource, meanwhile: str
) -> None:
    """Ask about columns of numbers that no heading explains."""
    if not numbers or source.get("weight_columns") is not None:
        return
    letters = [column.letter for column in numbers]
    names = listed(f"{c.letter} {shown(c.label)}" if c.label else c.letter for c in numbers)
    if_weights = f"give {source.setting('weight_columns', letters)} if they are"
    if not _fit(numbers, reels):
        if_weights = "if they are, each stop of each reel needs a whole number"
    source.ask(
        filled(numbers[0].cells)[0].error(
            f"the numbers in column {names} may be weights; {if_weights}; or else give "
            f"{source.setting('skip_columns', source.skipping(letters))} to leave them out"
        ),
        meanwhile,
    )


def ask_about_pairs(columns: list[Column], source: TableSource, hints: Hints) -> None:
    """Ask about a column of numbers for each column of symbols, where no label names the reels."""
    strips = _alike([column for column in columns if not column.is_numeric])
    symbols = hints.symbols.union(*(texts(strip.cells) for strip in strips))
    numbers = [
        column
        for column in columns[1:]
        if column.is_numeric and not labels.is_index(column.label)
        if not symbols.issuperset(texts(column.cells))
    ]
    if len(numbers) == len(strips) and not any(labels.is_reel(c.label) for c in columns):
        ask_about_numbers(numbers, strips, source, "they are read as counts or as reels")


def read_weights(
    columns: list[Column], reels: list[Column], strips: Sequence[Row]
) -> list[list[int]]:
    first = columns[0].cells[0]
    if len(columns) != len(strips):
        raise first.error(
            f"{len(strips)} reels need a column of weights each, but there are {len(columns)}"
        )
    numbers = [labels.numbered(column.label) for column in columns]
    if all(numbers) and len(set(numbers)) == len(numbers):
        columns = sorted(columns, key=lambda column: labels.numbered(column.label) or ("", 0))
    else:  # They stand in the order in which the reels do, which the labels may have changed.
        in_file = sorted(reel.cells[0].column for reel in reels)
        columns = [columns[in_file.index(reel.cells[0].column)] for reel in reels]
    for column, strip in zip(columns, strips, strict=True):
        for extra in filled(column.cells[len(strip) :]):
            if extra.text not in ("0", USUAL_PADDING):
                raise extra.error("this weight has no symbol beside it")
    return [
        [cell.whole("a stop's weight") for cell in column.cells[: len(strip)]]
        for column, strip in zip(columns, strips, strict=True)
    ]


def _alike(columns: list[Column]) -> list[Column]:
    """Those that share a name with the first, as reels do and codes or notes do not."""
    names = set(texts(columns[0].cells)) if columns else set()
    alike = [column for column in columns if not names.isdisjoint(texts(column.cells))]
    return alike if len(alike) > 1 else []


def _fit(numbers: list[Column], reels: list[Column]) -> bool:
    """Whether they are a whole number for each stop of each reel."""

    def length(column: Column) -> int:
        return sum(text != USUAL_PADDING for text in texts(column.cells))

    in_file = sorted(reels, key=lambda reel: reel.cells[0].column)
    return len(numbers) == len(reels) and all(
        all(cell.text.isdigit() for cell in column.cells[: length(reel)])
        and {*texts(column.cells[length(reel) :])} <= {"0", USUAL_PADDING}
        for column, reel in zip(numbers, in_file, strict=True)
    )
