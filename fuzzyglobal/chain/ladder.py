"""The thresholds of successive sweeps.

A sweep's work grows steeply with its threshold's height over the floor. Small steps repeat work,
and a large one may overshoot the optimum at a far greater cost. So each step aims to multiply the
work by about four.
"""

import math

GROWTH = 4.0
CHEAP_STEPS = 3_000_000  # up to which an overshoot wastes little time
STARTING_STEPS = 300  # take as long as starting a sweep


class Ladder:
    def __init__(self, floor: float, height: float, least_steps: float) -> None:
        """Begin at that height. Even a sweep that prunes all takes about ``least_steps``."""
        self._floor, self._height = floor, height
        self._trivial = STARTING_STEPS + least_steps
        self._factor, self._steps = 1.3, 0

    def threshold(self, top: float) -> float:
        """Return the present rung, or ``top`` if that is hardly higher."""
        leap = self._factor if self._steps < CHEAP_STEPS else self._factor**0.4
        near = top - self._floor < self._height * min(leap, 1.3)
        return top if near else self._floor + self._height

    def climb(self, steps: int) -> None:
        """Move on from a sweep that took so many steps and found nothing."""
        growth = (steps + 1) / (self._steps + 1)
        if growth < 1.2:
            self._factor = min(self._factor**2, 100.0 if growth < 1.01 else 2.0)
        elif steps < self._trivial:
            self._factor = min(max(self._factor, 1.4), 2.0)
        elif self._steps:
            power = math.log(growth) / math.log(self._factor)
            aim = GROWTH * (1.5 if steps < CHEAP_STEPS else 1.0)
            self._factor = min(max(aim ** (1 / power), 1.15), 1.5 if power > 2 else 2.0)
        self._height *= self._factor
        self._steps = steps
