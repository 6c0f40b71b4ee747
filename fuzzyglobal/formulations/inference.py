"""The rules of a system at one point, from the degrees of its sets."""

from collections.abc import Sequence

from fuzzyglobal.formulations import shares
from fuzzyglobal.formulations.algebra import ONE, Quantity, total
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.formulations.switches import Names, linear_minimum, switched
from fuzzyglobal.problem.problem import Problem

Point = Sequence[float]
_LEAST = Names("least", "first_is_least", "second_is_least")


class Rules:
    """The methods take a point, and a value for each rule.

    Attributes:
        output_floor: The summed strength that a point needs, to have an output.
    """

    def __init__(self, problem: Problem, builder: Builder, axes: Sequence[Axis]) -> None:
        self.problem, self.builder, self.axes = problem, builder, axes
        self.tested: list[shares.Cell] = list(map(tuple, problem.rules[:, :-1].tolist()))
        self.minimum, self.logarithmic = problem.structure.minimum, axes[0].logarithmic
        self.output_floor = problem.min_firing if problem.shape.finite_support else 0.0
        self._climbs: dict[tuple[float, ...], shares.Climb] = {}
        self._absolute: dict[tuple[float, ...], list[Quantity]] = {}
        self._strengths: dict[tuple[tuple[float, int], ...], Quantity] = {}

    def mean(self, point: Point, values: Sequence[Quantity]) -> Quantity:
        """Return the mean of the values, weighted by the strengths of their rules."""
        if self.problem.complete and not self.minimum:  # each input's degrees then divide alone
            climbs = [axis.climb(x) for axis, x in zip(self.axes, point, strict=True)]
            return shares.mean(self.builder, climbs, dict(zip(self.tested, values, strict=True)))
        if (key := tuple(point)) not in self._climbs:
            strengths = self._all_strengths(point)
            floor = max(self.output_floor, self.sure_firing(point))
            self._climbs[key] = shares.from_largest(
                shares.softmax(self.builder, strengths)
                if self.logarithmic
                else shares.normalised(self.builder, strengths, floor)
            )
        by_rule: dict[shares.Cell, Quantity] = {(rule,): value for rule, value in enumerate(values)}
        return shares.mean(self.builder, [self._climbs[key]], by_rule)

    def weighted_sum(self, point: Point, values: Sequence[Quantity]) -> Quantity:
        """Return the sum of the values, each times the strength of its rule."""
        if (key := tuple(point)) not in self._absolute:
            self._absolute[key] = [
                shares.exp(self.builder, each) if self.logarithmic else each
                for each in self._all_strengths(point)
            ]
        return total(map(self.builder.product, self._absolute[key], values))

    def firing(self, point: Point) -> Quantity:
        return self.weighted_sum(point, [ONE] * len(self.tested))

    def sure_firing(self, point: Point) -> float:
        """Return a floor on the summed strength that follows from the sets' overlap."""
        if not self.problem.complete:
            return 0.0
        if self.problem.design.shape == "partition":
            return 1.0
        floors = [axis.sure_degree(x) for axis, x in zip(self.axes, point, strict=True)]
        return min(floors) ** (1 if self.minimum else len(floors))

    def _all_strengths(self, point: Point) -> list[Quantity]:
        return [self._strength(tuple(zip(point, sets, strict=True))) for sets in self.tested]

    def _strength(self, tests: tuple[tuple[float, int], ...]) -> Quantity:
        """Return the t-norm of the first inputs' degrees, each given by its value and its set."""
        if tests not in self._strengths:
            x, k = tests[-1]
            degree = self.axes[len(tests) - 1].degrees(x)[k]
            self._strengths[tests] = (
                self._tnorm(self._strength(tests[:-1]), degree) if tests[:-1] else degree
            )
        return self._strengths[tests]

    def _tnorm(self, a: Quantity, b: Quantity) -> Quantity:
        if self.minimum:
            least = switched if self.axes[0].switched else linear_minimum
            return least(self.builder, _LEAST, None, a, b)
        if self.logarithmic:
            return a + b
        return self.builder.named("strength", None, self.builder.product(a, b))
