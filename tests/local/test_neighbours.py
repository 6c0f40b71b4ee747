import numpy as np
import pytest

from fuzzyglobal import Design
from fuzzyglobal.local import neighbours
from fuzzyglobal.local.neighbours import follow_neighbours
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.local.starts import draw_start, even_start
from fuzzyglobal.problem.membership import broken_limits
from fuzzyglobal.problem.problem import Problem
from tests.local.families import DESIGNS, on_grid, problem_of


def with_a_hole(**fields):
    """A plane on rows that do not reach the middle rule of a 5 x 5 table."""
    X, y = on_grid(9, lambda a, b: 3 + a + 2 * b)
    kept = np.abs(X).max(axis=1) >= 0.5
    problem = Problem.of(Design(sets=5, **fields), X[kept], y[kept])
    return problem, Refiner(problem).fit_consequents(even_start(problem))


@pytest.mark.parametrize("gram_work", [2e9, 0])
def test_an_unreached_rule_gets_the_mean_of_its_neighbours(gram_work, monkeypatch):
    monkeypatch.setattr(neighbours, "GRAM_WORK", gram_work)
    problem, fitted = with_a_hole()
    fitted.point[problem.structure.antecedents + 12] = 2.0
    assert abs(problem.system(fitted.point).predict([[0, 0]])[0] - 3) > 1
    smoothed = follow_neighbours(problem, fitted)
    assert problem.system(smoothed.point).predict([[0, 0]]) == pytest.approx(3)
    assert smoothed.objective < 1e-20


def test_an_unreached_rule_stays_within_its_bounds():
    problem, fitted = with_a_hole(consequent_bounds=[None] * 12 + [(4, 9)] + [None] * 12)
    fitted.point[problem.structure.antecedents + 12] = 2.0
    system = problem.system(follow_neighbours(problem, fitted).point)
    assert system.predict([[0, 0]]) == pytest.approx(4)


def test_unreached_local_models_continue_a_plane():
    problem, fitted = with_a_hole(order=1)
    system = problem.system(follow_neighbours(problem, fitted).point)
    assert system.consequents[:, 1:] == pytest.approx(np.tile([1, 2], (25, 1)), abs=1e-4)
    assert system.predict([[0.1, -0.2]]) == pytest.approx(2.7, abs=1e-4)


@pytest.mark.parametrize("name", DESIGNS)
def test_with_few_rows_the_error_and_the_family_are_kept(name):
    problem = problem_of(name, rows=7)
    fitted = Refiner(problem).fit_consequents(draw_start(problem, np.random.default_rng(0)))
    smoothed = follow_neighbours(problem, fitted)
    assert smoothed.objective <= fitted.objective * (1 + 1e-12) + 1e-24
    assert not broken_limits(problem, smoothed.point)
