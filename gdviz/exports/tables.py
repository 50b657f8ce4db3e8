"""CSV files: the run step by step, and the rows that it used."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from pyarrow import csv

from gdviz.core.arrays import Floats
from gdviz.core.run import Run

# For each feature that is a date: the unit that its slope is stated in, and the days in that unit.
Periods = Sequence[tuple[str, float] | None]


def steps_csv(run: Run, x_names: Sequence[str], periods: Periods) -> bytes:
    steps, (intercept, *slopes) = np.arange(run.steps + 1), run.theta.T
    names = ["step", "epoch", "cost", "intercept"]
    columns = [steps, steps / run.plan.batching.steps_per_epoch, run.cost, intercept]
    # A name never starts a cell, nor holds a mark that could start one, so it cannot be a formula.
    slope_names = ["slope of " + re.sub(r'[,;"\s]+', " ", name) for name in x_names]
    for name, slope, period in zip(slope_names, slopes, periods, strict=True):
        names.append(f"{name} per {period[0]}" if period else name)
        columns.append(slope * period[1] if period else slope)
    if run.problem.scale != "none":
        names += [f"standardized {name}" for name in ["intercept", *slope_names]]
        columns += [*run.scaled_theta.T]
    return b"\xef\xbb\xbf" + _as_csv(names, columns)  # The mark tells Excel that this is UTF-8.


def data_csv(x: Floats, y: Floats, x_is_date: Sequence[bool]) -> bytes:
    names = [
        f"x{j} in days since 1970" if is_date else f"x{j}"
        for j, is_date in enumerate(x_is_date, start=1)
    ]
    return _as_csv([*names, "y"], [*x.reshape(len(y), -1).T, y])


def _as_csv(names: list[str], columns: list[np.ndarray]) -> bytes:
    output = pa.BufferOutputStream()
    csv.write_csv(pa.table([pa.array(column) for column in columns], names=names), output)
    return bytes(output.getvalue())
