"""Prove the best blend of a pooling problem, on which a local solver can stop short.

Crudes A and B share one tank, so its sulphur content is a variable that multiplies the flows out
of it. Crude C goes straight to the products. The data are Haverly's.
"""

import pyomo.environ as pyo

import fuzzyglobal.pyomo

PRICE, DEMAND, SULPHUR_LIMIT = {"X": 9, "Y": 15}, {"X": 100, "Y": 200}, {"X": 2.5, "Y": 1.5}

model = pyo.ConcreteModel()
model.products = pyo.Set(initialize=list(PRICE))
model.a = pyo.Var(domain=pyo.NonNegativeReals)
model.b = pyo.Var(domain=pyo.NonNegativeReals)
model.c = pyo.Var(model.products, domain=pyo.NonNegativeReals)
model.pooled = pyo.Var(model.products, domain=pyo.NonNegativeReals)  # the demand bounds it
model.sulphur = pyo.Var(bounds=(1, 3))

outflow = sum(model.pooled.values())
model.volume = pyo.Constraint(expr=model.a + model.b == outflow)
model.mixing = pyo.Constraint(expr=3 * model.a + model.b == model.sulphur * outflow)
model.limits = pyo.ConstraintList()
revenue = 0
for product in model.products:
    pooled, direct = model.pooled[product], model.c[product]
    sold = pooled + direct
    model.limits.add(sold <= DEMAND[product])
    model.limits.add(model.sulphur * pooled + 2 * direct <= SULPHUR_LIMIT[product] * sold)
    revenue += PRICE[product] * sold
cost = 6 * model.a + 16 * model.b + 10 * sum(model.c.values())
model.profit = pyo.Objective(expr=revenue - cost, sense=pyo.maximize)

print(fuzzyglobal.pyomo.size_report(model))
results = pyo.SolverFactory("fuzzyglobal").solve(model, tee=True, options={"gap": 1e-6})
pyo.assert_optimal_termination(results)
print(f"The profit is {model.profit():.2f}, and none can exceed {results.problem.upper_bound:.2f}.")
print(f"The tank holds {model.sulphur.value:.2f}% sulphur.")
