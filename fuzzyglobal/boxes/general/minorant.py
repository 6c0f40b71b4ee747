"""A quadratic that lies below the error throughout a box.

With the consequents changed by φ from the guess, a row's residual is t + b ± e (see ``residuals``).
For λ and κ in [0, 1), and t* the value of t at the guess,

    (t + b ± e)² ≥ λ (t + b)² - λ e² / (1 - λ)
    (t + b)² ≥ t² + 2 t* b - (1 - κ)(t - t*)² - κ b² / (1 - κ).

The term 2 t* b is summed over the rows with its sign. Both e and |b| are at most c + Σ cₖ|uₖ|,
whose square is at most (c + Σ cₖ ϱₖ)(c + Σ cₖ uₖ² / ϱₖ) for any ϱ > 0. So the consequents need no
bounds.
"""

import math

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.general.forms import (
    TINY,
    add_multiple,
    add_product,
    add_product_size,
    dot,
    fill,
    multiply,
)
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import outline, routine

NOISE = 0.1  # of a typical squared residual: the least that a row is weighed for


@outline
def add_minorant(model: Model, room: Room, block: int, typical: float, play: float) -> None:
    """Add the rows that are linearised. A good fit has residuals of the size ``typical``.

    ``play`` is how far the outputs are expected to stray from the fit at the guess.
    """
    matrix, tangent = room.quadratic.matrix, room.scratch[0]
    _guess_changes(model, room, play)
    _weigh(room, model.weights[block], typical, play)
    add_squares(room.lines, room.rows.kept, matrix, tangent)
    _add_tangent(room, matrix, tangent)
    _subtract_changes(model, room)
    _add_bilinear(model, room)


@routine
def add_squares(lines: Floats, weights: Floats, matrix: Floats, weighted: Floats) -> None:
    """Like all steps here, this fills only the upper triangle."""
    for first in range(len(lines)):
        multiply(weights, lines[first], weighted)
        for second in range(first, len(lines)):
            matrix[first, second] += dot(weighted, lines[second])


@routine
def _guess_changes(model: Model, room: Room, play: float) -> None:
    """Set each ϱ in proportion to the deviation of u under the fit's covariance."""
    fit, mean, linked, common = room.quadratic.swept, room.mean, room.spare, room.scratch[0]
    basis, product, widest = room.bases, room.scratch[1], 1e-3 * play
    clear(linked)
    fill(common, 0.0)
    for first in range(len(mean)):
        widest = max(widest, 0.5 * (room.quadratic.high[first] - room.quadratic.low[first]))
        for second in range(len(mean)):
            add_multiple(linked[first], mean[second], -fit[first, second])
        add_product(common, linked[first], mean[first])
    for rule in range(len(model.rules)):
        at, changes = model.outputs[rule] * model.width, room.changes[rule]
        multiply(basis[at], common, changes)
        for first in range(at, at + model.width):
            fill(product, 0.0)
            add_multiple(product, linked[first], -2.0)
            for second in range(at, at + model.width):
                add_multiple(product, basis[second], -fit[first, second])
            add_product(changes, product, basis[first])
        for row in range(len(changes)):
            change = play * math.sqrt(abs(changes[row]) + 1e-6)
            changes[row] = change if change < widest else widest


@routine
def _weigh(room: Room, weights: Floats, typical: float, play: float) -> None:
    """Choose λ and κ. The first inequality is exact where 1 - λ = e / |t|."""
    rows, errors, linear = room.rows, room.strengths.error, len(room.mean)
    fill(rows.fixed_error, 0.0)
    fill(rows.error, 0.0)
    fill(rows.bend, TINY)
    fill(rows.residual, 0.0)
    for rule in range(len(errors)):
        add_product_size(rows.fixed_error, errors[rule], room.values[rule])
        add_product(rows.error, errors[rule], room.changes[rule])
        add_product(rows.bend, room.radii[rule], room.changes[rule])
    for variable in range(len(room.guess)):
        add_multiple(rows.residual, room.lines[linear + variable], room.guess[variable])
    for row in range(len(weights)):
        size = math.sqrt(rows.residual[row] ** 2 + NOISE * typical * typical)
        error, odds = rows.fixed_error[row] + rows.error[row], 0.3 * play + 0.1 * rows.bend[row]
        weight = weights[row] * max(1.0 - error / size, 0.0)
        rows.kept[row] = weight * odds / (odds + rows.bend[row])
        rows.pull[row] = weight * rows.residual[row]
        rows.error_price[row], rows.bend_price[row] = weight * size, weight * odds
        rows.loss[row] = weights[row] * 2.0 * size * min(error, size)


@routine
def _add_tangent(room: Room, matrix: Floats, tangent: Floats) -> None:
    """Add the tangent that stands for a share 1 - κ of t², and take off the constant part of e²."""
    rows, lines, last = room.rows, room.lines, len(matrix) - 1
    for row in range(len(tangent)):
        tangent[row] = rows.pull[row] - rows.kept[row] * rows.residual[row]
    for first in range(last + 1):
        matrix[first, last] += (2.0 if first == last else 1.0) * dot(tangent, lines[first])
    matrix[last, last] -= dot(tangent, rows.residual) + dot(rows.error_price, rows.fixed_error)


@routine
def _subtract_changes(model: Model, room: Room) -> None:
    """Take off Σ wₖ uₖ² = Σ wₖ zₖ² - 2 z̄ Σ wₖ (zₖ - z̄ / 2), for the changes zₖ and their mean z̄."""
    rows, matrix, mean, pulls = room.rows, room.quadratic.matrix, room.mean, room.spare
    basis, weight, total, weighted = room.bases, room.scratch[0], room.scratch[1], room.scratch[2]
    clear(pulls)
    fill(total, 0.0)
    for rule in range(len(model.rules)):
        error, radius, changes = room.strengths.error[rule], room.radii[rule], room.changes[rule]
        for row in range(len(weight)):
            price = rows.error_price[row] * error[row] + rows.bend_price[row] * radius[row]
            weight[row] = price / changes[row]
        add_multiple(total, weight, -0.5)
        at = model.outputs[rule] * model.width
        for first in range(at, at + model.width):
            multiply(weight, basis[first], weighted)
            add_multiple(pulls[first], weighted, 1.0)
            for second in range(first, at + model.width):
                matrix[first, second] -= dot(weighted, basis[second])
    for first in range(len(mean)):
        add_product(pulls[first], total, mean[first])
        for second in range(len(mean)):
            value = (2.0 if first == second else 1.0) * dot(pulls[first], mean[second])
            matrix[min(first, second), max(first, second)] += value


@routine
def _add_bilinear(model: Model, room: Room) -> None:
    matrix, slopes, linear = room.quadratic.matrix, room.strengths.slopes, len(room.mean)
    basis, weighted, total = room.bases, room.scratch[0], room.scratch[1]
    for variable in range(len(model.free)):
        fill(total, 0.0)
        for rule in range(len(model.rules)):
            multiply(room.rows.pull, slopes[rule, variable], weighted)
            add_multiple(total, weighted, 1.0)
            at = model.outputs[rule] * model.width
            for parameter in range(at, at + model.width):
                matrix[parameter, linear + variable] += dot(weighted, basis[parameter])
        for parameter in range(linear):
            matrix[parameter, linear + variable] -= dot(total, room.mean[parameter])
