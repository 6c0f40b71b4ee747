"""A polynomial program, with one-variable factors such as exp and log."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzzyglobal.rlt.polynomials import Monomial, Polynomial, multiply, single, subtract


class Variable(NamedTuple):
    name: str
    lower: float = -math.inf
    upper: float = math.inf
    integer: bool = False

    @property
    def binary(self) -> bool:
        return self.integer and self.lower == 0 and self.upper == 1


class Row(NamedTuple):
    """``body >= 0``, or ``body == 0``. A row that defines a variable is linear in it."""

    body: Polynomial
    equality: bool = False
    defines: int = -1


class Factor(NamedTuple):
    """``result = f(argument)``, where f is a kind from ``curves``."""

    kind: int
    argument: int
    result: int
    exponent: float = 1.0


@dataclass
class Program:
    """Minimise ``objective``. An auxiliary variable comes after those that define it."""

    variables: list[Variable] = field(default_factory=list)
    objective: Polynomial = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    factors: list[Factor] = field(default_factory=list)

    def copy(self) -> "Program":
        return replace(
            self, variables=[*self.variables], rows=[*self.rows], factors=[*self.factors]
        )

    def fingerprint(self) -> str:
        """Return a hash that differs between programs."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    def bodies(self) -> Iterator[Polynomial]:
        yield self.objective
        yield from (row.body for row in self.rows)

    def products(self) -> list[Monomial]:
        """List the monomials of degree 2 or more, once each."""
        monomials = dict.fromkeys(monomial for body in self.bodies() for monomial in body)
        return [m for m in monomials if len(m) > 1 or (m and m[0][1] > 1)]

    def nonlinear_variables(self) -> list[int]:
        found = {variable for monomial in self.products() for variable, _ in monomial}
        found.update(end for factor in self.factors for end in (factor.argument, factor.result))
        return sorted(found)

    def new_variable(self, variable: Variable) -> int:
        self.variables.append(variable)
        return len(self.variables) - 1

    def define(self, name: str, value: Polynomial, divisor: Polynomial | None = None) -> int:
        """Add a variable that equals ``value``, or ``value / divisor``."""
        index = self.new_variable(Variable(name))
        left = single(index) if divisor is None else multiply(single(index), divisor)
        self.rows.append(Row(subtract(left, value), equality=True, defines=index))
        return index

    def describe(self, monomial: Monomial) -> str:
        names = ((self.variables[variable].name, power) for variable, power in monomial)
        return "*".join(name if power == 1 else f"{name}**{power}" for name, power in names)
