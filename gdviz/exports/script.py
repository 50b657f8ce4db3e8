"""A short numpy program that repeats a run. Its update rule is the core's own source."""

import inspect
import textwrap
from collections.abc import Callable

from gdviz.core.arrays import Floats
from gdviz.core.optimizers import Adaptive
from gdviz.core.run import Run
from gdviz.core.schedules import SCHEDULES
from gdviz.exports.tables import Periods

DATA_FILE = "gdviz-data.csv"
MOST_INLINE_NUMBERS = 3000
DUST = "gradient[abs(gradient) < 1e-14 * abs(Y).max()] = 0  # Rounding, which would be amplified."


def needs_data_file(run: Run) -> bool:
    return run.problem.rows * (run.problem.features + 1) > MOST_INLINE_NUMBERS


def numpy_script(run: Run, x: Floats, y: Floats, periods: Periods = ()) -> str:
    plan = run.plan
    title = f"{plan.variant.capitalize()} gradient descent on linear regression."
    parts = [
        [f'"""{title}"""', "", "import numpy as np"],
        _data(run, x, y),
        _scaling(run.problem.scale),
        _settings(run),
        ["", "def update(state, g, rate, t):", *_body(plan.optimizer.update), ""],
        _loop(run),
        _report(run, periods),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def _body(function: Callable[..., object]) -> list[str]:
    _, body = inspect.getsource(function).split("\n", 1)
    return ["    " + line for line in textwrap.dedent(body).replace("self.", "").splitlines()]


def _data(run: Run, x: Floats, y: Floats) -> list[str]:
    if needs_data_file(run):
        return [
            f'table = np.loadtxt("{DATA_FILE}", delimiter=",", skiprows=1)',
            "x, y = table[:, :-1], table[:, -1]",
        ]
    return [f"x = np.array({x.reshape(len(y), -1).T.tolist()}).T", f"y = np.array({y.tolist()})"]


def _scaling(scale: str) -> list[str]:
    if scale == "none":
        return [
            "m = len(y)",
            "X = np.column_stack([np.ones(m), x])  # The ones carry the intercept.",
            "Y = y",
        ]
    return [
        "m = len(y)",
        "x_mean, x_sd = x.mean(axis=0), x.std(axis=0, ddof=1)",
        "y_mean, y_sd = y.mean(), y.std(ddof=1) or 1.0"
        if scale == "xy"
        else "y_mean, y_sd = 0.0, 1.0  # y keeps its units.",
        "X = np.column_stack([np.ones(m), (x - x_mean) / x_sd])  # The ones carry the intercept.",
        "Y = (y - y_mean) / y_sd",
    ]


def _settings(run: Run) -> list[str]:
    plan = run.plan
    values = {"learning_rate": plan.learning_rate, "steps": run.steps, **vars(plan.optimizer)}
    if plan.batching.noisy:
        values["batch_size"] = plan.batching.size
    if plan.schedule != "constant":
        values["half_life"] = plan.half_life
    lines = [f"{name} = {value!r}" for name, value in values.items()]
    if plan.schedule != "constant":
        lines += ["", "", "def decay(t):", *_body(SCHEDULES[plan.schedule].share)]
    return lines


def _loop(run: Run) -> list[str]:
    plan, batching = run.plan, run.plan.batching
    memory = "".join(", np.zeros_like(theta)" for _ in plan.optimizer.memory)
    before = [f"theta = np.array({list(plan.start)})", f"state = [theta{memory}]"]
    choose = ["rows = np.arange(m)"]
    if batching.is_random:
        before.append(f"random = np.random.default_rng({plan.seed})")
    if batching.sampling == "replace":
        choose = ["rows = random.integers(m, size=batch_size)"]
    elif batching.noisy:
        order = "random.permutation(m)" if batching.sampling == "shuffle" else "np.arange(m)"
        before.append("waiting = []")
        choose = [
            "if len(waiting) == 0:  # A new epoch begins.",
            f"    waiting = {order}",
            "rows, waiting = waiting[:batch_size], waiting[batch_size:]",
        ]
    twice = "2 * " if run.problem.convention == "mse" else ""
    rate = "learning_rate" if plan.schedule == "constant" else "learning_rate * decay(t - 1)"
    step = [
        *choose,
        "residuals = X[rows] @ theta - Y[rows]",
        f"gradient = {twice}X[rows].T @ residuals / len(rows)",
        *([DUST] if isinstance(plan.optimizer, Adaptive) and not batching.noisy else []),
        f"state = update(state, gradient, {rate}, t)",
        "theta = state[0]",
    ]
    return [*before, "for t in range(1, steps + 1):", *(f"    {line}" for line in step)]


def _report(run: Run, periods: Periods) -> list[str]:
    convert = ["intercept, slopes = theta[0], theta[1:]"]
    if run.problem.scale != "none":
        convert = [
            "# Back to the data's units.",
            "slopes = theta[1:] * y_sd / x_sd",
            "intercept = y_mean + theta[0] * y_sd - slopes @ x_mean",
        ]
    half = " / 2" if run.problem.convention == "half-mse" else ""
    stated = []
    for j, period in enumerate(periods):
        if period:
            unit, days = period
            stated += [
                f"# Column {j} of x is a date, in days since 1970, so slopes[{j}] is per day.",
                f'print("slope {j + 1} per {unit}", slopes[{j}] * {days!r})',
            ]
    slopes = "slopes (per day for a date)" if stated else "slopes"
    return [
        *convert,
        f"cost = np.mean((intercept + x @ slopes - y) ** 2){half}",
        f'print("intercept", intercept, "{slopes}", slopes, "cost", cost)',
        *stated,
    ]
