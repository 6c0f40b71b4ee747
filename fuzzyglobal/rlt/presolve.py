"""Prepare a program for the tree: rewrite it, and bound its nonlinear variables."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.errors import ModelError
from fuzzyglobal.rlt.descent import OutOfTime
from fuzzyglobal.rlt.growth import leading_parts
from fuzzyglobal.rlt.local import LocalSolver
from fuzzyglobal.rlt.lp import NodeLp
from fuzzyglobal.rlt.polynomials import Polynomial
from fuzzyglobal.rlt.pool import lay_out
from fuzzyglobal.rlt.program import Program
from fuzzyglobal.rlt.propagation import propagate
from fuzzyglobal.rlt.reformulation import simplified, with_convex_squares, with_short_monomials
from fuzzyglobal.rlt.size import check_size
from fuzzyglobal.rlt.terms import Factors, Terms, flatten
from fuzzyglobal.rlt.tightening import tighten_by_lps
from fuzzyglobal.search.contract import Solution

_LARGEST_TERM = 1e250
_WIDE = 1e6  # a range wider than this is worth two LPs


class Presolved(NamedTuple):
    """Every feasible point is in ``box``, or has an objective above ``ceiling``."""

    program: Program
    terms: Terms
    factors: Factors
    given: Floats  # the box that the program states
    box: Floats
    floor: float  # bounds the objective in the box; infinite if the box holds no feasible point
    ceiling: float
    solution: Solution | None


def presolve(program: Program, full: bool, ceiling: float, deadline: float) -> Presolved:
    """Raise OutOfTime if the deadline passes before the nonlinear variables are bounded."""
    check_size(program, full)
    program = simplified(program)
    if not full:
        program = with_short_monomials(with_convex_squares(program))
    terms, factors = flatten(program)
    given = np.array([[v.lower, v.upper] for v in program.variables]).reshape(-1, 2).T.copy()
    box, solution = given.copy(), None
    floor = propagate(terms, factors, box, ceiling) if (box[0] <= box[1]).all() else math.inf
    for _ in range(2):  # a point that a first attempt misses may be found within derived bounds
        if floor < math.inf and _unbounded(program, box):
            solution = _any_solution(LocalSolver(terms, factors, given), box, deadline)
        if solution is not None:  # no better point can be far from it, if the objective grows
            ceiling = min(ceiling, solution.objective + 1e-6 * (abs(solution.objective) + 1e-6))
        if floor < math.inf:
            floor = _derive(program, terms, factors, box, ceiling, deadline)
        if solution is not None or not _unbounded(program, box):
            break
    if floor < math.inf:
        if clock.now() > deadline and _unbounded(program, box):
            raise OutOfTime
        _check_bounded(program, box)
    return Presolved(program, terms, factors, given, box, floor, ceiling, solution)


def _unbounded(program: Program, box: Floats) -> list[int]:
    endless = np.isinf(box[1] - box[0])
    return [j for j in program.nonlinear_variables() if endless[j]] if endless.any() else []


def _derive(
    program: Program, terms: Terms, factors: Factors, box: Floats, ceiling: float, deadline: float
) -> float:
    """Shrink the box by propagation and LPs, for as long as that bounds more variables."""
    floor, missing = propagate(terms, factors, box, ceiling), math.inf
    while floor < math.inf and _wide(program, box) and (count := np.isinf(box).sum()) < missing:
        if propagate(*flatten(leading_parts(program, box)), box, ceiling) == math.inf:
            return math.inf
        if not _bound_by_lps(program, box, ceiling, deadline):
            return math.inf
        floor, missing = propagate(terms, factors, box, ceiling), count
    return floor


def _wide(program: Program, box: Floats) -> list[int]:
    wide = box[1] - box[0] > _WIDE
    return [j for j in program.nonlinear_variables() if wide[j]] if wide.any() else []


def _bound_by_lps(program: Program, box: Floats, ceiling: float, deadline: float) -> bool:
    """Bound variables over the rows whose products are bounded. Return False if they contradict."""
    if not (wanted := _wide(program, box)):
        return True
    narrow = box[1] - box[0] <= _WIDE

    def usable(body: Polynomial) -> bool:
        return all(narrow[v] or m == ((v, 1),) for m in body for v, _ in m)

    rows = [row for row in program.rows if usable(row.body)]
    part = Program(program.variables, program.objective if usable(program.objective) else {}, rows)
    lp = NodeLp(*flatten(part), lay_out(part, full=False))
    lp.deadline = deadline
    lp.load(box, None)
    lp.cap_objective(ceiling if part.objective else math.inf)
    return tighten_by_lps(lp, box, np.array(wanted))


def _any_solution(solver: LocalSolver, box: Floats, deadline: float) -> Solution | None:
    starts = (np.clip(value, *box) for value in (1.0, 0.0, -1.0))
    found = (solver.search(start, deadline, descend=True) for start in starts)
    return min(filter(None, found), key=lambda solution: solution.objective, default=None)


def _check_bounded(program: Program, box: Floats) -> None:
    for j in _unbounded(program, box):
        side = "lower" if math.isinf(box[0, j]) else "upper"
        raise ModelError(
            f"No {side} bound on {program.variables[j].name} is given or follows from the "
            "constraints, and it is part of a nonlinear term; give it one."
        )
    logarithms = np.log(np.maximum(np.abs(box).max(axis=0), 1.0) * 2).tolist()
    for monomial in program.products():
        if sum(power * logarithms[j] for j, power in monomial) > math.log(_LARGEST_TERM):
            raise ModelError(
                f"The term {program.describe(monomial)} overflows within its variables' bounds; "
                "narrow them."
            )
