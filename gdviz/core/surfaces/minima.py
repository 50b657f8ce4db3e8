"""Finding a formula's minima by Newton's method, apart from the descent that they judge.

Points are indexed [variable, point]. `reach` is half the width of the map.
"""

import numpy as np
from numpy.typing import NDArray

from gdviz.core.arrays import Floats
from gdviz.core.distance import CLOSE_ENOUGH
from gdviz.core.formulas.formula import Formula

MOST_TRIES = 100


def nearness(points: Floats, reach: float) -> Floats:
    """How close counts as having arrived at each of these points."""
    near: Floats = CLOSE_ENOUGH * np.clip(np.abs(points).max(axis=0), min(1, reach), reach)
    return near


def curvatures(formula: Formula, points: Floats, over: Floats | float) -> tuple[Floats, Floats]:
    """At each point, from the least: how fast the slope grows, and along which directions."""
    nudges = np.eye(len(points))[:, :, None] * over
    ahead, behind = (formula.gradient(points[:, None] + side * nudges) for side in (1, -1))
    hessians = np.nan_to_num(((ahead - behind) / (2 * over)).T, posinf=0, neginf=0)
    return np.linalg.eigh(hessians / 2 + hessians.swapaxes(1, 2) / 2)


def newton_steps(formula: Formula, points: Floats, over: Floats | float) -> Floats:
    """As long as the way to where the slope would be 0, but always downhill."""
    bends, directions = curvatures(formula, points, over)
    slopes = np.einsum("pvd,vp->pd", directions, formula.gradient(points))
    least = 1e-12 * (np.abs(slopes).max(axis=1) / over)[:, None] + 1e-300
    steps: Floats = -np.einsum("pvd,pd->vp", directions, slopes / np.maximum(np.abs(bends), least))
    return steps


def slide_down(formula: Formula, points: Floats, reach: float) -> Floats:
    """Where each point comes to rest. A step is kept only if it goes down."""
    points, costs = points.copy(), formula.cost(points)
    strides = np.full(points.shape[1], 0.02 * reach)
    moving = np.flatnonzero(np.isfinite(costs))
    for _ in range(MOST_TRIES):
        here, stride = points[:, moving], strides[moving]
        steps = newton_steps(formula, here, np.minimum(stride / 2, 1e-4 * reach))
        wanted = np.linalg.norm(steps, axis=0)
        lengths = np.minimum(wanted, stride)
        there = here + steps * (lengths / wanted)
        lower = (new_costs := formula.cost(there)) < costs[moving]
        points[:, moving[lower]], costs[moving[lower]] = there[:, lower], new_costs[lower]
        strides[moving] = lengths * np.where(lower, 2, 0.25)
        moving = moving[lengths > 1e-10 * nearness(here, reach)]
        if len(moving) == 0:
            break
    return points


def are_minima(formula: Formula, points: Floats, reach: float) -> NDArray[np.bool_]:
    """Whether the ground rises around each point, and nowhere falls."""
    radius = nearness(points, reach) / 5
    angles = np.linspace(0, 2 * np.pi, 16 if len(points) == 2 else 2, endpoint=False)
    circle = np.array([np.cos(angles), np.sin(angles)])[: len(points)]
    # It is laid along the valley, so that it cannot miss a narrow way out.
    ring = np.einsum("pvd,da->vap", curvatures(formula, points, radius)[1], circle) * radius
    costs = formula.cost(points)
    rises, closer = (formula.cost(points[:, None] + ring / by) - costs for by in (1, 100))
    rounding = 1e-14 * np.abs(costs) + 1e-9 * rises.max(axis=0)
    # A ring that leaves the domain gives NaN, so the domain's edge is no minimum.
    is_a_hollow = (rises.min(axis=0) >= -rounding) & (rises.max(axis=0) > 10 * rounding)
    has_a_bottom = closer.max(axis=0) < rises.max(axis=0) / 2  # Which the pole of 1/x has not.
    found: NDArray[np.bool_] = is_a_hollow & has_a_bottom
    return found
