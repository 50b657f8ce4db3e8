"""Where the table is in a file: its header, its first row of data and its columns' names."""

import re
from dataclasses import dataclass

from gdviz.data.limits import TableError, check_size
from gdviz.data.reading.header import find_header
from gdviz.data.reading.names import column_names
from gdviz.data.reading.rows import Body, Row, filled_rows
from gdviz.data.reading.separators import HEAD_LINES, head_of
from gdviz.data.reading.spelling import is_text, is_value

NINES = r"9{2,}(?:\.\d+)?(?![\d%])"
# A line must say that the code stands for a missing value. No count of things is −99.
DECLARED_MISSING = re.compile(
    rf"(?im)missing[^\d\n]{{0,40}}?(-{NINES})|(-?(?<![\d.]){NINES})\W*(?:=|means|indicates|denotes)\W*missing"
    rf"|missing(?: values?| data| code)?\W*(?:[:=]|is|are|coded as|coded|as)\W*({NINES})\W*$"
)


@dataclass(frozen=True)
class Layout:
    header_line: int | None
    header_cells: list[str]
    first_line: int
    names: list[str]  # Blank where the file gives none.
    usual_width: int  # The cells in a usual row.
    width: int  # The table's own columns. Any others hold notes beside it.
    last_filled: int  # The last column that a usual row fills.
    of_values: list[int]  # The columns that hold numbers, dates or times.
    passed_over: dict[str, list[int]]  # The lines between the header and the data, by reason.
    missing_code: float | None  # Such as −999, if the lines above the table declare one.


def head_rows(text: bytes, separator: str, header: int | None) -> list[Row]:
    """The first rows, counted from the header's line if that is known."""
    # The lines above it can declare a code for missing values, but must leave room for the rows.
    skipped = max((header or 0) - HEAD_LINES // 2, 0)
    *_, rest = text.split(b"\n", skipped)
    return filled_rows(head_of(rest), separator, first_line=skipped + 1)


def find_layout(rows: list[Row], separator: str, header: int | None) -> Layout:
    """`header` is the header's line, 0 for none, or None to work it out."""
    if not rows:
        raise TableError("The file is empty. Choose one that holds a table.")
    check_size(0, max(len(row.cells) for row in rows[-5:]))
    heading = next((row for row in rows if row.line == header), None)
    if header and heading is None:
        raise TableError(f"Line {header} is empty. Choose another header row.")
    body = Body([row for row in rows if row.line > (header or 0)])
    if header is None:
        heading = find_header(rows, body, separator)
    if separator == " ":
        _check_aligned_text(body, heading)

    below = [row for row in rows if heading is None or row.line > heading.line]
    if heading:
        more = _more_of_the_header(below, body)
        first_line = more[-1].line + 1 if more else heading.line + heading.height
        above = [row for row in rows if row.line < heading.line]
        names = column_names(heading, above, more, body, separator)
    else:  # Titles come before the first row that is mostly values.
        more, names = [], [""] * _full_width(body, separator)
        first_line = next((row for row in below if _is_mostly_values(row, body)), below[0]).line
        above = [row for row in rows if row.line < first_line]
    if not any(row.line >= first_line for row in rows):
        raise TableError("The file has a header but no rows of data. Add rows under it.")

    words = [row.line for row in more]
    between = range(heading.line + heading.height, first_line) if heading else []
    declared = DECLARED_MISSING.search("\n".join(" ".join(row.cells) for row in above))
    last_filled = min(body.filled[-1] if body.filled else 0, len(names) - 1)
    return Layout(
        header_line=heading.line if heading else None,
        header_cells=[cell.strip() for cell in heading.cells] if heading else [],
        first_line=first_line,
        names=names,
        usual_width=body.width,
        width=1 + max(last_filled, _last_named(names, body)),
        last_filled=last_filled,
        of_values=[place for place in body.of_values if place < len(names)],
        passed_over={
            "words under the header, such as units": words,
            "empty": [line for line in between if line not in words],
        },
        missing_code=float(next(filter(None, declared.groups()))) if declared else None,
    )


def _more_of_the_header(below: list[Row], body: Body) -> list[Row]:
    """The rows before the first value that have words where the values go."""
    more: list[Row] = []
    for row in below:
        if row.values(body.of_values):
            break
        if not row.words(body.of_values) and not row.is_comment:
            return more  # A row of data with only gaps.
        more.append(row)
    return more


def _last_named(names: list[str], body: Body) -> int:
    """The table ends at a column with neither a name nor cells."""
    last = 0
    for place, name in enumerate(names):
        if not name and place not in body.filled and place > (body.filled or [0])[0]:
            break
        last = place
    return last


def _is_mostly_values(row: Row, body: Body) -> bool:
    return row.values(body.of_values) > row.words(body.of_values) and not row.is_comment


def _full_width(body: Body, separator: str) -> int:
    """Longer rows may be common enough to be the full ones, and the usual rows short."""
    longer = [len(row.cells) for row in body.rows if len(row.cells) > body.width]
    common = len(longer) > len(body.rows) / 5 and separator != " "  # There, a name of two words.
    return max(longer) if common else body.width


def _check_aligned_text(body: Body, heading: Row | None) -> None:
    """Spaces also stand between the words of prose, and in records that run over two lines."""
    rows = body.rows[-20:]
    widths = [len(row.cells) for row in rows]
    words = [cell for row in rows for cell in row.cells if is_text(cell)]
    if len(words) > 0.6 * sum(widths) and body.width > 4:
        recurring = len(set(words)) < len(words) / 2 and len(rows) < 10
        if (
            heading is None
            or len(set(widths)) > 2
            or (recurring and len(heading.cells) != body.width)
        ):
            raise TableError(
                f"The file reads as sentences, as on line {rows[0].line:,}, and is not a table. "
                "Choose a file with a column for each quantity."
            )
    numbers = [row for row in body.all_rows if all(map(is_value, row.cells))][:20]
    widths = [len(row.cells) for row in numbers]
    if len(widths) >= 6 and widths[0] != widths[1] and widths[2:] == widths[:-2]:
        raise TableError(
            f"Each record seems to be wrapped over two lines: from line {numbers[0].line:,}, they "
            f"hold {widths[0]} and {widths[1]} numbers in turn. Put each record on one line."
        )
