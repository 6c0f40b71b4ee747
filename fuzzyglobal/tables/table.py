"""A table: named columns whose numbers are read on demand."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.cells import COMMA, POINT, is_number, marks_of, number
from fuzzyglobal.tables.layout import Kind, Layout
from fuzzyglobal.tables.sheet import SAMPLE_ROWS, Row, Sheet

MARK_NAMES = {POINT: "point", COMMA: "comma"}
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


class Table:
    """Only the columns that are asked for need to hold numbers."""

    def __init__(self, sheet: Sheet, layout: Layout, mark: str | None = None) -> None:
        self.name, self.names, self.kinds = sheet.name, layout.names, layout.kinds
        self.has_header = layout.has_header
        self._sheet, self._first_line, self._stated_mark = sheet, layout.first_line, mark
        self._numeric = [place for place, kind in enumerate(self.kinds) if kind is Kind.NUMBERS]

    @property
    def filled_places(self) -> list[int]:
        """The columns that have a name or values."""
        kinds = enumerate(self.kinds)
        return [place for place, kind in kinds if self.names[place] or kind is not Kind.EMPTY]

    def rows(self, first_line: int = 0) -> Iterator[Row]:
        """Yield the rows of data. A row of another length may have its cells under wrong names."""
        least, most = max(self._numeric, default=0) + 1, len(self.names)
        for row in self._sheet.rows(first_line or self._first_line):
            if len(row.cells) < least or any(cell != "" for cell in row.cells[most:]):
                raise DataError(
                    f"{self._sheet.where(row.line)} has {len(row.cells)} cell(s), starting with "
                    f"{_shown(row.cells[0])}, but the table has {most} column(s)."
                )
            yield row

    def find(self, name: str) -> list[int]:
        """List the columns of this name. Letter case counts only where it tells columns apart."""
        exact = [place for place, each in enumerate(self.names) if each == name]
        return exact or [p for p, each in enumerate(self.names) if _loose(each) == _loose(name)]

    def describe(self, place: int) -> str:
        return f"column {self.names[place]!r}" if self.names[place] else f"column {place + 1}"

    def numbers(self, places: Sequence[int]) -> Floats:
        """Return the columns at these places, or name the first cell that is no finite number."""
        mark = self.mark
        self._check_for_totals()
        width = max(len(next(self.rows()).cells), max(places) + 1)
        blocks, rest = self._sheet.plain_numbers(self._first_line, width, places, mark)
        values = (self._value(row, place, mark) for row in self.rows(rest) for place in places)
        return np.concatenate([*blocks, np.fromiter(values, float).reshape(-1, len(places))])

    def plain_lines(self, separator: str) -> list[str] | None:
        """Return the rows as text, if they are plain numbers with this separator between them."""
        if separator != self._sheet.separator:
            return None
        return self._sheet.plain_lines(self._first_line, len(self.filled_places))

    @cached_property
    def mark(self) -> str:
        """The decimal mark: that of the first number which only one of the two can explain."""
        if self._stated_mark is not None:
            return self._stated_mark
        doubt = None
        for count, row in enumerate(self.rows()):
            if count == SAMPLE_ROWS and doubt is None and not self._sheet.may_have_decimal_commas:
                break
            for place in self._numeric:
                cell = row.cells[place]
                if isinstance(cell, float) or cell.isdecimal():
                    continue
                if len(marks := marks_of(cell)) == 1:
                    return marks[0]
                if marks and (COMMA in cell or (POINT in cell and self._sheet.separator == ";")):
                    doubt = doubt or self._holds(row, place)
        if doubt:
            raise DataError(
                f"{doubt}, which may have decimals or thousands; pass --decimal point or "
                "--decimal comma."
            )
        return POINT

    def _value(self, row: Row, place: int, mark: str) -> float:
        cell = row.at(place)
        value = number(cell, mark)
        if math.isfinite(value):
            return value
        if cell == "":
            raise DataError(
                f"{self._sheet.where(row.line)} has no value in {self.describe(place)}; fill it "
                "in, remove the row, or choose other columns."
            )
        fault = "which is not a finite number"
        if is_number(cell) and math.isnan(value):
            fault = f"but the decimal mark is a {MARK_NAMES[mark]}"
        elif row.line == self._first_line and not self.has_header:
            fault += f"; if that row is the header, pass --header {row.line}"
        raise DataError(f"{self._holds(row, place)}, {fault}.")

    def _holds(self, row: Row, place: int) -> str:
        where = self._sheet.where(row.line)
        return f"{where} has {_shown(row.at(place))} in {self.describe(place)}"

    def _check_for_totals(self) -> None:
        """A row of totals would pass for data where its word stands in a column of labels."""
        last = self._sheet.last_row()
        for place, kind in enumerate(self.kinds):
            word = last.at(place)
            is_total = kind is not Kind.NUMBERS and str(word).casefold().rstrip(":") in _TOTALS
            sample = islice(self.rows(), SAMPLE_ROWS)
            if is_total and not any(r.at(place) == word for r in sample if r.line < last.line):
                raise DataError(f"{self._holds(last, place)}, so it is no data; remove that row.")


def _loose(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().removeprefix("'").split())


def _shown(cell: object) -> str:
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
