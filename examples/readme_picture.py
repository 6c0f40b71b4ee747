"""Draw the README's picture, fit.png: a proven optimal fit, and the sets that make it."""

import numpy as np
import pandas as pd

import fuzzyglobal as fg
from fuzzyglobal.report.figures import save_figure
from fuzzyglobal.report.plots import arrange, system_panels

generator = np.random.default_rng(3)
speed = pd.Series(generator.uniform(0, 100, 150), name="speed")
resonance = 4 / (1 + ((speed - 42) / 7) ** 2)
vibration = (1 + speed / 60 + resonance + generator.normal(0, 0.13, 150)).rename("vibration")

result = fg.solve(fg.Design(sets=6), speed, vibration)
fit, _, sets = system_panels(result.system, speed, vibration)
title = f"{result.status.capitalize()}: error {result.objective:.5f}, lower bound "
save_figure(arrange([fit, sets], f"{title}{result.lower_bound:.5f}"), "fit.png")
print(result)
