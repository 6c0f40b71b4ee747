"""The best of the coarse bounds that hold for a problem."""

import math
from collections.abc import Iterator

from fuzzyglobal import clock
from fuzzyglobal.boxes.coarse import grids, patches, slices
from fuzzyglobal.boxes.coarse.allowance import Allowance
from fuzzyglobal.problem.problem import Problem

ROUNDING = 1e-9


def coarse_bound(
    problem: Problem, seconds: float, target: float = math.inf, seconds_left: float = math.inf
) -> float:
    """Return a scaled error that no system of the family is below.

    It does about ``seconds`` of work, and stops early at ``target`` or after ``seconds_left`` on
    the clock. With no seconds it still gives the bounds that need no compiled code.
    """
    best = problem.offset
    for bound in _bounds(problem, Allowance(seconds, clock.now() + seconds_left)):
        best = max(best, problem.offset + bound * (1 - ROUNDING))
        if best >= target:
            break
    return best


def _bounds(problem: Problem, allowance: Allowance) -> Iterator[float]:
    """Yield bounds on the error of the merged rows, the cheapest first."""
    split = grids.split_by_axis(problem, allowance) if grids.applies(problem) else []
    yield sum(axis.rank_bound for axis in split)
    if allowance.seconds <= 0:
        return
    if slices.applies(problem):
        alone = problem.X.shape[1] == 1
        if split:
            yield slices.grid_bound(problem, split, allowance.share(0.25))
        else:
            yield slices.slice_bound(problem, allowance.share(1.0 if alone else 0.25))
        if alone:
            return
    if patches.applies(problem):
        yield from patches.patch_bounds(problem, allowance.share(0.75))
