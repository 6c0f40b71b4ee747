"""What the thesis's trainers share: their units, and moves that stay in the family."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.settings import Settings
from fuzzyglobal.local.starts import Starts

HALVINGS = 12
THESIS_SCALE = 10.0  # of the consequents' gradient


class Position(NamedTuple):
    point: Floats  # the scaled vector
    error: float  # its scaled error
    gradient: Floats  # of the trainers' objective, in their units


class Course:
    """One run of a trainer.

    The trainers see only the free parameters, times ``metric``, and minimise the thesis's
    objective, half the mean squared error, which is ``unit`` times the scaled error.
    """

    def __init__(self, starts: Starts, settings: Settings, seed: int) -> None:
        self.starts, self.settings, self.seed = starts, settings, seed
        self.problem, self.landscape = starts.problem, starts.landscape
        self.generator = np.random.default_rng(seed)
        self.columns = self.landscape.free.columns
        structure, scaling = self.problem.structure, self.problem.scaling
        self.in_consequents = self.columns >= structure.antecedents
        if settings.units == "data":
            metric, height = scaling.units, scaling.target_unit
        else:
            target = self.problem.data.target
            height = scaling.target_unit / (target.high - target.low or 1.0)
            metric = np.full(len(scaling.units), 2.0)
            metric[structure.antecedents :] = height / 2
            metric[structure.antecedents :: structure.terms] = height
        self.metric, self.unit = metric[self.columns], height**2 / 2
        self._gradient_units = 2 * self.unit / self.metric

    def weights(self, point: Floats) -> Floats:
        """Return the free parameters in the trainers' units."""
        return point[self.columns] * self.metric

    def position(self, point: Floats) -> Position:
        error, half_gradient = self.landscape.slope(point, self.landscape.free)
        return Position(point, error, half_gradient * self._gradient_units)

    def moved(self, origin: Position, change: Floats) -> Position:
        """Return where a change leads once it is projected into the family.

        A change after which some row cannot be made to fire is halved.
        """
        for _ in range(HALVINGS):
            point = origin.point.copy()
            point[self.columns] += change / self.metric
            if (near := self.landscape.project(point)) is not None:
                reached = self.position(near)
                if reached.error == math.inf and (lifted := self.landscape.lift(near)) is not None:
                    reached = self.position(lifted)
                if reached.error < math.inf:
                    return reached
            change = change / 2
        return origin

    def scaling(self, default: float) -> Floats:
        """Return the diagonal that multiplies the gradient."""
        given = self.settings.consequent_scale
        return np.where(self.in_consequents, default if given is None else given, 1.0)

    def stable_scale(self, point: Floats) -> float:
        """Return the consequents' scale at which their steepest curvature is at most 1."""
        curvature = self.landscape.model(point, self.landscape.consequents).curvature
        metric = self.metric[self.in_consequents]
        steepest = 2 * self.unit * (np.abs(curvature) @ (1 / metric) / metric).max(initial=0.0)
        return 1 / max(float(steepest), 1 / THESIS_SCALE)
