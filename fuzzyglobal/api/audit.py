"""Measure a given system against the best of its structure."""

import warnings
from dataclasses import fields, replace
from typing import Any

import numpy as np

from fuzzyglobal.api.result import Result
from fuzzyglobal.api.solve import solve
from fuzzyglobal.errors import DataError, DesignError, OptionError
from fuzzyglobal.problem.data import Data
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.membership import parameters_of, sparse_rules, touched_limits
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.restate import as_member, common_shape, restate
from fuzzyglobal.problem.widen import family_around
from fuzzyglobal.search.options import check_choice, check_count
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.tables.columns import as_columns, columns_named, default_names, names_of
from fuzzyglobal.tables.dataset import Columns


def audit(
    system: FuzzySystem,
    X: Any,
    y: Any,
    *,
    design: Design | None = None,
    weights: Any = None,
    error: str = "output",
    **options: Any,
) -> Result:
    """Return the best system of the structure of ``system``, whose own error is ``given_error``.

    The family has the system's sets, shape, rules, order and t-norm, and the default bounds,
    widened as far as it takes to contain the system.

    Args:
        system: The system to judge, such as one from ``load``.
        X: The inputs. A data frame's columns are matched by name.
        y: The target.
        design: A family to search instead, taken as it is.
        weights: A weight for each row.
        error: "output" or "equation".
        options: The other options of ``solve``, and fields of ``Design`` to hold as stated.

    Raises:
        DesignError: If the family does not contain the system.
    """
    if not isinstance(system, FuzzySystem):
        raise DesignError(
            f"audit needs a fuzzy system, such as load('map.fis'), not a {type(system).__name__}."
        )
    if "start" in options:
        raise OptionError("start does not apply to an audit, which starts from the given system.")
    stated = {f.name: options.pop(f.name) for f in fields(Design) if f.name in options}
    X, y = _inputs(system, X), Columns(names_of(y) or (system.output.name,), as_columns(y, "y"))
    data = Data.of(X, y, weights)
    system = _with_input_names(system, X.columns)
    _check_firing(system, data)
    if design is None:
        design = _family(system, data, error, stated)
    elif stated:
        raise OptionError(f"Give {next(iter(stated))} in design or on its own, not with design.")
    problem = Problem(design, data, error)
    start = as_member(problem, system)
    result = solve(design, X, y, weights=weights, error=error, start=start, **options)
    if data.errors(start)[problem.equation] < result.objective:
        result = _keeping(result, problem, start)
    best = result.system and _with_set_names(result.system, start)
    return replace(result, system=best, given_error=data.errors(system)[problem.equation])


def _keeping(result: Result, problem: Problem, given: FuzzySystem) -> Result:
    """Prefer a given system that the search's best matches only up to rounding."""
    errors = problem.data.errors(given)
    return replace(
        result,
        system=given,
        objective=errors[problem.equation],
        output_error=errors[0],
        lower_bound=min(result.lower_bound, errors[problem.equation]),
        touched=tuple(touched_limits(problem, parameters_of(problem, given))),
        sparse_rules=sparse_rules(given, problem.data.X),
    )


def _family(system: FuzzySystem, data: Data, error: str, stated: dict[str, Any]) -> Design:
    shape = stated.get("shape") or common_shape(system, data)
    order = stated.get("order", system.order)
    check_choice("shape", shape, SHAPES)
    check_count("order", order, least=system.order, most=1)
    restated = restate(system, data, shape, order, sort=stated.get("ordered", True))
    return family_around(restated, data, error, stated)


def _inputs(system: FuzzySystem, X: Any) -> Columns:
    """Take the inputs by name, or in order where the table knows none of the system's names."""
    ours, theirs = system.input_names, names_of(X)
    if theirs is None or len(theirs) != len(ours) or set(theirs) & set(ours):
        return Columns(ours, columns_named(X, ours))
    if len(ours) > 1 and default_names(len(ours)) not in (ours, theirs):
        pairs = ", ".join(f"{a!r} as {b!r}" for a, b in zip(theirs, ours, strict=True))
        warnings.warn(f"The columns are taken in order: {pairs}.", stacklevel=3)
    return Columns(theirs, as_columns(X, "X"))


def _with_input_names(system: FuzzySystem, names: tuple[str, ...]) -> FuzzySystem:
    named = (v._replace(name=name) for v, name in zip(system.inputs, names, strict=True))
    return replace(system, inputs=tuple(named))


def _with_set_names(system: FuzzySystem, given: FuzzySystem) -> FuzzySystem:
    inputs = []
    for ours, theirs in zip(system.inputs, given.inputs, strict=True):
        sets = (a._replace(name=b.name) for a, b in zip(ours.sets, theirs.sets, strict=True))
        inputs.append(ours._replace(sets=tuple(sets)))
    return replace(system, inputs=tuple(inputs))


def _check_firing(system: FuzzySystem, data: Data) -> None:
    silent = np.flatnonzero(np.isnan(system.infer(data.X).outputs))
    if silent.size:
        values = zip(system.input_names, data.X[silent[0]], strict=True)
        raise DataError(
            f"No rule of the system fires for {silent.size} row(s), such as "
            f"{', '.join(f'{name} = {value:g}' for name, value in values)}, which puts it outside "
            "every family; leave those rows out or widen its sets."
        )
