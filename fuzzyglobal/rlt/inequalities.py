"""Polynomials that are at least 0 on the unit box, as rows over the lattice's columns."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations_with_replacement, islice

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.rlt.lattice import Lattice

_MOST_ROOTS = 17  # points on the grid of one variable
_MOST_CHOICES = 120  # of roots from that grid
_MOST_TRIPLES = 6000
_TRIANGLES = np.array(  # over 1, a, b, c, ab, ac, bc
    [
        [1, -1, -1, -1, 1, 1, 1],
        [0, 1, 0, 0, -1, -1, 1],
        [0, 0, 1, 0, -1, 1, -1],
        [0, 0, 0, 1, 1, -1, -1],
    ],
    dtype=float,
)

Family = tuple[Floats, list[list[int]]]  # a matrix of rows, and each list of columns that it is for


def bound_factor_products(lattice: Lattice) -> list[Family]:
    """Return each J-set's products Π tᵢ^kᵢ (1 - tᵢ)^(powerᵢ - kᵢ)."""
    alike = defaultdict(list)
    for monomial, divisors in lattice.j_sets.items():
        alike[tuple(power for _, power in monomial)].append(divisors)
    return [(_bernstein(powers), j_sets) for powers, j_sets in alike.items()]


def grid_products(lattice: Lattice) -> list[Family]:
    """Return products of squares (t - τ)², with τ on a grid, for powers above 2 of one variable.

    Such products, times t, 1 - t or both, describe the convex hull of a variable's powers.
    """
    tops: dict[int, int] = {}
    for (variable, power), *_ in (monomial for monomial in lattice.columns if len(monomial) == 1):
        tops[variable] = max(tops.get(variable, 0), power)
    alike = defaultdict(list)
    for variable, top in tops.items():
        if top > 2:
            alike[top].append(lattice.divisor_columns(((variable, top),)))
    return [(_with_double_roots(top), columns) for top, columns in alike.items()]


def triangles(lattice: Lattice) -> list[Family]:
    """Return the sums of two cubic bound-factor products in which the cubic term cancels."""
    return [(_TRIANGLES, list(islice(_triples(lattice), _MOST_TRIPLES)))]


def entries(family: Family) -> tuple[Ints, Ints, Floats]:
    """Return each row's length, and each entry's column and value. A row's largest entry is 1."""
    matrix, uses = family
    matrix = matrix / np.abs(matrix).max(axis=1, keepdims=True)
    rows, places = np.nonzero(matrix)
    columns = np.array(uses, dtype=np.int64).reshape(-1, matrix.shape[1])[:, places].ravel()
    return np.tile(np.bincount(rows), len(uses)), columns, np.tile(matrix[rows, places], len(uses))


@cache
def _bernstein(powers: tuple[int, ...]) -> Floats:
    if len(powers) > 1:
        return np.kron(_bernstein(powers[1:]), _bernstein(powers[:1])).astype(float)
    (power,) = powers
    matrix = np.zeros((power + 1, power + 1))
    for k in range(power + 1):
        matrix[k, k:] = [(-1) ** i * math.comb(power - k, i) for i in range(power - k + 1)]
    return matrix


@cache
def _with_double_roots(power: int) -> Floats:
    sizes = range(1, _MOST_ROOTS + 1)
    size = max(n for n in sizes if math.comb(n + power // 2 - 1, power // 2) <= _MOST_CHOICES)
    squares = [[root**2, -2 * root, 1.0] for root in np.linspace(0, 1, size)]
    rests = ([0.0, 1.0], [1.0, -1.0]) if power % 2 else ([1.0], [0.0, 1.0, -1.0])
    return np.array(
        [
            reduce(np.convolve, chosen, np.array(rest))
            for rest in rests
            for chosen in combinations_with_replacement(squares, (power + 1 - len(rest)) // 2)
        ]
    )


def _triples(lattice: Lattice) -> Iterator[list[int]]:
    """Yield the columns of three variables whose pairs have columns, but not their product."""
    later: dict[int, dict[int, int]] = defaultdict(dict)
    for monomial, column in lattice.columns.items():
        if len(monomial) == 2 and monomial[0][1] == monomial[1][1] == 1:
            later[monomial[0][0]][monomial[1][0]] = column
    for a, partners in later.items():
        for b, pair in partners.items():
            for c in partners.keys() & later.get(b, {}).keys():
                if ((a, 1), (b, 1), (c, 1)) not in lattice.columns:
                    yield [-1, a, b, c, pair, partners[c], later[b][c]]
