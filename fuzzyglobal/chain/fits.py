"""Broken lines as centers and consequents: reading one off a path, and fitting one directly."""

from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.chain.lines import ROW, Records

SPAN = 1e30  # the range of x in the rows, which keeps squares of steps far from under- and overflow
LEAST_STEP = 1e-120  # as a share of the range
LEAST_WEIGHT = 1e-60


class Fit(NamedTuple):
    cost: float
    centers: Floats
    values: Floats


class Data(NamedTuple):
    """Rows in the order of x, with no abscissa twice."""

    x: Floats
    y: Floats
    weights: Floats

    def rows(self) -> Records:
        """Return the rows as the kernels read them, and an empty one after the last."""
        rows, x = np.zeros(len(self.x) + 1, ROW), self.x
        rows["step"][1:-1] = np.maximum((x[1:] - x[:-1]) / (x[-1] - x[0]), LEAST_STEP) * SPAN
        rows["shut"][1:-1] = np.nextafter(x[:-1], np.inf) == x[1:]
        rows["value"][:-1] = self.y
        rows["weight"][:-1] = np.maximum(self.weights, LEAST_WEIGHT)
        return rows

    def with_sites_around(self, centers: Floats) -> "Data":
        """Add weightless rows on each center and the floats beside it, which shuts those gaps."""
        near = [np.nextafter(centers, self.x[0]), centers, np.nextafter(centers, self.x[-1])]
        sites = np.setdiff1d(near, self.x)
        at = self.x.searchsorted(sites)
        added = zip(self, (sites, self.y[at], np.full(len(at), LEAST_WEIGHT)), strict=True)
        return Data(*(np.insert(column, at, new) for column, new in added))

    def is_resolved(self) -> bool:
        """Tell whether ``rows`` keeps every ratio of steps that matters, to rounding."""
        steps = np.diff(self.x) / (self.x[-1] - self.x[0])
        lifted, small = steps < LEAST_STEP, steps < LEAST_STEP * 1e20
        return not lifted.any() or not (small[1:] & small[:-1]).any()

    def residuals(self, centers: Floats, values: Floats) -> Floats:
        outputs = np.interp(self.x, centers, values)
        if not np.isfinite(outputs).all():  # a slope overflowed, across a gap next to zero
            left, share = self._locate(centers)
            outputs = (1 - share) * values[left] + share * values[left + 1]
        return self.y - outputs

    def score(self, centers: Floats, values: Floats) -> Fit:
        return Fit(float(self.weights @ self.residuals(centers, values) ** 2), centers, values)

    def refit(self, centers: Floats, values: Floats) -> Fit:
        """Return the least-squares consequents; those that no row decides stay at ``values``."""
        left, share = self._locate(centers)
        count, rest = len(centers), 1 - share
        residuals = self.residuals(centers, values)

        def gather(side: int, terms: Floats) -> Floats:
            return np.bincount(left + side, self.weights * terms, count).astype(float)

        diagonal = (gather(0, rest * rest) + gather(1, share * share)) * (1 + 1e-12) + 1e-300
        right = gather(0, rest * residuals) + gather(1, share * residuals)
        steps = _solve_tridiagonal(diagonal, gather(0, rest * share), right)
        return self.score(centers, values + steps)

    def _locate(self, centers: Floats) -> tuple[Ints, Floats]:
        """Return each row's segment, and how far along it the row lies."""
        left = np.clip(np.searchsorted(centers, self.x, "right") - 1, 0, len(centers) - 2)
        widths = centers[left + 1] - centers[left]
        offsets = np.clip(self.x - centers[left], 0, widths)
        return left, np.divide(offsets, widths, out=1.0 * (self.x >= centers[-1]), where=widths > 0)


def _solve_tridiagonal(diagonal: Floats, beside: Floats, right: Floats) -> Floats:
    """Solve a positive definite system, which spares the chain method the import of SciPy."""
    pivots, links, values = diagonal.tolist(), beside.tolist(), [*right.tolist(), 0.0]
    for i in range(1, len(pivots)):
        factor = links[i - 1] / pivots[i - 1]
        pivots[i] -= factor * links[i - 1]
        values[i] -= factor * values[i - 1]
    for i in reversed(range(len(pivots))):
        values[i] = (values[i] - links[i] * values[i + 1]) / pivots[i]
    return np.array(values[:-1])


def read_path(data: Data, path: Records, free_ends: bool) -> Fit:
    """Return the fit that a sweep's states describe, from the last one back to the first."""
    x = data.x
    names = ("site", "in_gap", "vertex", "anchor", "gain", "low", "high")
    sites, in_gap, vertices, anchors, gains, lows, highs = (path[name].tolist() for name in names)
    last = len(sites) - 1
    end, end_value = x[-1], lows[last]  # where the segment being read is last known
    centers, values, value = [end], [end_value], anchors[last]
    for level in range(last - 1, -1, -1):
        here = x[sites[level]]
        if in_gap[level]:
            before, low, high = x[sites[level] - 1], lows[level], highs[level]
            flat = free_ends and level == last - 1
            rise = 0.0 if flat else (end_value - value) * ((here - before) / (end - here))
            left_miss, right_miss = abs(value - rise - low), abs(value - high)
            share = left_miss / (left_miss + right_miss) if left_miss else 0.0
            centers.append(min(before + share * (here - before), here))
            gentler = abs(rise) < abs(high - low)
            values.append(value - (1 - share) * rise if gentler else low + share * (high - low))
            end, end_value = before, low
        else:
            centers.append(here)
            values.append(value)
            end, end_value = here, value
        value = anchors[level] + gains[level] * (value - vertices[level])
    knots = slice(-2, 0, -1) if free_ends else slice(None, None, -1)
    return data.score(np.array(centers[knots]), np.array(values[knots]))


def even_fit(data: Data, knots: int) -> Fit:
    """Return the best fit whose knots are spread evenly over the rows."""
    sites = np.linspace(0, len(data.x) - 1, knots).round().astype(np.int64)
    return data.refit(data.x[sites], data.y[sites])


def interpolant(data: Data, knots: int) -> Fit:
    """Return the line through every row, with the spare knots shared among the gaps by width."""
    x, spare = data.x, knots - len(data.x)
    if len(x) == 1:
        return Fit(0.0, np.full(knots, x[0]), np.full(knots, data.y[0]))
    taken = np.round((x - x[0]) / (x[-1] - x[0]) * spare) + np.arange(len(x))
    centers = np.interp(np.arange(knots), taken, x)
    return data.score(centers, np.interp(np.arange(knots), taken, data.y))
