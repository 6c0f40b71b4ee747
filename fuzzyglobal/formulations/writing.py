"""Write a model in a format that other solvers read."""

import io
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyomo.environ as pyo
from pyomo.repn.plugins.lp_writer import LPWriter
from pyomo.repn.plugins.nl_writer import NLWriter

from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import replacing, write_text

SUFFIXES = (".nl", ".lp")


def files_for(path: Path) -> list[Path]:
    """An .nl file holds no names. Solvers look for them in two files beside it."""
    if path.suffix.lower() == ".nl":
        return [path, path.with_suffix(".row"), path.with_suffix(".col")]
    return [path]


def write_model(model: Any, path: Path) -> None:
    if path.suffix.lower() == ".lp":
        _check_quadratic(model, path)
        text = io.StringIO()
        LPWriter().write(model, text, symbolic_solver_labels=True)
        write_text(path, text.getvalue().replace(" ^ 2", " ^2"))  # SCIP reads only the latter
        return
    with ExitStack() as stack:
        scratches = [stack.enter_context(replacing(each)) for each in files_for(path)]
        streams = [stack.enter_context(each.open("w", encoding="utf-8")) for each in scratches]
        NLWriter().write(model, *streams, symbolic_solver_labels=True, linear_presolve=False)


def _check_quadratic(model: Any, path: Path) -> None:
    for constraint in model.component_data_objects(pyo.Constraint, active=True):
        if constraint.body.polynomial_degree() not in (0, 1, 2):
            raise FormatError(
                f"{path} cannot hold the constraint {constraint.name}, since the .lp format stops "
                "at degree 2; write an .nl file."
            )
