"""How hard single rows still pull at least squares, where their pulls cancel."""

import math

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.cost import residuals
from gdviz.core.problem import Problem, once_per_problem

JITTER = 0.008  # How far above its minimum, as a share, noise may keep the cost.
SAFETY = 3  # Standard deviations of the noise that must fit in a slope's allowed error.


@once_per_problem
def quiet_rate(problem: Problem) -> float:
    """The rate at which single rows keep the cost `JITTER` above its minimum.

    Near the bottom each row still pulls with r·x, which leaves an excess cost of about
    α·E[r²|x|²]/4, against a minimum of E[r²]/2.
    """
    if problem.fits_exactly:
        return math.inf
    x, squares = problem.columns[:-1], _squared_residuals(problem)
    pulls = np.einsum("i,ji,ji->", squares, x, x) * problem.landscape.weight * problem.rows
    return float(2 * JITTER * squares.sum() / pulls)


@once_per_problem
def rows_to_find_slopes(problem: Problem) -> float:
    """How many random rows it takes to know each slope to 10%, or to two standard errors.

    Least squares is a sum over the rows, in which a row's residual r counts (XᵀX)⁻¹x·r.
    The spread of those terms is the noise in one row, and n rows divide its square by n.
    """
    if problem.fits_exactly:
        return 0.0
    axes, squares = problem.directions, _squared_residuals(problem)
    inverse = (axes * (problem.landscape.weight / problem.curvatures)) @ axes.T  # (XᵀX)⁻¹
    standard_errors = np.sqrt(squares.mean() * np.diag(inverse)[1:])
    allowed = np.maximum(np.abs(problem.scaled_optimum[1:]) / 10, 2 * standard_errors)
    needed = 0.0
    for row, error in zip(inverse[1:], allowed, strict=True):
        terms = (problem.rows * row @ problem.columns[:-1] / error) ** 2 * squares
        # An outlier is too rare to show in the spread, but must not spoil the run that draws it.
        needed = max(needed, SAFETY**2 * terms.mean(), 2 * math.sqrt(terms.max()))
    return needed


def _squared_residuals(problem: Problem) -> Floats:
    return residuals(problem.scaled_optimum, problem.columns[:-1], problem.columns[-1]) ** 2
