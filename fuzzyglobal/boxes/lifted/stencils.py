"""Arithmetic on linear forms with few terms. The quadratic's last place stands for the number 1."""

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.lifted.table import Stencil
from fuzzyglobal.boxes.routine import routine


@routine
def append(stencil: Stencil, count: int, place: int, weight: float) -> int:
    stencil.places[count], stencil.weights[count] = place, weight
    return count + 1


@routine
def add_square(matrix: Floats, stencil: Stencil, count: int, weight: float) -> None:
    places, weights = stencil
    for first in range(count):
        row, scale = matrix[places[first]], weight * weights[first]
        for second in range(count):
            row[places[second]] += scale * weights[second]


@routine
def value_in(fit: Floats, stencil: Stencil, count: int) -> float:
    """Return the form's value at the minimiser of a swept quadratic."""
    value, last = 0.0, len(fit) - 1
    for term in range(count):
        place = stencil.places[term]
        value += stencil.weights[term] * (1.0 if place == last else -fit[last, place])
    return value


@routine
def variance_in(fit: Floats, stencil: Stencil, count: int) -> float:
    """Return by how much the square of a form without a constant can grow, per unit of error."""
    places, weights = stencil
    variance = 0.0
    for first in range(count):
        row, total = fit[places[first]], 0.0
        for second in range(count):
            total += weights[second] * row[places[second]]
        variance -= weights[first] * total
    return abs(variance)
