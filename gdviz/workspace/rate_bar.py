"""The range of learning rates worth trying, and what the player's bar says about it."""

import math
from dataclasses import replace

from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.style import Json
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.settings import Settings


def rate_span(
    prepared: PreparedData, settings: Settings, limit: float | None
) -> tuple[float, float]:
    """Powers of ten that bracket the interesting rates, whatever the rate is now."""
    if limit:
        return math.log10(limit) - 4, math.log10(limit) + 0.6
    good = math.log10(prepared.plan(replace(settings, lr=None)).learning_rate)
    return good - 2.5, good + 2.5


def rate_bar(prepared: PreparedData, settings: Settings, run: Run) -> Json:
    limit, here = run.stability_limit, math.log10(run.learning_rate)
    low, high = rate_span(prepared, settings, limit)
    label = f"{run.plan.optimizer.title} has no stability limit"
    if limit:
        label = f"limit {'≈ ' * run.plan.batching.noisy}{number(limit)}"
    return {
        "value": run.learning_rate,
        "span": [math.floor(10 * min(low, here)) / 10, math.ceil(10 * max(high, here)) / 10],
        "limit": limit,
        "limitLabel": label,
        "auto": settings.lr is None,
    }
