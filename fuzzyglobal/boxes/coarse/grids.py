"""Rank bounds on a full grid of rows.

There a fit is a tensor whose fibres along input a lie in one space U_a, spanned by that input's
normalised degrees. The degrees sum to one, so U_a holds the constants, and only sets - 1 of its
dimensions are free. With linear consequents it holds 1 and x, and twice as many are free.

Split the table of targets into orthogonal parts, each outside those known functions along some
inputs and inside them along the rest. A part's error is at least its distance from U_a, for each
input a of the first kind, and so at least any mean of those distances. Collecting the shares by
input leaves a sum of problems of one input each: span some columns with U_a.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.problem.problem import Problem

RIVAL_SHARES = (1e-6, 0.3, 0.7)  # of the other inputs, beside 1 for the favoured one
FREE_SECONDS = 0.02
SVD_ERROR = 1e-13  # of a singular value, as a share of the targets' norm


class Axis(NamedTuple):
    """One input's problem. The squared distances of the columns from U_a count in the error."""

    levels: Floats
    columns: Floats  # orthogonal, the longest first
    rank_bound: float


def applies(problem: Problem) -> bool:
    """Whether the output factors over several inputs, whose levels the rows combine in full."""
    factors = problem.complete and not problem.structure.minimum and not problem.equation
    counts = [len(np.unique(column)) for column in problem.unscaled_X.T] if factors else []
    return len(counts) > 1 and math.prod(counts) == len(problem.y)


def split_by_axis(problem: Problem, allowance: Allowance) -> list[Axis]:
    """Return each input's problem, for the shares with the best rank bound; none if too slow.

    Every row counts with the least weight.
    """
    levels, places = zip(
        *(np.unique(column, return_inverse=True) for column in problem.unscaled_X.T), strict=True
    )
    count, longest = len(levels), max(map(len, levels))
    steps = len(problem.y) * min(longest, len(problem.y) // longest) * 3e-9 + 1e-5
    if steps * count**2 * 2**count > FREE_SECONDS + allowance.seconds:
        return []
    table = np.empty([len(each) for each in levels])
    table[places] = problem.y * math.sqrt(problem.weights.min())
    parts = _orthogonal_parts(table, levels, problem.design.order)
    free = [(sets - 1) * (1 + problem.design.order) for sets in problem.design.sets]
    splits = (
        [
            _axis(levels[axis], axis, parts, np.where(np.arange(count) == favoured, 1, rival), rank)
            for axis, rank in enumerate(free)
        ]
        for favoured in range(count)
        for rival in RIVAL_SHARES
    )
    return max(splits, key=lambda split: sum(axis.rank_bound for axis in split))


def _orthogonal_parts(
    table: Floats, levels: tuple[Floats, ...], order: int
) -> dict[tuple[int, ...], Floats]:
    """Return the parts, each under the inputs along which it is outside the known functions."""
    parts: dict[tuple[int, ...], Floats] = {(): table}
    for axis, values in enumerate(levels):
        powers = np.vander((values - values[0]) / (values[-1] - values[0]), 1 + order)
        known = np.linalg.qr(powers)[0]
        for outside, part in list(parts.items()):
            fibres = np.moveaxis(part, axis, -1)
            inside = fibres @ known
            parts[outside] = np.moveaxis(inside, -1, axis)
            parts[*outside, axis] = np.moveaxis(fibres - inside @ known.T, -1, axis)
    return parts


def _axis(
    levels: Floats, axis: int, parts: dict[tuple[int, ...], Floats], shares: Floats, free: int
) -> Axis:
    """No space with ``free`` dimensions misses less than the trailing singular values."""
    blocks = [
        np.moveaxis(part, axis, 0).reshape(len(levels), -1)
        * math.sqrt(shares[axis] / shares[list(outside)].sum())
        for outside, part in parts.items()
        if axis in outside
    ]
    vectors, values, _ = np.linalg.svd(np.hstack(blocks), full_matrices=False)
    values = np.maximum(values - SVD_ERROR, 0.0)
    return Axis(levels, vectors * values, float(values[free:] @ values[free:]))
