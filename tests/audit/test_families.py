"""The family that an audit searches contains the given system."""

from dataclasses import replace

import numpy as np
import pytest

import fuzzyglobal as fg
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.membership import broken_limits, parameters_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.restate import as_member, common_shape, restate
from fuzzyglobal.problem.widen import family_around
from fuzzyglobal.systems.formats.terms import Corners, from_corners
from fuzzyglobal.systems.rulebase import FuzzySet, Variable
from fuzzyglobal.systems.shapes import SHAPES
from tests.formats.samples import random_system

x = np.linspace(0, 10, 41)


def around(system, X, error="output"):
    """Return the widened problem and the system in its terms, having checked that it belongs."""
    X = np.reshape(X, (len(X), -1))
    X = X[system.infer(X).totals > 0]
    data = Data.of(X, np.sin(X).sum(axis=1))
    restated = restate(system, data, common_shape(system, data), system.order, sort=True)
    problem = Problem(family_around(restated, data, error, {}), data, error)
    member = as_member(problem, system)
    point = parameters_of(problem, member)
    assert not broken_limits(problem, point)
    np.testing.assert_allclose(member.predict(X), system.predict(X), rtol=1e-10, atol=1e-10)
    scored = problem.solution(point).objective * problem.scaling.error_unit
    assert scored == pytest.approx(data.errors(system)[problem.equation], rel=1e-7)
    return problem, member


def one_input(*outlines):
    sets = tuple(
        from_corners("s", "skewed" if c[1] == c[2] else "trapezoid", Corners(*c)) for c in outlines
    )
    levels = np.cos(np.arange(len(sets)))[:, None]
    rules = [(place, place) for place in range(len(sets))]
    inputs = (Variable("x", 0, 10, sets),)
    return fg.FuzzySystem(inputs, Variable("y", 0, 1), rules, levels, 0 * levels)


def wild(system, rng):
    """Return a system of the same shape that is far from every default bound."""
    inputs = []
    for variable in system.inputs:
        centers = variable.low + (variable.high - variable.low) * rng.uniform(-0.5, 1.5, 9)
        centers = centers[: len(variable.sets)]
        centers = np.sort(centers) if variable.sets[0].shape == "partition" else centers
        sets = [
            each._replace(
                parameters=(center, *(w * rng.lognormal(0.5) for w in each.parameters[1:]))
            )
            for each, center in zip(variable.sets, centers.tolist(), strict=True)
        ]
        inputs.append(variable._replace(sets=tuple(sets)))
    consequents = system.consequents * rng.lognormal(2, 2, system.consequents.shape)
    rules = rng.permutation(system.rules)[: len(system.rules) - rng.integers(3)]
    rules[0, -1] = rules[rng.integers(2), -1]
    return replace(system, inputs=tuple(inputs), consequents=consequents, rules=rules)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(12))
def test_any_system_is_inside_its_widened_family(shape, seed):
    rng = np.random.default_rng(seed)
    tnorm, error = ("product", "min")[seed % 2], ("output", "output", "equation")[seed % 3]
    system, X = random_system(seed, shape=shape, order=seed // 6, tnorm=tnorm)
    problem, _ = around(wild(system, rng), X, error)
    assert problem.design.shape == shape


@pytest.mark.parametrize("shape", SHAPES)
def test_a_system_within_the_defaults_widens_nothing(shape):
    X = np.random.default_rng(0).uniform(0, 10, (50, 2))
    default = Problem.of(fg.Design((3, 4), shape), X, np.sin(X).sum(axis=1))
    middle = (default.lower + default.upper) / 2
    if shape == "partition":
        middle[:7] = [0, 0.5, 1, 0, 0.3, 0.6, 1]
    assert around(default.system(middle), X)[0].design == default.design


@pytest.mark.parametrize(
    ("outlines", "shape"),
    [
        ([(0, 0, 0, 3), (0, 3, 3, 10), (3, 10, 10, 10)], "partition"),
        ([(3, 8, 10, 10), (-1, 0, 1, 3), (1, 3, 3, 8)], "partition"),
        ([(0, 0, 0, 4), (1, 5, 5, 9), (6, 10, 10, 10)], "triangle"),
        ([(0, 0, 0, 4), (1, 5, 5, 7), (6, 10, 10, 10)], "skewed"),
        ([(-1, 0, 2, 6), (1, 5, 5, 9), (6, 10, 10, 11)], "trapezoid"),
        ([(0, 0, 4, 4), (4, 4, 7.1, 7.1), (7.1, 7.1, 10, 10)], "trapezoid"),
    ],
)
def test_mixed_and_vertical_sets_get_the_narrowest_shape(outlines, shape):
    assert around(one_input(*outlines), x)[0].design.shape == shape


def test_a_partition_beside_other_sets_becomes_trapezoids():
    partition, X = random_system(0, ends="free")
    triangles, _ = random_system(0, shape="triangle")
    mixed = replace(partition, inputs=(partition.inputs[0], triangles.inputs[1]))
    assert around(mixed, X)[0].design.shape == "trapezoid"


def test_smooth_sets_mix_with_no_others():
    system = one_input((-9, 0, 0, 9), (1, 10, 10, 19))
    sets = (system.inputs[0].sets[0], FuzzySet("g", "gaussian", (9.0, 2.0)))
    mixed = replace(system, inputs=(system.inputs[0]._replace(sets=sets),))
    with pytest.raises(fg.DesignError, match="mixes the shapes gaussian and skewed"):
        fg.audit(mixed, x, np.sin(x))


def test_a_rule_that_skips_an_input_is_refused():
    system, X = random_system(0)
    rules = system.rules.copy()
    rules[2, 1] = -1
    with pytest.raises(fg.DesignError, match=r"Rule 3 .* does not test 'x2'"):
        fg.audit(replace(system, rules=rules), X, X[:, 0])


def test_a_row_that_fires_no_rule_is_named():
    with pytest.raises(fg.DataError, match=r"1 row.*x = 5, which puts it outside"):
        fg.audit(one_input((-5, 0, 0, 5), (5, 10, 10, 15)), x, np.sin(x))
