"""Turn any vector, such as a relaxation's point, into a locally optimal member of the family."""

import math
from collections.abc import Iterator
from contextlib import suppress

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.course import Course
from fuzzyglobal.local.descent import descend
from fuzzyglobal.local.landscape import Landscape, OutOfTimeError
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.local.trainers import follow, trainer_named
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution

EPOCHS, STARTS = 100, 4  # the effort of a refiner other than "lm"


class Refiner:
    """Refines many points of one problem with the trainer that ``refiner`` names."""

    def __init__(self, problem: Problem, refiner: str = "lm") -> None:
        self.problem, self.landscape = problem, Landscape.of(problem)
        self.starts = Starts(problem, self.landscape)
        self.name, self.trainer = refiner, trainer_named(refiner)

    def fit_consequents(self, parameters: Floats) -> Solution | None:
        """Return the repaired point with the best consequents for its sets."""
        self.landscape.allow(None)
        return self._finish(parameters, self._fitted(parameters))

    def __call__(
        self, parameters: Floats, seconds: float = math.inf, rival: float = math.inf
    ) -> Solution | None:
        """Return the best point reached in ``seconds``, or None if no repair is found.

        The descent gives up once it is clear that it will not get below the error ``rival``.
        """
        self.landscape.allow(seconds)
        return self._finish(parameters, self._trained(parameters, rival))

    def _fitted(self, parameters: Floats) -> Iterator[Floats]:
        if (point := self.starts.repair(parameters)) is not None:
            yield point
            yield self.landscape.fit_consequents(point).point

    def _trained(self, parameters: Floats, rival: float) -> Iterator[Floats]:
        if (point := self.starts.repair(parameters)) is None:
            return
        yield point
        if self.name == "lm":
            yield from (reached.point for reached in descend(self.landscape, point, rival))
            return
        yield (point := self.landscape.fit_consequents(point).point)
        settings = Settings(epochs=EPOCHS, starts=STARTS, time_limit=self.landscape.seconds_left)
        if reached := follow(self.trainer, Course(self.starts, settings, seed=0), point).solution:
            yield reached.point
            yield self.landscape.fit_consequents(reached.point).point

    def _finish(self, point: Floats, improvements: Iterator[Floats]) -> Solution | None:
        """Return the last point that there is time for."""
        with suppress(OutOfTimeError):
            for improved in improvements:
                point = improved
        return self.problem.solution(point)


def refine(
    problem: Problem,
    parameters: Floats,
    refiner: str = "lm",
    seconds: float = math.inf,
    rival: float = math.inf,
) -> Solution | None:
    """Refine one point. See ``Refiner``."""
    return Refiner(problem, refiner)(parameters, seconds, rival)
