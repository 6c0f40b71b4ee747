"""Where a sheet's names and data are, and what kind each column is."""

from collections import Counter
from enum import Enum, auto
from itertools import islice, pairwise
from typing import NamedTuple

from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.cells import Cell, is_meant_as_number, is_missing, is_number
from fuzzyglobal.tables.sheet import SAMPLE_ROWS, Row, Sheet, check_width, note


class Kind(Enum):
    NUMBERS = auto()
    LABELS = auto()
    EMPTY = auto()


class Layout(NamedTuple):
    names: tuple[str, ...]  # empty text where a column has none
    kinds: tuple[Kind, ...]
    first_line: int  # of the data

    @property
    def has_header(self) -> bool:
        return any(self.names)


def find_layout(sheet: Sheet, header_line: int | None = None) -> Layout:
    """Find the header, unless its line is given. Line 0 stands for no header."""
    sample = list(islice(sheet.rows(header_line or 1), SAMPLE_ROWS))
    if not sample:
        raise DataError(
            f"{sheet.name} is empty{f' from row {header_line}' if header_line else ''}."
        )
    check_width(sheet.name, max(len(row.cells) for row in sample))
    if header_line and sample[0].line != header_line:
        raise DataError(f"{sheet.where(header_line)} is empty, so it cannot be the header.")
    start = _start_of_data(sample)
    header = _header(sample[:start], sample[start:])
    if header_line is not None:
        header, start = (sample[0], max(start, 1)) if header_line else (None, start)
    body = sample[start:]
    if not body:
        raise DataError(f"{sheet.name} has no rows of numbers.")
    _tell(sheet, [row.line for row in sample[:start] if row is not header], header)
    names = _names(header, sheet) if header else ("",) * _usual_width(body)
    if header and len(names) < _usual_width(body):
        names += ("",) * all(not row.at(len(names)) for row in body)  # rows end in a separator
    kinds = tuple(_kind([row.at(place) for row in body]) for place in range(len(names)))
    return Layout(names, kinds, body[0].line)


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _kind(cells: list[Cell]) -> Kind:
    if all(cell == "" for cell in cells):
        return Kind.EMPTY
    present = [cell for cell in cells if not is_missing(cell)]
    many_numbers = 4 * sum(map(is_meant_as_number, present)) >= len(present)
    return Kind.NUMBERS if many_numbers else Kind.LABELS


def _start_of_data(sample: list[Row]) -> int:
    """The data start below the last row of text that precedes a row with all its numbers.

    So a faulty first row is kept, to be refused later, and does not pass for a title.
    """
    with_numbers = [row for row in sample if any(map(is_number, row.cells))]
    if not with_numbers:
        return 1
    late = with_numbers[len(with_numbers) // 2 :][-40:]
    places = [
        place
        for place in range(_usual_width(late))
        if 2 * sum(is_number(row.at(place)) for row in late) >= len(late)
    ]
    start = 0
    for count, row in enumerate(sample[: sample.index(late[0])]):
        cells = [row.at(place) for place in places]
        if all(map(is_number, cells)):
            break
        is_faulty = all(is_missing(cell) or is_meant_as_number(cell) for cell in cells)
        is_dashes = all(cell and not str(cell).strip("-") for cell in cells)
        is_data = is_faulty and not is_dashes and (any(cells) or _header(sample[:start], late))
        if not is_data and not any(map(is_number, cells)):
            start = count + 1
    return start


def _header(above: list[Row], body: list[Row]) -> Row | None:
    """Pick the row of names: the one with most distinct texts in the block next to the data.

    Among equals it is the upper one, since units go below names. A lone text is a title.
    """
    if not above or not body:
        return None
    gaps = [count for count, (a, b) in enumerate(pairwise(above), 1) if b.line > a.line + 1]
    block = above[max(gaps, default=0) :]
    header = max(block, key=_distinct)
    names_an_index = header.cells[0] == "" and header.cells[-1] != ""
    return header if _filled(header) >= min(_filled(body[0]), 2) or names_an_index else None


def _filled(row: Row) -> int:
    return sum(cell != "" for cell in row.cells)


def _distinct(row: Row) -> int:
    return len(set(row.cells) - {""})


def _names(header: Row, sheet: Sheet) -> tuple[str, ...]:
    names = [_name(cell) for cell in header.cells]
    if names[0] == "#" and sheet.separator == " ":  # as numpy.savetxt writes it
        return tuple(names[1:])
    return (names[0].removeprefix("# "), *names[1:])


def _name(cell: Cell) -> str:
    text = f"{cell:.15g}" if isinstance(cell, float) else cell
    return " ".join("".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text).split())


def _tell(sheet: Sheet, skipped: list[int], header: Row | None) -> None:
    if skipped:
        lines = f"row {skipped[0]}" if len(skipped) == 1 else f"{len(skipped)} rows"
        names = f"row {header.line} gives the names" if header else "there is no header"
        note(f"Skipped {lines} above the data of {sheet.name}; {names} (--header changes this).")
    elif header is None:
        note(f"{sheet.name} has no header, so its first row is data (--header changes this).")
