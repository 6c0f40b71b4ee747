"""Turn what callers pass as data into checked arrays with names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError


def default_names(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{place + 1}" for place in range(count))


def names_of(table: Any) -> tuple[str, ...] | None:
    """Return the column names of a data frame or a series, if they are text."""
    names = tuple(getattr(table, "columns", [getattr(table, "name", None)]))
    return names if all(isinstance(name, str) for name in names) else None


def as_columns(table: Any, label: str) -> Floats:
    """Return ``table`` as finite rows and columns. A flat sequence is one column."""
    try:
        cells = np.asarray(table)
    except ValueError:
        raise DataError(f"The rows of {label} differ in length.") from None
    if cells.ndim > 2 or cells.dtype.kind in "cMm":
        raise DataError(f"{label} must be a column or a table of real numbers.")
    cells = cells if cells.ndim == 2 else cells.reshape(-1, 1)
    try:
        numbers = cells.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        numbers = np.vectorize(_number_or_nan, otypes=[float])(cells)
    if np.ma.is_masked(table):
        numbers = np.where(table.mask.reshape(cells.shape), np.nan, numbers)
        cells = numbers
    if not np.isfinite(numbers).all():
        row, column = np.argwhere(~np.isfinite(numbers))[0]
        names = names_of(table)
        where = f"column {names[column]!r}" if names else f"column {column} of {label}"
        raise DataError(
            f"Row {row} (counting from 0) of {where} holds {str(cells[row, column])!r}, "
            "which is not a finite number."
        )
    return numbers


def _number_or_nan(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def columns_named(table: Any, names: Sequence[str]) -> Floats:
    """Return the columns ``names`` of ``table``: by name where both have names, else in order."""
    given = names_of(table) if hasattr(table, "columns") else None
    if given is not None:
        missing = [name for name in names if given.count(name) != 1]
        if not missing:
            table = table[list(names)]
        elif tuple(names) != default_names(len(names)):
            raise DataError(f"X needs one column named {missing[0]!r}; it has {list(given)}.")
    X = as_columns(table, "X")
    if X.shape[1] != len(names):
        raise DataError(
            f"X must have a column for each input ({', '.join(names)}), but has {X.shape[1]}."
        )
    return X
