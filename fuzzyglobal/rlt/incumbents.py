"""Decide when an LP point is worth turning into a solution, and keep the best one."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.local import LocalSolver
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.search.verdict import Tolerance

Hook = Callable[[Floats, float], Solution | None]
"""Turns an LP point, given the best objective so far, into a solution in its own encoding."""

_BACKOFF = 1.6  # each search lengthens the wait for the next by this factor
_LONGEST_WAIT = 300
_SHARE = 0.15  # of the LPs' effort that descents may take, or twice that before any solution


class Steps(NamedTuple):
    """The objective takes only values base + k * size, unless the size is 0."""

    base: float = 0.0
    size: float = 0.0

    @classmethod
    def of(cls, program: Program) -> "Steps":
        terms = {monomial: c for monomial, c in program.objective.items() if monomial}
        if not terms or not all(program.variables[v].integer for m in terms for v, _ in m):
            return cls()
        fractions = [Fraction(c).limit_denominator(1000) for c in set(terms.values())]
        if set(map(float, fractions)) != set(terms.values()):
            return cls()
        denominator = math.lcm(*(fraction.denominator for fraction in fractions))
        numerator = math.gcd(*(int(fraction * denominator) for fraction in fractions))
        return cls(program.objective.get((), 0.0), numerator / denominator)

    def ceiling(self, cutoff: float) -> float:
        """Return a level, at most the cutoff, that is above every objective below the cutoff."""
        if not self.size or abs(cutoff) + abs(self.base) > 1e9 * self.size:
            return cutoff
        below = math.ceil((cutoff - self.base) / self.size - 1e-6) - 1
        return min(cutoff, self.base + self.size * (below + 1e-3))


class Schedule:
    """Comes due less and less often, counted in chances, unless it is hastened."""

    def __init__(self) -> None:
        self.wait, self.waited = 1.0, 0

    def is_due(self) -> bool:
        self.waited += 1
        if self.waited < self.wait:
            return False
        self.wait, self.waited = min(self.wait * _BACKOFF, _LONGEST_WAIT), 0
        return True

    def hasten(self) -> None:
        self.wait = max(1.0, self.wait / _BACKOFF**2)


class Scout:
    """Looks for solutions, through the hook if there is one and with the local solver if not.

    A part of the space whose bound reaches ``ceiling`` has no objective below ``cutoff``.
    """

    def __init__(self, local: LocalSolver, hook: Hook | None, steps: Steps) -> None:
        self.local, self.hook, self.steps = local, hook, steps
        self._rough, self._integral, self._close = Schedule(), Schedule(), Schedule()
        self.begin(math.inf, Tolerance())

    def begin(self, best: float, tolerance: Tolerance) -> None:
        self.best, self.tolerance, self.cutoff = best, tolerance, tolerance.cutoff(best)
        self.ceiling = self.steps.ceiling(self.cutoff)
        self.found: Solution | None = None

    def tolerated(self, bound: float) -> float:
        """Return the gap that would prove an objective near the bound."""
        return max(self.tolerance.relative * abs(bound), self.tolerance.absolute)

    def visit(self, x: Floats, integral: bool, close: bool, effort: float, deadline: float) -> None:
        """Try an LP point, after some LP effort. It is ``close`` if it nearly solves its node."""
        schedule = self._close if close else self._integral if integral else self._rough
        before = self.best
        if self.hook is not None:
            if schedule.is_due() or close:
                self.offer(self.hook(x, self.best))
        else:
            plain = self.local.checked(x) if integral else None
            self.offer(plain or (self.local.search(x, deadline, descend=False) if close else None))
            affordable = self.local.effort <= _SHARE * effort * (1 + math.isinf(self.best))
            if self.best < self.tolerance.cutoff(before) or (affordable and schedule.is_due()):
                self.offer(self.local.search(x, deadline, descend=True))
        if self.best < self.tolerance.cutoff(before):
            schedule.hasten()

    def offer(self, solution: Solution | None) -> None:
        if solution is not None and solution.objective < self.best:
            self.begin(float(solution.objective), self.tolerance)
            self.found = solution
