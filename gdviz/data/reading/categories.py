"""Reading a column of text that has only a few values."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdviz.data.column import Column, Mask, coding
from gdviz.data.limits import MOST_LEVELS
from gdviz.data.reading.spelling import MISSING
from gdviz.data.totals import LABELS

AFFIRMATIVE = ("yes", "true")
NOTHING = {"none", "nil"}  # Among numbers these are missing, but as text they are an answer.


def read_categories(cells: pa.Array, counted: Mask, wanted: bool) -> Column | None:
    """None unless there are 2 to 12 values and, unless this type is `wanted`, some recur.

    Only the `counted` rows can bring a value of their own: a note under the table must not.
    """
    if pc.count_distinct(cells[:1000]).as_py() > 10 * MOST_LEVELS:
        return None
    coded = pc.dictionary_encode(cells)
    if len(coded.dictionary) > 10 * MOST_LEVELS:
        return None
    spellings, places = coded.dictionary.to_pylist(), np.asarray(coded.indices)
    keys = [" ".join(spelling.split()).casefold() for spelling in spellings]
    missing = MISSING if set(AFFIRMATIVE) & set(keys) else MISSING - NOTHING
    counts = np.bincount(places[counted], minlength=len(keys))
    levels: dict[str, str] = {}  # Each under its commonest spelling.
    for place in np.argsort(-counts, kind="stable"):
        if counts[place] and keys[place] not in missing:
            levels.setdefault(keys[place], " ".join(spellings[place].split())[:100])

    ordinary = [key for key in levels if not re.fullmatch(LABELS["sum"], key)]
    recurs = sum(count for key, count in zip(keys, counts, strict=True) if key in levels) > len(
        levels
    )
    if len(levels) < 2 or len(ordinary) > MOST_LEVELS or not (recurs or wanted):
        return None
    order = sorted(levels, key=_place_in_order)
    if len(ordinary) == 2:
        order.sort(key=lambda key: key in AFFIRMATIVE)
    codes = np.array([order.index(key) if key in levels else np.nan for key in keys], dtype=float)
    is_odd = np.array([key not in levels and key not in missing for key in keys])
    names = tuple(levels[key] for key in order)
    spelling = coding(names) if len(names) == 2 else ""
    return Column("category", codes[places], np.flatnonzero(is_odd[places]), spelling, levels=names)


def _place_in_order(key: str) -> tuple[float, str]:
    """Numbers by size, and then words by the alphabet."""
    return (float(key) if re.fullmatch(r"-?\d+(\.\d+)?", key) else np.inf), key
