"""Skip systems that have an equal on the edge of the family.

The shares of two Gaussians depend on the difference of their logarithms, a quadratic of three
coefficients, while the sets have four parameters. Raising both 1 / σ² alike, the centers can follow
continuously so that the quadratic stays the same. That path ends at a bound or a constraint.
"""

import numpy as np

from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.problem.problem import Problem

TOUCHING = 1e-9


def keep_edges(problem: Problem, batch: Batch) -> None:
    """Empty the boxes that touch no limit of a pair of Gaussians; flatten those that touch one."""
    separable = problem.complete and not (problem.structure.minimum or problem.equation)
    if problem.design.shape != "gaussian" or not separable:
        return
    for axis in np.flatnonzero(np.array(problem.design.sets) == 2):
        columns = problem.set_columns(int(axis)).ravel()
        own = slice(columns[0], columns[-1] + 1)
        low, high, lower, upper = (
            batch.low[:, own],
            batch.high[:, own],
            problem.lower[own],
            problem.upper[own],
        )
        used = problem.constraints.matrix[:, own].any(axis=1)
        rows, floors = problem.constraints.matrix[used, own], problem.constraints.floors[used]
        least = low @ rows.clip(min=0).T + high @ rows.clip(max=0).T - floors
        at_low, at_high = low <= lower, high >= upper
        sides = np.where((least < TOUCHING).any(axis=1), np.inf, at_low.sum(1) + at_high.sum(1))
        batch.bounds[sides == 0] = np.inf
        np.copyto(high, low, where=at_low & (sides == 1)[:, None])
        np.copyto(low, high, where=at_high & (sides == 1)[:, None])
