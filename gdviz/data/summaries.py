"""Rows that are not data: empty rows, comments, totals and notes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdviz.data.column import Column, all_characters

Mask = NDArray[np.bool_]
Numbers = list[NDArray[np.float64]]

TOTAL = r"(sub|grand )?totals?|total général|(ins)?gesamt|summe?|somme|suma|totale|totaal"
STATISTIC = (
    r"all|overall|mean|average|avg|median|min(imum)?|max(imum)?|count|n|variance|sd|"
    r"std?\.? ?(dev\.?)?|standard deviation|mittelwert|moyenne|media|totals?[ (].*"
)
SUBTOTAL = rf"(.*\s)?({TOTAL})(\s.*)?"  # Such as "North Total".
FOOT = 100  # Rows at the end that may turn out not to be data.


def are_empty(cells: list[pa.Array]) -> Mask:
    return np.asarray(sum(np.asarray(pc.binary_length(column)) for column in cells) == 0)


def are_comments(first_cells: pa.Array) -> Mask:
    if b"#" not in all_characters(first_cells):
        return np.zeros(len(first_cells), dtype=bool)
    return np.asarray(pc.or_(pc.starts_with(first_cells, "# "), pc.equal(first_cells, "#")))


def are_notes(cells: dict[str, pa.Array], columns: list[Column], lines: NDArray[np.int64]) -> Mask:
    """The rows below the last value, or from a second table that follows a blank line."""
    valued = {name: c for name, c in zip(cells, columns, strict=True) if len(c.values)}
    end = len(lines)
    if len(valued) >= 2 and not any(column.question for column in columns):
        filled = np.flatnonzero(np.any([~np.isnan(c.values) for c in valued.values()], axis=0))
        end = filled[-1] + 1 if len(filled) else end
        rows, words = np.unique(
            np.concatenate([c.unreadable for c in valued.values()]), return_counts=True
        )
        for row in rows[(words >= 2) & (rows > end / 2) & (lines[rows] > lines[rows - 1] + 1)][
            :FOOT
        ]:
            if not any(
                cells[name][row].as_py() == name for name in valued
            ):  # Not the header again.
                end = row
                break
    return np.arange(len(lines)) >= end


def are_totals(cells: list[pa.Array], columns: list[Column], notes: Mask) -> Mask:
    """Rows that summarize others. "Total" can also be a category or a name, so numbers decide."""
    totals = np.zeros_like(notes)
    numbers = [c.values for c in columns if c.kind == "number" and not c.question]
    for text, column in zip(cells, columns, strict=True):
        if len(column.values):  # Among numbers, such a word can be nothing else.
            labels = text.take(column.unreadable)
            totals[column.unreadable[_match(labels, f"{SUBTOTAL}|{STATISTIC}")]] = True
    for text, column in zip(cells, columns, strict=True):
        if column.kind == "text":
            totals[_subtotals(np.flatnonzero(_match(text, SUBTOTAL)), numbers)] = True
            data = np.flatnonzero(~totals & ~notes)
            totals[_closing_summaries(text, data, numbers)] = True

    data = np.flatnonzero(~totals & ~notes)
    if len(data) > 2:
        # 1, 2, 3 and 6 happen by chance, so a full last row needs more rows above it.
        unlabelled = any(not text[data[-1]].as_py() and text[data[0]].as_py() for text in cells)
        totals[data[-1]] = (unlabelled or len(data) > 5) and _sums_up(numbers, data)
    return totals


def _match(labels: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(labels, f"^({pattern}):?$", ignore_case=True))


def _subtotals(rows: NDArray[np.int64], numbers: Numbers) -> NDArray[np.int64]:
    """Those of the rows that add up the rows since the last one, until the next, or all so far."""
    if len(rows) == 0 or not numbers:
        return rows[:0]
    starts, ends = np.append(0, rows + 1), np.append(rows, len(numbers[0]))

    def spans(blocks: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.array([blocks[:-1], blocks[1:], np.cumsum(blocks)[:-1]])

    matches = []
    for values in numbers:
        sums = np.append(0, np.nancumsum(values))
        added = spans(sums[ends] - sums[starts])
        matches.append(np.isclose(values[rows], added, rtol=0.002, atol=0) & (added != 0))
    # A single row equals its neighbour in some column too easily, so then two must match.
    enough = np.where(spans((ends - starts).astype(float)) > 1, 1, 2)
    return np.extract((np.sum(matches, axis=0) >= enough).any(axis=0), rows)


def _closing_summaries(
    text: pa.Array, data: NDArray[np.int64], numbers: Numbers
) -> NDArray[np.int64]:
    """The last rows, if they are labelled as statistics and are not just more data."""
    labelled = _match(text.take(data[-FOOT:]), f"{TOTAL}|{STATISTIC}")
    count = int(np.argmin(np.append(labelled[::-1], False)))
    above, closing = data[: len(data) - count], data[len(data) - count :]
    labels = text.take(closing)
    if (
        not 0 < count == len(pc.unique(labels))
        or len(above) < 2
        or pc.any(pc.is_in(text.take(above), labels)).as_py()
    ):
        return closing[:0]
    if count > 1 or _match(labels, TOTAL)[0]:
        return closing
    known = [(v[closing[0]], v[above][~np.isnan(v[above])]) for v in numbers]
    known = [(value, column) for value, column in known if not np.isnan(value) and len(column)]
    agrees = any(
        all(abs(value - statistic(column)) <= 0.05 * column.std() for value, column in known)
        for statistic in (np.sum, np.mean, np.median, np.min, np.max, len)
    )
    return closing if agrees else closing[:0]


def _sums_up(numbers: Numbers, data: NDArray[np.int64]) -> bool:
    """Whether the last row holds the sum of each column that it fills, and of two at least."""
    last, sums = data[-1], 0
    for values in numbers:
        if not np.isnan(values[last]):
            above = values[data[:-1]]
            if not np.isclose(values[last], np.nansum(above), rtol=1e-4, atol=0):
                return False
            sums += bool(np.count_nonzero(above) > 1 and values[last] != 0)
    return sums >= 2
