"""Kinds of input that have broken other global solvers."""

import math

import pyomo.environ as pyo
import pytest

from fuzzyglobal.errors import ModelError
from tests.rlt.models import Ended, assert_infeasible, assert_optimum, model, solve

FREE, POSITIVE, UNIT = (None, None), (0, None), (0, 1)
MAX = pyo.maximize


def test_bounds_that_one_linear_row_implies():
    rows = [lambda m: m.x + 2 * m.y <= 8]
    assert_optimum(model(lambda m: m.x * m.y, *rows, sense=MAX, x=POSITIVE, y=POSITIVE), 8)


def test_bounds_that_only_rows_together_imply():
    rows = [lambda m: (-2, m.x + m.y, 2), lambda m: (-2, m.x - m.y, 2)]
    assert_optimum(model(lambda m: m.x * m.y, *rows, x=FREE, y=FREE), -1)


@pytest.mark.parametrize(
    ("row", "optimum"),
    [
        (lambda m: m.x**2 + m.y**2 <= 4, -2),
        (lambda m: m.x**2 + m.y**2 == 4, -2),
        (lambda m: m.x * m.x + m.x * m.y + m.y * m.y <= 3, -3),
        (lambda m: m.x * m.x + m.x * m.y + m.y * m.y == 3, -3),
        (lambda m: (m.x - 1) ** 2 + (m.y + 1) ** 2 <= 2, -4),
        (lambda m: m.x**2 - 2 * m.x + m.y**2 + 2 * m.y <= 0, -4),
        (lambda m: m.x**2 - 2 * m.x + m.y**2 + 2 * m.y == 0, -4),
        (lambda m: m.x**4 + m.y**4 <= 2, -1),
        (lambda m: m.x**4 - 3 * m.x**2 + m.y**4 - 3 * m.y**2 <= 8, -4),
    ],
)
def test_bounds_that_a_nonlinear_row_implies(row, optimum):
    assert_optimum(model(lambda m: m.x * m.y, row, x=FREE, y=FREE), optimum)


@pytest.mark.parametrize(
    ("objective", "optimum"),
    [
        (lambda m: (m.x - 3) ** 2 + (m.y + m.x) ** 2 + 1, 1),
        (lambda m: m.x**2 + m.x * m.y + m.y**2 - 3 * m.x, -3),
        (lambda m: (1 - m.x) ** 2 + 100 * (m.y - m.x**2) ** 2, 0),
        (lambda m: m.x**4 - 8 * m.x**2 + m.y**2, -16),
    ],
)
def test_bounds_that_the_objective_implies(objective, optimum):
    assert_optimum(model(objective, x=FREE, y=FREE), optimum, slack=1e-6)


def test_a_nonlinear_variable_with_no_bound_is_named():
    with pytest.raises(ModelError, match="bound on flow"):
        solve(model(lambda m: m.flow * m.y, flow=FREE, y=UNIT))


@pytest.mark.parametrize("reach", [3, 200])
def test_a_linear_variable_needs_no_bound(reach):
    rows = [lambda m: m.t >= m.x**6 - 3 * m.x**2]
    assert_optimum(model(lambda m: m.t, *rows, t=FREE, x=(-reach, reach)), -2)


def test_an_unbounded_objective():
    for rows in [], [lambda m: m.t <= m.x**2]:
        results = solve(model(lambda m: m.t + m.x**3, *rows, t=FREE, x=UNIT))
        assert results.solver.termination_condition == Ended.unbounded


def test_an_unbounded_direction_of_an_infeasible_model():
    rows = [lambda m: m.x * m.y >= 0.26, lambda m: m.x + m.y <= 1]
    assert_infeasible(model(lambda m: m.t, *rows, t=FREE, x=UNIT, y=UNIT))


@pytest.mark.parametrize("reach", [1e3, 1e6])
def test_wide_symmetric_bounds(reach):
    def camel(m):
        return 4 * m.x**2 - 2.1 * m.x**4 + m.x**6 / 3 + m.x * m.y - 4 * m.y**2 + 4 * m.y**4

    assert_optimum(model(camel, x=(-reach, reach), y=(-reach, reach)), -1.0316284535)


def test_bounds_of_very_different_sizes():
    rows = [lambda m: m.x * m.y >= 1e-5, lambda m: m.z * m.x <= 1e-10]
    built = model(
        lambda m: 1e7 * m.x + 0.1 * m.y - 1e4 * m.z, *rows, x=(1e-7, 1e-6), y=(1, 100), z=(1e-6, 1)
    )
    assert_optimum(built, 1.0)


def test_high_powers_on_a_wide_range():
    wide = (0, 200)
    assert_optimum(model(lambda m: m.x**8 - 8 * m.x, x=wide), -7)
    assert_optimum(model(lambda m: m.x**25 - 25 * m.x, x=wide), -24)
    rows = [lambda m: m.x**4 * m.y**3 >= 128]
    assert_optimum(model(lambda m: 4 * m.x + 3 * m.y, *rows, x=wide, y=wide), 14)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_the_units_of_the_objective_do_not_matter(unit):
    built = model(lambda m: unit * (m.x**4 - 2 * m.x**2 + 2), x=(-3, 2))
    assert_optimum(built, unit, slack=0)


def test_a_narrow_range_far_from_zero():
    far = (1e6, 1e6 + 4)
    assert_optimum(model(lambda m: -((m.x - 1e6 - 1) ** 2), x=far), -9, slack=1e-6)


def test_a_constant_objective():
    assert_optimum(model(lambda m: 7, lambda m: m.x * m.y == 0.3, x=UNIT, y=UNIT), 7)
    assert_optimum(model(lambda m: 7), 7)
    assert_infeasible(model(lambda m: 7, lambda m: m.x * m.y == 3, x=UNIT, y=UNIT))


def test_no_objective():
    built = model(None, lambda m: m.x**2 == 2, x=(0, 2))
    assert solve(built).solver.termination_condition == Ended.optimal
    assert built.x.value == pytest.approx(math.sqrt(2), rel=1e-7)


def test_a_power_written_as_a_float():
    assert_optimum(model(lambda m: m.x**3.0 - 3 * m.x**1.0 + m.x**0.0, x=(-3, 2)), -17)


def test_fixed_variables():
    built = model(lambda m: pyo.exp(m.a) * m.x**2 + pyo.sin(m.a) + m.x**m.a, x=(1, 2), a=FREE)
    built.a.fix(3)
    assert_optimum(built, math.exp(3) + math.sin(3) + 1)
    assert built.a.value == 3


def test_rounding_among_held_variables_is_no_contradiction():
    rows = [lambda m: m.a + m.b == 0.3, lambda m: m.a * m.b + m.x == 1.02]
    built = model(lambda m: m.x**2, *rows, x=UNIT, a=(0.1, 0.1), b=(0.2, 0.2))
    assert_optimum(built, 1)
    built.a.fix(0.1), built.b.fix(0.2)
    assert_optimum(built, 1)


def test_fixed_values_that_break_a_row_or_a_bound():
    built = model(lambda m: m.x**2, lambda m: m.a**2 <= 1, x=UNIT, a=(0, 3))
    built.a.fix(2)
    assert_infeasible(built)
    built.a.fix(-0.5, skip_validation=True)
    assert_infeasible(built)


@pytest.mark.parametrize("empty", [(2, 1), (0.2, 0.8, pyo.Integers)])
def test_a_variable_with_no_possible_value(empty):
    assert_infeasible(model(lambda m: m.x**2, x=UNIT, unused=empty))
    assert_infeasible(model(lambda m: m.x * m.used, x=UNIT, used=empty))


def test_bilinear_rows_over_weights_that_sum_to_one():
    def quality(m):
        return 3 * m.a + m.b

    haverly = model(
        lambda m: (6 * m.a + 16 * m.b) * (m.x + m.y) - 9 * m.x - 15 * m.y + m.u - 5 * m.v,
        lambda m: m.a + m.b == 1,
        lambda m: m.x + m.u <= 100,
        lambda m: m.y + m.v <= 200,
        lambda m: quality(m) * m.x + 2 * m.u <= 2.5 * (m.x + m.u),
        lambda m: quality(m) * m.y + 2 * m.v <= 1.5 * (m.y + m.v),
        **dict.fromkeys("ab", UNIT),
        **dict.fromkeys("xyuv", POSITIVE),
    )
    assert_optimum(haverly, -400)


@pytest.mark.parametrize("size", [1e-3, 1.0, 1e4])
def test_a_row_that_is_infeasible_by_a_small_relative_margin(size):
    def needing(share):
        rows = [lambda m: m.x * m.y >= share * size**2, lambda m: m.x + m.y <= 2 * size]
        return model(lambda m: m.x, *rows, x=(0, 5 * size), y=(0, 5 * size))

    assert_infeasible(needing(1 + 1e-6))
    assert_optimum(needing(1 - 1e-6), 0.999 * size, slack=0)


def test_a_big_m_does_not_leak():
    built = model(
        lambda m: (m.x - 1) ** 2 + 0.5 * m.on,
        lambda m: m.x <= 1e8 * m.on,
        x=(0, 1e8),
        on=(0, 1, pyo.Binary),
    )
    assert_optimum(built, 0.5)


def test_products_of_powers_of_sums():
    def goldstein_price(m):
        x, y = m.x, m.y
        first = 19 - 14 * x + 3 * x**2 - 14 * y + 6 * x * y + 3 * y**2
        second = 18 - 32 * x + 12 * x**2 + 48 * y - 36 * x * y + 27 * y**2
        return (1 + (x + y + 1) ** 2 * first) * (30 + (2 * x - 3 * y) ** 2 * second)

    assert_optimum(model(goldstein_price, x=(-2, 2), y=(-2, 2)), 3)


def test_a_product_of_long_sums():
    built = pyo.ConcreteModel()
    built.x, built.y = (pyo.Var(range(40), bounds=(-1, top)) for top in (2, 1))
    built.objective = pyo.Objective(expr=sum(built.x.values()) * (5 + sum(built.y.values())))
    assert_optimum(built, -2800)


def test_a_long_product():
    built = pyo.ConcreteModel()
    built.x = pyo.Var(range(24), domain=pyo.Binary)
    built.objective = pyo.Objective(expr=sum(built.x.values()) - 30 * math.prod(built.x.values()))
    assert_optimum(built, -6)
