"""Share out what the remainders cost among the parameters, to choose where to split a box."""

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.general.forms import TINY, Forms, add_multiple, dot, fill
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.general.profiles import RAMP
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import leaf
from fuzzyglobal.systems.structure import UNREAD


@routine
def blame_sets(model: Model, room: Room, box: Box) -> None:
    """Give each row's loss to the sets' parameters, by how far they move the normalised degrees."""
    effects, total, scale = room.effects, room.scratch[0], room.scratch[1]
    low, high, logarithms = room.degrees.low, room.degrees.high, model.terms.profile != RAMP
    clear(effects)
    for axis in range(len(model.firsts) - 1):
        fill(total, TINY)
        for own in range(model.firsts[axis], model.firsts[axis + 1]):
            add_multiple(total, high[own], 1.0)
        for own in range(model.firsts[axis], model.firsts[axis + 1]):
            for row in range(len(total)):
                rest = 1.0 - (1.0 if model.separable else 0.9) * low[own, row] / total[row]
                scale[row] = rest * (high[own, row] if logarithms else 1.0) / total[row]
            _add_effects(room.logs, own, model.reads[own], model.free, box, scale, effects)
    fill(total, TINY)
    for column in model.free:
        add_multiple(total, effects[column], 1.0)
    for row in range(len(total)):
        scale[row] = room.rows.loss[row] / total[row]
    for column in model.free:
        box.blame[column] += dot(scale, effects[column])


@leaf
def _add_effects(
    forms: Forms, own: int, reads: Ints, free: Ints, box: Box, scale: Floats, effects: Floats
) -> None:
    """A parameter's effect is its slope, and a part of the set's error that goes by its width."""
    widths = TINY
    for column in reads:
        if column != UNREAD:
            widths += box.high[column] - box.low[column]
    for variable in range(len(free)):
        for column in reads:
            if column == free[variable]:
                part, effect = (box.high[column] - box.low[column]) / widths, effects[column]
                slopes, error = forms.slopes[own, variable], forms.error[own]
                for row in range(len(scale)):
                    effect[row] += scale[row] * (abs(slopes[row]) + part * error[row])
