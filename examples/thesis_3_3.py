"""Thesis 3.3: pattern-by-pattern training of a plane diverges when the rows lie on kinks.

Usage: python examples/thesis_3_3.py [runs]
"""

import sys

import numpy as np

import fuzzyglobal as fg
from fuzzyglobal.api.catalogue import models
from fuzzyglobal.systems.derivatives import jacobian

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 50
ITERATIONS, STEP = 200, 0.1

(plane,) = models("plane")
X, y, _ = plane.data
trained = fg.train(plane.design, X, y, "lm")
structure = trained.system.structure


def parameters_at(shifts):
    return [*np.add.outer(shifts, [-1, 0, 1]).ravel(), -2, -1, 0, 1, 2]


def error_at(shifts):
    outputs = trained.system.with_parameters(parameters_at(shifts)).predict(X)
    return np.mean((outputs - np.ravel(y)) ** 2) / 2


def first_and_last_error(detuning, as_in_thesis, seed):
    """Train the two shifts on rows that have one input at its shift, plus the detuning.

    Return the SSE/2N on the grid at the start and at the end.
    """
    generator = np.random.default_rng(seed)
    shifts = generator.uniform(-1, 1, 2)
    first = error_at(shifts)
    for _ in range(ITERATIONS):
        x, axis = generator.uniform(-1, 1, 2), generator.integers(2)
        x[axis] = shifts[axis] + detuning
        (output,), slopes = jacobian(structure, parameters_at(shifts), [x])
        by_shift = slopes[0, :6].reshape(2, 3).sum(axis=1)
        if as_in_thesis and not detuning:
            # (3.19) gives the middle set the slope 1 and the others 0. The derivative of the
            # output then comes out as the output itself, where both sides have -1.
            by_shift[axis] = output
        shifts -= STEP * (output - x.sum()) * by_shift
    return first, error_at(shifts)


print(f"The optimum has both shifts at 0; 'lm' ends at an error of {trained.objective:.1g}.\n")
print(f"{f'{RUNS} runs':42}{'median SSE/2N':>15}{'end above their start':>23}")
for label, detuning, as_in_thesis in [
    ("on the kinks, the thesis's derivatives", 0.0, True),
    ("on the kinks, one-sided derivatives", 0.0, False),
    ("detuned by 0.00001", 1e-5, True),
    ("detuned by 0.1", 0.1, True),
]:
    runs = [first_and_last_error(detuning, as_in_thesis, seed) for seed in range(RUNS)]
    first, last = np.transpose(runs)
    print(f"{label:42}{np.median(last):15.2g}{np.mean(last > first):23.0%}")
