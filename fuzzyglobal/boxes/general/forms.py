"""Affine enclosures of several quantities on a block of rows, and arithmetic on such rows."""

from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.routine import routine

TINY = 1e-150  # keeps a divisor above 0


class Forms(NamedTuple):
    """Each quantity is within ``error`` of ``level + slopes · v``, and in ``low`` to ``high``.

    v holds the free parameters of the sets, each mapped from its range in the box to [-1, 1].
    Rows are on the last axis, so that loops vectorise.
    """

    level: Floats
    slopes: Floats  # (quantities, variables, rows)
    error: Floats
    low: Floats
    high: Floats

    @classmethod
    def empty(cls, quantities: int, variables: int, rows: int) -> Self:
        level, error, low, high = (np.zeros((quantities, rows)) for _ in range(4))
        return cls(level, np.zeros((quantities, variables, rows)), error, low, high)


@routine
def dot(first: Floats, second: Floats) -> float:
    """The length is a multiple of four, and four sums run side by side."""
    a = b = c = d = 0.0
    for quarter in range(len(first) // 4):
        at = 4 * quarter
        a += first[at] * second[at]
        b += first[at + 1] * second[at + 1]
        c += first[at + 2] * second[at + 2]
        d += first[at + 3] * second[at + 3]
    return (a + b) + (c + d)


@routine
def fill(values: Floats, value: float) -> None:
    for row in range(len(values)):
        values[row] = value


@routine
def multiply(first: Floats, second: Floats, product: Floats) -> None:
    for row in range(len(product)):
        product[row] = first[row] * second[row]


@routine
def add_product(total: Floats, first: Floats, second: Floats) -> None:
    for row in range(len(total)):
        total[row] += first[row] * second[row]


@routine
def add_product_size(total: Floats, first: Floats, second: Floats) -> None:
    for row in range(len(total)):
        total[row] += abs(first[row] * second[row])


@routine
def add_multiple(total: Floats, values: Floats, times: float) -> None:
    for row in range(len(total)):
        total[row] += times * values[row]


@routine
def add_size(total: Floats, values: Floats, times: float) -> None:
    for row in range(len(total)):
        total[row] += times * abs(values[row])


@routine
def set_zero(forms: Forms, quantity: int) -> None:
    for values in (forms.level, forms.error, forms.low, forms.high):
        fill(values[quantity], 0.0)
    for variable in range(forms.slopes.shape[1]):
        fill(forms.slopes[quantity, variable], 0.0)


@routine
def add(forms: Forms, quantity: int, others: Forms, other: int) -> None:
    add_multiple(forms.level[quantity], others.level[other], 1.0)
    add_multiple(forms.error[quantity], others.error[other], 1.0)
    add_multiple(forms.low[quantity], others.low[other], 1.0)
    add_multiple(forms.high[quantity], others.high[other], 1.0)
    for variable in range(forms.slopes.shape[1]):
        add_multiple(forms.slopes[quantity, variable], others.slopes[other, variable], 1.0)


@routine
def mix_slopes(slopes: Floats, own: Floats, others: Floats, theirs: Floats) -> None:
    """Replace one quantity's slopes by own · slopes + theirs · others, row by row."""
    for variable in range(len(slopes)):
        for row in range(len(own)):
            slopes[variable, row] = (
                own[row] * slopes[variable, row] + theirs[row] * others[variable, row]
            )
