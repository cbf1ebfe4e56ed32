"""The values in xls and ods workbooks, read by libraries that load only for such a file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pyprobe.errors import InputError, LimitError
from pyprobe.tables.addresses import Area
from pyprobe.tables.grid import Entry
from pyprobe.tables.limits import MAX_ITEMS
from pyprobe.tables.packed_xml import Package
from pyprobe.tables.workbook_cells import Sheet, date_entry, error_entry, number_entry, uncalculated

ODS_CONTENT = "content.xml"


def xls_sheets(data: bytes, file: str) -> dict[str, Sheet]:
    """Read by xlrd, since calamine shows an error value as an empty cell."""
    import xlrd

    with _library_errors(file):
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )

    def contents(sheet: xlrd.sheet.Sheet) -> Iterator[Entry | Area]:
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    yield number_entry(row, column, str(cell.value))
                elif cell.ctype == xlrd.XL_CELL_DATE:
                    yield date_entry(row, column)
                elif cell.ctype == xlrd.XL_CELL_ERROR:
                    yield error_entry(row, column, xlrd.error_text_from_code[int(cell.value)])
                elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                    yield Entry(row, column, "TRUE" if cell.value else "FALSE")
                elif cell.value:
                    yield Entry(row, column, str(cell.value))
                elif cell.ctype == xlrd.XL_CELL_TEXT and not book.user_name:
                    # xlwt names no author, and stores empty text for every formula.
                    yield uncalculated(row, column)
        for top, bottom, left, right in sheet.merged_cells:
            yield Area(range(top, bottom), range(left, right))

    return {s.name: Sheet(bool(s.visibility), partial(contents, s)) for s in book.sheets()}


def ods_sheets(package: Package, data: bytes, file: str) -> dict[str, Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    unseen = _unseen_by_calamine(package, file)
    with _library_errors(file):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def contents(name: str) -> Iterator[Entry | Area]:
        with _library_errors(file):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                if isinstance(value, bool):
                    yield Entry(row, column, str(value).upper())
                elif isinstance(value, int | float):
                    yield number_entry(row, column, str(value))
                elif not isinstance(value, str):
                    yield date_entry(row, column)
                elif value:
                    yield Entry(row, column, value)
        yield from unseen[name]

    return {
        sheet.name: Sheet(sheet.visible != SheetVisibleEnum.Visible, partial(contents, sheet.name))
        for sheet in book.sheets_metadata
    }


def _unseen_by_calamine(package: Package, file: str) -> dict[str, list[Entry | Area]]:
    """Each sheet's errors, formulas with no value and merged cells.

    It also refuses sheets that calamine, which lays each out as a full rectangle, could not hold.
    """
    sheets: dict[str, list[Entry | Area]] = {}
    found: list[Entry | Area] = []
    row = column = height = width = earlier_cells = 0
    rows = range(1)
    text = None
    for tag, parent, attributes, inner in package.elements(ODS_CONTENT, ("table-row",)):
        keys = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        if tag == "<table-row":
            rows = range(row, row + int(keys.get("number-rows-repeated", 1)))
            row, column = rows.stop, 0
        elif tag == "p" and parent == "table-cell":
            text = inner
        elif tag in ("table-cell", "covered-table-cell"):
            columns = range(column, column + int(keys.get("number-columns-repeated", 1)))
            column = columns.stop
            if "value-type" in keys or "formula" in keys:
                height, width = row, max(width, column)
                if earlier_cells + height * width > MAX_ITEMS:
                    raise LimitError(f"{file}: its sheets span more than {MAX_ITEMS:,} cells")
                for top in rows:
                    for left in columns:
                        found += _unseen_in_cell(top, left, keys, text)
            text = None
        elif tag == "table" and parent == "spreadsheet":
            sheets[keys["name"]], found = found, []
            earlier_cells += height * width
            row = height = width = 0
    return sheets


def _unseen_in_cell(
    row: int, column: int, keys: dict[str, str], text: str | None
) -> Iterator[Entry | Area]:
    if keys.get("value-type") == "error" or "error-value" in keys:
        yield error_entry(row, column, text or "#N/A")
    elif "value-type" not in keys and text is None:
        yield uncalculated(row, column)
    down, across = (int(keys.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
    if down * across > 1:
        yield Area(range(row, row + down), range(column, column + across))


@contextmanager
def _library_errors(file: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Neither library keeps to one family of errors on a damaged file.
        raise InputError(
            f"{file}: the workbook is damaged or has a password: {str(error)[:200]}"
        ) from None
