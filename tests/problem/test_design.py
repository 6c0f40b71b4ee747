import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import fuzzyglobal as fg
from fuzzyglobal.problem import limits
from fuzzyglobal.problem.membership import broken_limits, parameters_of, touched_limits
from fuzzyglobal.problem.problem import Problem
from tests.systems.by_hand import SHAPES, degrees, random_member, random_problem

x = np.linspace(10, 30, 11)
y = np.linspace(0, 1, 11) ** 2


def test_a_design_is_immutable_and_hashable():
    design = fg.Design([3, 4], center_bounds=np.array([[0, 1], [2, 3]]))
    assert {design} == {fg.Design((3, 4), center_bounds=((0.0, 1.0), (2.0, 3.0)))}
    with pytest.raises(dataclasses.FrozenInstanceError):
        design.sets = 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"sets": 0}, "sets"),
        ({"sets": 1}, "at least 2"),
        ({"sets": 2.5}, "sets"),
        ({"sets": (40, 40)}, "LocalModelNetwork"),
        ({"sets": 10**9}, "limit"),
        ({"shape": "blob"}, "shape"),
        ({"order": 2}, "order"),
        ({"min_spacing": -0.1}, "min_spacing"),
        ({"min_spacing": 0.6}, "at most 0.5"),
        ({"min_spacing": 0.3, "max_spacing": 0.2}, "max_spacing"),
        ({"consequent_bounds": (2, 1)}, "consequent_bounds"),
        ({"consequent_bounds": (np.nan, 1)}, "consequent_bounds"),
        ({"width_bounds": (1, 2)}, "does not apply"),
        ({"shape": "gaussian", "width_bounds": (0, 2)}, "above 0"),
        ({"shape": "gaussian", "monotone": 1}, "monotone"),
        ({"rules": [(0, 0), (3, 1)]}, r"rules\[1\]"),
        ({"rules": [(0, 0), (1, 2)]}, "none uses 1"),
        ({"ordered": False}, "ordered"),
    ],
)
def test_an_impossible_field_is_named(fields, message):
    with pytest.raises(fg.DesignError, match=message):
        fg.Design(**{"sets": 3, **fields})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"sets": (3, 3)}, "one for each input"),
        ({"max_spacing": 0.4}, "max_spacing"),
        ({"center_bounds": (12, 20)}, "ends='free'"),
        ({"shape": "triangle", "width_bounds": (1, 2)}, "min_overlap"),
        ({"shape": "triangle", "min_firing": 0}, "min_firing"),
        ({"monotone": 1, "consequent_bounds": [(1, 2), (0, 9), (-1, 0)]}, "monotone"),
        ({"monotone": 1, "rules": [(0, 0), (2, 1)]}, "monotone"),
        ({"consequent_bounds": [(0, 1)] * 2}, "one for each consequent"),
    ],
)
def test_a_design_that_contradicts_itself_on_the_data_is_refused(fields, message):
    with pytest.raises(fg.DesignError, match=message):
        Problem.of(fg.Design(**{"sets": 3, **fields}), x, y)


def test_designs_are_refused_exactly_when_a_linear_program_finds_no_member(monkeypatch):
    generator, verdicts = np.random.default_rng(0), []
    for _ in range(200):
        least, widest = generator.uniform(0, 0.35), generator.uniform(2, 12)
        design = fg.Design(
            4,
            shape=SHAPES[generator.integers(1, 6)],
            center_bounds=[np.sort(generator.uniform(-8, 8, (4, 2))) + np.c_[10:30:4j]],
            width_bounds=(1, widest),
            min_spacing=least,
            max_spacing=least + generator.uniform(0, 0.5),
        )
        with monkeypatch.context() as unchecked:
            unchecked.setattr(limits, "_check_feasible", lambda *_: None)
            problem = Problem.of(design, x, y)
        matrix, floors, _ = problem.constraints
        box = np.c_[problem.lower, problem.upper]
        verdicts.append(linprog(0 * problem.lower, -matrix, -floors, bounds=box).success)
        if verdicts[-1]:
            Problem.of(design, x, y)
        else:
            with pytest.raises(fg.DesignError, match="contradicts"):
                Problem.of(design, x, y)
    assert 20 < sum(verdicts) < 180


def test_the_defaults():
    design = Problem.of(fg.Design(5, shape="trapezoid"), x, y).design
    np.testing.assert_allclose(design.center_bounds[0][:2], [(10, 12), (13, 17)])
    assert (design.width_bounds, design.plateau_bounds) == (((2.5, 7.5),), ((0, 2.5),))
    assert (design.min_spacing, design.consequent_bounds) == ((0.075,), (-1, 2))
    assert Problem.of(fg.Design(5), x, y).design.min_spacing == (0,)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_resolved_design_is_the_same_family(shape):
    generator = np.random.default_rng(3)
    problem, *_ = random_problem(generator, shape=shape, order=1)
    again = Problem(problem.design, problem.data)
    assert again.design == problem.design
    member = random_member(generator, problem)
    np.testing.assert_allclose(parameters_of(again, problem.system(member)), member, atol=1e-11)
    assert not broken_limits(again, member)


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_the_overlap_rows_hold_when_the_sets_cover_the_range_at_that_degree(shape):
    generator = np.random.default_rng(4)
    problem = Problem.of(fg.Design(2, shape=shape, min_overlap=0.7, min_spacing=0), x, y)
    verdicts = []
    for _ in range(200):
        parameters = generator.uniform(problem.lower, problem.upper)
        left, right = problem.system(parameters).inputs[0].sets
        first, second = degrees((left, right), np.linspace(left.center, right.center, 2001))
        ends = degrees((left, right), np.array([10.0, 30.0]))
        least = min(np.minimum(first, second).max(), ends[0][0], ends[1][1])
        if abs(least - 0.7) > 2e-3:
            verdicts.append(least > 0.7)
            assert (problem.slacks(parameters) >= 0).all() == verdicts[-1]
    assert 0 < sum(verdicts) < len(verdicts)


def test_touched_and_broken_limits_are_named():
    problem = Problem.of(fg.Design(3, min_spacing=0.2), pd.Series(x, name="load"), y)
    parameters = np.array([0, 0.2, 1, 0, 0, problem.upper[-1]])
    assert touched_limits(problem, parameters) == [
        "the high bound on consequent 3",
        "min_spacing between sets 1 and 2 of load",
    ]
    parameters[1] = 0.1
    assert broken_limits(problem, parameters) == ["min_spacing between sets 1 and 2 of load"]
    assert problem.solution(parameters) is None


@pytest.mark.parametrize(
    ("X", "target", "weights", "message"),
    [
        ([1, np.nan, 3], [1, 2, 3], None, "Row 1"),
        ([1, 2, 3], [1, 2, np.inf], None, "Row 2.*of y"),
        (pd.DataFrame({"a": [1, "two", 3]}), [1, 2, 3], None, "column 'a' holds 'two'"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 2, 3], None, "Row 1"),
        ([1, 2, 3], [1, 2], None, "3 rows"),
        ([], [], None, "empty"),
        ([2, 2, 2], [1, 2, 3], None, "constant"),
        ([2, 2, 3], [1, 2, 3], [1, 1, 0], "constant"),
        ([1, 2, 3], [1, 2, 3], [1, -1, 1], "row 1"),
        ([1, 2, 3], [1, 2, 3], [0, 0, 0], "zero"),
        ([1, 2, 3], [1e200, 2, 3], None, "units"),
    ],
)
def test_bad_data_is_named(X, target, weights, message):
    with pytest.raises(fg.DataError, match=message):
        Problem.of(fg.Design(2), X, target, weights)
