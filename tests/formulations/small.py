"""Small problems, and two independent ways to solve them."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from fuzzyglobal import Design
from fuzzyglobal.formulations.writing import write_model
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.inference import evaluate


def parabola(rows):
    x = np.linspace(-1, 1, rows)
    return x, x * x


def scattered(rows, inputs, seed=0):
    """Noisy rows whose units are far from the solvers'."""
    generator = np.random.default_rng(seed)
    X = generator.uniform(0, 1, (rows, inputs))
    y = np.sin(4 * X[:, 0]) * (1 + X[:, -1]) + 0.2 * generator.standard_normal(rows)
    return 10 + 5 * X, 3 * y - 7


def shifted_plane(noise):
    """Section 3.3 of the thesis: nine rules, five held consequents and one shift per input."""
    design = Design(
        sets=(3, 3),
        ends="free",
        rules=[(i, j, i + j) for i in range(3) for j in range(3)],
        center_bounds=[[(-2, 0), (-1, 1), (0, 2)]] * 2,
        min_spacing=0.5,
        max_spacing=0.5,
        consequent_bounds=[(level, level) for level in range(-2, 3)],
    )
    X = np.array(list(itertools.product(np.linspace(-1, 1, 5), repeat=2)))
    return design, X, X.sum(axis=1) + noise * np.random.default_rng(0).standard_normal(len(X))


def two_free_parameters(shape, tnorm, order):
    """Two inputs and four rules, with two parameters of the first input's sets free.

    Two rules share a free consequent. The other two share one that is held for order 1.
    """
    generator = np.random.default_rng(1)
    X = np.column_stack([np.linspace(0, 1, 8), generator.permutation(np.linspace(0, 1, 8))])
    y = np.clip(2 - 2.5 * X[:, 0], 0, 1) * (1 + 0.5 * order * X[:, 1]) + generator.normal(0, 0.1, 8)
    held = [(0, 0), (1, 1)]
    centers = [[(0, 0.4), (0.6, 1)], held]
    widths = plateau = None
    if shape != "partition":
        width = {"triangle": 1.6, "gaussian": 0.35, "bell": 0.5}.get(shape, 0.8)
        widths = [[(width, width)] * 2] * 2
        plateau = (0.2, 0.2) if shape == "trapezoid" else None
    if shape in ("triangle", "gaussian", "bell"):
        centers[0][0] = (0, 0)
        widths[0] = [(0.8 * width, 1.3 * width), (width, width)]
    rules = [(0, 0, 0), (0, 1, 0), (1, 0, 1), (1, 1, 1)]
    consequents = [(0, 2), (0, 0) if order else (-1, 1)]
    design = Design(
        2, shape, "free", order, tnorm, rules, centers, widths, consequents, plateau_bounds=plateau
    )
    return design, X, y


def dense_search(design, X, y, error, steps=13, zooms=3):
    """Return the least error on ever finer grids of the free sets, with the best consequents."""
    problem = Problem.of(design, X, y, error=error)
    first = problem.structure.antecedents
    free = np.flatnonzero((problem.lower < problem.upper)[:first])
    low, high = problem.lower[free], problem.upper[free]
    for _ in range(zooms):
        grid = itertools.product(*np.linspace(low, high, steps).T)
        best, at = min((_best_error(problem, free, values), values) for values in grid)
        step = (high - low) / (steps - 1)
        low, high = np.clip([at - step, at + step], problem.lower[free], problem.upper[free])
    return best * problem.scaling.error_unit


def _best_error(problem, free, values):
    structure, first = problem.structure, problem.structure.antecedents
    parameters = problem.lower.copy()
    parameters[free] = values
    _, totals, shares = evaluate(structure, parameters, problem.X, shares=True)
    if (problem.slacks(parameters) < -1e-12).any() or totals.min() < problem.min_firing:
        return np.inf
    blocks = [
        shares[:, structure.outputs == number].sum(axis=1, keepdims=True)
        * np.column_stack([np.ones(len(shares)), problem.X - anchor])[:, : structure.terms]
        for number, anchor in enumerate(structure.anchors)
    ]
    root = np.sqrt(problem.weights) * (totals if problem.equation else 1)
    matrix, low, high = (
        np.hstack(blocks) * root[:, None],
        problem.lower[first:],
        problem.upper[first:],
    )
    free = low < high
    target = problem.y * root - matrix[:, ~free] @ low[~free]
    fit = lsq_linear(matrix[:, free], target, (low[free], high[free]), method="bvls")
    return problem.offset + 2 * fit.cost


def scip_reading(path, seconds=60, presolve=True, gap=1e-5):
    """Return SCIP, once it has read and solved a file."""
    scip = pytest.importorskip("pyscipopt").Model()
    scip.hideOutput()
    scip.readProblem(str(path))
    scip.setParams({"limits/time": seconds, "limits/gap": gap})
    if not presolve:
        scip.setParam("presolving/maxrounds", 0)
    scip.optimize()
    return scip


def solved_by_scip(model, presolve=True):
    """Load SCIP's solution into the model and return its objective, or None if there is none."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.nl")
        write_model(model, path)
        scip = scip_reading(path, presolve=presolve)
    if scip.getStatus() == "infeasible":
        return None
    assert scip.getStatus() in ("optimal", "gaplimit")
    for variable in scip.getVars():
        if (own := model.find_component(variable.name)) is not None:
            own.set_value(scip.getVal(variable), skip_validation=True)
    return scip.getObjVal()
