"""The lifted table of a product partition, with room for its work.

Each knot that can move is replaced by both ends of its interval. The output's values on the grid
of those points are the unknowns. Outside the intervals they give the output exactly, wherever the
knots are, so the error of those rows is a fixed quadratic in them.
"""

import math
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.quadratic import Quadratic
from fuzzyglobal.problem.problem import Problem

MOST_VALUES = 1100


class Table(NamedTuple):
    """The quadratic's variables are the grid's values, then each free knot mapped to [-1, 1].

    Attributes:
        knots: (inputs + 1,) where each input's knots start. A knot's number is its parameter's.
        lower, upper: (knots,) the places of the two ends of a knot's interval along its input.
        variables: (knots,) a free knot's variable, or -1.
        sizes, strides: (inputs,) of the grid.
        seams: (seams, 2) a free knot, and the value at the lower end of its interval on one line
            of the grid that crosses it.
        limits, floors: The constraints on the knots.
        least, most: What the output cannot leave.
    """

    X: Floats
    y: Floats
    weights: Floats
    offset: float
    knots: Ints
    axes: Ints
    lower: Ints
    upper: Ints
    variables: Ints
    sizes: Ints
    strides: Ints
    values: int
    parameters: int
    seams: Ints
    limits: Floats
    floors: Floats
    least: float
    most: float

    @classmethod
    def of(cls, problem: Problem) -> Self:
        count, axes = problem.structure.antecedents, problem.structure.axes
        knots = np.cumsum([0, *problem.design.sets])
        free, sizes = _free_knots(problem), np.array(_sizes(problem))
        upper = np.concatenate([np.cumsum(1 + free[a:b]) - 1 for a, b in pairwise(knots)])
        grid = np.arange(sizes.prod()).reshape(sizes)
        seams = [
            (knot, value)
            for knot in np.flatnonzero(free)
            for value in grid.take(upper[knot] - 1, axes[knot]).ravel()
        ]
        matrix, floors, _ = problem.constraints
        on_knots = matrix[:, :count].any(axis=1)
        return cls(
            np.array(problem.X, order="C"),
            np.array(problem.y),
            np.array(problem.weights),
            problem.offset,
            knots,
            axes,
            upper - free,
            upper,
            np.where(free, grid.size + np.cumsum(free) - 1, -1),
            sizes,
            grid.size // np.cumprod(sizes),
            grid.size,
            len(problem.lower),
            np.array(seams, dtype=np.int64).reshape(-1, 2),
            np.ascontiguousarray(matrix[on_knots, :count]),
            floors[on_knots],
            float(problem.lower[count:].min()),
            float(problem.upper[count:].max()),
        )


def _free_knots(problem: Problem) -> Ints:
    return (problem.lower < problem.upper)[: problem.structure.antecedents].astype(np.int64)


def _sizes(problem: Problem) -> list[int]:
    return np.bincount(problem.structure.axes, 1 + _free_knots(problem)).astype(int).tolist()


def can_lift(problem: Problem) -> bool:
    """Whether the output is a lookup table with knots to move, and not too large a one."""
    is_table = problem.sums_to_one and problem.design.order == 0
    return (
        is_table and bool(_free_knots(problem).any()) and math.prod(_sizes(problem)) <= MOST_VALUES
    )


def ratio_count(problem: Problem) -> int:
    """How many ratios (see ``bridges``) a box needs. One input has one line, and so needs none."""
    can_meet = (
        problem.X.shape[1] > 1 and can_lift(problem) and min(problem.design.min_spacing) < 1e-5
    )
    return problem.structure.antecedents if can_meet else 0


class Stencil(NamedTuple):
    """A linear form with few terms."""

    places: Ints
    weights: Floats


class Room(NamedTuple):
    """Scratch for one box at a time.

    Attributes:
        points: (inputs, places) the grid.
        kinks: (knots, 4) the change of slope across an interval, from the four values about it.
        tied: (knots,) whether a knot's interval is clear of its neighbours', so that the lines on
            its two sides meet in it.
        bridged: (knots,) whether a knot is bridged to the next.
        outside: The quadratic of the rows outside all intervals.
        inside: The rows in the interval of a tied knot and of no other kind.
        cells, holders: (inputs,) of one row: its cell, and the knot whose interval holds it or -1.
        fit: The swept quadratic with the knots at the guess.
    """

    points: Floats
    kinks: Floats
    tied: Ints
    bridged: Ints
    outside: Floats
    inside: Ints
    cells: Ints
    holders: Ints
    fit: Floats
    first: Stencil
    second: Stencil
    quadratic: Quadratic

    @classmethod
    def of(cls, table: Table, monotone: tuple[int, ...]) -> Self:
        inputs, knots = len(table.sizes), len(table.axes)
        size = table.values + int((table.variables >= 0).sum())
        grid = np.arange(table.values).reshape(table.sizes)
        steps = [
            (np.delete(grid, -1, axis).ravel(), table.strides[axis], direction)
            for axis, direction in enumerate(monotone)
            if direction
        ]
        row = len(table.floors)
        quadratic = Quadratic.empty(size, row + sum(len(starts) for starts, _, _ in steps))
        for starts, stride, direction in steps:
            rows = np.arange(row, row + len(starts))
            quadratic.rows[rows, starts], quadratic.rows[rows, starts + stride] = (
                -direction,
                direction,
            )
            row += len(starts)
        longest = 4 * 2**inputs + 8
        return cls(
            np.zeros((inputs, table.sizes.max())),
            np.zeros((knots, 4)),
            np.zeros(knots, np.int64),
            np.zeros(knots, np.int64),
            np.zeros((size + 1, size + 1)),
            np.zeros(len(table.y), np.int64),
            np.zeros(inputs, np.int64),
            np.zeros(inputs, np.int64),
            np.zeros((size + 1, size + 1)),
            Stencil(np.zeros(longest, np.int64), np.zeros(longest)),
            Stencil(np.zeros(longest, np.int64), np.zeros(longest)),
            quadratic,
        )
