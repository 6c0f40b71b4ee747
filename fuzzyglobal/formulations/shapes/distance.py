"""The distance from a place, counted in widths."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.shapes.axis import Axis


class Distance:
    """(x - place) / width, which is linear in slope = 1 / width and in slope × place.

    The place is measured from the middle of its range, which keeps that product's range small.
    """

    def __init__(
        self, builder: Builder, name: str, index: tuple[int, ...], place: Quantity, width: Quantity
    ) -> None:
        self.place, self.middle = place, (place.low + place.high) / 2
        slopes = 1 / width.high, 1 / width.low, 1 / builder.start(width)
        self.slope = builder.variable(f"{name}slope", index, *slopes)
        builder.equal(f"{name}slope_is", index, self.slope * width - 1)
        self.shift = builder.named(f"{name}shift", index, self.slope * (place - self.middle))
        builder.mark_structural(self.slope)
        builder.mark_structural(self.shift)

    def at(self, x: float) -> Quantity:
        exact = self.slope * (x - self.place)
        return (self.slope * (x - self.middle) - self.shift).within(exact.low, exact.high)


class Symmetric(Axis):
    """Sets whose degree is a smooth function of the distance from the center."""

    def degree(self, index: tuple[int, int, int], distance: Quantity) -> Quantity:
        raise NotImplementedError

    def prepare(self) -> None:
        self.distances = [
            Distance(self.builder, "flank_", (self.number, k), center, width)
            for k, (center, width, *_) in enumerate(self.sets)
        ]

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        degrees = []
        for k, distance in enumerate(self.distances):
            index = (self.number, k, point)
            degrees.append(
                self.degree(index, self.builder.named("distance", index, distance.at(x)))
            )
        return degrees
