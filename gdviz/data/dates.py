"""Reading a column of dates, in the one spelling that fits the most of them."""

import re
from collections import Counter
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdviz.data.column import Column, tidy_cells, unreadable_rows
from gdviz.data.spelling import DATE, TIME, WEEKDAY

ISO = re.compile(r"\d{4}-\d\d-\d\d")
YEAR, MONTH_NUMBER = r"(18|19|20)\d\d", "(0[1-9]|1[0-2])"
# Dates that could pass for numbers. Every cell must fit.
COMPACT = {
    "%Y%m%d": re.compile(rf"{YEAR}{MONTH_NUMBER}(0[1-9]|[12]\d|3[01])"),
    "%Y%m": re.compile(YEAR + MONTH_NUMBER),
    "%m.%Y": re.compile(rf"{MONTH_NUMBER}\.{YEAR}"),
}
# By the shape of a date, with Y for four digits, N for one or two and M for a month's name.
ORDERS = {
    "YNN": ["%Y %m %d"],
    "NNY": ["%d %m %Y", "%m %d %Y"],
    "NNN": ["%d %m %y", "%m %d %y"],
    "NMY": ["%d %b %Y"],
    "NMN": ["%d %b %y"],
    "MNY": ["%b %d %Y"],
    "MNN": ["%b %d %y"],
    "YMN": ["%Y %b %d"],
    "YN": ["%Y %m"],
    "NY": ["%m %Y"],
    "YM": ["%Y %b"],
    "MY": ["%b %Y"],
    "MN": ["%b %y"],
}
WORDS = {"%Y": "year", "%y": "two-digit year", "%m": "month", "%b": "month", "%d": "day"}
SERIAL_OF_1970 = 25_569
FUTURE = 10  # A two-digit year is taken to be at most this many years ahead.


def read_dates(cells: pa.Array, sample: list[str], day_first: bool | None) -> Column | None:
    """None if the column is not mostly dates."""
    compact = next(
        (order for order, form in COMPACT.items() if all(map(form.fullmatch, sample))), None
    )
    dates = sample if compact else [cell for cell in sample if DATE.fullmatch(cell)]
    if not dates or 2 * len(dates) < len(sample) or all(map(_is_season, dates)):
        return None
    coded = pc.dictionary_encode(tidy_cells(cells))
    if compact or all(ISO.match(cell) and "m" not in cell.lower() for cell in dates):
        readings = {"": _days(coded.dictionary, compact or "ISO8601")}
    elif _year_is_unclear(dates):
        question = f"has dates like {dates[-1]}, whose year is not clear. Write it with four digits"
        return Column("text", np.empty(0), question=question)
    else:
        readings = _readings(coded.dictionary, dates)
    if not readings:
        return None

    counts = {order: np.isfinite(days).sum() for order, days in readings.items()}
    best = [order for order, count in counts.items() if count == max(counts.values())]
    if len(best) == 2 and not np.array_equal(readings[best[0]], readings[best[1]], equal_nan=True):
        if day_first is None:
            question = (
                f"has only dates like {dates[-1]}, in which the day and the month could be "
                "swapped. Choose which comes first"
            )
            return Column("date", np.empty(0), question=question)
        best = best if day_first else best[::-1]
    values = readings[best[0]][np.asarray(coded.indices)]
    order = ", ".join(WORDS[part] for part in best[0].split())
    return Column("date", values, unreadable_rows(cells, values), order and f"dates as {order}")


def from_serials(name: str, column: Column) -> Column:
    """A column called Date that holds a spreadsheet's day numbers, such as 45292, as dates."""
    if column.kind != "number" or not re.search(r"(?i)(?<![a-z])(date|datum)$", name):
        return column
    known = column.values[~np.isnan(column.values)]
    if len(known) == 0 or known.min() < 10_000 or known.max() > 80_000:
        return column
    values = column.values - SERIAL_OF_1970
    return Column("date", values, column.unreadable, "dates as spreadsheet day numbers")


def _is_season(cell: str) -> bool:
    """2008-09 among 2009-10 and 2010-11 is no September."""
    years = re.fullmatch(r"(\d{4})[-/](\d\d)", cell)
    return years is not None and (int(years[1]) + 1) % 100 == int(years[2])


def _year_is_unclear(dates: list[str]) -> bool:
    """As in Jan 10, Jan 11 or 24-01-15, 24-01-16, where what should be the year changes fastest."""
    parts = [_words(cell).split() for cell in dates]
    if any(_shape(" ".join(part)) not in ("MN", "NNN") for part in parts):
        return False
    if any(len(part[-1]) == 1 for part in parts):
        return True
    changes = [sum(a[place] != b[place] for a, b in pairwise(parts)) for place in (0, -1)]
    return changes[1] > 2 * changes[0] and all(int(part[-1]) <= 31 for part in parts)


def _readings(cells: pa.Array, dates: list[str]) -> dict[str, NDArray[np.float64]]:
    """The days that each possible order of the parts gives."""
    parts = pc.extract_regex(cells, f"(?i)^(?P<day>.*?)(?P<time>{TIME})?$")
    coded = pc.dictionary_encode(parts.field("day"))
    days = [_words(day) for day in coded.dictionary.to_pylist()]
    shapes = Counter(_shape(re.sub(TIME, "", cell, flags=re.IGNORECASE)) for cell in dates)
    times = _times(parts.field("time"))
    return {
        order: _days(pa.array(days), order)[np.asarray(coded.indices)] + times
        for order in ORDERS.get(shapes.most_common(1)[0][0], [])
    }


def _words(day: str) -> str:
    """“5-January-2024” as “5 Jan 2024”, and a quarter as its first month."""
    day = re.sub(rf"(?i)^{WEEKDAY}|(?<=\d{{4}})M(?=\d)", " ", day)
    day = re.sub(r"(?i)Q([1-4])", lambda quarter: f" {3 * int(quarter[1]) - 2}", day)
    return " ".join(
        part[:3] if part.isalpha() else part for part in re.findall(r"\d+|[A-Za-z]+", day)
    )


def _shape(day: str) -> str:
    parts = _words(day).split()
    return "".join("M" if part.isalpha() else "Y" if len(part) == 4 else "N" for part in parts)


def _times(cells: pa.Array) -> NDArray[np.float64]:
    """Times of day as fractions of a day, 0 where there is none."""
    coded = pc.dictionary_encode(cells)
    stamps = ["1970-01-01 " + time.lstrip(", T") for time in coded.dictionary.to_pylist()]
    fractions: NDArray[np.float64] = _days(pa.array(stamps), "mixed")[np.asarray(coded.indices)]
    return fractions


def _days(cells: pa.Array, order: str) -> NDArray[np.float64]:
    text = cells.to_pandas()
    text = text.where(~text.isin(["now", "today"]))  # pandas would read these as this moment.
    stamps = pd.DatetimeIndex(pd.to_datetime(text, format=order, errors="coerce", utc=True))
    if "%y" in order:
        too_late = stamps.year > date.today().year + FUTURE
        stamps = stamps.where(~too_late, stamps - pd.DateOffset(years=100))
    return np.asarray((stamps - pd.Timestamp(0, tz="UTC").as_unit("s")) / pd.Timedelta(days=1))
