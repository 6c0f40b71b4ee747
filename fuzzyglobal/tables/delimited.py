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
BLOCK_LINES = 20_000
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
        self.may_have_decimal_commas = ('"' if self.separator == COMMA else COMMA) in text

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
        line = next(n for n in range(len(self._lines), 0, -1) if self._filled(n - 1, n))
        return Row(line, _cut(self._lines[line - 1], self.separator))

    def _filled(self, start: int, stop: int | None = None) -> list[str]:
        filler = f" \t{self.separator}"
        return [line for line in self._lines[start:stop] if line.strip(filler)]

    def plain_lines(self, first_line: int, width: int) -> list[str] | None:
        marks = ".,".replace(self.separator, "")
        number = rf"-?[0-9]++(?:[{marks}][0-9]++)?+(?:[eE][-+]?[0-9]++)?+"
        pattern = re.compile(rf"{number}(?:{re.escape(self.separator)}{number}){{{width - 1}}}")
        lines = self._filled(first_line - 1)
        return lines if all(map(pattern.fullmatch, lines)) else None

    def plain_numbers(
        self, first_line: int, width: int, places: Sequence[int], mark: str
    ) -> tuple[list[Floats], int]:
        kinds = [(str(place), "f8" if place in places else "U1") for place in range(width)]
        blocks: list[Floats] = []
        for start in range(first_line - 1, len(self._lines), BLOCK_LINES):
            if lines := self._filled(start, start + BLOCK_LINES):
                block = _plain_block(lines, self.separator, mark, kinds, places)
                if block is None:
                    return blocks, start + 1
                blocks.append(block)
        return blocks, len(self._lines) + 1


def _plain_block(
    lines: list[str], separator: str, mark: str, kinds: Any, places: Sequence[int]
) -> Floats | None:
    """NumPy's parser is ten times quicker than a loop over cells, and accepts less."""
    text = "\n".join(lines)
    if text.count('"') % 2 or mark == separator:
        return None
    if mark == COMMA:
        lines = text.translate(_SWAP_MARKS).split("\n")
    try:
        delimiter = None if separator == BLANKS else separator
        records = np.loadtxt(lines, kinds, None, delimiter, quotechar='"', ndmin=1)
    except (ValueError, TypeError):
        return None
    numbers = np.column_stack([records[str(place)] for place in places])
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
