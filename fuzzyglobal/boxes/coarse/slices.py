"""Bounds from the chain method. Along one input, the output of a product partition with constant
consequents is a broken line; and bounds on disjoint rows, or on orthogonal columns, add.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.boxes.coarse.grids import Axis
from fuzzyglobal.chain.relaxation import ChainRelaxation
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Budget
from fuzzyglobal.search.verdict import Tolerance

LEAST_SECONDS, PAUSE = 1e-3, 0.1  # of work on one slice, and between two looks at the clock


class _Slice(NamedTuple):
    x: Floats
    y: Floats
    weights: Floats


def applies(problem: Problem) -> bool:
    return problem.sums_to_one and problem.design.order == 0


def slice_bound(problem: Problem, allowance: Allowance) -> float:
    """Fit each group of rows that differ in one input alone, and take the best input."""
    X, best = problem.unscaled_X, 0.0
    for axis, sets in enumerate(problem.design.sets):
        others = np.delete(X, axis, 1)
        order = np.lexsort((X[:, axis], *others.T))
        starts = np.flatnonzero((others[order[1:]] != others[order[:-1]]).any(axis=1)) + 1
        edges = np.concatenate([[0], starts, [len(X)]])
        long = np.flatnonzero(np.diff(edges) > sets)
        groups = sorted((order[edges[at] : edges[at + 1]] for at in long), key=len, reverse=True)
        pieces = [_Slice(X[rows, axis], problem.y[rows], problem.weights[rows]) for rows in groups]
        best = max(best, _total(problem, axis, pieces, allowance.share(1 / X.shape[1])))
    return best


def grid_bound(problem: Problem, split: Sequence[Axis], allowance: Allowance) -> float:
    """Fit a broken line to each column of each input's problem, where that beats its rank bound."""
    total = 0.0
    for axis, (levels, columns, rank_bound) in enumerate(split):
        pieces = [_Slice(levels, column, np.ones(len(levels))) for column in columns.T]
        total += max(rank_bound, _total(problem, axis, pieces, allowance.share(1 / len(split))))
    return total


def _total(problem: Problem, axis: int, pieces: Sequence[_Slice], allowance: Allowance) -> float:
    """Add the bounds of as many slices as there is time for."""
    first, last = problem.set_columns(axis)[[0, -1], 0]
    free_ends = problem.upper[first] > 0 or problem.lower[last] < 1
    pieces = pieces[: 1 + int(allowance.seconds / LEAST_SECONDS)]
    knots, each = max(problem.design.sets[axis], 2), allowance.share(1 / max(len(pieces), 1))
    return sum(_least_cost(piece, knots, bool(free_ends), each) for piece in pieces)


def _least_cost(piece: _Slice, knots: int, free_ends: bool, allowance: Allowance) -> float:
    """Knots beyond a slice's rows do no more for it than knots at its ends."""
    total = piece.weights.sum()
    weights = piece.weights / total
    y = piece.y - weights @ piece.y
    variance = float(weights @ y**2)
    if variance < 1e-24 or allowance.is_over:
        return 0.0
    chain = ChainRelaxation(piece.x, y / np.sqrt(variance), weights, knots, free_ends, 0.0)
    node, seconds = chain.root(), allowance.seconds
    while seconds > 0 and not allowance.is_over:
        left = allowance.deadline - clock.now()
        outcome = chain.work(node, Budget(None, Tolerance(), 1, min(seconds, PAUSE), left))
        if not outcome.open:
            return float(total * variance * outcome.discarded)
        node, seconds = outcome.open[0], seconds - PAUSE
    return float(total * variance * node.bound)
