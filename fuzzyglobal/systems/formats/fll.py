"""The FuzzyLite Language, for Takagi-Sugeno engines."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from fuzzyglobal.files import PathLike, write_text
from fuzzyglobal.systems.formats import source
from fuzzyglobal.systems.formats.assemble import assemble
from fuzzyglobal.systems.formats.names import names_note, read_note, safe_names
from fuzzyglobal.systems.formats.outline import Declared, Outline, Rule, outline_of, written
from fuzzyglobal.systems.formats.source import LineError
from fuzzyglobal.systems.formats.terms import SIZES, Term
from fuzzyglobal.systems.rulebase import RuleBase
from fuzzyglobal.systems.structure import ANY_SET

_TITLES = ("Engine", "InputVariable", "OutputVariable", "RuleBlock")
_TNORMS = {"AlgebraicProduct": "product", "Minimum": "min", "none": None, "": None}
_AVERAGES = ("WeightedAverage", "WeightedAverage TakagiSugeno", "WeightedAverage Automatic")
# The settings that change the output, with the values at which they leave it as ours.
_SETTINGS = {
    "enabled": ("true",),
    "lock-range": ("false",),
    "lock-previous": ("false",),
    "lock-valid": ("false",),
    "activation": ("General", "none", "AlgebraicProduct", "Minimum"),
    "defuzzifier": _AVERAGES,
}
_RULE = re.compile(r"if (.+?) then (.+?)(?: with (\S+))?")


@dataclass
class _Block:
    title: str
    name: str
    line: int
    entries: list[tuple[str, str, int]] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)

    def values(self, wanted: str) -> list[tuple[str, int]]:
        return [(value, line) for key, value, line in self.entries if key == wanted]


def read_fll(path: PathLike) -> RuleBase:
    with source.numbered_lines(path) as lines:
        blocks = _blocks(lines)
        _, inputs, outputs, rule_blocks = ([b for b in blocks if b.title == t] for t in _TITLES)
        for block in outputs:
            for value, line in block.values("defuzzifier"):
                if not value.startswith(("Weighted", "none")):
                    raise source.mamdani(line)
        source.only_output(len(outputs), outputs[-1].line if outputs else 0)
        for block in blocks:
            _check_settings(block)
        *tested, output = map(_declared, (*inputs, *outputs))
        rows = [row for block in rule_blocks for row in block.values("rule")]
        rules = [_rule(*row, tested, output) for row in rows]
        return assemble(Outline(tested, output, rules, _tnorm(rule_blocks, len(inputs))))


def _blocks(lines: list[tuple[int, str]]) -> list[_Block]:
    blocks = [_Block("Engine", "", 0)]
    for line, whole in lines:
        key, colon, value = (part.strip() for part in whole.partition("#")[0].partition(":"))
        if not key:
            blocks[-1].originals |= read_note(whole)
        elif not colon:
            raise LineError(line, f"expected 'key: value', as in an FLL file, not {key[:40]!r}")
        elif key in _TITLES:
            blocks.append(_Block(key, value, line))
        else:
            blocks[-1].entries.append((key, " ".join(value.split()), line))
    return blocks


def _check_settings(block: _Block) -> None:
    for key, value, line in block.entries:
        if value not in _SETTINGS.get(key, (value,)):
            raise LineError(line, f"'{key}: {value}' cannot be represented")


def _tnorm(blocks: list[_Block], inputs: int) -> str | None:
    stated = [entry for block in blocks for entry in block.values("conjunction")] or [("", 0)]
    for value, line in stated:
        if inputs > 1 and (value not in _TNORMS or value != stated[0][0]):
            raise LineError(
                line,
                f"the conjunction {value} cannot be represented: all rules must use "
                "AlgebraicProduct, or all Minimum",
            )
    return _TNORMS.get(stated[0][0])


def _declared(block: _Block) -> Declared:
    declared = Declared(block.name, block.line, originals=block.originals)
    for entry in block.values("range"):
        declared.span = source.read_span(*entry)
    for text, line in block.values("default"):
        source.check_default(text, line, declared.span)
    kinds = SIZES if block.title == "InputVariable" else ("constant", "linear")
    known = [kind.title() for kind in kinds]
    for text, line in block.values("term"):
        name, kind, listed, *_ = [*text.split(" ", 2), "", ""]
        if kind not in known:
            raise LineError(
                line, f"{name!r} is a {kind}, which cannot be represented; {', '.join(known)} can"
            )
        numbers, size = source.read_numbers(listed, line), SIZES.get(kind.lower(), 0)
        if size and len(numbers) == size + 1:
            if numbers[-1] != 1:
                raise LineError(
                    line, f"the height of {name!r} cannot be represented unless it is 1"
                )
            numbers = numbers[:-1]
        declared.terms.append(Term(name, kind.lower(), numbers, line))
    return declared


def _rule(text: str, line: int, inputs: list[Declared], output: Declared) -> Rule:
    if not (match := _RULE.fullmatch(text)):
        raise LineError(line, f"expected a rule such as 'if x is a then y is b', not {text[:40]!r}")
    sets = [ANY_SET] * len(inputs)
    for condition in re.split(" and | or ", match[1]):
        axis, place = _proposition(condition, line, inputs)
        if sets[axis] != ANY_SET:
            raise LineError(line, f"testing {inputs[axis].name!r} twice cannot be represented")
        sets[axis] = place
    _, consequent = _proposition(match[2], line, [output])
    if consequent == ANY_SET:
        raise LineError(line, "the rule names no consequent")
    weight = source.read_number(match[3] or "1", line)
    return Rule(tuple(sets), consequent, weight, " or " in match[1], line)


def _proposition(text: str, line: int, variables: list[Declared]) -> tuple[int, int]:
    """Return the places of the variable and the term in "variable is term"."""
    name, _, term = text.partition(" is ")
    for axis, variable in enumerate(variables):
        if variable.name == name and (term in variable.places or term == "any"):
            return axis, variable.places.get(term, ANY_SET)
    raise LineError(
        line,
        f"{text[:60]!r} must name a variable and one of its terms; hedges, negations and "
        "parentheses cannot be represented",
    )


def write_fll(system: RuleBase, path: PathLike) -> None:
    inputs, output, rules, tnorm = outline_of(system)
    lines = [f"Engine: {safe_names([Path(path).stem], 'system')[0]}"]
    for declared in inputs:
        lines += _block_lines(f"InputVariable: {declared.name}", _variable_entries(declared, []))
    settings = [
        "aggregation: none",
        "defuzzifier: WeightedAverage TakagiSugeno",
        f"default: {written((sum(output.span) / 2,))}",
        "lock-previous: false",
    ]
    lines += _block_lines(f"OutputVariable: {output.name}", _variable_entries(output, settings))
    entries = [f"conjunction: {'Minimum' if tnorm == 'min' else 'AlgebraicProduct'}"]
    entries += ["disjunction: none", "implication: none", "activation: General"]
    for rule in rules:
        conditions = " and ".join(
            f"{declared.name} is {declared.terms[place].name}"
            for declared, place in zip(inputs, rule.sets, strict=True)
            if place != ANY_SET
        )
        consequent = output.terms[rule.consequent].name
        entries.append(f"rule: if {conditions} then {output.name} is {consequent}")
    write_text(path, "\n".join(lines + _block_lines("RuleBlock: rules", entries)) + "\n")


def _block_lines(heading: str, entries: list[str]) -> list[str]:
    return [heading, *(f"  {entry}" for entry in ("enabled: true", *entries))]


def _variable_entries(declared: Declared, settings: list[str]) -> list[str]:
    return [
        f"range: {written(declared.span)}",
        "lock-range: false",
        *settings,
        *(f"term: {t.name} {t.kind.title()} {written(t.numbers)}" for t in declared.terms),
        *(f"# {note}" for note in names_note(declared.originals)),
    ]
