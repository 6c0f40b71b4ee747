"""Thesis 5.4: pattern-by-pattern training against BOS, LMQ and LMRQ, from random starts.

Usage: python examples/thesis_5_4.py [runs]      The thesis makes 500 runs.
"""

import sys

import numpy as np

import fuzzyglobal as fg
from fuzzyglobal.api.catalogue import models

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 4


def scattered(generator, sets):
    """Sorted centers anywhere, and consequents in [0, 1]."""
    return [*np.sort(generator.uniform(-1, 1, sets)), *generator.random(sets)]


def perturbed(generator, sets):
    """Even triangles and level consequents, perturbed as in (5.29)."""
    even = np.column_stack([np.linspace(-1, 1, sets), np.full(sets, 4 / (sets - 1))])
    triangles = even + generator.uniform(-0.4, 0.4, (2, sets, 2))
    return [*triangles.ravel(), *generator.uniform(0.3, 0.7, sets**2)]


# The problem, its starts, epochs, consequent_scale, the step of PBP, the greatest steps of LMQ and
# LMRQ, which error of a run counts, and the error below which the thesis counts a run.
EXPERIMENTS = [
    ("parabola", scattered, 200, 1, 0.1, 6, 6, "final", 5e-4),
    ("sinusoid", perturbed, 400, 10, 0.01, 4, 6, "least", 5e-6),
    ("exponential", perturbed, 400, 10, 0.01, 2, 2, "final", 1e-4),
]

for name, draw, epochs, scale, step, lmq_step, lmrq_step, which, goal in EXPERIMENTS:
    (model,) = models(name)
    design, (X, y, _) = model.design, model.data
    best, generator = fg.train(design, X, y), np.random.default_rng(0)
    starts = [
        best.system.with_parameters(draw(generator, best.system.sets[0])) for _ in range(RUNS)
    ]
    common = {"epochs": epochs, "consequent_scale": scale, "units": "data"}
    trainers = {
        "pbp": {"step": step},
        "bos": {},
        "lmq": {"min_step": 0.1, "max_step": lmq_step},
        "lmrq": {"min_step": 0.1, "max_step": lmrq_step},
    }
    print(
        f"{name}: the {which} SSE/2N of {RUNS} runs; the multistart finds {best.objective / 2:.3g}"
    )
    print(f"{'best':>15}{'median':>10}{f'below {goal:g}':>14}{'mean of PBP / this':>20}")
    errors = {}
    for trainer, own in trainers.items():
        histories = [
            fg.train(design, X, y, trainer, start=start, seed=seed, **common, **own).history
            for seed, start in enumerate(starts)
        ]
        found = np.array([each[-1] if which == "final" else min(each) for each in histories]) / 2
        errors[trainer] = found
        print(
            f"{trainer:5}{found.min():10.2g}{np.median(found):10.2g}{np.sum(found < goal):14}"
            f"{np.mean(errors['pbp'] / found):20.3g}"
        )
    print()
