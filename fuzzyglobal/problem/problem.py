"""A design and data, joined and scaled: what every method works on."""

import hashlib
import math
from itertools import islice
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.limits import TOLERANCE, is_complete, linear_constraints, parameter_bounds
from fuzzyglobal.problem.resolve import even_grid, resolve, rule_table
from fuzzyglobal.problem.scaling import Scaling
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.search.options import check_choice
from fuzzyglobal.systems.inference import evaluate
from fuzzyglobal.systems.rulebase import FuzzySet
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.structure import build_structure
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.systems.words import set_names

ERRORS = ("output", "equation")


class Problem:
    """Minimise ``offset + Σ weights · residual²`` over the scaled parameter vector.

    The residual is ``output - y``, times the summed firing strength if ``equation``. The vector
    (see ``systems.structure``) lies in ``lower`` to ``upper``, obeys ``constraints``, and gives
    each row a summed strength of at least ``min_firing``. See ``Scaling`` for the units.

    Attributes:
        data: The rows in the user's units.
        design: The family, with every bound resolved.
        error: The kind of error that was asked for.
        equation: Whether that differs from the output error. On product partitions it does not.
        rules: Rows of sets, numbered within each input, and a consequent.
        complete: Whether each combination of sets has exactly one rule.
        sums_to_one: Whether the strengths always sum to one.
        X, y, weights: The scaled rows, sorted. Rows with equal inputs are merged unless
            ``equation``, and ``offset`` is the scatter among them.
        unscaled_X: The rows of ``X`` in the user's units.
        lower, upper: Finite for the sets, and equal where a parameter is held.
        min_firing: 0 where the floor does not apply or always holds.
    """

    def __init__(self, design: Design, data: Data, error: str = "output") -> None:
        check_choice("error", error, ERRORS)
        self.data, self.error = data, error
        self.design = design = resolve(design, data)
        self.shape = SHAPES[design.shape]
        self.rules = rule_table(design)
        self.complete = is_complete(design, self.rules)
        shapes = [[design.shape] * sets for sets in design.sets]
        anchors = _anchors(design, self.rules)
        self.structure = build_structure(shapes, self.rules, anchors, design.order, design.tnorm)
        covers = design.shape == "partition" and self.complete
        self.sums_to_one = covers and not self.structure.minimum
        self.equation = error == "equation" and not self.sums_to_one
        self.min_firing = self._firing_floor(1.0 if covers else 0.0)
        self.scaling = Scaling.of(design, data, len(anchors))
        self._user_bounds = parameter_bounds(design, data, len(anchors))
        self.lower, self.upper = map(self.scaling.scale, self._user_bounds)
        self.constraints = linear_constraints(design, data, self.rules, self.lower, self.upper)
        self._scale_rows()

    @classmethod
    def of(
        cls, design: Design, X: Any, y: Any, weights: Any = None, error: str = "output"
    ) -> "Problem":
        return cls(design, Data.of(X, y, weights), error)

    def _firing_floor(self, guaranteed: float) -> float:
        """A complete partition's strengths sum to at least 1, since min is at least the product."""
        if not (self.shape.finite_support or self.equation):
            return 0.0
        floor = self.design.min_firing
        if floor == guaranteed == 0:
            raise DesignError(
                "min_firing must be above 0 here, or a row could fire no rule and have no output."
            )
        most = 1 if self.sums_to_one else len(self.rules)
        if floor > most:
            raise DesignError(f"min_firing is {floor:g}, but the strengths sum to at most {most}.")
        return floor if floor > guaranteed else 0.0

    def _scale_rows(self) -> None:
        X, weights = self.data.X, self.data.weights
        y = (self.data.y - self.scaling.target_origin) / self.scaling.target_unit
        self.offset = 0.0
        fresh = np.concatenate([[True], (X[1:] != X[:-1]).any(axis=1)])
        if not self.equation and not fresh.all():
            group = np.cumsum(fresh) - 1
            rise = y - y[fresh][group]
            totals = np.bincount(group, weights).astype(float)
            mean_rise = np.bincount(group, weights * rise) / totals
            self.offset = float(weights @ (rise - mean_rise[group]) ** 2)
            X, y, weights = X[fresh], y[fresh] + mean_rise, totals
        self.unscaled_X, self.X = X, self.scaling.scale_inputs(X)
        self.y, self.weights = y, weights

    @property
    def fingerprint(self) -> str:
        """Differs for other data, another family or another error."""
        return hashlib.sha256(repr((self.data.hash, self.design, self.error)).encode()).hexdigest()

    @property
    def is_broken_line(self) -> bool:
        """Whether the output is a broken line in one input, with a corner at each center."""
        design = self.design
        one_partition = len(design.sets) == 1 and design.shape == "partition"
        return one_partition and design.order == 0 and self.complete

    def set_columns(self, axis: int) -> Ints:
        """Return where in the vector each set of an input has its parameters: (sets, size)."""
        first, size = sum(self.design.sets[:axis]), self.shape.size
        return np.arange(first * size, (first + self.design.sets[axis]) * size).reshape(-1, size)

    def objective(self, parameters: Floats) -> float:
        """Return the scaled error, which is infinite where a row fires too little."""
        outputs, totals, _ = evaluate(self.structure, parameters, self.X)
        residuals = (outputs - self.y) * totals if self.equation else outputs - self.y
        error = self.offset + float(self.weights @ residuals**2)
        fires = totals.min() >= self.min_firing * (1 - TOLERANCE)
        return error if fires and not math.isnan(error) else math.inf

    def slacks(self, parameters: Floats) -> Floats:
        return self.constraints.matrix @ parameters - self.constraints.floors

    def solution(self, parameters: Floats) -> Solution | None:
        """Return the nearest point within the bounds with its error, if it is in the family."""
        point = self._tidy(np.clip(parameters, self.lower, self.upper))
        if not (np.isfinite(point).all() and (self.slacks(point) >= -TOLERANCE).all()):
            return None
        error = self.objective(point)
        return Solution(error, point) if error < math.inf else None

    def _tidy(self, parameters: Floats) -> Floats:
        """Put in order a partition's centers that rounding has swapped."""
        if self.design.shape == "partition":
            at = 0
            for sets in self.design.sets:
                np.maximum.accumulate(parameters[at : at + sets], out=parameters[at : at + sets])
                at += sets
        return parameters

    def system(self, parameters: Floats) -> FuzzySystem:
        """Return the system with these scaled parameters, in the user's units."""
        values = self.scaling.unscale(parameters)
        for axis in range(len(self.design.sets)):
            for column in self.set_columns(axis)[:, 0]:
                on_row = np.flatnonzero(self.X[:, axis] == parameters[column])
                if on_row.size:  # a step may sit here, so the center must not be rounded off it
                    values[column] = self.unscaled_X[on_row[0], axis]
        return self.system_in_units(self._tidy(np.clip(values, *self._user_bounds)))

    def system_in_units(self, values: Floats) -> FuzzySystem:
        """Return the system with these parameters, which are in the user's units."""
        numbers, scaling = iter(values.tolist()), self.scaling
        inputs = tuple(
            variable._replace(
                sets=tuple(
                    FuzzySet(name, self.shape.name, tuple(islice(numbers, self.shape.size)))
                    for name in set_names(sets)
                )
            )
            for variable, sets in zip(self.data.inputs, self.design.sets, strict=True)
        )
        consequents = values[self.structure.antecedents :].reshape(-1, self.structure.terms)
        anchors = scaling.input_origins + scaling.input_units * self.structure.anchors
        target, tnorm = self.data.target, self.design.tnorm
        return FuzzySystem(inputs, target, self.rules, consequents, anchors, tnorm)


def _anchors(design: Design, rules: Ints) -> Floats:
    """A consequent's anchor is the mean of its rules' places on the even grid."""
    uses = np.bincount(rules[:, -1])
    places = (even_grid(sets)[rules[:, axis]] for axis, sets in enumerate(design.sets))
    return np.column_stack([np.bincount(rules[:, -1], place) / uses for place in places])
