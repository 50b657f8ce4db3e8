"""Rows that only summarize other rows.

"Total" or "Max" can also be a name or a category, so a label is only a claim. A row is left out
when its numbers bear the claim out, or when, with no label, it closes the table with its sums.
"""

from collections.abc import Callable

import numpy as np

from gdviz.data.column import NO_ROWS, Column, Floats, Ints, Mask

Labelled = dict[str, Ints]  # Rows, by the statistic that some cell of theirs names.

# What each is called, as a pattern.
LABELS = {
    "sum": r"(.*\s)?((sub-?)?totals?|(ins)?gesamt|summe?|somme|suma|totale|totaal|итого|合[计計])"
    r"([\s(].*)?|all|overall",
    "mean": r"mean|average|avg\.?|mittelwert|durchschnitt|moyenne|media|promedio|all|overall",
    "median": "median",
    "min": r"min(imum|\.)?",
    "max": r"max(imum|\.)?",
    "count": "count|n",
    "spread": r"sd|std?\.? ?(dev\.?)?|standard deviation|var(iance)?",
}
# What each could hold, given the other rows' values.
STATISTICS: dict[str, Callable[[Floats], list[float]]] = {
    "mean": lambda values: [values.mean()],
    "median": lambda values: [float(np.median(values))],
    "min": lambda values: [values.min()],
    "max": lambda values: [values.max()],
    "count": lambda values: [len(values)],
    "spread": lambda values: [values.std(ddof=d) ** power for d in (0, 1) for power in (1, 2)],
}
MOST_CLAIMS = 3  # A word that labels more rows than this is a category, or else a subtotal.


def are_totals(chosen: list[Column], everything: list[Column], labelled: Labelled) -> Mask:
    totals = np.zeros(len(chosen[0].values), dtype=bool)
    numbers, sums = _numbers(chosen), labelled.get("sum", NO_ROWS)
    claims = {
        statistic: rows
        for statistic, rows in labelled.items()
        if statistic != "sum" and len(rows) <= MOST_CLAIMS
    }
    ordinary = ~totals
    ordinary[np.concatenate([sums, *claims.values()])] = False

    with np.errstate(all="ignore"):
        if len(sums):
            totals[sums[_all_add_up(numbers, sums)]] = True
            for values in _numbers(everything):
                totals[sums[_is_beyond_any_row(values, sums)]] = True
            for column in chosen:  # A row with that word in place of a value is no data anyway.
                totals[column.says_total] = True
        for statistic, rows in claims.items():
            for row in rows:
                totals[row] |= _is_statistic(statistic, numbers, row, ordinary)
        if numbers:
            rows = np.flatnonzero(~totals & ~np.isnan(numbers[-1]))
            totals[rows[-1:]] |= _last_is_the_sum(numbers, rows)
    return totals


def _numbers(columns: list[Column]) -> list[Floats]:
    return [c.values for c in columns if c.kind in ("number", "time") and c.has_values]


def _blocks(values: Floats | Mask, rows: Ints) -> Floats:
    """For each row: the sum since the last of them, until the next, so far, and of all."""
    running = np.append(0, np.nancumsum(values))
    between = running[np.append(rows, len(values))] - running[np.append(0, rows + 1)]
    whole = np.full(len(rows), between.sum())
    return np.array([between[:-1], between[1:], np.cumsum(between)[:-1], whole])


def _adds_up(values: Floats, rows: Ints) -> Mask:
    """Indexed [block, row]. The parts may have been rounded."""
    matches = np.isclose(values[rows], _blocks(values, rows), rtol=0.002, atol=0)
    return np.asarray(matches & (values[rows] != 0))


def _all_add_up(numbers: list[Floats], rows: Ints) -> Mask:
    """Whether every one of these columns adds up the same block. One alone could be chance."""
    if len(numbers) < 2:
        return np.zeros(len(rows), dtype=bool)
    sizes = np.array([_blocks(~np.isnan(values), rows) for values in numbers])
    # With gaps, one column's "sum" can be a single value, which agrees too easily.
    is_fair = (sizes.min(axis=0) > 1) | (sizes.max(axis=0) == 1)
    adds_up = np.all([_adds_up(values, rows) for values in numbers], axis=0)
    return np.asarray((adds_up & is_fair).any(axis=0))


def _is_beyond_any_row(values: Floats, rows: Ints) -> Mask:
    """Whether the rows add up a block in this column, to far more than any ordinary row holds."""
    largest = np.fmax.reduce(np.abs(np.delete(values, rows)), initial=0)
    is_beyond = np.abs(values[rows]) > 1.5 * largest
    is_beyond &= values[rows] != values[rows - 1] + 1  # That is a column that counts the rows.
    of_several = _blocks((values != 0) & ~np.isnan(values), rows) > 2
    return np.asarray((_adds_up(values, rows) & of_several).any(axis=0) & is_beyond)


def _is_statistic(statistic: str, numbers: list[Floats], row: int, ordinary: Mask) -> bool:
    """Whether the row stands outside the ordinary ones, and holds that statistic of each column."""
    if not numbers or (ordinary[:row].any() and ordinary[row:].any()):
        return False
    for values in numbers:
        value, others = values[row], values[ordinary & ~np.isnan(values)]
        if len(others) < 2 or np.isnan(value):
            return False
        # It may be rounded to its last digit, but not so far that a typical row would pass.
        digits = len(np.format_float_positional(value).partition(".")[2])
        rounding = np.clip(0.6 * 10.0**-digits, 0.002 * others.std(), 0.06 * others.std())
        if np.abs(value - STATISTICS[statistic](others)).min() > rounding:
            return False
    return True


def _last_is_the_sum(numbers: list[Floats], rows: Ints) -> bool:
    """1, 2, 3 and 6 happen by chance, so one column alone needs more rows."""
    if len(rows) <= (3 if len(numbers) > 1 else 8):
        return False
    for values in numbers:
        above, last = values[rows[:-1]], values[rows[-1]]
        if np.count_nonzero(above) < 3 or not np.isclose(last, np.nansum(above), rtol=1e-4, atol=0):
            return False
    return bool(last != 0)
