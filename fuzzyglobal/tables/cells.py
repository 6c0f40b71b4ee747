"""What one cell holds: a number under a decimal mark, a missing value, or text."""

import math
import re

Cell = str | float  # a workbook stores numbers as such

POINT, COMMA = ".", ","
_SPACERS = " \u00a0\u202f\u2009'’"
_MISSING = re.compile(
    r"|[-–—.?]+|[-+]?(nan|inf|infinity)|n/?a|n\.[ad]\.|null|none|missing|#[\w/]+[!?]|#n/[av]", re.I
)
# 5 kg, $5, (5), <0.1 and 5%, but not the date 01.03.2026
_DECORATED = re.compile(r"(?!\d\d?\.\d\d?\.)[^\w#]{0,3}\d[\d.,]*(\s?[^\d\s]{1,6}\d?)?")


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}([{thousands}{_SPACERS}]\d{{3}})+|\d+"
    return re.compile(rf"[-+−]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][-+−]?\d+)?")


_NUMBER = {POINT: _pattern(POINT, COMMA), COMMA: _pattern(COMMA, POINT)}
_TO_PLAIN = {
    mark: str.maketrans(f"{mark}−", ".-", thousands + _SPACERS)
    for mark, thousands in ((POINT, COMMA), (COMMA, POINT))
}


def number(cell: Cell, mark: str) -> float:
    """Return the cell's value, or NaN if it is no number under this decimal mark."""
    if isinstance(cell, float):
        return cell
    return float(cell.translate(_TO_PLAIN[mark])) if _NUMBER[mark].fullmatch(cell) else math.nan


def marks_of(cell: Cell) -> list[str]:
    """List the decimal marks under which the cell is a number."""
    return [
        mark for mark in (POINT, COMMA) if isinstance(cell, float) or _NUMBER[mark].fullmatch(cell)
    ]


def is_number(cell: Cell) -> bool:
    return bool(marks_of(cell))


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_meant_as_number(cell: Cell) -> bool:
    """A column of ``5 kg`` must be refused, where a column of names may be left out."""
    return is_number(cell) or bool(_DECORATED.fullmatch(str(cell)))
