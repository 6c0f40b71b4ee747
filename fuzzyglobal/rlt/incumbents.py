"""Decide when an LP point is worth turning into a solution, and keep the best one."""

import math
from collections.abc import Callable

from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.local import LocalSolver
from fuzzyglobal.search.contract import Solution

Hook = Callable[[Floats, float], Solution | None]
"""Turns an LP point, given the best objective so far, into a solution in its own encoding."""

_BACKOFF = 1.6  # each fruitless search lengthens the wait for the next by this factor
_LONGEST_WAIT = 300


class _Schedule:
    """Comes due less and less often, counted in chances, until it is reset."""

    def __init__(self) -> None:
        self.wait, self.waited = 1.0, 0

    def due(self) -> bool:
        self.waited += 1
        if self.waited < self.wait:
            return False
        self.wait, self.waited = min(self.wait * _BACKOFF, _LONGEST_WAIT), 0
        return True

    def hasten(self) -> None:
        self.wait = max(1.0, self.wait / _BACKOFF**2)


class Scout:
    """Looks for solutions, through the hook if there is one and with the local solver if not."""

    def __init__(self, local: LocalSolver, hook: Hook | None) -> None:
        self.local, self.hook = local, hook
        self.best = math.inf
        self.found: list[Solution] = []
        self._rough, self._integral, self._close = _Schedule(), _Schedule(), _Schedule()

    def visit(self, x: Floats, integral: bool, close: bool, deadline: float) -> None:
        """Try an LP point. It is ``close`` if it nearly solves its node."""
        schedule = self._close if close else self._integral if integral else self._rough
        before, due = self.best, schedule.due()
        if self.hook is not None:
            if due or close:
                self.offer(self.hook(x, self.best))
        else:
            plain = self.local.checked(x) if integral else None
            if close and plain is None and not due:
                plain = self.local.search(x, deadline, descend=False)
            self.offer(plain)
            if due or self.best < before:
                self.offer(self.local.search(x, deadline, descend=True))
        if self.best < before - 1e-6 * abs(self.best):
            schedule.hasten()

    def offer(self, solution: Solution | None) -> None:
        if solution is not None and solution.objective < self.best:
            self.best, self.found = solution.objective, [solution]
