from itertools import combinations, product

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.boxes.coarse import patches
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.boxes.coarse.bound import coarse_bound
from fuzzyglobal.problem.problem import Problem
from tests.coarse.members import grid, member

INPUTS = {
    "scattered": lambda g, n: g.uniform(size=(150, n)),
    "grid": lambda g, n: grid(*g.integers(4, 10, n)),
    "levels": lambda g, n: g.integers(0, 7, (150, n)) * 0.1 + 1e6,
    "collinear": lambda g, n: g.uniform(size=(100, 1)) * np.arange(1, n + 1),
    "clustered": lambda g, n: g.integers(0, 4, (150, n)) + 1e-6 * g.uniform(size=(150, n)),
}


def bound(design, X, y, seconds, weights=None):
    problem = Problem.of(design, X, y, weights)
    return coarse_bound(problem, seconds) * problem.scaling.error_unit


def draw_design(generator, inputs):
    shape = generator.choice(["partition"] * 5 + ["triangle", "gaussian", "trapezoid"])
    options = {
        "ends": generator.choice(["fixed", "free"]),
        "min_spacing": generator.choice([0, 0.1]),
    }
    return fg.Design(
        sets=tuple(generator.integers(generator.permutation([2] + [1] * (inputs - 1)), 7 - inputs)),
        shape=shape,
        order=int(generator.random() < 0.3),
        consequent_bounds=None,
        **(options if shape == "partition" else {}),
    )


@pytest.mark.parametrize("inputs", [1, 2, 3])
@pytest.mark.parametrize("kind", INPUTS)
def test_no_member_is_below_the_bound(kind, inputs):
    """The member made the data, so it is nearly the best, and a wrong bound has no slack."""
    generator = np.random.default_rng([inputs, *kind.encode()])
    for noise in (0, 0, 0, 0, 1e-3, 1e-3, 0.1):
        X, design = INPUTS[kind](generator, inputs), draw_design(generator, inputs)
        errors = noise * generator.normal(size=len(X))
        y = member(design, X, generator).predict(X) + errors
        weights = generator.integers(1, generator.choice([2, 4]), len(X))
        error = np.average(errors**2, weights=weights)
        seconds = generator.choice([0.002, 0.03])
        assert bound(design, X, y, seconds, weights) <= error + 1e-18 * (1 + y.var()), design


@pytest.mark.parametrize("sets", [(3, 3), (4, 3), (3, 2, 3)])
def test_the_patch_bound_is_the_least_over_all_cuts(sets):
    generator, inputs = np.random.default_rng(0), len(sets)
    X, y = generator.integers(0, 6, (300, inputs)).astype(float), generator.normal(size=300)
    problem = Problem.of(fg.Design(sets=sets, min_spacing=0), X, y)
    powers, root = np.array(list(product((0, 1), repeat=inputs))), np.sqrt(problem.weights)
    basis, target = (problem.X[:, None] ** powers).prod(axis=2) * root[:, None], problem.y * root
    totals = []
    for cuts in product(*(combinations(np.arange(0.5, 5), count - 2) for count in sets)):
        strips = [np.searchsorted(*each) for each in zip(cuts, problem.unscaled_X.T, strict=True)]
        patch = np.ravel_multi_index(strips, sets)
        fits = ((basis[patch == at], target[patch == at]) for at in np.unique(patch))
        totals.append(sum(((A @ np.linalg.lstsq(A, b)[0] - b) ** 2).sum() for A, b in fits))
    found = max(patches.patch_bounds(problem, Allowance(10, np.inf)))
    assert found == pytest.approx(min(totals), rel=1e-10)


def test_knots_apart_bound_no_more_than_shared_knots(monkeypatch):
    generator = np.random.default_rng(0)
    X, y = generator.integers(0, 15, (400, 2)), generator.normal(size=400)
    problem, allowance = Problem.of(fg.Design(sets=(4, 4)), X, y), Allowance(10, np.inf)
    (shared,) = patches.patch_bounds(problem, allowance)
    monkeypatch.setattr(patches, "SUM_SECONDS", 100.0)
    (apart,) = patches.patch_bounds(problem, allowance)
    assert 0.8 * shared < apart < shared


def test_the_thesis_exponential_is_bounded_within_a_fifth_at_once():
    X = np.array(list(product(np.linspace(-1, 1, 5), repeat=2)))
    y = 1 / (2.2419 * np.sqrt(3 * np.exp(3 * X[:, 0]) + 2 * np.exp(-4 * X[:, 1]))) - 0.0343
    best_known = 8.722413638e-4
    total = 25 * bound(fg.Design(sets=3, shape="triangle"), X, y, 0)
    assert 0.82 * best_known < total < best_known


def test_one_input_gets_the_chain_optimum():
    x = np.linspace(-1, 1, 21)
    design = fg.Design(sets=5, ends="free", monotone=1)
    assert 21 * bound(design, x, x**2, 1) == pytest.approx(0.0079333333333, rel=1e-7)


def test_repeated_rows_bound_any_shape():
    X, y = np.repeat(np.arange(5.0), 2), np.tile([0.0, 2.0], 5)
    assert bound(fg.Design(sets=3, shape="bell"), X, y, 0) == pytest.approx(1)


def test_a_target_or_a_deadline_ends_the_work():
    generator = np.random.default_rng(0)
    X, y = generator.uniform(size=(3000, 2)), generator.normal(size=3000)
    problem = Problem.of(fg.Design(sets=6), X, y)
    assert coarse_bound(problem, 1e4, target=0) == 0
    assert coarse_bound(problem, 1e4, seconds_left=0) == 0
    assert coarse_bound(problem, 0.2) == coarse_bound(problem, 0.2) > 0.3


@pytest.mark.parametrize(
    ("name", "sets", "best_known", "share"),
    [
        ("gas_furnace", 3, 39.16350482, 0.9),
        ("ethanol", (3, 4), 3.239345163, 0.4),
        ("auto_mpg_2in", 5, 2541.54, 0.6),
        ("bosch_engine1_bsfc", 3, 37.44, 0.2),
    ],
)
def test_measured_data_get_a_useful_bound(shared, name, sets, best_known, share):
    table = np.loadtxt(shared / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    found = len(table) * bound(fg.Design(sets=sets), table[:, :-1], table[:, -1], 0.5)
    assert share * best_known < found < best_known
