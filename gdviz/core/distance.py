"""How far a θ is from least squares.

The cost is a poor judge of this: along a flat valley, very different coefficients cost
almost the same. So we compare the coefficients themselves, and the line they draw.
"""

import numpy as np
from numpy.typing import NDArray

from gdviz.core.arrays import Floats
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem, once_per_problem

CLOSE_ENOUGH = 0.005


def coefficient_gaps(problem: Problem, errors: Floats) -> Floats:
    """Each coefficient's relative error, given scaled θ − θ* indexed [parameter, ...]."""
    return np.abs(_to_relative_errors(problem) @ errors)


@once_per_problem
def _to_relative_errors(problem: Problem) -> Floats:
    """The matrix that converts an error to the data's units, and divides by θ*.

    Nothing is within 0.5% of zero, so a coefficient near zero is measured against a tenth
    of the size that would move the line by one standard deviation of y.
    """
    x_means, x_spreads, y_spread = problem.means[:-1], problem.spreads[:-1], problem.spreads[-1]
    natural = y_spread * np.append(np.hypot(1, np.linalg.norm(x_means / x_spreads)), 1 / x_spreads)
    sizes = np.maximum(np.abs(problem.optimum), natural / 10)
    matrix: Floats = problem.scaling.change_in_data_units(np.eye(len(sizes))) / sizes[:, None]
    return matrix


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


def settled_at(plan: Plan, distances: Floats, goal: float) -> int | None:
    """The step from which these distances stay within the goal, or None if they do not."""
    outside: NDArray[np.bool_] = ~(distances <= goal)
    step = int(np.flatnonzero(outside)[-1]) + 1 if outside.any() else 0
    # Noise or momentum can carry θ through the right place, so it must stay a while.
    stay = len(closing(distances, 0.05)) if plan.batching.noisy or plan.optimizer.memory else 1
    return step if step + stay <= len(distances) else None
