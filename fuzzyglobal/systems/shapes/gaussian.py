"""exp(-(x - center)² / (2σ²)), as in MATLAB."""

import math

from fuzzyglobal.jit import inline
from fuzzyglobal.systems.shapes.shape import Parameter, Reach, Shape, Slopes


def reach(level: float, _: float) -> Reach:
    sigmas = math.sqrt(-2 * math.log(level))
    return Reach((sigmas,), (sigmas,))


SHAPE = Shape(
    "gaussian",
    (Parameter("sigma", "width_bounds", (0.2, 0.85)),),
    finite_support=False,
    reach=reach,
)


@inline
def log_degree(x: float, center: float, sigma: float) -> float:
    distance = (x - center) / sigma
    return -0.5 * distance * distance


@inline
def degree(x: float, center: float, sigma: float, _: float, __: float) -> float:
    return math.exp(log_degree(x, center, sigma))


@inline
def log_slopes(x: float, center: float, sigma: float) -> Slopes:
    """Return the derivatives of the degree's logarithm, which never underflow."""
    distance = (x - center) / sigma
    return distance / sigma, distance * distance / sigma, 0.0, 0.0


@inline
def slopes(x: float, center: float, sigma: float, _: float, __: float) -> Slopes:
    by_center, by_sigma, _, _ = log_slopes(x, center, sigma)
    value = degree(x, center, sigma, 0.0, 0.0)
    return value * by_center, value * by_sigma, 0.0, 0.0
