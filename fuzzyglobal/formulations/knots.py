"""Places on an input where a degree changes its piece, and the switches that pass them."""

from collections.abc import Sequence
from itertools import pairwise

from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity
from fuzzyglobal.formulations.builder import Builder, Index, Known


class Knot:
    """A center, or the foot or the top of a flank.

    Attributes:
        steps: Whether a degree may jump here. A point on the knot is then past it.
        tied: False leaves the switches free of the place, but for its range.
    """

    def __init__(
        self,
        builder: Builder,
        name: str,
        index: tuple[int, ...],
        place: Quantity,
        steps: bool = False,
        tied: bool = True,
    ) -> None:
        self.builder, self.name, self.index, self.place = builder, name, index, place
        self.steps, self.tied = steps, tied
        self._switches: dict[float, Quantity] = {}

    def decided(self, x: float) -> Quantity | None:
        """Return whether ``x`` is past the knot, if the knot's range tells."""
        if x >= self.place.high:
            return ONE
        return ZERO if x < self.place.low or (x == self.place.low and not self.steps) else None

    def past(self, x: float, point: int) -> Quantity:
        """Return a switch that is 1 to the right of the knot and 0 to its left."""
        if x not in self._switches:
            self._switches[x] = self.decided(x) or self._new_switch(x, (*self.index, point))
        return self._switches[x]

    def _new_switch(self, x: float, index: tuple[int, ...]) -> Quantity:
        beyond = x - self.place
        switch = self.builder.binary(f"past_{self.name}", index, self.builder.start(beyond) >= 0)
        if self.tied:
            self.builder.at_least(
                f"right_of_{self.name}", index, beyond - beyond.low * (1 - switch)
            )
            self.builder.at_least(f"left_of_{self.name}", index, beyond.high * switch - beyond)
        return switch

    def order_switches(self) -> None:
        """Along the sorted points, the switches turn on once."""
        for left, right in pairwise(sorted(self._switches)):
            step = self._switches[right] - self._switches[left]
            self.builder.at_least("stays_past", None, step)


def passed_in_order(knots: Sequence[Knot], x: float, point: int) -> list[Quantity]:
    """Return the switches at ``x`` of knots that lie from left to right."""
    switches = [knot.past(x, point) for knot in knots]
    for knot, (left, right) in zip(knots, pairwise(switches), strict=False):
        knot.builder.at_least("passed_in_order", None, left - right)
    return switches


def ramp(
    builder: Builder, name: str, index: Index, known: Known, started: Quantity, ended: Quantity
) -> Quantity:
    """Return a variable that is 0 until a ramp has started, and 1 once it has ended."""
    low, high = (min(max(end, ended.low), started.high) for end in (known.low, known.high))
    height = builder.variable(name, index, low, high, known.start)
    builder.at_least(f"{name}_waits", index, started - height)
    builder.at_least(f"{name}_ends", index, height - ended)
    return height
