"""A symmetric triangle, given by its center and the width of its base."""

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes import trapezoid
from fuzzyglobal.systems.shapes.shape import Parameter, Reach, Shape, Slopes


def reach(level: float, _: float) -> Reach:
    return Reach(((1 - level) / 2,), ((1 - level) / 2,))


SHAPE = Shape(
    "triangle", (Parameter("base", "width_bounds", (1.0, 3.0)),), finite_support=True, reach=reach
)


@inline
def degree(x: float, center: float, base: float, _: float, __: float) -> float:
    return trapezoid.degree(x, center, 0.0, 0.5 * base, 0.5 * base)


@inline
def slopes(x: float, center: float, base: float, _: float, __: float) -> Slopes:
    by_center, _, by_left, by_right = trapezoid.slopes(x, center, 0.0, 0.5 * base, 0.5 * base)
    return by_center, 0.5 * (by_left + by_right), 0.0, 0.0
