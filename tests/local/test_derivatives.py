import numpy as np
import pytest

from fuzzyglobal import Design
from fuzzyglobal.local.landscape import Landscape
from fuzzyglobal.local.starts import draw_start
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.derivatives import jacobian
from fuzzyglobal.systems.inference import evaluate
from tests.local.families import DESIGNS, SHAPES, problem_of, scattered_rows

STEP = 1e-7


def differences(function, point, columns):
    steps = STEP * np.eye(len(point))[columns]
    return np.array([function(point + h) - function(point - h) for h in steps]).T / (2 * STEP)


def off_the_kinks(problem):
    """A member of the family, shaken so that no center or edge lies on a row."""
    generator = np.random.default_rng(1)
    point = draw_start(problem, generator)
    return point + 1e-3 * generator.standard_normal(len(point)) * (problem.lower < problem.upper)


@pytest.mark.parametrize("error", ["output", "equation"])
@pytest.mark.parametrize("name", DESIGNS)
def test_the_model_matches_finite_differences(name, error):
    problem = problem_of(name, error, rows=150)
    point, problem.min_firing = off_the_kinks(problem), 0.0
    landscape = Landscape.of(problem)

    def residuals(parameters):
        outputs, totals, _ = evaluate(problem.structure, parameters, problem.X)
        return np.sqrt(problem.weights) * (outputs - problem.y) * totals**problem.equation

    slopes = differences(residuals, point, landscape.free.columns)
    model = landscape.model(point, landscape.free)
    assert model.error == pytest.approx(problem.objective(point), rel=1e-12)
    assert model.gradient == pytest.approx(slopes.T @ residuals(point), rel=1e-5, abs=1e-6)
    assert model.curvature == pytest.approx(slopes.T @ slopes, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("name", ["triangle", "skewed min", "gaussian", "no corner"])
def test_the_firing_floor_is_linearised(name):
    problem = problem_of(name, "equation", rows=8)
    point, landscape = off_the_kinks(problem), Landscape.of(problem)
    columns, limits = landscape.sets.columns, landscape.firing_limits(point)
    rows, floors = limits.matrix[-8:], limits.floors[-8:]
    slopes = differences(landscape.totals, point, columns)
    assert rows[:, columns] * problem.min_firing == pytest.approx(slopes, abs=1e-6)
    assert rows @ point - floors == pytest.approx(landscape.totals(point) / problem.min_firing - 1)


def test_at_a_kink_the_derivative_is_that_of_the_piece_on_the_right():
    problem = Problem.of(Design(sets=3, ends="free"), [0, 0.5, 1], [0, 1, 0])
    parameters = np.array([0.0, 0.5, 1.0, 1.0, 2.0, 6.0])
    _, on_kink = jacobian(problem.structure, parameters, [[0.5]])
    _, beside = jacobian(problem.structure, parameters, [[0.5 + 1e-12]])
    assert on_kink[0] == pytest.approx([0, -8, 0, 0, 1, 0])
    assert on_kink == pytest.approx(beside, abs=1e-9)


def test_gaussians_that_underflow_keep_their_derivatives():
    structure = Problem.of(Design(sets=2, shape="gaussian"), [0, 1], [0, 1]).structure
    parameters, X = np.array([0.0, 0.01, 1.0, 0.01, -1.0, 1.0]), np.array([[0.50003]])
    assert evaluate(structure, parameters, X).totals[0] == 0
    expected = differences(lambda p: evaluate(structure, p, X).outputs, parameters, range(6))
    assert jacobian(structure, parameters, X)[1] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "fields",
    [
        *({"shape": shape} for shape in SHAPES),
        {"order": 1, "ends": "free"},
        {"shape": "trapezoid", "tnorm": "min"},
        {"rules": [(i, j, 16 - i - j) for i in range(9) for j in range(9)]},
    ],
)
def test_many_rules_and_rows_are_summed_in_pieces_to_the_same_model(fields):
    problem = Problem.of(Design(sets=9, **fields), *scattered_rows(3000))
    point, landscape = draw_start(problem, np.random.default_rng(0)), Landscape.of(problem)
    outputs, slopes = jacobian(problem.structure, point, problem.X)
    for part in (landscape.free, landscape.consequents):
        weighted = problem.weights * slopes[:, part.columns].T
        model = landscape.model(point, part)
        assert model.error == pytest.approx(problem.objective(point), rel=1e-12)
        assert np.allclose(model.curvature, weighted @ slopes[:, part.columns])
        assert np.allclose(landscape.slope(point, part)[1], weighted @ (outputs - problem.y))


def test_a_patch_that_no_rule_reaches_has_no_error():
    design = Design(sets=9, shape="triangle", center_bounds=(-9, 9), min_overlap=0)
    problem = Problem.of(design, *scattered_rows(3000))
    point = draw_start(problem, np.random.default_rng(0))
    point[problem.set_columns(0)[:, 0]] += 5
    assert Landscape.of(problem).error(point) == np.inf
