"""Another tool's text file: its lines and numbers, and refusals that name a line."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzzyglobal.errors import DesignError, FormatError
from fuzzyglobal.files import PathLike

MAX_BYTES = 16 * 2**20
_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE | re.ASCII)


class LineError(Exception):
    """What keeps a file from being read, as a clause, at a line or (line 0) as a whole."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f", line {line}: {reason}." if line else f": {reason}.")


@contextmanager
def numbered_lines(path: PathLike) -> Iterator[list[tuple[int, str]]]:
    """Yield the lines that are not blank, and put the path before any refusal."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise FormatError(f"{path} is larger than {MAX_BYTES >> 20} MB, the limit for a system.")
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
        yield [(count, line.strip()) for count, line in enumerate(lines, 1) if line.strip()]
    except UnicodeDecodeError:
        raise FormatError(f"{path} is not UTF-8 text; save it again in that encoding.") from None
    except LineError as error:
        raise FormatError(f"{path}{error}") from None
    except DesignError as error:
        raise FormatError(f"{path}: {error}") from None


def read_numbers(text: str, line: int) -> tuple[float, ...]:
    """Read numbers that spaces separate, with or without a comma before the space."""
    words = [word.removesuffix(",") for word in text.split()]
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise LineError(
                line,
                f"{word[:40]!r} is not a number; write a point for decimals and a space between "
                "numbers",
            )
    return tuple(map(float, words))


def read_number(text: str, line: int) -> float:
    numbers = read_numbers(text, line)
    if len(numbers) != 1:
        raise LineError(line, f"expected one number, not {text[:40]!r}")
    return numbers[0]


def read_span(text: str, line: int) -> tuple[float, ...]:
    span = read_numbers(text, line)
    if len(span) != 2 or not -math.inf < span[0] <= span[1] < math.inf:
        raise LineError(line, "a range needs two finite numbers, the low one first")
    return span


def check_default(text: str, line: int, span: tuple[float, ...]) -> None:
    """Refuse an output for rows that fire no rule, unless it is the one that we give."""
    value = read_number(text, line)
    if span and not (math.isnan(value) or value == sum(span) / 2):
        raise LineError(
            line,
            f"the default output {value:g} cannot be represented: where no rule fires, "
            "fuzzyglobal gives the middle of the range",
        )


def only_output(count: int, line: int) -> None:
    if count != 1:
        raise LineError(line, f"the system has {count} outputs, and fuzzyglobal's have exactly one")


def mamdani(line: int) -> LineError:
    return LineError(
        line,
        "this is a Mamdani system, and fuzzyglobal reads only Sugeno systems, whose consequents "
        "are constant or linear",
    )
