"""The range of learning rates worth trying, and what the player's bar says about it."""

import math

from gdviz.core.defaults import usual_rate
from gdviz.core.optimizers import Adaptive
from gdviz.core.run import Run
from gdviz.figures.labels import limit_in_words, number
from gdviz.figures.style import Json
from gdviz.workspace.settings import SCHEDULE


def rate_span(run: Run) -> tuple[float, float]:
    """Powers of ten that bracket the interesting rates, whatever the rate is now."""
    if limit := run.limit:
        beyond = 2 if limit.kind == "safe" else 0.6  # Trouble may begin far above a safe bound.
        return math.log10(limit.rate) - 4, math.log10(limit.rate) + beyond
    good = math.log10(usual_rate(run.problem, run.plan))
    return good - 2.5, good + 2.5


def rate_bar(run: Run, automatic: bool) -> Json:
    plan, limit, here = run.plan, run.limit, math.log10(run.learning_rate)
    low, high = rate_span(run)
    label = limit_in_words(limit) if limit else "limit unknown"
    if isinstance(plan.optimizer, Adaptive):
        label = f"{plan.optimizer.title} has no stability limit"
    decay = f"{SCHEDULE.titles[plan.schedule]}: halved by step {number(plan.half_life)}"
    return {
        "value": run.learning_rate,
        "span": [math.floor(10 * min(low, here)) / 10, math.ceil(10 * max(high, here)) / 10],
        "limit": run.stability_limit,
        "isOnlyABound": limit is not None and limit.kind == "safe",
        "limitLabel": label,
        "decay": "" if plan.schedule == "constant" else decay,
        "auto": automatic,
    }
