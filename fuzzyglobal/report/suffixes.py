"""The kinds of file that a report can be, known without loading Matplotlib."""

from collections.abc import Collection
from pathlib import Path

from fuzzyglobal.errors import OptionError
from fuzzyglobal.files import PathLike

IMAGES = (".png", ".svg", ".pdf")
PAGES = (".html", ".htm")


def check_suffix(what: str, path: PathLike | None, suffixes: Collection[str]) -> None:
    if path is not None and Path(path).suffix.lower() not in suffixes:
        raise OptionError(f"{what} cannot write {path}; end the name in {', '.join(suffixes)}.")
