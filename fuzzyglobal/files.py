"""Atomic writes, and the envelope of every JSON document that the package stores."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fuzzyglobal.errors import FormatError

PathLike = str | os.PathLike[str]
Document = dict[str, Any]

FORMAT_VERSION = 1


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix. It replaces ``path`` once it is whole on disk."""
    target = Path(path).resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_document(path: PathLike, kind: str, body: Document) -> None:
    """Store ``body`` as strict JSON, marked with its kind and the format's version."""
    document = {"format": f"fuzzyglobal-{kind}", "version": FORMAT_VERSION, **body}
    write_text(path, json.dumps(document, indent=1, allow_nan=False, ensure_ascii=False) + "\n")


def read_document(path: PathLike) -> tuple[str, Document]:
    """Return the kind and the body of a stored document."""
    try:
        document = json.loads(Path(path).read_bytes())
        kind, version = document.pop("format"), document.pop("version")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise FormatError(f"{path} is not a JSON file that fuzzyglobal saved.") from None
    if version != FORMAT_VERSION:
        raise FormatError(
            f"{path} has format version {version!r} and this release reads {FORMAT_VERSION}; "
            "upgrade fuzzyglobal."
        )
    return str(kind).removeprefix("fuzzyglobal-"), document


@contextmanager
def decoding(path: PathLike) -> Iterator[None]:
    """Report a document whose fields are missing or malformed as damaged."""
    try:
        yield
    except KeyError as error:
        raise FormatError(f"{path} is damaged: it lacks the field {error}.") from error
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise FormatError(f"{path} is damaged: {error}") from error
