"""The bounds and linear constraints that a resolved design puts on the parameter vector."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.fields import holds_lists, spread
from fuzzyglobal.problem.resolve import bounds_per_set, even_spacing
from fuzzyglobal.systems.shapes import SHAPES

TOLERANCE = 1e-9  # by how much, in scaled units, a member of the family may miss a constraint


class Constraints(NamedTuple):
    """``matrix @ parameters >= floors``, in scaled units.

    A row holds either sets' parameters of one input (spacing, overlap) or consequents (monotone).
    """

    matrix: Floats
    floors: Floats
    labels: tuple[str, ...]


class _Row(NamedTuple):
    label: str
    terms: dict[int, float]
    floor: float


def parameter_bounds(design: Design, data: Data, consequents: int) -> tuple[Floats, Floats]:
    """Return the least and the greatest parameter vector, in the user's units."""
    fields = ["center_bounds", *(each.field for each in SHAPES[design.shape].parameters)]
    pairs: list[tuple[float, float]] = []
    for axis in range(len(design.sets)):
        for of_one_set in zip(*(bounds_per_set(design, f, axis) for f in fields), strict=True):
            pairs += of_one_set
    steps = [
        (variable.high - variable.low) * even_spacing(sets)
        for variable, sets in zip(data.inputs, design.sets, strict=True)
    ] * design.order
    stated = design.consequent_bounds
    for entry in spread("consequent_bounds", stated, consequents, "consequent", holds_lists):
        low, high = entry or (None, None)
        low, high = -math.inf if low is None else low, math.inf if high is None else high
        pairs += [(low, high), *(((low - high) / step, (high - low) / step) for step in steps)]
    lower, upper = np.array(pairs).T.copy()
    return lower, upper


def linear_constraints(
    design: Design, data: Data, rules: Ints, lower: Floats, upper: Floats
) -> Constraints:
    """Return the rows for scaled bounds, or refuse a design that no system obeys."""
    rows: list[_Row] = []
    size, at = SHAPES[design.shape].size, 0
    for axis, sets in enumerate(design.sets):
        centers = range(at, at + sets * size, size)
        if design.ordered:
            name = data.inputs[axis].name
            rows += _spacing(design, axis, name, centers)
            rows += _overlap(design, axis, name, centers)
        at = centers.stop
    if design.is_monotone:
        rows += _monotone(design, data, rules, at)
    _check_feasible(rows, lower, upper)
    matrix = np.zeros((len(rows), len(lower)))
    for place, row in enumerate(rows):
        for column, coefficient in row.terms.items():
            matrix[place, column] = coefficient
    return Constraints(matrix, np.array([r.floor for r in rows]), tuple(r.label for r in rows))


def _spacing(design: Design, axis: int, name: str, centers: range) -> Iterator[_Row]:
    most = design.max_spacing and design.max_spacing[axis]
    for place in range(1, len(centers)):
        left, right = centers[place - 1], centers[place]
        between = f"between sets {place} and {place + 1} of {name}"
        yield _Row(f"min_spacing {between}", {right: 1.0, left: -1.0}, design.min_spacing[axis])
        if most is not None:
            yield _Row(f"max_spacing {between}", {right: -1.0, left: 1.0}, -most)


def _overlap(design: Design, axis: int, name: str, centers: range) -> Iterator[_Row]:
    """Each set's left reach must meet the right reach of the one before, or the range's end."""
    reach = SHAPES[design.shape].reach
    if reach is None or design.min_overlap == 0:
        return
    exponents = bounds_per_set(design, "exponent", axis) if design.exponent else None
    covered: dict[int, float] = {}
    for place, center in enumerate(centers):
        left, right = reach(design.min_overlap, exponents[place][0] if exponents else 0.0)
        where = f"between sets {place} and {place + 1}" if place else "at the low end"
        terms = {**covered, center: -1.0, **dict(enumerate(left, center + 1))}
        yield _Row(f"min_overlap {where} of {name}", terms, 0.0)
        covered = {center: 1.0, **dict(enumerate(right, center + 1))}
    yield _Row(f"min_overlap at the high end of {name}", covered, 1.0)


def is_complete(design: Design, rules: Ints) -> bool:
    """Whether each cell of the grid of sets has exactly one rule."""
    return len({*map(tuple, rules[:, :-1].tolist())}) == len(rules) == math.prod(design.sets)


def _monotone(design: Design, data: Data, rules: Ints, first: int) -> Iterator[_Row]:
    if not is_complete(design, rules) or (design.tnorm == "min" and len(design.sets) > 1):
        raise DesignError(
            "monotone needs tnorm='product' and one rule for each combination of sets: otherwise "
            "ordered consequents do not make the output monotone."
        )
    grid = np.empty(design.sets, dtype=np.int64)
    grid[tuple(rules[:, :-1].T)] = rules[:, -1]
    for axis, direction in enumerate(design.monotone):
        along = np.moveaxis(grid, axis, 0)
        steps = zip(along[:-1].ravel().tolist(), along[1:].ravel().tolist(), strict=True)
        for before, after in sorted(set(steps)):
            if direction and before != after:
                between = f"between consequents {before + 1} and {after + 1}"
                terms = {first + after: float(direction), first + before: -float(direction)}
                yield _Row(f"monotone in {data.inputs[axis].name} {between}", terms, 0.0)


def _check_feasible(rows: list[_Row], lower: Floats, upper: Floats) -> None:
    """Propagate bounds through the rows, forwards and backwards.

    With the widths at their largest each row bounds a difference of two parameters, and for such
    rows propagation misses no contradiction but one between the two rows of a single pair.
    """
    low, high = lower.tolist(), upper.tolist()
    _check_pairs(rows, high)
    for sweep in range(len(rows) + 2):
        changed = False
        for label, terms, floor in rows[:: -1 if sweep % 2 else 1]:
            best = {j: a * (high[j] if a > 0 else low[j]) for j, a in terms.items() if a}
            if sum(best.values()) < floor - TOLERANCE:
                raise DesignError(f"The design contradicts itself: its bounds cannot meet {label}.")
            for column in best:
                rest = sum(value for other, value in best.items() if other != column)
                limit = (floor - rest) / terms[column]
                if terms[column] > 0 and limit > low[column] + TOLERANCE:
                    low[column], changed = limit, True
                elif terms[column] < 0 and limit < high[column] - TOLERANCE:
                    high[column], changed = limit, True
        if not changed:
            return


def _check_pairs(rows: list[_Row], high: list[float]) -> None:
    """Refuse a least spacing that the widest sets cannot bridge."""
    spacings = {min(row.terms): row for row in rows if row.label.startswith("min_spacing")}
    for label, terms, _ in rows:
        if label.startswith("min_overlap between"):
            spacing = spacings[min(terms)]
            reach = sum(a * high[j] for j, a in terms.items() if j not in spacing.terms)
            if reach < spacing.floor - TOLERANCE:
                raise DesignError(
                    f"The design contradicts itself: width_bounds cannot meet both {label} and "
                    "min_spacing."
                )
