"""What became of a run, judged against least squares."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gdviz.core.arrays import Floats
from gdviz.core.distance import CLOSE_ENOUGH, closing, gap
from gdviz.core.optimizers import Linear
from gdviz.core.plan import Batching, Plan
from gdviz.core.problem import Problem
from gdviz.core.quadratic import forecast
from gdviz.core.quadratic.stability import stability_limit
from gdviz.core.runner import Runner

FEWEST_FOR_A_FLOOR = 10  # Steps. Fewer cannot show whether θ has stopped getting anywhere.


@dataclass(frozen=True)
class Diagnosis:
    verdict: str
    gap: float  # The typical distance from least squares near the end.
    limit: float | None
    converged_at: int | None = None
    steps_to_go: float | None = None  # Infinite when the run has stalled.
    cause: str | None = None  # Why it is unfinished. See `forecast.cause`.


def diagnose(problem: Problem, plan: Plan, path: Floats, costs: Floats) -> Diagnosis:
    """`path` is scaled θ, indexed [parameter, step]."""
    limit, steps = stability_limit(problem, plan), len(costs) - 1
    with np.errstate(all="ignore"):
        errors = path - problem.scaled_optimum[:, None]
        gaps = np.nan_to_num(gap(problem, errors), nan=math.inf)
        found = Diagnosis("diverged", float(np.median(closing(gaps, 0.1))), limit)
        if _has_diverged(problem, plan, path, costs, limit, gaps):
            return found

        settled = int(np.append(-1, np.flatnonzero(gaps > CLOSE_ENOUGH))[-1]) + 1
        # Noise or momentum can carry θ through the right place, so it must stay a while.
        stay = len(closing(gaps, 0.05)) if plan.batching.noisy or plan.optimizer.memory else 1
        if settled + stay <= len(gaps):
            return replace(found, verdict="converged", converged_at=settled)

        axes = _along_axes(problem, errors)
        left, noise = np.abs(axes[:, -1]), 0.0
        if not plan.batching.noisy:
            if _swings(axes).any():
                return replace(found, verdict="oscillating")
        elif steps >= FEWEST_FOR_A_FLOOR and plan.batching.covers_rows_in(steps):
            left, noise = _travel_and_noise(problem, plan, path, axes, found.gap)
            if left.max() < max(noise, CLOSE_ENOUGH):
                return replace(found, verdict="noise-floor")

        return replace(
            found,
            verdict="unfinished",
            steps_to_go=forecast.steps_to_go(problem, plan, errors, left, max(noise, CLOSE_ENOUGH)),
            cause=forecast.cause(problem, plan, steps),
        )


def _along_axes(problem: Problem, errors: Floats) -> Floats:
    """The distance from least squares that each of the bowl's axes accounts for, with its sign."""
    return (problem.directions.T @ errors) * gap(problem, problem.directions)[:, None]


def _has_diverged(
    problem: Problem, plan: Plan, path: Floats, costs: Floats, limit: float | None, gaps: Floats
) -> bool:
    steps = len(costs) - 1
    if steps < plan.steps:  # It stopped early: at the tolerance, or by overflowing.
        slope = np.linalg.norm(problem.landscape.gradient(path[:, -1]))
        return plan.tolerance is None or not slope <= plan.tolerance
    growth = np.median(closing(costs, 0.25)) / max(costs[0], 2 * problem.minimum)
    if gaps[-1] <= CLOSE_ENOUGH:
        return False
    if limit is None:
        return bool(growth > 100)
    if not plan.batching.noisy:  # Here the limit is exact, however slowly the cost grows.
        limits = limit * (1 + 1e-9) * problem.curvatures[0] / problem.curvatures
        off_axis = problem.directions.T @ (path[:, -1] - problem.scaled_optimum) != 0
        growing = (off_axis & (plan.rates(max(steps - 1, 0)) > limits)).any()
        return bool(growing or (plan.learning_rate > limit and costs[-1] > 1.001 * costs[0]))
    # A noisy run often survives a little above the limit, so its own cost decides.
    return bool(growth > (1 if plan.learning_rate > limit else 100))


def _travel_and_noise(
    problem: Problem, plan: Plan, path: Floats, axes: Floats, typical_gap: float
) -> tuple[Floats, float]:
    """Of a noisy run's distance: what is still to travel along each axis, and what is noise."""
    if not isinstance(plan.optimizer, Linear):
        return np.abs(axes[:, -1]) * ~_wanders(axes), typical_gap / 2
    average = _noise_free_path(problem, plan, path.shape[1] - 1)
    left = _along_axes(problem, average[:, -1:] - problem.scaled_optimum[:, None])
    noise = np.median(gap(problem, closing(path, 0.25) - closing(average, 0.25)))
    return np.abs(left[:, 0]), float(noise)


def _swings(axes: Floats) -> NDArray[np.bool_]:
    """The axes along which θ keeps crossing the optimum, by enough to matter."""
    crossings = (np.diff(np.sign(closing(axes, 0.5))) != 0).sum(axis=1)
    wide = np.abs(closing(axes, 0.1)).max(axis=1) > CLOSE_ENOUGH / len(axes)
    return np.asarray(wide & (crossings >= 2))


def _wanders(axes: Floats) -> NDArray[np.bool_]:
    """The axes along which θ is within its own jitter of the optimum, and heading nowhere."""
    late = closing(axes, 0.5)
    moves = np.diff(late[:, :: max(1, late.shape[1] // 10)], prepend=late[:, :1])
    aimless = np.abs(moves.sum(axis=1)) < 2 * np.linalg.norm(moves, axis=1)
    return np.asarray(aimless & (np.abs(late.mean(axis=1)) < 4 * late.std(axis=1)))


def _noise_free_path(problem: Problem, plan: Plan, steps: int) -> Floats:
    """Where the same steps lead with exact gradients, which is the noisy run's average."""
    everything = Batching(problem.rows, problem.rows, "in-order")
    states, _ = Runner(
        problem, replace(plan, batching=everything, steps=steps, tolerance=None)
    ).take_steps()
    path: Floats = states[0].take(np.arange(steps + 1), axis=1, mode="clip")
    return path
