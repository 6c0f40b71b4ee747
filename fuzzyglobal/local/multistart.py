"""The strong multistart: chains of descents, each from a changed copy of the chain's best point."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.descent import marquardt, polish
from fuzzyglobal.local.landscape import Landscape, OutOfTimeError, Rows, rows_by_weight
from fuzzyglobal.local.moves import Moves
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution

SAMPLE_ROWS, ROWS_PER_PARAMETER = 1500, 12  # a chain explores on about so many rows
PROGRESS = 1e-4  # a smaller relative gain does not count as a new basin
NEAR = 1.02  # a point within this factor of its rival is worth polishing
PATIENCE = 2  # a chain ends after so many failures for each free parameter of the sets
FIRST_FIT_WORK = 2e9  # rows times parameters squared


class Multistart:
    """A resumable search for the best system. It is deterministic unless a clock cuts it short.

    Attributes:
        best: The best member of the family so far.
        starts: How many descents have begun.
    """

    def __init__(self, problem: Problem, seed: int = 0) -> None:
        self.problem, self._whole = problem, Landscape.of(problem)
        self.best: Solution | None = None
        self.starts = 0
        self._generator = np.random.default_rng(seed)
        self._maker = Starts(problem, self._whole)
        self._moves = Moves(self._maker, self._generator)
        self._offers: list[Floats] = []
        self._chains = 0
        self._begin_chain()

    def offer(self, parameters: Floats) -> None:
        """Keep a point if it is the best, and begin the next chain from it."""
        self._keep(parameters)
        self._offers = [parameters.copy()]

    @property
    def finished(self) -> bool:
        """Whether more starts cannot help: the fit is exact, or no set can move."""
        if not self._moves.axes:
            return self.starts > 0
        return self.best is not None and self.best.objective <= self._whole.exact

    @property
    def _record(self) -> float:
        return math.inf if self.best is None else self.best.objective

    def run(self, starts: int | None = None, seconds: float | None = None) -> Solution | None:
        """Make so many more starts, or as many as fit in ``seconds``, and return the best point."""
        if starts is None and seconds is None:
            raise TypeError("run needs starts or seconds")
        last = math.inf if starts is None else self.starts + starts
        self._whole.allow(seconds)
        with suppress(OutOfTimeError):
            if self.best is None:
                self._fit_even_sets()
            while self.starts < last and not self.finished:
                self._start()
        return self.best

    def _fit_even_sets(self) -> None:
        """Get a fair system however short the time, unless even that would take seconds."""
        sample = self._sample
        cheap = len(sample.rows.y) * sample.free.size**2 < FIRST_FIT_WORK
        sample.deadline, deadline = (
            math.inf if cheap else self._whole.deadline,
            self._whole.deadline,
        )
        try:
            if (point := self._maker.repair(self._maker.even, sample)) is not None:
                self._keep(sample.fit_consequents(point).point)
        finally:
            sample.deadline = deadline

    def _begin_chain(self) -> None:
        self._leader: Solution | None = None  # its error is that on the chain's rows
        self._bar: float | None = None  # the error on a sample that earns a descent on all rows
        self._failures = 0
        self._sample = self._draw_sample()

    def _draw_sample(self) -> Landscape:
        X, y, _, offset = self._whole.rows
        size = max(SAMPLE_ROWS, ROWS_PER_PARAMETER * self._whole.free.size) << self._chains // 4
        if 2 * size > len(y):
            return self._whole
        drawn = rows_by_weight(self.problem.weights, size, self._generator)
        rows, counts = np.unique(drawn, return_counts=True)
        return self._whole.with_rows(Rows(X[rows], y[rows], np.sqrt(counts / size), offset))

    def _start(self) -> None:
        if self._leader is not None and (
            self._offers or self._failures > PATIENCE * self._whole.sets.size + 2
        ):
            self._chains += 1
            self._begin_chain()
        self._sample.deadline = self._whole.deadline
        self._sample.check_clock()
        self.starts += 1
        self._failures += 1
        point = self._maker.repair(self._proposal(), self._sample)
        if point is None:
            return
        rival = math.inf if self._leader is None else self._leader.objective
        found = self._descend(point, self._sample, rival)
        if found.objective < rival:
            self._leader = found
            if found.objective < rival * (1 - PROGRESS):
                self._failures = 0
                if self._sample is not self._whole:
                    self._try_on_all_rows(found)

    def _proposal(self) -> Floats:
        if self._offers:
            return self._offers.pop()
        if self._leader is None:
            return self._maker.even if self.starts == 1 else self._moves.opening(self._sample)
        best = self.best or self._leader
        return self._moves.near(self._leader.point, best.point, self._sample)

    def _descend(self, point: Floats, landscape: Landscape, rival: float) -> Solution:
        """Return the end of a descent. Its best point is kept even if the clock cuts it short."""
        reached = Solution(math.inf, point)
        try:
            for reached in self._steps(point, landscape, rival):  # noqa: B007
                pass
        except OutOfTimeError:
            self._keep(reached.point)
            raise
        if landscape is self._whole and reached.objective < self._record:
            self._keep(reached.point)
        return reached

    def _steps(self, point: Floats, landscape: Landscape, rival: float) -> Iterator[Solution]:
        reached = Solution(math.inf, point)
        for reached in marquardt(landscape, point, rival):
            yield reached
        if reached.objective < NEAR * rival and not abs(reached.objective / rival - 1) < 1e-6:
            yield from polish(landscape, reached.point, min(self._record, rival))

    def _try_on_all_rows(self, found: Solution) -> None:
        """Descend on all rows, unless the best point's own basin does as well on the sample."""
        if self._bar is None:
            self._bar = math.inf
            if self._chains and self.best is not None:
                self._bar = self._descend(self.best.point, self._sample, math.inf).objective
        if found.objective < self._bar * (1 - PROGRESS):
            self._bar = found.objective
            if (point := self._maker.repair(found.point)) is not None:
                self._descend(point, self._whole, self._record)

    def _keep(self, point: Floats) -> None:
        found = self.problem.solution(point)
        if found is not None and (self.best is None or found.objective < self.best.objective):
            self.best = found
