"""Free degrees (the thesis's 4.28), held to what every set of the family has in common."""

from itertools import pairwise

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.knots import Knot, passed_in_order
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.systems.inference import evaluate
from fuzzyglobal.systems.structure import build_structure


class Unimodal(Axis):
    """Each degree stays in the range that the set's bounds allow, and rises once, then falls."""

    def prepare(self) -> None:
        self.knots = [
            Knot(self.builder, "center", (self.number, k), parameters[0], tied=False)
            for k, parameters in enumerate(self.sets)
        ]
        self.past: dict[float, list[Quantity]] = {}

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        if self.design.ordered:
            self.past[x] = passed_in_order(self.knots, x, point)
        else:
            self.past[x] = [knot.past(x, point) for knot in self.knots]
        sets = np.array([list(map(self.builder.start, each)) for each in self.sets])
        starts = degrees_of(self.design.shape, sets, np.array([x]))[0]
        return [
            self.builder.variable("degree", (self.number, k, point), low, high, start)
            for k, (low, high, start) in enumerate(zip(*self._ranges(x), starts, strict=True))
        ]

    def _ranges(self, x: float) -> tuple[Floats, Floats]:
        """A degree grows with each width, and as the center comes nearer."""
        narrow = np.array([[each.low for each in parameters] for parameters in self.sets])
        wide = np.array([[each.high for each in parameters] for parameters in self.sets])
        narrow_right = np.column_stack([wide[:, 0], narrow[:, 1:]])
        wide[:, 0] = np.clip(x, narrow[:, 0], wide[:, 0])
        left, right, most = (
            degrees_of(self.design.shape, sets, np.array([x]))[0]
            for sets in (narrow, narrow_right, wide)
        )
        return np.minimum(left, right), most

    def order_points(self) -> None:
        super().order_points()
        for left, right in pairwise(sorted(self.table)):
            for k, (before, after) in enumerate(
                zip(self.table[left], self.table[right], strict=True)
            ):
                rise = after - before
                may_fall, may_rise = self.past[right][k], 1 - self.past[left][k]
                self.builder.at_least("rises_first", None, rise - min(rise.low, 0) * may_fall)
                self.builder.at_least("falls_last", None, max(rise.high, 0) * may_rise - rise)


def degrees_of(shape: str, sets: Floats, xs: Floats) -> Floats:
    """Return the degrees, as (points, sets), of sets whose parameters are the rows of ``sets``."""
    count = len(sets)
    rules = np.column_stack([np.arange(count), np.zeros(count, dtype=np.int64)])
    structure = build_structure([[shape] * count], rules, np.zeros((1, 1)), 0, "product")
    inference = evaluate(structure, np.append(sets, 0.0), xs[:, None], shares=True)
    return np.nan_to_num(inference.shares) * inference.totals[:, None]
