"""Gaussians, by their exponents (the thesis's 4.13 and 4.18).

With a = 1 / (2σ²), the exponent -a(x - c)² is linear in a, ac and ac².
"""

from fuzzyglobal.formulations.algebra import Quantity, magnitudes
from fuzzyglobal.formulations.shapes.axis import Axis


class Gaussians(Axis):
    logarithmic = True

    def prepare(self) -> None:
        self.moments = [self._moments((self.number, k), *each) for k, each in enumerate(self.sets)]

    def _moments(self, index: tuple[int, int], center: Quantity, sigma: Quantity) -> list[Quantity]:
        builder, shift = self.builder, center - _middle(center)
        sharpness = builder.function("sharpness", index, lambda s: 0.5 * s**-2, sigma)
        first = builder.named("first_moment", index, sharpness * shift)
        second = builder.named("second_moment", index, (first * shift).within(low=0))
        return [builder.mark_structural(each) for each in (sharpness, first, second)]

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        exponents = []
        for (center, _), (sharpness, first, second) in zip(self.sets, self.moments, strict=True):
            near, far = magnitudes(x - center)
            away = x - _middle(center)
            exponent = 2 * away * first - away**2 * sharpness - second
            exponents.append(exponent.within(-sharpness.high * far**2, -sharpness.low * near**2))
        return exponents


def _middle(center: Quantity) -> float:
    return (center.low + center.high) / 2
