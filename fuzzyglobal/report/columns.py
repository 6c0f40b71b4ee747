"""Tables in plain text."""

from collections.abc import Collection, Sequence


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Pad the cells into columns, which lean right unless their place is in ``left``."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    specs = [f"{'<' if place in left else '>'}{width}" for place, width in enumerate(widths)]
    return [
        "  ".join(format(cell, spec) for cell, spec in zip(row, specs, strict=True)).rstrip()
        for row in rows
    ]
