"""Fill in a design's defaults from the data."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.fields import holds_lists, is_list, spread
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.shapes import SHAPES

Pair = tuple[float, float]

CENTER_PLAY = 0.4  # in even spacings
LEAST_SPACING = 0.3  # in even spacings


def even_spacing(sets: int) -> float:
    """The distance between evenly spread centers, as a share of the range."""
    return 1 / max(sets - 1, 1)


def even_grid(sets: int) -> Floats:
    """Evenly spread centers, as shares of the range."""
    return np.arange(sets) / (sets - 1) if sets > 1 else np.array([0.5])


def rule_table(design: Design) -> Ints:
    """Return the rules of a resolved design. In the complete grid the last input varies fastest."""
    grid = product(*map(range, design.sets))
    rows = design.rules or [(*cell, place) for place, cell in enumerate(grid)]
    return np.array(rows, dtype=np.int64)


def bounds_per_set(design: Design, field: str, axis: int) -> list[Pair]:
    """Return what a field of a resolved design allows each set of one input."""
    value, sets = getattr(design, field)[axis], design.sets[axis]
    if field == "exponent":
        return [(each, each) for each in spread(f"{field}[{axis}]", value, sets, "set", is_list)]
    return spread(f"{field}[{axis}]", value, sets, "set", holds_lists)


def resolve(design: Design, data: Data) -> Design:
    """Return the same family with every bound stated, input by input, in the data's units."""
    if not isinstance(design, Design):
        raise DesignError(f"design must be a Design, such as Design(sets=4), not {design!r}.")
    sets = design.sets_for(len(data.inputs))

    def each_input(name: str, each: Any = is_list) -> list[Any]:
        return spread(name, getattr(design, name), len(sets), "input", each)

    stated: dict[str, Any] = {"sets": sets}
    given = each_input("center_bounds", holds_lists)
    stated["center_bounds"] = [
        _centers(design, axis, *entry)
        for axis, entry in enumerate(zip(given, sets, data.inputs, strict=True))
    ]
    for parameter in SHAPES[design.shape].parameters:
        low, high = parameter.default
        given = each_input(parameter.field, holds_lists if parameter.length else is_list)
        steps = [(v.high - v.low) * even_spacing(k) for v, k in zip(data.inputs, sets, strict=True)]
        stated[parameter.field] = [
            entry or ((low * step, high * step) if parameter.length else low)
            for entry, step in zip(given, steps, strict=True)
        ]
    if design.ordered:
        share = 0.0 if design.shape == "partition" and len(sets) == 1 else LEAST_SPACING
        stated["min_spacing"] = [
            share * even_spacing(count) if least is None else least
            for least, count in zip(each_input("min_spacing"), sets, strict=True)
        ]
        if design.max_spacing is not None:
            stated["max_spacing"] = each_input("max_spacing")
    if design.monotone is not None:
        stated["monotone"] = [direction or 0 for direction in each_input("monotone")]
    if design.consequent_bounds == "auto":
        low, high = data.target.low, data.target.high
        stated["consequent_bounds"] = (low - (high - low), high + (high - low))
    return replace(design, **stated)


def _centers(design: Design, axis: int, given: Any, sets: int, variable: Variable) -> list[Pair]:
    low, high = variable.low, variable.high
    if given is not None:
        bounds = spread(f"center_bounds[{axis}]", given, sets, "set", holds_lists)
    elif design.shape == "partition":
        bounds = [(low, high) if sets > 1 else ((low + high) / 2,) * 2] * sets
    else:
        play = CENTER_PLAY * even_spacing(sets) * (high - low)
        places = (low + even_grid(sets) * (high - low)).tolist()
        bounds = [(max(place - play, low), min(place + play, high)) for place in places]
    if design.shape == "partition" and design.ends == "fixed" and sets > 1:
        for place, end in ((0, low), (-1, high)):
            least, most = bounds[place]
            if least <= end <= most:
                bounds[place] = (end, end)
            elif least < most:
                raise DesignError(
                    f"ends='fixed' puts a center of {variable.name!r} at {end:g}, which "
                    "center_bounds excludes; use ends='free'."
                )
    return bounds
