"""Which format a file's suffix stands for."""

from collections.abc import Callable
from pathlib import Path

from fuzzyglobal.errors import FormatError
from fuzzyglobal.files import PathLike
from fuzzyglobal.systems.formats.document import write_json
from fuzzyglobal.systems.formats.fis import read_fis, write_fis
from fuzzyglobal.systems.formats.fll import read_fll, write_fll
from fuzzyglobal.systems.formats.lookup import write_lookup_table
from fuzzyglobal.systems.rulebase import RuleBase

Writer = Callable[[RuleBase, PathLike], None]

WRITERS: dict[str, Writer] = {
    ".json": write_json,
    ".fis": write_fis,
    ".fll": write_fll,
    ".csv": write_lookup_table,
}
# Of other tools' formats.
READERS: dict[str, Callable[[PathLike], RuleBase]] = {".fis": read_fis, ".fll": read_fll}


def writer_for(path: PathLike) -> Writer:
    suffix = Path(path).suffix.lower()
    if suffix not in WRITERS:
        raise FormatError(f"Cannot save a system as {path}; end the name in {', '.join(WRITERS)}.")
    return WRITERS[suffix]
