"""Trapezoids: each flank hangs from its own end of the plateau."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.distance import Distance
from fuzzyglobal.formulations.shapes.flanked import Flanked, Outline


class Trapezoids(Flanked):
    def outline(self, index: tuple[int, int], *parameters: Quantity) -> Outline:
        center, plateau, left, right = parameters
        builder = self.builder
        start = builder.mark_structural(builder.named("left_top", index, center - 0.5 * plateau))
        end = builder.mark_structural(builder.named("right_top", index, center + 0.5 * plateau))
        return Outline(
            {
                "left_foot": start - left,
                "left_top": start,
                "right_top": end,
                "right_foot": end + right,
            },
            Distance(builder, "left_", index, start, left),
            Distance(builder, "right_", index, end, right),
        )
