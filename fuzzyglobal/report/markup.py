"""Results as pieces of HTML, for a notebook or a page. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape

from fuzzyglobal.problem.result import ResultFields
from fuzzyglobal.problem.sweep import SweepFields
from fuzzyglobal.report import text
from fuzzyglobal.report.sweep_text import HEADER, recommendation, sweep_rows
from fuzzyglobal.systems.rulebase import RuleBase
from fuzzyglobal.systems.words import rules_in_words, sets_in_words

MOST_UNFOLDED = 25


def for_notebook(*pieces: str) -> str:
    """The classes keep a notebook from typesetting what stands between dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


def summary(result: ResultFields) -> str:
    """The verdict, the figures, and what to know before trusting them."""
    cell = 'style="text-align:left"'
    rows = "".join(
        f"<tr><th {cell}>{escape(label)}</th><td {cell}>{escape(value)}</td></tr>"
        for label, value in text.figures(result)
    )
    remarks = "".join(_tag("p", remark) for remark in text.remarks(result))
    return f"<p>{_tag('strong', text.verdict(result))}</p><table>{rows}</table>{remarks}"


def details(result: ResultFields) -> str:
    """The family that the bound holds for, and the system."""
    system = "" if result.system is None else rules(result.system)
    return _section("Family", "ul", text.family(result)) + system


def rules(system: RuleBase) -> str:
    sections = [_section("Rules", "ol", rules_in_words(system))]
    sections += [
        _section(f"Sets of {variable.name}", "ul", sets_in_words(variable))
        for variable in system.inputs
        if any(len(each.parameters) > 1 for each in variable.sets)
    ]
    return "".join(sections)


def sweep_table(sweep: SweepFields) -> str:
    rows = [_row("th", HEADER), *(_row("td", row) for row in sweep_rows(sweep))]
    return f'<table class="numbers">{"".join(rows)}</table>{_tag("p", recommendation(sweep))}'


def preformatted(lines: str) -> str:
    return _tag("pre", lines)


def _section(title: str, kind: str, lines: Sequence[str]) -> str:
    items = "".join(_tag("li", line) for line in lines)
    state = " open" * (len(lines) <= MOST_UNFOLDED)
    heading = f"<summary>{_tag('strong', title)}</summary>"
    return f"<details{state}>{heading}<{kind}>{items}</{kind}></details>"


def _row(kind: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_tag(kind, cell) for cell in cells)}</tr>"


def _tag(name: str, content: str) -> str:
    return f"<{name}>{escape(content)}</{name}>"
