"""Build the rule base that a file's outline describes, or refuse what it cannot be exactly."""

import math

import numpy as np

from fuzzyglobal.systems.formats import terms as geometry
from fuzzyglobal.systems.formats.outline import Declared, Outline, Rule
from fuzzyglobal.systems.formats.source import LineError
from fuzzyglobal.systems.formats.terms import FAR, SIZES, SMOOTH, Corners, Term
from fuzzyglobal.systems.rulebase import FuzzySet, RuleBase, Variable
from fuzzyglobal.systems.structure import ANY_SET

CORNER_PRECISION = 1e-10  # of a flank's width


def assemble(outline: Outline) -> RuleBase:
    _check_variables(outline)
    rules = _effective_rules(outline)
    orders = [_partition_order(declared) for declared in outline.inputs]
    symmetric = all(
        geometry.is_symmetric(geometry.term_corners(term))
        for declared, order in zip(outline.inputs, orders, strict=True)
        for term in declared.terms
        if order is None and term.kind == "triangle"
    )
    table = np.array([(*rule.sets, rule.consequent) for rule in rules])
    inputs = []
    for axis, (declared, order) in enumerate(zip(outline.inputs, orders, strict=True)):
        if order is None:
            sets = [_set(declared, term, symmetric) for term in declared.terms]
        else:
            sets = _partition(declared, order)
            table[:, axis] = np.append(np.argsort(order), ANY_SET)[table[:, axis]]
        inputs.append(_variable(declared)._replace(sets=tuple(sets)))
    consequents = _consequents(outline.output.terms, len(inputs))
    anchors = np.zeros((len(consequents), len(inputs)))
    output, tnorm = _variable(outline.output), outline.tnorm or "product"
    return RuleBase(tuple(inputs), output, table, np.array(consequents), anchors, tnorm)


def _variable(declared: Declared) -> Variable:
    return Variable(declared.original(declared.name), declared.span[0], declared.span[1])


def _check_variables(outline: Outline) -> None:
    if not outline.inputs:
        raise LineError(0, "the system has no inputs")
    for declared in (*outline.inputs, outline.output):
        if not (declared.span and declared.terms):
            raise LineError(declared.line, f"{declared.name!r} needs a range and at least one term")
    seen = set()
    for declared in outline.inputs:
        if (name := declared.original(declared.name)) in seen:
            raise LineError(declared.line, f"two inputs are named {name!r}")
        seen.add(name)
        for term in declared.terms:
            _check_term(term)


def _check_term(term: Term) -> None:
    size, numbers = SIZES[term.kind], term.numbers
    if len(numbers) != size or any(map(math.isnan, numbers)):
        fault = f"needs {size} numbers"
    elif term.kind in SMOOTH:
        usable = all(map(math.isfinite, numbers)) and min(abs(numbers[1]), *numbers[2:], 1) > 0
        fault = "" if usable else "needs finite numbers, with its width and any exponent above 0"
    elif term.kind == "ramp":
        fault = "" if numbers[0] != numbers[1] else "needs two different ends"
    else:
        fault = "" if sorted(numbers) == list(numbers) else "needs its corners in rising order"
    if fault:
        raise LineError(term.line, f"the {term.kind} {term.name!r} {fault}")


def _effective_rules(outline: Outline) -> list[Rule]:
    """Return the rules that count. A weight that all of them share cancels in the average."""
    rules = [rule for rule in outline.rules if rule.weight != 0]
    if not rules:
        raise LineError(0, "the system has no rules")
    for rule in rules:
        tested = sum(place != ANY_SET for place in rule.sets)
        if not tested:
            raise LineError(rule.line, "the rule tests no input")
        if rule.either and tested > 1:
            raise LineError(rule.line, "a rule joined by OR cannot be represented, only by AND")
        if outline.tnorm is None and tested > 1:
            raise LineError(rule.line, "the rule needs an AND method, and the file names none")
    weights = {rule.weight for rule in rules}
    if len(weights) > 1 or not 0 < min(weights) < math.inf:
        rule = next(rule for rule in rules if rule.weight != 1)
        raise LineError(
            rule.line,
            f"the rule weight {rule.weight:g} cannot be represented: all rules must weigh the same",
        )
    return rules


def _partition_order(declared: Declared) -> list[int] | None:
    if any(term.kind in SMOOTH for term in declared.terms):
        return None
    return geometry.partition_order(list(map(geometry.term_corners, declared.terms)), -FAR, FAR)


def _partition(declared: Declared, order: list[int]) -> list[FuzzySet]:
    terms = [declared.terms[place] for place in order]
    centers = geometry.partition_centers(list(map(geometry.term_corners, terms)), *declared.span)
    return [
        FuzzySet(declared.original(term.name), "partition", (center,))
        for term, center in zip(terms, centers, strict=True)
    ]


def _set(declared: Declared, term: Term, symmetric: bool) -> FuzzySet:
    name = declared.original(term.name)
    if term.kind in SMOOTH:
        center, width, *exponent = term.numbers
        return FuzzySet(name, term.kind, (center, abs(width), *exponent))
    corners = geometry.term_corners(term)
    if _too_wide(corners):
        raise LineError(
            term.line,
            f"the {term.kind} {term.name!r} stays at 1 without end, or nearly so, which can be "
            f"represented only where the sets of {declared.name!r} are triangles that sum to one",
        )
    shape = "trapezoid" if term.kind == "trapezoid" else "triangle" if symmetric else "skewed"
    return geometry.from_corners(name, shape, corners)


def _too_wide(corners: Corners) -> bool:
    """Whether stating the set by its center and plateau would blur its nearer flank."""
    rise, first, last, fall = corners
    if rise <= -FAR or fall >= FAR:
        return True
    edge, flank = (first, first - rise) if abs(first) < abs(last) else (last, fall - last)
    return flank > 0 and math.ulp(last - first) > max(CORNER_PRECISION * flank, 4 * math.ulp(edge))


def _consequents(terms: list[Term], inputs: int) -> list[list[float]]:
    """Return each consequent's constant, followed by slopes if any consequent has them."""
    width = 1 + inputs * any(term.kind == "linear" for term in terms)
    rows = []
    for term in terms:
        size = 1 + inputs if term.kind == "linear" else 1
        if len(term.numbers) != size or not all(map(math.isfinite, term.numbers)):
            raise LineError(
                term.line, f"the {term.kind} consequent {term.name!r} needs {size} finite number(s)"
            )
        rows.append([term.numbers[-1], *term.numbers[:-1]] + [0.0] * (width - size))
    return rows
