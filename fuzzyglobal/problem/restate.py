"""State a given system in the terms of a design, with the same output at every data row."""

from dataclasses import replace

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.membership import broken_limits, parameters_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.resolve import even_spacing
from fuzzyglobal.systems.formats import terms
from fuzzyglobal.systems.formats.terms import FAR, SMOOTH, Corners
from fuzzyglobal.systems.rulebase import FuzzySet, Variable
from fuzzyglobal.systems.structure import ANY_SET
from fuzzyglobal.systems.system import FuzzySystem


def as_member(problem: Problem, system: FuzzySystem) -> FuzzySystem:
    """Return the system as a member of the problem's family, or refuse it as outside."""
    design, data = problem.design, problem.data
    if system.sets != design.sets:
        raise DesignError(f"The system has sets {system.sets}, but the design has {design.sets}.")
    member = restate(system, data, design.shape, design.order, sort=design.ordered)
    if broken := broken_limits(problem, parameters_of(problem, member)):
        raise DesignError(f"The system is outside the family: it breaks {broken[0]}.")
    return member


def common_shape(system: FuzzySystem, data: Data) -> str:
    """Return the shape of the system's sets, or else the narrowest one that can hold them all."""
    shapes = sorted({each.shape for variable in system.inputs for each in variable.sets})
    if len(shapes) == 1 and all(map(_has_flanks, system.inputs)):
        return shapes[0]
    if set(shapes) & set(SMOOTH):
        raise DesignError(
            f"The system mixes the shapes {' and '.join(shapes)}, and a design has one shape."
        )
    for shape in ("partition", "triangle", "skewed"):
        converted = map(_converted, system.inputs, [shape] * len(system.inputs), data.X.T)
        if None not in converted:
            return shape
    return "trapezoid"


def restate(system: FuzzySystem, data: Data, shape: str, order: int, sort: bool) -> FuzzySystem:
    """Give the system this shape and at least this order, and if asked, sets in rising order."""
    if (system.rules == ANY_SET).any():
        rule, axis = np.argwhere(system.rules == ANY_SET)[0]
        raise DesignError(
            f"Rule {rule + 1} of the system does not test {system.input_names[axis]!r}, and each "
            "rule of a design tests every input."
        )
    inputs, rules = [], system.rules.copy()
    for axis, (variable, column) in enumerate(zip(system.inputs, data.X.T, strict=True)):
        sets = _converted(variable, shape, column)
        if sets is None:
            raise DesignError(f"The sets of {variable.name!r} cannot be stated as shape={shape!r}.")
        if sort:
            places = np.argsort([each.center for each in sets], kind="stable")
            sets, rules[:, axis] = [sets[at] for at in places], np.argsort(places)[rules[:, axis]]
        inputs.append(variable._replace(sets=tuple(sets)))
    slopes = len(inputs) if order > system.order else 0
    consequents = np.pad(system.consequents, ((0, 0), (0, slopes)))
    return replace(system, inputs=tuple(inputs), rules=rules, consequents=consequents)


def _has_flanks(variable: Variable) -> bool:
    """Whether no set has a vertical edge."""
    return all(min(each.parameters[1:][-2:], default=1) > 0 for each in variable.sets)


def _converted(variable: Variable, shape: str, column: Floats) -> list[FuzzySet] | None:
    """Return sets of the shape with the same degrees at the values in ``column``, if any have."""
    shapes = {each.shape for each in variable.sets}
    if shapes == {shape} and _has_flanks(variable):
        return list(variable.sets)
    if (shapes | {shape}) & set(SMOOTH):
        return None
    outlines = [corners for corners in terms.set_corners(variable) if corners is not None]
    if shape == "partition":
        return _as_partition(variable, outlines, column.min(), column.max())
    step = float(np.ptp(column)) * even_spacing(len(outlines))
    outlines = [_within_reach(corners, column, step) for corners in outlines]
    if (shape == "triangle" and not all(map(terms.is_symmetric, outlines))) or (
        shape == "skewed" and any(each.first != each.last for each in outlines)
    ):
        return None
    names = (each.name for each in variable.sets)
    return [terms.from_corners(n, shape, each) for n, each in zip(names, outlines, strict=True)]


def _as_partition(
    variable: Variable, outlines: list[Corners], low: float, high: float
) -> list[FuzzySet] | None:
    order = terms.partition_order(outlines, low, high)
    if order is None:
        return None
    centers = terms.partition_centers([outlines[place] for place in order], low, high)
    return [
        FuzzySet(each.name, "partition", (float(centers[rank]),))
        for each, rank in zip(variable.sets, np.argsort(order), strict=True)
    ]


def _within_reach(corners: Corners, column: Floats, step: float) -> Corners:
    """End a shoulder at the data's end, and slant a vertical edge where no row can tell."""
    rise, first, last, fall = corners
    if first <= -FAR:
        rise = first = min(float(column.min()), last)
    if last >= FAR:
        fall = last = max(float(column.max()), first)
    left, right = first - rise, fall - last
    if not left:
        rise = float(column[column < first].max(initial=first - (right or step)))
    if not right:
        fall = float(column[column > last].min(initial=last + (left or step)))
    return Corners(rise, first, last, fall)
