"""Polynomials that know their range, so that every big-M can be derived and constants fold."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, prod
from typing import Self

from fuzzyglobal.arrays import Floats

Monomial = tuple[int, ...]  # the numbers of its variables, in order
CANCELLED = 1e-14  # a sum this small beside its parts is rounding


@dataclass(slots=True)
class Quantity:
    """A polynomial in a model's variables, which lies in ``low`` to ``high`` for every system."""

    terms: dict[Monomial, float]
    low: float
    high: float

    @classmethod
    def of(cls, value: "Self | float") -> Self:
        if isinstance(value, Quantity):
            return value
        return cls({(): float(value)} if value else {}, float(value), float(value))

    @property
    def constant(self) -> float:
        return self.terms.get((), 0.0)

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @property
    def is_simple(self) -> bool:
        """Whether it is affine in at most one variable."""
        return sum(map(len, self.terms)) <= 1

    def within(self, low: float = -inf, high: float = inf) -> "Quantity":
        """Return the same polynomial with what else is known of its range."""
        if self.is_constant:
            return self
        low, high = min(max(low, self.low), self.high), max(min(high, self.high), self.low)
        return Quantity(self.terms, min(low, high), high)

    def at(self, values: Floats | list[float]) -> float:
        return sum(c * prod(values[v] for v in monomial) for monomial, c in self.terms.items())

    def __add__(self, other: "Quantity | float") -> "Quantity":
        return total((self, Quantity.of(other)))

    def __mul__(self, other: "Quantity | float") -> "Quantity":
        other = Quantity.of(other)
        terms: dict[Monomial, float] = {}
        for mine, a in self.terms.items():
            for its, b in other.terms.items():
                _accumulate(terms, tuple(sorted(mine + its)), a * b)
        return _ranged(terms, *interval_product(self.low, self.high, other.low, other.high))

    def __neg__(self) -> "Quantity":
        return Quantity({m: -c for m, c in self.terms.items()}, -self.high, -self.low)

    def __sub__(self, other: "Quantity | float") -> "Quantity":
        return self + -other

    def __rsub__(self, other: float) -> "Quantity":
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


ZERO, ONE = Quantity.of(0.0), Quantity.of(1.0)


def total(parts: Iterable[Quantity]) -> Quantity:
    terms: dict[Monomial, float] = {}
    low = high = 0.0
    for part in parts:
        low, high = low + part.low, high + part.high
        for monomial, coefficient in part.terms.items():
            _accumulate(terms, monomial, coefficient)
    return _ranged(terms, low, high)


def interval_product(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    corners = [p * q if p and q else 0.0 for p in (a, b) for q in (c, d)]
    return min(corners), max(corners)


def _accumulate(terms: dict[Monomial, float], monomial: Monomial, coefficient: float) -> None:
    summed = terms.get(monomial, 0.0) + coefficient
    if abs(summed) > CANCELLED * abs(coefficient):
        terms[monomial] = summed
    elif coefficient:
        del terms[monomial]


def _ranged(terms: dict[Monomial, float], low: float, high: float) -> Quantity:
    return Quantity(terms, low, high) if any(terms) else Quantity.of(terms.get((), 0.0))
