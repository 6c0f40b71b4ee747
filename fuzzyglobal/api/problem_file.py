"""A problem as a TOML file: its data, its family and its options."""

import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from fuzzyglobal.errors import DesignError, FormatError
from fuzzyglobal.files import Document, PathLike
from fuzzyglobal.problem.design import Design
from fuzzyglobal.tables.dataset import Dataset, choose
from fuzzyglobal.tables.read import inline_table, read_table
from fuzzyglobal.tables.table import Table

DESIGN_KEYS = tuple(field.name for field in fields(Design))
LAYOUT_KEYS = ("sheet", "decimal", "header")
COLUMN_KEYS = ("inputs", "target", "weights")
_PATH_KEYS = ("data", "start", "checkpoint")


@dataclass(frozen=True)
class ProblemFile:
    """A problem as it is written down.

    Attributes:
        data: The path of a table, or its columns by name.
        settings: The choice of columns, the design's fields and the options, by name.
        best: What the file records of the best known system and bound.
    """

    path: Path
    data: Path | Document
    settings: Document
    title: str = ""
    description: str = ""
    best: Document | None = None

    @classmethod
    def read(cls, path: PathLike) -> Self:
        path = Path(path)
        try:
            written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise FormatError(f"{path} is not valid TOML: {error}.") from None
        keys = {name.replace("-", "_"): value for name, value in written.items()}
        keys |= {name: path.parent / keys[name] for name in _PATH_KEYS if _is_text(keys.get(name))}
        if not isinstance(keys.get("data"), Path | dict):
            raise FormatError(f'{path} needs data = "FILE", or a [data] table of columns.')
        data, best = keys.pop("data"), keys.pop("best", None)
        title, description = str(keys.pop("title", "")), str(keys.pop("description", ""))
        settings = {
            name: value if name in COLUMN_KEYS else _with_none(value)
            for name, value in keys.items()
        }
        return cls(path, data, settings, title, description, best)

    @property
    def design(self) -> Design:
        if "sets" not in self.settings:
            raise DesignError("Say how many sets each input has, such as with --sets 5.")
        if isinstance(self.settings["sets"], range):
            raise DesignError("sets must be one count for each input; only solve takes a range.")
        return Design(**self._pick(DESIGN_KEYS))

    @property
    def options(self) -> Document:
        """The settings that concern neither the table nor the family."""
        others = DESIGN_KEYS + LAYOUT_KEYS + COLUMN_KEYS
        return {name: value for name, value in self.settings.items() if name not in others}

    def table(self) -> Table:
        if isinstance(self.data, Path):
            return read_table(self.data, **self._pick(LAYOUT_KEYS))
        return inline_table(self.data, str(self.path))

    def dataset(self) -> Dataset:
        return choose(self.table(), **self._pick(COLUMN_KEYS))

    def _pick(self, names: tuple[str, ...]) -> Document:
        return {name: self.settings[name] for name in names if name in self.settings}


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _with_none(value: Any) -> Any:
    """TOML has no null, so the word "none" stands for it."""
    if isinstance(value, list):
        return [_with_none(entry) for entry in value]
    return None if value == "none" else value
