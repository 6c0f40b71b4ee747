"""The thesis's route: Pyomo models of fuzzy systems, proved by RLT. About three minutes."""

import itertools
import tempfile
import time
from pathlib import Path

import fuzzyglobal as fg
from benchmarks.harness import Skipped, noisy_sine, print_table, run, scip_baselines
from fuzzyglobal.formulations.shapes import FORMULATIONS
from fuzzyglobal.formulations.size import model_size, thesis_size
from fuzzyglobal.formulations.writing import write_model
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.shapes import SHAPES
from tests.formulations.small import (
    dense_search,
    parabola,
    scip_reading,
    shifted_plane,
    two_free_parameters,
)

FIVE_SETS = fg.Design(5, ends="free")


def by_rlt(design, X, y, limit=60, **options):
    fg.solve(design, X, y, method="rlt", node_limit=2, **options)
    return fg.solve(design, X, y, method="rlt", time_limit=limit, **options)


def by_scip(design, X, y, limit, **options):
    """Return SCIP's verdict and seconds on our exported model, which holds the same start."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.nl")
        write_model(fg.to_pyomo(design, X, y, **options), path)
        start = time.perf_counter()
        scip = scip_reading(path, limit, gap=1e-4)
    proved = scip.getStatus() in ("optimal", "gaplimit")
    gap = 1 - scip.getDualbound() / scip.getPrimalbound()
    return "optimal" if proved else f"gap {gap:.2g}", time.perf_counter() - start


def thesis():
    """The thesis's own cases, with SCIP on the same formulation for at most 10 s."""
    switch = {"formulation": "switch", "error": "equation"}
    cases = [
        ("parabola, 21 points, 5 sets", FIVE_SETS, *parabola(21), {}, 60),
        ("11 points, 3 sets, switch", fg.Design(3, ends="free"), *parabola(11), switch, 60),
        ("7 points, 2 skewed, switch", fg.Design(2, "skewed"), *parabola(7), switch, 120),
        ("21 points, 5 sets, switch", FIVE_SETS, *parabola(21), switch, 60),
        ("noisy plane of 3.3", *shifted_plane(0.2), {}, 60),
    ]

    def row(name, design, X, y, options, limit):
        result = by_rlt(design, X, y, limit, **options)
        ours = result.status, len(y) * result.objective, result.gap, result.nodes, result.seconds
        return name, limit, *ours, *by_scip(design, X, y, 10, **options)

    header = "case", "limit, s", "status", "SSE", "gap", "nodes", "s", "SCIP", "SCIP, s"
    print_table(header, itertools.starmap(row, cases))


def expert_scip():
    """Broken lines, against the best SCIP formulation known, which is told the optimum's error."""
    try:
        peers = scip_baselines()
    except ImportError:
        raise Skipped("pyscipopt is not installed") from None

    def row(name, sets, x, y):
        design = fg.Design(sets, ends="free")
        by_rlt(design, x, y, 0.1)
        start = time.process_time()
        result = fg.solve(design, x, y, method="rlt", time_limit=30)
        seconds = time.process_time() - start
        peer = peers.partition_1d(x, y, sets, 30, sse_cap=len(y) * result.objective)
        ours = result.status, len(y) * result.objective, seconds
        return name, sets, *ours, peer.status, peer.seconds, peer.seconds / seconds

    cases = [("parabola, 21", 5, *parabola(21)), ("noisy sine, 30", 4, *noisy_sine(30))]
    header = "data", "sets", "status", "SSE", "CPU s", "SCIP", "SCIP, CPU s", "SCIP / ours"
    print_table(header, itertools.starmap(row, cases))


def families():
    """Each shape, t-norm, order and error on two inputs, against a dense search."""

    def row(shape, formulation):
        kinds = list(itertools.product(("product", "min"), (0, 1), ("output", "equation")))
        proved, slowest, farthest = 0, 0.0, 0.0
        for tnorm, order, error in kinds:
            design, X, y = two_free_parameters(shape, tnorm, order)
            result = by_rlt(design, X, y, error=error, formulation=formulation)
            best = dense_search(design, X, y, error)
            proved += result.status == "optimal" and 0 < result.lower_bound <= best
            slowest = max(slowest, result.seconds)
            farthest = max(farthest, abs(result.objective / best - 1))
        return shape, formulation, f"{proved} of {len(kinds)}", slowest, farthest

    header = "shape", "formulation", "proved", "slowest, s", "largest difference from the search"
    cases = itertools.product(SHAPES, ("compact", "switch"))
    print_table(header, itertools.starmap(row, cases))


def sizes():
    """The parabola with 21 points and 5 sets, from the thesis's literal models to ours."""
    rows = []
    for formulation in ("switch", "degrees"):
        size = thesis_size(Problem.of(FIVE_SETS, *parabola(21)), formulation)
        rows.append((f"thesis, {formulation}", size.variables, size.degree, size.full.rows, ""))
    for formulation in FORMULATIONS:
        size = model_size(fg.to_pyomo(FIVE_SETS, *parabola(21), formulation=formulation)).rlt
        rows.append((formulation, size.variables, size.degree, size.full.rows, size.reduced.rows))
    print_table(("model", "nonlinear variables", "degree", "full RLT rows", "J-set rows"), rows)


if __name__ == "__main__":
    run(sizes, thesis, expert_scip, families)
