import pickle

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from fuzzyglobal import Design, OptionError
from fuzzyglobal.local.refine import Refiner, refine
from fuzzyglobal.local.starts import draw_start, even_start
from fuzzyglobal.local.trainers import TRAINERS
from fuzzyglobal.problem.membership import broken_limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.inference import evaluate
from tests.local.families import DESIGNS, SHAPES, problem_of, scattered_rows


@pytest.mark.parametrize("error", ["output", "equation"])
@pytest.mark.parametrize("name", DESIGNS)
def test_any_vector_ends_at_a_local_optimum_of_the_family(name, error):
    problem, generator = problem_of(name, error), np.random.default_rng(0)
    refiner, size = Refiner(problem), len(problem.lower)
    found = refiner(generator.normal(0.5, 1, size))
    assert not broken_limits(problem, found.point)
    assert found.objective == problem.objective(found.point)
    for _ in range(40):
        shake = generator.normal(0, 1e-5, size) * (generator.random(size) < generator.random())
        assert refiner.fit_consequents(found.point + shake).objective > found.objective * (1 - 1e-4)


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_exact_fit_is_reached_to_rounding(shape, order):
    X, y, _ = scattered_rows(120)
    design = Design(sets=3, shape=shape, order=order, consequent_bounds=(-20, 20))
    problem, generator = Problem.of(design, X, y), np.random.default_rng(2)
    planted = draw_start(problem, generator)
    problem = Problem.of(design, X, problem.system(planted).predict(X))
    found = refine(problem, planted + generator.normal(0, 0.003, len(planted)))
    assert found.objective < 1e-18


def test_an_optimum_on_a_kink_is_reached_precisely():
    x = np.linspace(0, 1, 11)
    y = np.abs(x - 0.5) - 0.2 * (x == 0.5)
    problem = Problem.of(Design(sets=3), x, y)
    found = refine(problem, np.array([0, 0.37, 1, 0, 0, 0]))
    best = Refiner(problem).fit_consequents(np.array([0, 0.5, 1, 0, 0, 0]))
    assert found.objective == pytest.approx(best.objective, rel=1e-9)


def test_bounded_consequents_agree_with_scipy():
    problem = problem_of("tight consequents")
    found, first = (
        Refiner(problem).fit_consequents(even_start(problem)),
        problem.structure.antecedents,
    )
    shares, roots = (
        evaluate(problem.structure, found.point, problem.X, True).shares,
        problem.weights**0.5,
    )
    bounds = problem.lower[first:], problem.upper[first:]
    expected = lsq_linear(shares * roots[:, None], problem.y * roots, bounds, method="bvls")
    assert found.objective == pytest.approx(2 * expected.cost, rel=1e-10)


@pytest.mark.parametrize("junk", [np.nan, np.inf, -1e300])
def test_junk_is_repaired(junk):
    problem = problem_of("linear partition")
    assert refine(problem, np.full(len(problem.lower), junk)).objective < 0.1


def test_more_parameters_than_rows_and_a_constant_target():
    X, y, _ = scattered_rows(5)
    for target in (y, np.ones(5)):
        problem = Problem.of(Design(sets=4, order=1, consequent_bounds=None), X, target)
        assert refine(problem, even_start(problem)).objective < 1e-20


def test_a_family_in_which_some_row_never_fires_gives_nothing():
    design = Design(sets=2, shape="triangle", width_bounds=(0.05, 0.1), min_overlap=0)
    problem = Problem.of(design, np.linspace(0, 1, 30), np.arange(30))
    assert refine(problem, problem.lower) is None


def test_without_time_a_member_comes_back_as_it_is():
    problem = problem_of("gaussian")
    start = even_start(problem)
    assert np.array_equal(refine(problem, start, seconds=0).point, start)


@pytest.mark.parametrize("name", TRAINERS)
def test_every_trainer_can_refine(name):
    problem = problem_of("gaussian")
    refiner, start = pickle.loads(pickle.dumps(Refiner(problem, name))), even_start(problem)
    fitted = refiner.fit_consequents(start).objective
    assert refiner(start).objective < fitted * (1 + 1e-9 if name == "als" else 0.999)


def test_an_unknown_refiner_is_refused():
    with pytest.raises(OptionError, match="no trainer 'adam'"):
        Refiner(problem_of("gaussian"), "adam")
