"""Choose a table's inputs, target and weights."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.tables.columns import default_names
from fuzzyglobal.tables.layout import Kind
from fuzzyglobal.tables.sheet import SAMPLE_ROWS, note
from fuzzyglobal.tables.table import Table


@dataclass(frozen=True, eq=False)
class Columns:
    """Numbers with names: as much of a data frame as the library needs, without loading pandas."""

    columns: tuple[str, ...]
    values: Floats

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, names: Sequence[str]) -> "Columns":
        return Columns(tuple(names), self.values[:, [self.columns.index(name) for name in names]])


class Dataset(NamedTuple):
    X: Columns
    y: Columns
    weights: Floats | None


def choose(
    table: Table,
    inputs: Any = None,
    target: Any = None,
    weights: Any = None,
    expected: Sequence[str] = (),
) -> Dataset:
    """Take columns by name or by number. By default the last numeric one is fitted to the others.

    ``expected`` names a given system's inputs, which are taken if the table has them all.
    """
    weighting = [] if weights is None else [_place(table, weights)]
    if inputs is None and expected and all(map(table.find, expected)):
        inputs = list(expected)
    given = [] if inputs is None else _places(table, inputs)
    fitted = [] if target is None else [_place(table, target)]
    if not given or not fitted:
        rest = _usable(table, given + fitted + weighting, tell=not given)
        fitted = fitted or rest[-1:]
        given = given or [place for place in rest if place not in fitted]
    if not given or not fitted:
        raise DataError(
            f"{table.name} needs a column of numbers for the target and one for each input, but "
            f"has {_listed(table)}."
        )
    places = given + fitted + weighting
    _check_distinct(table, places)
    numbers, count = table.numbers(places), len(given)
    names = [table.names[place] for place in given]
    X = Columns(tuple(map(_or, names, default_names(count))), numbers[:, :count])
    y = Columns((table.names[fitted[0]] or "y",), numbers[:, count : count + 1])
    return Dataset(X, y, _weights(table, numbers[:, -1], places[-1]) if weighting else None)


def input_places(table: Table, names: Sequence[str], inputs: Any = None) -> list[int]:
    """Find a trained model's inputs: by name, or in order where one side has no names."""
    if inputs is not None:
        places = _places(table, inputs)
    elif all(map(table.find, names)):
        places = [_place(table, name) for name in names]
    elif table.has_header and tuple(names) != default_names(len(names)):
        missing = next(name for name in names if not table.find(name))
        raise DataError(
            f"{table.name} has no column {missing!r}, only {_listed(table)}; rename it, or list "
            "the columns in the model's order with --inputs."
        )
    else:
        places = _usable(table, [], tell=False)
    if len(places) != len(names):
        may_be_split = not table.has_header and (len(names), len(places)) == (1, 2)
        raise DataError(
            f"The model has {len(names)} input(s) ({', '.join(names)}), but {table.name} gives "
            f"{len(places)} column(s); list one for each with --inputs"
            f"{', or pass --decimal comma if it is one column' * may_be_split}."
        )
    return places


def _or(name: str, default: str) -> str:
    return name or default


def _listed(table: Table) -> str:
    if not table.has_header:
        return f"{len(table.names)} column(s) without names"
    names = [repr(name) for name in table.names if name]
    return ", ".join(names[:12] + ["…"] * (len(names) > 12))


def _places(table: Table, inputs: Any) -> list[int]:
    """Text lists columns as a CSV header does, unless all of it is one column's name."""
    if isinstance(inputs, str) and not table.find(inputs):
        inputs = next(csv.reader([" ".join(inputs.splitlines())], skipinitialspace=True))
    return [_place(table, each) for each in (inputs if isinstance(inputs, list) else [inputs])]


def _place(table: Table, column: Any) -> int:
    found = table.find(str(column)) if column != "" else []
    if len(found) > 1:
        raise DataError(
            f"{table.name} has {len(found)} columns named {column!r}; give the number of one."
        )
    if found:
        return found[0]
    if str(column).strip() in map(str, range(1, len(table.names) + 1)):
        return int(column) - 1
    raise DataError(f"{table.name} has no column {column!r}, only {_listed(table)}.")


def _usable(table: Table, taken: list[int], tell: bool) -> list[int]:
    """List the other columns but labels. One with a name and no values stays, to be refused."""
    usable: list[int] = []
    labels: list[int] = []
    for place in table.filled_places:
        if place not in taken:
            is_label = table.kinds[place] is Kind.LABELS or _is_index(table, place)
            (labels if is_label else usable).append(place)
    if labels and (tell or labels[-1] > max(usable, default=0)):
        note(f"Left out as labels: {', '.join(map(table.describe, labels))} of {table.name}.")
    return usable


def _is_index(table: Table, place: int) -> bool:
    """pandas and R write their row numbers as a first column with no name."""
    if place > 0 or table.names[0] or not table.has_header or len(table.names) < 3:
        return False
    cells = (str(row.at(0)).removesuffix(".0") for row in islice(table.rows(), SAMPLE_ROWS))
    return all(map(str.isdecimal, cells))


def _check_distinct(table: Table, places: list[int]) -> None:
    for count, place in enumerate(places):
        if place in places[:count]:
            raise DataError(
                f"The inputs, target and weights must differ, but {table.describe(place)} is "
                "named twice."
            )


def _weights(table: Table, weights: Floats, place: int) -> Floats:
    if (weights < 0).any():
        row = next(islice(table.rows(), int(np.argmax(weights < 0)), None))
        raise DataError(
            f"Row {row.line} of {table.name} has a negative weight in {table.describe(place)}."
        )
    if not weights.any():
        raise DataError(f"Every weight in {table.describe(place)} of {table.name} is zero.")
    return weights
