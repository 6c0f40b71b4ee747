"""A baseline for a paper: the least error that any system of each size can reach.

A published figure below the bound is a mistake, and one above it shows what is left to gain.
"""

import numpy as np

import fuzzyglobal as fg

generator = np.random.default_rng(0)
x = np.sort(generator.uniform(0, 1, 200))
y = np.sin(2 * np.pi * x) + 0.1 * generator.standard_normal(200)

print("| Sets | Status | Optimal error | Lower bound | One local search |")
print("|---|---|---|---|---|")
for sets in range(3, 9):
    design = fg.Design(sets, ends="free")
    result = fg.solve(design, x, y)
    local = fg.train(design, x, y, trainer="lm")
    errors = (result.objective, result.lower_bound, local.objective)
    print(f"| {sets} | {result.status} |", " | ".join(f"{error:.6f}" for error in errors), "|")

# The file holds the family with every bound, and a hash of the data, for readers to check.
result.save("baseline.json")
result.report("baseline.html", x, y)
saved = fg.load_result("baseline.json")
again = fg.solve(saved.design, x, y)
same = again.data_hash == saved.data_hash and np.isclose(again.objective, saved.objective)
print(f"\nWrote baseline.json and baseline.html. The file reproduces the result: {same}.")
