"""Sparse polynomials, as maps from monomials to coefficients. No function changes its arguments."""

import math
from collections.abc import Iterable

Monomial = tuple[tuple[int, int], ...]  # (variable, power), by rising variable
Polynomial = dict[Monomial, float]

_CANCELLED = 4e-16  # a sum this small beside its parts is rounding error


def constant(value: float) -> Polynomial:
    return {(): value} if value else {}


def single(variable: int, power: int = 1) -> Polynomial:
    return {((variable, power),): 1.0}


def is_constant(polynomial: Polynomial) -> bool:
    return len(polynomial) <= 1 and not any(polynomial)


def degree(monomial: Monomial) -> int:
    return sum(power for _, power in monomial)


def collect(terms: Iterable[tuple[Monomial, float]]) -> Polynomial:
    """Add up like terms, and drop those that cancel."""
    total: Polynomial = {}
    for monomial, coefficient in terms:
        value = total.get(monomial, 0.0) + coefficient
        if abs(value) <= _CANCELLED * abs(coefficient) < math.inf:
            total.pop(monomial, None)
        else:
            total[monomial] = value
    return total


def add(*parts: Polynomial) -> Polynomial:
    return collect(term for part in parts for term in part.items())


def scaled(polynomial: Polynomial, factor: float) -> Polynomial:
    return {m: factor * c for m, c in polynomial.items()} if factor else {}


def subtract(left: Polynomial, right: Polynomial) -> Polynomial:
    return add(left, scaled(right, -1.0))


def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1][0] < right[0][0]:
        return left + right
    powers = dict(left)
    for variable, power in right:
        powers[variable] = powers.get(variable, 0) + power
    return tuple(sorted(powers.items()))


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    return collect((times(m, n), a * b) for m, a in left.items() for n, b in right.items())


def divisor_count(monomial: Monomial) -> int:
    return math.prod(power + 1 for _, power in monomial)


def divisors(monomial: Monomial) -> list[Monomial]:
    """List the monomials that divide this one. The first variable's power changes fastest."""
    found: list[Monomial] = [()]
    for variable, power in monomial:
        found += [(*part, (variable, k)) for k in range(1, power + 1) for part in found]
    return found
