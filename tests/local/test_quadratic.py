import numpy as np
import pytest
from scipy.optimize import nnls

from fuzzyglobal.local.quadratic import Limits, factorise, minimise, solve


def minimum(curvature, gradient, limits, start):
    size, point = len(gradient), np.empty(len(start))
    factor = factorise(curvature, np.zeros(size), 0.0)
    return point, minimise(factor, gradient, np.arange(size), limits, start, point)


@pytest.mark.parametrize("seed", range(40))
def test_the_minimum_meets_the_optimality_conditions(seed):
    generator = np.random.default_rng(seed)
    size = 160 if seed == 0 else generator.integers(1, 15)
    root = generator.standard_normal((size + 2, size)) * 10 ** generator.uniform(-2, 0, size)
    curvature, gradient = root.T @ root, generator.standard_normal(size)
    matrix, inside = generator.standard_normal((size, size)), generator.uniform(-1, 1, size)
    matrix = np.vstack([matrix, matrix[:1], -matrix[:1]])  # a repeated row, and an equality
    floors = matrix @ inside - np.r_[0, generator.random(size - 1), 0, 0]
    limits, start = Limits(-np.ones(size), np.ones(size), matrix, floors), 3 * gradient[::-1]
    point, miss = minimum(curvature, gradient, limits, start)

    normals = np.vstack([matrix, np.eye(size), -np.eye(size)])
    slacks = normals @ point - np.r_[floors, limits.lower, -limits.upper]
    assert miss < 1e-8
    assert slacks.min() > -1e-8
    assert nnls(normals[slacks < 1e-7].T, gradient + curvature @ (point - start))[1] < 1e-6


def test_contradictory_limits_are_reported():
    limits = Limits(np.zeros(2), np.ones(2), np.ones((1, 2)), np.array([3.0]))
    assert minimum(np.eye(2), np.zeros(2), limits, np.zeros(2))[1] >= 1


@pytest.mark.parametrize("size", [6, 200])
def test_a_singular_system_gets_a_solution(size):
    root = np.random.default_rng(0).standard_normal((size // 2, size))
    matrix, right = root.T @ root, root.T @ np.ones(size // 2)
    assert matrix @ solve(matrix, right, 1e-17) == pytest.approx(right, abs=1e-8)
