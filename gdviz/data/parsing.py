"""Delimited text to a `Table`, with an account of what was done to it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdviz.data import summaries
from gdviz.data.cells import cut
from gdviz.data.column import Column, sample_of
from gdviz.data.dates import from_serials, read_dates
from gdviz.data.layout import Layout, find_layout
from gdviz.data.limits import TableError, check_size
from gdviz.data.numbers import Digits, read_numbers, strip
from gdviz.data.separators import even_out_spaces
from gdviz.data.table import PREVIEW_ROWS, Table

HEAD_LINES, HEAD_BYTES = 300, 100_000  # The table must start within these.


def parse_table(
    text: bytes,
    separator: str,
    source: str,
    decimal: str | None,
    header: int | None,
    day_first: bool | None,
) -> Table:
    if separator == " ":
        text, separator = even_out_spaces(text, head_of(text))
    layout = find_layout(head_of(text), separator, header)
    cells = cut(text, separator, layout)
    texts = cells.columns
    empty = summaries.are_empty(texts) & ~cells.overfull
    if cells.overfull.sum() > (~empty).sum() / 2:
        raise TableError(
            f"Most rows have more cells than the header has names ({len(layout.names)}), as on "
            f"line {cells.lines[cells.overfull][0]:,}. If numbers hold commas, put them in quotes "
            "or separate with semicolons. Otherwise name every column."
        )

    check_size(len(empty) - empty.sum() - summaries.FOOT, 1)
    comments = summaries.are_comments(texts[0])
    # Between spaces an empty cell leaves no trace, so nobody can tell which one a row lacks.
    short = np.zeros_like(empty)
    if separator == " ":
        short = summaries.are_empty(texts[: layout.last_filled + 1][-1:]) & ~empty & ~comments
    aside = empty | comments | short | cells.overfull
    line_numbers = cells.lines[~aside]
    if aside.any():
        texts = [column.filter(~aside) for column in texts]
    named = {
        name: column
        for name, given, column in zip(_unique(layout.names), layout.names, texts, strict=True)
        if given or pc.max(pc.binary_length(column)).as_py()
    }
    texts = list(named.values())
    columns = _read_columns(texts, separator, decimal, day_first)
    columns = [column.without(layout.missing_code) for column in columns]

    notes = summaries.are_notes(named, columns, line_numbers)
    totals = summaries.are_totals(texts, columns, notes)
    kept = ~(notes | totals)
    check_size(kept.sum(), len(columns))
    skipped = {
        "more cells than there are columns": cells.lines[cells.overfull & ~comments],
        "fewer cells than there are columns": cells.lines[short],
        "a comment": cells.lines[comments],
        "a total or other summary": line_numbers[totals],
        "a note or another table": line_numbers[notes & ~totals],
    }
    typed = {
        name: from_serials(name, column.only(kept))
        for name, column in zip(named, columns, strict=True)
    }
    first_rows = np.flatnonzero(kept)[:PREVIEW_ROWS]
    return Table(
        columns=typed,
        lines=line_numbers[kept],
        preview={name: column.take(first_rows).to_pylist() for name, column in named.items()},
        summary=_describe(source, layout, typed, int(kept.sum())),
        skipped=skipped,
    )


def head_of(text: bytes) -> list[str]:
    lines = text[:HEAD_BYTES].decode(errors="ignore").split("\n")
    whole = lines[:-1] if len(text) > HEAD_BYTES and len(lines) > 1 else lines
    return whole[:HEAD_LINES]


def _read_columns(
    texts: list[pa.Array], separator: str, decimal: str | None, day_first: bool | None
) -> list[Column]:
    def recognize(cells: pa.Array) -> Column | Digits:
        sample = sample_of(cells)
        found = read_dates(cells, sample, day_first) or strip(cells, sample)
        return found or Column("text", np.empty(0))

    def finish(found: Column | Digits) -> Column:
        return (
            found if isinstance(found, Column) else read_numbers(found, decimal, proven, separator)
        )

    with ThreadPoolExecutor(4) as pool:  # Arrow works outside Python's lock.
        recognized = list(pool.map(recognize, texts))
        proven = {d.proven for d in recognized if isinstance(d, Digits) and d.proven}
        return list(pool.map(finish, recognized))


def _unique(names: list[str]) -> list[str]:
    unique: list[str] = []
    for position, given in enumerate(names, start=1):
        name = stem = given[:200] or f"Column {position}"
        copy = 1
        while name in unique or (name != given and name in names):
            copy += 1
            name = f"{stem} ({copy})"
        unique.append(name)
    return unique


def _describe(source: str, layout: Layout, columns: dict[str, Column], rows: int) -> str:
    parts = [f"the header on line {layout.header_line}" if layout.header_line else "no header"]
    if layout.has_units:
        parts.append(f"the data from line {layout.first_line}")
    if layout.missing_code is not None:
        parts.append(f"{layout.missing_code:g} as missing")
    spellings: dict[str, list[str]] = {}
    for name, column in columns.items():
        if column.spelling:
            spellings.setdefault(column.spelling, []).append(name)
    for spelling, names in spellings.items():
        where = f"{len(names)} columns" if len(names) > 2 else " and ".join(f"“{n}”" for n in names)
        parts.append(f"{spelling} in {where}")
    return f"Read {rows:,} rows and {len(columns)} columns from {source}, with {'; '.join(parts)}."
