"""The family of fuzzy systems that is searched."""

import math
from dataclasses import dataclass
from typing import Any

from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem import fields as read
from fuzzyglobal.systems.rulebase import TNORMS
from fuzzyglobal.systems.shapes import SHAPES

MAX_RULES = 1024
MAX_CONSEQUENT_PARAMETERS = 4096


def _per_set(side: read.Reader) -> read.Reader:
    return read.optional(read.pair_or_each(read.optional(read.pair_or_each(read.pair(side)))))


def _consequent_bounds(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return read.choice("auto", None)(name, value)
    return read.pair_or_each(read.optional(read.open_pair))(name, value)


_READERS: dict[str, read.Reader] = {
    "sets": read.one_or_each(read.whole(1)),
    "shape": read.choice(*SHAPES),
    "ends": read.choice("fixed", "free"),
    "order": read.choice(0, 1),
    "tnorm": read.choice(*TNORMS),
    "rules": read.optional(read.listed(read.listed(read.whole(0)))),
    "center_bounds": _per_set(read.number),
    "width_bounds": _per_set(read.positive),
    "consequent_bounds": _consequent_bounds,
    "min_spacing": read.one_or_each(read.optional(read.at_least_zero)),
    "max_spacing": read.one_or_each(read.optional(read.at_least_zero)),
    "min_overlap": read.at_least_zero,
    "min_firing": read.at_least_zero,
    "monotone": read.one_or_each(read.optional(read.choice(1, -1, 0))),
    "plateau_bounds": _per_set(read.at_least_zero),
    "exponent": read.optional(read.one_or_each(read.one_or_each(read.positive))),
    "ordered": read.choice(True, False),
}


@dataclass(frozen=True)
class Design:
    """A family of fuzzy systems. A field left at None takes a default that follows the data.

    Attributes:
        sets: Sets per input: a number, or one for each input.
        shape: "partition", "triangle", "skewed", "trapezoid", "gaussian" or "bell".
        ends: Whether a partition's outer centers are "fixed" at the data's ends, or "free".
        order: 0 for constant consequents, 1 for linear ones.
        tnorm: "product" or "min".
        rules: Rows of zero-based indices: a set of each input, then a consequent.
            The default is the complete grid, with one consequent for each rule.
        center_bounds: (low, high) for all, for each input, or as [input][set], in the data's units.
        width_bounds: The same for a triangle's base, a flank, σ or a bell's half-width.
        consequent_bounds: (low, high) for all or for each consequent, "auto", or None for none.
        min_spacing: Least distance between neighbouring centers, as a share of the input's range.
        max_spacing: Greatest such distance. Both take a number, or one for each input.
        min_overlap: Neighbours cross at this degree or above, and reach the range's ends at it.
        min_firing: Floor on the summed firing strength at each data row.
        monotone: For each input: 1 for a rising output, -1 for a falling one, 0 for either.
        plateau_bounds: As ``width_bounds``, for a trapezoid's plateau.
        exponent: The bell's exponent: for all, for each input, or as [input][set].
        ordered: False lets centers pass each other, as sets that are private to a rule may need.
            The sets then have no neighbours, so neither spacing nor overlap applies.
    """

    sets: Any
    shape: str = "partition"
    ends: str = "fixed"
    order: int = 0
    tnorm: str = "product"
    rules: Any = None
    center_bounds: Any = None
    width_bounds: Any = None
    consequent_bounds: Any = "auto"
    min_spacing: Any = None
    max_spacing: Any = None
    min_overlap: float = 0.1
    min_firing: float = 1e-3
    monotone: Any = None
    plateau_bounds: Any = None
    exponent: Any = None
    ordered: bool = True

    def __post_init__(self) -> None:
        for name, reader in _READERS.items():
            object.__setattr__(self, name, reader(name, getattr(self, name)))
        self._check_shape()
        if self.rules is not None:
            self.sets_for(len(self.rules[0]) - 1)
        else:
            self.sets_for(len(self.sets) if read.is_list(self.sets) else 1)
        self._check_spacing()
        if self.is_monotone and (self.shape != "partition" or self.order):
            raise DesignError(
                "monotone needs shape='partition' and order=0: in other families ordered "
                "consequents do not make the output monotone."
            )

    @property
    def is_monotone(self) -> bool:
        return any(self.monotone) if read.is_list(self.monotone) else bool(self.monotone)

    def sets_for(self, inputs: int) -> tuple[int, ...]:
        """Return the count of sets of each of so many inputs, if the design can have them."""
        sets = tuple(read.spread("sets", self.sets, inputs, "input", read.is_list))
        if max(sets, default=0) < 2:
            raise DesignError(f"sets must be at least 2 for some input, not {self.sets!r}.")
        rules = math.prod(sets) if self.rules is None else len(self.rules)
        if max(rules, *sets) > MAX_RULES or (
            rules * (1 + self.order * inputs) > MAX_CONSEQUENT_PARAMETERS
        ):
            raise DesignError(
                f"sets={self.sets} on {inputs} input(s) gives {rules} rules, past the limit of "
                f"{MAX_RULES} rules or {MAX_CONSEQUENT_PARAMETERS} consequent parameters; use "
                "fewer sets or inputs, or a LocalModelNetwork."
            )
        if self.rules is not None:
            self._check_rules(sets)
        return sets

    def _check_rules(self, sets: tuple[int, ...]) -> None:
        for place, rule in enumerate(self.rules):
            if len(rule) != len(sets) + 1:
                raise DesignError(
                    f"rules[{place}] needs a set for each of {len(sets)} input(s), then a "
                    f"consequent, not {rule}."
                )
            if any(index >= count for index, count in zip(rule, sets, strict=False)):
                raise DesignError(
                    f"rules[{place}] is {rule}, but indices start at 0 and sets is {sets}."
                )
        used = {rule[-1] for rule in self.rules}
        if max(used) >= len(used):
            unused = min(set(range(len(used))) - used)
            raise DesignError(f"rules must number the consequents from 0, but none uses {unused}.")

    def _check_shape(self) -> None:
        used = {parameter.field for parameter in SHAPES[self.shape].parameters}
        for name in ("width_bounds", "plateau_bounds", "exponent"):
            if getattr(self, name) is not None and name not in used:
                raise DesignError(f"{name} does not apply to shape={self.shape!r}.")
        if self.min_overlap >= 1:
            raise DesignError(f"min_overlap must be below 1, not {self.min_overlap:g}.")
        if self.shape == "partition" and self.min_overlap > 0.5:
            raise DesignError("min_overlap cannot exceed 0.5, where a partition's sets cross.")
        if not self.ordered and (
            self.shape == "partition" or (self.min_spacing, self.max_spacing) != (None, None)
        ):
            raise DesignError(
                "ordered=False leaves sets without neighbours, so it cannot go with a partition, "
                "min_spacing or max_spacing."
            )

    def _check_spacing(self) -> None:
        per_input = (self.sets, self.min_spacing, self.max_spacing)
        inputs = max(len(value) if read.is_list(value) else 1 for value in per_input)
        columns = [
            read.spread(name, getattr(self, name), inputs, "input", read.is_list)
            for name in ("sets", "min_spacing", "max_spacing")
        ]
        for sets, least, most in zip(*columns, strict=True):
            if least is not None and most is not None and least > most:
                raise DesignError(f"min_spacing {least:g} is above max_spacing {most:g}.")
            if self.center_bounds is None and (least or 0) * (sets - 1) > 1 + 1e-12:
                raise DesignError(
                    f"min_spacing {least:g} does not let {sets} sets fit in the input's range; "
                    f"at most {1 / (sets - 1):g} does."
                )
