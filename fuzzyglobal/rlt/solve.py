"""Solve a program from start to end."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fuzzyglobal.rlt.descent import OutOfTime
from fuzzyglobal.rlt.lp import UnboundedRelaxation
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.rlt.relaxation import RltRelaxation
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from fuzzyglobal.search.verdict import Status, StoppedBy


class Answer(NamedTuple):
    """``unbounded`` says that the objective has no lower limit if any point is feasible."""

    status: Status
    stopped_by: StoppedBy
    solution: Solution | None
    lower_bound: float
    nodes: int
    unbounded: bool = False


def default_abs_gap(program: Program) -> float:
    """Return a gap that lets an optimum of 0 be proved, and that follows the objective's units."""
    sizes = [abs(coefficient) for monomial, coefficient in program.objective.items() if monomial]
    return 1e-9 * statistics.median_low(sizes or [1.0])


def solve_program(
    program: Program,
    options: SearchOptions,
    products: str = "j-sets",
    start: Sequence[float | None] = (),
) -> Answer:
    """Search the tree. ``start`` holds values of the first variables, from which to look first."""
    try:
        relaxation = RltRelaxation(program, products, deadline=options.deadline)
        found = search(relaxation, options, relaxation.solution_near(start, options.deadline))
    except OutOfTime:
        return Answer(Status.UNKNOWN, StoppedBy.TIME, None, -math.inf, 0)
    except UnboundedRelaxation:
        once = replace(options, checkpoint=None, progress=None)
        any_point = solve_program(replace(program, objective={}), once, products, start)
        if any_point.status is Status.INFEASIBLE:
            return any_point
        status = Status.UNKNOWN if any_point.solution is None else Status.FEASIBLE
        return Answer(status, any_point.stopped_by, None, -math.inf, any_point.nodes, True)
    best = found.incumbent
    if best is not None:  # it is within the gap, but may be a step away from its local optimum
        polished = relaxation.solution_near(best.point.tolist(), options.deadline)
        if polished is not None and found.lower_bound <= polished.objective < best.objective:
            best = polished
    status = options.tolerance.status(
        math.inf if best is None else best.objective, found.lower_bound
    )
    return Answer(status, found.stopped_by, best, found.lower_bound, found.nodes)
