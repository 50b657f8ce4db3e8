"""CSV files: the run step by step, and the rows that it used."""

import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from gdviz.core.arrays import Floats
from gdviz.core.run import Run


def steps_csv(run: Run, x_names: tuple[str, ...]) -> bytes:
    steps = np.arange(run.steps + 1)
    # A name never starts a cell, nor holds a mark that could start one, so it cannot be a formula.
    slopes = ["slope of " + re.sub(r'[,;"\s]+', " ", name) for name in x_names]
    parameters = ["intercept", *slopes]
    names = ["step", "epoch", "cost", *parameters]
    columns = [steps, steps / run.plan.batching.steps_per_epoch, run.cost, *run.theta.T]
    if run.problem.scale != "none":
        names += [f"standardized {name}" for name in parameters]
        columns += [*run.scaled_theta.T]
    return b"\xef\xbb\xbf" + _as_csv(names, columns)  # The mark tells Excel that this is UTF-8.


def data_csv(x: Floats, y: Floats) -> bytes:
    features = x.reshape(len(y), -1).T
    return _as_csv([*(f"x{j + 1}" for j in range(len(features))), "y"], [*features, y])


def _as_csv(names: list[str], columns: list[np.ndarray]) -> bytes:
    output = pa.BufferOutputStream()
    csv.write_csv(pa.table([pa.array(column) for column in columns], names=names), output)
    return bytes(output.getvalue())
