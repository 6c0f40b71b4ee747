"""Seeded random programs, against enumeration, samples and SCIP."""

import itertools
import json
import math

import numpy as np
import pytest

from benchmarks.polynomial_programs import evaluate, generated, pyomo_model, scip_model
from fuzzyglobal.rlt.reader import read_model
from fuzzyglobal.rlt.relaxation import RltRelaxation
from fuzzyglobal.search.contract import Budget, Solution
from fuzzyglobal.search.verdict import Tolerance
from tests.rlt.models import assert_infeasible, assert_optimum, solve


def random_program(seed, integer_share, equalities=True):
    generator = np.random.default_rng(seed)
    size = int(generator.integers(2, 5))
    variables = []
    for _ in range(size):
        lower = int(generator.choice([-3, -1, 0, 0, 1]))
        upper = lower + int(generator.choice([1, 1, 3, 5]))
        variables.append({"lb": lower, "ub": upper, "integer": generator.random() < integer_share})

    def polynomial(top):
        terms = [[int(generator.choice([-2, 1, 3])), [[int(generator.integers(size)), 1]]]]
        for _ in range(generator.integers(2, 6)):
            picked = generator.integers(size, size=generator.integers(1, top + 1)).tolist()
            powers = [[j, picked.count(j)] for j in sorted(set(picked))]
            terms.append([int(generator.choice([-7, -4, -1, 2, 5, 9])), powers])
        return terms

    rows = []
    for _ in range(generator.integers(0, 4)):
        terms = polynomial(int(generator.integers(1, 4)))
        level = evaluate(terms, [int(generator.integers(v["lb"], v["ub"] + 1)) for v in variables])
        equality = equalities and generator.random() < 0.3
        side = level + (0 if equality else float(generator.choice([-2.5, 0.5, 3.5])))
        rows.append({"terms": terms, "lb": side, "ub": side if equality else None})
    sense = "min" if generator.random() < 0.7 else "max"
    return {"sense": sense, "variables": variables, "objective": polynomial(5), "constraints": rows}


def feasible_values(instance, points):
    """Return the objective at each column of points, or NaN where a row is broken."""
    values = evaluate(instance["objective"], points).astype(float)
    for row in instance["constraints"]:
        body = evaluate(row["terms"], points)
        values[(body < row["lb"]) | (body > (math.inf if row["ub"] is None else row["ub"]))] = (
            np.nan
        )
    return values


@pytest.mark.parametrize("products", ["j-sets", "full"])
def test_integer_programs_agree_with_enumeration(products):
    infeasible = 0
    for seed in range(80):
        instance = random_program(seed, integer_share=1)
        ranges = (range(v["lb"], v["ub"] + 1) for v in instance["variables"])
        values = feasible_values(instance, np.array(list(itertools.product(*ranges))).T)
        if np.isnan(values).all():
            infeasible += 1
            assert_infeasible(pyomo_model(instance))
        else:
            best = np.nanmin(values) if instance["sense"] == "min" else np.nanmax(values)
            assert_optimum(pyomo_model(instance), best, products=products)
    assert 5 <= infeasible <= 40


@pytest.mark.parametrize("integer_share", [0, 0.5])
def test_programs_agree_with_scip(integer_share):
    pytest.importorskip("pyscipopt")
    verdicts = []
    for seed in range(100, 150):
        instance = random_program(seed, integer_share)
        scip = scip_model(instance, gap=1e-6, time_limit=60)
        scip.optimize()
        verdicts.append(scip.getStatus())
        if verdicts[-1] == "infeasible":
            assert_infeasible(pyomo_model(instance))
        else:
            best = scip.getObjVal()
            assert_optimum(pyomo_model(instance), best, slack=2e-5 * (1 + abs(best)))
    assert "infeasible" in verdicts and "optimal" in verdicts


@pytest.mark.parametrize("seed", range(25))
def test_no_step_loses_a_point(seed):
    """Each feasible sample stays in an open node that bounds it, or is above what was dropped."""
    instance = {**random_program(seed, integer_share=0.3, equalities=False), "sense": "min"}
    generator, built = np.random.default_rng(seed), pyomo_model(instance)
    draws = (
        generator.integers(v["lb"], v["ub"] + 1, 4000)
        if v["integer"]
        else generator.uniform(v["lb"] - 0.2, v["ub"] + 0.2, 4000).clip(v["lb"], v["ub"])
        for v in instance["variables"]
    )
    points, reading = np.array(list(draws)), read_model(built)
    values = feasible_values(instance, points)
    points, values = points[:, np.isfinite(values)], values[np.isfinite(values)]
    points = points[[variable.index() for variable in reading.variables]]
    relaxation = RltRelaxation(reading.program, incumbents=lambda point, best: None)
    rival = Solution(float(np.median(values)), np.zeros(1)) if len(values) else None
    budget = Budget(rival, Tolerance(), nodes=1, seconds=1.0, seconds_left=math.inf)
    nodes, discarded = [relaxation.root()], math.inf
    for _ in range(30):
        if nodes:
            outcome = relaxation.work(nodes.pop(0), budget)
            nodes, discarded = [*nodes, *outcome.open], min(discarded, outcome.discarded)
        covered = values >= discarded
        for node in nodes:
            lower, upper = node.state[:, : len(points), None]
            covered |= ((lower <= points) & (points <= upper)).all(axis=0) & (values >= node.bound)
        assert covered.all()


@pytest.mark.parametrize("degree", [3, 5, 7])
def test_full_rlt_agrees_with_j_sets(degree):
    instance = generated(degree, size=3, density=0.2, equalities=1, seed=degree)
    optimum = solve(pyomo_model(instance), gap=1e-7).problem.upper_bound
    assert_optimum(pyomo_model(instance), optimum, slack=1e-5, products="full")


def test_the_public_programs(shared):
    for path in sorted((shared / "polynomial").glob("*.json")):
        instance = json.loads(path.read_text())
        optimum = instance["optimum"]
        assert_optimum(pyomo_model(instance), optimum, slack=1e-5 * abs(optimum) + 1e-6)
