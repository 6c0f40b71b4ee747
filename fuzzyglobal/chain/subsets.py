"""Floors that keep continuity, for data that jump or wander.

There, segments that need not meet fit far better than a broken line, and their floors are weak.
Deal the rows into several subsets instead. Bounds on disjoint rows add, and a subset is small
enough to sweep from the right with weak floors. Each subset fits its own noise, so this suits data
whose error is not mostly noise.
"""

from collections.abc import Generator

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.chain.fits import Data
from fuzzyglobal.chain.floors import Floors, disjoint_floors
from fuzzyglobal.chain.lines import Records
from fuzzyglobal.chain.sweep import STEP_SECONDS, Sites, Sweeper

ROUNDING = 1e-11


def subset_floors(
    data: Data, segments: int, flat_ends: bool, subsets: int, residuals: Floats
) -> Generator[float, None, tuple[Floors, float]]:
    """Return the floors, and the seconds of work. They are tight for fits as good as the given.

    Each threshold is a little above that fit's cost, so that the floors under worse fits clear it.
    """
    count, total, seconds = len(data.x), 0.0, 0.0
    gains = np.zeros((count + 2, segments + 1))  # what each row adds to the floors after it
    for start in range(subsets):
        rows = np.arange(start, count, subsets)[::-1]
        mirror = Data(-data.x[rows], data.y[rows], data.weights[rows])
        sweeper = Sweeper(mirror.rows(), flat_ends)
        sites = Sites.everywhere(len(rows), segments, flat_ends)
        floors = yield from disjoint_floors(sweeper.rows, segments, flat_ends, 1)
        threshold = float(mirror.weights @ residuals[rows] ** 2) * (1 + segments / len(rows))
        report = yield from sweeper.sweep(sites, floors, threshold)
        if report.bound > -np.inf:
            heads = _head_costs(sweeper.states[: report.states], sites, floors, threshold)
            gains[rows] = np.diff(np.maximum(heads - report.rounding, 0.0), axis=0, prepend=0.0)
            total += max(report.bound, 0.0)
        seconds += report.effort * STEP_SECONDS
        yield 0.0
    table = np.cumsum(gains[::-1], axis=0)[::-1] * (1 - ROUNDING)
    return Floors(np.ascontiguousarray(table), 1, total * (1 - ROUNDING)), seconds


def _head_costs(states: Records, sites: Sites, floors: Floors, threshold: float) -> Floats:
    """Bound the cost of the rows up to each site, with each number of segments.

    It is the lowest point of the sweep's envelope there, or else at least the ceiling. That needs
    floors with blocks of one row: they drop no early part of a fit that ends under its ceiling.
    """
    count, segments = sites.last[-1] + 1, len(sites.last)
    heads = threshold - floors.table[1 : count + 1, ::-1]
    newest_parent, starts = np.maximum.accumulate(states["parent"]), [1]
    for _ in range(segments - 1):
        starts.append(max(int(newest_parent.searchsorted(starts[-1])), starts[-1]))
    on_rows = np.flatnonzero(states["in_gap"] == 0)[1:]
    cost, weight, vertex, start, stop, site = (
        states[name][on_rows] for name in ("cost", "weight", "vertex", "start", "stop", "site")
    )
    lowest = cost + weight * (np.clip(vertex, start, stop) - vertex) ** 2
    np.minimum.at(heads, (site, np.searchsorted(starts, on_rows, "right")), lowest)
    row = np.arange(count)[:, None]
    heads[:, 1:] *= (sites.first <= row) & (row <= sites.last)
    heads[:, 0] = 0.0
    return np.maximum.accumulate(np.maximum(heads, 0.0), axis=0)
