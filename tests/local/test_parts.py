"""Each direction and step rule against its formula in the thesis."""

import numpy as np
import pytest

from fuzzyglobal import Design
from fuzzyglobal.local import directions
from fuzzyglobal.local.course import Course
from fuzzyglobal.local.landscape import Landscape
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.local.steps import QuadraticFit, QuadraticSearch, fitted_vertex
from fuzzyglobal.problem.problem import Problem

ONES, SCALED = np.ones(3), np.array([1.0, 1.0, 10.0])
W0, W1 = np.array([1.0, 2.0, 2.0]), np.array([0.0, 1.0, 1.0])
G0, G1 = np.array([1.0, 2.0, 2.0]), np.array([0.0, 0.0, 1.0])
P, Q = W1 - W0, G1 - G0


def second(direction, gradient=G1):
    assert direction(W0, G0) == pytest.approx(-direction.scaling * G0)
    return direction(W1, gradient)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        (directions.Direction(SCALED), [0, 0, -10]),
        (directions.Momentum(ONES, 0.5), [-0.5, -1, -2]),
        (directions.FletcherReeves(ONES), [-1 / 9, -2 / 9, -11 / 9]),
        (directions.FletcherReeves(SCALED), [-1 / 9, -2 / 9, -110 / 9]),
        (directions.AverageDirection(ONES), [-1 / 3, -2 / 3, -5 / 3]),
    ],
)
def test_deflections_on_a_worked_case(direction, expected):
    assert second(direction) == pytest.approx(expected)


def test_memoryless_bfgs_is_equation_5_36():
    pq = P @ Q
    matrix = np.eye(3) + np.outer(P, P) / pq * (1 + Q @ Q / pq)
    matrix -= (np.outer(Q, P) + np.outer(P, Q)) / pq
    assert second(directions.MemorylessBfgs(ONES)) == pytest.approx(-matrix @ G1)


@pytest.mark.parametrize("scaling", [ONES, SCALED])
def test_space_dilation_is_equation_5_38(scaling):
    matrix = np.diag(scaling) - 8 / 9 * np.outer(Q, Q) / (Q @ Q)
    assert second(directions.SpaceDilation(scaling)) == pytest.approx(-matrix @ G1)


@pytest.mark.parametrize(
    ("kind", "gradient"),
    [
        (directions.FletcherReeves, -G0),  # too little descent
        (directions.AverageDirection, -G0),
        (directions.MemorylessBfgs, 2 * G0),  # negative curvature
        (directions.SpaceDilation, G0),  # no change of gradient
    ],
)
def test_restarts(kind, gradient):
    assert second(kind(ONES), gradient) == pytest.approx(-gradient)


def test_a_restart_comes_after_an_epoch_for_each_parameter():
    direction = directions.FletcherReeves(ONES)
    assert [-direction(W0, G0)[0] for _ in range(7)] == pytest.approx([1, 2, 3, 1, 2, 3, 1])


@pytest.mark.parametrize(("reduced", "curvatures"), [(False, [0.5, 30, 2, 7]), (True, [3] * 4)])
def test_the_fitted_vertex_of_a_separable_quadratic_is_exact(reduced, curvatures):
    vertex = np.array([101.0, 98.0, 100.5, 103.0])
    points = 100 + np.random.default_rng(0).standard_normal((12, 4))
    errors = 5 + (points - vertex) ** 2 @ curvatures
    assert fitted_vertex(points, errors, reduced, 1e-4) == pytest.approx(vertex, abs=1e-9)


def test_a_concave_flat_or_unvisited_axis_has_no_vertex():
    points = np.random.default_rng(0).standard_normal((20, 4)) * [1, 1, 1, 0]
    vertex = fitted_vertex(points, (points - 1) ** 2 @ [1, -1, 1e-6, 1], False, 1e-4)
    assert vertex == pytest.approx([1, np.nan, np.nan, np.nan], nan_ok=True)


def separable_course(**settings):
    """Two held sets, each on one row: the objective is ((w₁ - 1)² + (w₂ - 3)²) / 4."""
    problem = Problem.of(Design(sets=2), [0, 1], [1, 3])
    starts = Starts(problem, Landscape.of(problem))
    course = Course(starts, Settings(units="data", **settings), seed=0)
    return course, course.position(starts.even)


@pytest.mark.parametrize("rule", [QuadraticFit, QuadraticSearch])
def test_one_step_reaches_the_minimum_of_a_round_quadratic(rule):
    course, here = separable_course(max_step=10)
    assert here.gradient == pytest.approx([0.5, -0.5])
    assert rule(course)(here, -0.7 * here.gradient).error < 1e-20


def test_fitted_steps_are_limited_and_averaged():
    course, here = separable_course(min_step=0.25, max_step=1.0, window=2)
    rule = QuadraticFit(course)
    moves = [rule(here, sign * here.gradient).point[-1] - here.point[-1] for sign in (-1, 1, 1)]
    assert moves == pytest.approx([0.5 * 1.0, -0.5 * 0.625, -0.5 * 0.25])
