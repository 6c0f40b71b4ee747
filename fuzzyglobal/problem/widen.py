"""The default family of a system's structure, widened until it contains the system."""

from dataclasses import replace
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.limits import is_complete
from fuzzyglobal.problem.membership import broken_limits, parameters_of
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.resolve import Pair, even_spacing
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.system import FuzzySystem

OVERLAPS = (Design.min_overlap, 0.03, 0.01, 0.001)
STRUCTURAL = ("ends", "tnorm", "rules", "ordered")


def family_around(system: FuzzySystem, data: Data, error: str, stated: dict[str, Any]) -> Design:
    """Return a design for a system whose sets have one shape and lie in order.

    The ``stated`` fields are taken as they are. No other field excludes the system.
    """
    structural = {name: stated[name] for name in STRUCTURAL if name in stated}
    plain = Problem(replace(_structure(system, data), **structural), data, error)
    widened: dict[str, Any] = _set_bounds(plain, system)
    widened["consequent_bounds"] = _consequent_bounds(plain, system)
    if plain.design.ordered:
        spans = plain.scaling.input_units
        widened["min_spacing"] = [
            float((np.diff(centers) / span).min(initial=least))
            for centers, span, least in zip(
                system.centers, spans, plain.design.min_spacing, strict=True
            )
        ]
    if plain.min_firing:
        weakest = float(system.infer(data.X).totals.min())
        widened["min_firing"] = min(Design.min_firing, weakest)
    design = replace(plain.design, **widened)
    overlap = next(
        (
            level
            for level in OVERLAPS
            if _contains(replace(design, min_overlap=level), system, data)
        ),
        0.0,
    )
    return replace(replace(design, min_overlap=overlap), **stated)


def _structure(system: FuzzySystem, data: Data) -> Design:
    """Return the design with the system's shape and rules, and the default bounds."""
    shape = system.inputs[0].sets[0].shape
    used, consequents = np.unique(system.rules[:, -1], return_inverse=True)
    rules = np.column_stack([system.rules[:, :-1], consequents])
    at_ends = all(
        len(centers) == 1 or (centers[0], centers[-1]) == (variable.low, variable.high)
        for centers, variable in zip(system.centers, data.inputs, strict=True)
    )
    design = Design(
        sets=system.sets,
        shape=shape,
        ends="free" if shape == "partition" and not at_ends else "fixed",
        order=system.order,
        tnorm=system.tnorm if len(system.inputs) > 1 else "product",
        rules=rules,
        min_overlap=0.0,
        exponent=list(map(_exponents, system.inputs)) if shape == "bell" else None,
    )
    is_grid = is_complete(design, rules) and len(used) == len(rules)
    return replace(design, rules=None) if is_grid else design


def _exponents(variable: Variable) -> float | list[float]:
    exponents = [each.parameters[-1] for each in variable.sets]
    return exponents if len(set(exponents)) > 1 else exponents[0]


def _set_bounds(plain: Problem, system: FuzzySystem) -> dict[str, Any]:
    """Widen the bounds of each center, and those of each input's widths together."""
    design = plain.design
    widened: dict[str, Any] = {
        "center_bounds": [
            list(map(_hull, pairs, centers))
            for pairs, centers in zip(design.center_bounds, system.centers, strict=True)
        ]
    }
    for place, parameter in enumerate(plain.shape.parameters, 1):
        if parameter.length:
            pairs = widened.get(parameter.field, getattr(design, parameter.field))
            values = ([each.parameters[place] for each in v.sets] for v in system.inputs)
            widened[parameter.field] = list(map(_hull, pairs, values))
    return widened


def _consequent_bounds(plain: Problem, system: FuzzySystem) -> Pair:
    """The bounds hold each level, and their length each slope times the even spacing."""
    values = plain.scaling.unscale(parameters_of(plain, system))
    table = values[plain.structure.antecedents :].reshape(-1, plain.structure.terms)
    low, high = _hull(plain.design.consequent_bounds, table[:, 0])
    if system.order:
        steps = plain.scaling.input_units * list(map(even_spacing, system.sets))
        lacking = max(float(np.abs(table[:, 1:] * steps).max()) - (high - low), 0.0)
        low, high = low - lacking / 2, high + lacking / 2
    return low, high


def _hull(pair: Pair, values: Floats | list[float]) -> Pair:
    return min(pair[0], float(np.min(values))), max(pair[1], float(np.max(values)))


def _contains(design: Design, system: FuzzySystem, data: Data) -> bool:
    try:
        problem = Problem(design, data)
    except DesignError:  # these bounds allow no system so much overlap
        return False
    return not broken_limits(problem, parameters_of(problem, system))
