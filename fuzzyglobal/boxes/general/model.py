"""A problem as the general bound reads it, with room for its work."""

import math
from typing import NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.general.forms import Forms
from fuzzyglobal.boxes.general.profiles import RAMP
from fuzzyglobal.boxes.general.terms import Terms, terms_of
from fuzzyglobal.boxes.quadratic import Quadratic
from fuzzyglobal.problem.limits import TOLERANCE
from fuzzyglobal.problem.problem import Problem

BLOCK, BLOCK_NUMBERS = 256, 2**23  # the most rows, and about the most slopes, in a block


class Model(NamedTuple):
    """The rows come in equal blocks, filled up with repeats of no weight.

    The quadratic's variables are the consequents' changes from the guess, then v (see ``Forms``).

    Attributes:
        X: (blocks, inputs, rows).
        y, weights: (blocks, rows).
        free: The parameters of the sets that are not held.
        firsts: Where each input's sets start.
        separable: Whether logarithms of degrees are turned into shares input by input.
        normalised: Whether the strengths must be divided by their total.
        limits, floors: The linear constraints, and the bounds of half-bounded consequents.
    """

    X: Floats
    y: Floats
    weights: Floats
    offset: float
    terms: Terms
    axes: Ints
    firsts: Ints
    reads: Ints
    rules: Ints
    outputs: Ints
    anchors: Floats
    free: Ints
    antecedents: int
    width: int
    minimum: bool
    equation: bool
    separable: bool
    normalised: bool
    min_firing: float
    limits: Floats
    floors: Floats

    @classmethod
    def of(cls, problem: Problem) -> Self:
        structure, rows = problem.structure, len(problem.y)
        per_row = (len(structure.rules) + 2 * len(structure.axes)) * structure.antecedents
        blocks = math.ceil(rows / min(BLOCK, max(BLOCK_NUMBERS // per_row, 4)))
        places = np.arange(blocks * 4 * math.ceil(rows / (4 * blocks))).reshape(blocks, -1)
        repeated = np.minimum(places, rows - 1)
        product = problem.complete and not (structure.minimum or problem.equation)
        separable = product and not problem.shape.finite_support
        return cls(
            np.ascontiguousarray(problem.X[repeated].transpose(0, 2, 1)),
            problem.y[repeated],
            problem.weights[repeated] * (places < rows),
            problem.offset,
            terms_of(problem),
            structure.axes,
            np.cumsum([0, *problem.design.sets]),
            structure.reads,
            structure.rules,
            structure.outputs,
            structure.anchors,
            np.flatnonzero((problem.lower < problem.upper)[: structure.antecedents]),
            structure.antecedents,
            structure.terms,
            structure.minimum,
            problem.equation,
            separable,
            not (problem.equation or problem.sums_to_one or separable),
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

    fixed_error: Floats  # e at the guessed consequents
    error: Floats  # what changes of size ϱ add to it
    bend: Floats  # |b| at such changes
    residual: Floats  # t*
    kept: Floats  # weight · λκ
    pull: Floats  # weight · λ t*
    error_price: Floats
    bend_price: Floats
    loss: Floats  # about what e takes from the bound


class Room(NamedTuple):
    """Scratch for one box at a time. Rows are on the last axis.

    Attributes:
        logs: The degrees as first enclosed, which for flanks are ``degrees`` themselves.
        strengths: The rules' strengths, and then their shares.
        lines: The coefficients of t, one for each variable and the constant.
        bases, mean, spare: For each parameter of the consequents: its factor in its own
            consequent and in their mean, and scratch.
        values, radii, changes: For each rule: its value, the sum of its slopes' sizes, and ϱ.
        guess: v at the guess, followed by 1.
    """

    logs: Forms
    powers: Forms
    degrees: Forms
    strengths: Forms
    total: Forms
    rows: Rows
    lines: Floats
    bases: Floats
    mean: Floats
    spare: Floats
    values: Floats
    radii: Floats
    changes: Floats
    effects: Floats
    scratch: Floats
    guess: Floats
    quadratic: Quadratic

    @classmethod
    def of(cls, model: Model) -> Self:
        rows, free, rules = model.y.shape[1], len(model.free), len(model.rules)
        linear, sets = len(model.anchors) * model.width, len(model.axes)
        degrees = Forms.empty(sets, free, rows)
        lines, bases, mean, spare, values, radii, changes, effects, scratch = (
            np.zeros((count, rows))
            for count in (linear + free + 1, *[linear] * 3, *[rules] * 3, model.antecedents, 8)
        )
        return cls(
            degrees if model.terms.profile == RAMP else Forms.empty(sets, free, rows),
            Forms.empty(sets, 0, rows),
            degrees,
            Forms.empty(rules, free, rows),
            Forms.empty(1, free, rows),
            Rows(*(np.zeros(rows) for _ in Rows._fields)),
            lines,
            bases,
            mean,
            spare,
            values,
            radii,
            changes,
            effects,
            scratch,
            np.ones(free + 1),
            Quadratic.empty(linear + free, len(model.floors) + 1),
        )
