"""Training problems as Pyomo models, to constrain further and to solve with any solver."""

from typing import Any

from fuzzyglobal.errors import ModelError
from fuzzyglobal.formulations.fuzzy_model import FuzzyModel
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.system import FuzzySystem


def to_pyomo(
    design: Design,
    X: Any,
    y: Any,
    *,
    formulation: str = "compact",
    error: str = "output",
    weights: Any = None,
) -> FuzzyModel:
    """Return a model of every system in ``design``, whose objective is the mean squared error.

    Its bounds follow from the design alone, so it stays exact under any further constraint.
    ``FuzzyModel`` lists the components.

    Args:
        formulation: "compact", the thesis's "switch", or "degrees", which is a relaxation.
        error: "output", or "equation": the output error times the summed firing strength.
        weights: A weight for each row. Rows of weight 0 are absent.
    """
    return FuzzyModel(Problem.of(design, X, y, weights, error), formulation)


def from_pyomo(model: FuzzyModel) -> FuzzySystem:
    """Return the system that a solved model describes.

    For "degrees", sets are fitted to the model's degrees and the system is then refined.
    """
    if not isinstance(model, FuzzyModel):
        raise ModelError(f"from_pyomo needs a model made by to_pyomo, not {type(model).__name__}.")
    return model.system()
