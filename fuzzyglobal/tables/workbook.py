"""A sheet of an .xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from fuzzyglobal.errors import DataError, FuzzyGlobalError
from fuzzyglobal.tables.cells import is_number
from fuzzyglobal.tables.sheet import SAMPLE_ROWS, Row, Sheet, as_cell, check_size, check_width


def read_sheet(path: Path, name: str | None) -> Sheet:
    """Read the named sheet, or the only one with numbers. A formula gives its stored value."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of unused styles
        try:
            check_size(str(path), sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                rows = list(_rows(_pick(book.worksheets, path, name), path))
        except (FuzzyGlobalError, MemoryError):
            raise
        except Exception:  # openpyxl passes on whatever its zip and XML parsers raise
            raise DataError(f"{path} is damaged, encrypted or not an .xlsx workbook.") from None
    width = max((len(row.cells) for row in rows), default=0)
    padded = [Row(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]
    return Sheet(str(path), padded)


def _pick(sheets: list[Any], path: Path, name: str | None) -> Any:
    if name is not None:
        found = [sheet for sheet in sheets if sheet.title.casefold() == str(name).casefold()]
        if not found:
            raise DataError(f"{path} has no sheet {name!r}, only {_titles(sheets)}.")
        return found[0]
    found = [each for each in sheets if each.sheet_state == "visible" and _has_table(each, path)]
    if len(found) > 1:
        raise DataError(
            f"{path} has numbers on the sheets {_titles(found)}; name one with --sheet."
        )
    return (found or sheets)[0]


def _titles(sheets: list[Any]) -> str:
    return ", ".join(repr(sheet.title) for sheet in sheets)


def _has_table(sheet: Any, path: Path) -> bool:
    return (
        sum(any(map(is_number, row.cells)) for row in islice(_rows(sheet, path), SAMPLE_ROWS)) > 1
    )


def _rows(sheet: Any, path: Path) -> Iterator[Row]:
    sheet.reset_dimensions()  # a wrong stored size would cut rows off
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = list(map(as_cell, values))
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            check_width(str(path), len(cells))
            yield Row(line, cells)
