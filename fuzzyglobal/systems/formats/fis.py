"""MATLAB's .fis files of Sugeno systems."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from fuzzyglobal.files import PathLike, write_text
from fuzzyglobal.systems.formats import source
from fuzzyglobal.systems.formats.assemble import assemble
from fuzzyglobal.systems.formats.names import names_note, read_note, safe_names
from fuzzyglobal.systems.formats.outline import Declared, Outline, Rule, outline_of, written
from fuzzyglobal.systems.formats.source import LineError, read_number, read_numbers
from fuzzyglobal.systems.formats.terms import Term
from fuzzyglobal.systems.rulebase import RuleBase

# Each function's kind of term, and where in the file's list each of the term's numbers stands.
_SETS = {
    "trimf": ("triangle", (0, 1, 2)),
    "trapmf": ("trapezoid", (0, 1, 2, 3)),
    "gaussmf": ("gaussian", (1, 0)),
    "gbellmf": ("bell", (2, 0, 1)),
    "linsmf": ("ramp", (0, 1)),
    "linzmf": ("ramp", (1, 0)),
    "rampmf": ("ramp", (0, 1)),
}
_FUNCTIONS = {kind: (function, places) for function, (kind, places) in _SETS.items()}
_TNORMS = {"prod": "product", "algebraic_product": "product", "min": "min", "": None}
_SWITCHES = {"Enabled": 1, "LockPrevious": 0, "LockRange": 0, "LockValid": 0}  # fuzzylite's

_TERM = re.compile(r"'(.*)'\s*:\s*'([^']*)'\s*,\s*\[([^\[\]]*)\]")
_RULE = re.compile(r"([^,]*),([^(]*)\(([^)]*)\)\s*:(.*)")
_CODE = re.compile(r"(?:[^'#%]|'[^']*'|')*+")  # a line up to its comment


@dataclass
class _Section:
    title: str
    line: int
    entries: dict[str, tuple[str, int]] = field(default_factory=dict)
    rows: list[tuple[str, int]] = field(default_factory=list)
    originals: dict[str, str] = field(default_factory=dict)

    def text(self, key: str, default: str | None = None) -> tuple[str, int]:
        """Return a value without its quotes or brackets, and its line."""
        if key not in self.entries and default is None:
            raise LineError(self.line, f"[{self.title}] has no {key}")
        value, line = self.entries.get(key, (default or "", self.line))
        return value[1:-1] if value[:1] + value[-1:] in ("''", '""', "[]") else value, line

    def check_count(self, key: str, found: int) -> None:
        stated, line = self.text(key, str(found))
        if read_number(stated, line) != found:
            raise LineError(line, f"{key} is {stated}, but the file has {found}")


def read_fis(path: PathLike) -> RuleBase:
    with source.numbered_lines(path) as lines:
        sections = _sections(lines)
        if "System" not in sections:
            raise LineError(0, "there is no [System] section, so this is not a .fis file")
        system = sections["System"]
        _check_type(system)
        inputs, outputs = _numbered(sections, "Input"), _numbered(sections, "Output")
        system.check_count("NumInputs", len(inputs))
        system.check_count("NumOutputs", len(outputs))
        source.only_output(len(outputs), system.text("NumOutputs", "")[1])
        rows = sections["Rules"].rows if "Rules" in sections else []
        system.check_count("NumRules", len(rows))
        variables = [_declared(section) for section in (*inputs, *outputs)]
        rules = [rule for row in rows if (rule := _rule(*row, variables)).consequent >= 0]
        return assemble(Outline(variables[:-1], variables[-1], rules, _tnorm(system, len(inputs))))


def _sections(lines: list[tuple[int, str]]) -> dict[str, _Section]:
    sections: dict[str, _Section] = {}
    section = _Section("", 0)
    for line, whole in lines:
        text = "".join(_CODE.findall(whole)[:1]).strip()
        key, equals, value = (part.strip() for part in text.partition("="))
        if not text:
            section.originals |= read_note(whole)
        elif re.fullmatch(r"\[(System|Rules|(In|Out)put[0-9]+)\]", text):
            section = _Section(text[1:-1], line)
            if sections.setdefault(section.title, section) is not section:
                raise LineError(line, f"{text} comes a second time")
        elif section.title == "Rules":
            section.rows.append((text, line))
        elif not (equals and section.title):
            raise LineError(line, f"expected a [section] or key=value in one, not {text[:40]!r}")
        elif section.entries.setdefault(key, (value, line))[1] != line:
            raise LineError(line, f"{key} comes a second time in [{section.title}]")
    return sections


def _numbered(sections: dict[str, _Section], stem: str) -> list[_Section]:
    titles = [f"{stem}{n + 1}" for n in range(sum(title.startswith(stem) for title in sections))]
    for title in titles:
        if title not in sections:
            raise LineError(0, f"the section [{title}] is missing")
    return [sections[title] for title in titles]


def _check_type(system: _Section) -> None:
    kind, line = system.text("Type")
    if kind.lower() == "mamdani":
        raise source.mamdani(line)
    if kind.lower() not in ("sugeno", "takagi-sugeno"):
        raise LineError(line, f"the type {kind!r} cannot be represented, only 'sugeno'")
    if "TypeReductionMethod" in system.entries:
        line = system.entries["TypeReductionMethod"][1]
        raise LineError(line, "a type-2 system cannot be represented")
    method, line = system.text("DefuzzMethod", "wtaver")
    if method.lower() != "wtaver":
        raise LineError(line, f"DefuzzMethod {method!r} cannot be represented, only 'wtaver'")


def _tnorm(system: _Section, inputs: int) -> str | None:
    method, line = system.text("AndMethod", "")
    if method.lower() not in _TNORMS and inputs > 1:
        raise LineError(line, f"AndMethod {method!r} cannot be represented, only 'prod' or 'min'")
    return _TNORMS.get(method.lower())


def _declared(section: _Section) -> Declared:
    span = source.read_span(*section.text("Range"))
    source.check_default(*section.text("Default", "nan"), span)
    for key, usual in _SWITCHES.items():
        value, line = section.text(key, str(usual))
        if read_number(value, line) != usual:
            raise LineError(line, f"{key}={value} cannot be represented")
    count = sum(bool(re.fullmatch("MF[0-9]+", key)) for key in section.entries)
    section.check_count("NumMFs", count)
    terms = [_term(section, f"MF{place + 1}") for place in range(count)]
    return Declared(section.text("Name")[0], section.line, span, terms, section.originals)


def _term(section: _Section, key: str) -> Term:
    text, line = section.text(key)
    if not (match := _TERM.fullmatch(text)):
        raise LineError(line, f"expected {key}='name':'function',[numbers]")
    name, function, listed = match.groups()
    known = _SETS if section.title.startswith("Input") else ("constant", "linear")
    if function not in known:
        raise LineError(
            line, f"{name!r} is a {function}, which cannot be represented; {', '.join(known)} can"
        )
    numbers = read_numbers(listed, line)
    if function not in _SETS:
        return Term(name, function, numbers, line)
    kind, places = _SETS[function]
    if len(numbers) != len(places):
        raise LineError(line, f"the {function} {name!r} needs {len(places)} numbers")
    return Term(name, kind, tuple(numbers[place] for place in places), line)


def _rule(text: str, line: int, variables: list[Declared]) -> Rule:
    if not (match := _RULE.fullmatch(text)):
        raise LineError(line, f"expected a rule such as '1 2, 1 (1) : 1', not {text[:40]!r}")
    indices = read_numbers(match[1], line)
    if len(indices) != len(variables) - 1:
        raise LineError(line, f"the rule needs a set for each of {len(variables) - 1} input(s)")
    places = []
    for index, variable in zip((*indices, read_number(match[2], line)), variables, strict=True):
        if index < 0 or not index.is_integer():
            what = "a negation" if index < 0 else "a hedge"
            raise LineError(line, f"the index {index:g} is {what}, which cannot be represented")
        if index > len(variable.terms):
            raise LineError(line, f"{variable.name!r} has no term {index:g}")
        places.append(int(index) - 1)
    connective = read_number(match[4], line)
    if connective not in (1, 2):
        raise LineError(line, f"the connective must be 1 for AND or 2 for OR, not {connective:g}")
    return Rule(tuple(places[:-1]), places[-1], read_number(match[3], line), connective == 2, line)


def write_fis(system: RuleBase, path: PathLike) -> None:
    outline = outline_of(system)
    conjunction, disjunction = ("min", "max") if system.tnorm == "min" else ("prod", "probor")
    lines = [
        "[System]",
        f"Name='{safe_names([Path(path).stem], 'system')[0]}'",
        "Type='sugeno'",
        "Version=2.0",
        f"NumInputs={len(outline.inputs)}",
        "NumOutputs=1",
        f"NumRules={len(outline.rules)}",
        f"AndMethod='{conjunction}'",
        f"OrMethod='{disjunction}'",
        "ImpMethod='prod'",
        "AggMethod='sum'",
        "DefuzzMethod='wtaver'",
    ]
    for count, declared in enumerate(outline.inputs, 1):
        lines += _variable_lines(f"Input{count}", declared)
    lines += [*_variable_lines("Output1", outline.output), "", "[Rules]"]
    for rule in outline.rules:
        sets = " ".join(str(place + 1) for place in rule.sets)
        lines.append(f"{sets}, {rule.consequent + 1} (1) : 1")
    write_text(path, "\n".join(lines) + "\n")


def _variable_lines(title: str, declared: Declared) -> list[str]:
    lines = ["", f"[{title}]", f"Name='{declared.name}'", f"Range=[{written(declared.span)}]"]
    lines.append(f"NumMFs={len(declared.terms)}")
    for count, term in enumerate(declared.terms, 1):
        function, places = _FUNCTIONS.get(term.kind, (term.kind, range(len(term.numbers))))
        numbers = tuple(number for _, number in sorted(zip(places, term.numbers, strict=True)))
        lines.append(f"MF{count}='{term.name}':'{function}',[{written(numbers)}]")
    return lines + [f"% {note}" for note in names_note(declared.originals)]
