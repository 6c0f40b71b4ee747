"""Share out what the remainders cost among the parameters, to choose where to split a box."""

from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.general.minorant import TINY, add_multiple, dot, fill
from fuzzyglobal.boxes.general.model import Model, Room
from fuzzyglobal.boxes.quadratic import clear
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.systems.structure import UNREAD


@routine
def blame_sets(model: Model, room: Room, box: Box) -> None:
    """Give each row's loss to the sets' parameters, by how far they move the normalised degrees."""
    effects, total, losses = room.effects, room.scratch[0], room.scratch[1]
    clear(effects)
    for fuzzy_set in range(len(model.axes)):
        fill(total, TINY)
        for other in range(len(model.axes)):
            if model.axes[other] == model.axes[fuzzy_set]:
                add_multiple(total, room.degrees.high[other], 1.0)
        _add_effects(model, room, box, fuzzy_set)
    fill(total, TINY)
    for column in model.free:
        add_multiple(total, effects[column], 1.0)
    for row in range(len(total)):
        losses[row] = room.rows.loss[row] / total[row]
    for column in model.free:
        box.blame[column] += dot(losses, effects[column])


@routine
def _add_effects(model: Model, room: Room, box: Box, fuzzy_set: int) -> None:
    degrees, total, scale = room.degrees, room.scratch[0], room.scratch[1]
    for row in range(len(total)):
        scale[row] = (1.0 - 0.95 * degrees.low[fuzzy_set, row] / total[row]) / total[row]
    widths = TINY
    for column in model.reads[fuzzy_set]:
        if column != UNREAD:
            widths += box.high[column] - box.low[column]
    for variable in range(len(model.free)):
        column = model.free[variable]
        for read in model.reads[fuzzy_set]:
            if read == column:
                part, effects = (box.high[column] - box.low[column]) / widths, room.effects[column]
                slopes, error = degrees.slopes[fuzzy_set, variable], degrees.error[fuzzy_set]
                for row in range(len(total)):
                    effects[row] += scale[row] * (abs(slopes[row]) + part * error[row])
