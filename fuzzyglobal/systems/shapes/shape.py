"""What every shape of fuzzy set declares about itself.

Beside its ``SHAPE``, a shape's file has two compiled functions of an input value and the four
numbers that the set reads: ``degree``, and ``slopes``, its derivatives by those four. At a kink
the derivatives are those of the piece on the right of the input value.
"""

from collections.abc import Callable
from typing import NamedTuple

Slopes = tuple[float, float, float, float]


class Parameter(NamedTuple):
    """One number of a set, after its center."""

    name: str
    field: str  # the field of Design that bounds it
    default: tuple[float, float]  # in even spacings, if it is a length
    length: bool = True  # whether it is in the input's units


class Reach(NamedTuple):
    """The distance from the center at which a set has fallen to some degree.

    On each side it is linear in the set's parameters after the center, with these coefficients.
    """

    left: tuple[float, ...]
    right: tuple[float, ...]


class Shape(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    finite_support: bool
    reach: Callable[[float, float], Reach] | None  # of the degree and the bell's exponent

    @property
    def size(self) -> int:
        """The count of parameters of one set, its center included."""
        return 1 + len(self.parameters)

    @property
    def names(self) -> tuple[str, ...]:
        return ("center", *(parameter.name for parameter in self.parameters))
