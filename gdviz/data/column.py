"""One column of a table, once it has been read."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_ROWS: Ints = np.empty(0, dtype=np.int64)
SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Question:
    """What must be settled before a column can be used."""

    text: str
    option: str  # The keyword of `read_table` that settles it.
    answers: dict[str, object]  # Its values, by what they mean here.


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN where there is none, and is empty for text and while there is a question.

    A date counts days from 1970-01-01, a time seconds, and a category its place in `levels`.
    """

    kind: str  # number, date, time, category or text
    values: Floats = field(default_factory=lambda: np.empty(0))
    # The rows whose cell was neither a value nor a usual spelling of a missing one.
    unreadable: Ints = field(default_factory=lambda: NO_ROWS)
    spelling: str = ""  # How it was written, when that is worth saying.
    question: Question | None = None
    levels: tuple[str, ...] = ()
    says_total: Ints = field(default_factory=lambda: NO_ROWS)  # Of the unreadable rows.

    @property
    def has_values(self) -> bool:
        return self.kind != "text" and self.question is None


def coding(levels: tuple[str, ...]) -> str:
    """How a category's values become numbers."""
    if len(levels) == 2:
        return f"{levels[0]} = 0, {levels[1]} = 1"
    return f"a 0/1 feature for each value but {levels[0]}"
