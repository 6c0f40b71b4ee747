"""The catalogue of standard problems, each with its best known system and its bound."""

import json
import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, Self

from fuzzyglobal.api.problem_file import ProblemFile
from fuzzyglobal.api.result import Result
from fuzzyglobal.api.solve import solve
from fuzzyglobal.errors import FormatError, OptionError
from fuzzyglobal.files import Document, PathLike, decoding, write_text
from fuzzyglobal.problem.design import Design
from fuzzyglobal.search.verdict import Status
from fuzzyglobal.systems.formats.document import from_document, to_document
from fuzzyglobal.systems.system import FuzzySystem
from fuzzyglobal.tables.dataset import Dataset

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the folder inside the package, and a checkout beside it.
FOLDER = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
OPTIONS = ("error", "method", "formulation", "gap", "abs_gap", "time_limit", "node_limit", "seed")


class Best(NamedTuple):
    """What is known of a problem, and the search that established it."""

    proved: bool
    objective: float
    lower_bound: float
    gap: float
    method: str
    nodes: int
    system: FuzzySystem


@dataclass(frozen=True, eq=False)
class Model:
    """A standard problem. ``best`` is None until it has been computed."""

    name: str
    file: ProblemFile
    design: Design
    data: Dataset
    best: Best | None

    @classmethod
    def read(cls, path: Path) -> Self:
        file, best = ProblemFile.read(path), None
        if file.best is not None:
            with decoding(path):
                system = FuzzySystem.of(from_document(file.best["system"]))
                best = Best(**file.best)._replace(system=system)
        return cls(path.stem, file, file.design, file.dataset(), best)

    def recompute(self, **options: Any) -> Result:
        """Search anew under the file's options. Only the stored system is reused, as a start."""
        X, y, weights = self.data
        if foreign := sorted(set(self.file.options) - set(OPTIONS)):
            raise FormatError(
                f"{self.file.path} has the key {foreign[0]!r}, but beside its data and design a "
                f"standard problem takes only {', '.join(OPTIONS)}."
            )
        options = self.file.options | {"start": self.best and self.best.system} | options
        return solve(self.design, X, y, weights=weights, **options)

    def contradicts(self, result: Result) -> bool:
        """Whether a system of the one search beats the bound of the other."""
        if self.best is None:
            return False
        rounding = 1e-12 * float(self.data.y.values.var())
        bound = max(result.lower_bound, self.best.lower_bound)
        return bound > min(result.objective, self.best.objective) * (1 + 1e-9) + rounding

    def save(self, path: PathLike, result: Result) -> None:
        """Write the problem's file with this result as its ``[best]`` table, which comes last."""
        text = self.file.path.read_text(encoding="utf-8-sig")
        problem = re.split(r"^\[best\]", text, flags=re.MULTILINE)[0].rstrip()
        if tomllib.loads(problem) != {k: v for k, v in tomllib.loads(text).items() if k != "best"}:
            raise FormatError(f"Move [best] to the end of {self.file.path}, so it can be replaced.")
        write_text(path, "\n".join([problem, "", *_best_lines(result)]) + "\n")


def models(*names: str) -> list[Model]:
    """Return the named problems of the catalogue, or all of them with the thesis's first."""
    if names:
        return [Model.read(problem_path(name)) for name in names]
    every = map(Model.read, FOLDER.glob("*.toml"))
    return sorted(every, key=lambda m: (not m.file.title.startswith("Thesis"), m.file.title))


def problem_path(name: str) -> Path:
    """Return the file of a problem in the catalogue, or the .toml file that ``name`` is."""
    known = {path.stem: path for path in FOLDER.glob("*.toml")}
    if name in known or name.lower().endswith(".toml"):
        return known.get(name, Path(name))
    hint = "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, known, 1))
    raise OptionError(f"{name} is neither a file nor a name from 'fuzzyglobal models'{hint or '.'}")


def best_of(result: Result) -> Best | None:
    if result.system is None:
        return None
    figures = (result.objective, result.lower_bound, result.gap, result.method, result.nodes)
    return Best(result.status == Status.OPTIMAL, *figures, result.system)


def _best_lines(result: Result) -> list[str]:
    if (best := best_of(result)) is None:
        return []
    figures = best._asdict()
    system = to_document(figures.pop("system"))
    lines = ["[best]", *_entries(figures)]
    inputs = system.pop("inputs")
    lines += ["", "[best.system]", *_entries(system)]
    for variable in inputs:
        lines += ["", "[[best.system.inputs]]", *_entries(variable)]
    return lines


def _entries(table: Document) -> list[str]:
    """Write keys as TOML, with a line for each row of a list of rows."""
    lines = []
    for key, value in table.items():
        if isinstance(value, list):
            lines += [f"{key} = [", *(f"    {_inline(row)}," for row in value), "]"]
        else:
            lines.append(f"{key} = {_inline(value)}")
    return lines


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
