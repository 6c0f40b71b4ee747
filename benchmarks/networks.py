"""Local model networks against LOLIMOT and a perceptron: accuracy, size, coverage and speed."""

import tracemalloc
import warnings
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fuzzyglobal as fg
from benchmarks.harness import measured, print_table, run, timed

SETS = (
    *("bosch_engine1_bsfc", "bosch_engine1_nox", "bosch_engine2_bsfc", "bosch_engine2_nox"),
    *("airfoil", "concrete"),
)
FRESH_SHUFFLES = (201, 202)  # the defaults were chosen on the shuffles 0, 1, 2, 101 and 102
NETWORKS = {
    "default": fg.LocalModelNetwork(),
    "paper": fg.LocalModelNetwork(algorithm="paper"),
    "LOLIMOT": fg.Lolimot(),
}
MAPS = {  # inputs, noise, function
    "sine": (1, 0.1, lambda x: np.sin(2 * np.pi * x[0])),
    "bump on a slope": (2, 0.05, lambda x: np.exp(-8 * (x[0] ** 2 + x[1] ** 2)) + x[0]),
    "smooth": (4, 0.1, lambda x: np.sin(2 * x[0]) + x[1] * x[2] + np.exp(x[3]) / 2),
    "rough": (4, 0.01, lambda x: np.sin(3 * x[0]) * np.cos(3 * x[1]) + np.tanh(4 * x[2] * x[3])),
}


class Score(NamedTuple):
    r2: float
    size: float
    seconds: float
    coverage: float


def generated(name, rows, seed=0):
    inputs, noise, function = MAPS[name]
    generator = np.random.default_rng(seed)
    X = generator.uniform(-1, 1, (rows, inputs))
    return X, function(X.T) + noise * generator.standard_normal(rows)


def covered(network, X, y):
    low, high = network.predict_interval(X)
    return (low <= y) & (y <= high)


def perceptron(weights, inputs):
    """One hidden layer with about this many weights. Its penalty was the best of 0.01 to 1."""
    hidden = max(round((weights - 1) / (inputs + 2)), 1)
    options = {
        "activation": "tanh",
        "solver": "lbfgs",
        "alpha": 0.1,
        "max_iter": 1000,
        "random_state": 0,
    }
    model = make_pipeline(StandardScaler(), MLPRegressor(hidden_layer_sizes=[hidden], **options))
    return TransformedTargetRegressor(model, transformer=StandardScaler()), hidden


def score_fold(X, y, train, test):
    scores, fitted = {}, {name: clone(network) for name, network in NETWORKS.items()}
    for name, network in fitted.items():
        _, seconds = timed(lambda network=network: network.fit(X[train], y[train]))
        coverage = covered(network, X[test], y[test]).mean()
        scores[name] = Score(network.score(X[test], y[test]), network.n_models_, seconds, coverage)
    model, hidden = perceptron(fitted["default"].n_parameters_, X.shape[1])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, seconds = timed(lambda: model.fit(X[train], y[train]))
    return scores | {"MLP": Score(model.score(X[test], y[test]), hidden, seconds, np.nan)}


def cross_validate(name, shuffles):
    X, y = measured(name)
    splits = (KFold(5, shuffle=True, random_state=seed).split(X) for seed in shuffles)
    folds = [score_fold(X, y, train, test) for split in splits for train, test in split]
    return {key: Score(*np.mean([fold[key] for fold in folds], axis=0)) for key in folds[0]}


def verdict(ours, theirs):
    if ours.size > theirs.size / 2:
        return "too many models"
    shortfall = theirs.r2 - ours.r2
    return "matched" if shortfall <= 0 else "within 0.01" if shortfall <= 0.01 else "missed"


def accuracy():
    """Target: LOLIMOT's R² with half its models on four sets, and within 0.01 on all six."""
    results = {name: cross_validate(name, FRESH_SHUFFLES) for name in SETS}
    print("Held-out R² (local models, or hidden units)\n")
    print_table(
        ["data", *NETWORKS, "MLP", "default against LOLIMOT"],
        (
            [
                name,
                *(f"{each.r2:.4f} ({each.size:.1f})" for each in scores.values()),
                verdict(scores["default"], scores["LOLIMOT"]),
            ]
            for name, scores in results.items()
        ),
    )
    print("Seconds for one fit\n")
    times = ([name, *(f"{s.seconds:.2f}" for s in row.values())] for name, row in results.items())
    print_table(["data", *NETWORKS, "MLP"], times)
    print("Held-out rows within the 95 per cent interval\n")
    shares = ([n, *(f"{row[k].coverage:.1%}" for k in NETWORKS)] for n, row in results.items())
    print_table(["data", *NETWORKS], shares)


def coverage():
    """Target: 92 to 98 per cent of new points, also where no model has a validity above 0.7."""

    def cell(name, network):
        inside, overlapping = [], []
        for seed in range(3):
            network.fit(*generated(name, 800, seed))
            X, y = generated(name, 5000, 100 + seed)
            inside.append(covered(network, X, y))
            overlapping.append(network.validity(X).max(axis=1) < 0.7)
        inside, overlapping = np.concatenate(inside), np.concatenate(overlapping)
        there = f"{inside[overlapping].mean():.1%}" if overlapping.any() else "none"
        return f"{inside.mean():.1%} ({there})"

    print("All new points (those where models overlap)\n")
    rows = ([name, *(cell(name, network) for network in NETWORKS.values())] for name in MAPS)
    print_table(["map", *NETWORKS], rows)


def scaling():
    """Targets: 800 rows of 4 inputs in 2 s; ten times the rows in 15 times the time and memory."""

    def cost(network, X, y):
        _, seconds = timed(lambda: network.fit(X, y), repeats=3 if len(y) < 5000 else 1)
        tracemalloc.start()
        network.fit(X, y)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return seconds, peak / 1e6

    def rows():
        for name in ("smooth", "rough"):
            for label, network in NETWORKS.items():
                before = None
                for count in (800, 8000, 80000):
                    now = cost(network, *generated(name, count))
                    ratios = [f"{ratio:.1f}" for ratio in np.divide(now, before or now)]
                    yield [name, label, count, network.n_models_, *now, *ratios]
                    before = now

    header = ["map", "network", "rows", "models", "seconds", "MB", "time ratio", "memory ratio"]
    print_table(header, rows())


if __name__ == "__main__":
    run(accuracy, coverage, scaling)
