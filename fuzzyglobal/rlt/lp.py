"""One node's linear program in HiGHS. No number that HiGHS reports is taken on trust."""

import math
from typing import Any

import highspy
import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.errors import ModelError
from fuzzyglobal.rlt.certificates import certify, is_descent_ray
from fuzzyglobal.rlt.envelopes import new_tangents, write_envelopes
from fuzzyglobal.rlt.frame import new_frame, write_rows
from fuzzyglobal.rlt.pool import TANGENTS, Layout
from fuzzyglobal.rlt.rows import pack, split_off_slack, violated
from fuzzyglobal.rlt.terms import Factors, Terms
from fuzzyglobal.rlt.warm import Warm
from fuzzyglobal.search.interrupts import interrupted

_Status = highspy.HighsModelStatus
_COUNTED = (_Status.kOptimal, _Status.kObjectiveBound, _Status.kInfeasible)
_WITH_DUALS = (_Status.kOptimal, _Status.kObjectiveBound, _Status.kTimeLimit, _Status.kUnknown)
_UNBOUNDED = (_Status.kUnbounded, _Status.kUnboundedOrInfeasible)
_ERROR = highspy.HighsStatus.kError
_DUAL_SIMPLEX, _PRIMAL_SIMPLEX = 1, 4
_ROWWISE, _MINIMISE, _EQUILIBRATE = 2, 1, 2
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,  # the frame has scaled the rows and columns
    "simplex_dual_edge_weight_strategy": 1,  # Devex, which needs no set-up
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
_AGREED = 1e-4  # between the value that HiGHS reports and the certified one, in units of the cost
_CUTS, _CUTS_PER_COLUMN = 40, 0.2  # a round adds at most the larger of these
_FEW_ROWS = 100  # so few bound-factor products all start in the LP


class UnboundedRelaxation(ModelError):
    """The objective falls without limit from any feasible point, if there is one."""


class NodeLp:
    """The LP of a box, over the rows of the pool that have been needed so far.

    After ``solve`` or ``extreme``, ``solved`` says whether ``point`` is an optimum. If it is,
    ``duals`` and ``reduced`` certify the bound that was returned.
    """

    def __init__(self, terms: Terms, factors: Factors, layout: Layout) -> None:
        self.terms, self.factors, self.layout = terms, factors, layout
        self.pool, self.frame = layout.pool, new_frame(layout)
        self.highs = highspy.Highs()
        for name, value in _OPTIONS.items():
            self._set(name, value)
        self.width = len(self.frame.cost)
        self._set("simplex_iteration_limit", 5000 + 50 * (self.width + self.pool.first_product))
        self._all = np.arange(self.width, dtype=np.int32)
        self._continuous = np.zeros(self.width, dtype=np.int32)
        self.point, self.reduced = np.ones(self.width + 1), np.zeros(self.width)
        self.duals, self.rows = np.zeros(0), np.zeros(0, dtype=np.int64)
        self.touch = np.full((TANGENTS, len(layout.columns.curve_argument)), math.nan)
        self.offset, self.unit, self.deadline = 0.0, 1.0, math.inf
        self.solved = self._intact = self._timed = False
        self.effort = 0.0  # roughly seconds, counted without a clock

    def load(self, box: Floats, warm: Warm | None) -> None:
        """Set up the LP of a box, starting from the rows and basis of an earlier one."""
        pool, frame, layout = self.pool, self.frame, self.layout
        self.offset, self.unit = write_rows(
            self.terms, pool, layout.columns, layout.recipe, frame, box
        )
        if warm is None:
            eager = np.arange(layout.bound_factors if layout.bound_factors <= _FEW_ROWS else 0)
            self.rows = np.append(np.arange(1, pool.first_tangent), pool.first_bound_factor + eager)
            self.touch.fill(math.nan)
        else:
            self.rows, self.touch = warm.rows, warm.touch.copy()
        if self.touch.size:
            write_envelopes(self.factors, self.terms.integer, pool, frame, box, self.touch)
        self._pass(frame.cost)
        if warm is not None and warm.basis is not None:
            self._intact &= self.highs.setBasis(warm.basis) != _ERROR

    def _pass(self, cost: Floats) -> None:
        lower, upper, start, column, value = pack(self.pool, self.frame, self.rows)
        shape = self.width, len(lower), len(value), _ROWWISE, _MINIMISE, 0.0
        sides = self.frame.low, self.frame.high, lower, upper
        status = self.highs.passModel(*shape, cost, *sides, start, column, value, self._continuous)
        self._intact = status != _ERROR

    def _set(self, name: str, value: Any) -> None:
        if self.highs.setOptionValue(name, value) == _ERROR:
            raise RuntimeError(f"HiGHS refused the value {value!r} for its option {name}.")

    def out_of_time(self) -> bool:
        return clock.now() > self.deadline or interrupted()

    @property
    def error(self) -> float:
        """How much of the objective is lost to rounding on this box."""
        return self.unit * float(self.frame.slop[0])

    def solve(self, ceiling: float) -> float:
        """Return a lower bound on the objective: infinite if it is proved that no point exists."""
        base = self.offset - self.error
        bound = self._minimise(self.frame.cost, (ceiling - base) / self.unit)
        return base + self.unit * bound

    def _minimise(self, cost: Floats, enough: float) -> float:
        """A solve that fails, or whose duals do not bear out its value, is repeated cold."""
        bound = self._attempt(cost, enough)
        if bound >= enough or self.out_of_time():
            return bound
        if self.solved and self.highs.getObjectiveValue() - bound < _AGREED * (1 + abs(bound)):
            return bound
        self._pass(cost)
        self._set("simplex_scale_strategy", _EQUILIBRATE)
        bound = self._attempt(cost, math.inf)
        self._set("simplex_scale_strategy", _OPTIONS["simplex_scale_strategy"])
        return bound

    def _run(self, enough: float) -> Any:
        """Run the simplex method, which may stop once its bound is ``enough``."""
        highs = self.highs
        self._set("objective_bound", max(enough, -1e15) + 1e-7 * (1 + abs(enough)))
        if self.deadline < math.inf or self._timed:
            self._set("time_limit", highs.getRunTime() + max(self.deadline - clock.now(), 1e-3))
            self._timed = self.deadline < math.inf
        failed = not self._intact or highs.run() == _ERROR
        status = _Status.kSolveError if failed else highs.getModelStatus()
        pivots = highs.getInfoValue("simplex_iteration_count")[1] if status in _COUNTED else 0
        self.effort += 2e-4 + (10 + pivots) * (self.width + len(self.rows)) * 6e-8
        return status

    def _attempt(self, cost: Floats, enough: float) -> float:
        self.solved = self.width == 0
        if self.solved:  # HiGHS gives no solution for an empty model
            return 0.0
        status = self._run(enough)
        if status in _UNBOUNDED and cost is self.frame.cost:
            self._refuse_if_unbounded()
        if status == _Status.kInfeasible:
            return math.inf if self._ray_holds() else -math.inf
        if status not in _WITH_DUALS:
            return -math.inf
        solution = self.highs.getSolution()
        self.duals = np.fromiter(solution.row_dual, float)
        if len(self.duals) != len(self.rows) or not solution.dual_valid:
            return -math.inf
        if status == _Status.kOptimal or (status == _Status.kUnknown and self._nearly_feasible()):
            inside = np.maximum(np.fromiter(solution.col_value, float, self.width), self.frame.low)
            np.minimum(inside, self.frame.high, out=self.point[:-1])
            self.solved = True
        return certify(self.pool, self.frame, self.rows, self.duals, cost, self.reduced)

    def _nearly_feasible(self) -> bool:
        info = self.highs.getInfo()
        return bool(max(info.max_primal_infeasibility, info.max_dual_infeasibility) < 1e-6)

    def _refuse_if_unbounded(self) -> None:
        """Only linear variables can move along a ray, so it is a ray of the program too."""
        status, found, ray = self.highs.getPrimalRay()
        candidates = [np.array(ray, dtype=float)] if status != _ERROR and found else []
        endless = np.where(self.frame.cost > 0, self.frame.low, self.frame.high)
        candidates.append(
            np.where(np.isinf(endless), -self.frame.cost, 0.0)
        )  # for an LP of no rows
        if any(is_descent_ray(self.pool, self.frame, ray) for ray in candidates):
            raise UnboundedRelaxation("The objective is unbounded, unless no point is feasible.")

    def _ray_holds(self) -> bool:
        status, found, ray = self.highs.getDualRay()
        if (
            status == _ERROR or not found or len(ray) != len(self.rows)
        ):  # as for a row with no entry
            ray = np.zeros(len(self.rows))
            lower, upper, start, _, value = pack(self.pool, self.frame, self.rows)
            empty = np.diff(start, append=len(value)) == 0
            ray[empty] = np.maximum(lower[empty], 0) + np.minimum(upper[empty], 0)
        ray, nothing = np.array(ray, dtype=float), np.zeros(self.width)
        return certify(self.pool, self.frame, self.rows, ray, nothing, self.reduced) > 0

    def cuts(self) -> Ints:
        """Return the products that cut off the point most deeply."""
        found, depth = violated(self.pool, self.frame, self.rows, self.point)
        most = max(_CUTS, int(self.width * _CUTS_PER_COLUMN))
        return found if len(found) <= most else found[np.argpartition(-depth, most)[:most]]

    def tangents(self) -> Ints:
        """Write the tangents that cut off the point, and return their rows for ``add``."""
        integer = self.terms.integer
        return new_tangents(self.factors, integer, self.pool, self.frame, self.touch, self.point)

    def add(self, rows: Ints) -> None:
        lower, upper, start, column, value = pack(self.pool, self.frame, rows)
        status = self.highs.addRows(len(rows), lower, upper, len(value), start, column, value)
        self._intact &= status != _ERROR
        self.rows = np.concatenate((self.rows, rows))

    def purge(self) -> None:
        """Drop the lazy rows that have slack at the point. The basis stays valid."""
        self.rows, slack = split_off_slack(self.pool, self.frame, self.rows, self.point, self.touch)
        if len(slack):
            self._intact &= self.highs.deleteRows(len(slack), slack) != _ERROR

    def warm(self) -> Warm:
        basis = self.highs.getBasis()
        usable = self._intact and basis.valid
        return Warm(self.rows, self.touch.copy(), basis if usable else None)

    def cap_objective(self, ceiling: float) -> None:
        """Add the row objective <= ceiling. Only ``extreme`` may follow until the next ``load``."""
        if (room := (ceiling - self.offset) / self.unit) < 1e12:
            self.frame.values[0] = room
            self.add(np.zeros(1, dtype=np.int64))

    def extreme(self, variable: int, sign: float) -> float:
        """Return a lower bound on sign * x[variable]."""
        cost = np.zeros(self.width)
        cost[variable] = sign
        self._intact &= self.highs.changeColsCost(self.width, self._all, cost) != _ERROR
        self._set("simplex_strategy", _PRIMAL_SIMPLEX)
        bound = self._minimise(cost, math.inf)
        self._set("simplex_strategy", _DUAL_SIMPLEX)
        origin, scale = self.frame.origin[variable], self.frame.scale[variable]
        return float(sign * origin + scale * bound - 1e-14 * (abs(origin) + scale))

    def trial(self, variable: int, lower: float, upper: float, ceiling: float) -> float:
        """Estimate the objective with one variable's range narrowed. This proves nothing."""
        frame, highs = self.frame, self.highs
        low = max((lower - frame.origin[variable]) / frame.scale[variable], frame.low[variable])
        high = min((upper - frame.origin[variable]) / frame.scale[variable], frame.high[variable])
        basis = highs.getBasis()
        self._intact &= highs.changeColBounds(variable, low, high) != _ERROR
        status = self._run((ceiling - self.offset) / self.unit)
        value = highs.getObjectiveValue() if status in _COUNTED else -math.inf
        restored = highs.changeColBounds(variable, frame.low[variable], frame.high[variable])
        self._intact &= _ERROR not in (restored, highs.setBasis(basis))
        return math.inf if status == _Status.kInfeasible else self.offset + self.unit * value
