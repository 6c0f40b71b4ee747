"""Rewrite a program into an equal one that relaxes better. Variables keep their places."""

import math
from collections.abc import Callable

import numpy as np

from fuzzyglobal.rlt.polynomials import (
    Monomial,
    Polynomial,
    collect,
    degree,
    divisor_count,
    scaled,
    times,
)
from fuzzyglobal.rlt.program import Program

LARGEST_J_SET = 128  # a monomial with more divisors than this is split
HIGHEST_POWER = 10  # above this the binomial coefficients of the rows outgrow the LP's precision
_LARGEST_FORM = 500  # variables in a quadratic form that is tested for convexity
_FLAT = 1e-14  # an eigenvalue this small beside the largest is rounding error


def simplified(program: Program) -> Program:
    """Substitute the variables whose bounds meet, and use x² = x for binaries."""
    held = {i: v.lower for i, v in enumerate(program.variables) if v.lower == v.upper}
    binaries = {i for i, variable in enumerate(program.variables) if variable.binary}
    if not held and not binaries:
        return program.copy()

    def rewrite(monomial: Monomial, coefficient: float) -> tuple[Monomial, float]:
        kept = tuple((v, 1 if v in binaries else p) for v, p in monomial if v not in held)
        if len(kept) == 0 and len(monomial) == 1 and monomial[0][1] == 1:
            return monomial, coefficient  # as a term it keeps its share of the row's tolerance
        return kept, coefficient * math.prod(held[v] ** p for v, p in monomial if v in held)

    return _rewritten(program.copy(), rewrite)


def with_short_monomials(program: Program) -> Program:
    """Replace parts of long monomials by new variables, so that no J-set is large."""
    program = program.copy()
    parts: dict[Monomial, Monomial] = {}

    def named(part: Monomial) -> Monomial:
        if degree(part) > 1 and part not in parts:
            index = program.define(program.describe(part), {shortened(part): 1.0})
            parts[part] = ((index, 1),)
        return parts.get(part, part)

    def shortened(monomial: Monomial) -> Monomial:
        if not _is_long(monomial):
            return monomial
        if len(monomial) > 1:
            middle = len(monomial) // 2
            return times(named(monomial[:middle]), named(monomial[middle:]))
        ((variable, power),) = monomial
        root = named(((variable, power // 2),))
        return times(times(root, root), ((variable, 1),) * (power % 2))

    if not any(map(_is_long, program.products())):
        return program
    return _rewritten(program, lambda monomial, coefficient: (shortened(monomial), coefficient))


def _is_long(monomial: Monomial) -> bool:
    return divisor_count(monomial) > LARGEST_J_SET or any(p > HIGHEST_POWER for _, p in monomial)


def _rewritten(
    program: Program, rewrite: Callable[[Monomial, float], tuple[Monomial, float]]
) -> Program:
    for place, row in enumerate(program.rows[:]):
        program.rows[place] = row._replace(body=collect(rewrite(*t) for t in row.body.items()))
    program.objective = collect(rewrite(*term) for term in program.objective.items())
    return program


def with_convex_squares(program: Program) -> Program:
    """Write each convex quadratic as a sum of squares of new variables.

    Tangents then bound it without branching, and propagation can bound its variables.
    """
    program = program.copy()
    for place, row in enumerate(program.rows[:]):
        if row.defines >= 0:
            continue
        body = scaled(_as_squares(program, scaled(row.body, -1.0), row.equality), -1.0)
        if row.equality:
            body = _as_squares(program, body, only_unbounded=True)
        program.rows[place] = row._replace(body=body)
    program.objective = _as_squares(program, program.objective, only_unbounded=False)
    return program


def _as_squares(program: Program, body: Polynomial, only_unbounded: bool) -> Polynomial:
    if any(degree(monomial) > 2 for monomial in body):
        return body
    terms = dict(body)
    for block in _blocks(body):
        members = [program.variables[variable] for variable in block]
        unbounded = any(math.isinf(member.upper - member.lower) for member in members)
        if 1 < len(block) <= _LARGEST_FORM and (unbounded or not only_unbounded):
            _replace_block(program, terms, block, complete=unbounded)
    return terms


def _blocks(body: Polynomial) -> list[list[int]]:
    """Group the variables of a quadratic that its products connect."""
    groups: dict[int, list[int]] = {}
    for monomial in body:
        if degree(monomial) == 2:
            ends = (groups.setdefault(v, [v]) for v in (monomial[0][0], monomial[-1][0]))
            small, large = sorted(ends, key=len)
            if small is not large:
                large += small
                groups.update(dict.fromkeys(small, large))
    return [sorted(group) for variable, group in groups.items() if variable == group[0]]


def _replace_block(program: Program, terms: Polynomial, block: list[int], complete: bool) -> None:
    """Replace x'Qx by Σ λ(v'x)² if Q is convex. ``complete`` takes the linear terms in too."""
    if any(terms.get(((variable, 2),), 0.0) <= 0 for variable in block):
        return
    units = [((variable, 1),) for variable in block]
    form = np.array([[terms.get(times(a, b), 0.0) for b in units] for a in units])
    form = (form + np.diag(np.diag(form))) / 2
    scales = np.sqrt(np.diag(form))  # makes the test independent of the variables' units
    values, vectors = np.linalg.eigh(form / np.outer(scales, scales))
    if values[0] < -_FLAT * values[-1]:
        return
    kept = values > _FLAT * values[-1]
    values, vectors, shifts = values[kept], vectors[:, kept], np.zeros(kept.sum())
    linear = np.array([terms.get(unit, 0.0) for unit in units]) / scales
    along = vectors.T @ linear
    if complete and np.abs(linear - vectors @ along).max() <= _FLAT * np.abs(linear).max():
        shifts = along / (2 * values)
        terms[()] = terms.get((), 0.0) - float(values @ shifts**2)
        for unit in units:
            terms.pop(unit, None)
    for monomial in (times(a, b) for a in units for b in units):
        terms.pop(monomial, None)
    name = "a combination of " + ", ".join(program.variables[v].name for v in block[:5])
    for weight, vector, shift in zip(values.tolist(), vectors.T, shifts.tolist(), strict=True):
        combination = collect([*zip(units, (vector * scales).tolist(), strict=True), ((), shift)])
        terms[((program.define(name, combination), 2),)] = weight
