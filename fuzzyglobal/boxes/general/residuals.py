"""Write a block's residuals as t + b ± e, from the enclosed shares sₖ = levelₖ + slopesₖ · v ± ρₖ.

Shares sum to one, so a weighted mean of the consequents may be taken out of them all. Let valueₖ be
what is left of rule k's at the guess, and uₖ the change in that. Then t is affine in the variables,
b = Σ (slopesₖ · v) uₖ, and e = Σ ρₖ (|valueₖ| + |uₖ|). For the equation error the strengths stand
for the shares, and the target is taken out instead.
"""

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.general.forms import TINY, add_multiple, add_product, add_size, fill
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import routine


@routine
def fill_bases(anchors: Floats, X: Floats, bases: Floats) -> None:
    """Fill in what each parameter of the consequents is multiplied by."""
    width = len(bases) // len(anchors)
    for consequent in range(len(anchors)):
        fill(bases[consequent * width], 1.0)
        for axis in range(width - 1):
            fill(bases[consequent * width + 1 + axis], -anchors[consequent, axis])
            add_multiple(bases[consequent * width + 1 + axis], X[axis], 1.0)


@routine
def weigh_mean(model: Model, room: Room) -> None:
    """Weigh most the rules whose shares are least certain, which makes e and b small."""
    shares, basis, mean = room.strengths, room.bases, room.mean
    weight, total = room.scratch[0], room.scratch[1]
    clear(mean)
    clear(room.radii)
    fill(total, 0.0)
    for rule in range(len(model.rules)):
        for variable in range(len(model.free)):
            add_size(room.radii[rule], shares.slopes[rule, variable], 1.0)
        fill(weight, 0.0)
        add_multiple(weight, shares.error[rule], 1.0)
        add_multiple(weight, room.radii[rule], 0.01)
        add_multiple(total, weight, 1.0)
        at = model.outputs[rule] * model.width
        for parameter in range(at, at + model.width):
            add_product(mean[parameter], weight, basis[parameter])
    for row in range(len(total)):
        weight[row] = 0.0 if model.equation or total[row] < TINY else 1.0 / total[row]
    for parameter in range(len(mean)):
        for row in range(len(total)):
            mean[parameter, row] *= weight[row]


@routine
def linearise(model: Model, room: Room, consequents: Floats, block: int) -> None:
    """Fill in the rules' values at the guessed ``consequents``, and the coefficients of t."""
    shares, basis, lines, mean = room.strengths, room.bases, room.lines, room.mean
    pivot, unshared, constant = room.scratch[0], room.scratch[1], lines[len(lines) - 1]
    clear(lines)
    clear(room.values)
    fill(pivot, 0.0)
    fill(unshared, 1.0)
    add_multiple(pivot, model.y[block], 1.0 if model.equation else 0.0)
    for parameter in range(len(mean)):
        add_multiple(pivot, mean[parameter], consequents[parameter])
    add_multiple(constant, pivot, 1.0)
    add_multiple(constant, model.y[block], -1.0)
    for rule in range(len(model.rules)):
        at, values = model.outputs[rule] * model.width, room.values[rule]
        add_multiple(values, pivot, -1.0)
        for parameter in range(at, at + model.width):
            add_multiple(values, basis[parameter], consequents[parameter])
            add_product(lines[parameter], shares.level[rule], basis[parameter])
        add_multiple(unshared, shares.level[rule], -1.0)
        add_product(constant, shares.level[rule], values)
        for variable in range(len(model.free)):
            add_product(lines[len(mean) + variable], shares.slopes[rule, variable], values)
    for parameter in range(len(mean)):
        add_product(lines[parameter], unshared, mean[parameter])
