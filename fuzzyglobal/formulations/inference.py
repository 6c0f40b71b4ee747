"""The rules of a system at one point, from the degrees of its sets."""

from collections.abc import Sequence
from functools import reduce
from math import log, prod
from typing import NamedTuple

import pyomo.environ as pyo

from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity, total
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.formulations.switches import Names, linear_minimum, switched
from fuzzyglobal.problem.problem import Problem

_LEAST = Names("least", "first_is_least", "second_is_least")
_WIDEST_RATIO = log(1e6)  # of two strengths in one row, beyond which solvers lose the smaller


class Firing(NamedTuple):
    """The weighted mean of the rules' values is ``weighted / total``."""

    weighted: Quantity
    total: Quantity
    is_absolute: bool  # False if all strengths were divided by a common factor


class Rules:
    def __init__(self, problem: Problem, builder: Builder, axes: Sequence[Axis]) -> None:
        self.builder, self.axes = builder, axes
        self.tested: list[list[int]] = problem.rules[:, :-1].tolist()
        self.minimum = problem.structure.minimum
        self.switched, self.logarithmic = axes[0].switched, axes[0].logarithmic

    def fire(self, point: Sequence[float], values: Sequence[Quantity], absolute: bool) -> Firing:
        """Weigh a value of each rule. Unless ``absolute``, only the strengths' ratios matter."""
        if not (self.minimum or self.logarithmic or self.switched):
            rules = range(len(values))
            weighted = self._contract(point, values, rules, 0)
            return Firing(weighted, self._contract(point, [ONE] * len(values), rules, 0), True)
        degrees = [axis.degrees(x) for axis, x in zip(self.axes, point, strict=True)]
        strengths = [
            self._strength([of_axis[k] for of_axis, k in zip(degrees, sets, strict=True)])
            for sets in self.tested
        ]
        if self.logarithmic:
            strengths = list(map(self._exp, strengths)) if absolute else self._relative(strengths)
        pairs = zip(strengths, values, strict=True)
        if self.switched:
            weighted = total(strength * value for strength, value in pairs)
        else:
            weighted = total(self.builder.product(s, "value", value) for s, value in pairs)
        return Firing(weighted, total(strengths), absolute or not self.logarithmic)

    def _contract(
        self, point: Sequence[float], values: Sequence[Quantity], rules: Sequence[int], axis: int
    ) -> Quantity:
        """Sum out one input at a time, the last first, so that no term has over two factors."""
        if axis == len(point):
            return total(values[rule] for rule in rules)
        groups: list[list[int]] = [[] for _ in self.axes[axis].sets]
        for rule in rules:
            groups[self.tested[rule][axis]].append(rule)
        inner = [
            self._contract(point, values, group, axis + 1) if group and degree.high > 0 else ZERO
            for group, degree in zip(groups, self.axes[axis].degrees(point[axis]), strict=True)
        ]
        return self.axes[axis].blend(point[axis], inner)

    def _strength(self, degrees: list[Quantity]) -> Quantity:
        if self.minimum:
            least = switched if self.switched else linear_minimum
            return reduce(lambda a, b: least(self.builder, _LEAST, None, a, b), degrees)
        return total(degrees) if self.logarithmic else prod(degrees, start=ONE)

    def _relative(self, exponents: list[Quantity]) -> list[Quantity]:
        """Divide by one rule's strength, or by the sum if no rule is sure to be strong."""
        surest = max(exponents, key=lambda exponent: exponent.low)
        excesses = [exponent - surest for exponent in exponents]
        if max(excess.high for excess in excesses) <= _WIDEST_RATIO:
            return list(map(self._exp, excesses))
        most = max(exponent.high for exponent in exponents) + log(len(exponents))
        log_total = self.builder.variable("log_total", None, surest.low, most)
        shares = [self._exp((exponent - log_total).within(high=0)) for exponent in exponents]
        self.builder.equal("shares_sum_to_one", None, total(shares) - 1)
        shares[-1] = (1 - total(shares[:-1])).within(0, 1)
        return shares

    def _exp(self, exponent: Quantity) -> Quantity:
        exponent = self.builder.named("exponent", None, exponent)
        return self.builder.function("strength", None, pyo.exp, exponent)
