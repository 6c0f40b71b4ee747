"""For each condition of a bound, a system whose error is below what the bound would claim."""

from dataclasses import replace

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.boxes.coarse import grids, patches, slices
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.boxes.coarse.bound import coarse_bound
from fuzzyglobal.problem.problem import Problem
from tests.coarse.members import grid, member

PLAIN = fg.Design(sets=(3, 3), consequent_bounds=None)
SOME_TIME = Allowance(0.1, np.inf)
SCATTERED_RULES = [(0, 0, 0), (0, 2, 1), (2, 0, 2), (2, 2, 3), (1, 1, 4), (0, 1, 5), (1, 0, 6)]
SCATTERED_RULES += [(1, 2, 7)]
BOUNDS = {
    "rank": lambda p: sum(axis.rank_bound for axis in grids.split_by_axis(p, SOME_TIME)),
    "columns": lambda p: slices.grid_bound(p, grids.split_by_axis(p, SOME_TIME), SOME_TIME),
    "slices": lambda p: slices.slice_bound(p, SOME_TIME),
    "patches": lambda p: max(patches.patch_bounds(p, SOME_TIME)),
}
BREACHES = {
    "min": {"tnorm": "min"},
    "incomplete": {"rules": SCATTERED_RULES, "min_firing": 1e-9},
    "order 1": {"order": 1},
    "gaussian": {"shape": "gaussian"},
    "triangle": {"shape": "triangle"},
}


@pytest.mark.parametrize("breach", BREACHES)
@pytest.mark.parametrize("name", BOUNDS)
def test_an_exact_fit_outside_a_bounds_conditions(name, breach):
    design, X = replace(PLAIN, **BREACHES[breach]), grid(12, 11)
    if breach == "incomplete":
        design = replace(design, center_bounds=[[(0, 0), (0.41, 0.42), (1, 1)]] * 2)
    y = member(design, X, np.random.default_rng(3)).predict(X)
    assert coarse_bound(Problem.of(design, X, y), 0.1) < 1e-20
    needs_no_partition = name == "rank" and breach in ("gaussian", "triangle")
    assert (BOUNDS[name](Problem.of(PLAIN, X, y)) > 1e-8) != needs_no_partition


def test_the_rank_bound_needs_every_cell_of_the_grid():
    X = grid(6, 6)
    y = member(PLAIN, X, np.random.default_rng(0)).predict(X)
    assert coarse_bound(Problem.of(PLAIN, X[1:], y[1:]), 0.1) < 1e-20
    y[0] = y.mean()
    assert BOUNDS["rank"](Problem.of(PLAIN, X, y)) > 1e-8


def test_the_rank_bound_counts_only_the_least_weight():
    X = grid(6, 6)
    system = member(PLAIN, X, np.random.default_rng(0))
    y, weights = system.predict(X) + (np.arange(36) == 14), np.where(np.arange(36) == 14, 1e-4, 1)
    weighted, even = Problem.of(PLAIN, X, y, weights), Problem.of(PLAIN, X, y)
    error = 1e-4 / weights.sum()
    assert 0 < coarse_bound(weighted, 0) * weighted.scaling.error_unit <= error
    assert coarse_bound(even, 0) * even.scaling.error_unit > error


@pytest.mark.parametrize("repeats", [1, 2], ids=["rank", "scatter"])
def test_weak_firing_takes_the_equation_error_below_bounds_on_the_output(repeats):
    design = replace(PLAIN, shape="gaussian", width_bounds=(0.12, 0.13))
    generator, X = np.random.default_rng(0), np.repeat(grid(12, 12), repeats, axis=0)
    system = member(design, X, generator, "equation")
    totals = system.infer(X).totals
    y = system.predict(X) + generator.normal(size=len(X)) / totals
    equation, output = Problem.of(design, X, y, error="equation"), Problem.of(design, X, y)
    error = equation.data.errors(system)[1]
    assert coarse_bound(equation, 0.1) * equation.scaling.error_unit <= error
    claimed = output.offset if repeats > 1 else coarse_bound(output, 0)
    assert claimed * output.scaling.error_unit > error


@pytest.mark.parametrize("name", ["columns", "slices", "patches"])
def test_free_ends_add_corners(name):
    centers = [[(0.2, 0.3), (0.45, 0.55), (0.7, 0.8)]] * 2
    design, X = replace(PLAIN, ends="free", center_bounds=centers), grid(14, 14)
    y = member(design, X, np.random.default_rng(0)).predict(X)
    assert BOUNDS[name](Problem.of(design, X, y)) < 1e-20
    assert BOUNDS[name](Problem.of(PLAIN, X, y)) > 1e-8
