"""What the model of one input's sets offers, whatever their shape."""

from collections.abc import Sequence

from fuzzyglobal.formulations import shares
from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.knots import Knot
from fuzzyglobal.problem.design import Design

_SLACK = 1e-6  # a member of the family may miss a constraint by rounding


class Axis:
    """The sets of one input. Components are indexed by input, set and point.

    Attributes:
        sets: Each set's parameters, in scaled units.
        table: The degrees at each value of the input that the model holds.
        logarithmic: Whether those are the degrees' logarithms.
        switched: Whether switches multiply, as in the thesis, or enter linear rows.
    """

    logarithmic = False

    def __init__(
        self,
        builder: Builder,
        design: Design,
        number: int,
        sets: Sequence[Sequence[Quantity]],
        switched: bool,
    ) -> None:
        self.builder, self.design, self.number = builder, design, number
        self.sets, self.switched = sets, switched
        self.table: dict[float, list[Quantity]] = {}
        self.knots: list[Knot] = []
        self._climbs: dict[float, shares.Climb] = {}
        self.prepare()

    def prepare(self) -> None:
        """Add what all points share."""

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        """Add the degree of each set at a new point."""
        raise NotImplementedError

    def order_points(self) -> None:
        """Add what holds along the sorted points."""
        for knot in self.knots:
            knot.order_switches()

    def degrees(self, x: float) -> list[Quantity]:
        if x not in self.table:
            self.table[x] = self.write_degrees(x, len(self.table))
        return self.table[x]

    def sure_degree(self, x: float) -> float:
        """Within the data's range, some set reaches ``min_overlap``."""
        covered = self.design.ordered and 0 <= x <= 1
        return self.design.min_overlap * (1 - _SLACK) if covered else 0.0

    def write_climb(self, x: float) -> shares.Climb:
        """Add each degree's share of their sum, for a mean over this input's sets."""
        if self.logarithmic:
            return shares.from_largest(shares.softmax(self.builder, self.degrees(x)))
        floor = self.sure_degree(x)
        return shares.from_largest(shares.normalised(self.builder, self.degrees(x), floor))

    def climb(self, x: float) -> shares.Climb:
        if x not in self._climbs:
            self._climbs[x] = self.write_climb(x)
        return self._climbs[x]
