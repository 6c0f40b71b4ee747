"""1 / (1 + |(x - center) / half_width|^(2 exponent)). A design holds the exponent at a value."""

import math

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes.shape import Parameter, Reach, Shape, Slopes


def reach(level: float, exponent: float) -> Reach:
    half_widths = math.exp(min(math.log(1 / level - 1) / (2 * exponent), 700))
    return Reach((half_widths, 0.0), (half_widths, 0.0))


SHAPE = Shape(
    "bell",
    (
        Parameter("half_width", "width_bounds", (0.25, 1.0)),
        Parameter("exponent", "exponent", (2.0, 2.0), length=False),
    ),
    finite_support=False,
    reach=reach,
)


@inline
def degree(x: float, center: float, half_width: float, exponent: float, _: float) -> float:
    distance = (x - center) / half_width
    square = distance * distance
    return 1.0 / (1.0 + (square * square if exponent == 2.0 else square**exponent))


@inline
def slopes(x: float, center: float, half_width: float, exponent: float, _: float) -> Slopes:
    """The exponent is never trained, so its derivative is given as 0."""
    value = degree(x, center, half_width, exponent, 0.0)
    fall = 2.0 * exponent * value * (1.0 - value)
    return (0.0 if x == center else fall / (x - center)), fall / half_width, 0.0, 0.0
