"""Open a table from a file, from standard input, or from columns written out."""

import io
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fuzzyglobal.errors import DataError, OptionError
from fuzzyglobal.files import PathLike
from fuzzyglobal.search.options import check_choice, check_count
from fuzzyglobal.tables.cells import POINT
from fuzzyglobal.tables.delimited import DelimitedSheet
from fuzzyglobal.tables.layout import Kind, Layout, find_layout
from fuzzyglobal.tables.sheet import MAX_BYTES, Row, Sheet, as_cell, check_size
from fuzzyglobal.tables.table import MARK_NAMES, Table

WORKBOOKS = (".xlsx", ".xlsm")
_MARKS = {name: mark for mark, name in MARK_NAMES.items()}
_NOT_TABLES = (".xls", ".xlsb", ".ods", ".mat", ".npy", ".parquet", ".gz", ".zip", ".json", ".fis")


def read_table(
    path: PathLike, sheet: str | None = None, decimal: str | None = None, header: int | None = None
) -> Table:
    """Read UTF-8 text with any usual separator, or a workbook. The path "-" is standard input."""
    path = Path(path)
    if decimal is not None:
        check_choice("decimal", decimal, _MARKS)
    if header is not None:
        check_count("header", header, least=0, most=MAX_BYTES)
    mark = _MARKS[decimal] if decimal else None
    if path.suffix.lower() in _NOT_TABLES:
        raise DataError(f"{path} is not a table that can be read; save the data as .csv or .xlsx.")
    if path.suffix.lower() in WORKBOOKS:
        from fuzzyglobal.tables.workbook import read_sheet

        cells = read_sheet(path, sheet)
    elif sheet is not None:
        raise OptionError(f"sheet applies to an .xlsx workbook, which {path} is not.")
    else:
        name = "standard input" if str(path) == "-" else str(path)
        cells = DelimitedSheet(name, _text(path, name), mark)
    return Table(cells, find_layout(cells, header), mark)


def inline_table(columns: Mapping[str, Any], source: str) -> Table:
    """Make a table from lists of numbers, given by name."""
    name = f"the data in {source}"
    first = next(iter(columns), None)
    if first is None:
        raise DataError(f"There are no columns in {name}.")
    for key, values in columns.items():
        if not isinstance(values, list) or not values:
            raise DataError(f"Column {key!r} of {name} must be a list of numbers.")
        if len(values) != len(columns[first]):
            raise DataError(
                f"Column {key!r} of {name} has {len(values)} values, but {first!r} has "
                f"{len(columns[first])}."
            )
    cells = (list(map(as_cell, row)) for row in zip(*columns.values(), strict=True))
    sheet = Sheet(name, [Row(line, row) for line, row in enumerate(cells, 1)])
    return Table(sheet, Layout(tuple(columns), (Kind.NUMBERS,) * len(columns), 1), POINT)


def _text(path: Path, name: str) -> str:
    if str(path) == "-":
        content = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        check_size(name, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size
    check_size(name, len(content))
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError(
            f"Row {line} of {name} is not UTF-8 text; save the file as 'CSV UTF-8' or .xlsx."
        ) from None
