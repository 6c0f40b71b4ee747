"""Affine enclosures of several quantities on a block of rows."""

from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.routine import routine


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
def set_constant(forms: Forms, quantity: int, value: float) -> None:
    for row in range(forms.level.shape[1]):
        forms.level[quantity, row] = forms.low[quantity, row] = forms.high[quantity, row] = value
        forms.error[quantity, row] = 0.0
    for variable in range(forms.slopes.shape[1]):
        for row in range(forms.level.shape[1]):
            forms.slopes[quantity, variable, row] = 0.0


@routine
def add(forms: Forms, quantity: int, others: Forms, other: int) -> None:
    accumulate(forms.level[quantity], others.level[other])
    accumulate(forms.error[quantity], others.error[other])
    accumulate(forms.low[quantity], others.low[other])
    accumulate(forms.high[quantity], others.high[other])
    for variable in range(forms.slopes.shape[1]):
        accumulate(forms.slopes[quantity, variable], others.slopes[other, variable])


@routine
def mix_slopes(slopes: Floats, own: Floats, others: Floats, theirs: Floats) -> None:
    """Replace one quantity's slopes by own · slopes + theirs · others, row by row."""
    for variable in range(len(slopes)):
        for row in range(len(own)):
            slopes[variable, row] = (
                own[row] * slopes[variable, row] + theirs[row] * others[variable, row]
            )


@routine
def accumulate(total: Floats, values: Floats) -> None:
    for row in range(len(total)):
        total[row] += values[row]
