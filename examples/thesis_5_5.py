"""Thesis 5.5: second-order directions with the LMQ step, from evenly spread sets.

Usage: python examples/thesis_5_5.py [runs]

The thesis shows one run of each. Runs differ in the first buffer and the order of the patterns.
"""

import sys

import numpy as np

import fuzzyglobal as fg
from fuzzyglobal.api.catalogue import models

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 1
MAX_STEPS = {"sinusoid-121": 4, "exponential-121": 2, "sinc": 2}

for name, max_step in MAX_STEPS.items():
    (model,) = models(name)
    design, (X, y, _) = model.design, model.data
    best = fg.train(design, X, y, starts=300 if RUNS > 1 else 30)
    sets = best.system.sets[0]
    triangles = np.column_stack([np.linspace(-1, 1, sets), np.full(sets, 4 / (sets - 1))]).ravel()
    start = best.system.with_parameters([*triangles, *triangles, *[0.5] * sets**2])
    fitted = {"min_step": 0.5, "max_step": max_step}
    scaled = fitted | {"consequent_scale": 10}
    trainers = {
        "pbp": {"step": 0.01, "consequent_scale": 10},
        "lmq": scaled,
        "lmq-fr": scaled,
        "lmq-ads": scaled,
        "lmq-bfgs": fitted,
        "lmq-msd": fitted,
        "lmq-msd2": scaled,
    }
    print(f"{name}: the least SSE/2N in 400 epochs; the multistart finds {best.objective / 2:.3g}")
    print(f"{'best':>19}{'median':>10}")
    for trainer, own in trainers.items():
        errors = [
            fg.train(design, X, y, trainer, start=start, seed=seed, units="data", **own).objective
            / 2
            for seed in range(RUNS)
        ]
        print(f"{trainer:9}{min(errors):10.2g}{np.median(errors):10.2g}")
    print()
