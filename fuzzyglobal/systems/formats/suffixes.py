"""Which format a file's suffix stands for."""

from collections.abc import Callable
from pathlib import Path

from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import PathLike
from fuzzyglobal.systems.formats.document import write_json
from fuzzyglobal.systems.rulebase import RuleBase

Writer = Callable[[RuleBase, PathLike], None]

WRITERS: dict[str, Writer] = {".json": write_json}
READERS: dict[str, Callable[[PathLike], RuleBase]] = {}  # of other tools' formats


def writer_for(path: PathLike) -> Writer:
    suffix = Path(path).suffix.lower()
    if suffix not in WRITERS:
        raise FormatError(f"Cannot save a system as {path}; end the name in {', '.join(WRITERS)}.")
    return WRITERS[suffix]
