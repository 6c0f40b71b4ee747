"""Turn any vector, such as a relaxation's point, into a locally optimal member of the family."""

import math
from contextlib import suppress

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.descent import descend
from fuzzyglobal.local.landscape import Landscape, OutOfTimeError
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution


class Refiner:
    """Refines many points of one problem with the trainer that ``refiner`` names."""

    def __init__(self, problem: Problem, refiner: str = "lm") -> None:
        self.problem, self.landscape = problem, Landscape.of(problem)
        self.starts = Starts(problem, self.landscape)

    def fit_consequents(self, parameters: Floats) -> Solution | None:
        """Return the repaired point with the best consequents for its sets."""
        self.landscape.allow(None)
        point = self.starts.repair(parameters)
        if point is None:
            return None
        return self.problem.solution(self.landscape.fit_consequents(point).point)

    def __call__(
        self, parameters: Floats, seconds: float = math.inf, rival: float = math.inf
    ) -> Solution | None:
        """Return the best point reached in ``seconds``, or None if no repair is found.

        The descent gives up once it is clear that it will not get below the error ``rival``.
        """
        self.landscape.allow(seconds)
        point = None
        with suppress(OutOfTimeError):
            point = self.starts.repair(parameters)
            for reached in () if point is None else descend(self.landscape, point, rival):
                point = reached.point
        return self.problem.solution(parameters if point is None else point)


def refine(
    problem: Problem,
    parameters: Floats,
    refiner: str = "lm",
    seconds: float = math.inf,
    rival: float = math.inf,
) -> Solution | None:
    """Refine one point. See ``Refiner``."""
    return Refiner(problem, refiner)(parameters, seconds, rival)
