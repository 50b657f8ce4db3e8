"""Finding the cells that name a statistic, such as Total. `gdviz.data.totals` judges their rows."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from gdviz.data.column import NO_ROWS, Column, Ints
from gdviz.data.reading.strings import matching
from gdviz.data.totals import LABELS, Labelled


def rows_saying(pattern: str, cells: pa.Array, among: Ints | None = None) -> Ints:
    if among is None:
        return np.flatnonzero(matching(cells, f"(?i)^({pattern}):?$"))
    return among[rows_saying(pattern, cells.take(among))] if len(among) else NO_ROWS


def labelled_rows(texts: Mapping[str, pa.Array], columns: Mapping[str, Column]) -> Labelled:
    found = dict.fromkeys(LABELS, NO_ROWS)
    for name, cells in texts.items():
        is_words = columns[name].levels or not columns[name].has_values
        rows = (
            rows_saying("|".join(LABELS.values()), cells) if is_words else columns[name].unreadable
        )
        for statistic, pattern in LABELS.items():
            found[statistic] = np.union1d(found[statistic], rows_saying(pattern, cells, rows))
    return {statistic: rows for statistic, rows in found.items() if len(rows)}
