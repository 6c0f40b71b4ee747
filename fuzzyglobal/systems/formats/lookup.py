"""A partition as the lookup table that it is."""

from itertools import product
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import PathLike
from fuzzyglobal.systems.formats.terms import breakpoints
from fuzzyglobal.systems.rulebase import RuleBase
from fuzzyglobal.systems.structure import ANY_SET
from fuzzyglobal.tables.write import write_csv


class LookupTable(NamedTuple):
    """Interpolate linearly along each input, and hold the outer values beyond the breakpoints."""

    breakpoints: tuple[Floats, ...]  # of each input, strictly rising
    values: Floats  # with an axis for each input


def lookup_table(system: RuleBase) -> LookupTable:
    if obstacle := _obstacle(system):
        raise FormatError(
            "A lookup table needs shape='partition', order=0, tnorm='product' and one rule for "
            f"each combination of sets, but this system has {obstacle}."
        )
    values = np.empty(system.sets)
    values[tuple(system.rules[:, :-1].T)] = system.consequents[system.rules[:, -1], 0]
    return LookupTable(tuple(np.array(breakpoints(each)) for each in system.inputs), values)


def _obstacle(system: RuleBase) -> str | None:
    if shapes := {each.shape for v in system.inputs for each in v.sets} - {"partition"}:
        return f"shape={min(shapes)!r}"
    if system.order:
        return "order=1"
    if system.tnorm == "min" and sum(count > 1 for count in system.sets) > 1:
        return "tnorm='min'"
    cells = system.rules[:, :-1]
    complete = len(np.unique(cells, axis=0)) == len(cells) == np.prod(system.sets, dtype=float)
    return None if complete and (cells != ANY_SET).all() else "other rules"


def write_lookup_table(system: RuleBase, path: PathLike) -> None:
    """Write a row for each combination of breakpoints. The last input varies fastest."""
    table = lookup_table(system)
    places = product(*(along.tolist() for along in table.breakpoints))
    values = table.values.ravel().tolist()
    rows = [(*place, value) for place, value in zip(places, values, strict=True)]
    write_csv(path, [*system.input_names, system.output.name], rows)
