"""A triangle with a flank of its own width on each side: a trapezoid without a plateau."""

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes import trapezoid
from fuzzyglobal.systems.shapes.shape import Reach, Shape, Slopes


def reach(level: float, _: float) -> Reach:
    return Reach((1 - level, 0.0), (0.0, 1 - level))


SHAPE = Shape("skewed", trapezoid.FLANKS, finite_support=True, reach=reach)


@inline
def degree(x: float, center: float, left: float, right: float, _: float) -> float:
    return trapezoid.degree(x, center, 0.0, left, right)


@inline
def slopes(x: float, center: float, left: float, right: float, _: float) -> Slopes:
    by_center, _, by_left, by_right = trapezoid.slopes(x, center, 0.0, left, right)
    return by_center, by_left, by_right, 0.0
