"""From the values of a model's variables back to a system's scaled parameters."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from fuzzyglobal.arrays import Floats
from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.unimodal import degrees_of
from fuzzyglobal.local.starts import even_start
from fuzzyglobal.problem.problem import Problem

_STEP = 1e-7  # the width that a step is given, to pass through a point on it
_NEAR = 1e-5  # how far a solver's tolerance may leave a center from where it belongs
_FIT_EVALUATIONS = 50


@dataclass(frozen=True)
class Decoder:
    problem: Problem
    parameters: list[Quantity]
    tables: list[dict[float, list[Quantity]]]  # each input's degrees, where they are needed
    is_exact: bool  # whether the model holds the sets' parameters, or only their degrees

    def __call__(self, values: Floats) -> Floats:
        problem = self.problem
        parameters = np.array([each.at(values) for each in self.parameters], dtype=float)
        for axis, table in enumerate(self.tables):
            xs, columns = np.array(sorted(table)), problem.set_columns(axis)
            degrees = np.array([[each.at(values) for each in table[x]] for x in xs.tolist()])
            if self.is_exact:
                parameters[columns[:, 0]] = _open_steps(parameters[columns[:, 0]], xs, degrees)
            else:
                parameters[columns] = fit_sets(problem, axis, xs, degrees)
        return np.clip(parameters, problem.lower, problem.upper)


def _open_steps(centers: Floats, xs: Floats, degrees: Floats) -> Floats:
    """Where centers meet on a point, a model may split it between them. Part them to match."""
    centers = np.maximum.accumulate(centers)
    ramps = np.clip(1 - np.cumsum(degrees, axis=1), 0, 1)
    for k in np.flatnonzero(np.diff(centers) < 100 * _NEAR):
        width = max(centers[k + 1] - centers[k], _STEP)
        places = centers[k] + ramps[:, k] * width
        point = np.abs(xs - places).argmin()
        x, ramp = xs[point], ramps[point, k]
        if abs(x - places[point]) > _NEAR:
            continue
        if ramp < _NEAR:
            centers[k:] = np.maximum(centers[k:], x)
            centers[k + 1 :] = np.maximum(centers[k + 1 :], x + _STEP)
        elif ramp > 1 - _NEAR:
            centers[: k + 2] = np.minimum(centers[: k + 2], x)
        else:
            centers[k : k + 2] = x - ramp * width, x + (1 - ramp) * width
            centers[:k] = np.minimum(centers[:k], centers[k])
            centers[k + 2 :] = np.maximum(centers[k + 2 :], centers[k + 1])
    return centers


def fit_sets(problem: Problem, axis: int, xs: Floats, degrees: Floats) -> Floats:
    """Return the sets of an input, within their bounds, whose degrees are nearest these."""
    columns = problem.set_columns(axis)
    lower, upper = problem.lower[columns], problem.upper[columns]
    sets, free = (lower + upper) / 2, lower < upper
    if (start := even_start(problem)) is not None:
        sets = np.clip(start[columns], lower, upper)

    def placed(numbers: Floats) -> Floats:
        sets[free] = numbers
        if problem.design.shape == "partition":
            sets.sort(axis=0)
        return sets

    def misses(numbers: Floats) -> Floats:
        return (degrees_of(problem.design.shape, placed(numbers), xs) - degrees).ravel()

    if not free.any():
        return sets
    bounds = (lower[free], upper[free])
    return placed(least_squares(misses, sets[free], bounds=bounds, max_nfev=_FIT_EVALUATIONS).x)
