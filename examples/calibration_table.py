"""A calibration table from measured data: a cell nucleus's area from its perimeter.

The data are the Wisconsin breast cancer measurements of Wolberg, Street and Mangasarian, which
come with scikit-learn.
"""

import numpy as np
from sklearn.datasets import load_breast_cancer

import fuzzyglobal as fg

measured = load_breast_cancer(as_frame=True).frame
perimeter, area = measured["mean perimeter"], measured["mean area"]

# How many breakpoints do the data support?
sweep = fg.sweep(fg.Design(sets=6), perimeter, area)
print(sweep)

sweep.system.save("calibration.csv")
sweep.plot(perimeter, area, "calibration.png")

# A controller needs only linear interpolation to use the table.
(breakpoints,), values = sweep.system.lookup_table()
error = np.mean((np.interp(perimeter, breakpoints, values) - area) ** 2)
print(f"\nWrote calibration.csv and calibration.png. The table's RMS error is {error**0.5:.1f}.")
