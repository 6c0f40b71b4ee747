"""Choose the panels that suit a system, and lay them out."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from fuzzyglobal.errors import DataError
from fuzzyglobal.report import system_panels as draw
from fuzzyglobal.report.figures import Picture
from fuzzyglobal.systems.system import FuzzySystem

PANEL_WIDTH, PANEL_HEIGHT = 5.2, 3.5  # inches
MOST_SET_PANELS = 10


class Panel(NamedTuple):
    caption: str
    draw: Callable[[Any], None]
    projection: str | None = None


def system_panels(system: FuzzySystem | None, X: Any = None, y: Any = None) -> list[Panel]:
    """Return the fit, the residuals if there are data, and the sets."""
    if (X is None) != (y is None):
        raise DataError("Pass both X and y to draw the data, or neither.")
    if system is None:
        return []
    points = None if X is None else draw.Points.of(system, X, y)
    given: dict[str, Any] = {"system": system, "points": points}
    panels = []
    if len(system.inputs) == 1:
        panels.append(Panel("The fit", partial(draw.draw_curve, **given)))
    elif len(system.inputs) == 2:
        panels.append(Panel("The surface", partial(draw.draw_surface, **given), "3d"))
    if points and len(system.inputs) > 1:
        panels.append(Panel("Measured against predicted", partial(draw.draw_agreement, **given)))
    if points:
        panels.append(Panel("The residuals", partial(draw.draw_residuals, **given)))
    divided = [variable for variable in system.inputs if len(variable.sets) > 1]
    return panels + [
        Panel(f"The sets of {variable.name}", partial(draw.draw_sets, variable=variable))
        for variable in divided[:MOST_SET_PANELS]
    ]


def arrange(panels: Sequence[Panel], title: str = "") -> Picture:
    columns = len(panels) if len(panels) < 4 else 2 if len(panels) == 4 else 3
    rows = math.ceil(len(panels) / columns)
    picture = Picture(columns * PANEL_WIDTH, rows * PANEL_HEIGHT + 0.3 * bool(title))
    for place, panel in enumerate(panels, 1):
        panel.draw(picture.add_subplot(rows, columns, place, projection=panel.projection))
    if title:
        picture.suptitle(title, fontsize=12)
    return picture
