"""How large a problem's model is, and how large the thesis's own would be."""

from typing import Any, NamedTuple

import pyomo.environ as pyo

from fuzzyglobal.errors import ModelError
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.rlt.reader import read_model
from fuzzyglobal.rlt.size import Size, SizeReport, full_size, size_report

MOST_TO_SOLVE, MOST_TO_WRITE = 20_000, 100_000  # products of degrees


class ThesisSize(NamedTuple):
    """A model with no variable named for a subexpression, under full RLT."""

    variables: int
    degree: int
    full: Size


class ModelSize(NamedTuple):
    variables: int
    integers: int
    constraints: int
    rlt: SizeReport

    def __str__(self) -> str:
        return (
            f"{self.variables:,} variables ({self.integers:,} integer) and "
            f"{self.constraints:,} constraints; {self.rlt}"
        )


def model_size(model: Any) -> ModelSize:
    reading = read_model(model)
    integers = sum(variable.is_integer() for variable in reading.variables)
    constraints = sum(1 for _ in model.component_data_objects(pyo.Constraint, active=True))
    return ModelSize(len(reading.variables), integers, constraints, size_report(reading.program))


def thesis_size(problem: Problem, formulation: str) -> ThesisSize:
    """Count as section 4.5 of the thesis does, for triangles and the product t-norm.

    Its "switch" model (4.27) counts the four switches of each row and set, and has degrees of the
    fourth order. Its "degrees" model (4.29) counts the degrees and the consequents.
    """
    degrees, inputs = len(problem.y) * sum(problem.design.sets), len(problem.design.sets)
    if formulation == "switch":
        variables, degree = 4 * degrees, 2 * (4 * inputs + 1)
    else:
        consequents = len(problem.lower) - problem.structure.antecedents
        variables, degree = degrees + consequents, 2 * (inputs + 1)
    return ThesisSize(variables, degree, full_size(variables, degree))


def check_size(problem: Problem, limit: int) -> None:
    """Refuse, before any of it is built, a model that no solver could use."""
    rows, rules = len(problem.y), len(problem.rules)
    each = max(rules * len(problem.design.sets), sum(problem.design.sets))
    if rows * each > limit:
        method = "chain" if problem.is_broken_line else "boxes"
        raise ModelError(
            f"A model of {rows:,} rows and {rules:,} rules has {rows * each:,} products of "
            f"degrees, past the limit of {limit:,}; solve with method={method!r}, or use "
            "fewer rows."
        )
