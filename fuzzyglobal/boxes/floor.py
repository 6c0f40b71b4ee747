"""A bound on the whole family, from methods that need no small box."""

from fuzzyglobal.boxes.coarse.bound import ROUNDING, coarse_bound
from fuzzyglobal.problem.problem import Problem

FIRST_EFFORT, GROWTH, SHARE = 2.0, 4.0, 0.2  # they get a share of the effort each time it has grown


class Floor:
    """Gives the coarse bounds more work as the search goes on, while they can still lead it."""

    def __init__(self, problem: Problem, bound: float) -> None:
        self.problem, self.bound = problem, bound
        self._due, self._last = 0.0, 0.0

    def update(self, effort: float, reached: float, cutoff: float, seconds_left: float) -> float:
        """Return the bound. After ``effort`` nominal seconds, the boxes have ``reached`` theirs."""
        if effort < self._due:
            return self.bound
        seconds, outrun = SHARE * self._due, self._due > FIRST_EFFORT and self._last < 0.8 * reached
        if self._due == 0:
            self.bound = max(self.bound, isotonic_bound(self.problem))
        if self.bound < cutoff and not outrun:
            self._last = coarse_bound(self.problem, seconds, cutoff, seconds_left)
            self.bound = max(self.bound, self._last)
        self._due = max(GROWTH * self._due, FIRST_EFFORT)
        return self.bound


def isotonic_bound(problem: Problem) -> float:
    """No monotone system of one input fits better than the best of all monotone functions."""
    if problem.X.shape[1] > 1 or not problem.design.is_monotone or problem.equation:
        return 0.0
    from scipy.optimize import isotonic_regression

    rising = problem.design.monotone[0] > 0
    fitted = isotonic_regression(problem.y, weights=problem.weights, increasing=rising).x
    return problem.offset + float(problem.weights @ (fitted - problem.y) ** 2) * (1 - ROUNDING)
