"""The order of the work: a good fit first, then sweeps under rising thresholds."""

import math
from collections.abc import Generator

import numpy as np

from fuzzyglobal.arrays import Ints
from fuzzyglobal.chain.fits import Data, Fit, read_path
from fuzzyglobal.chain.ladder import Ladder
from fuzzyglobal.chain.lines import Records
from fuzzyglobal.chain.schedule import Schedule
from fuzzyglobal.chain.sweep import STEP_SECONDS, Report, Sites, Sweeper

Steps = Generator[
    float, None, None
]  # each pause tells roughly how many seconds of work preceded it

SMALL = 1_000_000  # rows² × segments, up to which the proof is also the fastest way to a fit
LARGE = 10_000  # rows, from which even a sweep over a few sites is worth a pause
FIRST_GRID, RADIUS, SHRINK = 16, 3, 4
CLOSE = 1e-10  # costs that differ by this share, or by ZERO, are the same but for rounding
ZERO = 1e-26
LOSS, MAX_ROUNDS = 1 + 1e-7, 50  # what rounding the centers may cost, and attempts to avoid more
HUGE = 1e9  # a consequent whose own rounding spoils the fit
MOST_NEGLIGIBLE = 1e-10  # however loose the tolerance, the first fit is a good one


class Strategy:
    """A search in progress. ``best`` and ``bound`` hold at every pause of ``run``."""

    def __init__(self, data: Data, knots: int, free_ends: bool, negligible: float) -> None:
        """A cost up to ``negligible`` needs no proof."""
        self.data, self.knots, self.free_ends = data, knots, free_ends
        self.negligible = min(max(negligible, ZERO), MOST_NEGLIGIBLE)
        self.count, self.segments = len(data.x), knots + 1 if free_ends else knots - 1
        self.sweeper = Sweeper(data.rows(), free_ends)
        self.sites = Sites.everywhere(self.count, self.segments, free_ends)
        self.schedule = Schedule(data, self.sweeper, self.segments)
        self.bound, self.solved = 0.0, False
        self.reached = 1.001 * float(data.weights @ data.y**2)  # by centers that are real numbers
        self._grid, self._grid_cost = FIRST_GRID, self.reached
        self._best: Fit | None = None
        self._latest: Fit | None = None  # the last path read, with its centers rounded
        self._unread: Records = None

    @property
    def has_fit(self) -> bool:
        return self._best is not None or self._unread is not None

    @property
    def best(self) -> Fit | None:
        if self._unread is not None:
            self._latest, self._unread = self._read(self._unread), None
            self._keep(self._latest)
        return self._best

    def run(self) -> Steps:
        yield from self._solve()
        if self.solved:
            yield from self._settle_on_floats()
            yield from self._tame()

    def _keep(self, fit: Fit | None) -> None:
        if fit is not None and (self._best is None or fit.cost < self._best.cost):
            self._best = fit

    @property
    def _lost_to_rounding(self) -> bool:
        return self.best is not None and self.best.cost > self.reached * LOSS + self.negligible

    def _solve(self) -> Steps:
        if self.count**2 * self.segments > SMALL:
            yield from self._find_fit()
        if self.reached > self.negligible:
            yield from self._prove()
        self.solved = self.solved or self.reached <= self.negligible

    def _settle_on_floats(self) -> Steps:
        """While the optimum needs centers between floats, shut those gaps and solve again."""
        last = self
        for _ in range(MAX_ROUNDS):
            rounded = last._latest if self._lost_to_rounding else None
            if rounded is None or np.abs(rounded.values).max() > HUGE:
                return
            data = last.data.with_sites_around(rounded.centers)
            if len(data.x) == last.count:
                return
            last.sweeper.release()
            last = Strategy(data, self.knots, self.free_ends, self.negligible)
            yield 0.0
            yield from last._solve()
            self._keep(last.best)
            self.bound = max(self.bound, last.bound)
            if not last.solved:
                return
            self.reached = last.reached

    def _read(self, path: Records) -> Fit:
        fit = read_path(self.data, path, self.free_ends)
        if not fit.cost <= path["cost"][-1] * (1 + CLOSE) + ZERO:  # its centers were rounded
            refitted = self.data.refit(fit.centers, fit.values)
            fit = fit if fit.cost <= refitted.cost else refitted
        return fit

    def _sweep(
        self, sites: Sites, threshold: float, seconds: float = math.inf
    ) -> Generator[float, None, Report]:
        report = yield from self.sweeper.sweep(sites, self.schedule.floors, threshold, seconds)
        if report.cost < self.reached:
            self.reached, self._unread = report.cost, report.path
        return report

    def _around(self, ends: Ints, stride: int, radius: int) -> Sites:
        """Return the sites within ``radius`` strides of each segment's present end."""
        below = np.minimum((ends - self.sites.first) // stride, radius)
        last = np.minimum(ends + radius * stride, self.sites.last)
        return Sites(ends - below * stride, last, stride)

    def _find_fit(self) -> Steps:
        """Solve on a grid of sites, finer than the last time, then on finer ones near its knots."""
        spacing = max(1, self.count // max(self._grid, 2 * self.segments))
        stride, radius = 1 << (spacing.bit_length() - 1), 3 * self._grid // 2
        ends = np.linspace(0, self.count - 1, self.segments + 1).astype(np.int64)[1:]
        ends = np.clip(ends // stride * stride, self.sites.first, self.sites.last)
        cost, self._grid = self._grid_cost, 4 * self._grid
        while self.reached > self.negligible:
            report = yield from self._sweep(self._around(ends, stride, radius), cost * (1 - CLOSE))
            moved = 0
            if report.path is not None:
                found = (report.path["site"] - report.path["in_gap"])[1:]
                moved, ends, cost = np.abs(found - ends).max(), found, report.cost
            if radius > RADIUS:
                self._grid_cost = cost
            if moved < radius * stride:
                if stride == 1:
                    return
                stride = -(-stride // SHRINK)
            radius = RADIUS
            if self.count > LARGE:
                yield 0.0

    def _prove(self) -> Steps:
        """Raise the floors, and sweep above them for a while, until a sweep ends the search."""
        schedule, fit = self.schedule, None
        while not self.solved:
            yield from schedule.improve(fit)
            self.bound = max(self.bound, schedule.floors.total * (1 - CLOSE) - ZERO)
            fit = self.best
            seconds = schedule.next_seconds(fit)
            yield from self._climb(seconds / 3)
            if seconds == math.inf:
                return

    def _climb(self, seconds: float) -> Steps:
        """Sweep all sites until the optimum is found, or the seconds or the memory run out.

        A sweep that finds nothing raises the bound to its threshold.
        """
        count, segments, floor = self.count, self.segments, self.schedule.floors.total
        height = max(
            self.schedule.shortfall,
            1.15 * (self.bound - floor),
            (self.reached - floor) / 32 if self.has_fit else self.negligible,
        )
        ladder = Ladder(floor, height, count * segments / 2)
        while self.reached > self.negligible:
            top = self.reached * (1 + CLOSE) + ZERO
            threshold = ladder.threshold(top)
            report = yield from self._sweep(self.sites, threshold, seconds)
            self.bound = max(self.bound, min(report.bound, self.reached) * (1 - CLOSE / 100))
            if report.path is not None or (threshold == top and report.bound > -math.inf):
                break
            if self.has_fit:
                yield 0.0
            if 4 * self._grid < count and report.effort > 50 * segments * self._grid**2:
                yield from self._find_fit()
            if report.bound == -math.inf:
                return
            ladder.climb(report.effort)
            seconds -= report.effort * STEP_SECONDS
        self.solved = True

    def _tame(self) -> Steps:
        """Try knots on abscissae alone, if the optimum has a spike or no floats can hold it."""
        best, y = self.best, self.data.y
        if best is None:
            return
        low, high = y.min(), y.max()
        spike = best.values.min() < 2 * low - high or best.values.max() > 2 * high - low
        if spike or self._lost_to_rounding:
            threshold = best.cost * (1 + CLOSE) + ZERO
            sites = self.sites._replace(gaps=False)
            report = yield from self.sweeper.sweep(sites, self.schedule.floors, threshold)
            if report.path is not None:
                self._best = self._read(report.path)
