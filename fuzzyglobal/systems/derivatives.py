"""The derivatives of a system's residuals by its parameters.

They use the rules' structure (thesis 5.3): first each residual's derivative by each set's degree,
summed over the rules that share the set, and only then the few slopes of that degree. So the work
is that of the output itself, however many parameters there are.

At a kink of a set the derivative is that of the piece on the right of the input value. Where the
degrees in a min tie, it is that of the first input.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.jit import kernel, leaf, subroutine
from fuzzyglobal.systems.inference import BLOCK, Block, infer, new_block, numbers_read
from fuzzyglobal.systems.shapes import GAUSSIAN, gaussian, slopes
from fuzzyglobal.systems.structure import UNREAD, Structure

# What is differentiated: output - y, that times the summed strength, or the summed strength.
OUTPUT, EQUATION, FIRING = range(3)


class Derivatives(NamedTuple):
    """Room for the derivatives on a block of rows."""

    by_parameter: Floats  # (parameters + 1, rows); the last holds the residuals
    by_degree: Floats  # (sets + 1, rows); for a Gaussian, by the degree's logarithm
    gains: Floats  # (rows,) the residual's derivative by the output
    levers: Floats  # (rows,) its derivative by one rule's strength, times the summed strength
    inverses: Floats  # (rows,) of the summed strength
    terms: Floats  # (rows,) one rule's part in ``by_degree``


@subroutine
def new_derivatives(structure: Structure, parameters: int, rows: int) -> Derivatives:
    return Derivatives(
        np.empty((parameters + 1, rows)),
        np.empty((len(structure.kinds) + 1, rows)),
        np.empty(rows),
        np.empty(rows),
        np.empty(rows),
        np.empty(rows),
    )


@subroutine
def differentiate(
    structure: Structure,
    parameters: Floats,
    y: Floats,
    scales: Floats,
    quantity: int,
    first: int,
    block: Block,
    room: Derivatives,
) -> None:
    """Fill ``room`` for the rows that ``block`` has inferred, each multiplied by its scale.

    Only the derivatives by the parameters from ``first`` on are sure to be filled.
    """
    count, by_parameter, gains = len(y), room.by_parameter, room.gains
    for row in range(count):
        gains[row] = scales[row] * (1.0 if quantity == OUTPUT else block.totals[row])
        miss = 1.0 if quantity == FIRING else block.outputs[row] - y[row]
        by_parameter[len(parameters), row] = gains[row] * miss
    for column in range(first, len(parameters)):
        for row in range(count):
            by_parameter[column, row] = 0.0
    if first < len(parameters) and quantity != FIRING:
        _by_consequents(structure, count, block, room)
    if first < structure.antecedents:
        _by_degrees(structure, y, quantity, block, room)
        _by_sets(structure, parameters, count, block, room)


@leaf
def _by_consequents(structure: Structure, count: int, block: Block, room: Derivatives) -> None:
    by_parameter, gains, shares, inputs = room.by_parameter, room.gains, block.shares, block.inputs
    for rule in range(len(structure.outputs)):
        consequent = structure.outputs[rule]
        at = structure.antecedents + consequent * structure.terms
        for row in range(count):
            by_parameter[at, row] += gains[row] * shares[rule, row]
        for axis in range(structure.terms - 1):
            anchor = structure.anchors[consequent, axis]
            for row in range(count):
                distance = inputs[axis, row] - anchor
                by_parameter[at + 1 + axis, row] += gains[row] * shares[rule, row] * distance


@leaf
def _by_degrees(
    structure: Structure, y: Floats, quantity: int, block: Block, room: Derivatives
) -> None:
    rules, by_degree, levers, terms = structure.rules, room.by_degree, room.levers, room.terms
    gains, values = room.gains, block.values
    pivots = block.outputs if quantity == OUTPUT else y
    for row in range(len(y)):
        room.inverses[row] = 1.0 / block.totals[row]
    for fuzzy_set in range(len(by_degree)):
        for row in range(len(y)):
            by_degree[fuzzy_set, row] = 0.0
    for rule in range(len(rules)):
        for row in range(len(y)):
            pull = values[rule, row] - pivots[row]
            levers[row] = gains[row] * (1.0 if quantity == FIRING else pull)
        for axis in range(rules.shape[1]):
            fuzzy_set = rules[rule, axis]
            _strength_by_degree(structure, rule, axis, len(y), block, room)
            for row in range(len(y)):
                by_degree[fuzzy_set, row] += levers[row] * terms[row]


@leaf
def _strength_by_degree(
    structure: Structure, rule: int, axis: int, count: int, block: Block, room: Derivatives
) -> None:
    """Fill the terms with the derivative of a strength by one degree, over the summed strength."""
    rules, degrees, minimum = structure.rules, block.degrees, structure.minimum
    shares, inverses, terms, own = block.shares, room.inverses, room.terms, rules[rule, axis]
    logarithmic = own < len(structure.kinds) and structure.kinds[own] == GAUSSIAN
    for row in range(count):
        terms[row] = shares[rule, row] if logarithmic else inverses[row]
    for other_axis in range(rules.shape[1]):
        other = rules[rule, other_axis]
        if other_axis != axis and minimum:
            for row in range(count):
                lead = degrees[other, row] - degrees[own, row]
                least = (lead > 0.0) | ((lead == 0.0) & (axis < other_axis))
                terms[row] = terms[row] if least else 0.0
        elif other_axis != axis and not logarithmic:
            for row in range(count):
                terms[row] *= degrees[other, row]


@leaf
def _by_sets(
    structure: Structure, parameters: Floats, count: int, block: Block, room: Derivatives
) -> None:
    by_parameter, by_degree, inputs = room.by_parameter, room.by_degree, block.inputs
    for fuzzy_set in range(len(structure.kinds)):
        kind, axis = structure.kinds[fuzzy_set], structure.axes[fuzzy_set]
        a, b, c, d = numbers_read(structure, parameters, fuzzy_set)
        for row in range(count):
            x, factor = inputs[axis, row], by_degree[fuzzy_set, row]
            each = gaussian.log_slopes(x, a, b) if kind == GAUSSIAN else slopes(kind, x, a, b, c, d)
            for place in range(4):
                column = structure.reads[fuzzy_set, place]
                if column != UNREAD:
                    by_parameter[column, row] += factor * each[place]


@kernel
def linearise(
    structure: Structure,
    parameters: Floats,
    X: Floats,
    y: Floats,
    scales: Floats,
    quantity: int,
    columns: Ints,
    table: Floats,
) -> float:
    """Fill ``table[k, row]`` with the scaled residual's derivative by parameter ``columns[k]``.

    The columns ascend, and the one past the last parameter stands for the residual itself.
    Return the least summed strength of the rows.
    """
    block = new_block(structure, min(len(X), BLOCK))
    room = new_derivatives(structure, len(parameters), min(len(X), BLOCK))
    least = math.inf
    for start in range(0, len(X), BLOCK):
        count = min(len(X) - start, BLOCK)
        infer(structure, parameters, X, start, count, block)
        targets, factors = y[start : start + count], scales[start : start + count]
        differentiate(structure, parameters, targets, factors, quantity, columns[0], block, room)
        for row in range(count):
            least = min(least, block.totals[row])
        for place in range(len(columns)):
            source, target = room.by_parameter[columns[place]], table[place, start:]
            for row in range(count):
                target[row] = source[row]
    return least


def jacobian(structure: Structure, parameters: Floats, X: Floats) -> tuple[Floats, Floats]:
    """Return the rows' outputs, and their derivatives as (rows, parameters)."""
    parameters, X = np.array(parameters, dtype=float), np.array(X, dtype=float, order="C")
    table = np.empty((len(parameters) + 1, len(X)))
    y, scales, columns = np.zeros(len(X)), np.ones(len(X)), np.arange(len(table))
    linearise(structure, parameters, X, y, scales, OUTPUT, columns, table)
    return table[-1], table[:-1].T
