"""Bound variables that have no bounds, where a row's highest powers outgrow its other terms."""

import math

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.polynomials import Monomial, Polynomial, collect, scaled
from fuzzyglobal.rlt.program import Program, Row

_LARGEST_LOGARITHM = 200.0


def leading_parts(program: Program, box: Floats) -> Program:
    """Return a relaxation of the program in which propagation meets no lower powers."""
    bodies = [scaled(row.body, -1.0) for row in program.rows]
    bodies += [row.body for row in program.rows if row.equality]
    rows = [Row(scaled(_underestimate(body, box), -1.0)) for body in bodies]
    return Program(program.variables, _underestimate(program.objective, box), rows, program.factors)


def _underestimate(body: Polynomial, box: Floats) -> Polynomial:
    """Pay for lower terms with half of the leading powers, and a constant."""
    powers = {m[0][0]: m[0][1] for m in sorted(body) if len(m) == 1}
    leaders = {
        j: (power, body[((j, power),)])
        for j, power in powers.items()
        if math.isinf(box[1, j] - box[0, j])
        and power > 1
        and body[((j, power),)] > 0
        and (power % 2 == 0 or box[0, j] >= 0)
    }
    if not leaders:
        return body
    terms: list[tuple[Monomial, float]] = [(((j, n),), -a / 2) for j, (n, a) in leaders.items()]
    spare = {j: (power, c / (2 * len(body))) for j, (power, c) in leaders.items()}
    for monomial, coefficient in body.items():
        price = _price(monomial, coefficient, spare, box)
        terms.append((monomial, coefficient) if price is None else ((), -price))
    return collect(terms)


def _price(
    monomial: Monomial, coefficient: float, spare: dict[int, tuple[int, float]], box: Floats
) -> float | None:
    """Return C with |term| <= C + Σ u, where u = a|x|^n is each variable's spare leading part.

    By the weighted AM-GM inequality, K Π u^θ <= Σ θu + K^(1 / (1 - Σθ)) if Σθ < 1.
    """
    logarithm, share = math.log(abs(coefficient)), 0.0
    for j, power in monomial:
        if j in spare:
            top, weight = spare[j]
            logarithm, share = logarithm - power / top * math.log(weight), share + power / top
        else:
            logarithm += power * math.log(max(np.abs(box[:, j]).max(), 1e-300))
    if not 0 < share < 1 - 1e-9 or logarithm > _LARGEST_LOGARITHM * (1 - share):
        return None
    return math.exp(logarithm / (1 - share))
