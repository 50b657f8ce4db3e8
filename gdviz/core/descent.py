"""The one call that runs a descent."""

from numpy.typing import ArrayLike

from gdviz.core.checks import check_choice
from gdviz.core.defaults import make_plan
from gdviz.core.inputs import as_numbers
from gdviz.core.optimizers import OPTIMIZERS, Optimizer
from gdviz.core.plan import Request
from gdviz.core.problem import Problem
from gdviz.core.run import Run


def descend(
    x: ArrayLike,
    y: ArrayLike,
    *,
    variant: str = "batch",
    learning_rate: float | None = None,
    steps: int | None = None,
    batch_size: int | None = None,
    sampling: str = "shuffle",
    scale: str = "xy",
    cost: str = "half-mse",
    start: ArrayLike | None = None,
    seed: int = 0,
    optimizer: str | Optimizer = "plain",
    schedule: str | None = None,
    half_life: float | None = None,
    tolerance: float | None = None,
) -> Run:
    """Fit y = θ₀ + θ₁x₁ + … by gradient descent, keeping θ and the cost at every step.

    Args:
        x: Shape (m,) or (m, k). The intercept is added for you.
        y: Shape (m,) or (m, 1).
        variant: "batch", "stochastic" or "mini-batch".
        learning_rate: Above 0. None works out a good one from the data.
        steps: The number of updates. None takes what the good rate would need.
        batch_size: Rows in a mini-batch. None is 16, or fewer for under 64 rows.
        sampling: "shuffle" each epoch, draw with "replace"ment, or go "in-order".
        scale: What to standardize: "xy", "x" or "none".
        cost: "half-mse" (1/2m) or "mse" (1/m, so twice the gradient).
        start: θ in the units that the descent runs in, intercept first. None is zeros.
        seed: Fixes the sampling.
        optimizer: "plain", "momentum", "nesterov", "adagrad", "rmsprop", "adam",
            or an object such as `Momentum(beta=0.8)`, of your own `Optimizer` class too.
        schedule: "constant", "inverse-time", "exponential" or "step". None keeps a given rate
            constant, and lets an automatic rate decay where that ends nearer least squares.
        half_life: Steps until a schedule has halved the rate. None is a fifth of the run,
            or what suits an automatic decay.
        tolerance: Stop once the gradient over all rows is no longer than this.

    Raises:
        InputError: A ValueError whose message names the cause and the remedy.

    >>> run = descend([1, 2, 3], [3, 5, 7])
    >>> run.theta[-1].round(2), run.verdict
    (array([1., 2.]), 'converged')
    """
    if not isinstance(optimizer, Optimizer):
        check_choice("optimizer", optimizer, OPTIMIZERS)
        optimizer = OPTIMIZERS[optimizer]
    request = Request(
        variant=variant,
        learning_rate=learning_rate,
        steps=steps,
        batch_size=batch_size,
        sampling=sampling,
        start=None if start is None else tuple(as_numbers("start", start).ravel().tolist()),
        seed=seed,
        optimizer=optimizer,
        schedule=schedule,
        half_life=half_life,
        tolerance=tolerance,
    )
    problem = Problem(x, y, scale, cost)
    return Run(problem, make_plan(problem, request))
