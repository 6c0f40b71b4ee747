"""A whole fuzzy system and its fit to the data, written in a Pyomo block in scaled units."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import mul

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.formulations.algebra import Quantity, total
from fuzzyglobal.formulations.bends import limit_bends_at_centers
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.decoding import Decoder
from fuzzyglobal.formulations.inference import Rules
from fuzzyglobal.formulations.residuals import residual
from fuzzyglobal.formulations.shapes import AXES
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.problem.problem import Problem

Blend = Callable[[Sequence[float], Sequence[Quantity]], Quantity]


class SystemModel:
    """Holds every system of the family whose error is at most ``cap``.

    Args:
        start: The scaled parameters of the system that gives each variable its first value.
        consequent_range: Further bounds on all consequents, which some optimum is known to obey.
    """

    def __init__(
        self,
        builder: Builder,
        problem: Problem,
        formulation: str,
        start: Floats | None,
        cap: float = math.inf,
        consequent_range: tuple[float, float] = (-math.inf, math.inf),
    ) -> None:
        self.problem, self.builder = problem, builder
        self.is_exact = formulation != "degrees"
        start = np.clip(0.0, problem.lower, problem.upper) if start is None else start
        self.parameters = self._parameters(start, consequent_range)
        self._constrain()
        self.axes = [self._axis(number, formulation) for number in range(problem.X.shape[1])]
        for axis, column in zip(self.axes, problem.X.T, strict=True):
            for x in np.unique(column).tolist():
                axis.degrees(x)
            axis.order_points()
        self.rules = Rules(problem, self.builder, self.axes)
        self.residuals = [self._residual(row, cap) for row in range(len(problem.y))]
        if formulation == "compact" and problem.is_broken_line:
            limit_bends_at_centers(
                self.builder, problem, self.residuals, cap, self.axes[0].knots, start
            )

    def _parameters(self, start: Floats, consequent_range: tuple[float, float]) -> list[Quantity]:
        problem, builder = self.problem, self.builder
        lower, upper = _reachable_bounds(problem)
        first = problem.structure.antecedents
        lower[first:] = np.clip(consequent_range[0], lower[first:], upper[first:])
        upper[first:] = np.clip(consequent_range[1], lower[first:], upper[first:])
        table = np.column_stack([lower, upper, start]).tolist()
        return [
            builder.mark_structural(builder.variable(name, index, *known))
            for (name, index), known in zip(parameter_places(problem), table, strict=True)
        ]

    def _constrain(self) -> None:
        """Spacing, overlap and monotony, each under its own name."""
        for row, floor, label in zip(*self.problem.constraints, strict=True):
            terms = total(self.parameters[j] * float(row[j]) for j in np.flatnonzero(row))
            if self.is_exact or label.startswith("monotone"):
                self.builder.at_least(label.split()[0], None, terms - float(floor))

    def _axis(self, number: int, formulation: str) -> Axis:
        design = self.problem.design
        sets = [[self.parameters[j] for j in each] for each in self.problem.set_columns(number)]
        kind = AXES[design.shape][formulation]
        return kind(self.builder, design, number, sets, formulation == "switch")

    def _blend(self, blend: Blend, point: Sequence[float], target: float) -> Quantity:
        """Blend the rules' consequents at a point, less a target, one coefficient at a time.

        All points then multiply their degrees by the same few variables.
        """
        structure, levels, slopes = self.problem.structure, [], []
        for number in structure.outputs.tolist():
            at = structure.antecedents + number * structure.terms
            level, *own = self.parameters[at : at + structure.terms]
            to_middle = (0.5 - structure.anchors[number]).tolist()
            levels.append(level + total(map(mul, own, to_middle)) - target)
            slopes.append(own)
        along = zip(point, zip(*slopes, strict=True), strict=False)
        return blend(point, levels) + total((x - 0.5) * blend(point, each) for x, each in along)

    def _residual(self, row: int, cap: float) -> Quantity:
        problem, rules = self.problem, self.rules
        point, target = problem.X[row].tolist(), float(problem.y[row])
        if problem.equation:
            floor = max(problem.min_firing, rules.sure_firing(point))
            self.builder.at_least("row_fires", (row,), rules.firing(point) - floor)
            miss = self._blend(rules.weighted_sum, point, target)
        else:
            miss = self.output_at(point) - target
        error = residual(self.builder, problem, row, cap, self.builder.known(miss))
        self.builder.equal("residual_is", (row,), error - miss)
        return error

    def output_at(self, point: Sequence[float]) -> Quantity:
        """Return the scaled output at any point, where the rules must then fire."""
        if self.rules.output_floor > self.rules.sure_firing(point):
            firing = self.rules.firing(point)
            self.builder.at_least("min_firing", None, firing - self.rules.output_floor)
        return self._blend(self.rules.mean, point, 0.0)

    def decoder(self) -> Decoder:
        wanted = not self.is_exact or self.problem.design.shape == "partition"
        tables = [axis.table for axis in self.axes if wanted]
        return Decoder(self.problem, self.parameters, tables, self.is_exact)


def parameter_places(problem: Problem) -> list[tuple[str, tuple[int, ...]]]:
    """Return the name and the index of each entry of the parameter vector."""
    places: list[tuple[str, tuple[int, ...]]] = [
        (name, (axis, k))
        for axis, sets in enumerate(problem.design.sets)
        for k in range(sets)
        for name in problem.shape.names
    ]
    for number in range(len(problem.structure.anchors)):
        places.append(("consequent", (number,)))
        places += [("slope", (number, axis)) for axis in range(problem.structure.terms - 1)]
    return places


def _reachable_bounds(problem: Problem) -> tuple[Floats, Floats]:
    """Narrow the centers' bounds by the room that their neighbours need."""
    lower, upper, design = problem.lower.copy(), problem.upper.copy(), problem.design
    for axis in range(len(design.sets) if design.ordered else 0):
        centers, least = problem.set_columns(axis)[:, 0], design.min_spacing[axis]
        for left, right in pairwise(centers):
            lower[right] = np.clip(lower[left] + least, lower[right], upper[right])
        for right, left in pairwise(centers[::-1]):
            upper[left] = np.clip(upper[right] - least, lower[left], upper[left])
    return lower, upper
