"""A Sugeno system as both .fis and FLL lay it out, and the way from a rule base to it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fuzzyglobal.errors import FormatError
from fuzzyglobal.systems.formats.names import safe_names
from fuzzyglobal.systems.formats.terms import Term, to_terms
from fuzzyglobal.systems.rulebase import RuleBase, Variable
from fuzzyglobal.systems.structure import ANY_SET


@dataclass
class Declared:
    """A variable under the names that the file uses. ``originals`` maps them to the user's."""

    name: str
    line: int = 0
    span: tuple[float, ...] = ()
    terms: list[Term] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)

    @cached_property
    def places(self) -> dict[str, int]:
        """Where the first term of each name is."""
        return {term.name: place for place, term in reversed(list(enumerate(self.terms)))}

    def original(self, name: str) -> str:
        return self.originals.get(name, name)


class Rule(NamedTuple):
    sets: tuple[int, ...]  # zero-based, or ANY_SET
    consequent: int
    weight: float = 1.0
    either: bool = False  # whether the conditions are joined by OR
    line: int = 0


class Outline(NamedTuple):
    inputs: list[Declared]
    output: Declared
    rules: list[Rule]
    tnorm: str | None  # None where the file names none


def outline_of(system: RuleBase) -> Outline:
    rules = [Rule(tuple(sets), consequent) for *sets, consequent in system.rules.tolist()]
    for count, rule in enumerate(rules, 1):
        if set(rule.sets) == {ANY_SET}:
            raise FormatError(f"Rule {count} tests no input, which only a .json file can hold.")
    names = safe_names(system.input_names, "input")
    inputs = [
        _declared(variable, name, to_terms(variable))
        for variable, name in zip(system.inputs, names, strict=True)
    ]
    kind = "linear" if system.order else "constant"
    rows = zip(system.consequents[:, 1:].tolist(), system.intercepts.tolist(), strict=True)
    consequents = [
        Term(f"out{count}", kind, (*slopes, constant))
        for count, (slopes, constant) in enumerate(rows, 1)
    ]
    (name,) = safe_names([system.output.name], "output", taken=names)
    return Outline(inputs, _declared(system.output, name, consequents), rules, system.tnorm)


def _declared(variable: Variable, name: str, terms: list[Term]) -> Declared:
    names = safe_names([term.name for term in terms], "set", taken=[name])
    renamed = [term._replace(name=safe) for term, safe in zip(terms, names, strict=True)]
    originals = {name: variable.name} | {
        safe: each.name for safe, each in zip(names, variable.sets, strict=False)
    }
    return Declared(name, 0, (variable.low, variable.high), renamed, originals)


def written(numbers: tuple[float, ...]) -> str:
    """Write numbers so that they read back to the last bit."""
    return " ".join(repr(float(number)).removesuffix(".0") for number in numbers)
