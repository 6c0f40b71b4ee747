"""Map a system's parameters between the user's units and the solvers'."""

from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.systems.shapes import SHAPES


class Scaling(NamedTuple):
    """Scaled inputs span [0, 1], and the scaled target has mean 0 and variance 1.

    A quantity in the user's units is ``origin + unit * scaled``.
    """

    input_origins: Floats
    input_units: Floats
    target_origin: float
    target_unit: float
    origins: Floats  # of each entry of the parameter vector
    units: Floats

    @classmethod
    def of(cls, design: Design, data: Data, consequents: int) -> Self:
        lows = [variable.low for variable in data.inputs]
        spans = [variable.high - variable.low for variable in data.inputs]
        deviation = data.variance**0.5 or 1.0
        widths = SHAPES[design.shape].parameters
        entries = []
        for low, span, sets in zip(lows, spans, design.sets, strict=True):
            entries += [(low, span), *((0.0, span if w.length else 1.0) for w in widths)] * sets
        slopes = [(0.0, deviation / span) for span in spans] * design.order
        entries += [(data.mean, deviation), *slopes] * consequents
        origins, units = np.array(entries).T.copy()
        return cls(np.array(lows), np.array(spans), data.mean, deviation, origins, units)

    @property
    def error_unit(self) -> float:
        """A scaled error times this is the user's."""
        return self.target_unit**2

    def scale_inputs(self, X: Floats) -> Floats:
        return (X - self.input_origins) / self.input_units

    def scale(self, parameters: Floats) -> Floats:
        return (parameters - self.origins) / self.units

    def unscale(self, parameters: Floats) -> Floats:
        return self.origins + self.units * parameters
