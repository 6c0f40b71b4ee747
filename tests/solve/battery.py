"""Random small problems over every field of a design, and one check for every method's bound."""

from dataclasses import replace

import numpy as np

import fuzzyglobal as fg
from fuzzyglobal.boxes.relaxation import BoxRelaxation
from fuzzyglobal.formulations.relaxation import rlt_relaxation
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.search.options import SearchOptions
from fuzzyglobal.search.tree import search
from tests.systems.by_hand import SHAPES, outputs_and_totals

RELAXATIONS = {
    "boxes": lambda problem, incumbent: BoxRelaxation(problem),
    "compact": lambda problem, incumbent: rlt_relaxation(problem, "compact", incumbent),
    "switch": lambda problem, incumbent: rlt_relaxation(problem, "switch", incumbent),
    "degrees": lambda problem, incumbent: rlt_relaxation(problem, "degrees", incumbent),
}


def draw_design(generator):
    def pick(*choices):
        return choices[generator.integers(len(choices))]

    shape = pick("partition", "partition", *SHAPES)
    sets = pick((3,), (4,), (3, 2), (3, 3)) if shape == "partition" else pick((2,), (3,), (2, 2))
    design = fg.Design(
        sets,
        shape=shape,
        ends=pick("fixed", "free"),
        order=pick(0, 0, 1),
        tnorm=pick("product", "min"),
        consequent_bounds=pick("auto", "auto", None, (-0.5, 0.8)),
        min_spacing=pick(None, 0, 0.2),
        max_spacing=pick(None, None, 1.0 if sets[-1] == 2 else 0.6),
        min_overlap=pick(0.1, 0, 0.4),
        min_firing=pick(1e-3, 0.2),
    )
    cells = list(np.ndindex(*sets))
    if shape == "partition" and generator.random() < 0.3:
        return replace(design, order=0, tnorm="product", monotone=pick(1, -1))
    shared = [(*cell, sum(cell) % 2) for cell in cells]
    incomplete = [(*cell, place) for place, cell in enumerate(cells[:1] + cells[2:])]
    return replace(design, rules=pick(None, None, shared, incomplete if len(cells) > 2 else None))


def draw_problem(seed):
    generator = np.random.default_rng(seed)
    design = draw_design(generator)
    inputs = len(design.sets)
    X = generator.uniform(-1, 2, (generator.integers(8, 13) * inputs, inputs))
    layout = generator.integers(3)
    if layout == 1:
        X = np.round(X * 2) / 2
    elif layout == 2 and inputs == 2:
        X = np.array(list(np.ndindex(5, 4)), dtype=float)
    y = np.sin(X @ generator.uniform(-3, 3, inputs)) + 0.3 * generator.normal(size=len(X))
    weights = generator.uniform(0.2, 3, len(X)) if generator.random() < 0.3 else None
    return Problem.of(design, X, y, weights, "equation" if generator.random() < 0.3 else "output")


def best_known(problem):
    """Return a good member, its error confirmed by code that the package does not share."""
    best, data = Multistart(problem, 99).run(starts=40), problem.data
    system = best and problem.system(best.point)
    if best and all(np.diff(centers).min(initial=1) > 1e-9 for centers in system.centers):
        outputs, totals = outputs_and_totals(system, data.X)
        error = data.weights @ ((outputs - data.y) * (totals if problem.equation else 1)) ** 2
        assert np.isclose(error, best.objective * problem.scaling.error_unit, 1e-5, 1e-12)
    return best


class Blind:
    """Hides the systems that a relaxation finds, so that none can cap a bound that is too high."""

    def __init__(self, relaxation):
        self.root, self._work = relaxation.root, relaxation.work

    def work(self, node, budget):
        return self._work(node, budget)._replace(solutions=())


def uncapped_bound(problem, method, best, **limits):
    """Search with an incumbent a little worse than ``best``, which must then never be cut off."""
    worse = Solution(best.objective * 1.02 + 1e-6, best.point)
    relaxation = Blind(RELAXATIONS[method](problem, worse))
    return search(relaxation, SearchOptions(**limits), worse).lower_bound
