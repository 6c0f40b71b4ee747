"""The table of shapes. Compiled code names a shape by its kind: its place in ``SHAPES``."""

import math

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes import bell, gaussian, partition, skewed, trapezoid, triangle
from fuzzyglobal.systems.shapes.shape import Slopes

SHAPES = {
    module.SHAPE.name: module.SHAPE
    for module in (partition, triangle, skewed, trapezoid, gaussian, bell)
}
KINDS = {name: kind for kind, name in enumerate(SHAPES)}
PARTITION, TRIANGLE, SKEWED, TRAPEZOID, GAUSSIAN, BELL = KINDS.values()


@inline
def degree(kind: int, x: float, a: float, b: float, c: float, d: float) -> float:
    """Return the degree at ``x`` of a set that reads the numbers ``a`` to ``d``."""
    if kind == PARTITION:
        return partition.degree(x, a, b, c, d)
    if kind == TRIANGLE:
        return triangle.degree(x, a, b, c, d)
    if kind == SKEWED:
        return skewed.degree(x, a, b, c, d)
    if kind == TRAPEZOID:
        return trapezoid.degree(x, a, b, c, d)
    if kind == GAUSSIAN:
        return gaussian.degree(x, a, b, c, d)
    return bell.degree(x, a, b, c, d)


@inline
def slopes(kind: int, x: float, a: float, b: float, c: float, d: float) -> Slopes:
    """Return the derivatives of that degree by ``a`` to ``d``."""
    if kind == PARTITION:
        return partition.slopes(x, a, b, c, d)
    if kind == TRIANGLE:
        return triangle.slopes(x, a, b, c, d)
    if kind == SKEWED:
        return skewed.slopes(x, a, b, c, d)
    if kind == TRAPEZOID:
        return trapezoid.slopes(x, a, b, c, d)
    if kind == GAUSSIAN:
        return gaussian.slopes(x, a, b, c, d)
    return bell.slopes(x, a, b, c, d)


@inline
def log_degree(kind: int, x: float, a: float, b: float, value: float) -> float:
    """Return the logarithm of the degree ``value``, exactly where that has underflowed."""
    return gaussian.log_degree(x, a, b) if kind == GAUSSIAN else math.log(value)
