"""Text with a separator between the cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.cells import COMMA, is_number
from fuzzyglobal.tables.sheet import SAMPLE_ROWS, Row, Sheet, check_width

BLANKS = " "  # as a separator, any run of spaces and tabs
_SWAP_MARKS = str.maketrans(",.", ".,")


class DelimitedSheet(Sheet):
    def __init__(self, name: str, text: str, mark: str | None = None) -> None:
        super().__init__(name)
        self._lines = text.split("\n")
        if stated := re.fullmatch(r'"?sep=(.)"?[\s;,]*', self._lines[0], re.IGNORECASE):
            self.separator, self._lines[0] = stated[1], ""
        else:
            sample = list(islice(filter(str.strip, self._lines), SAMPLE_ROWS))
            check_width(name, max((line.count(s) for line in sample for s in ",;\t"), default=0))
            self.separator = _separator(sample, mark)
        self._filler = f" \t{self.separator}"

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        lines = (f"{line}\n" for line in islice(self._lines, first_line - 1, None))
        reader, line = _reader(lines, self.separator, strict=True), first_line
        try:
            for written in reader:
                cells = [cell.strip() for cell in written]
                if any(cells):
                    yield Row(line, cells)
                line = first_line + reader.line_num
        except csv.Error as error:
            raise DataError(
                f"{self.where(line)} has a stray quote or a huge cell ({error})."
            ) from None

    def last_row(self) -> Row:
        line = next(
            n for n in range(len(self._lines), 0, -1) if self._is_filled(self._lines[n - 1])
        )
        return Row(line, _cut(self._lines[line - 1], self.separator))

    def _is_filled(self, line: str) -> bool:
        return bool(line.strip(self._filler))

    def plain_numbers(
        self, first_line: int, width: int, places: Sequence[int], mark: str
    ) -> Floats | None:
        """NumPy's parser is ten times quicker than a loop over cells, and accepts less."""
        lines = [
            line for line in islice(self._lines, first_line - 1, None) if self._is_filled(line)
        ]
        if mark == COMMA:
            if self.separator == COMMA:
                return None
            lines = "\n".join(lines).translate(_SWAP_MARKS).split("\n")
        kinds = [(str(place), "f8" if place in places else "U1") for place in range(width)]
        separator = None if self.separator == BLANKS else self.separator
        try:
            records = np.loadtxt(lines, kinds, None, separator, quotechar='"', ndmin=1)
            numbers = np.column_stack([records[str(place)] for place in places])
        except (ValueError, TypeError):
            return None
        return numbers if len(numbers) == len(lines) and np.isfinite(numbers).all() else None


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    if separator == BLANKS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _cut(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[: csv.field_size_limit()]], separator))]


def _separator(sample: list[str], mark: str | None) -> str:
    """Return the first separator that cuts a number out of most lines that hold a digit.

    The comma comes late, since it may be a decimal mark between the others.
    """
    sample = [line for line in sample if re.search(r"\d", line)]
    sample = sample[len(sample) // 2 :][-40:]  # titles come first
    cuts = {
        separator: [_cut(line, separator) for line in sample]
        for separator in ("\t", ";", "|", COMMA, BLANKS)
    }
    if mark == COMMA and not any('"' in line for line in sample):
        del cuts[COMMA]
    only_numbers = all(
        len(cells) > 1 and all(is_number(cell) and cell[-1] != COMMA for cell in cells)
        for cells in cuts[BLANKS]
    )
    for separator, rows in cuts.items():
        if 2 * sum(len(cells) > 1 and any(map(is_number, cells)) for cells in rows) > len(rows):
            return BLANKS if separator == COMMA and only_numbers else separator
    uncut = (s for s, rows in cuts.items() if s != BLANKS and any(len(cells) > 1 for cells in rows))
    return next(uncut, COMMA if COMMA in cuts else ";")
