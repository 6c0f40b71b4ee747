"""Model a generated engine map of four inputs with a local model network and with LOLIMOT."""

import numpy as np
import pandas as pd

import fuzzyglobal as fg
from fuzzyglobal.report.network_plots import plot_network


def measure(rows, generator):
    """Speed is set to a few levels, as on a test bench."""
    X = pd.DataFrame(
        {
            "speed": generator.choice([1000, 1500, 2000, 3000, 4000, 5000], rows),
            "load": generator.uniform(10, 100, rows),
            "timing": generator.uniform(-20, 20, rows),
            "mixture": generator.uniform(0.9, 1.1, rows),
        }
    )
    island = np.exp(-(((X.speed - 2500) / 1500) ** 2) - ((X.load - 70) / 35) ** 2)
    mistimed = (X.timing - (X.speed - 3000) / 200) ** 2 / 40
    consumption = 260 - 45 * island + 900 / X.load + mistimed - 80 * (X.mixture - 1)
    return X, (consumption + generator.normal(0, 2, rows)).rename("consumption")


generator = np.random.default_rng(0)
(X, y), (X_new, y_new) = measure(600, generator), measure(2000, generator)
network = fg.LocalModelNetwork().fit(X, y)
for each in (network, fg.Lolimot().fit(X, y)):
    low, high = each.predict_interval(X_new, confidence=0.95)
    print(
        f"{type(each).__name__}: {each.n_models_} models, R² {each.score(X_new, y_new):.4f} on "
        f"new rows, {y_new.between(low, high).mean():.1%} of them within the 95% interval"
    )
print(network.summary())
network.save("network.json")
plot_network(network.network_, X, y).savefig("network.png")
