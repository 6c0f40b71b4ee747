"""Bells: a power of the distance, then a reciprocal (the thesis's 4.14 and 4.19)."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.formulations.shapes.distance import Distance


class Bells(Axis):
    def prepare(self) -> None:
        self.distances = [
            Distance(self.builder, "flank_", (self.number, k), center, half_width)
            for k, (center, half_width, _) in enumerate(self.sets)
        ]

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        return [self._degree(x, (self.number, k, point)) for k in range(len(self.sets))]

    def _degree(self, x: float, index: tuple[int, int, int]) -> Quantity:
        builder, power = self.builder, 2 * self.sets[index[1]][2].constant
        distance = builder.named("distance", index, self.distances[index[1]].at(x))
        if power % 2 == 0:
            raised = builder.function("power", index, lambda d: d ** int(power), distance)
        else:
            raised = builder.function("power", index, lambda d: abs(d) ** power, distance)
        return builder.function("degree", index, lambda u: u**-1, 1 + raised)
