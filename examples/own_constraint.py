"""Add constraints of your own to a training problem: a forced point and a cap on the slope.

A sensor's calibration curve must read exactly 0 at 0.5 V, and may rise by at most 30 kPa a volt.
"""

import numpy as np
import pyomo.environ as pyo

import fuzzyglobal as fg
import fuzzyglobal.pyomo

volts = np.linspace(0.5, 4.5, 9)
pressure = np.array([3.0, 9.5, 14.0, 21.5, 30.0, 46.0, 64.5, 80.0, 98.5])
design = fg.Design(sets=3)

model = fg.to_pyomo(design, volts, pressure)
model.reads_zero = pyo.Constraint(expr=model.output_at(0.5) == 0)


@model.Constraint(range(2))
def slope_cap(model, k):
    rise = model.consequent[k + 1] - model.consequent[k]
    return rise <= 30 * (model.center[0, k + 1] - model.center[0, k])


pyo.assert_optimal_termination(pyo.SolverFactory("fuzzyglobal").solve(model))

print(fg.from_pyomo(model))
print(f"Least mean squared error with the constraints: {pyo.value(model.mean_squared_error):.4f}")
print(f"Without them: {fg.solve(design, volts, pressure).objective:.4f}")
