"""How good a system `solve` has after 5 s, beside SciPy's multistart and differential evolution.

SciPy searches the sets alone. It gets our compiled error with the best consequents, its exact
gradient and the family's constraints, and each of its results is repaired into the family.
"""

import math
import time
from functools import partial

import numpy as np
from scipy.optimize import LinearConstraint, differential_evolution, minimize

import fuzzyglobal as fg
from benchmarks.harness import measured, noisy_sine, print_table, run, timed
from fuzzyglobal.api.catalogue import models
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.problem.problem import Problem

SECONDS, SCIPY_STARTS, EVOLUTION_EVALUATIONS = 5, 200, 10_000
EXACT = 1e-14  # of the variance
SILENT = 1e3  # the error that SciPy sees where a row fires no rule
HEADER = (
    *("Problem", "SSE after 5 s", "200 SLSQP starts", "seconds", "Evolution", "seconds"),
    *("Multistart matches both after, s", "No worse"),
)


class Baseline:
    def __init__(self, problem):
        self.refiner = Refiner(problem)
        self.landscape, self.starts = self.refiner.landscape, self.refiner.starts
        self.columns = self.landscape.sets.columns
        self.bounds = list(
            zip(problem.lower[self.columns], problem.upper[self.columns], strict=True)
        )
        matrix, floors, _ = problem.constraints
        own, held = matrix[:, self.columns], self.point(0.0)
        used = own.any(axis=1)
        self.rows = (
            [LinearConstraint(own[used], (floors - matrix @ held)[used])] if used.any() else []
        )

    def point(self, sets):
        point = self.starts.even.copy()
        point[self.columns] = sets
        return point

    def error(self, sets):
        near = self.landscape.project(self.starts.in_order(self.point(sets)))
        return SILENT if near is None else min(self.landscape.fit_consequents(near)[0], SILENT)

    def error_and_gradient(self, sets):
        fitted = self.landscape.fit_consequents(self.point(sets)).point
        error, half_gradient = self.landscape.slope(fitted, self.landscape.sets)
        return min(error, SILENT), 2 * half_gradient

    def score(self, sets):
        found = self.refiner.fit_consequents(self.starts.in_order(self.point(sets)))
        return math.inf if found is None else found.objective

    def multistart(self):
        generator, options = np.random.default_rng(0), {"ftol": 1e-10}
        search = partial(
            minimize, self.error_and_gradient, jac=True, method="SLSQP", options=options
        )
        firsts = (self.starts.repair(self.starts.scattered(generator)) for _ in range(SCIPY_STARTS))
        ends = (search(x[self.columns], bounds=self.bounds, constraints=self.rows) for x in firsts)
        return min(self.score(end.x) for end in ends)

    def evolution(self):
        generations = EVOLUTION_EVALUATIONS // (15 * len(self.bounds))
        end = differential_evolution(self.error, self.bounds, maxiter=generations, tol=1e-6, seed=0)
        return self.score(end.x)


def seconds_to_reach(problem, goal, limit):
    search, started = Multistart(problem), time.perf_counter()
    while (seconds := time.perf_counter() - started) < limit:
        if search.best is not None and search.best.objective <= goal:
            return seconds
        search.run(starts=1)
    return math.inf


def warm_up():
    fg.solve(fg.Design(sets=2, shape="gaussian"), *noisy_sine(20), node_limit=10)
    fg.solve(fg.Design(sets=3, monotone=-1), *noisy_sine(20), node_limit=10)


def contest(name, design, X, y):
    problem = Problem.of(design, X, y)
    baseline, to_sse = Baseline(problem), problem.scaling.error_unit * len(y)
    by_starts, starts_seconds = timed(baseline.multistart)
    by_evolution, evolution_seconds = timed(baseline.evolution)
    goal = min(by_starts, by_evolution) * (1 + 1e-6) + EXACT
    ours = fg.solve(design, X, y, time_limit=SECONDS).objective * len(y)
    return (
        *(name, f"{ours:.8g}", f"{by_starts * to_sse:.8g}", starts_seconds),
        *(f"{by_evolution * to_sse:.8g}", evolution_seconds),
        *(seconds_to_reach(problem, goal, SECONDS), "yes" if ours <= goal * to_sse else "NO"),
    )


def compare_on(problems):
    warm_up()
    print_table(HEADER, (contest(*problem) for problem in problems))


def two_inputs():
    compare_on(
        (f"{name} {sets[0]}x{sets[1]}", fg.Design(sets=sets, min_spacing=0.1), *measured(name))
        for name in ("ethanol", "gas_furnace", "topo", "auto_mpg_2in")
        for sets in ((3, 3), (3, 4), (4, 4), (5, 5))
    )


def engine_maps():
    X, y = measured("bosch_engine1_bsfc")
    compare_on((f"engine 1, {n} inputs", fg.Design(sets=3), X[:, :n], y) for n in (3, 4))


def thesis():
    names = ("sinusoid", "sinusoid-121", "sinc", "exponential-partition", "exponential")
    compare_on((model.name, model.design, *model.data[:2]) for model in models(*names))


def one_input():
    x, y = noisy_sine(100)
    shapes = [(2, "gaussian"), (2, "bell"), (3, "gaussian"), (3, "triangle")]
    problems = [(f"{k} {shape} sets", fg.Design(sets=k, shape=shape), x, y) for k, shape in shapes]
    compare_on([*problems, ("5 monotone sets", fg.Design(sets=5, monotone=-1), x, y)])


def exact_fits():
    """The multistart alone, from ten seeds. The target is 10 s."""
    warm_up()
    rows = []
    for model in models("sinusoid", "sinusoid-121", "sinc"):
        seconds = []
        for seed in range(10):
            search = Multistart(Problem.of(model.design, *model.data), seed)
            best, taken = timed(partial(search.run, seconds=10))
            seconds.append(taken if best.objective <= EXACT else math.inf)
        rows.append((model.name, float(np.median(seconds)), max(seconds)))
    print_table(("Problem", "Median seconds to an exact fit", "Worst"), rows)


if __name__ == "__main__":
    run(exact_fits, thesis, one_input, two_inputs, engine_maps)
