"""A plateau about the center, and a flank of its own width on each side.

A flank of width 0 is a vertical edge, which belongs to the plateau.
"""

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes.shape import Parameter, Reach, Shape, Slopes

FLANKS = tuple(Parameter(side, "width_bounds", (0.5, 1.5)) for side in ("left", "right"))


def reach(level: float, _: float) -> Reach:
    return Reach((0.5, 1 - level, 0.0), (0.5, 0.0, 1 - level))


SHAPE = Shape(
    "trapezoid",
    (Parameter("plateau", "plateau_bounds", (0.0, 0.5)), *FLANKS),
    finite_support=True,
    reach=reach,
)


@inline
def degree(x: float, center: float, plateau: float, left: float, right: float) -> float:
    beyond = abs(x - center) - 0.5 * plateau
    flank = left if x < center else right
    return 1.0 if beyond <= 0.0 else max(1.0 - beyond / flank, 0.0)


@inline
def slopes(x: float, center: float, plateau: float, left: float, right: float) -> Slopes:
    beyond = abs(x - center) - 0.5 * plateau
    if x < center:
        if 0.0 < beyond <= left:
            return -1.0 / left, 0.5 / left, beyond / (left * left), 0.0
    elif 0.0 <= beyond < right:
        return 1.0 / right, 0.5 / right, 0.0, beyond / (right * right)
    return 0.0, 0.0, 0.0, 0.0
