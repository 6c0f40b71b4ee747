"""Figures that need no pyplot, keep users' names as text, and are saved whole."""

import io
import warnings
from functools import cache
from pathlib import Path

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from fuzzyglobal.files import PathLike, replacing
from fuzzyglobal.report.suffixes import IMAGES, check_suffix

DATA, FIT, BOUND = "#6b7785", "#0b62b5", "#d1600f"
DOTS_PER_INCH = 130
LONGEST_NAME = 48


class Picture(Figure):
    """A figure that a notebook shows."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")

    def _repr_png_(self) -> bytes:
        return render(self, "png", 90)


def plain(text: str) -> str:
    """Return a name as Matplotlib must get it to draw it as it is, cut to fit a label."""
    shown = "".join(each if each.isprintable() else " " for each in text)
    shown = shown if len(shown) <= LONGEST_NAME else f"{shown[: LONGEST_NAME - 1]}…"
    return shown.replace("$", r"\$")


def dress(axes: Axes, title: str, across: str, up: str) -> None:
    """Give a panel its title, its axes' names and the common look."""
    axes.set_title(title, loc="left", fontsize=11)
    axes.set(xlabel=plain(across), ylabel=plain(up), axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e7eaee")


def save_figure(figure: Figure, path: PathLike) -> None:
    check_suffix("plot", path, IMAGES)
    content = render(figure, Path(path).suffix.lower()[1:])
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def render(figure: Figure, kind: str, resolution: int = DOTS_PER_INCH) -> bytes:
    """Draw a figure as "png", "pdf" or "svg". In the last, the viewer's fonts draw the text."""
    lacking = _add_fonts(figure)
    if lacking and kind != "svg":
        warnings.warn(f"No installed font has {lacking!r}; an .svg plot keeps it.", stacklevel=2)
    content = io.BytesIO()
    with warnings.catch_warnings(), rc_context({"svg.fonttype": "none"}):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(content, format=kind, dpi=resolution)
    return content.getvalue()


def _add_fonts(figure: Figure) -> str:
    """Give each text the fonts that its script needs. Return the characters that none has."""
    lacking: dict[str, None] = {}
    for text in figure.findobj(Text):
        families = {each: _family_with(each) for each in text.get_text() if not each.isascii()}
        lacking |= {each: None for each, family in families.items() if family is None}
        if found := list(filter(None, families.values())):
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *found])))
    return "".join(lacking)


@cache
def _family_with(character: str) -> str | None:
    fonts = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    ]
    for font in sorted(
        fonts, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name)
    ):
        if font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return None
