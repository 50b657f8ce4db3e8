"""The lines under a header that are no rows of its table, each with its reason."""

import numpy as np
import pyarrow as pa

from gdviz.data.column import Mask
from gdviz.data.reading.cells import Cells
from gdviz.data.reading.layout import COMMENT, EMPTY, Layout
from gdviz.data.reading.rows import Row
from gdviz.data.reading.spelling import is_text
from gdviz.data.reading.strings import are_filled, as_codes, matching

NOTE = "a note or another table"
MOST_SUSPECTS = 1000  # Lines of words that are looked at one by one.


def set_aside(cells: Cells, layout: Layout, separator: str) -> tuple[dict[str, Mask], Mask]:
    """The lines by reason, of which the first that is true counts; and the lines with one cell."""
    filled = [are_filled(column) for column in cells.columns]
    # Nameless cells to the right of the table make no row, and unmake none.
    own = [rows for place, rows in enumerate(filled) if place < layout.width or layout.names[place]]
    counts = np.sum(own, axis=0, dtype=np.int16)
    empty = ~np.any(filled, axis=0) & ~cells.has_extra
    comments = _are_comments(cells.columns[0])
    lone = (counts == 1) & (layout.width > 1)
    repeats, notes = _lines_of_words(cells, layout, empty, lone)
    # Between spaces an empty cell leaves no trace, so nobody can tell which one a row lacks.
    short = ~filled[layout.last_filled] if separator == " " else np.zeros_like(empty)
    return {
        EMPTY: empty,
        COMMENT: comments,
        "the header again": repeats,
        NOTE: notes | (counts == 0),
        "more cells than there are columns": cells.shifted,
        "fewer cells than there are columns": short,
    }, lone


def _are_comments(first_cells: pa.Array) -> Mask:
    if ord("#") not in as_codes(first_cells):
        return np.zeros(len(first_cells), dtype=bool)
    return matching(first_cells, "^#( |$)")


def _lines_of_words(cells: Cells, layout: Layout, empty: Mask, lone: Mask) -> tuple[Mask, Mask]:
    """Of the lines with no value: those that repeat the header, and those that are notes.

    A note is one cell of text in a short line, or after a gap below the table.
    After a gap, new names over the columns begin another table.
    """
    repeats, notes = np.zeros_like(empty), np.zeros_like(empty)
    suspects = np.flatnonzero(~empty)
    for place in layout.of_values:
        column = cells.columns[place]
        if len(suspects) < len(column):
            column = column.take(suspects)
        suspects = suspects[~_begin_with_a_digit(column)]
    last_with_digits = np.setdiff1d(np.flatnonzero(~empty)[-MOST_SUSPECTS:], suspects).max(
        initial=0
    )
    for index in suspects[-MOST_SUSPECTS:] if layout.of_values else []:
        row = Row(0, [column[index].as_py() for column in cells.columns])
        if row.values(layout.of_values):
            continue
        words = {row.cell(place) for place in layout.of_values if is_text(row.cell(place))}
        apart = index > 0 and (empty[index - 1] or notes[index - 1])
        if words and words <= set(layout.header_cells):
            repeats[index] = True
        elif len(words) >= 2 and apart:
            notes[index:] = True
            break
        elif lone[index] and (cells.short[index] or (apart and index > last_with_digits)):
            notes[index] = any(map(is_text, row.cells))
    return repeats, notes


def _begin_with_a_digit(cells: pa.Array) -> Mask:
    """A quick test that passes over most values."""
    starts = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :][: len(cells)]
    if not len(codes := as_codes(cells)):
        return np.zeros(len(cells), dtype=bool)
    first = codes.take(starts, mode="clip")
    return np.asarray((first >= ord("0")) & (first <= ord("9")) & are_filled(cells))
