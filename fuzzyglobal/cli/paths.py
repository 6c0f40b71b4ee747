"""Check where the outputs go before the work starts, so that none of it is lost."""

import os
from collections.abc import Iterable
from pathlib import Path

from fuzzyglobal.errors import OptionError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse an output that cannot be written, or that is an input or another output."""
    read, written = [path for path in inputs if path.exists()], set()
    for path in filter(None, outputs):
        target = path.resolve()
        if target.is_dir():
            raise OptionError(f"Cannot write {path}, which is a folder.")
        if not target.parent.is_dir():
            raise OptionError(f"Cannot write {path}: the folder {path.parent} does not exist.")
        if not os.access(target.parent, os.W_OK | os.X_OK):
            raise OptionError(f"Cannot write {path}: the folder {target.parent} is read-only.")
        if target.exists() and any(map(target.samefile, read)):
            raise OptionError(f"Will not write {path}, which is an input; choose another name.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OptionError(f"Cannot write {path}, which is read-only or not a plain file.")
        if target in written:
            raise OptionError(f"Two outputs would go to {path}; give each its own name.")
        written.add(target)
