"""Thesis 3.2: pattern-by-pattern training of a parabola, and its slow-down at kinks.

Usage: python examples/thesis_3_2.py [runs]
"""

import sys

import numpy as np

import fuzzyglobal as fg
from fuzzyglobal.api.catalogue import models
from fuzzyglobal.systems.derivatives import jacobian

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 2
EPOCHS, SETS = 300, 5

(parabola,) = models("parabola")
X, y, _ = parabola.data
template = parabola.best.system
even = template.with_parameters([*np.linspace(-1, 1, SETS), *[0.5] * SETS])
settings = {"epochs": EPOCHS, "step": 0.1, "consequent_scale": 1, "units": "data"}
final = fg.train(parabola.design, X, y, "pbp", start=even, **settings).history[-1]
print(f"From even centers: SSE/N {final:.3g}, SSE/2N {final / 2:.3g}. The thesis prints 4e-4.")
print(f"The proven optimum: SSE/N {parabola.best.objective:.3g}.\n")


def miss_and_slopes(parameters, x):
    outputs, slopes = jacobian(template.structure, parameters, [[x]])
    return outputs[0] - x**2, slopes[0]


def train_near_kinks(detuning, as_in_thesis, seed):
    """Train on 11 fixed rows and a row at each center, plus the detuning.

    Return the final SSE/2N on the 21 rows, and the share of the steps at centers that led uphill.
    """
    generator, uphill = np.random.default_rng(seed), 0
    parameters = np.concatenate([np.sort(generator.uniform(-1, 1, SETS)), generator.random(SETS)])
    centers, consequents = parameters[:SETS], parameters[SETS:]
    for _ in range(EPOCHS):
        for row in generator.permutation(SETS + 11):
            x = centers[row] + detuning if row < SETS else (row - SETS) / 5 - 1
            miss, slopes = miss_and_slopes(parameters, x)
            if as_in_thesis and row < SETS - 1 and centers[row] == x < centers[row + 1]:
                # (3.12) takes this set's slope from the right and its neighbours' as 0, which
                # together are the derivative of neither side.
                slopes[row] = consequents[row] / (centers[row + 1] - x)
            if row < SETS:
                uphill += abs(miss_and_slopes(parameters - 1e-8 * miss * slopes, x)[0]) > abs(miss)
            parameters -= 0.01 * miss * slopes
            centers[:] = np.sort(centers).clip(-1, 1)
    error = np.mean((template.with_parameters(parameters).predict(X) - np.ravel(y)) ** 2) / 2
    return error, uphill / (SETS * EPOCHS)


print(f"{f'Medians of {RUNS} runs':42}{'SSE/2N':>9}{'worst':>9}{'uphill':>8}   thesis")
for label, detuning, as_in_thesis, printed in [
    ("on the kinks, the thesis's derivatives", 0.0, True, "0.01, 9.4% uphill"),
    ("on the kinks, one-sided derivatives", 0.0, False, ""),
    ("detuned by 0.01", 0.01, True, "0.009"),
    ("detuned by 0.1", 0.1, True, "0.0014"),
]:
    runs = [train_near_kinks(detuning, as_in_thesis, seed) for seed in range(RUNS)]
    error, uphill = np.median(runs, axis=0)
    print(f"{label:42}{error:9.2g}{max(runs)[0]:9.2g}{uphill:8.1%}   {printed}")
