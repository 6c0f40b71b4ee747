"""Triangles that reach from center to center and sum to one, flat beyond the outer centers.

A set reads the previous center, its own and the next, which are infinite where there is none.
Where centers coincide the output steps, and takes its value from the right.
"""

import math

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes.shape import Shape, Slopes

SHAPE = Shape("partition", (), finite_support=True, reach=None)


@inline
def degree(x: float, before: float, center: float, after: float, _: float) -> float:
    if x < center:
        return 1.0 if before == -math.inf else max(x - before, 0.0) / max(center - before, 5e-324)
    return 1.0 if after == math.inf else max(after - x, 0.0) / max(after - center, 5e-324)


@inline
def slopes(x: float, before: float, center: float, after: float, _: float) -> Slopes:
    if -math.inf < before <= x < center:
        steep = 1.0 / (center - before)
        return (x - center) * steep * steep, (before - x) * steep * steep, 0.0, 0.0
    if center <= x < after < math.inf:
        steep = 1.0 / (after - center)
        return 0.0, (after - x) * steep * steep, (x - center) * steep * steep, 0.0
    return 0.0, 0.0, 0.0, 0.0
