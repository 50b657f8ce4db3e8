"""Where the table is in a file: its header, its first row of data and its columns' names."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gdviz.data.limits import TableError, check_size
from gdviz.data.separators import split
from gdviz.data.spelling import is_text, is_value

UNITS = re.compile(
    r"[(\[].*[)\]]|.*[%°$€£/].*|-|units?|[kmcµn]?[gmslNJWVA][23²³]?|[CFK]|h|min|sec|ft|in|lbs?|"
    r"years?|yrs?|days?|hours?|USD|EUR|GBP|ppm|[hk]?Pa|k?Hz|kWh|mph|mpg|count"
)


@dataclass(frozen=True)
class Row:
    line: int  # Counted from 1.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Layout:
    header_line: int | None
    first_line: int
    names: list[str]  # Blank where the file gives none.
    usual_width: int
    has_units: bool


def find_layout(lines: list[str], separator: str, header: int | None) -> Layout:
    """`header` is the header's line, 0 for none, or None to work it out from `lines`."""
    rows = _rows(lines, separator)
    if not rows:
        raise TableError("The file is empty. Choose one that holds a table.")
    check_size(0, max(len(row.cells) for row in rows[-5:]))
    body = _body([row for row in rows if row.line > (header or 0)], len(rows))
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    columns = [c for c in range(width) if _holds_values([row.cell(c) for row in body])]

    first = next((row for row in body if _is_data(row, columns, body)), body[0])
    above = [row for row in rows if row.line < first.line]
    if header is not None:
        heading = next((row for row in rows if row.line == header), None)
        if header and heading is None:
            raise TableError(f"Line {header} is empty or too far down. Choose another header row.")
    elif _names_are_numbers(first, columns, body):
        heading = first
    else:
        heading = _best_header(above, columns, width, separator)

    after = heading.line if heading else 0
    below = [row for row in rows if row.line > after]
    # Skip what holds no data: a units row under a header, or titles where there is none.
    start = next(
        (
            row
            for row in below
            if row is first
            or (
                any(is_value(row.cell(c)) for c in columns)
                and (heading or not any(is_text(row.cell(c)) for c in columns))
            )
        ),
        below[0],
    )
    names = _names(heading, separator) if heading else [""] * width
    if heading and len(names) == width - 1 and _labels_rows([row.cell(0) for row in body]):
        names = ["", *names]  # R writes no name above its row labels.
    if not heading:
        names += [""] * (max(len(row.cells) for row in body) - width) * _mostly_wider(body, width)
    return Layout(after or None, start.line, names, width, bool(heading) and start is not below[0])


def _rows(lines: list[str], separator: str) -> list[Row]:
    """The rows that hold anything. A quoted cell may run over several lines."""
    rows, read = [], 0

    def counted() -> Iterator[str]:
        nonlocal read
        for line in lines:
            read += 1
            yield (line.replace('"', "") if line.startswith("#") else line) + "\n"

    start = 1
    for cells in split(counted(), separator):
        if any(cell.strip() for cell in cells):
            rows.append(Row(start, cells))
        start = read + 1
    return rows


def _body(rows: list[Row], total: int) -> list[Row]:
    """The rows that look like data."""
    rows = [row for row in rows if not _is_comment(row)]
    counts = [sum(map(is_value, row.cells)) for row in rows]
    if not any(counts):
        if total == 1 or not rows:
            raise TableError("The file has a header but no rows of data. Add rows under it.")
        raise TableError(
            "The file holds only text: no column of numbers was found. Check the separator, "
            "or choose a file with at least two columns of numbers."
        )
    enough = min(2, max(counts))
    return [row for row, count in zip(rows, counts, strict=True) if count >= enough]


def _is_comment(row: Row) -> bool:
    return row.cell(0).startswith("#") and not re.fullmatch(r"#\S+", row.cell(0))


def _holds_values(cells: list[str]) -> bool:
    cells = cells[-60:]
    return sum(map(is_value, cells)) > sum(map(is_text, cells))


def _is_data(row: Row, columns: list[int], body: list[Row]) -> bool:
    """Whether the columns of values hold no text here, and half of the usual values."""
    values = sum(is_value(row.cell(c)) for c in columns)
    usual = sum(is_value(body[len(body) // 2].cell(c)) for c in columns)
    return 2 * values >= usual and not any(is_text(row.cell(c)) for c in columns)


def _names_are_numbers(row: Row, columns: list[int], body: list[Row]) -> bool:
    """A header such as 2019, 2020, 2021, or the 0, 1, 2 that pandas writes."""
    named = [c for c in columns if row.cell(c)]
    if len(named) < 2 or len(body) < 3 or not all(row.cell(c).isdecimal() for c in named):
        return False
    numbers = [int(row.cell(c)) for c in named]
    below = [other.cell(c) for other in body if other.line > row.line for c in named]
    if numbers == list(range(len(numbers))):
        return (len(named) > 2 or not row.cell(0)) and not any(map(str.isdecimal, below))
    years = re.compile(r"(19|20)\d\d")
    rising = all(0 < later - earlier <= 10 for earlier, later in pairwise(numbers))
    alike = sum(bool(years.fullmatch(cell)) for cell in below)
    return rising and all(years.fullmatch(row.cell(c)) for c in named) and alike < len(below) / 10


def _best_header(above: list[Row], columns: list[int], width: int, separator: str) -> Row | None:
    """The row that names the most columns. Of equals, the lowest that is not a row of units."""

    def merit(row: Row) -> tuple[bool, bool, bool, int, int]:
        names = _names(row, separator)
        filled = [name for name in names if name]
        named = [names[c] for c in columns if c < len(names) and names[c]]
        fits = width - 1 <= len(names) <= width or (separator != " " and len(named) >= 2)
        plausible = fits and (len(filled) > 1 or width == 1 or not names[0])
        return (
            plausible and any(map(is_text, named)),
            len([name for name in filled[:width] if not is_value(name)]) * 2 > len(filled),
            not all(UNITS.fullmatch(name) for name in filled),
            len(filled[:width]),
            row.line,
        )

    best = max(above, key=merit, default=None)
    return best if best and merit(best)[0] else None


def _names(row: Row, separator: str) -> list[str]:
    names = [" ".join(cell.split()) for cell in row.cells]
    if separator == " " and names[0] in "#%":  # numpy writes its header as a comment.
        return names[1:] or [""]
    return [names[0].removeprefix("# "), *names[1:]]


def _labels_rows(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    counting = numbers == list(range(1, len(cells) + 1))
    return counting or (all(map(is_text, cells)) and len(set(cells)) == len(cells))


def _mostly_wider(body: list[Row], width: int) -> bool:
    """Whether longer rows are common enough to be the full ones, and the usual rows short."""
    return sum(len(row.cells) > width for row in body) > len(body) / 5
