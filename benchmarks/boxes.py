"""The box method: what it proves and how fast, and its bounds beside SCIP's."""

import math
import resource

import numpy as np

import fuzzyglobal as fg
from benchmarks.harness import measured, noisy_sine, print_table, run, scip_baselines, timed
from fuzzyglobal.api.catalogue import models

HEADER = ("Problem", "Limit, s", "Status", "SSE", "Gap", "Boxes", "Seconds")
TWO_INPUTS = ("ethanol", "gas_furnace", "topo", "auto_mpg_2in")
ENGINES = ("bosch_engine1_bsfc", "bosch_engine1_nox", "bosch_engine2_bsfc", "bosch_engine2_nox")
SCIP_SECONDS = 15


def warm_up():
    X, y = np.random.default_rng(0).uniform(size=(40, 2)), noisy_sine(40)[1]
    fg.solve(fg.Design(sets=2, shape="gaussian"), *noisy_sine(20), node_limit=10)
    fg.solve(fg.Design(sets=3, monotone=-1), *noisy_sine(20), node_limit=10)
    fg.solve(fg.Design(sets=5), X, y, time_limit=4)


def solve(design, X, y, limit, **options):
    return timed(lambda: fg.solve(design, X, y, time_limit=limit, **options))


def report(problems):
    def row(name, design, X, y, limit):
        result, seconds = solve(design, X, y, limit)
        error = f"{result.objective * len(y):.8g}"
        return name, limit, result.status, error, result.gap, result.nodes, seconds

    warm_up()
    print_table(HEADER, (row(*problem) for problem in problems))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB\n")


def noisy(shape):
    if shape == "sine":
        return noisy_sine(100)
    generator = np.random.default_rng(1)
    x, noise = np.sort(generator.uniform(0, 1, 100)), generator.standard_normal(100)
    return x, np.tanh(6 * x - 3) + 0.1 * noise if shape == "tanh" else abs(2 * x - 1) + 0.05 * noise


def two_inputs():
    """Targets: 3x3 in 1 s, 3x4 in 10 s, 4x4 in 120 s."""
    report(
        (f"{name} {a}x{b}", fg.Design(sets=(a, b), min_spacing=0.1), *measured(name), limit)
        for a, b, limit in ((3, 3, 1), (3, 4, 10), (4, 4, 120))
        for name in TWO_INPUTS
    )


def engine_maps():
    """Targets: three inputs proved in 120 s. For four, the gap after 120 s."""
    maps = {name: measured(name) for name in ENGINES}
    cubes = [(f"{name}, 3 inputs", fg.Design(3), X[:, :3], y, 120) for name, (X, y) in maps.items()]
    report([*cubes, (f"{ENGINES[0]}, 4 inputs", fg.Design(3), *maps[ENGINES[0]], 120)])


def thesis():
    """Targets: exact fits in 10 s; the partition proved in 60 s; a gap under 0.25 in 120 s."""
    limits = {"sinusoid": 10, "sinusoid-121": 10, "sinc": 10}
    limits |= {"exponential-partition": 60, "exponential": 120}
    report((m.name, m.design, *m.data[:2], limits[m.name]) for m in models(*limits))


def one_input():
    """Targets: 2 Gaussians or bells in 1 s, 3 Gaussians or triangles in 60 s, monotone in 10 s."""
    designs = [
        ("2 Gaussians", fg.Design(2, shape="gaussian"), 1),
        ("2 bells", fg.Design(2, shape="bell"), 1),
        ("5 rising sets", fg.Design(5, monotone=1), 10),
        ("5 falling sets", fg.Design(5, monotone=-1), 10),
    ]
    harder = [
        (f"3 {shape} sets", fg.Design(3, shape=shape), 60) for shape in ("gaussian", "triangle")
    ]
    report(
        (f"{name}, {shape}", design, *noisy(shape), limit)
        for shape in ("sine", "tanh", "corner")
        for name, design, limit in designs + harder * (shape == "sine")
    )


def sizes():
    """Families beyond the targets, for the table of what can be proved."""
    sine, ethanol = noisy_sine(100), measured("ethanol")
    report(
        (name, design, *data, 10)
        for name, design, data in (
            ("4 sets, order 1", fg.Design(4, order=1), sine),
            ("2 Gaussians, order 1", fg.Design(2, shape="gaussian", order=1), sine),
            ("2 trapezoids", fg.Design(2, shape="trapezoid"), sine),
            ("4 Gaussians", fg.Design(4, shape="gaussian"), sine),
            ("ethanol 3x3, min", fg.Design(3, tnorm="min"), ethanol),
            ("ethanol 3x3, order 1", fg.Design(3, order=1), ethanol),
            ("ethanol 4x5", fg.Design((4, 5)), ethanol),
            ("ethanol 5x5", fg.Design(5), ethanol),
            ("ethanol 2x2 Gaussians", fg.Design(2, shape="gaussian"), ethanol),
        )
    )


def _contests(peer):
    """Yield each problem in the family that SCIP's formulation covers, and a call that runs it."""
    for rows, sets in ((50, 3), (50, 4), (100, 4)):
        x, y = noisy_sine(rows)
        design = fg.Design(sets, ends="free", consequent_bounds=None)
        yield f"{sets} sets, {rows} rows", design, x, y, peer.partition_1d, (x, y, sets)
    x, widths = np.linspace(-1, 1, 21), (0.2 / math.sqrt(2), math.sqrt(2))
    loose = {"min_spacing": 0, "min_overlap": 0, "consequent_bounds": (-3, 3)}
    design = fg.Design(2, "gaussian", center_bounds=(-1, 1), width_bounds=widths, **loose)
    yield "2 Gaussians, 21 rows", design, x, abs(x), peer.gaussians_1d, (x, abs(x), 2)
    calls = {"exponential-partition": peer.partition_2d, "exponential": peer.triangles_2d}
    for model in models(*calls):
        axis, (X, y, _) = np.linspace(-1, 1, 5), model.data
        arguments = (axis, axis, np.reshape(np.asarray(y), (5, 5)), (3, 3))
        yield model.name, model.design, X, y, calls[model.name], arguments


def scip():
    """Target: 100 times faster where both finish, and elsewhere a higher bound at equal time.

    SCIP is told our error, which tightens its big-M constants.
    """

    def row(name, design, X, y, call, arguments):
        ours, seconds = solve(design, X, y, SCIP_SECONDS, method="boxes")
        theirs = call(*arguments, SCIP_SECONDS, sse_cap=ours.objective * len(y))
        both = ours.status == theirs.status == "optimal"
        return (
            *(name, ours.objective * len(y), ours.lower_bound * len(y), seconds),
            *(theirs.lower_bound, theirs.seconds, theirs.seconds / seconds if both else "-"),
        )

    warm_up()
    header = ("Problem", "SSE", "Our bound", "seconds", "SCIP's bound", "seconds", "Times faster")
    print_table(header, (row(*contest) for contest in _contests(scip_baselines())))


if __name__ == "__main__":
    run(two_inputs, engine_maps, thesis, one_input, sizes, scip)
