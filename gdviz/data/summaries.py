"""Rows that are not data: empty rows, comments, totals and notes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdviz.data.column import Column

TOTALS = ["total", "totals", "subtotal", "grand total", "total général", "gesamt", "summe"]
SUMMARIES = [*TOTALS, "sum", "mean", "average", "avg", "median", "min", "max", "count", "std", "sd"]
FOOT = 100  # Rows at the end that may turn out not to be data.


def _spellings(labels: list[str]) -> pa.Array:
    cased = [
        case(label)
        for label in labels
        for case in (str.lower, str.title, str.capitalize, str.upper)
    ]
    return pa.array([label + end for label in cased for end in ("", ":")])


def are_empty(cells: list[pa.Array]) -> NDArray[np.bool_]:
    return np.asarray(sum(np.asarray(pc.binary_length(column)) for column in cells) == 0)


def are_comments(first_cells: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(pc.or_(pc.starts_with(first_cells, "# "), pc.equal(first_cells, "#")))


def are_notes(columns: list[Column], rows: int) -> NDArray[np.bool_]:
    """The rows below the last that has two values."""
    values = [~np.isnan(column.values) for column in columns if len(column.values)]
    if len(values) < 2 or any(column.question for column in columns):
        return np.zeros(rows, dtype=bool)
    full = np.flatnonzero(np.sum(values, axis=0, dtype=np.int16) >= 2)
    return np.arange(rows) > (full[-1] if len(full) else rows)


def are_totals(
    cells: list[pa.Array], columns: list[Column], notes: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Rows labelled as totals, and rows at the foot that summarize those above."""
    totals, end = np.zeros_like(notes), len(notes) - notes.sum()
    for text, column in zip(cells, columns, strict=True):
        rows = column.unreadable if len(column.values) else np.arange(len(text))
        labels = text.take(rows) if len(column.values) else text
        hits = rows[np.asarray(pc.is_in(labels, _spellings(SUMMARIES)))]
        if len(column.values) == 0:
            # Among words, "Average" or "Max" may be a category or a name.
            closing = np.array_equal(hits[hits < end], np.arange(end)[end - (hits < end).sum() :])
            words = TOTALS + ["sum", "mean", "average"] * closing
            several = closing and (hits < end).sum() > 1
            hits = hits[np.asarray(pc.is_in(text.take(hits), _spellings(words))) | several]
        totals[hits] = True

    numbers = [c.values for c in columns if c.kind == "number" and not c.question]
    data = np.flatnonzero(~totals & ~notes)
    if len(data) > 5 and _sums_up(numbers, data):
        totals[data[-1]] = True
    return totals


def _sums_up(numbers: list[NDArray[np.float64]], filled: NDArray[np.int64]) -> bool:
    """Whether the last row, with no label, holds the sum of each column that it fills."""
    last, sums = filled[-1], 0
    for values in numbers:
        if not np.isnan(values[last]):
            above = values[filled[:-1]]
            if not np.isclose(values[last], np.nansum(above), rtol=1e-4, atol=0):
                return False
            sums += bool(np.count_nonzero(above) > 4 and values[last] != 0)
    return sums >= 2
