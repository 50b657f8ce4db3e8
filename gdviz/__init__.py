"""Gradient descent on lines, curves, classifiers and formulas, with every step kept."""

from gdviz.core.checks import InputError
from gdviz.core.descent import descend
from gdviz.core.losses import Huber, Loss
from gdviz.core.optimizers import AdaGrad, Adam, Momentum, Nesterov, Optimizer, RMSProp
from gdviz.core.run import Run
from gdviz.core.surfaces.minimize import minimize
from gdviz.data.dataset import Dataset
from gdviz.data.limits import TableError
from gdviz.data.reading.files import read_table
from gdviz.data.table import Table
from gdviz.workspace.animation import animate
from gdviz.workspace.reports import Report, check

__all__ = [
    "AdaGrad",
    "Adam",
    "Dataset",
    "Huber",
    "InputError",
    "Loss",
    "Momentum",
    "Nesterov",
    "Optimizer",
    "RMSProp",
    "Report",
    "Run",
    "Table",
    "TableError",
    "animate",
    "check",
    "descend",
    "minimize",
    "read_table",
]
