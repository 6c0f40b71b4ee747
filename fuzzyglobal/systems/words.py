"""A fuzzy system in words."""

import math

from fuzzyglobal.systems.rulebase import RuleBase, Variable
from fuzzyglobal.systems.shapes import SHAPES
from fuzzyglobal.systems.structure import ANY_SET

_LABELS = {
    1: ("any",),
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
    6: ("lowest", "very low", "low", "high", "very high", "highest"),
    7: ("lowest", "very low", "low", "medium", "high", "very high", "highest"),
}


def set_names(count: int) -> tuple[str, ...]:
    """Name sets that lie in order."""
    return _LABELS.get(count) or tuple(f"level {place + 1}" for place in range(count))


def number(value: float, variable: Variable) -> str:
    """Write a value of a variable with enough digits to place it within the variable's range."""
    span = variable.high - variable.low
    offset = math.log10(abs(value) / span) if span > 0 and span < abs(value) < math.inf else 0
    return f"{value + 0.0:.{min(5 + math.ceil(offset), 17)}g}"


def sets_in_words(variable: Variable) -> list[str]:
    lines = []
    for each in variable.sets:
        widths = zip(SHAPES[each.shape].names[1:], each.parameters[1:], strict=True)
        listed = "".join(f", {name} {value:.5g}" for name, value in widths)
        lines.append(f"{each.name}: center {number(each.center, variable)}{listed}")
    return lines


def rules_in_words(system: RuleBase) -> list[str]:
    lines = []
    for *tested, consequent in system.rules.tolist():
        conditions = [
            f"{variable.name} is {variable.sets[place].name} "
            f"(about {number(variable.sets[place].center, variable)})"
            for variable, place in zip(system.inputs, tested, strict=True)
            if place != ANY_SET
        ]
        lines.append(
            f"IF {' AND '.join(conditions) or 'always'} "
            f"THEN {system.output.name} = {_consequent(system, consequent)}"
        )
    return lines


def _consequent(system: RuleBase, index: int) -> str:
    level, *slopes = system.consequents[index].tolist()
    text = number(level, system.output)
    for slope, anchor, variable in zip(slopes, system.anchors[index], system.inputs, strict=False):
        shift = f"{'-' if anchor > 0 else '+'} {number(abs(anchor), variable)}"
        term = f"({variable.name} {shift})" if anchor else variable.name
        text += f" {'-' if slope < 0 else '+'} {abs(slope):.5g} * {term}"
    return text


def in_words(system: RuleBase) -> str:
    """List the rules, and the sets if their centers do not say it all."""
    lines = ["Rules"]
    lines += [f"  {count}. {rule}" for count, rule in enumerate(rules_in_words(system), 1)]
    for variable in system.inputs:
        if any(len(each.parameters) > 1 for each in variable.sets):
            lines += [f"Sets of {variable.name}", *(f"  {s}" for s in sets_in_words(variable))]
    return "\n".join(lines)
