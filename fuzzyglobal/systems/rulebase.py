"""The content of a fuzzy system, in the data's units."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DesignError
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.structure import ANY_SET

TNORMS = ("product", "min")


class FuzzySet(NamedTuple):
    name: str
    shape: str
    parameters: tuple[float, ...]  # in the order of ``SHAPES[shape].names``

    @property
    def center(self) -> float:
        return self.parameters[0]


class Variable(NamedTuple):
    """An input with its sets, or the output, which has none."""

    name: str
    low: float
    high: float
    sets: tuple[FuzzySet, ...] = ()


@dataclass(frozen=True, eq=False)
class RuleBase:
    """A Takagi-Sugeno system.

    ``rules`` has a row for each rule: its set of each input (-1 for any), then its consequent.
    ``consequents`` has a row for each consequent: its value at its row of ``anchors``, then for
    order 1 its slope along each input. Writing a local model about a point near the data keeps it
    accurate on inputs with a large offset.
    """

    inputs: tuple[Variable, ...]
    output: Variable
    rules: Ints
    consequents: Floats
    anchors: Floats
    tnorm: str = "product"

    def __post_init__(self) -> None:
        for name, kind in (("rules", np.int64), ("consequents", float), ("anchors", float)):
            array = np.array(getattr(self, name), dtype=kind)
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        if self.tnorm not in TNORMS:
            raise DesignError(f"The t-norm must be 'product' or 'min', not {self.tnorm!r}.")
        for variable in self.inputs:
            _check_sets(variable)
        self._check_tables()

    def _check_tables(self) -> None:
        count, width = len(self.consequents), len(self.inputs)
        if self.consequents.shape not in ((count, 1), (count, width + 1)):
            raise DesignError(f"Each consequent needs 1 or {width + 1} numbers.")
        if self.anchors.shape != (count, width):
            raise DesignError(f"Each consequent needs an anchor of {width} numbers.")
        if not (np.isfinite(self.consequents).all() and np.isfinite(self.anchors).all()):
            raise DesignError("The consequents must be finite.")
        if not width or not self.rules.size or self.rules.shape[1:] != (width + 1,):
            raise DesignError("Each rule needs a set for each input, then a consequent.")
        least = [ANY_SET] * width + [0]
        if ((self.rules < least) | (self.rules >= [*self.sets, count])).any():
            raise DesignError("A rule names a set or a consequent that does not exist.")

    @property
    def sets(self) -> tuple[int, ...]:
        """The count of sets of each input."""
        return tuple(len(variable.sets) for variable in self.inputs)

    @property
    def order(self) -> int:
        return int(self.consequents.shape[1] > 1)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.inputs)

    @property
    def centers(self) -> tuple[Floats, ...]:
        """The centers of each input's sets."""
        return tuple(np.array([each.center for each in variable.sets]) for variable in self.inputs)

    @property
    def parameters(self) -> Floats:
        """All the numbers of the sets, then those of the consequents, as one vector."""
        sets = [p for variable in self.inputs for each in variable.sets for p in each.parameters]
        return np.concatenate([sets, self.consequents.ravel()])

    @property
    def intercepts(self) -> Floats:
        """Each consequent's value where all inputs are 0."""
        slopes = self.consequents[:, 1:]
        return self.consequents[:, 0] - (slopes * self.anchors[:, : slopes.shape[1]]).sum(axis=1)


def _check_sets(variable: Variable) -> None:
    for each in variable.sets:
        where = f"Set {each.name!r} of {variable.name!r}"
        if each.shape not in SHAPES:
            raise DesignError(f"{where} has the unknown shape {each.shape!r}.")
        shape, widths = SHAPES[each.shape], each.parameters[1:]
        if len(each.parameters) != shape.size or not all(map(math.isfinite, each.parameters)):
            raise DesignError(f"{where} needs finite values for {', '.join(shape.names)}.")
        if any(width < 0 or (width == 0 and not shape.finite_support) for width in widths):
            raise DesignError(f"{where} needs positive values for {', '.join(shape.names[1:])}.")
    if any(each.shape == "partition" for each in variable.sets) and not all(
        a.shape == b.shape and a.center <= b.center for a, b in pairwise(variable.sets)
    ):
        raise DesignError(
            f"The sets of {variable.name!r} must all be of the partition, in the order of their "
            "centers."
        )
