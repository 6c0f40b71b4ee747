"""Fuzzy systems written out from their definitions, sharing no code with the package."""

import numpy as np

from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem

SHAPES = ["partition", "triangle", "skewed", "trapezoid", "gaussian", "bell"]


def degrees(sets, x):
    if sets[0].shape == "partition":
        centers = [each.center for each in sets]
        return [np.interp(x, centers, row) for row in np.eye(len(sets))]
    formulas = {
        "triangle": lambda c, b: np.interp(x, [c - b / 2, c, c + b / 2], [0, 1, 0]),
        "skewed": lambda c, a, b: np.interp(x, [c - a, c, c + b], [0, 1, 0]),
        "trapezoid": lambda c, p, a, b: np.interp(
            x, [c - p / 2 - a, c - p / 2, c + p / 2, c + p / 2 + b], [0, 1, 1, 0]
        ),
        "gaussian": lambda c, s: np.exp(-((x - c) ** 2) / (2 * s**2)),
        "bell": lambda c, a, b: 1 / (1 + abs((x - c) / a) ** (2 * b)),
    }
    return [formulas[each.shape](*each.parameters) for each in sets]


def outputs_and_totals(system, X):
    table = [degrees(variable.sets, x) for variable, x in zip(system.inputs, X.T, strict=True)]
    join = np.min if system.tnorm == "min" else np.prod
    top, total = 0.0, 0.0
    for *sets, h in system.rules:
        strength = join([table[j][k] for j, k in enumerate(sets)], axis=0)
        level, slopes = system.consequents[h, 0], system.consequents[h, 1:]
        value = level + (X - system.anchors[h]) @ slopes if system.order else level
        top, total = top + strength * value, total + strength
    return top / total, total


def random_problem(generator, error="output", rows=40, **fields):
    X = generator.uniform([-3, 100], [5, 101], (rows, 2))
    y = np.sin(X[:, 0]) + X[:, 1] + 0.1 * generator.normal(size=rows)
    weights = generator.uniform(0.5, 2, rows)
    return Problem.of(Design((3, 4), **fields), X, y, weights, error), X, y, weights


def random_member(generator, problem):
    """Return scaled parameters that are in the family."""
    for _ in range(10_000):
        parameters = generator.uniform(problem.lower, problem.upper)
        if problem.design.shape == "partition":
            for axis in range(len(problem.design.sets)):
                columns = problem.set_columns(axis)[:, 0]
                parameters[columns] = np.sort(parameters[columns])
        if problem.solution(parameters):
            return parameters
    raise AssertionError("no member was drawn")
