import csv

import numpy as np
import pytest

from fuzzyglobal import Design
from fuzzyglobal.api.catalogue import models
from fuzzyglobal.local.grids import axis_landscape, is_separable
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.refine import Refiner, refine
from fuzzyglobal.local.starts import draw_start
from fuzzyglobal.problem.membership import broken_limits
from fuzzyglobal.problem.problem import Problem
from tests.local.families import DESIGNS, on_grid, problem_of, scattered_rows


def reaches(problem, goal, starts):
    search = Multistart(problem)
    return any(search.run(starts=10).objective <= goal for _ in range(starts // 10))


def sum_of_squares(problem):
    return problem.scaling.error_unit * len(problem.data.y)


@pytest.mark.parametrize("name", DESIGNS)
def test_the_best_point_is_in_the_family(name):
    problem = problem_of(name)
    best = Multistart(problem, seed=1).run(starts=8)
    assert not broken_limits(problem, best.point)
    assert best.objective == problem.objective(best.point)


def test_a_run_in_parts_equals_one_run_and_seeds_differ():
    problem = problem_of("trapezoid")
    whole, parts, other = Multistart(problem, 3), Multistart(problem, 3), Multistart(problem, 4)
    for starts in (1, 4, 15):
        parts.run(starts=starts)
    assert np.array_equal(whole.run(starts=20).point, parts.best.point)
    assert not np.array_equal(other.run(starts=20).point, parts.best.point)


@pytest.mark.parametrize("name", ["sinusoid", "sinusoid-121", "sinc"])
def test_the_thesis_examples_get_exact_fits(name):
    (model,) = models(name)
    assert reaches(Problem.of(model.design, *model.data), 1e-16, starts=1500)


@pytest.mark.parametrize(
    ("name", "best_known"),
    [("exponential-partition", 0.001203964222), ("exponential", 8.722414e-4)],
)
def test_the_exponential_reaches_its_best_known_error(name, best_known):
    (model,) = models(name)
    problem = Problem.of(model.design, *model.data)
    assert reaches(problem, best_known * (1 + 1e-6) / sum_of_squares(problem), starts=500)


def test_the_reference_optima_of_measured_data_are_reached(shared):
    with open(shared / "reference-optima.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["min_spacing"] == "0.1"]
    assert rows
    for row in rows:
        table = np.loadtxt(shared / "data" / row["data"], delimiter=",", skiprows=1)
        design = Design(sets=[*map(int, row["sets"].split("x"))], min_spacing=0.1)
        problem = Problem.of(design, table[:, :-1], table[:, -1])
        goal = float(row["sum_of_squares"]) * (1 + 1e-7) / sum_of_squares(problem)
        assert reaches(problem, goal, starts=500), row


def test_an_offered_point_is_kept_and_refined():
    problem = problem_of("bell")
    start, search = draw_start(problem, np.random.default_rng(0)), Multistart(problem)
    search.offer(start)
    assert search.best.objective == problem.objective(start)
    assert search.run(starts=1).objective == pytest.approx(refine(problem, start).objective)


def test_held_sets_need_one_start():
    search = Multistart(Problem.of(Design(sets=2), *scattered_rows()))
    assert search.run(starts=50) is not None
    assert search.starts == 1


def test_a_search_on_samples_ends_at_an_optimum_of_all_the_rows():
    problem = Problem.of(Design(sets=(4, 2)), *scattered_rows(12_000))
    best = Multistart(problem).run(starts=10)
    assert best.objective == problem.objective(best.point)
    assert best.objective < refine(problem, best.point).objective * (1 + 1e-4)


def test_an_input_alone_has_the_error_of_the_grid_when_the_other_is_ideal():
    X, y = on_grid(9, lambda a, b: np.exp(2 * a) + np.sin(5 * a) * b)
    problem = Problem.of(Design(sets=(4, 2), consequent_bounds=None), X, y)
    whole = Refiner(problem).fit_consequents(draw_start(problem, np.random.default_rng(0)))
    alone = axis_landscape(problem, 0)
    point = alone.project(np.r_[whole.point[:4], np.zeros(len(alone.limits.lower) - 4)])
    assert alone.fit_consequents(point).objective == pytest.approx(whole.objective)
    assert is_separable(problem)
    assert not is_separable(Problem.of(Design(sets=3), X[1:], y[1:]))
    assert not is_separable(Problem.of(Design(sets=3, tnorm="min"), X, y))
