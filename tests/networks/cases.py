"""Generated data, and the three ways to build a network."""

import numpy as np
import pytest

import fuzzyglobal as fg

KINDS = {
    "refined": fg.LocalModelNetwork,
    "paper": lambda **options: fg.LocalModelNetwork(algorithm="paper", **options),
    "lolimot": fg.Lolimot,
}
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def surface(X):
    return np.sin(2 * X[:, 0]) + X[:, 0] * X[:, 1] + X[:, 1] / 2


def measure(X, noise=0.05, seed=0):
    return surface(X) + noise * np.random.default_rng(seed + 1000).standard_normal(len(X))


def generated(rows=300, noise=0.05, seed=0, inputs=2):
    X = np.random.default_rng(seed).uniform(-1, 1, (rows, inputs))
    return X, measure(X, noise, seed)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))
