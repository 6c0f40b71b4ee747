"""Audit a system in MATLAB's format: how far is it from the best of its structure?"""

from pathlib import Path

import numpy as np

import fuzzyglobal as fg

system = fg.load(Path(__file__).with_name("fan.fis"))

# Generated rows stand in for the duty cycles that a test bench would measure.
temperature = np.linspace(20, 80, 121)
noise = np.random.default_rng(0).normal(0, 1.5, len(temperature))
duty = 15 + 85 / (1 + np.exp((52 - temperature) / 4)) + noise

result = fg.audit(system, temperature, duty)
print(result)

result.system.save("fan_optimal.fis")
print(f"\nfan_optimal.fis has {result.objective / result.given_error:.0%} of fan.fis's error.")
