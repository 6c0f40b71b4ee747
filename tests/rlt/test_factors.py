"""exp, log, real powers, abs and quotients, against a dense grid."""

import math

import numpy as np
import pyomo.environ as pyo
import pytest
from scipy.optimize import minimize

from fuzzyglobal.errors import ModelError
from tests.rlt.models import assert_infeasible, assert_optimum, model, solve

FUNCTIONS = {
    "gaussians": lambda x, y, f: f.exp(-4 * (x - 1) ** 2) - 2 * f.exp(-((x - y - 0.5) ** 2)) + y,
    "bell": lambda x, y, f: (1 / (1 + abs((x - 1.2) / y) ** 3.5) - 0.4) ** 2 + 0.1 * x * y,
    "entropy": lambda x, y, f: x * f.log(x) - f.log10(y) * x + y / 3,
    "roots": lambda x, y, f: f.sqrt(x * y) - x**1.5 * y**-0.7 + x**2,
    "quotient": lambda x, y, f: (x**2 - y) / (1 + x * y) + y**-2,
    "variable powers": lambda x, y, f: x**y - 2**x + abs(x - y),
}


@pytest.mark.parametrize("sense", [pyo.minimize, pyo.maximize])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_optimum_is_a_dense_search_s(name, sense):
    function, ranges = FUNCTIONS[name], [(0.1, 3), (0.3, 2)]
    grid = np.reshape(np.meshgrid(*(np.linspace(*ends, 400) for ends in ranges)), (2, -1))
    start = grid[:, np.argmin(sense * function(*grid, np))]
    options = {"method": "Nelder-Mead", "bounds": ranges, "tol": 1e-12}
    best = sense * minimize(lambda p: sense * function(*p, np), start, **options).fun
    built = model(lambda m: function(m.x, m.y, pyo), sense=sense, x=ranges[0], y=ranges[1])
    assert_optimum(built, best, slack=1e-7)


def test_a_root_at_the_end_of_its_domain():
    assert_optimum(model(lambda m: pyo.sqrt(m.x) - 0.4 * m.x + 1, x=(-1, 4)), 1)
    assert_optimum(model(lambda m: m.x - pyo.sqrt(m.x), x=(0, 4)), -0.25)


def test_a_logarithm_whose_argument_may_vanish():
    rows = [lambda m: m.x + m.y <= 4]
    built = model(
        lambda m: pyo.log(m.x) + pyo.log(m.y), *rows, sense=pyo.maximize, x=(0, 9), y=(0, 9)
    )
    assert_optimum(built, 2 * math.log(2))


def test_an_argument_outside_the_domain():
    assert_infeasible(model(lambda m: pyo.log(m.x), x=(-2, -1)))
    assert_infeasible(model(lambda m: m.x**0.5, x=(-2, -1)))


def test_a_pole_is_refused_by_name():
    with pytest.raises(ModelError, match="1/x"):
        solve(model(lambda m: 1 / m.x, x=(-1, 1)))
