"""The order of the work: a good fit first, then sweeps under rising thresholds."""

import math
from collections.abc import Generator

import numpy as np

from fuzzyglobal.arrays import Ints
from fuzzyglobal.chain.fits import Data, Fit, read_path
from fuzzyglobal.chain.floors import Floors, disjoint_floors
from fuzzyglobal.chain.sweep import Path, Sites, Sweep

Steps = Generator[None, None, None]

COARSE_SITES = 16
SHRINK = 3
RADIUS = 3
FIRST_JOINS = 1_000_000
EASY = 2_000_000
CLOSE = 1e-10  # a sweep this far under a cost, relatively, proves it


class Strategy:
    """A search in progress. ``best`` and ``bound`` hold at every pause of ``run``."""

    def __init__(self, data: Data, knots: int, free_ends: bool) -> None:
        self.data, self.rows, self.free_ends = data, data.rows(), free_ends
        self.count, self.segments = len(data.x), knots + 1 if free_ends else knots - 1
        self.floors = Floors.zero(self.count, self.segments)
        self.best: Fit | None = None
        self.bound = 0.0
        self.ceiling = 1.001 * float(data.weights @ data.y**2)  # some real knots reach this cost
        self.negligible = 0.0  # a cost that needs no proof
        self.effort = 0
        # Each sloping segment spans a gap at least, which leaves only these sites for its end.
        self._earliest = np.arange(self.segments) + (0 if free_ends else 1)
        self._latest = self._earliest + (self.count - knots)
        self._earliest[-1] = self._latest[-1] = self.count - 1

    def run(self) -> Steps:
        count = self.count
        block = min(-(-count * count // (2 * FIRST_JOINS)), math.isqrt(count))
        if block == 1:
            yield from self._raise_floors(block)
        yield from self._find_fit()
        if self.ceiling <= self.negligible:
            return
        if block > 1:
            yield from self._raise_floors(block)
        yield from self._prove(block)

    def _sweep(self, sites: Sites, threshold: float) -> Generator[None, None, Path | None]:
        self._last = Sweep(self.rows, self.free_ends, sites, self.floors, threshold)
        path = yield from self._last.run()
        self.effort += self._last.effort
        if path is not None:
            self.ceiling = min(self.ceiling, path.cost)
            self._keep(read_path(self.data, path.states, self.free_ends), path.cost)
        return path

    def _keep(self, fit: Fit, promised: float) -> None:
        if fit.cost > promised * (1 + CLOSE) + 1e-24:  # centers were rounded to floats
            fit = min(fit, self.data.refit(fit.centers, fit.values), key=lambda each: each.cost)
        if self.best is None or fit.cost < self.best.cost:
            self.best = fit

    def _raise_floors(self, block: int) -> Steps:
        self.floors = yield from disjoint_floors(self.rows, self.segments, self.free_ends, block)
        self.bound = max(self.bound, float(self.floors.table[0, -1]) * (1 - CLOSE))

    def _around(self, ends: Ints, stride: int, radius: int) -> Sites:
        """Return the sites within ``radius`` strides of each segment's present end."""
        below = np.minimum((ends - self._earliest) // stride, radius)
        last = np.minimum(ends + radius * stride, self._latest)
        return Sites(ends - below * stride, last, stride)

    def _find_fit(self) -> Steps:
        """Solve on a coarse grid of sites, then on finer ones around the knots found."""
        stride = max(1, self.count // max(COARSE_SITES, 2 * self.segments))
        ends = np.linspace(self._earliest[0], self.count - 1, self.segments).astype(np.int64)
        ends = np.clip(ends // stride * stride, self._earliest, self._latest)
        radius = 32
        while self.ceiling > self.negligible:
            before = self.ceiling
            sites = self._around(ends, stride, radius)
            path = yield from self._sweep(sites, before * (1 - CLOSE))
            moved = 0
            if path is not None:
                found = (path.states["site"] - path.states["in_gap"])[1:]
                moved, ends = int(np.abs(found - ends).max()), found
            if moved < radius * stride:
                if stride == 1:
                    return
                stride = -(-stride // SHRINK)
            radius = RADIUS

    def _prove(self, block: int) -> Steps:
        """Sweep all sites. One that finds nothing raises the bound to its threshold."""
        sites = Sites(self._earliest, self._latest)
        step = (self.ceiling - self.bound) / (1 if self.count**2 * self.segments < EASY else 8)
        effort = 0
        while self.ceiling > self.negligible and self.bound < self.ceiling * (1 - 2 * CLOSE):
            top = self.ceiling * (1 - CLOSE)
            threshold = top if self.bound + 1.5 * step >= top else self.bound + step
            path = yield from self._sweep(sites, threshold)
            if not self._last.complete:
                return
            reached = threshold if path is None else path.cost
            self.bound = max(self.bound, reached - self.segments * self._last.tie)
            if path is None and threshold == top:
                return
            if self._last.effort < 3 * effort + 20 * self.count:
                step *= 2
            effort = self._last.effort
            if block > 1 and 40 * effort > self.count**2 // block * 2:
                block = max(1, block // 4)
                yield from self._raise_floors(block)
