"""Remove the freedom of linear consequents on a partition, which would hide the bound.

Between the outer centers Σ μₖ (x - cₖ) = 0. So adding t to the slopes along an input of one line of
rules, and t (anchor - cₖ) to their levels, changes no output. Each system thus has a twin whose
middle rule on every line has slope 0 along it, in a wider box of consequents.
"""

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.problem.problem import Problem


def twin_bounds(problem: Problem) -> tuple[Floats, Floats] | None:
    """Return the bounds on the twins' consequents, or None if the design has no such freedom."""
    structure, sets = problem.structure, problem.design.sets
    own_consequents = len(structure.anchors) == len(problem.rules)
    if not (problem.sums_to_one and problem.design.order and own_consequents):
        return None
    low, high = (
        side[structure.antecedents :].reshape(-1, structure.terms).copy()
        for side in (problem.lower, problem.upper)
    )
    grid = np.empty(sets, dtype=np.int64)
    grid[tuple(problem.rules[:, :-1].T)] = problem.rules[:, -1]
    shifted = False
    for axis, count in enumerate(sets):
        centers = problem.set_columns(axis)[:, 0]
        if count < 2 or problem.upper[centers[0]] > 0 or problem.lower[centers[-1]] < 1:
            continue
        lines, slope, shifted = np.moveaxis(grid, axis, -1), 1 + axis, True
        middle = lines[..., [count // 2]]
        least, most, anchors = (
            low[middle, slope],
            high[middle, slope],
            structure.anchors[lines, axis],
        )
        away = np.maximum(anchors - problem.lower[centers], problem.upper[centers] - anchors)
        moved = np.maximum(-least, most) * (away + 1e-15)
        low[lines, 0] -= moved
        high[lines, 0] += moved
        low[lines, slope] -= most
        high[lines, slope] -= least
        low[middle, slope] = high[middle, slope] = 0.0
    return (low.ravel(), high.ravel()) if shifted else None
