"""Small problems that between them use every part of a design."""

import numpy as np

from fuzzyglobal import Design
from fuzzyglobal.problem.problem import Problem

SHAPES = ("partition", "triangle", "skewed", "trapezoid", "gaussian", "bell")
SHARED_CONSEQUENTS = [(i, j, i + j) for i in range(3) for j in range(3)]
PRIVATE_SETS = [(k, k, k) for k in range(4)]
NO_CORNER = [(*divmod(cell, 3), cell) for cell in range(8)]

DESIGNS = {
    **{shape: Design(sets=(3, 4), shape=shape) for shape in SHAPES},
    **{f"{shape} min": Design(sets=3, shape=shape, tnorm="min") for shape in SHAPES[::2]},
    "linear partition": Design(sets=3, order=1, consequent_bounds=None),
    "linear bell": Design(sets=2, shape="bell", order=1, exponent=1.5),
    "free ends": Design(sets=(4, 2), ends="free", min_spacing=0, max_spacing=0.5),
    "one set": Design(sets=(4, 1), shape="gaussian"),
    "monotone": Design(sets=4, monotone=(1, -1)),
    "tight consequents": Design(sets=3, consequent_bounds=(0.0, 0.6)),
    "shared consequents": Design(sets=3, shape="triangle", rules=SHARED_CONSEQUENTS),
    "no corner": Design(sets=3, rules=NO_CORNER),
    "private sets": Design(
        sets=4,
        shape="triangle",
        rules=PRIVATE_SETS,
        ordered=False,
        center_bounds=(0, 1),
        width_bounds=(0.2, 1.5),
    ),
    "high floor": Design(sets=3, shape="skewed", min_firing=0.9, min_overlap=0),
    "held spacing": Design(sets=3, ends="free", min_spacing=0.4, max_spacing=0.4),
}


def scattered_rows(rows=60, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.random((rows, 2))
    y = np.sin(4 * X[:, 0]) * X[:, 1] + X[:, 0] + 0.05 * generator.standard_normal(rows)
    return X, y, generator.uniform(0.5, 2, rows)


def problem_of(name, error="output", rows=60):
    return Problem.of(DESIGNS[name], *scattered_rows(rows), error=error)


def on_grid(levels, function):
    X = np.stack(np.meshgrid(*[np.linspace(-1, 1, levels)] * 2), axis=-1).reshape(-1, 2)
    return X, function(*X.T)
