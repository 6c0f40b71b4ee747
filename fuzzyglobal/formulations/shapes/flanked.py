"""Sets with two straight flanks: what triangles and trapezoids share."""

from typing import NamedTuple

from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity
from fuzzyglobal.formulations.knots import Knot, passed_in_order, ramp
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.formulations.shapes.distance import Distance
from fuzzyglobal.formulations.switches import Names, switched


class Outline(NamedTuple):
    """One set. The distances are from each flank's top, in that flank's width."""

    corners: dict[str, Quantity]  # from left to right: a foot, one or two tops, a foot
    left: Distance
    right: Distance


class Flanked(Axis):
    def outline(self, index: tuple[int, int], *parameters: Quantity) -> Outline:
        raise NotImplementedError

    def prepare(self) -> None:
        self.outlines = [self.outline((self.number, k), *each) for k, each in enumerate(self.sets)]
        self.corners = [
            [Knot(self.builder, name, (self.number, k), at) for name, at in each.corners.items()]
            for k, each in enumerate(self.outlines)
        ]
        self.knots = [knot for corners in self.corners for knot in corners]

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        write = self._by_products if self.switched else self._by_ramps
        return [write(x, (self.number, k, point)) for k in range(len(self.sets))]

    def _by_products(self, x: float, index: tuple[int, int, int]) -> Quantity:
        """max(0, min(rise, fall, 1)): the thesis's (4.25), with its two lines named."""
        builder, outline = self.builder, self.outlines[index[1]]
        rise, fall = 1 + outline.left.at(x), 1 - outline.right.at(x)
        if min(rise.high, fall.high) <= 0:
            return ZERO
        rise, fall = builder.named("rise", index, rise), builder.named("fall", index, fall)
        tent = switched(builder, Names("tent", "rising", "falling"), index, rise, fall)
        if "center" not in outline.corners:
            tent = switched(builder, Names("capped", "on_flank", "on_top"), index, tent, ONE)
        names = Names("degree", "inside", "outside")
        return switched(builder, names, index, tent.within(high=1), ZERO, sign=-1)

    def _by_ramps(self, x: float, index: tuple[int, int, int]) -> Quantity:
        """The degree is one ramp from 0 to 1, less a later one."""
        outline, past = (
            self.outlines[index[1]],
            passed_in_order(self.corners[index[1]], x, index[2]),
        )
        up = self._clipped("up", index, 1 + outline.left.at(x), past[0], past[1])
        down = self._clipped("down", index, outline.right.at(x), past[-2], past[-1])
        degree = (up - down).within(min(up.low, 1 - down.high), min(up.high, 1 - down.low))
        return self.builder.named("degree", index, degree)

    def _clipped(
        self, name: str, index: tuple[int, ...], line: Quantity, started: Quantity, ended: Quantity
    ) -> Quantity:
        if started.low == 1 and ended.high == 0:
            return line.within(0, 1)
        builder = self.builder
        height = ramp(builder, name, index, builder.known(line), started, ended)
        if not height.is_constant:
            over, under = max(line.high - 1, 0.0), max(-line.low, 0.0)
            builder.at_least(f"{name}_above_line", index, height - line + over * ended)
            builder.at_least(f"{name}_below_line", index, line - height + under * (1 - started))
        return height
