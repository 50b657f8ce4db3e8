"""How far a θ is from least squares.

The cost is a poor judge of this: along a flat valley, very different coefficients cost
almost the same. So we compare the coefficients themselves, and the line they draw.
"""

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.problem import Problem

CLOSE_ENOUGH = 0.005


def coefficient_gaps(problem: Problem, errors: Floats) -> Floats:
    """Each coefficient's relative error, given scaled θ − θ* indexed [parameter, ...].

    Nothing is within 0.5% of zero, so a coefficient near zero is measured against a tenth
    of the size that would move the line by one standard deviation of y.
    """
    x_means, x_spreads, y_spread = problem.means[:-1], problem.spreads[:-1], problem.spreads[-1]
    natural = y_spread * np.append(np.hypot(1, np.linalg.norm(x_means / x_spreads)), 1 / x_spreads)
    sizes = np.maximum(np.abs(problem.optimum), natural / 10)
    in_data_units = problem.scaling.change_in_data_units(errors)
    gaps: Floats = (np.abs(in_data_units).T / sizes).T
    return gaps


def gap(problem: Problem, errors: Floats) -> Floats:
    """The worst coefficient's error, or the line's in standard deviations of y if that is more."""
    along_axes = problem.directions.T @ errors
    mean_square = problem.curvatures @ along_axes**2 / (problem.landscape.weight * problem.rows)
    line = np.sqrt(mean_square) * problem.scaling.y_unit / problem.spreads[-1]
    worst: Floats = np.maximum(coefficient_gaps(problem, errors).max(axis=0), line)
    return worst


def closing(values: Floats, share: float) -> Floats:
    """The closing share of the steps, and at least three of them."""
    return values[..., -max(3, int(share * values.shape[-1])) :]
