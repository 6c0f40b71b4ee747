"""On a full grid of rows, the sets of each input can be searched alone.

There the fit is U Θ Vᵀ, where U holds one input's normalised degrees at its levels and V the
others'. With V ideal, what is left is to span the leading singular vectors of the table of targets
with U: a problem with one input's parameters and a few rows for each of its levels.
"""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.descent import marquardt
from fuzzyglobal.local.landscape import Landscape, Rows
from fuzzyglobal.local.quadratic import Limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.structure import build_structure

FAINT = 1e-10  # a singular value below this share of the largest is rounding
DESCENTS = 6  # in one search of an input


class AxisSearch:
    """Finds good sets for one input of a separable problem."""

    def __init__(self, problem: Problem, axis: int) -> None:
        self.landscape = axis_landscape(problem, axis)
        self.columns = problem.set_columns(axis).ravel()

    def improve(self, point: Floats, vary: Callable[[Floats], Floats], deadline: float) -> None:
        """Give ``point`` the best sets of a few descents, each from a variation of the best."""
        landscape, size = self.landscape, len(self.columns)
        landscape.deadline, least = deadline, math.inf
        for _ in range(DESCENTS):
            start = np.zeros(len(landscape.limits.lower))
            start[:size] = vary(point)[self.columns]
            near = landscape.project(start)
            if near is not None and landscape.min_firing:
                near = landscape.lift(near)
            for error, reached in () if near is None else marquardt(landscape, near, least):
                if error < least:
                    least, point[self.columns] = error, reached[:size]
            if least <= landscape.exact:
                return


def is_separable(problem: Problem) -> bool:
    """Whether the rows form a full grid, and the family's output factors over its inputs."""
    structure = problem.structure
    return (
        problem.X.shape[1] > 1
        and problem.complete
        and len(structure.anchors) == len(structure.rules)
        and not (structure.minimum or problem.design.order or problem.equation)
        and math.prod(len(np.unique(column)) for column in problem.X.T) == len(problem.y)
    )


def axis_landscape(problem: Problem, axis: int) -> Landscape:
    """Return the problem of one input. Its vector starts with that input's sets.

    A second input, whose sets are held, picks the singular vector that a row belongs to.
    """
    levels, sets = [np.unique(column) for column in problem.X.T], problem.design.sets[axis]
    table = np.moveaxis(problem.y.reshape([len(each) for each in levels]), axis, 0)
    vectors, values, _ = np.linalg.svd(table.reshape(len(table), -1), full_matrices=False)
    rank = int(np.clip((values > FAINT * values[0]).sum(), 1, len(problem.rules) // sets))
    y = (vectors * values)[:, :rank].ravel()
    X = np.array(list(product(levels[axis], range(rank))))
    rules = np.array([(*divmod(rule, rank), rule) for rule in range(sets * rank)])
    shapes = [[problem.design.shape] * sets, ["partition"] * rank]
    structure = build_structure(shapes, rules, np.zeros((len(rules), 2)), 0, "product")
    rows = Rows(X, y, np.full(len(y), len(problem.y) ** -0.5), 0.0)
    floor = problem.min_firing ** (1 / len(levels)) if problem.shape.reach else 0.0
    return Landscape(structure, rows, _axis_limits(problem, axis, rank), False, floor)


def _axis_limits(problem: Problem, axis: int, rank: int) -> Limits:
    own, far = problem.set_columns(axis).ravel(), np.full(problem.design.sets[axis] * rank, np.inf)
    lower = np.concatenate([problem.lower[own], range(rank), -far])
    upper = np.concatenate([problem.upper[own], range(rank), far])
    matrix, floors, _ = problem.constraints
    kept = matrix[:, own].any(axis=1)
    own_rows = np.zeros((kept.sum(), len(lower)))
    own_rows[:, : len(own)] = matrix[np.ix_(kept, own)]
    return Limits(lower, upper, own_rows, floors[kept])
