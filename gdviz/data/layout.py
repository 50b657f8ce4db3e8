"""Where the table is in a file: its header, its first row of data and its columns' names."""

import re
from dataclasses import dataclass
from itertools import pairwise

from gdviz.data.header import find_header, names_in
from gdviz.data.limits import TableError, check_size
from gdviz.data.rows import Body, Row, filled_rows
from gdviz.data.spelling import is_text

DECLARED_MISSING = re.compile(r"(?i)missing[^\d\n]{0,30}?(-?9{2,}(?:\.\d+)?)(?!\d)")


@dataclass(frozen=True)
class Layout:
    header_line: int | None
    first_line: int
    names: list[str]  # Blank where the file gives none.
    usual_width: int
    last_filled: int  # The last column that a usual row fills.
    has_units: bool
    missing_code: float | None  # Such as −999, if the lines above the table declare one.


def find_layout(lines: list[str], separator: str, header: int | None) -> Layout:
    """`header` is the header's line, 0 for none, or None to work it out from `lines`."""
    rows = filled_rows(lines, separator)
    if not rows:
        raise TableError("The file is empty. Choose one that holds a table.")
    check_size(0, max(len(row.cells) for row in rows[-5:]))
    body = Body([row for row in rows if row.line > (header or 0)])

    heading = next((row for row in rows if row.line == header), None)
    if header is None:
        heading = find_header(rows, body, separator)
    elif header and heading is None:
        raise TableError(f"Line {header} is empty. Choose another header row.")

    # Skip what holds no data: a units row under a header, or titles where there is none.
    below = [row for row in rows if heading is None or row.line > heading.line]
    start = next((row for row in below if _may_start(row, body, bool(heading))), below[0])
    declared = DECLARED_MISSING.search("\n".join(lines[: (heading or start).line - 1]))
    return Layout(
        header_line=heading.line if heading else None,
        first_line=start.line,
        names=_names(heading, body, separator, lines)
        if heading
        else [""] * _full_width(body, separator),
        usual_width=body.width,
        last_filled=body.filled[-1] if body.filled else 0,
        has_units=bool(heading) and start is not below[0],
        missing_code=float(declared[1]) if declared else None,
    )


def _may_start(row: Row, body: Body, under_header: bool) -> bool:
    values = row.values(body.of_values)
    return values > 0 if under_header else values > row.words(body.of_values) and not row.is_comment


def _names(heading: Row, body: Body, separator: str, lines: list[str]) -> list[str]:
    """R and pandas can print a column of row labels with no name, not even an empty one."""
    names = names_in(heading, separator)
    if len(names) != body.width - 1 or body.width - 1 not in body.filled:
        return names
    labels = [row.cell(0) for row in body.below(heading)]
    rising = all(map(str.isdecimal, labels)) and all(int(a) < int(b) for a, b in pairwise(labels))
    distinct = all(map(is_text, labels)) and len(set(labels)) == len(labels)
    # With commas, one cell too many is more often a comma inside a number.
    printed = separator != "," or lines[heading.line - 1].startswith('"')
    return ["", *names] if printed and (rising or distinct) else names


def _full_width(body: Body, separator: str) -> int:
    """Longer rows may be common enough to be the full ones, and the usual rows short."""
    longer = [len(row.cells) for row in body.rows if len(row.cells) > body.width]
    common = len(longer) > len(body.rows) / 5 and separator != " "  # There, a name of two words.
    return max(longer) if common else body.width
