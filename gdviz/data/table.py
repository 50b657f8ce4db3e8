"""A table that has been read, and the choice of x and y from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdviz.data.column import Column
from gdviz.data.limits import MOST_FEATURES, TableError

PREVIEW_ROWS = 8
INDEX_NAME = re.compile(
    r"(?i)(column 1|unnamed: \d+|index|idx|(.*[ _])?id|no\.?|nr\.?|#|row(names?)?)"
)
TIME_NAME = re.compile(r"(?i)(year|time)\b")
TARGET_NAME = re.compile(r"(?i)(y|y[ _].*|target|label|response|outcome|.*(price|sales|salary).*)")


@dataclass(frozen=True, eq=False)
class Dataset:
    """The usable rows of the chosen columns. A date counts days from 1970-01-01."""

    x: NDArray[np.float64]  # (rows,) for one column, (rows, features) for a list.
    y: NDArray[np.float64]
    x_names: tuple[str, ...]
    y_name: str
    x_is_date: tuple[bool, ...]
    left_out: dict[str, NDArray[np.int64]]  # Line numbers, by reason.


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    lines: NDArray[np.int64]  # Each row's line in the file.
    preview: dict[str, list[str]]  # The first rows, as they were written.
    summary: str = ""  # How the file was read.
    skipped: dict[str, NDArray[np.int64]] = field(default_factory=dict)  # Lines, by reason.
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, summary: str = "") -> "Table":
        """A table of a frame's numbers and dates."""
        columns = {}
        for name, values in frame.items():
            if pd.api.types.is_datetime64_any_dtype(values):
                days = (values - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)
                columns[str(name)] = Column("date", np.asarray(days, np.float64))
            elif pd.api.types.is_numeric_dtype(values):
                columns[str(name)] = Column("number", values.to_numpy(float, na_value=np.nan))
        head = frame.head(PREVIEW_ROWS)
        preview = {
            name: [f"{v:.6g}" if isinstance(v, float) else str(v) for v in head[name]]
            for name in columns
        }
        return cls(columns, np.arange(1, len(frame) + 1), preview, summary)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def names_of(self, *kinds: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind in kinds]

    @property
    def nbytes(self) -> int:
        return self.lines.nbytes + sum(column.values.nbytes for column in self.columns.values())

    def select(self, x: str | int | Sequence[str | int], y: str | int) -> Dataset:
        """Choose columns by name or by position from 0. Rows that lack a value are left out."""
        single = not isinstance(x, Iterable) or isinstance(x, str)
        x_names = [self._name(key) for key in np.array(x, dtype=object, ndmin=1)]
        names = [*x_names, self._name(y)]
        self._check_choice(names)

        left_out, usable = dict(self.skipped), np.ones(len(self.lines), dtype=bool)
        for name in names:
            column = self.columns[name]
            gaps = np.isnan(column.values) & usable
            usable &= ~gaps
            unreadable = column.unreadable[gaps[column.unreadable]]
            gaps[unreadable] = False
            left_out[f"“{name}” is missing"] = self.lines[gaps]
            left_out[f"“{name}” is not a {column.kind} like the others"] = self.lines[unreadable]
        if not usable.any():
            raise TableError("No row has a value in all the chosen columns. Choose other columns.")

        *features, target = (self.columns[name].values[usable] for name in names)
        return Dataset(
            x=features[0] if single else np.array(features).T,
            y=target,
            x_names=tuple(x_names),
            y_name=names[-1],
            x_is_date=tuple(self.columns[name].kind == "date" for name in x_names),
            left_out={reason: lines for reason, lines in left_out.items() if len(lines)},
        )

    def propose(self) -> tuple[str, str]:
        """A sensible x and y: y by its name or as the last, x by how well it predicts y."""
        varied = [name for name in self.names if self._varies(name)]
        measured = [
            name for name in varied if not self._is_index(name) and not self._is_sparse(name)
        ]
        names = measured if len(measured) >= 2 else varied
        numbers = [name for name in names if self.columns[name].kind == "number"]
        if len(names) < 2 or not numbers:
            raise TableError(
                "A line needs two columns that vary, y of numbers and x of numbers or dates. "
                f"This table has {len(names)} in its {len(self.lines):,} rows."
            )
        wanted = [name for name in numbers if TARGET_NAME.fullmatch(name)]
        timeless = [name for name in numbers if not TIME_NAME.match(name)]
        rich = [name for name in timeless if len(np.unique(self._sample(name))) > 4]
        y = (wanted or rich or timeless or numbers)[-1]
        others = [name for name in names if name != y]
        dated = self.columns[others[0]].kind == "date" and len(others) <= 2
        timeline = dated or TIME_NAME.match(others[0])
        return others[0] if timeline else max(others, key=lambda x: self._correlation(x, y)), y

    def _name(self, key: str | int) -> str:
        if not isinstance(key, str):
            if isinstance(key, Integral) and 0 <= key < len(self.columns):
                return self.names[key]
        elif key in self.columns:
            return key
        elif len(alike := [name for name in self.columns if _fold(name) == _fold(key)]) == 1:
            return alike[0]
        raise TableError(f"There is no column {key!r}. Choose from: {', '.join(self.names[:30])}.")

    def _check_choice(self, names: list[str]) -> None:
        if not 1 <= len(names) - 1 <= MOST_FEATURES:
            raise TableError(f"Choose from 1 to {MOST_FEATURES} columns for x.")
        for name in names:
            column = self.columns[name]
            if names.count(name) > 1:
                raise TableError(f"“{name}” is chosen twice. Choose different columns.")
            if column.question:
                raise TableError(f"“{name}” is ambiguous: it {column.question}.")
            if column.kind == "text":
                raise TableError(f"“{name}” is empty or holds text. Choose a column of numbers.")
        if self.columns[names[-1]].kind == "date":
            raise TableError(f"“{names[-1]}” holds dates, which can be x but not y.")

    def _sample(self, name: str) -> NDArray[np.float64]:
        return self.columns[name].values[:: 1 + len(self.lines) // 5000]

    def _varies(self, name: str) -> bool:
        column = self.columns[name]
        lowest = np.fmin.reduce(column.values, initial=np.inf)
        return bool(column.question or (column.values > lowest).any())

    def _is_sparse(self, name: str) -> bool:
        return 2 * int(np.isnan(self.columns[name].values).sum()) > len(self.lines)

    def _is_index(self, name: str) -> bool:
        values = self.columns[name].values[:1000]
        counts = len(values) > 7 and values[0] in (0, 1) and (np.diff(values) == 1).all()
        whole = len(values) > 0 and (values % 1 == 0).all() and len(set(values)) == len(values)
        return bool((counts and name.lower() != "x") or (whole and INDEX_NAME.fullmatch(name)))

    def _correlation(self, x: str, y: str) -> float:
        if self.columns[x].question or self.columns[y].question:
            return 0.0
        with np.errstate(all="ignore"):
            pair = pd.DataFrame({0: self._sample(x), 1: self._sample(y)})
            return float(np.nan_to_num(abs(pair.corr().to_numpy()[0, 1])))


def _fold(name: str) -> str:
    return re.sub(r"[\s_]", "", name).casefold()
