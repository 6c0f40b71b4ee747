"""Members of a family drawn at random, and data that they fit."""

from dataclasses import replace
from itertools import product

import numpy as np

from fuzzyglobal.problem.problem import Problem


def grid(*counts):
    return np.array(list(product(*(np.linspace(0, 1, count) ** 1.3 for count in counts))))


def member(design, X, generator, error="output"):
    """Return a system of the design's family. Some centers sit on rows, bounds or each other."""
    problem = Problem.of(replace(design, consequent_bounds=None), X, X.sum(axis=1), error=error)
    sets = problem.structure.antecedents
    low, high = problem.lower[:sets], problem.upper[:sets]
    while True:
        point = generator.normal(size=len(problem.lower))
        point[:sets] = np.clip(low + (high - low) * generator.uniform(-0.1, 1.1, sets), low, high)
        for axis in range(X.shape[1] if design.shape == "partition" else 0):
            columns = problem.set_columns(axis)[:, 0]
            on_rows = columns[generator.random(len(columns)) < 0.3]
            point[on_rows] = generator.choice(problem.X[:, axis], len(on_rows))
            point[columns] = np.sort(np.clip(point[columns], low[columns], high[columns]))
        if (solution := problem.solution(point)) is not None:
            return problem.system(solution.point)
