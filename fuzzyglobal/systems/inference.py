"""The output of a fuzzy system: the mean of its consequents, weighted by the rules' strengths.

The steps work on a block of rows at a time, with rows on the last axis so that loops vectorise.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.jit import kernel, leaf, subroutine
from fuzzyglobal.systems.shapes import degree, log_degree
from fuzzyglobal.systems.structure import UNREAD, Structure

BLOCK = 128
UNDERFLOW = 1e-280


class Block(NamedTuple):
    """Room for the steps' values on some rows."""

    inputs: Floats  # (inputs, rows)
    degrees: Floats  # (sets + 1, rows); the last, for "any", is 1
    strengths: Floats  # (rules, rows)
    totals: Floats  # (rows,) the summed strength
    shares: Floats  # (rules, rows) strengths that sum to one; NaN where no rule fires
    values: Floats  # (rules, rows) each rule's consequent
    outputs: Floats  # (rows,)


@subroutine
def new_block(structure: Structure, rows: int) -> Block:
    rules, inputs = structure.rules.shape
    sets = len(structure.kinds)
    degrees = np.empty((sets + 1, rows))
    for row in range(rows):
        degrees[sets, row] = 1.0
    return Block(
        np.empty((inputs, rows)),
        degrees,
        np.empty((rules, rows)),
        np.empty(rows),
        np.empty((rules, rows)),
        np.empty((rules, rows)),
        np.empty(rows),
    )


@leaf
def numbers_read(
    structure: Structure, parameters: Floats, fuzzy_set: int
) -> tuple[float, float, float, float]:
    """Return a set's four numbers. A partition's absent neighbours are infinitely far."""
    reads = structure.reads
    a, b, c, d = reads[fuzzy_set, 0], reads[fuzzy_set, 1], reads[fuzzy_set, 2], reads[fuzzy_set, 3]
    return (
        -math.inf if a == UNREAD else parameters[a],
        parameters[b],
        math.inf if c == UNREAD else parameters[c],
        0.0 if d == UNREAD else parameters[d],
    )


@subroutine
def infer(
    structure: Structure, parameters: Floats, X: Floats, start: int, count: int, block: Block
) -> None:
    """Fill ``block`` for the ``count`` rows of ``X`` from ``start``."""
    inputs = block.inputs
    for axis in range(X.shape[1]):
        for row in range(count):
            inputs[axis, row] = X[start + row, axis]
    _fuzzify(structure, parameters, count, block)
    _fire(structure, count, block)
    for row in range(count):
        if block.totals[row] < UNDERFLOW:
            _share_by_logarithms(structure, parameters, row, block)
    _blend(structure, parameters, count, block)


@leaf
def _fuzzify(structure: Structure, parameters: Floats, count: int, block: Block) -> None:
    inputs, degrees = block.inputs, block.degrees
    for fuzzy_set in range(len(structure.kinds)):
        kind, axis = structure.kinds[fuzzy_set], structure.axes[fuzzy_set]
        a, b, c, d = numbers_read(structure, parameters, fuzzy_set)
        for row in range(count):
            degrees[fuzzy_set, row] = degree(kind, inputs[axis, row], a, b, c, d)


@leaf
def _fire(structure: Structure, count: int, block: Block) -> None:
    rules, degrees, strengths, totals = (
        structure.rules,
        block.degrees,
        block.strengths,
        block.totals,
    )
    minimum, shares = structure.minimum, block.shares
    for row in range(count):
        totals[row] = 0.0
    for rule in range(len(rules)):
        fuzzy_set = rules[rule, 0]
        for row in range(count):
            strengths[rule, row] = degrees[fuzzy_set, row]
        for axis in range(1, rules.shape[1]):
            fuzzy_set = rules[rule, axis]
            for row in range(count):
                so_far, value = strengths[rule, row], degrees[fuzzy_set, row]
                strengths[rule, row] = min(so_far, value) if minimum else so_far * value
        for row in range(count):
            totals[row] += strengths[rule, row]
    for rule in range(len(rules)):
        for row in range(count):
            shares[rule, row] = strengths[rule, row] / totals[row]


@subroutine
def _share_by_logarithms(structure: Structure, parameters: Floats, row: int, block: Block) -> None:
    """Gaussians never vanish, so their shares are defined even where every strength underflows."""
    rules, shares, largest, total = structure.rules, block.shares, -math.inf, 0.0
    for rule in range(len(rules)):
        strength = 0.0
        for axis in range(rules.shape[1]):
            fuzzy_set = rules[rule, axis]
            if fuzzy_set < len(structure.kinds):
                a, b, _, _ = numbers_read(structure, parameters, fuzzy_set)
                x, value = block.inputs[axis, row], block.degrees[fuzzy_set, row]
                logarithm = log_degree(structure.kinds[fuzzy_set], x, a, b, value)
                strength = min(strength, logarithm) if structure.minimum else strength + logarithm
        shares[rule, row] = strength
        largest = max(largest, strength)
    for rule in range(len(rules)):
        shares[rule, row] = math.exp(shares[rule, row] - largest)
        total += shares[rule, row]
    for rule in range(len(rules)):
        shares[rule, row] /= total


@leaf
def _blend(structure: Structure, parameters: Floats, count: int, block: Block) -> None:
    inputs, shares, values, outputs = block.inputs, block.shares, block.values, block.outputs
    for row in range(count):
        outputs[row] = 0.0
    for rule in range(len(structure.outputs)):
        consequent = structure.outputs[rule]
        at = structure.antecedents + consequent * structure.terms
        level = parameters[at]
        for row in range(count):
            values[rule, row] = level
        for axis in range(structure.terms - 1):
            slope, anchor = parameters[at + 1 + axis], structure.anchors[consequent, axis]
            for row in range(count):
                values[rule, row] += slope * (inputs[axis, row] - anchor)
        for row in range(count):
            outputs[row] += shares[rule, row] * values[rule, row]


@kernel
def _evaluate(
    structure: Structure,
    parameters: Floats,
    X: Floats,
    outputs: Floats,
    totals: Floats,
    shares: Floats,
) -> None:
    block = new_block(structure, min(len(X), BLOCK))
    for start in range(0, len(X), BLOCK):
        count = min(len(X) - start, BLOCK)
        infer(structure, parameters, X, start, count, block)
        for row in range(count):
            outputs[start + row] = block.outputs[row]
            totals[start + row] = block.totals[row]
            for rule in range(shares.shape[1]):
                shares[start + row, rule] = block.shares[rule, row]


class Inference(NamedTuple):
    outputs: Floats  # (rows,) NaN where no rule fires
    totals: Floats  # (rows,) the summed firing strength
    shares: Floats  # (rows, rules) the normalised strengths; no columns unless asked for


def evaluate(
    structure: Structure, parameters: Floats, X: Floats, shares: bool = False
) -> Inference:
    """Run a system on the rows of ``X``."""
    columns = len(structure.rules) if shares else 0
    inference = Inference(np.empty(len(X)), np.empty(len(X)), np.empty((len(X), columns)))
    _evaluate(structure, _writable(parameters), _writable(X), *inference)
    return inference


def _writable(array: Floats) -> Floats:
    """Numba would compile again for an array that is read-only or not contiguous."""
    return array if array.flags.carray else np.array(array, order="C")
