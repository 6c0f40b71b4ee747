"""A fuzzy system as the body of a JSON document."""

from fuzzyglobal.files import Document, PathLike, write_document
from fuzzyglobal.systems.rulebase import FuzzySet, RuleBase, Variable
from fuzzyglobal.systems.shapes import SHAPES


def to_document(system: RuleBase) -> Document:
    return {
        "inputs": [
            {**_range(variable), "sets": [_set(each) for each in variable.sets]}
            for variable in system.inputs
        ],
        "output": _range(system.output),
        "tnorm": system.tnorm,
        "rules": system.rules.tolist(),
        "consequents": system.consequents.tolist(),
        "anchors": system.anchors.tolist(),
    }


def _range(variable: Variable) -> Document:
    return {"name": variable.name, "low": variable.low, "high": variable.high}


def _set(each: FuzzySet) -> Document:
    numbers = zip(SHAPES[each.shape].names, each.parameters, strict=True)
    return {"name": each.name, "shape": each.shape, **dict(numbers)}


def from_document(body: Document) -> RuleBase:
    return RuleBase(
        tuple(map(_variable, body["inputs"])),
        _variable(body["output"]),
        body["rules"],
        body["consequents"],
        body["anchors"],
        body["tnorm"],
    )


def _variable(body: Document) -> Variable:
    sets = tuple(
        FuzzySet(
            str(each["name"]),
            each["shape"],
            tuple(float(each[name]) for name in SHAPES[each["shape"]].names),
        )
        for each in body.get("sets", ())
    )
    return Variable(str(body["name"]), float(body["low"]), float(body["high"]), sets)


def write_json(system: RuleBase, path: PathLike) -> None:
    write_document(path, "system", to_document(system))
