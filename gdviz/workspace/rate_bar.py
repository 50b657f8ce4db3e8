"""The range of learning rates worth trying, and what the player's bar says about it."""

import math

from gdviz.core.defaults import usual_rate
from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.style import Json
from gdviz.workspace.settings import SCHEDULE


def rate_span(run: Run) -> tuple[float, float]:
    """Powers of ten that bracket the interesting rates, whatever the rate is now."""
    if limit := run.stability_limit:
        return math.log10(limit) - 4, math.log10(limit) + 0.6
    good = math.log10(usual_rate(run.problem, run.plan))
    return good - 2.5, good + 2.5


def rate_bar(run: Run, automatic: bool) -> Json:
    plan, limit, here = run.plan, run.stability_limit, math.log10(run.learning_rate)
    low, high = rate_span(run)
    label = f"{plan.optimizer.title} has no stability limit"
    if limit:
        label = f"limit ≈ {number(limit)}" if plan.batching.noisy else f"limit {number(limit)}"
    decay = f"{SCHEDULE.titles[plan.schedule]}: halved by step {number(plan.half_life)}"
    return {
        "value": run.learning_rate,
        "span": [math.floor(10 * min(low, here)) / 10, math.ceil(10 * max(high, here)) / 10],
        "limit": limit,
        "limitLabel": label,
        "decay": "" if plan.schedule == "constant" else decay,
        "auto": automatic,
    }
