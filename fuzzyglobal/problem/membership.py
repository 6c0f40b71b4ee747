"""Whether a given system belongs to a problem's family, and which of its limits it touches."""

import math

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import DesignError
from fuzzyglobal.problem.limits import TOLERANCE
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.inference import evaluate
from fuzzyglobal.systems.rulebase import RuleBase
from fuzzyglobal.systems.system import FuzzySystem

TOUCHING = 1e-7


def parameters_of(problem: Problem, system: RuleBase) -> Floats:
    """Return the scaled parameters of a system of the problem's structure, within bounds or not."""
    design = problem.design
    if not isinstance(system, RuleBase):
        raise DesignError(f"Expected a fuzzy system, not {type(system).__name__}.")
    names = tuple(variable.name for variable in problem.data.inputs)
    if system.input_names != names and sorted(system.input_names) == sorted(names):
        raise DesignError(f"The system takes its inputs as {system.input_names}, not as {names}.")
    shapes = sorted({each.shape for variable in system.inputs for each in variable.sets})
    compared = {
        "sets": (system.sets, design.sets),
        "shape": (", ".join(shapes), design.shape),
        "order": (system.order, design.order),
        "tnorm": (system.tnorm if len(design.sets) > 1 else design.tnorm, design.tnorm),
    }
    for name, (found, wanted) in compared.items():
        if found != wanted:
            raise DesignError(f"The system has {name} {found}, but the design has {wanted}.")
    places = _matching_consequents(problem, system)
    consequents, scaling = system.consequents[places], problem.scaling
    if system.order:
        anchors = scaling.input_origins + scaling.input_units * problem.structure.anchors
        consequents[:, 0] += (consequents[:, 1:] * (anchors - system.anchors[places])).sum(axis=1)
    antecedents = system.parameters[: problem.structure.antecedents]
    return scaling.scale(np.concatenate([antecedents, consequents.ravel()]))


def _matching_consequents(problem: Problem, system: RuleBase) -> list[int]:
    """For each consequent of the design, find the system's. Rules may come in any order."""
    given, wanted = sorted(system.rules.tolist()), sorted(problem.rules.tolist())
    if [rule[:-1] for rule in given] == [rule[:-1] for rule in wanted]:
        links = sorted({(mine[-1], its[-1]) for mine, its in zip(wanted, given, strict=True)})
        if len(links) == len(problem.structure.anchors):
            return [its for _, its in links]
    raise DesignError("The system's rules are not those of the design.")


def broken_limits(problem: Problem, parameters: Floats) -> list[str]:
    """Name the bounds and constraints that keep scaled parameters out of the family."""
    scaling = problem.scaling
    rounding = 4 * np.spacing(np.abs(scaling.origins)) / scaling.units + TOLERANCE
    return _limits_within(problem, parameters, -rounding, held=True)


def touched_limits(problem: Problem, parameters: Floats) -> list[str]:
    """Name the bounds and constraints that scaled parameters meet, apart from held values."""
    return _limits_within(problem, parameters, np.full(len(parameters), TOUCHING), held=False)


def _limits_within(problem: Problem, parameters: Floats, margins: Floats, held: bool) -> list[str]:
    free = problem.lower < problem.upper
    found = [
        f"the {side} bound on {parameter_name(problem, column)}"
        for side, room in (
            ("low", parameters - problem.lower),
            ("high", problem.upper - parameters),
        )
        for column in np.flatnonzero((room < margins) & (free | held)).tolist()
    ]
    used = problem.constraints.matrix != 0
    tight = (problem.slacks(parameters) < used @ margins) & ((used @ free) | held)
    found += [problem.constraints.labels[row] for row in np.flatnonzero(tight)]
    if problem.min_firing:
        totals = evaluate(problem.structure, parameters, problem.X).totals
        slack = totals.min() / problem.min_firing - 1
        if slack < math.copysign(1e-6, margins[0]):
            found.append("min_firing")
    return found


def sparse_rules(system: FuzzySystem, X: Floats) -> tuple[int, ...]:
    """Return the rules whose shares of all the rows add up to less than one row."""
    pieces = (X[at : at + 4096] for at in range(0, len(X), 4096))
    support = sum(system.infer(piece, shares=True).shares.sum(axis=0) for piece in pieces)
    return tuple(np.flatnonzero(support < 1 - TOUCHING).tolist())


def parameter_name(problem: Problem, column: int) -> str:
    """Say which parameter an entry of the vector is, counting sets and consequents from 1."""
    structure, inputs = problem.structure, problem.data.inputs
    if column >= structure.antecedents:
        consequent, term = divmod(column - structure.antecedents, structure.terms)
        slope = f"the slope along {inputs[term - 1].name} of " if term else ""
        return f"{slope}consequent {consequent + 1}"
    fuzzy_set, place = divmod(column, problem.shape.size)
    axis = structure.axes[fuzzy_set]
    number = fuzzy_set - sum(problem.design.sets[:axis]) + 1
    return f"the {problem.shape.names[place]} of set {number} of {inputs[axis].name}"
