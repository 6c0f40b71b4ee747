"""How good is my heuristic? A (1+1) evolution strategy, measured against the proven optimum."""

from types import SimpleNamespace

import numpy as np

import fuzzyglobal as fg

STEPS = 400


def evolution(design, X, y, start, seed):
    """Mutate all parameters at once, keep a child that is better, and adapt the step."""
    generator, sets = np.random.default_rng(seed), design.sets[0]
    low, high = np.transpose([*design.center_bounds[0], *[design.consequent_bounds] * sets])

    def error(system):
        return np.mean((system.predict(X) - y) ** 2)

    best, history, step = start, [error(start)], 0.05
    for _ in range(STEPS):
        vector = generator.normal(best.parameters, step * (high - low))
        vector[:sets].sort()  # the centers come first, and must stay in order
        child = start.with_parameters(vector.clip(low, high))
        better = error(child) < history[-1]
        best, step = (child, step * 1.3) if better else (best, step * 0.95)
        history.append(error(best) if better else history[-1])
    return SimpleNamespace(system=best, history=history)


generator = np.random.default_rng(0)
x = np.sort(generator.uniform(0, 1, 50))
y = np.sin(2 * np.pi * x) + 0.1 * generator.standard_normal(50)

comparison = fg.compare(fg.Design(sets=6), x, y, runs=10, trainers=[evolution, "pbp", "lmq", "lm"])
print(comparison)
comparison.save("comparison.csv")
comparison.plot("comparison.png")
