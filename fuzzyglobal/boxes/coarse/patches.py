"""Fit each patch between a product partition's knots on its own, for all knots at once.

On a patch the output is a polynomial: linear in each input, times the consequents' own terms. So
the least sum of the patches' own errors, over all cuts into strips, bounds the family.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.boxes.coarse.patch_fits import Rows, fit_patches
from fuzzyglobal.boxes.coarse.strips import Strips
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem

BINS = (4, 6, 8, 11, 16, 23, 32, 45, 64, 90, 128, 181, 256, 512, 1024)
MAX_PATCHES = 2**24
MAX_INPUTS = 30  # each is an axis of an array
CHUNK = 2**19  # numbers in a temporary array
SUM_SECONDS, PAUSE = 2e-9, 0.05


def applies(problem: Problem) -> bool:
    return problem.sums_to_one and problem.X.shape[1] <= MAX_INPUTS


def patch_bounds(problem: Problem, allowance: Allowance) -> Iterator[float]:
    """Yield the bound with knots that all strips share, then with finer bins and knots apart."""
    rows, levels = _rows(problem)
    if len(rows.y) <= len(rows.powers):
        return
    plans: dict[bool, list[Strips]] = {}
    for bins in BINS:
        axes = [Strips.of(problem, axis, *each, bins) for axis, each in enumerate(levels)]
        fitting = _fitting_seconds(rows, axes)
        if fitting > allowance.seconds / 2 or allowance.is_over:
            break
        plans[fitting + _sharing_seconds(axes) <= allowance.seconds / 2] = axes
        if bins > max(len(values) for values, _ in levels):
            break
    for shared, axes in plans.items():
        costs = _costs(rows, axes, allowance)
        if not shared:
            for strips in reversed(axes[1:]):
                costs = strips.cheapest(np.moveaxis(costs, -1, 0))
        yield _least_shared(costs[..., None], axes if shared else axes[:1], allowance)


def _rows(problem: Problem) -> tuple[Rows, list[tuple[Floats, Ints]]]:
    """Return the rows, and each input's scaled levels with their counts."""
    order = np.argsort(problem.unscaled_X[:, -1], kind="stable")
    X, levels, places = problem.unscaled_X[order], [], []
    for column, scaled in zip(X.T, problem.X[order].T, strict=True):
        _, first, place, counts = np.unique(column, True, True, True)
        levels.append((scaled[first], counts))
        places.append(place)
    rows = Rows(
        X * 2.0 ** -np.frexp(np.ptp(X, axis=0))[1],  # which rounds nothing
        np.column_stack(places),
        problem.y[order],
        problem.weights[order],
        _powers(problem.design),
    )
    return rows, levels


def _powers(design: Design) -> Ints:
    """Return the inputs' powers in each term. A lone set has the degree 1 everywhere."""
    degrees = np.array(list(product(*(range(min(sets, 2)) for sets in design.sets))))
    consequents = np.eye(1 + design.order * len(design.sets), len(design.sets), -1, np.int64)
    return np.unique(np.concatenate(degrees[:, None] + consequents), axis=0)


def _fitting_seconds(rows: Rows, axes: Sequence[Strips]) -> float:
    """Estimate the work of ``_costs``, as if the rows were spread evenly."""
    patches, spans = math.prod(len(strips.spans) for strips in axes), axes[-1].spans
    if patches > MAX_PATCHES:
        return math.inf
    sizes = rows.places.max(axis=0) + 1
    passes = math.prod(
        np.diff(strips.spans).sum() / size for strips, size in zip(axes[:-1], sizes, strict=False)
    )
    passes *= 2 + (sizes[-1] - np.unique(spans[spans[:, 1] < sizes[-1], 0])[1:]).sum() / sizes[-1]
    terms, scans = len(rows.powers), patches / len(spans)
    return len(rows.y) * (passes * terms * (terms + 24) * 5e-10 + scans * 3e-9) + patches * 2e-8


def _sharing_seconds(axes: Sequence[Strips]) -> float:
    combinations = math.prod(strips.row_count for strips in axes[:-1])
    per_combination = 2 * axes[-1].pairs + 4 * len(axes[-1].spans) * len(axes[0].choices)
    return SUM_SECONDS * combinations * per_combination


def _costs(rows: Rows, axes: Sequence[Strips], allowance: Allowance) -> Floats:
    """Return each patch's least error, or 0 for those that there was no time for."""
    shape = [len(strips.spans) for strips in axes]
    costs = np.zeros((math.prod(shape[:-1]), shape[-1]))
    batch = 1 + int(len(costs) * PAUSE / _fitting_seconds(rows, axes))
    for start in range(0, len(costs), batch):
        if allowance.is_over:
            break
        part = costs[start : start + batch]
        chosen = np.unravel_index(np.arange(start, start + len(part)), [*shape[:-1], 1])
        spans = np.stack([strips.spans[at] for strips, at in zip(axes, chosen, strict=True)], 1)
        fit_patches(rows, spans, axes[-1].spans, part)
    return costs.reshape(shape)


def _least_shared(costs: Floats, axes: Sequence[Strips], allowance: Allowance) -> float:
    """Return the least total over a row of strips on each axis, and over the last index."""
    if len(axes) == 1:
        return float(axes[0].cheapest(costs).min())
    rows, least = axes[0].rows(), math.inf
    step = 1 + CHUNK // costs[0].size
    for start in range(0, len(rows), step):
        if allowance.is_over:
            return 0.0
        totals = np.moveaxis(costs[rows[start : start + step].T].sum(axis=0), 0, -1)
        totals = np.ascontiguousarray(totals).reshape(*costs.shape[1:-1], -1)
        least = min(least, _least_shared(totals, axes[1:], allowance))
    return least
