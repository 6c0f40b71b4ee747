"""Bells: a power of the distance, then a reciprocal (the thesis's 4.14 and 4.19)."""

from typing import Any

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.shapes.distance import Symmetric


class Bells(Symmetric):
    def degree(self, index: tuple[int, int, int], distance: Quantity) -> Quantity:
        power = 2 * self.sets[index[1]][2].constant

        def denominator(d: Any) -> Any:
            return 1 + (d ** int(power) if power % 2 == 0 else abs(d) ** power)

        below = self.builder.function("denominator", index, denominator, distance)
        return self.builder.function("degree", index, lambda u: u**-1, below)
