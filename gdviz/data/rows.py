"""The first rows of a file, and which of them and of their columns look like data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from gdviz.data.limits import TableError
from gdviz.data.separators import split
from gdviz.data.spelling import is_text, is_value

JUDGED_ROWS = 60


@dataclass(frozen=True)
class Row:
    line: int  # Counted from 1.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def values(self, columns: list[int]) -> int:
        return sum(is_value(self.cell(column)) for column in columns)

    def words(self, columns: list[int]) -> int:
        return sum(is_text(self.cell(column)) for column in columns)

    @property
    def is_comment(self) -> bool:
        return self.cell(0).startswith("#") and not re.fullmatch(r"#\S+", self.cell(0))


def filled_rows(lines: list[str], separator: str) -> list[Row]:
    """The rows that hold anything. A quoted cell may run over several lines."""
    rows, start, read = [], 1, 0

    def counted() -> Iterator[str]:
        nonlocal read
        for line in lines:
            read += 1
            yield (line.replace('"', "") if line.startswith("#") else line) + "\n"

    for cells in split(counted(), separator):
        if any(cell.strip() for cell in cells):
            rows.append(Row(start, cells))
        start = read + 1
    return rows


class Body:
    """The rows that hold at least two values, and their usual shape."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if not row.is_comment]
        counts = [sum(map(is_value, row.cells)) for row in rows]
        if len(rows) <= 1 and not any(counts):
            raise TableError("The file has a header but no rows of data. Add rows under it.")
        if not any(counts):
            raise TableError(
                "The file holds only text: no column of numbers was found. Check the separator, "
                "or choose a file with at least two columns of numbers."
            )
        enough = min(2, max(counts))
        self.rows = [row for row, count in zip(rows, counts, strict=True) if count >= enough]
        late = self.rows[-JUDGED_ROWS:]
        self.width = Counter(len(row.cells) for row in reversed(late)).most_common(1)[0][0]
        self.filled = [c for c in range(self.width) if any(row.cell(c) for row in late)]
        self.of_values = [
            c for c in self.filled if sum(row.values([c]) - row.words([c]) for row in late) > 0
        ]
        self._usual = late[len(late) // 2].values(self.of_values)

    def is_data(self, row: Row) -> bool:
        """Whether the columns of values hold no words here, and half of the usual values."""
        return 2 * row.values(self.of_values) >= self._usual and not row.words(self.of_values)

    def below(self, row: Row) -> list[Row]:
        return [other for other in self.rows if other.line > row.line]
