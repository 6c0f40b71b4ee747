"""Shrink boxes to the linear constraints."""

import math

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.batch import Batch
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import kernel

SLIP = 1e-14  # rounding must not cut off a point that meets a row exactly


@kernel
def propagate(matrix: Floats, floors: Floats, batch: Batch) -> None:
    """Shrink each box to ``matrix @ x >= floors``. An empty one gets an infinite bound."""
    for box in range(len(batch.bounds)):
        if not _shrink(matrix, floors, batch.low[box], batch.high[box], batch.guess[box]):
            batch.bounds[box] = math.inf


@routine
def _shrink(matrix: Floats, floors: Floats, low: Floats, high: Floats, guess: Floats) -> bool:
    """Go through the rows forwards and backwards, which settles a chain of ordered centers."""
    rows = len(floors)
    for turn in range(2 * rows):
        row = turn if turn < rows else 2 * rows - 1 - turn
        room = SLIP - floors[row]
        for column in range(matrix.shape[1]):
            if matrix[row, column] != 0.0:
                room += matrix[row, column] * (high if matrix[row, column] > 0.0 else low)[column]
        if room < -1e-9:
            return False
        if not room < math.inf:
            continue
        for column in range(matrix.shape[1]):
            if matrix[row, column] > 0.0:
                low[column] = max(low[column], high[column] - max(room, 0.0) / matrix[row, column])
            elif matrix[row, column] < 0.0:
                high[column] = min(high[column], low[column] - max(room, 0.0) / matrix[row, column])
    for column in range(len(low)):
        guess[column] = min(max(guess[column], low[column]), high[column])
    return True
