"""No system in a box is below the box's bound, and contraction keeps each good system."""

import os
import zlib

import numpy as np
import pytest

from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.boxes.bounder import Bounder
from fuzzyglobal.boxes.general.bound import bound_boxes
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.local.starts import draw_start
from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.systems.inference import evaluate
from tests.boxes.families import FAMILIES, box_about, random_problem

PROBLEMS = int(os.environ.get("FUZZYGLOBAL_BOX_PROBLEMS", 3))


def good_systems(problem, generator):
    """Yield local optima, and random sets with their best consequents: where bounds are tight."""
    refiner = Refiner(problem)
    for place in range(4):
        start = draw_start(problem, generator)
        if start is not None:
            found = refiner.fit_consequents(start) if place % 2 else refiner(start)
            if found is not None:
                yield found


@pytest.mark.parametrize("name", FAMILIES)
def test_a_box_keeps_its_systems(name):
    generator, tight = np.random.default_rng(zlib.crc32(name.encode())), 0
    for _ in range(PROBLEMS):
        problem = random_problem(name, generator)
        bounder, model = Bounder(problem), Model.of(problem)
        room = Room.of(model)
        for error, point in good_systems(problem, generator):
            for turn in range(24):
                batch = box_about(problem, point, generator)
                cutoff = error * generator.choice([1 + 1e-6, 1.01, 2, np.inf]) + 1e-13
                for _ in range(2):
                    if turn % 2:
                        bounder(batch, cutoff)
                    else:
                        bound_boxes(model, room, batch, np.arange(1), cutoff)
                    assert batch.bounds[0] <= error * (1 + 1e-7) + 1e-14
                    assert (batch.low[0] - 1e-8 <= point).all()
                    assert (point <= batch.high[0] + 1e-8).all()
                tight += batch.bounds[0] > 0.9 * error
    assert tight, "a bound that is never near the error would pass the rest of this test"


@pytest.mark.parametrize("name", FAMILIES)
def test_shares_stay_in_their_enclosures(name):
    generator = np.random.default_rng(zlib.crc32(name.encode()))
    problem = random_problem(name, generator, rows=40)
    model, rows = Model.of(problem), len(problem.y)
    room, checked = Room.of(model), 0
    for _ in range(10 * PROBLEMS):
        box = box_about(problem, draw_start(problem, generator), generator)
        low, high = box.low[0, model.free], box.high[0, model.free]
        bound_boxes(model, room, Batch.unpack(box.pack()), np.arange(1), np.inf)
        for v in generator.uniform(-2, 2, (10, len(low))).clip(-1, 1):
            point = box.guess[0].copy()
            point[model.free] = (0.5 * (low + high) + 0.5 * v * (high - low)).clip(low, high)
            on_sets = problem.constraints.matrix[:, : model.antecedents].any(axis=1)
            if (problem.slacks(point)[on_sets] < 0).any() or problem.objective(point) == np.inf:
                continue
            _, totals, shares = evaluate(problem.structure, point, problem.X, shares=True)
            found = shares.T * totals if problem.equation else shares.T
            forms = room.strengths
            planes = forms.level + np.einsum("kjr,j->kr", forms.slopes, v)
            assert (np.abs(found - planes[:, :rows]) <= forms.error[:, :rows] + 1e-10).all()
            checked += 1
    assert checked


@pytest.mark.parametrize("bounds", ["auto", None])
def test_a_box_keeps_knots_that_close_in_on_a_line_of_rows(bounds):
    generator, tight = np.random.default_rng(5), 0
    X = np.array(list(np.ndindex(7, 5))) / (6, 4)
    design = Design((4, 3), ends="free", min_spacing=0, consequent_bounds=bounds)
    for _ in range(20 * PROBLEMS):
        problem = Problem.of(design, X, np.sin(X @ (5, 3)) + generator.normal(0, 0.3, len(X)))
        first, ratio, scale = (
            generator.integers(3),
            generator.random(),
            10 ** generator.uniform(-6, -1),
        )
        x, point = (2 * first + 1) / 6, np.append([0.05, 0.4, 0.6, 0.95, 0, 0.4, 1], np.zeros(12))
        point[first : first + 2] = x - ratio * scale, x + (1 - ratio) * scale
        error, point = Refiner(problem).fit_consequents(point)
        point = np.append(point, np.full(7, ratio))
        low, high = np.append(problem.lower, np.zeros(7)), np.append(problem.upper, np.ones(7))
        for column, reach in [*((knot, scale) for knot in range(7)), (19 + first, 0.1)]:
            below, above = point[column] + reach * generator.uniform(0, 0.5, 2) * (-1, 1)
            low[column], high[column] = max(below, 0), min(above, 1)
        high[first], low[first + 1] = x, generator.choice([x, np.nextafter(x, 1)])
        batch = Batch.unpack(np.concatenate([[0], low, high, point])[None])
        Bounder(problem)(batch, 1.001 * error)
        assert batch.bounds[0] <= error * (1 + 1e-7)
        known = [*range(19), 19 + first]
        assert (batch.low[0] - 1e-8 <= point)[known].all()
        assert (point <= batch.high[0] + 1e-8)[known].all()
        tight += batch.bounds[0] > 0.9 * error
    assert tight > 10 * PROBLEMS
