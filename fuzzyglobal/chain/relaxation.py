"""The chain method as the tree sees it: one node, whose bound rises from call to call."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.chain.fits import Data, Fit, even_fit, interpolant
from fuzzyglobal.chain.strategy import Strategy
from fuzzyglobal.search.contract import Budget, Node, Outcome, Solution

GRACE = 0.3  # seconds past the time limit that the first fit may take


class _Paused(NamedTuple):
    strategy: Strategy
    steps: Iterator[float]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a generator cannot leave its process


class ChainRelaxation:
    """The best broken line with ``knots`` free knots, under no further constraint.

    ``x`` increases strictly, ``y`` is standardised, and the positive ``weights`` sum to one.
    Objectives are the weighted sum of squares plus ``offset``. A point is the centers followed by
    the consequents. A node's state counts how often the search has had to start.
    """

    def __init__(
        self, x: Floats, y: Floats, weights: Floats, knots: int, free_ends: bool, offset: float
    ) -> None:
        self.data = Data(x, y, weights)
        self.knots, self.free_ends, self.offset = knots, free_ends, offset

    def root(self) -> Node:
        return Node(self.offset, np.zeros(1))

    def work(self, node: Node, budget: Budget) -> Outcome:
        if self.knots >= len(self.data.x):
            return Outcome([], [self._solution(interpolant(self.data, self.knots))], self.offset)
        if not self.data.y.any():
            return Outcome([], [self._solution(even_fit(self.data, self.knots))], self.offset)
        paused, state, seconds = node.hint, node.state, budget.seconds
        if paused is None:  # each restart runs twice as long, so a search that loses hints ends too
            negligible = budget.tolerance.absolute / 2
            strategy = Strategy(self.data, self.knots, self.free_ends, negligible)
            paused, seconds = _Paused(strategy, strategy.run()), seconds * 2 ** min(state[0], 60)
            state = state + 1
        ended = _resume(paused, seconds, clock.now() + budget.seconds_left)
        solution = self._solution(paused.strategy.best or even_fit(self.data, self.knots))
        bound = max(node.bound, self._bound(paused.strategy, solution, budget))
        if ended:
            return Outcome([], [solution], bound)
        return Outcome([Node(bound, state, paused)], [solution])

    def _bound(self, strategy: Strategy, solution: Solution, budget: Budget) -> float:
        """The bound allows for rounding, except where the tolerance is finer than rounding."""
        if not self.data.is_resolved():
            return self.offset
        bound = self.offset + strategy.bound
        if strategy.solved and strategy.reached > strategy.negligible:
            needed = budget.tolerance.cutoff(solution.objective)
            bound = max(bound, min(needed, self.offset + strategy.reached))
        return bound

    def _solution(self, fit: Fit) -> Solution:
        return Solution(fit.cost + self.offset, np.concatenate([fit.centers, fit.values]))


def _resume(paused: _Paused, seconds: float, deadline: float) -> bool:
    """Go on for about that much work, and until there is a fit; tell whether the search ended."""
    for spent in paused.steps:
        seconds, late = seconds - spent, clock.now() - deadline
        if late > GRACE or ((seconds <= 0 or late >= 0) and paused.strategy.has_fit):
            return False
    return True
