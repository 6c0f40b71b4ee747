"""What a solve has found, as plain data that can be stored."""

import math
from dataclasses import dataclass, fields
from typing import Any, Self

from fuzzyglobal.files import Document, PathLike, write_document
from fuzzyglobal.problem.design import Design
from fuzzyglobal.search.options import Snapshot
from fuzzyglobal.search.verdict import Status, StoppedBy
from fuzzyglobal.systems.formats.document import from_document, to_document
from fuzzyglobal.systems.system import FuzzySystem

_MAY_BE_INFINITE = ("objective", "output_error", "lower_bound", "gap")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ResultFields:
    """A system, its error, and a lower bound on the error of every system in the family.

    Attributes:
        status: What is known.
        stopped_by: Why the search ended.
        objective: The mean squared error of the kind ``error``, recomputed from ``system``.
        output_error: The mean squared error of the system's predictions.
        lower_bound: No system in ``design`` has a smaller ``objective``.
        gap: (objective - lower_bound) / objective, or 0 within the absolute tolerance.
        system: The best system found, or None, in which case the errors are infinite.
        design: The family, with every bound resolved.
        history: The best error and the bound as time passed.
        touched: The bounds and constraints of ``design`` that the system meets.
        sparse_rules: The zero-based rules that less than one row's worth of data reaches.
        rows: How many rows have a positive weight.
        data_hash: Identifies those rows, whatever their order.
        given_error: In an audit, the error of the system that was given.
    """

    status: Status
    stopped_by: StoppedBy
    objective: float
    output_error: float
    lower_bound: float
    gap: float
    error: str
    system: FuzzySystem | None
    design: Design
    method: str
    nodes: int
    seconds: float
    history: tuple[Snapshot, ...]
    touched: tuple[str, ...]
    sparse_rules: tuple[int, ...]
    rows: int
    data_hash: str
    given_error: float | None = None

    def to_dict(self) -> Document:
        """Return the fields as strict JSON values, in which infinity is None."""
        body = {field.name: _finite(getattr(self, field.name)) for field in fields(self)}
        return body | {
            "system": self.system and to_document(self.system),
            "design": dict(vars(self.design)),
            "history": [
                {name: _finite(value) for name, value in moment._asdict().items()}
                for moment in self.history
            ],
        }

    @classmethod
    def from_dict(cls, body: Document) -> Self:
        parsed: Document = {
            "status": Status(body["status"]),
            "stopped_by": StoppedBy(body["stopped_by"]),
            "system": body["system"] and FuzzySystem.of(from_document(body["system"])),
            "design": Design(**body["design"]),
            "history": tuple(Snapshot(**_infinite(moment)) for moment in body["history"]),
            "touched": tuple(body["touched"]),
            "sparse_rules": tuple(body["sparse_rules"]),
        }
        return cls(**_infinite(body) | parsed)

    def save(self, path: PathLike) -> None:
        """Write the whole result as JSON. ``load_result`` reads it, and ``load`` its system."""
        write_document(path, "result", self.to_dict())


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and math.isinf(value) else value


def _infinite(body: Document) -> Document:
    return body | {name: math.inf for name in _MAY_BE_INFINITE if body.get(name, 0) is None}
