"""Turn Pyomo expressions into polynomials, with an auxiliary variable for whatever is not one."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from pyomo.core.expr import exp, log
from pyomo.core.expr import numeric_expr as nodes
from pyomo.core.expr.numvalue import native_types, value
from pyomo.core.expr.visitor import StreamBasedExpressionVisitor

from fuzzyglobal.errors import ModelError
from fuzzyglobal.rlt import curves
from fuzzyglobal.rlt.polynomials import (
    Polynomial,
    add,
    constant,
    is_constant,
    multiply,
    scaled,
    single,
)
from fuzzyglobal.rlt.program import Factor, Program, Variable

MOST_EXPANDED = 200  # a product of two sums with more terms than this keeps its sums whole
_SHORT = 4
_LONGEST_NAME = 120
_FUNCTIONS = {  # name: (kind, exponent, multiplier)
    "exp": (curves.EXP, 1.0, 1.0),
    "log": (curves.LOG, 1.0, 1.0),
    "log10": (curves.LOG, 1.0, 1 / math.log(10)),
    "sqrt": (curves.POWER, 0.5, 1.0),
    "abs": (curves.ABS, 1.0, 1.0),
}


class Translator(StreamBasedExpressionVisitor):
    """Folds fixed variables and parameters. ``indices`` maps a variable's id to its place."""

    def __init__(self, program: Program, indices: dict[int, int]) -> None:
        super().__init__()
        self.program, self.indices = program, indices
        self.owner = ""
        self._named: dict[int, Polynomial] = {}
        self._bases: dict[int, Polynomial] = {}  # short sums under a power, by their variable
        self._auxiliaries: dict[Any, int] = {}

    def translate(self, expression: Any, owner: str) -> Polynomial:
        """Return the expression as a polynomial. ``owner`` is what a refusal calls its place."""
        self.owner, first = owner, len(self.program.rows)
        try:
            polynomial = self.walk_expression(expression)
        except ModelError:
            raise
        except (ArithmeticError, ValueError, TypeError) as error:
            raise ModelError(f"A constant part of {owner} has no value: {error}.") from error
        bodies = polynomial, *(row.body for row in self.program.rows[first:])
        if not all(math.isfinite(c) for body in bodies for c in body.values()):
            raise ModelError(f"A coefficient of {owner} is not a finite number.")
        return polynomial

    def initializeWalker(self, expression: Any) -> tuple[bool, Polynomial | None]:
        return self.beforeChild(None, expression, 0)

    def beforeChild(self, node: Any, child: Any, place: int) -> tuple[bool, Polynomial | None]:
        if type(child) in native_types:
            return False, constant(float(child))
        if (index := self.indices.get(id(child))) is not None:
            return False, single(index)
        if not child.is_expression_type() or not child.is_potentially_variable():
            return False, constant(float(value(child)))
        known = self._named.get(id(child))
        return known is None, known

    def exitNode(self, node: Any, parts: list[Polynomial]) -> Polynomial:
        if isinstance(node, nodes.SumExpression):
            return add(*parts)
        if isinstance(node, nodes.ProductExpression):
            return self._product(node, *parts)
        if isinstance(node, nodes.NegationExpression):
            return scaled(parts[0], -1.0)
        if node.is_named_expression_type():
            self._named[id(node)] = parts[0]
            return parts[0]
        if all(map(is_constant, parts)):
            return constant(float(node._apply_operation([part.get((), 0.0) for part in parts])))
        return self._nonlinear(node, parts)

    def _nonlinear(self, node: Any, parts: list[Polynomial]) -> Polynomial:
        if isinstance(node, nodes.PowExpression):
            return self._power(node, *parts)
        if isinstance(node, nodes.DivisionExpression):
            return self._quotient(node, parts[0], parts[1], node.args[1])
        if isinstance(node, nodes.UnaryFunctionExpression) and node.getname() in _FUNCTIONS:
            kind, exponent, multiplier = _FUNCTIONS[node.getname()]
            return scaled(self._factor(node, kind, parts[0], exponent), multiplier)
        if isinstance(node, nodes.Expr_ifExpression) and is_constant(parts[0]):
            return parts[1] if parts[0] else parts[2]
        raise self._refusal(node)

    def _refusal(self, node: Any) -> ModelError:
        return ModelError(
            f"The term {_label(node)} in {self.owner} cannot be relaxed: only sums, products, "
            "quotients, real powers, exp, log and abs can."
        )

    def _product(self, node: Any, left: Polynomial, right: Polynomial) -> Polynomial:
        if is_constant(left) or is_constant(right):
            return multiply(left, right)
        if self._bases:  # a power loses its convexity in a product, so fewer variables count more
            opened = self._opened(left), self._opened(right)
            if _variable_count(*opened) < _variable_count(left, right):
                left, right = opened
        if min(len(left), len(right)) <= 1:
            return multiply(left, right)
        if len(left) * len(right) <= 25 * MOST_EXPANDED:
            product = multiply(left, right)
            if len(product) <= MOST_EXPANDED:
                return product
        first, second = self._whole(node.args[0], left), self._whole(node.args[1], right)
        return multiply(single(first), single(second))

    def _opened(self, polynomial: Polynomial) -> Polynomial:
        """Multiply out the low powers of short sums."""
        parts = []
        for monomial, coefficient in polynomial.items():
            part = constant(coefficient)
            for variable, power in monomial:
                if variable in self._bases and power <= _SHORT and len(part) <= MOST_EXPANDED:
                    part = reduce(multiply, [self._bases[variable]] * power, part)
                else:
                    part = multiply(part, single(variable, power))
            parts.append(part)
        return add(*parts)

    def _power(self, node: Any, base: Polynomial, exponent: Polynomial) -> Polynomial:
        if not is_constant(exponent):
            if not is_constant(base):
                logarithm = self._factor(log(node.args[0]), curves.LOG, base)
            elif base.get((), 0.0) > 0:
                logarithm = constant(math.log(base[()]))
            else:
                raise self._refusal(node)
            written = exp(node.args[1] * log(node.args[0]))
            return self._factor(written, curves.EXP, multiply(exponent, logarithm))
        power = exponent.get((), 0.0)
        if not power.is_integer():
            return self._factor(node, curves.POWER, base, power)
        raised = self._raised(node.args[0], base, abs(int(power)))
        return raised if power >= 0 else self._quotient(node, constant(1.0), raised, 1 / node)

    def _raised(self, source: Any, base: Polynomial, power: int) -> Polynomial:
        """A sum stays whole under a power, which keeps a square convex."""
        if power < 2:
            return base if power else constant(1.0)
        if len(base) > 1:
            variable, sizes = self._whole(source, base), list(map(abs, base.values()))
            if len(base) <= _SHORT and max(sizes) <= 10 * min(sizes):  # so that little cancels
                self._bases[variable] = base
            return single(variable, power)
        return {tuple((v, p * power) for v, p in m): c**power for m, c in base.items()}

    def _quotient(self, node: Any, top: Polynomial, bottom: Polynomial, source: Any) -> Polynomial:
        if is_constant(bottom):
            return scaled(top, 1 / bottom.get((), 0.0))
        divisor = single(self._whole(source, bottom))
        key = (frozenset(top.items()), *divisor)
        return single(self._once(key, lambda: self.program.define(_label(node), top, divisor)))

    def _factor(self, node: Any, kind: int, inside: Polynomial, power: float = 1.0) -> Polynomial:
        argument = self._whole(node.args[0], inside)

        def create() -> int:
            result = self.program.new_variable(Variable(_label(node)))
            self.program.factors.append(Factor(kind, argument, result, power))
            return result

        return single(self._once((kind, argument, power), create))

    def _whole(self, source: Any, polynomial: Polynomial) -> int:
        """Return a variable that equals the polynomial."""
        if len(polynomial) == 1:
            ((monomial, coefficient),) = polynomial.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        key = frozenset(polynomial.items())
        return self._once(key, lambda: self.program.define(_label(source), polynomial))

    def _once(self, key: Any, create: Callable[[], int]) -> int:
        if key not in self._auxiliaries:
            self._auxiliaries[key] = create()
        return self._auxiliaries[key]


def _variable_count(*polynomials: Polynomial) -> int:
    return len({variable for each in polynomials for monomial in each for variable, _ in monomial})


def _label(expression: Any) -> str:
    text = str(expression)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 3] + "..."
