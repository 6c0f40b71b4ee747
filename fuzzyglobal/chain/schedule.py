"""Ever better floors, in the order of their cost."""

import math
from collections.abc import Generator

import numpy as np

from fuzzyglobal.chain.fits import Data, Fit
from fuzzyglobal.chain.floors import Floors, disjoint_floors, floor_seconds
from fuzzyglobal.chain.subsets import subset_floors
from fuzzyglobal.chain.sweep import Sweeper

FIRST_SECONDS = 0.03
BREAK_GAIN = 3.0  # what a segment gains by fitting noise more freely, in variances of the noise
SUBSET_ROWS, ROW_SECONDS = 250, 5e-6  # of the first subsets; the time is for each segment
SUBSET_GROWTH, COST_GROWTH = 3, 5.0


class Schedule:
    def __init__(self, data: Data, sweeper: Sweeper, segments: int) -> None:
        self.data, self.sweeper, self.segments, self.count = data, sweeper, segments, len(data.x)
        self.floors = Floors.zero(self.count, segments)
        self.shortfall = 0.0  # how far the optimum is expected above the floors, at least
        self._block = math.isqrt(self.count)  # of the next disjoint floors; 0 if there are none
        while self._block > 1 and self._block_seconds(self._block // 2) < FIRST_SECONDS:
            self._block //= 2
        self._subsets = self.count // max(SUBSET_ROWS, 20 * segments)
        self._subset_seconds = self.count * segments * ROW_SECONDS

    def next_seconds(self, fit: Fit | None) -> float:
        """Estimate the work of the next floors, which is infinite if none would be better."""
        return min(self._block_seconds(self._block), self._seconds_by_subsets(fit))

    def improve(self, fit: Fit | None) -> Generator[float, None, None]:
        segments, flat_ends, old = self.segments, self.sweeper.flat_ends, self.floors
        if fit is not None and self._seconds_by_subsets(fit) < self._block_seconds(self._block):
            residuals = self.data.residuals(fit.centers, fit.values)
            self.sweeper.release()  # the subsets' sweeps need memory of their own
            new, seconds = yield from subset_floors(
                self.data, segments, flat_ends, self._subsets, residuals
            )
            self.shortfall = self._subsets * self._noise_gain(fit)
            self._subsets //= SUBSET_GROWTH
            self._subset_seconds = COST_GROWTH * max(seconds, self._subset_seconds / 2)
        else:
            new = yield from disjoint_floors(self.sweeper.rows, segments, flat_ends, self._block)
            self._block = self._block // 8 if self._block >= 32 else int(self._block > 1)
            self.shortfall = max(self.shortfall, BREAK_GAIN * segments * new.total / self.count)
        if old.table.shape == new.table.shape:
            np.maximum(old.table, new.table, out=new.table)
        self.floors = new._replace(total=max(old.total, new.total))

    def _block_seconds(self, block: int) -> float:
        return floor_seconds(self.count, self.segments, block) if block else math.inf

    def _seconds_by_subsets(self, fit: Fit | None) -> float:
        """Skip the numbers of subsets whose own noise would cost about as much as they gain."""
        if fit is None or self._subsets < 2 or self.floors.thinning > 1:
            return math.inf
        loss = 2 * self._noise_gain(fit)
        while self._subsets > 1 and self._subsets * loss > fit.cost - self.floors.total:
            self._subsets //= 2
            self._subset_seconds *= COST_GROWTH / 2
        return self._subset_seconds if self._subsets > 1 else math.inf

    def _noise_gain(self, fit: Fit) -> float:
        """Estimate what one subset gains by fitting its own noise."""
        jitter = np.diff(self.data.residuals(fit.centers, fit.values)) ** 2 / 2
        lighter = np.minimum(self.data.weights[1:], self.data.weights[:-1])
        return BREAK_GAIN * self.segments * float(lighter @ jitter) / self.count
