"""Symmetric triangles: both flanks share one slope."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.distance import Distance
from fuzzyglobal.formulations.shapes.flanked import Flanked, Outline


class Triangles(Flanked):
    def outline(self, index: tuple[int, int], *parameters: Quantity) -> Outline:
        center, base = parameters
        flank = 0.5 * base
        distance = Distance(self.builder, "flank_", index, center, flank)
        corners = {"left_foot": center - flank, "center": center, "right_foot": center + flank}
        return Outline(corners, distance, distance)
