"""A problem as the general bound reads it, with room for its work."""

import math
from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.general.forms import Forms
from fuzzyglobal.boxes.general.terms import Terms, terms_of
from fuzzyglobal.boxes.quadratic import Quadratic
from fuzzyglobal.problem.limits import TOLERANCE
from fuzzyglobal.problem.problem import Problem

BLOCK = 128


class Model(NamedTuple):
    """The rows come in equal blocks, filled up with repeats of no weight.

    The quadratic's variables are the consequents' changes from the guess, then v (see ``Forms``).

    Attributes:
        X: (blocks, inputs, rows).
        y, weights: (blocks, rows).
        free: The parameters of the sets that are not held.
        normalised: Whether the strengths must be divided by their total.
        limits, floors: The linear constraints, and the bounds of half-bounded consequents.
    """

    X: Floats
    y: Floats
    weights: Floats
    offset: float
    terms: Terms
    axes: Ints
    reads: Ints
    rules: Ints
    outputs: Ints
    anchors: Floats
    free: Ints
    antecedents: int
    width: int
    minimum: bool
    equation: bool
    normalised: bool
    min_firing: float
    limits: Floats
    floors: Floats

    @classmethod
    def of(cls, problem: Problem) -> Self:
        structure, rows = problem.structure, len(problem.y)
        blocks = math.ceil(rows / BLOCK)
        places = np.arange(blocks * 4 * math.ceil(rows / (4 * blocks))).reshape(blocks, -1)
        repeated = np.minimum(places, rows - 1)
        return cls(
            np.ascontiguousarray(problem.X[repeated].transpose(0, 2, 1)),
            problem.y[repeated],
            problem.weights[repeated] * (places < rows),
            problem.offset,
            terms_of(problem),
            structure.axes,
            structure.reads,
            structure.rules,
            structure.outputs,
            structure.anchors,
            np.flatnonzero((problem.lower < problem.upper)[: structure.antecedents]),
            structure.antecedents,
            structure.terms,
            structure.minimum,
            problem.equation,
            not (problem.equation or problem.sums_to_one),
            problem.min_firing * (1 - TOLERANCE),
            *_limits(problem),
        )


def _limits(problem: Problem) -> tuple[Floats, Floats]:
    below, above = np.isfinite(problem.lower), np.isfinite(problem.upper)
    columns = np.flatnonzero(below != above)
    signs = np.where(below[columns], 1.0, -1.0)
    sides = np.zeros((len(columns), len(below)))
    sides[np.arange(len(columns)), columns] = signs
    ends = signs * np.where(below, problem.lower, problem.upper)[columns]
    return np.vstack([problem.constraints.matrix, sides]), np.append(
        problem.constraints.floors, ends
    )


class Rows(NamedTuple):
    """One number for each row of a block. See ``minorant`` for the symbols."""

    pivot: Floats  # a constant that is subtracted from the row's consequents
    mass: Floats
    fixed_error: Floats  # e at the guessed consequents
    error: Floats  # e at a typical distance from them
    bend: Floats  # |b| at that distance
    spread: Floats  # |t - t*| at that distance
    residual: Floats  # t*
    kept: Floats  # weight · λκ
    pull: Floats  # weight · λ t*
    error_price: Floats
    bend_price: Floats
    loss: Floats


class Room(NamedTuple):
    """Scratch for one box at a time.

    Attributes:
        lines: (variables + 1, rows) the coefficients of t.
        errors, bends: (consequent parameters, rows) what |change| adds to e and to |b|.
        values: (rules, rows) each rule's consequent at the guess.
        reach: (variables,) the typical change of each consequent parameter, then v at the guess.
        sags: (consequent parameters,) the curvature that the remainders took away.
    """

    degrees: Forms
    strengths: Forms
    total: Forms
    rows: Rows
    lines: Floats
    errors: Floats
    bends: Floats
    values: Floats
    effects: Floats
    reach: Floats
    sags: Floats
    scratch: Floats
    quadratic: Quadratic

    @classmethod
    def of(cls, model: Model) -> Self:
        rows, free, rules = model.y.shape[1], len(model.free), len(model.rules)
        linear = len(model.anchors) * model.width
        return cls(
            Forms.empty(len(model.axes), free, rows),
            Forms.empty(rules, free, rows),
            Forms.empty(1, free, rows),
            Rows(*(np.zeros(rows) for _ in Rows._fields)),
            np.zeros((linear + free + 1, rows)),
            np.zeros((linear, rows)),
            np.zeros((linear, rows)),
            np.zeros((rules, rows)),
            np.zeros((model.antecedents, rows)),
            np.zeros(linear + free),
            np.zeros(linear),
            np.zeros((3, rows)),
            Quadratic.empty(linear + free, len(model.floors) + 1),
        )
