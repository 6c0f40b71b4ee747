"""Small random problems of every family, and boxes in them."""

import numpy as np

from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem

SHARED_CONSEQUENTS = [(i, j, i + j) for i in range(3) for j in range(3)]
INCOMPLETE = [(0, 0, 0), (1, 1, 1), (0, 1, 2), (1, 0, 1), (2, 1, 0)]

FAMILIES = {
    "line": (Design(4), "output"),
    "line-free-monotone": (Design(4, ends="free", monotone=1), "output"),
    "line-unbounded": (Design(4, consequent_bounds=None), "output"),
    "line-spaced": (Design(4, min_spacing=0.2, max_spacing=0.4), "output"),
    "table": (Design((3, 4)), "output"),
    "table-free": (Design((3, 2), ends="free", min_spacing=0, consequent_bounds=None), "output"),
    "table-monotone": (Design((3, 3), monotone=(1, -1)), "output"),
    "table-tight": (Design((3, 3), consequent_bounds=(-0.3, 0.5)), "output"),
    "table-half-bounded": (Design((3, 3), consequent_bounds=(0, None)), "output"),
    "table-shared": (Design((3, 3), rules=SHARED_CONSEQUENTS), "output"),
    "table-incomplete": (Design((3, 2), rules=INCOMPLETE), "output"),
    "table-min": (Design((3, 3), tnorm="min"), "output"),
    "table-min-equation": (Design((3, 2), tnorm="min"), "equation"),
    "table-linear": (Design((3, 2), order=1), "output"),
    "cube": (Design((3, 3, 3)), "output"),
    "one-set": (Design((1, 3)), "output"),
    "line-linear": (Design(4, order=1), "output"),
    "held": (Design(3, consequent_bounds=[(0, 0), (-1, 2), (0.5, 0.5)]), "output"),
    "unordered": (Design(2, shape="gaussian", ordered=False, center_bounds=(0, 1)), "output"),
    "narrow": (Design(3, shape="gaussian", width_bounds=(0.004, 0.1), min_overlap=0), "output"),
    "cusp": (Design(2, shape="bell", exponent=0.4), "output"),
    "soft-bell": (Design(2, shape="bell", exponent=(((1, 0.8),))), "output"),
    "steep-bell": (Design(2, shape="bell", exponent=5), "output"),
    "firing": (Design(3, shape="triangle", min_overlap=0, min_firing=0.6), "output"),
}
for shape in ("triangle", "skewed", "trapezoid", "gaussian", "bell"):
    FAMILIES |= {
        shape: (Design(3, shape=shape), "output"),
        f"{shape}-linear": (Design(2, shape=shape, order=1, consequent_bounds=None), "output"),
        f"{shape}-equation": (Design(2, shape=shape), "equation"),
        f"{shape}-product": (Design((3, 2), shape=shape, rules=INCOMPLETE), "output"),
        f"{shape}-min": (Design((2, 2), shape=shape, tnorm="min"), "output"),
    }


def random_problem(name, generator, rows=None):
    """Draw weighted rows of a wavy target. Now and then they lie on a coarse grid, and repeat."""
    design, error = FAMILIES[name]
    inputs = len(design.sets) if isinstance(design.sets, tuple) else 1
    rows = rows or generator.choice([12, 40, 300])
    X = generator.uniform(size=(rows, inputs))
    X[0], X[1] = 0, 1
    if generator.random() < 0.3:
        X = np.round(X * 8) / 8
    y = np.sin(X @ generator.uniform(-6, 6, inputs) + generator.uniform(0, 6))
    y += generator.choice([0.003, 0.05, 0.3]) * generator.standard_normal(rows)
    return Problem.of(design, X, y, generator.uniform(0.2, 1, rows), error)


def box_about(problem, point, generator):
    """Draw a box of any size that holds ``point``, often on its sides, and a guess in it."""
    sets, spans = problem.structure.antecedents, np.minimum(problem.upper - problem.lower, 10)
    scales = np.full(len(point), 10 ** generator.uniform(-3, 0))
    scales[sets:] = generator.choice([np.inf, 0.1, scales[0]])
    sides = generator.uniform(-0.3, 1, (2, len(point))).clip(0)
    sides[:, sets:] += 1e-3
    reach = sides * scales * np.maximum(spans, 1e-9)
    low = np.maximum(point - reach[0], problem.lower)
    high = np.minimum(point + reach[1], problem.upper)
    guess = point + generator.choice([0, 0.01, 0.3]) * generator.standard_normal(len(point))
    return Batch.unpack(np.concatenate([[0.0], low, high, guess.clip(low, high)])[None])
