"""Tables in plain text."""

from collections.abc import Collection, Sequence


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Pad the cells into columns, which lean right unless their place is in ``left``."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if place in left else str.rjust for place in range(len(widths))]
    return [
        "  ".join(pad(*cell) for pad, *cell in zip(pads, row, widths, strict=True)).rstrip()
        for row in rows
    ]
