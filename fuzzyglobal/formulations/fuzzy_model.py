"""The Pyomo model that users hold: a system's parameters and its error, in their own units."""

from operator import is_
from typing import Any

import numpy as np
import pyomo.environ as pyo

from fuzzyglobal.errors import DataError, ModelError
from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder
from fuzzyglobal.formulations.model import SystemModel, parameter_places
from fuzzyglobal.formulations.residuals import mean_squared_error
from fuzzyglobal.formulations.shapes import FORMULATIONS
from fuzzyglobal.formulations.size import MOST_TO_WRITE, check_size
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.refine import refine
from fuzzyglobal.problem.fields import is_list
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.options import check_choice
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.tables.columns import as_columns

_STARTS = 8


class FuzzyModel(pyo.ConcreteModel):
    """Every system of a family, as a Pyomo model that takes further constraints.

    The variables start at a locally optimal system. Indices start at 0, and all of these are in
    the data's units.

    Attributes:
        center: By input and set. Each other parameter of the shape has a variable like it:
            ``base``, ``left``, ``right``, ``plateau``, ``sigma``, ``half_width``, ``exponent``.
        consequent: By consequent. For order 1, the local model's value at its anchor.
        slope: For order 1, by consequent and input.
        mean_squared_error: The objective.
        scaled: The block that does the work, on inputs in [0, 1] and a target of variance 1.
    """

    def __init__(self, problem: Problem, formulation: str) -> None:
        check_choice("formulation", formulation, FORMULATIONS)
        check_size(problem, MOST_TO_WRITE)
        super().__init__(name="fuzzy_system")
        self.scaled = pyo.Block()
        start = Multistart(problem).run(starts=_STARTS)
        self._inner = inner = SystemModel(
            Builder(self.scaled), problem, formulation, start and start.point
        )
        self._outputs: dict[tuple[float, ...], Any] = {}
        scaling, places = problem.scaling, list(enumerate(parameter_places(problem)))
        places = places[0 if inner.is_exact else problem.structure.antecedents :]
        for name in dict.fromkeys(name for _, (name, _) in places):
            columns = {index: column for column, (its, index) in places if its == name}
            variables, rows = pyo.Var(list(columns)), pyo.Constraint(list(columns))
            self.add_component(name, variables)
            self.add_component(f"{name}_in_units", rows)
            for index, column in columns.items():
                origin, unit = scaling.origins[column], scaling.units[column]
                rows[index] = self._same(variables[index], inner.parameters[column], origin, unit)
        self.output, self.output_in_units = pyo.VarList(), pyo.ConstraintList()
        self.mean_squared_error = mean_squared_error(
            inner.builder, problem, inner.residuals, scaling.error_unit
        )

    def output_at(self, *point: Any) -> Any:
        """Return a variable that equals the system's output at a point, with a value per input.

        The point may lie anywhere. Sets of finite support must fire there as at a data row.
        """
        inner, scaling = self._inner, self._inner.problem.scaling
        if not inner.is_exact:
            raise ModelError(
                "formulation='degrees' holds no sets, so it has no output at a new point; use "
                "'compact' or 'switch'."
            )
        given = point[0] if len(point) == 1 and is_list(point[0]) else point
        values = as_columns(given, "The point").ravel()
        if len(values) != len(inner.axes):
            raise DataError(f"The point needs {len(inner.axes)} value(s), not {len(values)}.")
        key = tuple(scaling.scale_inputs(values).tolist())
        if key not in self._outputs:
            origin, unit = scaling.target_origin, scaling.target_unit
            self._outputs[key] = output = self.output.add()
            self.output_in_units.add(self._same(output, inner.output_at(key), origin, unit))
        return self._outputs[key]

    def system(self) -> FuzzySystem:
        """Return the system that a solver has left in the variables."""
        inner, problem = self._inner, self._inner.problem
        values = [variable.value for variable in inner.builder.variables]
        if None in values or all(map(is_, values, inner.builder.starts)):  # not even copied back
            raise ModelError("No solver has loaded a solution into the model; solve it first.")
        parameters = inner.decoder()(np.array(values, dtype=float))
        if inner.is_exact:
            return problem.system(parameters)
        if (solution := refine(problem, parameters)) is None:
            raise ModelError("No system of the design was found near the model's degrees.")
        return problem.system(solution.point)

    def _same(self, variable: Any, scaled: Quantity, origin: float, unit: float) -> Any:
        """Start a variable in the data's units, and return the row that ties it to the model."""
        builder, origin, unit = self._inner.builder, float(origin), float(unit)
        variable.set_value(origin + unit * builder.start(scaled))
        return (variable - origin) / unit == builder.expression(scaled)
