"""A grid of cells, before anything is known about its header or its columns."""

import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.cells import Cell

MAX_BYTES = 512 * 2**20
MAX_COLUMNS = 4096
SAMPLE_ROWS = 500  # the separator, the header and the kinds of column are judged on these


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet counts
    cells: Sequence[Cell]  # without surrounding spaces

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else ""


class Sheet:
    """Rows that are held as cells."""

    separator = ""
    may_have_decimal_commas = True

    def __init__(self, name: str, rows: Sequence[Row] = ()) -> None:
        self.name, self._rows = name, rows

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        """Yield the rows that are not empty."""
        return (row for row in self._rows if row.line >= first_line)

    def last_row(self) -> Row:
        return self._rows[-1]

    def plain_numbers(
        self, first_line: int, width: int, places: Sequence[int], mark: str
    ) -> tuple[list[Floats], int]:
        """Read some columns quickly for as long as rows have ``width`` cells and plain numbers.

        Return the blocks that were read, and the line from which a slower reader must go on.
        """
        return [], first_line

    def plain_lines(self, first_line: int, width: int) -> list[str] | None:
        """Return the rows as they are written, if each is just ``width`` plain numbers."""
        return None

    def where(self, line: int) -> str:
        return f"Row {line} of {self.name}"


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{name} holds more than the limit of {MAX_BYTES >> 20} MB; pass fewer rows or columns."
        )


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(
            f"{name} has {width} columns, past the limit of {MAX_COLUMNS}; each variable must be "
            "a column and each case a row."
        )


def as_cell(value: object) -> Cell:
    """Keep a stored number as one. Dates and truth values are text."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return "" if value is None else str(value).strip()


class TableNote(UserWarning):
    """Part of a file was left out, or read in one of two possible ways."""


def note(message: str) -> None:
    warnings.warn(message, TableNote, stacklevel=2)
