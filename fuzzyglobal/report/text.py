"""A result in words."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from fuzzyglobal.problem.design import Design
from fuzzyglobal.problem.fields import holds_lists
from fuzzyglobal.problem.resolve import bounds_per_set
from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.search.verdict import Status, StoppedBy
from fuzzyglobal.systems.rulebase import Variable
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.words import in_words, number
from fuzzyglobal.tables.columns import default_names

MOST_LISTED = 8

_STOPS = {
    StoppedBy.TIME: "the time limit was reached",
    StoppedBy.NODES: "the node limit was reached",
    StoppedBy.INTERRUPT: "the search was interrupted",
    StoppedBy.EXHAUSTED: "the method cannot raise the bound further",
}


def result_in_words(result: ResultFields) -> str:
    lines = [verdict(result), ""]
    lines += [f"  {label:<21}{value}" for label, value in figures(result)]
    lines += ["", "Family", *(f"  {line}" for line in family(result))]
    if result.system is not None:
        lines += ["", in_words(result.system)]
    if found := remarks(result):
        lines += ["", *found]
    return "\n".join(lines)


def verdict(result: ResultFields) -> str:
    if result.status == Status.OPTIMAL:
        return "Status: optimal. No system of this family beats the lower bound."
    if result.status == Status.INFEASIBLE:
        return "Status: infeasible. No system of this family meets its constraints on these data."
    known = "The gap is still open" if result.system else "No system was found"
    return f"Status: {result.status}. {known}: {_STOPS[result.stopped_by]}."


def figures(result: ResultFields) -> Iterator[tuple[str, str]]:
    """The numbers of a result, each with its label."""
    equation = result.error == "equation"
    if result.given_error is not None:
        excess = result.given_error / result.objective - 1 if result.objective else math.inf
        above = f"  ({excess:.2%} above the best found)" if excess < 1e4 else ""
        yield "Given system's error", f"{result.given_error:.7g}{above}"
    if result.system is not None:
        total = f"sum of squares {result.objective * result.rows:.7g} on {result.rows:,} rows"
        label = "Equation error" if equation else "Mean squared error"
        yield label, f"{result.objective:.7g}  ({total})"
        if equation:
            yield "Output error", f"{result.output_error:.7g}"
    if result.status != Status.INFEASIBLE:
        of_what = "  (on the equation error, not the output error)" if equation else ""
        yield "Lower bound", f"{result.lower_bound:.7g}{of_what}"
    if result.system is not None:
        yield "Gap", f"{100 * result.gap:.3g}%"
    nodes = f"{result.nodes:,} node{'s' * (result.nodes != 1)}"
    yield "Search", f"{result.method}, {nodes}, {result.seconds:.3g} s"


def family(result: ResultFields) -> list[str]:
    """State every resolved bound, since a proof holds for its family alone."""
    design, system = result.design, result.system
    unnamed = [Variable(name, 0.0, 0.0) for name in (*default_names(len(design.sets)), "y")]
    *inputs, output = (*system.inputs, system.output) if system else unnamed
    rules = f"{len(design.rules)} given rules" if design.rules else "complete rules"
    traits = [f"{' x '.join(map(str, design.sets))} {design.shape} sets", rules]
    traits += [f"{design.ends} ends"] if design.shape == "partition" else []
    traits += [f"{design.tnorm} t-norm"] if len(inputs) > 1 else []
    lines = [", ".join([*traits, "linear consequents" if design.order else "constant consequents"])]
    for axis, variable in enumerate(inputs):
        lines.append(f"{variable.name}: {'; '.join(_input_limits(design, axis, variable))}")
    bounds = design.consequent_bounds
    pairs = bounds if holds_lists(bounds) else [bounds]
    slopes = "; each slope times the even spacing within that length" * bool(
        design.order and bounds
    )
    lines.append(f"{output.name}: consequents {_ranges(pairs, output)}{slopes}")
    if design.shape != "partition" and design.ordered:
        lines.append(f"neighbouring sets cross at {design.min_overlap:g} or above")
    if design.shape != "partition" or design.rules:
        applies = SHAPES[design.shape].finite_support or result.error == "equation"
        lines += [f"each row's strengths sum to at least {design.min_firing:g}"] * applies
    return lines


def _input_limits(design: Design, axis: int, variable: Variable) -> Iterator[str]:
    yield f"centers {_ranges(design.center_bounds[axis], variable)}"
    for parameter in SHAPES[design.shape].parameters:
        yield f"{parameter.name} {_ranges(bounds_per_set(design, parameter.field, axis), variable)}"
    if not design.ordered:
        yield "in any order"
    elif least := design.min_spacing[axis]:
        yield f"spacing at least {least:.4g} of the range"
    if design.max_spacing and design.max_spacing[axis] is not None:
        yield f"spacing at most {design.max_spacing[axis]:.4g} of the range"
    if design.monotone and design.monotone[axis]:
        yield "output rising" if design.monotone[axis] > 0 else "output falling"


def _ranges(pairs: Sequence[tuple[float | None, float | None] | None], variable: Variable) -> str:
    """List ranges in order, and a run of equal ones once."""
    texts = []
    for pair in pairs:
        low, high = pair or (None, None)
        ends = (
            number(-math.inf if low is None else low, variable),
            number(math.inf if high is None else high, variable),
        )
        held = low is not None and low == high
        texts.append(f"at {ends[0]}" if held else f"in [{ends[0]}, {ends[1]}]")
    runs = [(text, len(list(run))) for text, run in groupby(texts)]
    if len(runs) == 1:
        return texts[0].replace("in [-inf, inf]", "unbounded")
    return ", ".join(text if count == 1 else f"{count} {text}" for text, count in runs)


def remarks(result: ResultFields) -> list[str]:
    """What a reader should know before trusting the system."""
    found = []
    if result.touched:
        found.append(f"The system touches {_some(result.touched)}. A wider family may fit better.")
    if result.sparse_rules:
        numbers = [str(rule + 1) for rule in result.sparse_rules]
        found.append(f"Rules that rest on less than one row's worth of data: {', '.join(numbers)}.")
    return found


def _some(names: Sequence[str]) -> str:
    more = len(names) - MOST_LISTED
    return "; ".join(names[:MOST_LISTED]) + (
        f"; and {more} more in result.touched" if more > 0 else ""
    )
