"""The rows that a system is fitted to, checked and in the user's units."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DataError
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.tables.columns import as_columns, default_names, names_of

LARGEST, SMALLEST_RANGE = 1e120, 1e-120  # squares must neither overflow nor underflow


@dataclass(frozen=True, eq=False)
class Data:
    """Rows of positive weight, sorted so that their given order cannot matter."""

    X: Floats
    y: Floats
    weights: Floats  # they sum to one
    inputs: tuple[Variable, ...]  # names and ranges
    target: Variable

    @classmethod
    def of(cls, X: Any, y: Any, weights: Any = None) -> Self:
        inputs, target = as_columns(X, "X"), _one_column(y, "y")
        if len(inputs) != len(target):
            raise DataError(f"X has {len(inputs)} rows but y has {len(target)}.")
        if not inputs.size:
            raise DataError("X is empty: it needs rows and at least one column.")
        names = names_of(X) or default_names(inputs.shape[1])
        if len(set(names)) < len(names):
            raise DataError(f"The columns of X need distinct names, not {list(names)}.")
        shares = _shares(weights, len(target))
        order = np.lexsort((shares, target, *inputs.T[::-1]))
        order = order[shares[order] > 0]
        inputs, target, shares = np.ascontiguousarray(inputs[order]), target[order], shares[order]
        variables = tuple(map(_variable, names, inputs.T))
        for variable in variables:
            if variable.low == variable.high:
                raise DataError(
                    f"Input {variable.name!r} is constant ({variable.low:g} in every row), so no "
                    "sets can be placed on it; leave it out."
                )
        name = (names_of(y) or ("y",))[0]
        return cls(inputs, target, shares / shares.sum(), variables, _variable(name, target))

    @cached_property
    def mean(self) -> float:
        return self.target.low + float(self.weights @ (self.y - self.target.low))

    @cached_property
    def variance(self) -> float:
        return float(self.weights @ (self.y - self.mean) ** 2)

    @property
    def rounding_error(self) -> float:
        """A mean squared error so small that rounding alone explains it.

        It is 1e-14 of the variance, or more where an offset leaves a column few digits: a center
        or a consequent can only be stored to the last digit of its column.
        """
        coarsest = max(np.spacing(max(-v.low, v.high)) / (v.high - v.low) for v in self.inputs)
        share = float(np.clip((16 * coarsest) ** 2, 1e-14, 1e-11))
        last_digits = 4 * float(np.spacing(max(-self.target.low, self.target.high)))
        return max(share * self.variance, last_digits**2)

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of the sorted rows, each as its inputs, target and weight."""
        table = np.column_stack([self.X, self.y, self.weights]) + 0.0
        return hashlib.sha256(table.astype("<f8").tobytes()).hexdigest()

    def errors(self, system: FuzzySystem) -> tuple[float, float]:
        """Return a system's mean squared output error and equation error."""
        outputs, totals, _ = system.infer(self.X)
        if np.isnan(outputs).any():
            outputs = system.predict(self.X)
        squares = self.weights * (outputs - self.y) ** 2
        return float(squares.sum()), float(squares @ totals**2)


def _one_column(values: Any, label: str) -> Floats:
    table = as_columns(values, label)
    if table.shape[1] != 1:
        raise DataError(f"{label} must be one column, not {table.shape[1]}.")
    return table[:, 0]


def _shares(weights: Any, rows: int) -> Floats:
    if weights is None:
        return np.ones(rows)
    given = _one_column(weights, "weights")
    if len(given) != rows:
        raise DataError(f"There are {rows} rows but {len(given)} weights.")
    if (given < 0).any():
        raise DataError(f"The weight of row {np.argmax(given < 0)} (counting from 0) is negative.")
    if not given.any():
        raise DataError("All weights are zero, which leaves no rows.")
    return given / given.max()


def _variable(name: str, values: Floats) -> Variable:
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST or 0 < high - low < SMALLEST_RANGE:
        raise DataError(
            f"Column {name!r} must stay within ±{LARGEST:g} and span at least "
            f"{SMALLEST_RANGE:g}; change its units."
        )
    return Variable(name, low, high)
