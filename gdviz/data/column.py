"""One column of a table, once it has been read."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdviz.data.spelling import MISSING, tidy

SAMPLE_SIZE = 200
ASCII = bytes(range(128))


@dataclass(frozen=True, eq=False)
class Column:
    kind: str  # number, date or text
    # Empty for text. NaN where there is no value. A date counts days from 1970-01-01.
    values: NDArray[np.float64]
    # The rows whose cell was neither a value nor a usual spelling of a missing one.
    unreadable: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    spelling: str = ""  # How it was written, when that is worth saying.
    question: str = ""  # What must be settled before it can be used.

    def without(self, code: float | None) -> "Column":
        """With this number taken as a missing value."""
        if code is None:
            return self
        return replace(self, values=np.where(self.values == code, np.nan, self.values))

    def only(self, kept: NDArray[np.bool_]) -> "Column":
        if len(self.values) == 0 or kept.all():
            return self
        unreadable = (np.cumsum(kept) - 1)[self.unreadable[kept[self.unreadable]]]
        return replace(self, values=self.values[kept], unreadable=unreadable)


def all_characters(cells: pa.Array) -> bytes:
    """A column's text in one piece, which is far quicker to search than cell by cell."""
    return bytes(cells.buffers()[2] or b"")


def tidy_cells(cells: pa.Array) -> pa.Array:
    """`spelling.tidy` for a whole column."""
    if all_characters(cells).isascii():
        return cells
    # Few characters need it, and replacing just those is much quicker than normalizing.
    for character in set(all_characters(cells).translate(None, ASCII).decode(errors="ignore")):
        if (plain := tidy(f"0{character}0")[1:-1]) != character:
            cells = pc.replace_substring(cells, character, plain)
    return cells


def sample_of(cells: pa.Array) -> list[str]:
    """Cells that are not missing, from the whole length of a column."""

    def spread(cells: pa.Array) -> pa.Array:
        return cells.take(np.arange(0, len(cells), 1 + len(cells) // SAMPLE_SIZE))

    def present(cells: pa.Array) -> pa.Array:
        return cells.filter(pc.invert(are_missing(cells)))

    sample = present(spread(cells))
    if len(sample) < SAMPLE_SIZE / 4:  # A mostly empty column needs a closer look.
        sample = spread(present(cells))
    return [tidy(cell) for cell in sample.to_pylist()]


def are_missing(cells: pa.Array) -> pa.Array:
    return pc.is_in(pc.utf8_lower(tidy_cells(cells)), pa.array(MISSING))


def unreadable_rows(cells: pa.Array, values: NDArray[np.float64]) -> NDArray[np.int64]:
    gaps = np.flatnonzero(np.isnan(values))
    return np.extract(~np.asarray(are_missing(cells.take(gaps))), gaps)
