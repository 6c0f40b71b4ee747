"""Read a Pyomo model as a program, and write a point of the program back."""

import math
from dataclasses import dataclass
from typing import Any

from pyomo.core import Block, Constraint, Objective, Suffix, Var
from pyomo.core.base.component import ActiveComponent
from pyomo.core.expr.visitor import identify_variables

from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import ModelError
from fuzzyglobal.rlt.expressions import Translator
from fuzzyglobal.rlt.polynomials import constant, is_constant, scaled, subtract
from fuzzyglobal.rlt.program import Program, Row, Variable

INFINITE = 1e20  # a bound this large is no bound, as in other solvers
_HELD_TOLERANCE = 1e-9  # by how much fixed values may miss a bound or a row that has nothing else
_CONTRADICTION = Row(constant(-1.0))


@dataclass(frozen=True)
class Reading:
    """A model as a program. A point holds ``variables`` in order, and then auxiliary ones."""

    program: Program
    variables: list[Any]
    sign: float  # the model's objective is the program's times this
    _indices: dict[int, int]

    def index(self, variable: Any) -> int | None:
        """Return a variable's place in a point, or None if it is fixed or unused."""
        return self._indices.get(id(variable))

    def load(self, point: Floats) -> None:
        for variable, number in zip(self.variables, point.tolist(), strict=False):
            variable.set_value(number, skip_validation=True)


def read_model(model: Any) -> Reading:
    """Read the active objective and constraints of a model, at its parameters' present values."""
    _check_components(model)
    objectives = list(model.component_data_objects(Objective, active=True))
    if len(objectives) > 1:
        names = ", ".join(objective.name for objective in objectives)
        raise ModelError(f"The objectives {names} are all active; deactivate all but one.")
    constraints = list(model.component_data_objects(Constraint, active=True))
    used = {
        id(variable): variable
        for component in objectives + constraints
        for variable in identify_variables(component.expr)
    }
    free = [variable for variable in used.values() if not variable.fixed]
    indices = {id(variable): index for index, variable in enumerate(free)}
    program = Program([_variable(variable) for variable in free])
    translator, sign = Translator(program, indices), 1.0
    for variable in used.values():
        if variable.fixed and variable.value is None:
            raise ModelError(f"The variable {variable.name} is fixed, but has no value.")
    for objective in objectives:
        sign = float(objective.sense)
        body = translator.translate(objective.expr, f"the objective {objective.name}")
        program.objective = scaled(body, sign)
    for constraint in constraints:
        program.rows.extend(_rows(constraint, translator))
    if any(map(_has_no_value, [*used.values(), *model.component_data_objects(Var, active=True)])):
        program.rows.append(_CONTRADICTION)
    return Reading(program, free, sign, indices)


def _check_components(model: Any) -> None:
    """Refuse what would restrict the solutions without being read, such as a disjunction."""
    if not model.is_constructed():
        raise ModelError(f"The model {model.name} is abstract; call create_instance on it first.")
    for component in model.component_objects(active=True):
        known = component.ctype in (Block, Constraint, Objective, Suffix)
        restricts = isinstance(component, ActiveComponent) and not known
        if restricts and any(member.active for member in component.values()):
            raise ModelError(
                f"The {component.ctype.__name__} {component.name} is not algebraic; "
                "transform it into constraints first."
            )


def _sides(lower: Any, upper: Any, owner: Any) -> tuple[float, float]:
    low = -math.inf if lower is None or lower <= -INFINITE else float(lower)
    high = math.inf if upper is None or upper >= INFINITE else float(upper)
    if math.isnan(low) or math.isnan(high):
        raise ModelError(f"A bound of {owner.name} is not a number.")
    return low, high


def _bounds(variable: Any) -> tuple[float, float]:
    lower, upper = _sides(variable.lb, variable.ub, variable)
    if variable.is_integer():
        lower = float(math.ceil(lower - _HELD_TOLERANCE)) if math.isfinite(lower) else lower
        upper = float(math.floor(upper + _HELD_TOLERANCE)) if math.isfinite(upper) else upper
    return lower, upper


def _variable(variable: Any) -> Variable:
    if not variable.is_integer() and not variable.is_continuous():
        raise ModelError(
            f"The domain of {variable.name} has gaps; use a continuous, integer or binary variable."
        )
    return Variable(variable.name, *_bounds(variable), variable.is_integer())


def _has_no_value(variable: Any) -> bool:
    lower, upper = _bounds(variable)
    if variable.fixed and variable.value is not None:
        return not _within(variable.value, lower, upper)
    return lower > upper


def _within(number: float, lower: float, upper: float) -> bool:
    room = _HELD_TOLERANCE * max(1.0, abs(number))
    return lower - room <= number <= upper + room


def _rows(constraint: Any, translator: Translator) -> list[Row]:
    low, expression, high = constraint.to_bounded_expression(evaluate_bounds=True)
    lower, upper = _sides(low, high, constraint)
    body = translator.translate(expression, f"the constraint {constraint.name}")
    if is_constant(body):
        return [] if _within(body.get((), 0.0), lower, upper) else [_CONTRADICTION]
    if lower == upper:
        return [Row(subtract(body, constant(lower)), equality=True)]
    above = [Row(subtract(body, constant(lower)))] if lower > -math.inf else []
    return above + ([Row(subtract(constant(upper), body))] if upper < math.inf else [])
