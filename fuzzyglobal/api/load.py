"""Read what has been saved."""

from pathlib import Path
from typing import Any

from fuzzyglobal.api.result import Result
from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import PathLike, decoding, read_document
from fuzzyglobal.systems.formats.document import from_document
from fuzzyglobal.systems.formats.suffixes import READERS
from fuzzyglobal.systems.system import FuzzySystem


def load(path: PathLike) -> Any:
    """Return what predicts in a file: a ``FuzzySystem``, a result's system, or a fitted network."""
    if reader := READERS.get(Path(path).suffix.lower()):
        return FuzzySystem.of(reader(path))
    kind, body = read_document(path)
    with decoding(path):
        if kind == "network":
            from fuzzyglobal.api.networks import network_from_document

            return network_from_document(body)
        system = body["system"] if kind == "result" else body
        if system is not None:
            return FuzzySystem.of(from_document(system))
    raise FormatError(f"{path} holds a result in which no system was found.")


def load_result(path: PathLike) -> Result:
    """Return the whole of a result that ``Result.save`` wrote."""
    kind, body = read_document(path)
    if kind != "result":
        raise FormatError(f"{path} holds a {kind}, not a result; load() reads it.")
    with decoding(path):
        return Result.from_dict(body)
