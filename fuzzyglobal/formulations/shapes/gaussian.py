"""Gaussians, by their exponents: minus half the squared distance (the thesis's 4.13 and 4.18)."""

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.distance import Symmetric


class Gaussians(Symmetric):
    logarithmic = True

    def degree(self, index: tuple[int, int, int], distance: Quantity) -> Quantity:
        return -self.builder.function("half_square", index, lambda d: 0.5 * d**2, distance)
