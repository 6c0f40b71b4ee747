"""The rows and the basis that a solve ended with, from which the next one starts."""

from dataclasses import dataclass
from typing import Any

import highspy

from fuzzyglobal.arrays import Floats, Ints

_STATUSES = {int(status): status for status in highspy.HighsBasisStatus.__members__.values()}


@dataclass(slots=True)
class Warm:
    rows: Ints
    touch: Floats
    basis: Any  # a HighsBasis, which does not pickle, or None

    @property
    def nbytes(self) -> int:
        return 10 * len(self.rows) + self.touch.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        if self.basis is None:
            return Warm, (self.rows, self.touch, None)
        codes = (bytes(map(int, part)) for part in (self.basis.col_status, self.basis.row_status))
        return _restored, (self.rows, self.touch, *codes)


def _restored(rows: Ints, touch: Floats, column_codes: bytes, row_codes: bytes) -> Warm:
    basis = highspy.HighsBasis()
    basis.col_status = [_STATUSES[code] for code in column_codes]
    basis.row_status = [_STATUSES[code] for code in row_codes]
    basis.valid, basis.alien = True, False
    return Warm(rows, touch, basis)
