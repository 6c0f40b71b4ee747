"""A quadratic that lies below the error throughout a box.

Let φ be the consequents' change from the guess. From the enclosed shares, a row's residual is
t + b ± e, where t is affine in (φ, v), b is bilinear in them and e is small. For λ, κ in [0, 1),

    (t + b ± e)² ≥ λ (t + b)² - λ e² / (1 - λ)
    (t + b)² ≥ t² + 2 t* b - (1 - κ)(t - t*)² - κ b² / (1 - κ)

where t* is t at the guess. The term 2 t* b is summed over the rows with its sign. Both e and |b|
are at most c + Σ cₚ|φₚ|, whose square is at most (c + Σ cₚ ϱₚ)(c + Σ cₚ φₚ² / ϱₚ) for any ϱ > 0.
So the consequents need no bounds.
"""

import math

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import routine

TINY = 1e-150


@routine
def dot(first: Floats, second: Floats) -> float:
    """The length is a multiple of four, and four sums run side by side."""
    a = b = c = d = 0.0
    for quarter in range(len(first) // 4):
        at = 4 * quarter
        a += first[at] * second[at]
        b += first[at + 1] * second[at + 1]
        c += first[at + 2] * second[at + 2]
        d += first[at + 3] * second[at + 3]
    return (a + b) + (c + d)


@routine
def multiply(first: Floats, second: Floats, product: Floats) -> None:
    for row in range(len(product)):
        product[row] = first[row] * second[row]


@routine
def add_product(total: Floats, first: Floats, second: Floats) -> None:
    for row in range(len(total)):
        total[row] += first[row] * second[row]


@routine
def add_multiple(total: Floats, values: Floats, times: float) -> None:
    for row in range(len(total)):
        total[row] += times * values[row]


@routine
def add_size(total: Floats, values: Floats, times: float) -> None:
    for row in range(len(total)):
        total[row] += times * abs(values[row])


@routine
def fill(values: Floats, value: float) -> None:
    for row in range(len(values)):
        values[row] = value


@routine
def _basis(model: Model, block: int, rule: int, term: int, basis: Floats) -> int:
    """Fill in what a parameter of a rule's consequent is multiplied by, and return its number."""
    consequent = model.outputs[rule]
    fill(basis, 1.0 if term == 0 else -model.anchors[consequent, term - 1])
    if term > 0:
        add_multiple(basis, model.X[block, term - 1], 1.0)
    return consequent * model.width + term


@routine
def add_block(model: Model, room: Room, box: Box, block: int, typical: float) -> float:
    """Add the rows whose shares are enclosed in ``room``. Return about their error at the guess.

    ``typical`` is the size of a residual in a fit that would be worth having.
    """
    _evaluate_consequents(model, room, box, block)
    _linearise(model, room, block)
    _weigh(room, model.weights[block], typical)
    _add_squares(room)
    _add_bilinear(model, room, block)
    multiply(model.weights[block], room.rows.residual, room.scratch[0])
    return dot(room.scratch[0], room.rows.residual)


@routine
def _evaluate_consequents(model: Model, room: Room, box: Box, block: int) -> None:
    """Shares sum to one, so any pivot may be subtracted. Take one that makes e small."""
    rows, basis, y = room.rows, room.scratch[0], model.y[block]
    clear(room.values)
    fill(rows.pivot, 0.0)
    fill(rows.mass, TINY)
    for rule in range(len(model.rules)):
        for term in range(model.width):
            parameter = _basis(model, block, rule, term, basis)
            add_multiple(room.values[rule], basis, box.guess[model.antecedents + parameter])
        add_product(rows.pivot, room.strengths.error[rule], room.values[rule])
        add_multiple(rows.mass, room.strengths.error[rule], 1.0)
    for row in range(len(y)):
        rows.pivot[row] = y[row] if model.equation else rows.pivot[row] / rows.mass[row]
    for rule in range(len(model.rules)):
        add_multiple(room.values[rule], rows.pivot, -1.0)


@routine
def _linearise(model: Model, room: Room, block: int) -> None:
    """Fill in the coefficients of t, and those of the bounds on e and |b|."""
    shares, lines, linear = room.strengths, room.lines, len(room.sags)
    basis, radius, constant = room.scratch[0], room.scratch[1], lines[len(lines) - 1]
    clear(lines)
    clear(room.errors)
    clear(room.bends)
    fill(room.rows.fixed_error, 0.0)
    add_multiple(constant, room.rows.pivot, 1.0)
    add_multiple(constant, model.y[block], -1.0)
    for rule in range(len(model.rules)):
        values = room.values[rule]
        add_product(constant, shares.level[rule], values)
        _add_product_size(room.rows.fixed_error, shares.error[rule], values)
        fill(radius, 0.0)
        for variable in range(len(model.free)):
            add_product(lines[linear + variable], shares.slopes[rule, variable], values)
            add_size(radius, shares.slopes[rule, variable], 1.0)
        for term in range(model.width):
            parameter = _basis(model, block, rule, term, basis)
            add_product(lines[parameter], shares.level[rule], basis)
            _add_product_size(room.errors[parameter], shares.error[rule], basis)
            _add_product_size(room.bends[parameter], radius, basis)


@routine
def _add_product_size(total: Floats, first: Floats, second: Floats) -> None:
    for row in range(len(total)):
        total[row] += abs(first[row] * second[row])


@routine
def _weigh(room: Room, weights: Floats, typical: float) -> None:
    """Choose λ and κ. The first inequality is exact where 1 - λ = e / |t|."""
    rows, linear = room.rows, len(room.sags)
    fill(rows.error, TINY)
    fill(rows.bend, TINY)
    fill(rows.spread, TINY)
    fill(rows.residual, 0.0)
    add_multiple(rows.error, rows.fixed_error, 1.0)
    add_multiple(rows.residual, room.lines[len(room.reach)], 1.0)
    for parameter in range(linear):
        add_size(rows.error, room.errors[parameter], room.reach[parameter])
        add_size(rows.bend, room.bends[parameter], room.reach[parameter])
        add_size(rows.spread, room.lines[parameter], room.reach[parameter])
    for variable in range(linear, len(room.reach)):
        add_multiple(rows.residual, room.lines[variable], room.reach[variable])
    k0, k1 = 0.1, 0.3
    for row in range(len(weights)):
        size = math.sqrt(rows.residual[row] ** 2 + k0 * typical * typical)
        weight = weights[row] * max(1.0 - rows.error[row] / size, 0.0)
        kappa = k1 * rows.spread[row] / (k1 * rows.spread[row] + rows.bend[row])
        rows.kept[row], rows.pull[row] = weight * kappa, weight * rows.residual[row]
        rows.error_price[row], rows.bend_price[row] = weight * size, weight * k1 * rows.spread[row]
        rows.loss[row] = weights[row] * 2.0 * size * min(rows.error[row], size)


@routine
def _add_squares(room: Room) -> None:
    """Add all but the bilinear terms to the upper triangle of the quadratic."""
    rows, lines, matrix = room.rows, room.lines, room.quadratic.matrix
    weighted, tangent, last = room.scratch[0], room.scratch[1], len(room.reach)
    for row in range(len(tangent)):
        tangent[row] = rows.pull[row] - rows.kept[row] * rows.residual[row]
    for first in range(last + 1):
        multiply(rows.kept, lines[first], weighted)
        for second in range(first, last + 1):
            matrix[first, second] += dot(weighted, lines[second])
        matrix[first, last] += (2.0 if first == last else 1.0) * dot(tangent, lines[first])
    matrix[last, last] -= dot(tangent, rows.residual) + dot(rows.error_price, rows.fixed_error)
    for parameter in range(len(room.sags)):
        if room.reach[parameter] > 0.0:
            sag = dot(rows.error_price, room.errors[parameter])
            sag += dot(rows.bend_price, room.bends[parameter])
            room.sags[parameter] += sag / room.reach[parameter]


@routine
def _add_bilinear(model: Model, room: Room, block: int) -> None:
    basis, weighted, linear = room.scratch[0], room.scratch[1], len(room.sags)
    for rule in range(len(model.rules)):
        for term in range(model.width):
            parameter = _basis(model, block, rule, term, basis)
            multiply(room.rows.pull, basis, weighted)
            for variable in range(len(model.free)):
                slopes = room.strengths.slopes[rule, variable]
                room.quadratic.matrix[parameter, linear + variable] += dot(weighted, slopes)
