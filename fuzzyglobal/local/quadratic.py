"""Minimise a convex quadratic under bounds and linear rows, by Goldfarb and Idnani's dual method.

With the curvature factored as L Lᵀ and z = Lᵀ step, the problem is to find the feasible z nearest
to the free minimum. The method starts there and takes in one broken limit at a time, so it needs no
feasible start, and costs one triangular solve when nothing binds.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numba
import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.jit import kernel, leaf

BROKEN = 1e-12  # a limit missed by less is met
DEPENDENT = 1e-22  # a normal with less of its squared length outside the active ones' span
RIDGE = 1e-13
SMALL = 150  # up to this size a call to LAPACK costs more than it saves
NONE = -1


class Limits(NamedTuple):
    """``lower <= point <= upper`` and ``matrix @ point >= floors``."""

    lower: Floats
    upper: Floats
    matrix: Floats
    floors: Floats


class _Active(NamedTuple):
    """The limits that bind. Their normals in z are ``triangle @ basis``."""

    limits: Ints  # rows first, then each moving parameter's low and high bound
    prices: Floats
    basis: Floats  # orthonormal rows
    triangle: Floats  # lower
    rates: Floats  # how fast the prices fall as that of the entering limit rises


def factorise(curvature: Floats, damping: Floats, ridge: float) -> Floats:
    """Return the Cholesky factor, in the lower triangle, of a damped semidefinite matrix.

    Each diagonal entry gains its damping, the ``ridge``, and the share ``RIDGE`` of itself.
    """
    if len(curvature) > SMALL:
        with suppress(np.linalg.LinAlgError):
            added = RIDGE * curvature.diagonal() + damping + ridge
            return np.asarray(np.linalg.cholesky(curvature + np.diag(added)), dtype=float)
    factor = curvature.copy()
    _factorise(factor, damping, ridge)
    return factor


def solve(matrix: Floats, right: Floats, ridge: float) -> Floats:
    """Solve a semidefinite system, damped as in ``factorise``."""
    solution = right.copy()
    _substitute(factorise(matrix, np.zeros(len(right)), ridge), solution)
    return solution


@kernel
def _substitute(factor: Floats, vector: Floats) -> None:
    _solve_lower(factor, vector)
    _solve_transposed(factor, vector, len(vector))


@kernel
def _factorise(matrix: Floats, damping: Floats, ridge: float) -> None:
    """No pivot is below what was added to the diagonal, whatever rounding makes of it."""
    for column in range(len(matrix)):
        above = matrix[column]
        added = RIDGE * abs(above[column]) + damping[column] + ridge
        pivot = math.sqrt(abs(above[column] - _dot(matrix, column, above, column)) + added)
        above[column], inverse = pivot, 1.0 / pivot
        for row in range(column + 1, len(matrix)):
            matrix[row, column] = (matrix[row, column] - _dot(matrix, row, above, column)) * inverse


@numba.njit(forceinline=True, fastmath={"reassoc", "contract"})
def _dot(rows: Floats, row: int, vector: Floats, count: int) -> float:
    """No bound depends on this sum, so it may be reordered to vectorise."""
    total = 0.0
    for place in range(count):
        total += rows[row, place] * vector[place]
    return total


@leaf
def _subtract(rows: Floats, row: int, times: float, vector: Floats, count: int) -> None:
    for place in range(count):
        vector[place] -= times * rows[row, place]


@leaf
def _solve_lower(factor: Floats, vector: Floats) -> None:
    for row in range(len(vector)):
        vector[row] = (vector[row] - _dot(factor, row, vector, row)) / factor[row, row]


@leaf
def _solve_transposed(factor: Floats, vector: Floats, count: int) -> None:
    for row in range(count - 1, -1, -1):
        vector[row] /= factor[row, row]
        _subtract(factor, row, vector[row], vector, row)


@leaf
def _most_broken(limits: Limits, columns: Ints, point: Floats, taken: Ints) -> tuple[int, float]:
    lower, upper, matrix, floors = limits
    worst, most = NONE, BROKEN
    for limit in range(len(taken)):
        if limit < len(floors):
            miss = floors[limit] - _dot(matrix, limit, point, len(point))
        else:
            column, high = columns[(limit - len(floors)) >> 1], (limit - len(floors)) & 1
            miss = point[column] - upper[column] if high else lower[column] - point[column]
        if miss > most and not taken[limit]:
            worst, most = limit, miss
    return worst, most


@leaf
def _fill_normal(matrix: Floats, columns: Ints, limit: int, normal: Floats) -> None:
    for place in range(len(columns)):
        normal[place] = matrix[limit, columns[place]] if limit < len(matrix) else 0.0
    if limit >= len(matrix):
        normal[(limit - len(matrix)) >> 1] = -1.0 if (limit - len(matrix)) & 1 else 1.0


@leaf
def _split(normal: Floats, active: _Active, count: int) -> float:
    """Split a normal along the active ones and across them, into row ``count`` of the factors.

    Return the squared length of the part across, which is left unnormalised, or 0 if it is noise.
    """
    basis, triangle, rates, size = active.basis, active.triangle, active.rates, len(normal)
    across = basis[count]
    for place in range(size):
        across[place], rates[place] = normal[place], 0.0
    whole = _dot(basis, count, across, size)
    for turn in range(2 * count):  # twice, which restores what rounding took from orthogonality
        row = turn if turn < count else turn - count
        along = _dot(basis, row, across, size)
        _subtract(basis, row, along, across, size)
        rates[row] += along
        triangle[count, row] = rates[row]
    _solve_transposed(triangle, rates, count)
    square = _dot(basis, count, across, size)
    return square if square > DEPENDENT * whole and count < size else 0.0


@leaf
def _release(active: _Active, leaving: int, count: int) -> None:
    """Remove an active limit, and restore the triangle by plane rotations."""
    limits, prices, basis, triangle, _ = active
    for row in range(leaving, count - 1):
        limits[row], prices[row] = limits[row + 1], prices[row + 1]
        a, b = triangle[row + 1, row], triangle[row + 1, row + 1]
        length = math.sqrt(a * a + b * b)
        cos, sin = a / length, b / length
        for later in range(row + 1, count):
            a, b = triangle[later, row], triangle[later, row + 1]
            triangle[later, row], triangle[later, row + 1] = cos * a + sin * b, cos * b - sin * a
        for place in range(row + 1):
            triangle[row, place] = triangle[row + 1, place]
        for place in range(basis.shape[1]):
            a, b = basis[row, place], basis[row + 1, place]
            basis[row, place], basis[row + 1, place] = cos * a + sin * b, cos * b - sin * a


@leaf
def _take_in(
    limit: int, miss: float, normal: Floats, z: Floats, active: _Active, count: int, taken: Ints
) -> int:
    """Move ``z`` until it meets a limit, releasing those whose price falls to 0 on the way.

    Return the new count of active limits. One that cannot be met is passed over.
    """
    limits, prices, basis, triangle, rates = active
    price, taken[limit] = 0.0, 1
    while True:
        square = _split(normal, active, count)
        stride, leaving = miss / square if square > 0.0 else math.inf, int(np.int64(NONE))
        for row in range(count):
            if rates[row] > 1e-11 and prices[row] < stride * rates[row]:
                stride, leaving = prices[row] / rates[row], row
        if not stride < math.inf:
            return count
        if square > 0.0:
            _subtract(basis, count, -stride, z, len(z))
        for row in range(count):
            prices[row] -= stride * rates[row]
        price, miss = price + stride, miss - stride * square
        if leaving == NONE:
            limits[count], prices[count], triangle[count, count] = limit, price, math.sqrt(square)
            for place in range(len(z)):
                basis[count, place] /= triangle[count, count]
            return count + 1
        taken[limits[leaving]] = 0
        _release(active, leaving, count)
        count -= 1


@kernel
def minimise(
    factor: Floats, gradient: Floats, columns: Ints, limits: Limits, start: Floats, point: Floats
) -> float:
    """Fill ``point`` with ``start + step`` for the step that minimises ½|Lᵀ step|² + gradient·step.

    Only the ``columns`` move, and they end within their bounds. Return by how much the worst row is
    still broken, which is rounding unless the limits contradict each other.
    """
    size, count, total = len(columns), int(np.int64(0)), len(limits.floors) + 2 * len(columns)
    z, vector, taken = np.empty(size), np.empty(size), np.empty(total, np.int64)
    basis, triangle = np.empty((size + 1, size)), np.empty((size + 1, size + 1))
    members = np.empty(size, np.int64)
    active = _Active(members, np.empty(size), basis, triangle, np.empty(size))
    for limit in range(total):
        taken[limit] = 0
    for column in range(len(start)):
        point[column] = start[column]
    for place in range(size):
        z[place] = -gradient[place]
    _solve_lower(factor, z)
    for _ in range(3 * total + 1):
        for place in range(size):
            vector[place] = z[place]
        _solve_transposed(factor, vector, size)
        for place in range(size):
            point[columns[place]] = start[columns[place]] + vector[place]
        limit, miss = _most_broken(limits, columns, point, taken)
        if limit == NONE:
            break
        _fill_normal(limits.matrix, columns, limit, vector)
        _solve_lower(factor, vector)
        count = _take_in(limit, miss, vector, z, active, count, taken)
    return clip(limits, point)


@kernel
def clip(limits: Limits, point: Floats) -> float:
    """Move ``point`` within the bounds, and return by how much the worst row is broken."""
    lower, upper, matrix, floors = limits
    most = 0.0
    for column in range(len(point)):
        if not abs(point[column]) < math.inf:
            return math.inf
        if point[column] < lower[column]:
            point[column] = lower[column]
        elif point[column] > upper[column]:
            point[column] = upper[column]
    for row in range(len(floors)):
        most = max(most, floors[row] - _dot(matrix, row, point, len(point)))
    return most
