"""Names that every tool reads as names, and the comment that keeps the user's own."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

NOTE = "fuzzyglobal names: "
LONGEST = 60  # MATLAB's identifiers end at 63

# fuzzylite reads these as parts of a rule: its keywords, hedges and functions.
_RESERVED = frozenset(
    re.findall(
        r"\w+",
        "if is then and or with any not very somewhat seldom extremely gt ge eq neq le lt min max "
        "acos asin atan ceil cos cosh exp abs fabs floor log log10 round sin sinh sqrt tan tanh "
        "log1p acosh asinh atanh pow atan2 fmod",
    )
)


def safe_names(names: Sequence[str], stem: str, taken: Iterable[str] = ()) -> list[str]:
    """Return distinct identifiers that resemble ``names``. One with no letters gets ``stem``."""
    used, safe = {*taken, *_RESERVED}, []
    for place, name in enumerate(names, 1):
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        base = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:LONGEST] or f"{stem}{place}"
        base = candidate = base if base[0].isalpha() else f"{stem}_{base}"
        count = 1
        while candidate in used:
            count += 1
            candidate = f"{base}_{count}"
        used.add(candidate)
        safe.append(candidate)
    return safe


def names_note(originals: dict[str, str]) -> list[str]:
    """Return the comment, if one is needed, that maps safe names to those they stand for."""
    changed = {safe: name for safe, name in originals.items() if safe != name}
    return [NOTE + json.dumps(changed)] if changed else []


def read_note(comment: str) -> dict[str, str]:
    """Return the names that a comment keeps. Any other comment keeps none."""
    _, _, body = comment.partition(NOTE)
    try:
        return {safe: str(name) for safe, name in json.loads(body).items()}
    except (ValueError, AttributeError, RecursionError):
        return {}
