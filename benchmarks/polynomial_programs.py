"""Polynomial programs in the JSON layout of ../shared/polynomial, for Pyomo and for SCIP.

A polynomial is ``[[coefficient, [[variable, power], ...]], ...]`` and a missing bound is None.
"""

import math
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pyomo.environ as pyo


def evaluate(polynomial, x):
    return sum(c * math.prod(x[i] ** power for i, power in factors) for c, factors in polynomial)


def pyomo_model(instance):
    model = pyo.ConcreteModel()
    variables = instance["variables"]
    model.x = pyo.Var(
        range(len(variables)),
        bounds=lambda _, i: (variables[i]["lb"], variables[i]["ub"]),
        domain=lambda _, i: pyo.Integers if variables[i]["integer"] else pyo.Reals,
    )
    sense = pyo.minimize if instance["sense"] == "min" else pyo.maximize
    model.objective = pyo.Objective(expr=evaluate(instance["objective"], model.x), sense=sense)
    model.rows = pyo.ConstraintList()
    for row in instance["constraints"]:
        model.rows.add((row["lb"], evaluate(row["terms"], model.x), row["ub"]))
    return model


def scip_model(instance, gap, time_limit):
    """Return the program in SCIP, with its default settings but for the limits."""
    import pyscipopt

    model = pyscipopt.Model()
    model.hideOutput()
    x = [
        model.addVar(lb=v["lb"], ub=v["ub"], vtype="I" if v["integer"] else "C")
        for v in instance["variables"]
    ]
    for row in instance["constraints"]:
        body = evaluate(row["terms"], x)
        model.addCons(pyscipopt.ExprCons(body, lhs=row["lb"], rhs=row["ub"]))
    objective = evaluate(instance["objective"], x)
    minimise = instance["sense"] == "min"
    if objective.degree() > 1:  # SCIP takes only a linear objective
        level = model.addVar(lb=None)
        model.addCons(objective <= level if minimise else objective >= level)
        objective = level
    model.setObjective(objective, "minimize" if minimise else "maximize")
    model.setParams({"limits/gap": gap, "limits/absgap": 1e-9, "limits/time": time_limit})
    return model


def generated(degree, size, density, equalities, seed):
    """Return a feasible program in the manner of Dalkiran and Sherali's test set.

    ``density`` is the share of the monomials of each degree that occur.
    """
    generator = np.random.default_rng(seed)
    lower, upper = generator.uniform(0, 1, size).round(2), generator.uniform(2, 3, size).round(2)
    inside = generator.uniform(lower, upper)
    linear = [[[i, 1]] for i in range(size)]
    nonlinear = []
    for order in range(2, degree + 1):
        every = list(combinations_with_replacement(range(size), order))
        chosen = generator.choice(len(every), math.ceil(density * len(every)), replace=False)
        nonlinear += [sorted(Counter(every[k]).items()) for k in chosen]

    def polynomial(monomials):
        signs = generator.choice([-1, 1], len(monomials), p=[0.25, 0.75])
        sizes = generator.uniform(0.1, 10, len(monomials)).round(2)
        return [[float(c), m] for c, m in zip(signs * sizes, monomials, strict=True)]

    rows = []
    for k in range(equalities + 6):
        top = 1 if k < equalities else generator.integers(2, degree + 1)
        kept = [m for m in nonlinear if sum(p for _, p in m) <= top and generator.random() < 0.5]
        terms = polynomial(linear + kept)
        level = float(evaluate(terms, inside))
        low, high = (level, level) if k < equalities else (level - 0.05 * abs(level), None)
        rows.append({"terms": terms, "lb": low, "ub": high})
    return {
        "name": f"degree {degree}, {size} variables, density {density}, seed {seed}",
        "sense": "min",
        "variables": [
            {"lb": float(low), "ub": float(high), "integer": False}
            for low, high in zip(lower, upper, strict=True)
        ],
        "objective": polynomial(linear + nonlinear),
        "constraints": rows,
    }


def box_quadratic(size, seed):
    """Return an indefinite quadratic on the unit box, with 60% of the products."""
    generator = np.random.default_rng(seed)
    pairs = combinations_with_replacement(range(size), 2)
    monomials = [sorted(Counter(pair).items()) for pair in pairs if generator.random() < 0.6]
    monomials += [[[i, 1]] for i in range(size)]
    return _on_a_box([[generator.uniform(-50, 50), m] for m in monomials], size, 0, 1)


def styblinski_tang(size):
    """Return a sum of quartics with two wells each."""
    terms = [[c, [[i, power]]] for i in range(size) for c, power in ((0.5, 4), (-8, 2), (2.5, 1))]
    return _on_a_box(terms, size, -5, 5)


def _on_a_box(objective, size, lower, upper):
    variables = [{"lb": lower, "ub": upper, "integer": False}] * size
    return {"sense": "min", "variables": variables, "objective": objective, "constraints": []}
