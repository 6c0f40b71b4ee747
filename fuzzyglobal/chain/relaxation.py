"""The chain method as the tree sees it: one node, whose bound rises from call to call."""

import time

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.chain.fits import Data, Fit, even_fit, interpolant
from fuzzyglobal.chain.strategy import Strategy
from fuzzyglobal.search.contract import Budget, Node, Outcome, Solution


class ChainRelaxation:
    """The best broken line with ``knots`` free knots, under no further constraint.

    ``x`` increases strictly, ``y`` is standardised, and the positive ``weights`` sum to one.
    Objectives are the weighted sum of squares plus ``offset``. A point is the centers followed by
    the consequents.
    """

    def __init__(
        self, x: Floats, y: Floats, weights: Floats, knots: int, free_ends: bool, offset: float
    ) -> None:
        self.data = Data(x, y, weights)
        self.knots, self.free_ends, self.offset = knots, free_ends, offset

    def root(self) -> Node:
        return Node(self.offset, np.zeros(1))

    def work(self, node: Node, budget: Budget) -> Outcome:
        start = time.perf_counter()
        if self.knots >= len(self.data.x):
            return self._outcome(interpolant(self.data, self.knots), self.offset)
        if not self.data.y.any():
            return self._outcome(even_fit(self.data, self.knots), self.offset)
        if node.hint is None:
            strategy = Strategy(self.data, self.knots, self.free_ends)
            steps = strategy.run()
        else:
            strategy, steps = node.hint
        strategy.negligible = 0.5 * budget.tolerance.absolute
        for _ in steps:
            if time.perf_counter() - start >= budget.seconds:
                best = strategy.best or even_fit(self.data, self.knots)
                bound = max(node.bound, self.offset + strategy.bound)
                paused = Node(bound, node.state, (strategy, steps))
                return Outcome([paused], [self._solution(best)])
        best = strategy.best or even_fit(self.data, self.knots)
        return self._outcome(best, max(node.bound, self.offset + strategy.bound))

    def _solution(self, fit: Fit) -> Solution:
        return Solution(fit.cost + self.offset, np.concatenate([fit.centers, fit.values]))

    def _outcome(self, fit: Fit, bound: float) -> Outcome:
        return Outcome([], [self._solution(fit)], bound)
