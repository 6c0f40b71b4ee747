"""The distance from a place, counted in widths."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder


class Distance:
    """(x - place) / width, which is linear in slope = 1 / width and in slope × place.

    The place is measured from the middle of its range, which keeps that product's range small.
    """

    def __init__(
        self, builder: Builder, name: str, index: tuple[int, ...], place: Quantity, width: Quantity
    ) -> None:
        self.place, self.middle = place, (place.low + place.high) / 2
        self.slope = builder.variable(f"{name}slope", index, 1 / width.high, 1 / width.low)
        builder.equal(f"{name}slope_is", index, self.slope * width - 1)
        self.shift = builder.named(f"{name}shift", index, self.slope * (place - self.middle))
        builder.mark_structural(self.slope)
        builder.mark_structural(self.shift)

    def at(self, x: float) -> Quantity:
        exact = self.slope * (x - self.place)
        return (self.slope * (x - self.middle) - self.shift).within(exact.low, exact.high)
