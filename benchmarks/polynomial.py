"""The RLT solver beside SCIP on polynomial programs, one thread each, at a relative gap of 1e-4.

Our time is the whole call to Pyomo's ``solve``. SCIP's is ``optimize`` on a model already built.
"""

import json
import math
import statistics
from contextlib import ExitStack
from itertools import chain, starmap
from typing import NamedTuple
from unittest.mock import patch

import highspy
import numpy as np
from pyomo.contrib.solver.common.factory import SolverFactory

import fuzzyglobal.pyomo  # noqa: F401
from benchmarks.harness import print_table, run, shared, timed
from benchmarks.polynomial_programs import (
    box_quadratic,
    generated,
    pyomo_model,
    scip_model,
    styblinski_tang,
)
from fuzzyglobal.rlt.rows import split_off_slack
from fuzzyglobal.rlt.warm import Warm

GAP, SHIFT = 1e-4, 0.1
FRESH = [  # degree, variables, density, equalities
    (3, 16, 0.03, 0),
    (3, 14, 0.02, 5),
    (4, 12, 0.01, 0),
    (4, 10, 0.03, 3),
    (5, 8, 0.02, 0),
    (5, 8, 0.01, 2),
    (6, 6, 0.03, 0),
    (6, 6, 0.02, 1),
    (7, 5, 0.02, 0),
    (7, 5, 0.01, 2),
]
HARDER = [(5, 7, 0.15, 0), (2, 28, 0.05, 14), (3, 18, 0.01, 9), (4, 14, 0.005, 6)]
HIGHS_CALLS = ("run", "passModel", "addRows", "deleteRows", "setBasis", "getBasis", "getSolution")


def drop_only_tangents(pool, frame, rows, point, touch):
    slack = split_off_slack(pool, frame, rows, point, touch)[1]
    slack = slack[rows[slack] < pool.first_product]
    return np.delete(rows, slack), slack


WITHOUT = {  # a technique, and the replacements that switch it off
    "Lazy rows": {"lp._FEW_ROWS": math.inf, "lp.split_off_slack": drop_only_tangents},
    "Constraint-factor products": {"pool._MOST_PRODUCT_ENTRIES": 0},
    "Grid products": {"inequalities.grid_products": lambda _: []},
    "Triangle inequalities": {"inequalities.triangles": lambda _: []},
    "Propagation at nodes": {"nodes.propagate": lambda *_: -math.inf},
    "Tightening by LP": {"nodes.Tightener.is_due": lambda *_: False},
    "Tightening by duals": {"nodes.tighten": lambda *_: 0.0},
    "Warm bases": {"lp.Warm": lambda rows, touch, basis: Warm(rows, touch, None)},
    "Learning from splits": {"nodes.Brancher.learn": lambda *_: None},
    "Local descent": {"descent.Walk.descend": lambda *_: None},
}


class Run(NamedTuple):
    proved: bool
    objective: float
    bound: float
    nodes: int
    seconds: float


def ours(instance, time_limit):
    model, solver = pyomo_model(instance), SolverFactory("fuzzyglobal")
    lenient = {"raise_exception_on_nonoptimal_result": False, "load_solutions": False}
    results, seconds = timed(
        lambda: solver.solve(model, rel_gap=GAP, time_limit=time_limit, **lenient)
    )
    objective = math.inf if results.incumbent_objective is None else results.incumbent_objective
    proved = results.solution_status.name == "optimal"
    return Run(proved, objective, results.objective_bound, results.extra_info.nodes, seconds)


def scip(instance, time_limit):
    model = scip_model(instance, GAP, time_limit)
    _, seconds = timed(model.optimize)
    proved = model.getStatus() in ("optimal", "gaplimit")
    return Run(proved, model.getPrimalbound(), model.getDualbound(), model.getNNodes(), seconds)


def public_programs():
    return [json.loads(path.read_text()) for path in sorted(shared("polynomial").glob("*.json"))]


def warm_up():
    for seed in range(2):
        for solver in ours, scip:
            solver(generated(3, 6, 0.2, 1, seed), 60)


def shifted_mean(seconds):
    return statistics.geometric_mean(each + SHIFT for each in seconds) - SHIFT


def is_right(run, optimum):
    """Published optima have six digits, and some were proved only to a gap of 1e-3."""
    size = abs(optimum) + 1e-3
    near = -1e-3 * size <= run.objective - optimum <= 1.2 * GAP * size
    return run.bound <= optimum + 1e-5 * size and (near or not run.proved)


def compare(instances, time_limit):
    """Print a row for each instance, and a summary of each family."""
    warm_up()
    families = {"all": []}

    def rows():
        for instance in instances:
            mine, theirs = ours(instance, time_limit), scip(instance, time_limit)
            right = is_right(mine, instance.get("optimum", min(mine.objective, theirs.objective)))
            for family in "all", instance["family"]:
                families.setdefault(family, []).append((mine, theirs, right))
            times = (run.seconds if run.proved else f"> {time_limit}" for run in (mine, theirs))
            yield instance["name"], mine.objective, right, mine.nodes, theirs.nodes, *times

    print_table(("Program", "Optimum", "Right", "Nodes", "SCIP nodes", "s", "SCIP s"), rows())
    header = (
        "Family",
        "Programs",
        "Right",
        "Proved",
        "SCIP proved",
        "Mean s",
        "SCIP mean s",
        "Ratio",
    )
    print_table(header, (summary(name, runs) for name, runs in families.items()))


def summary(name, runs):
    mine, theirs, right = zip(*runs, strict=True)
    proved = (sum(run.proved for run in side) for side in (mine, theirs))
    means = [shifted_mean(run.seconds for run in side) for side in (mine, theirs)]
    return name, len(runs), sum(right), *proved, *means, means[0] / means[1]


def public():
    """Targets: 33 of 36 proved in 60 s; a ratio of 0.5 on ds-ts, and of 2 over all."""
    compare(public_programs(), time_limit=60)


def fresh():
    """Generated programs, of degree 3 to 7, on which no setting was chosen."""
    instances = [
        {**generated(*shape, seed=2027 + k), "family": f"degree {shape[0]}"}
        for k, shape in enumerate(FRESH)
    ]
    compare(instances, time_limit=8)


def highs_share():
    """Target: calls into HiGHS take most of the time. The rest is kernels, SLSQP and Python."""
    inside = [0.0]

    def clocked(method):
        def call(*arguments):
            value, seconds = timed(lambda: method(*arguments))
            inside[0] += seconds
            return value

        return call

    def row(family):
        inside[0] = 0.0
        total = sum(
            ours(each, 60).seconds for each in instances if family in (each["family"], "all")
        )
        return family, total, inside[0], inside[0] / total

    instances = public_programs()
    warm_up()
    with ExitStack() as patches:
        for name in HIGHS_CALLS:
            method = clocked(getattr(highspy.Highs, name))
            patches.enter_context(patch.object(highspy.Highs, name, method))
        print_table(("Family", "Total s", "In HiGHS s", "Share"), map(row, ("ds-ts", "all")))


def techniques():
    """What each technique is worth: mean nodes and time without it, at 3 s a program."""
    harder = [generated(*shape, seed=k) for k, shape in enumerate(HARDER)]
    harder += [box_quadratic(30, seed=0), styblinski_tang(12)]
    sets = public_programs(), harder
    warm_up()

    def figures(instances):
        runs = [ours(instance, 3) for instance in instances]
        nodes = statistics.geometric_mean(max(run.nodes, 1) for run in runs)
        return sum(run.proved for run in runs), nodes, shifted_mean(run.seconds for run in runs)

    def row(name, changes):
        with ExitStack() as patches:
            for target, replacement in changes.items():
                patches.enter_context(patch(f"fuzzyglobal.rlt.{target}", replacement))
            return name, *chain.from_iterable(map(figures, sets))

    header = "Left out", "Proved, of 36 public", "Nodes", "s", "Proved, of 6 harder", "Nodes", "s"
    print_table(header, starmap(row, {"Nothing": {}, **WITHOUT}.items()))


if __name__ == "__main__":
    run(public, fresh, highs_share, techniques)
