"""The range of learning rates worth trying, and what the player's bar says about it."""

import math
from dataclasses import replace

import numpy as np

from gdviz.core.defaults import usual_rate
from gdviz.core.optimizers import Adaptive
from gdviz.core.plan import Plan
from gdviz.core.stability import stability_limit
from gdviz.core.surfaces.pace import usual_surface_rate
from gdviz.figures.labels import limit_in_words, number
from gdviz.figures.style import Json
from gdviz.figures.timeline import changes_met
from gdviz.workspace.grounds import Ground
from gdviz.workspace.settings import SCHEDULE, Settings
from gdviz.workspace.surfaces import PreparedSurface


def at_any_rate(ground: Ground, settings: Settings, after: int) -> Plan:
    """The plan once a rate is given. From the start, it may have other steps and no decay."""
    return ground.plan(settings if after else replace(settings, lr=1.0, resume=()))


def rate_span(ground: Ground, plan: Plan) -> tuple[float, float]:
    """Powers of ten that bracket the interesting rates, whatever the rate is now."""
    if isinstance(ground, PreparedSurface):
        good = math.log10(usual_surface_rate(ground.surface, plan.start, plan.optimizer))
        return good - 2, good + 2
    if limit := stability_limit(ground.problem, plan):
        beyond = 2 if limit.kind == "safe" else 0.6  # Trouble may begin far above a safe bound.
        return math.log10(limit.rate) - 4, math.log10(limit.rate) + beyond
    good = math.log10(usual_rate(ground.problem, plan))
    return good - 2.5, good + 2.5


def rates_across(ground: Ground, plan: Plan, count: int) -> list[float]:
    """Evenly along the bar, in two digits."""
    return [float(f"{rate:.2g}") for rate in np.logspace(*rate_span(ground, plan), count)]


def rate_bar(ground: Ground, settings: Settings) -> Json:
    run = ground.run(settings)
    plan, limit = run.plan, run.limit
    legs = [(0, plan.learning_rate), *changes_met(run)]
    powers = [math.log10(rate) for _, rate in legs]
    low, high = rate_span(ground, plan)
    label = limit_in_words(limit) if limit else "limit unknown"
    if settings.is_surface:
        label = ""
    elif isinstance(plan.optimizer, Adaptive):
        label = f"{plan.optimizer.title} has no stability limit"

    def decay(since: int) -> str:
        text = f"{SCHEDULE.titles[plan.schedule]}: halved by step {number(since + plan.half_life)}"
        return "" if plan.schedule == "constant" else text

    return {
        "legs": [{"since": step, "rate": rate, "decay": decay(step)} for step, rate in legs],
        "span": [math.floor(10 * min(low, *powers)) / 10, math.ceil(10 * max(high, *powers)) / 10],
        "limit": run.stability_limit,
        "isOnlyABound": limit is not None and limit.kind == "safe",
        "limitLabel": label,
        "auto": settings.lr is None and len(legs) == 1,
    }
