"""Triangles with a slope of their own on each side: the thesis's (4.20)."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.distance import Distance
from fuzzyglobal.formulations.shapes.flanked import Flanked, Outline


class SkewedTriangles(Flanked):
    def outline(self, index: tuple[int, int], *parameters: Quantity) -> Outline:
        center, left, right = parameters
        return Outline(
            {"left_foot": center - left, "center": center, "right_foot": center + right},
            Distance(self.builder, "left_", index, center, left),
            Distance(self.builder, "right_", index, center, right),
        )
