"""The columns' names, from a header of one row or of several."""

from itertools import accumulate, pairwise

from gdviz.data.reading.header import UNITS, names_in
from gdviz.data.reading.rows import Body, Row
from gdviz.data.reading.spelling import is_text


def column_names(
    heading: Row, above: list[Row], below: list[Row], body: Body, separator: str
) -> list[str]:
    """The header's own row gives the names. Its other rows fill blanks and tell twins apart."""
    names = _with_row_labels(heading, body, separator)
    below = [row for row in below if not row.is_comment]
    # pandas names the first column on a last row of its own, and has other words above it.
    if (
        len(below) > 1
        and below[-1].cell(0)
        and not any(cell.strip() for cell in below[-1].cells[1:])
    ):
        names[0] = below.pop().cell(0)

    others = [[" ".join(row.cell(c).split()) for c in range(len(names))] for row in below]
    if above and above[-1].line + above[-1].height == heading.line:
        cells = [" ".join(above[-1].cell(c).split()) for c in range(len(names))]
        if any(cells[1:]) and not above[-1].is_comment:
            others.append(list(accumulate(cells, _or_from_the_left)))
    for cells in others:
        names = [
            f"{name} {cell}".strip() if _tells_apart(cells, names, place, body) else name
            for place, (name, cell) in enumerate(zip(names, cells, strict=True))
        ]
    return names


def _or_from_the_left(left: str, cell: str) -> str:
    """A merged cell stands over the blanks to its right as well."""
    return cell or left


def _tells_apart(cells: list[str], names: list[str], place: int, body: Body) -> bool:
    if not names[place]:
        return place in body.filled and not UNITS.fullmatch(cells[place])
    return len({cell for cell, name in zip(cells, names, strict=True) if name == names[place]}) > 1


def _with_row_labels(heading: Row, body: Body, separator: str) -> list[str]:
    """R and pandas can print a column of row labels with no name, not even an empty one."""
    names = names_in(heading, separator)
    if len(names) != body.width - 1 or body.width - 1 not in body.filled:
        return names
    labels = [row.cell(0) for row in body.below(heading)]
    rising = all(map(str.isdecimal, labels)) and all(int(a) < int(b) for a, b in pairwise(labels))
    distinct = all(map(is_text, labels)) and len(set(labels)) == len(labels)
    # With commas, one cell too many is more often a comma inside a number.
    printed = separator != "," or heading.is_quoted
    return ["", *names] if printed and (rising or distinct) else names
