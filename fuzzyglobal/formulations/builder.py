"""Write quantities into a Pyomo block, as named variables and rows."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pyomo.environ as pyo

from fuzzyglobal.formulations.algebra import Monomial, Quantity, interval_product
from fuzzyglobal.problem.limits import TOLERANCE

Index = tuple[int, ...] | None  # None numbers the components of one name as they come
Terms = frozenset[tuple[Monomial, float]]


class Known(NamedTuple):
    """A quantity's range, and its value in the system that the model starts from."""

    low: float
    high: float
    start: float


class Builder:
    """Variables are numbered in the order of ``variables``, and grouped by name in ``block``.

    Attributes:
        pause: Called before each component is added, so that it can end the building by raising.
        starts: The variables' values for the one system that the model starts from.
        structural: The variables that describe a set or a consequent. Their count does not grow
            with the data, and all others follow from them, so they are the ones to branch on.
    """

    def __init__(self, block: Any, pause: Callable[[], None] = lambda: None) -> None:
        self.block, self.pause = block, pause
        self.variables: list[Any] = []
        self.starts: list[float] = []
        self.structural: set[int] = set()
        self._bounds: list[tuple[float, float]] = []
        self._named: dict[Terms, Quantity] = {}

    def variable(
        self,
        name: str,
        index: Index,
        low: float,
        high: float,
        start: float,
        domain: Any = pyo.Reals,
    ) -> Quantity:
        """Return a new variable, or a constant if the bounds leave no room."""
        if low >= high:
            return Quantity.of(low)
        family, key = self._place(name, index, lambda: pyo.Var(pyo.Any, dense=False))
        variable = family[key]
        variable.domain = domain
        variable.bounds = (float(low), float(high))
        self.variables.append(variable)
        self.starts.append(float(min(max(start, low), high)))
        variable.set_value(self.starts[-1], skip_validation=True)
        self._bounds.append((float(low), float(high)))
        return Quantity({(len(self.variables) - 1,): 1.0}, *self._bounds[-1])

    def binary(self, name: str, index: Index, start: bool) -> Quantity:
        return self.variable(name, index, 0, 1, start, pyo.Binary)

    def start(self, quantity: Quantity) -> float:
        return min(max(quantity.at(self.starts), quantity.low), quantity.high)

    def known(self, quantity: Quantity) -> Known:
        return Known(quantity.low, quantity.high, self.start(quantity))

    def mark_structural(self, quantity: Quantity) -> Quantity:
        self.structural.update(*quantity.terms)
        return quantity

    def named(self, name: str, index: Index, quantity: Quantity) -> Quantity:
        """Return the same quantity as one variable plus a constant. Equal ones share it."""
        if quantity.is_simple:
            return quantity
        varying = quantity - quantity.constant
        key = frozenset(varying.terms.items())
        if key in self._named:
            return (self._named[key] + quantity.constant).within(quantity.low, quantity.high)
        quantity = quantity.within(*self._termwise_range(quantity))
        variable = self.variable(name, index, *self.known(quantity))
        self.equal(f"{name}_is", index, variable - quantity)
        self._named[key] = variable - quantity.constant
        return variable

    def product(self, a: Quantity, b: Quantity) -> Quantity:
        """Return a product in which each factor is one variable."""
        if a.is_constant or b.is_constant:
            return a * b
        return self.named("factor", None, a) * self.named("factor", None, b)

    def function(
        self, name: str, index: Index, apply: Callable[[Any], Any], argument: Quantity
    ) -> Quantity:
        """Return ``apply(argument)``, for a function that is monotone on each side of 0."""
        low, high = argument.low, argument.high
        values = [apply(at) for at in (low, high, min(max(low, 0.0), high))]
        result = self.variable(name, index, min(values), max(values), apply(self.start(argument)))
        if not result.is_constant:
            relation = self.expression(result) == apply(self.expression(argument))
            self._add_row(f"{name}_is", index, relation)
        return result

    def equal(self, name: str, index: Index, quantity: Quantity) -> None:
        """Require that the quantity is 0."""
        if quantity.is_constant:
            self.at_least(name, index, Quantity.of(-abs(quantity.constant)))
        else:
            self._add_row(name, index, self.expression(quantity) == 0)

    def at_least(self, name: str, index: Index, quantity: Quantity) -> None:
        """Require that the quantity is at least 0, unless the variables' bounds see to that."""
        if not quantity.is_constant:
            if self._termwise_range(quantity)[0] < 0:
                self._add_row(name, index, self.expression(quantity) >= 0)
        elif quantity.constant < -TOLERANCE:  # solvers take no row without a variable
            self.at_least(name, index, self.variable("contradiction", None, 0, 1, 0) - 2)

    def expression(self, quantity: Quantity) -> Any:
        return pyo.quicksum(
            math.prod((self.variables[number] for number in monomial), start=coefficient)
            for monomial, coefficient in quantity.terms.items()
        )

    def _termwise_range(self, quantity: Quantity) -> tuple[float, float]:
        low = high = 0.0
        for monomial, coefficient in quantity.terms.items():
            ends = (coefficient, coefficient)
            for number in monomial:
                ends = interval_product(*ends, *self._bounds[number])
            low, high = low + ends[0], high + ends[1]
        return low, high

    def _add_row(self, name: str, index: Index, relation: Any) -> None:
        family, key = self._place(name, index, lambda: pyo.Constraint(pyo.Any))
        family[key] = relation

    def _place(self, name: str, index: Index, create: Callable[[], Any]) -> tuple[Any, Any]:
        self.pause()
        if self.block.component(name) is None:
            self.block.add_component(name, create())
        family = self.block.component(name)
        return family, len(family) if index is None else index if index[1:] else index[0]
